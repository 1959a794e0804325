//! "Why?": asks about a pause or a rebalance, from the lanes or from a list, and shows the answer.

mod answer;
mod lanes;
mod list;

pub use lanes::{mark, pickable};
use leptos::html::Section;
use leptos::prelude::*;
use partiscope_story::why::Subject;
use wasm_bindgen::JsCast;

use super::Playback;
use super::controls::icon_button;
use crate::browser::{focus, target_within};
use crate::icons;
use crate::reactive::{effect, live, text};

#[derive(Clone, PartialEq)]
pub struct Inquiry {
    side: usize,
    /// Without one, the list is shown.
    subject: Option<Subject>,
    /// A pick in the lanes leaves the focus with the scrubber.
    takes_focus: bool,
}

/// A lesson gives its own reasons, and must not give away its questions.
pub fn is_offered(playback: Playback) -> bool {
    partiscope_sim::FULL && playback.telling.get_untracked().lesson.narrated
}

fn ask(playback: Playback, side: usize, subject: Option<Subject>) {
    playback.inquiry.set(Some(Inquiry { side, subject, takes_focus: true }));
}

pub fn button(playback: Playback) -> AnyView {
    let toggle = move |_| match playback.inquiry.get_untracked() {
        Some(_) => playback.inquiry.set(None),
        None => ask(playback, 0, None),
    };
    let open = text(move || playback.inquiry.with(Option::is_some).to_string());
    view! {
        <li class="ask-why"><button class="button" aria-expanded=open on:click=toggle>{playback.words.say("why.ask")}</button></li>
    }
    .into_any()
}

/// The panel, while the inquiry is about this side. Without a side, it serves them all.
pub fn panel(playback: Playback, side: Option<usize>) -> AnyView {
    live(move || {
        let inquiry = playback.inquiry.get().filter(|it| side.is_none_or(|side| side == it.side));
        inquiry.map_or(().into_any(), |inquiry| untrack(|| open(playback, inquiry)))
    })
}

fn open(playback: Playback, Inquiry { side, subject, takes_focus }: Inquiry) -> AnyView {
    let root = NodeRef::<Section>::new();
    effect(move || root.get().filter(|_| takes_focus).iter().for_each(focus));
    let escape = move |event: leptos::ev::KeyboardEvent| {
        if event.key() == "Escape" {
            event.prevent_default();
            let player = target_within(&event, ".player");
            let button = player.and_then(|player| player.query_selector(".ask-why button").ok()?);
            button.iter().for_each(|button| focus(button.unchecked_ref()));
            playback.inquiry.set(None);
        }
    };
    let content = live(move || match &subject {
        Some(subject) => answer::answer(playback, side, subject),
        None => list::list(playback, side),
    });
    let close = Box::new(move || playback.inquiry.set(None));
    view! {
        <section class="why" node_ref=root tabindex="-1" aria-label=playback.words.say("why.title") on:keydown=escape>
            {icon_button("close", icons::CLOSE, playback.words.say("player.close"), close)}
            {content}
        </section>
    }
    .into_any()
}

/// A length of time with a bar for its share of the whole, and what it is.
fn row(length: String, share: f64, what: AnyView, press: Box<dyn Fn()>) -> AnyView {
    view! {
        <li>
            <button style=format!("--share:{}%", (share * 100.0) as u32) on:click=move |_| press()>
                <b>{length}</b>" "<span>{what}</span>
            </button>
        </li>
    }
    .into_any()
}
