//! The presenter's buttons, and the line that shows how far the talk has come.

use leptos::prelude::*;

use super::Talk;
use super::cover::Cover;
use crate::icons::{self, icon};
use crate::reactive::text;

const BLANK: &str = "M2 3h12v9H2zM3 11l10-7";
const FULL_SCREEN: &str = "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10";
const NOTES: &str = "M3 2h10v12H3zM6 6h4M6 9h4";
const PHONE: &str = "M4.5 1.5h7v13h-7zM7.5 12h1";

/// An icon, the key of its name, and what it does.
type Tool = (&'static str, &'static str, fn(Talk));

const TOOLS: [Tool; 7] = [
    (icons::BACK, "player.back", Talk::back),
    (icons::NEXT, "player.next", Talk::forward),
    (NOTES, "present.notes", |talk| talk.notes.open(talk)),
    (PHONE, "present.phones", |talk| talk.toggle(Cover::Phones)),
    (BLANK, "present.blank", |talk| talk.toggle(Cover::Blank)),
    (FULL_SCREEN, "present.full-screen", Talk::toggle_full_screen),
    (icons::KEYS, "keys.title", |talk| talk.toggle(Cover::Keys)),
];

pub fn bar(talk: Talk) -> AnyView {
    let words = talk.site.words;
    let tools = TOOLS.map(|(path, name, act)| {
        view! {
            <button class="button" aria-label=words.say(name) title=words.say(name) on:click=move |_| untrack(|| act(talk))>
                {icon(path)}
            </button>
        }
        .into_any()
    });
    let width =
        text(move || format!("width:{}%", 100 * talk.place.get() / talk.last_place().max(1)));
    let notice = text(move || talk.notice.get().map(|key| words.now(key)).unwrap_or_default());
    let leave = words.now("present.leave");
    view! {
        <div class="talk-progress" style=width />
        <p class="talk-notice" role="alert">{notice}</p>
        <nav class="talk-bar" aria-label=words.say("site.present")>
            {Vec::from(tools)}
            <a class="button" href=text(move || talk.way_out().href()) aria-label=leave.clone() title=leave>
                {icon(icons::CLOSE)}
            </a>
        </nav>
    }
    .into_any()
}
