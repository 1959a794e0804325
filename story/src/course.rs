//! Which lessons there are, and in what order.

use partiscope_sim::document::{Error, Table, each};

use crate::lesson::Prose;
use crate::text::Language;

const ORDER: &str = include_str!("../../lessons/course.toml");
/// Each lesson's title and summary in each language. The page fetches the rest when needed.
const HEADS: &[(&str, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/heads.rs"));
const FILES: &[(&str, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// The lesson on the home page, and its step that says the most as a still picture.
pub const SHOWREEL: &str = "eager-vs-cooperative";
pub const SHOWREEL_STEP: &str = "world-stops";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Course {
    pub tracks: Vec<Track>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    pub id: String,
    pub lessons: Vec<String>,
}

/// Where a lesson stands in the course.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub id: String,
    pub track: String,
    /// From 1.
    pub number: usize,
    pub of: usize,
    pub next: Option<String>,
}

impl Course {
    pub fn built_in() -> Result<Self, Error> {
        let mut tracks = Vec::new();
        for track in &Table::parse(ORDER)?.items {
            let lessons = lessons_of(track.table()?)?.into_iter().map(str::to_owned).collect();
            tracks.push(Track { id: track.key.clone(), lessons });
        }
        tracks.retain(|track| !track.lessons.is_empty());
        Ok(Self { tracks })
    }

    pub fn lessons(&self) -> impl Iterator<Item = &str> {
        self.tracks.iter().flat_map(|track| &track.lessons).map(String::as_str)
    }

    pub fn place(&self, lesson: &str) -> Option<Place> {
        self.tracks.iter().find_map(|track| {
            let index = track.lessons.iter().position(|id| id == lesson)?;
            let next = track.lessons.get(index + 1).cloned();
            Some(Place {
                id: lesson.to_owned(),
                track: track.id.clone(),
                number: index + 1,
                of: track.lessons.len(),
                next,
            })
        })
    }
}

fn lessons_of(track: &Table) -> Result<Vec<&str>, Error> {
    track.require("lessons")?.texts()
}

/// The lessons that the page's lean build plays: those that no `full` covers.
pub fn lean_lessons() -> Result<Vec<String>, Error> {
    lean_lessons_in(ORDER)
}

fn lean_lessons_in(course: &str) -> Result<Vec<String>, Error> {
    let mut lean = Vec::new();
    for track in &Table::parse(course)?.items {
        let track = track.table()?;
        track.allow_only(&["lessons", "full"])?;
        let lessons = lessons_of(track)?;
        let full = match track.get("full") {
            Some(all) if all.bool() == Ok(true) => lessons.clone(),
            Some(some) if some.bool().is_err() => {
                each(some.list()?, |one| Ok(lessons[one.choice(&lessons)?]))?
            }
            _ => Vec::new(),
        };
        lean.extend(lessons.into_iter().filter(|id| !full.contains(id)).map(str::to_owned));
    }
    Ok(lean)
}

/// A lesson's title and summary, without its steps.
pub fn head(lesson: &str, language: &Language) -> Option<Prose> {
    let (.., head) = HEADS.iter().find(|&&(id, code, _)| id == lesson && code == language.code)?;
    Prose::read(head).ok()
}

/// A file of a lesson that was built into the program.
pub fn file(lesson: &str, name: &str) -> Option<&'static str> {
    FILES.iter().find(|&&(id, file, _)| id == lesson && file == name).map(|&(.., text)| text)
}

/// The folders in `lessons/`, whether or not the course lists them.
pub fn folders() -> impl Iterator<Item = &'static str> {
    FILES.iter().filter(|&&(_, file, _)| file == "lesson.toml").map(|&(id, ..)| id)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lean_with(full: &str) -> Result<Vec<String>, Error> {
        lean_lessons_in(&format!("[one]\nlessons = ['a']\n[two]\nlessons = ['b', 'c']\n{full}"))
    }

    #[test]
    fn a_track_or_some_of_its_lessons_can_be_left_to_the_full_build() {
        assert_eq!(lean_with("").unwrap(), ["a", "b", "c"]);
        assert_eq!(lean_with("full = false").unwrap(), ["a", "b", "c"]);
        assert_eq!(lean_with("full = true").unwrap(), ["a"]);
        assert_eq!(lean_with("full = ['b']").unwrap(), ["a", "c"]);
        assert!(lean_with("full = ['a']").is_err());
        assert!(lean_with("ful = true").is_err());
        assert!(!lean_lessons().unwrap().is_empty());
    }
}
