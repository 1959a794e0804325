//! The lessons that ship.

use partiscope_story::course::{self, Course};

use crate::support::{assert_none, editions, languages};

#[test]
fn the_course_lists_each_lesson_folder_once_and_nothing_else() {
    let course = Course::built_in().unwrap();
    let (mut listed, mut folders) =
        (Vec::from_iter(course.lessons()), Vec::from_iter(course::folders()));
    listed.sort_unstable();
    folders.sort_unstable();
    assert!(!listed.is_empty());
    assert_eq!(listed, folders);
}

#[test]
fn every_lesson_passes_its_audit() {
    assert_none(editions().flat_map(|(id, edition)| {
        edition.audit().into_iter().map(move |fault| format!("{id}: {fault}"))
    }));
}

#[test]
fn the_lesson_list_has_each_lessons_own_title_and_summary() {
    for (id, edition) in editions() {
        for (language, prose) in &edition.translations {
            let head = course::head(id, language).unwrap();
            assert_eq!((&head.title, &head.summary), (&prose.title, &prose.summary));
        }
    }
}

#[test]
fn every_track_has_a_name() {
    for track in Course::built_in().unwrap().tracks {
        for language in languages() {
            let key = format!("track.{}", track.id);
            assert!(language.get(&key).is_some(), "{}.toml has no {key}", language.code);
        }
    }
}
