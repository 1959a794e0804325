//! The clicker's and the presenter's keys, in the talk's window and in that of the notes.

use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, Window};

use super::Talk;
use super::cover::Cover;
use super::stage::Stage;
use crate::browser::{focus, target_within};
use crate::words::Words;

const SHORTCUTS: [(&str, &str); 11] = [
    ("→  Page Down", "present.key.forward"),
    ("←  Page Up", "player.back"),
    ("B  .", "present.blank"),
    ("F", "present.full-screen"),
    ("N", "present.notes"),
    ("Q", "present.phones"),
    ("X", "incident.open"),
    ("R", "present.return"),
    ("W", "player.what-if"),
    ("V", "present.key.view"),
    ("Home  End", "present.key.ends"),
];

/// It hears a key before the player does, which would move on without revealing an answer.
pub fn listen(talk: Talk, source: &Window) -> EventListener {
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    let in_talk = *source == window();
    EventListener::new_with_options(source, "keydown", options, move |event| {
        if untrack(|| press(talk, event.unchecked_ref(), in_talk)) {
            event.prevent_default();
        }
    })
}

/// Says whether the key means something here.
fn press(talk: Talk, event: &KeyboardEvent, in_talk: bool) -> bool {
    let within = |selector| target_within(event, selector).is_some();
    if event.alt_key() || event.ctrl_key() || event.meta_key() {
        return false;
    }
    let on_stage = |act: fn(Stage)| talk.stage.get_value().into_iter().for_each(act);
    match name(event).as_str() {
        // A clicker's keys always work. Controls keep those that they have a use for.
        "pagedown" => talk.forward(),
        "pageup" => talk.back(),
        _ if within(".incidents, input:not([type=range])") => return false,
        key if within("input") && (key.starts_with("arrow") || ["home", "end"].contains(&key)) => {
            return false;
        }
        " " if within("button, a") => return false,
        "arrowright" | "arrowdown" | " " => talk.forward(),
        "arrowleft" | "arrowup" => talk.back(),
        "home" => talk.go(0),
        "end" => talk.go(talk.last_place()),
        "b" | "." => talk.toggle(Cover::Blank),
        "q" => talk.toggle(Cover::Phones),
        "?" => talk.toggle(Cover::Keys),
        "escape" => return talk.uncover(),
        "r" => on_stage(Stage::return_to_script),
        "v" => on_stage(Stage::switch_view),
        "x" => find("#break-something").iter().for_each(HtmlElement::click),
        "w" => toggle_what_if(),
        // A clicker's "start" button sends F5. A browser grants full screen only to the window
        // in which the key was pressed, and a reload would empty the notes.
        "f" | "f5" if in_talk => talk.toggle_full_screen(),
        "f5" => {}
        "n" if in_talk => talk.notes.open(talk),
        _ => return false,
    }
    true
}

/// In lower case. While the keyboard types Hangul, a letter is known by its place.
fn name(event: &KeyboardEvent) -> String {
    let (key, code) = (event.key(), event.code());
    let by_place = code.strip_prefix("Key").filter(|_| !key.is_ascii() || key == "Process");
    by_place.unwrap_or(&key).to_ascii_lowercase()
}

fn find(selector: &str) -> Option<HtmlElement> {
    Some(document().query_selector(selector).ok()??.unchecked_into())
}

fn toggle_what_if() {
    find(".talk .tune").iter().for_each(HtmlElement::click);
    request_animation_frame(|| {
        find(".tuning .what-if input").or_else(|| find(".talk .player")).iter().for_each(focus);
    });
}

pub fn list(words: Words) -> AnyView {
    let rows = SHORTCUTS.map(|(keys, meaning)| {
        view! { <div><dt><kbd>{keys}</kbd></dt><dd>{words.say(meaning)}</dd></div> }.into_any()
    });
    view! { <dl class="talk-keys">{Vec::from(rows)}</dl> }.into_any()
}
