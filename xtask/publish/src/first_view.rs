//! The top of the home page as plain HTML, which shows until the WebAssembly has come.
//!
//! It has the live page's elements and classes, so the same stylesheet puts everything in the same
//! place. `e2e/budget.spec.ts` holds the two to that.

use anyhow::Result;
use partiscope_story::course::Course;
use partiscope_story::draw::{Area, Scene, Shape};
use partiscope_story::figures::settings_note;
use partiscope_story::lesson::Panel;
use partiscope_story::side::Side;
use partiscope_story::svg::{Subject, escape};
use partiscope_story::text::{Rich, Style};

const LOGO: &str = include_str!("../../../style/logo.svg");
const PATTERNS: &str = include_str!("../../../style/patterns.svg");

/// A diagram is laid out for its size, so it is drawn for a zoomed window, a phone, a laptop and a
/// tall screen, and `CHOICE` shows the nearest. Each has the stage's width and height, and the
/// lanes' width.
const SIZES: [(&str, [f32; 3]); 4] = [
    ("zoomed", [274.0, 184.0, 266.0]),
    ("phone", [344.0, 200.0, 336.0]),
    ("laptop", [561.0, 200.0, 553.0]),
    ("tall", [561.0, 304.0, 553.0]),
];
const CHOICE: &str = "#first-view .diagram { container-type: size; }
#first-view :is(.for-zoomed, .for-phone, .for-tall) { display: none; }
@container (min-height: 16rem) { #first-view .for-laptop { display: none; } #first-view .for-tall { display: block; } }
@container (max-width: 28rem) { #first-view :is(.for-laptop, .for-tall) { display: none; } #first-view .for-phone { display: block; } }
@container (max-width: 20rem) { #first-view .for-phone { display: none; } #first-view .for-zoomed { display: block; } }";

pub fn home(subject: Subject, step: usize) -> Result<String> {
    let Subject { telling, prose, language } = subject;
    let [headline, lede, start] =
        ["site.headline", "site.lede", "site.start"].map(|key| escape(&language.say(key)));
    let course = Course::built_in()?;
    let first = course.lessons().next().unwrap_or_default();
    let sides: String = telling
        .cast(step)
        .iter()
        .map(|&index| side(subject, step, &telling.sides[index]))
        .collect();
    let caption = telling.caption(step, prose, language);
    let (heading, body, code) =
        (escape(&caption.heading.to_string()), rich(&caption.body), language.code);
    Ok(format!(
        r##"<style>{CHOICE}</style>
<header class="site-header"><span class="brand"><i aria-hidden="true">{LOGO}</i>Partiscope</span></header>
<div class="home"><div class="pitch"><h1>{headline}</h1><p>{lede}</p>
<a class="button primary" href="#/lesson/{first}?lang={code}">{start}<i class="icon"></i></a></div>
<div class="hero"><div class="player showreel"><div class="frame">
<div class="board versus"><div class="sides">{sides}</div><ul class="legend"><li>&nbsp;</li></ul></div>
<div class="narration"><div class="steps"><p class="step" aria-current="step">{heading}</p><p class="caption">{body}</p></div></div>
<svg class="patterns" aria-hidden="true">{PATTERNS}</svg></div></div></div></div>"##
    ))
}

fn side(Subject { telling, prose, language }: Subject, step: usize, side: &Side) -> String {
    let (at, told) = (telling.step_time(step), &telling.lesson.steps[step]);
    let scene = Scene { side, at, language, focus: &told.focus, motion: 0.0, hide_future: false };
    let [lanes_height, ..] = telling.timed_size(step, side);
    let diagram = |panel: Panel| {
        let pictures = SIZES.map(|(name, [width, height, lanes_width])| {
            let frame = if panel.is_timed() { Area::sized(lanes_width, lanes_height) } else { Area::sized(width, height) };
            let drawing = telling.draw(step, panel, &scene, frame, None);
            format!(
                r#"<svg class="for-{name}" viewBox="0 0 {} {}" role="img" aria-label="{}">{}</svg>"#,
                frame.width,
                frame.height,
                escape(&drawing.description),
                drawing.shapes.iter().map(shape).collect::<String>(),
            )
        });
        format!(r#"<div class="diagram">{}</div>"#, pictures.concat())
    };
    let panels = telling.panels(step).iter().map(|&panel| match (panel.name(), panel.is_timed()) {
        (name, true) => format!(
            r#"<div class="panel {name} foot"><div class="scrubbable" style="--height:{lanes_height}">{}</div></div>"#,
            diagram(panel)
        ),
        (name, _) if panel == told.lead => format!(r#"<div class="panel {name} main">{}</div>"#, diagram(panel)),
        _ => String::new(),
    });
    format!(
        r#"<div class="side"><header><h2>{}</h2><span>{}</span></header>{}</div>"#,
        rich(&Rich::parse(prose.label(&side.name).unwrap_or(&side.name))),
        escape(&settings_note(side, at, &telling.sides)),
        panels.collect::<String>(),
    )
}

fn shape(shape: &Shape) -> String {
    let attributes = shape.attributes().into_iter();
    let attributes: String =
        attributes.map(|(name, value)| format!(r#" {name}="{}""#, escape(&value))).collect();
    format!("<{0}{attributes}>{1}</{0}>", shape.tag(), escape(shape.text().unwrap_or_default()))
}

fn rich(text: &Rich) -> String {
    let pieces = text.0.iter().map(|piece| match (piece.style, escape(&piece.text)) {
        (Style::Plain, text) => text,
        (Style::Code, text) => format!("<code>{text}</code>"),
        (Style::Strong, text) => format!("<strong>{text}</strong>"),
    });
    pieces.collect()
}
