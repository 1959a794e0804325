//! Everything in `workshops/`.

use partiscope_sim::document::Table;
use partiscope_story::audit::Edition;
use partiscope_story::playlist::{Activity, Playlist, Programme, Slide, step_notes};
use partiscope_story::text::Language;

use crate::programme;

fn workshops() -> Vec<(&'static str, Language, Programme)> {
    let mut all = Vec::new();
    for id in Playlist::ready() {
        for language in Language::codes().filter_map(Language::named) {
            let playlist = Playlist::built_in(id, &language).unwrap();
            let programme =
                programme(playlist.unwrap_or_else(|it| panic!("{id}: {it}")), &language);
            all.push((id, language, programme.unwrap_or_else(|it| panic!("{id}: {it}"))));
        }
    }
    assert!(all.len() >= 6);
    all
}

#[test]
fn every_item_exists_and_the_minutes_add_up_to_those_in_the_name() {
    for (id, _, programme) in workshops() {
        assert_eq!(id.rsplit('-').next(), Some(&*programme.playlist.minutes().to_string()));
        for excerpt in programme.excerpts.iter().flatten() {
            let telling = excerpt.tell().unwrap();
            let happens = excerpt.steps.clone().all(|step| telling.instants[step].is_some());
            assert!(happens, "{id}: a step of {} does not happen", excerpt.id);
        }
    }
}

#[test]
fn every_text_is_translated() {
    let texts = |playlist: &Playlist| {
        let mut texts = vec![playlist.title.clone(), playlist.summary.clone()];
        for item in &playlist.items {
            texts.push(item.note.clone());
            if let Activity::Discussion(question) = &item.activity {
                texts.push(question.clone());
            }
        }
        texts
    };
    for (id, language, programme) in workshops() {
        let english = Playlist::built_in(id, &Language::default()).unwrap().unwrap();
        for (own, english) in texts(&programme.playlist).into_iter().zip(texts(&english)) {
            assert!(!own.is_empty(), "{id} lacks a note");
            assert_eq!(own == english, language.code == Language::DEFAULT, "{id}: {own}");
        }
    }
}

#[test]
fn every_note_belongs_to_a_step_and_has_every_language() {
    let notes = Table::parse(include_str!("../../../workshops/notes.toml")).unwrap();
    for of_lesson in &notes.items {
        let lesson = Edition::built_in(&of_lesson.key).unwrap().lesson;
        for note in &of_lesson.table().unwrap().items {
            assert!(lesson.step(&note.key).is_some(), "{}: {}", of_lesson.key, note.key);
            assert!(note.table().unwrap().keys().eq(Language::codes()), "{}", note.key);
        }
        assert!(!step_notes(&of_lesson.key, &Language::default()).unwrap().is_empty());
    }
}

#[test]
fn every_slide_has_an_address_and_the_plan_has_no_gaps() {
    for (id, _, programme) in workshops() {
        let mut time = 0;
        for place in 0..programme.slides.len() {
            let [item, step] = programme.name(place);
            assert_eq!(programme.place(item.as_deref(), step.as_deref()), place, "{id}");
            let [start, end] = programme.planned(place);
            assert_eq!(start, std::mem::replace(&mut time, end), "{id}");
        }
        assert_eq!(time, programme.playlist.minutes() * 60);
        assert_eq!(programme.slides[programme.place(Some("999"), None)], Slide::Opening);
    }
}
