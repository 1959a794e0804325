//! The player. It has no globals and knows nothing of the site around it.

mod board;
mod controls;
mod figures;
mod inspector;
mod keys;
mod narration;
mod panel;
mod playback;
mod question;
mod range;
mod terms;
mod typed;
mod what_if;
mod why;

use leptos::html::Section;
use leptos::prelude::*;
pub use playback::{Move, Playback, Setup};

use crate::browser::{focus, target_within};
use crate::diagram::patterns;
use crate::reactive::{effect, text};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// A page of its own, where it takes the keyboard.
    Page,
    /// Alone in somebody else's frame.
    Embed,
    /// Beside the sandbox's editor, which keeps the keyboard.
    Sandbox,
    /// Plays by itself on the home page.
    Showreel,
}

/// What the host adds to a player.
pub struct Trim {
    pub mode: Mode,
    /// Above the title.
    pub eyebrow: AnyView,
    /// Under the "what if" controls.
    pub footnote: AnyView,
    /// At the end of the buttons.
    pub exit: AnyView,
}

pub fn player(playback: Playback, Trim { mode, eyebrow, footnote, exit }: Trim) -> AnyView {
    let root = NodeRef::<Section>::new();
    // A small frame has room for either the caption or the "what if" controls.
    let (help, tuning) = (RwSignal::new(false), RwSignal::new(false));
    effect(move || {
        playback.step.track();
        tuning.set(false);
    });
    effect(move || {
        if let Some(root) = root.get().filter(|_| mode == Mode::Page) {
            focus(&root);
        }
    });
    // What was just used may be gone a moment later, and the focus and the keys with it.
    let keep_focus = move || {
        request_animation_frame(move || {
            let dropped = document().active_element() == document().body().map(Into::into);
            if let Some(root) = root.try_get_untracked().flatten().filter(|_| dropped) {
                focus(&root);
            }
        });
    };
    // A key may come before the next frame, so what is closing hands the focus over at once.
    let take_focus = move || root.get_untracked().iter().for_each(focus);
    let class = match mode {
        Mode::Page => "player page",
        Mode::Embed => "player embed",
        Mode::Sandbox => "player editable",
        Mode::Showreel => "player showreel",
    };
    let what_if =
        if mode == Mode::Showreel { ().into_any() } else { what_if::what_if(playback, footnote) };
    let frame = vec![
        narration::narration(playback, eyebrow),
        board::board(playback),
        what_if,
        controls::controls(playback, [help, tuning], exit),
        keys::help(playback.words, help),
        patterns(),
    ];
    view! {
        <section
            class=class
            node_ref=root
            tabindex="-1"
            aria-label=text(move || playback.prose.get().title.clone())
            on:click=move |event| {
                if target_within(&event, ".close").is_some() {
                    take_focus();
                }
                keep_focus();
            }
            on:keydown=move |event| {
                keys::handle(playback, help, &event);
                if event.key() == "Escape" && target_within(&event, ".inspector, .shortcuts").is_some() {
                    take_focus();
                }
                if event.default_prevented() {
                    keep_focus();
                }
            }
        >
            <div class=text(move || if tuning.get() { "frame tuning" } else { "frame" }.to_owned())>{frame}</div>
        </section>
    }
    .into_any()
}
