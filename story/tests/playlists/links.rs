//! A facilitator's own playlist. The links in `tests/formats/playlists/` are never changed.

use std::fs;

use partiscope_story::link::{self, LinkError};
use partiscope_story::playlist::{Activity, Item, Playlist, Selection};
use partiscope_story::text::Language;

use crate::programme;

fn read(text: &str) -> Result<Playlist, String> {
    Playlist::read(text, &Language::default()).map_err(|error| error.to_string())
}

fn reopened(playlist: &Playlist) -> Playlist {
    read(&link::decode(&playlist.link()).unwrap()).unwrap()
}

#[test]
fn the_first_version_of_a_link_still_opens() {
    let address = fs::read_to_string("tests/formats/playlists/1.link").unwrap();
    let playlist = read(&link::decode(address.split_once("p=").unwrap().1).unwrap()).unwrap();
    assert_eq!((playlist.title.as_str(), playlist.minutes()), ("Before Friday's deploy", 20));
    let programme = programme(playlist, &Language::default()).unwrap();
    let excerpt = programme.excerpt(0).unwrap();
    let steps = [excerpt.steps.start(), excerpt.steps.end()];
    assert_eq!(steps.map(|&step| &*excerpt.lesson.steps[step].id), ["c-leaves", "letting-go"]);
    assert_ne!(excerpt.choices, excerpt.lesson.starting_choices());
}

#[test]
fn every_workshop_and_any_text_survive_a_link() {
    for id in Playlist::ready() {
        let playlist = Playlist::built_in(id, &Language::named("ko").unwrap()).unwrap().unwrap();
        assert_eq!(reopened(&playlist), playlist);
    }
    for text in ["", "\"\"\" ''' \\", "a\n[[items]]\r\nbreak = true", "<b>{x}</b>\t\u{1}한"] {
        let item =
            Item { activity: Activity::Discussion(text.into()), minutes: 1, note: text.into() };
        let playlist = Playlist { title: text.into(), summary: text.into(), items: vec![item] };
        assert_eq!(reopened(&playlist), playlist);
    }
}

#[test]
fn a_link_that_is_cut_anywhere_says_so() {
    let link = read("version = 1\nitems = [{ break = true, minutes = 5 }]").unwrap().link();
    for length in 0..link.len() {
        assert_eq!(link::decode(&link[..length]), Err(LinkError::CutOff), "{length}");
    }
}

#[test]
fn a_selection_is_written_as_it_is_read() {
    let text = "version = 1\nitems = [{ lesson = 'eager-protocol', minutes = 5 }]";
    let programme = programme(read(text).unwrap(), &Language::default()).unwrap();
    let lesson = &programme.excerpt(0).unwrap().lesson;
    for (first, choices) in lesson.all_steps().zip(lesson.every_choice()) {
        for steps in (first..lesson.steps.len()).map(|last| first..=last) {
            let selection = Selection::of("x", lesson, steps.clone(), &choices);
            assert_eq!(selection.resolve(lesson).unwrap(), (steps, choices.clone()));
        }
    }
}

#[test]
fn a_wrong_playlist_is_refused_with_its_cause() {
    let too_many = "{ break = true, minutes = 1 },".repeat(61);
    let too_long = format!("{{ discuss = '{}', minutes = 1 }}", "x".repeat(2_001));
    for (items, cause) in [
        ("{ lesson = 'eager-protocl', minutes = 5 }", "eager-protocol"),
        ("{ lesson = 'lag', steps = '2-99', minutes = 5 }", "has no steps `2-99`"),
        ("{ lesson = 'lag', what_if.x = 'y', minutes = 5 }", "`x = y`"),
        ("{ lesson = 'lag', break = true, minutes = 5 }", "exactly one"),
        ("{ challenge = 'end-the-strom', minutes = 5 }", "end-the-storm"),
        ("{ break = true, minutes = 0 }", "minutes"),
        ("{ break = true, minutes = 5, steps = '1' }", "steps"),
        (&too_many, "at most 60 items"),
        (&too_long, "at most 2,000 characters"),
    ] {
        let playlist = read(&format!("version = 1\nitems = [{items}]"));
        let error = playlist.and_then(|it| programme(it, &Language::default())).err().unwrap();
        assert!(error.contains(cause), "{error}");
    }
    assert!(read("version = 2\nslides = 1").unwrap_err().contains("newer"));
}
