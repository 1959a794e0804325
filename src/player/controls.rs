//! The row of buttons, and the clock.

use leptos::prelude::*;
use partiscope_story::lesson::Panel;
use partiscope_story::text::{number, precise_clock};

use super::Playback;
use super::playback::SPEEDS;
use crate::icons::{self, icon};
use crate::reactive::{Text, live, text};

pub fn controls(playback: Playback, [help, tuning]: [RwSignal<bool>; 2], exit: AnyView) -> AnyView {
    let Playback { words, step, playing, speed, .. } = playback;
    let edge = |at: usize| text(move || (step.get() == at).to_string());
    let play_label = move || words.now(if playing.get() { "player.pause" } else { "player.play" });
    let speed_name = move || SPEEDS[speed.get()].0;
    let buttons = vec![
        button(Button {
            class: "back",
            name: words.say("player.back"),
            face: vec![icon(icons::BACK), caption(words.say("player.back"))],
            disabled: edge(playback.first_step),
            press: Box::new(move || playback.go_by(-1)),
        }),
        button(Button {
            class: "next primary",
            name: words.say("player.next"),
            face: vec![caption(words.say("player.next")), icon(icons::NEXT)],
            disabled: edge(playback.last_step()),
            press: Box::new(move || playback.go_by(1)),
        }),
        button(Button {
            class: "play",
            name: text(play_label),
            face: vec![
                live(move || icon(if playing.get() { icons::PAUSE } else { icons::PLAY })),
                caption(text(play_label)),
            ],
            disabled: never(),
            press: Box::new(move || playback.toggle_playing()),
        }),
        button(Button {
            class: "speed",
            name: text(move || words.language().fill("player.speed", &[("n", speed_name())])),
            face: vec![text(move || format!("{}×", speed_name())).into_any()],
            disabled: never(),
            press: Box::new(move || speed.update(|speed| *speed = (*speed + 1) % SPEEDS.len())),
        }),
    ];
    let toggle = |open: RwSignal<bool>| Box::new(move || open.update(|open| *open = !*open));
    view! {
        <div class="controls">
            {buttons}
            <p class="clock">
                <time>{text(move || precise_clock(playback.clock.get().at))}</time>
                <span>{text(move || pace(playback))}</span>
            </p>
            {tabs(playback)}
            {icon_button("tune", icons::TUNE, words.say("player.what-if"), toggle(tuning))}
            {icon_button("help", icons::KEYS, words.say("keys.title"), toggle(help))}
            {exit}
        </div>
    }
    .into_any()
}

/// Says when the clock is slowed or hurried.
fn pace(playback: Playback) -> String {
    let language = playback.words.language();
    // One significant digit, so that the figure can be read while it changes.
    let times = |factor: f64| {
        let factor = factor.round() as u64;
        let unit = 10_u64.pow(factor.max(1).ilog10());
        number((factor + unit / 2) / unit * unit)
    };
    match playback.clock.get().rate {
        Some(rate) if rate >= 1.5 => language.fill("player.hurried", &[("n", &times(rate))]),
        Some(rate) if rate > 0.0 && rate <= 1.0 / 1.5 => {
            language.fill("player.slowed", &[("n", &times(1.0 / rate))])
        }
        Some(_) => language.say("player.real-time"),
        None if playback.telling.get().cast(playback.step.get()).len() > 1 => {
            language.say("player.one-clock")
        }
        None => String::new(),
    }
}

/// Chooses between panels. The stylesheet hides the tabs of those that are on screen anyway.
fn tabs(playback: Playback) -> AnyView {
    let tab = move |panel: Panel| {
        view! {
            <button
                class=if panel.is_timed() { "tab-foot" } else { "tab" }
                aria-pressed=text(move || (playback.lead.get() == panel).to_string())
                on:click=move |_| playback.lead.set(panel)
            >
                {text(move || playback.words.now(&format!("panel.{}", panel.name())))}
            </button>
        }
        .into_any()
    };
    let tabs =
        live(move || playback.panels.get().into_iter().map(tab).collect::<Vec<_>>().into_any());
    view! { <div class="tabs" role="group" aria-label=playback.words.say("player.view")>{tabs}</div> }.into_any()
}

struct Button {
    class: &'static str,
    name: Text,
    face: Vec<AnyView>,
    /// A button that is really disabled would drop the focus, and the keys with it.
    disabled: Text,
    press: Box<dyn Fn()>,
}

fn button(Button { class, name, face, disabled, press }: Button) -> AnyView {
    view! {
        <button class=format!("button {class}") aria-label=name aria-disabled=disabled on:click=move |_| press()>
            {face}
        </button>
    }
    .into_any()
}

pub fn icon_button(
    class: &'static str,
    path: &'static str,
    name: Text,
    press: Box<dyn Fn()>,
) -> AnyView {
    button(Button { class, name, face: vec![icon(path)], disabled: never(), press })
}

fn caption(words: Text) -> AnyView {
    view! { <span>{words}</span> }.into_any()
}

fn never() -> Text {
    text(|| false.to_string())
}
