//! Tests of what is made from any scenario: its narration, its "why?" and its comparison.

mod captions;
mod compare;
mod narrate;
#[path = "../../../sim-core/tests/properties/random_scenario.rs"]
mod random_scenario;
mod rollout;
mod why;

use partiscope_story::text::Language;

fn languages() -> impl Iterator<Item = Language> {
    Language::codes().map(|code| Language::built_in(code).unwrap())
}

/// With ordinary spaces, and a failure for any phrase that is missing.
#[track_caller]
fn readable(text: &str) -> String {
    assert!(!text.is_empty() && !text.contains('⟦'), "`{text}`");
    text.replace('\u{a0}', " ")
}
