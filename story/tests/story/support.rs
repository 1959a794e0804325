//! What the tests share.

use std::collections::BTreeSet;
use std::rc::Rc;

use partiscope_story::audit::Edition;
use partiscope_story::course;
use partiscope_story::lesson::{Choices, Lesson};
use partiscope_story::telling::Telling;
use partiscope_story::text::Language;

/// What a missing phrase or placeholder begins with.
pub const MISSING: char = '⟦';

pub fn languages() -> Vec<Language> {
    let read = |code| Language::built_in(code).unwrap_or_else(|error| panic!("{code}: {error}"));
    Language::codes().map(read).collect()
}

pub fn editions() -> impl Iterator<Item = (&'static str, Edition)> {
    course::folders()
        .map(|id| (id, Edition::built_in(id).unwrap_or_else(|error| panic!("{id}: {error}"))))
}

/// Every lesson as it opens.
pub fn openings() -> impl Iterator<Item = (&'static str, Telling)> {
    editions().map(|(id, Edition { lesson, .. })| (id, tell(&lesson, lesson.starting_choices())))
}

pub fn tell(lesson: &Rc<Lesson>, choices: Choices) -> Telling {
    Telling::new(lesson.clone(), choices).unwrap()
}

/// Fails with all the faults at once.
#[track_caller]
pub fn assert_none(faults: impl IntoIterator<Item = String>) {
    let faults = Vec::from_iter(BTreeSet::from_iter(faults));
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}
