//! The glossary's terms in a caption, and the definition that one opens beneath it.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use partiscope_story::glossary::{definition, mark};
use partiscope_story::text::Rich;

use super::Playback;
use crate::reactive::text;
use crate::words::{rich, styled};

/// Stands for no term.
pub const NONE: usize = usize::MAX;

/// A new caption closes the definition of the one before.
pub fn marked(playback: Playback, caption: &Rich) -> Vec<AnyView> {
    playback.term.set(NONE);
    let of_cluster = playback.telling.get().sides[0].scenario.cluster.get().is_some();
    let mut views = Vec::new();
    for (piece, term) in mark(caption, &playback.glossary.get().passages, of_cluster) {
        let words = rich(&Rich(vec![piece]));
        views.push(match term {
            Some(term) => mention(playback.term, term, words),
            None => words.into_any(),
        });
    }
    views
}

/// A real button could not wrap with its line, and would be parted from a Korean particle.
fn mention(open: RwSignal<usize>, term: usize, words: Vec<AnyView>) -> AnyView {
    let toggle = move || open.set(if open.get_untracked() == term { NONE } else { term });
    let press = move |key: KeyboardEvent| {
        if matches!(key.key().as_str(), "Enter" | " ") {
            key.prevent_default();
            toggle();
        }
    };
    let expanded = text(move || (open.get() == term).to_string());
    view! {
        <span class="term" role="button" tabindex="0" aria-expanded=expanded on:click=move |_| toggle() on:keydown=press>
            {words}
        </span>
    }
    .into_any()
}

pub fn open_definition(playback: Playback) -> AnyView {
    let glossary = playback.glossary.get();
    let Some(term) = glossary.passages.get(playback.term.get()) else { return ().into_any() };
    // Playing on would take it away in mid-sentence.
    playback.playing.set(false);
    styled(&format!("**{}:** {}", term.heading, definition(term))).into_any()
}
