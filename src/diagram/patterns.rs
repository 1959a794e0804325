//! The patterns that tell one cause of a pause from another.

use leptos::prelude::*;

use crate::words::{Words, text};

/// Their definitions. Each player brings its own.
pub fn patterns() -> AnyView {
    let definitions = include_str!("../../style/patterns.svg");
    view! { <svg class="patterns" aria-hidden="true" inner_html=definitions /> }.into_any()
}

/// A legend's entries, from each fill's class and the key of its meaning.
pub fn swatches(words: Words, fills: Vec<(&'static str, String)>) -> AnyView {
    let swatch = |(class, meaning): (&'static str, String)| {
        view! {
            <li class="of-lanes">
                <svg aria-hidden="true"><rect class=class width="100%" height="100%" rx="2" /></svg>
                {text(move || words.now(&meaning))}
            </li>
        }
        .into_any()
    };
    fills.into_iter().map(swatch).collect::<Vec<_>>().into_any()
}
