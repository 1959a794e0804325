//! Exported pictures, read back with an XML parser.

use partiscope_story::lesson::{Line, Prose, Role};
use partiscope_story::svg::{self, Subject, Theme};
use partiscope_story::telling::Telling;
use partiscope_story::text::Language;
use roxmltree::{Document, Node};

use crate::support::{MISSING, assert_none, editions, languages, tell};

fn text_of(node: Node) -> String {
    node.descendants().filter(Node::is_text).filter_map(|it| it.text()).collect()
}

fn tagged<'a>(document: &'a Document, tag: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    document.descendants().filter(move |node| node.has_tag_name(tag))
}

fn eager() -> (Telling, Prose) {
    let (_, edition) = editions().find(|(id, _)| *id == "eager-protocol").unwrap();
    let prose = edition.prose(&Language::default()).unwrap().clone();
    (tell(&edition.lesson, edition.lesson.starting_choices()), prose)
}

#[test]
fn every_still_has_its_whole_caption_and_a_plain_colour_for_every_shape() {
    let (mut faults, languages) = (Vec::new(), languages());
    for (id, edition) in editions() {
        let telling = tell(&edition.lesson, edition.lesson.starting_choices());
        for (step, language) in edition.lesson.all_steps().zip(languages.iter().cycle()) {
            let subject =
                Subject { telling: &telling, prose: edition.prose(language).unwrap(), language };
            let still = svg::still(&subject, step, Theme::Auto);
            let document = Document::parse(&still).unwrap();
            let shown: String = tagged(&document, "text").map(text_of).collect();
            if !shown.ends_with(&subject.words(step)[1].to_string()) || shown.contains(MISSING) {
                faults.push(format!("{id}, step {}: {shown}", step + 1));
            }
            let style = text_of(tagged(&document, "style").next().unwrap());
            let unresolved = ["var(", "light-dark(", "color-mix("].into_iter();
            faults
                .extend(unresolved.filter(|it| style.contains(it)).map(|it| format!("{id}: {it}")));
            let shapes = ["rect", "circle", "path", "text"].map(|tag| tagged(&document, tag));
            for class in shapes.into_iter().flatten().filter_map(|shape| shape.attribute("class")) {
                let rule = style.split_once(&format!(".{class}{{")).map_or("", |(_, rest)| rest);
                if !rule.split('}').next().unwrap().contains("fill:") {
                    faults.push(format!("{id}, step {}: a shape has no fill", step + 1));
                }
            }
        }
    }
    assert_none(faults);
}

#[test]
fn markup_stays_text_and_control_characters_leave_the_xml_valid() {
    let words = "</text><script>alert(1)</script> &amp; \"]]> <!--";
    let hostile = format!("{words}\0\u{1}\u{b}\u{1b}\u{ffff}");
    let (telling, mut prose) = eager();
    prose.title.clone_from(&hostile);
    for passage in &mut prose.passages {
        passage.heading.clone_from(&hostile);
        let text = format!("{hostile} **{hostile}** `{hostile}`");
        passage.lines = vec![Line { number: 1, role: Role::Caption, tag: None, text }];
    }
    let subject = Subject { telling: &telling, prose: &prose, language: &Language::default() };
    for picture in
        [svg::still(&subject, 0, Theme::Auto), svg::animated(&subject, 0..=1, Theme::Auto)]
    {
        let document = Document::parse(&picture).unwrap();
        assert_eq!(tagged(&document, "script").count(), 0);
        for tag in ["title", "desc", "text", "tspan"] {
            assert!(tagged(&document, tag).any(|it| text_of(it).starts_with(words)), "{tag}");
        }
    }
}

#[test]
fn every_animation_is_valid_smil_and_gives_time_to_read() {
    let (telling, prose) = eager();
    let subject = Subject { telling: &telling, prose: &prose, language: &Language::default() };
    let film = svg::animated(&subject, telling.lesson.all_steps(), Theme::Light);
    let document = Document::parse(&film).unwrap();
    let list = |node: Node, name| -> Vec<String> {
        node.attribute(name).unwrap().split(';').map(str::to_owned).collect()
    };
    let times = |node| -> Vec<f64> {
        list(node, "keyTimes").iter().map(|it| it.parse().unwrap()).collect()
    };
    for animate in tagged(&document, "animate") {
        let times = times(animate);
        assert_eq!(times.len(), list(animate, "values").len());
        assert!(times[0] == 0.0 && times.is_sorted(), "{times:?}");
        assert!(animate.has_attribute("calcMode") || times.last() == Some(&1.0), "{times:?}");
    }
    for step in telling.lesson.all_steps() {
        let [heading, body] = subject.words(step).map(|words| words.to_string());
        let heading = tagged(&document, "text").find(|it| text_of(*it) == heading).unwrap();
        let switch = heading.parent().unwrap().first_element_child().unwrap();
        let loop_ms: f64 = switch.attribute("dur").unwrap().trim_end_matches("ms").parse().unwrap();
        let shown = list(switch, "values").iter().position(|value| value == "inline").unwrap();
        let share = times(switch).get(shown + 1).unwrap_or(&1.0) - times(switch)[shown];
        let words_a_minute = body.split(' ').count() as f64 / (share * loop_ms / 60_000.0);
        assert!(words_a_minute < 220.0, "step {}: {words_a_minute}", step + 1);
    }
}
