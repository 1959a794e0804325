//! The patterns that tell one cause of a pause from another.

use leptos::prelude::*;

use partiscope_story::draw::LegendEntry;

use crate::reactive::text;
use crate::words::Words;

/// Their definitions. Each player brings its own.
pub fn patterns() -> AnyView {
    let definitions = include_str!("../../style/patterns.svg");
    view! { <svg class="patterns" aria-hidden="true" inner_html=definitions /> }.into_any()
}

pub fn swatches(words: Words, fills: Vec<LegendEntry>) -> AnyView {
    let swatch = |(class, meaning): LegendEntry| {
        view! {
            <li>
                <svg class="diagram" aria-hidden="true"><rect class=class x="1" y="1" width="92%" height="84%" rx="2" /></svg>
                {text(move || words.now(&meaning))}
            </li>
        }
        .into_any()
    };
    fills.into_iter().map(swatch).collect::<Vec<_>>().into_any()
}
