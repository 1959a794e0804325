//! Keyboard shortcuts. They reach only the player that has the focus.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use partiscope_sim::FULL;

use super::Playback;
use super::controls::icon_button;
use crate::browser::target_within;
use crate::icons;
use crate::reactive::live;
use crate::words::Words;

const SHORTCUTS: [(&str, &str); 6] = [
    ("→  Page Down", "keys.next"),
    ("←  Page Up", "keys.back"),
    ("Space", "keys.play"),
    ("Home", "keys.first"),
    ("End", "keys.last"),
    ("?", "keys.help"),
];

pub fn handle(playback: Playback, help: RwSignal<bool>, event: &KeyboardEvent) {
    if event.alt_key() || event.ctrl_key() || event.meta_key() || event.default_prevented() {
        return;
    }
    let within = |selector| target_within(event, selector).is_some();
    match event.key().as_str() {
        // A slider has its own use for these, and a button for Space. A clicker's keys always work.
        "ArrowRight" | "ArrowLeft" | "Home" | "End" if within("input") => return,
        " " | "?" if FULL && within(".typed") => return,
        " " if within("button, a") => return,
        "ArrowRight" | "PageDown" => playback.go_by(1),
        "ArrowLeft" | "PageUp" => playback.go_by(-1),
        "Home" => playback.go(playback.first_step),
        "End" => playback.go(playback.last_step()),
        " " => playback.toggle_playing(),
        "?" => help.update(|open| *open = !*open),
        "Escape" => {
            help.set(false);
            playback.selected.set(None);
            playback.term.set(super::terms::NONE);
        }
        _ => return,
    }
    event.prevent_default();
}

pub fn help(words: Words, open: RwSignal<bool>) -> AnyView {
    live(move || {
        if !open.get() {
            return ().into_any();
        }
        let rows = SHORTCUTS.map(|(keys, meaning)| {
            view! { <dt><kbd>{keys}</kbd></dt><dd>{words.now(meaning)}</dd> }.into_any()
        });
        view! {
            <aside class="shortcuts card">
                <h2>{words.now("keys.title")}</h2>
                {icon_button("close", icons::CLOSE, words.say("player.close"), Box::new(move || open.set(false)))}
                <dl>{Vec::from(rows)}</dl>
            </aside>
        }
        .into_any()
    })
}
