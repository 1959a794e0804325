//! Workshops: what a facilitator shows and asks, in what order and for how long.
//!
//! A [`Playlist`] only names its lessons. A [`Programme`] joins it to them, and lists its slides.

mod detour;
mod file;
mod programme;

pub use detour::{Detour, detour};
pub use file::{MOST_CHARACTERS, MOST_ITEMS, MOST_MINUTES};
use partiscope_sim::document::{Error, Table};
pub use programme::{Excerpt, Programme, Shelved, Slide};

use crate::challenge::{Challenge, Wording};
use crate::text::{Language, Translations};
use crate::{course, link};

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/workshops.rs"));
/// The one file in `workshops/` that is not a playlist.
const NOTES: &str = "notes";

/// In one language.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Playlist {
    pub title: String,
    pub summary: String,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub activity: Activity,
    pub minutes: u32,
    /// For the facilitator alone.
    pub note: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Activity {
    Lesson(Selection),
    Challenge(String),
    /// The question for the room.
    Discussion(String),
    Break,
}

/// A lesson, or a part of one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    pub id: String,
    /// A range such as `3-6`. `None` is all of them.
    pub steps: Option<String>,
    /// Controls and their stops, by name.
    pub what_if: Vec<(String, String)>,
}

impl Playlist {
    /// The ids of the workshops that come with the program.
    pub fn ready() -> impl Iterator<Item = &'static str> {
        FILES.iter().map(|&(id, _)| id).filter(|&id| id != NOTES)
    }

    pub fn built_in(id: &str, language: &Language) -> Option<Result<Self, Error>> {
        Some(Self::read(file(id).filter(|_| id != NOTES)?, language))
    }

    /// As the `p` parameter of an address. [`link::decode`] gives the text back.
    pub fn link(&self) -> String {
        link::pack(&self.to_toml())
    }

    /// When the item at `place` begins, in minutes from the start.
    pub fn start_of(&self, place: usize) -> u32 {
        self.items.iter().take(place).map(|item| item.minutes).sum()
    }

    pub fn minutes(&self) -> u32 {
        self.start_of(self.items.len())
    }

    /// Each lesson once.
    pub fn lessons(&self) -> Vec<&str> {
        let mut ids = Vec::new();
        for item in &self.items {
            if let Activity::Lesson(Selection { id, .. }) = &item.activity
                && !ids.contains(&id.as_str())
            {
                ids.push(id);
            }
        }
        ids
    }
}

impl Item {
    pub fn new(activity: Activity, minutes: u32) -> Self {
        Self { activity, minutes, note: String::new() }
    }

    /// What an agenda calls it.
    pub fn title(&self, language: &Language) -> String {
        match &self.activity {
            Activity::Lesson(Selection { id, .. }) => {
                course::head(id, language).map_or_else(|| id.clone(), |head| head.title)
            }
            Activity::Challenge(id) => {
                self.challenge(language).map_or_else(|| id.clone(), |it| it.prose.title)
            }
            Activity::Discussion(_) | Activity::Break => self.kind(language),
        }
    }

    /// Its words, if it is a challenge.
    pub fn challenge(&self, language: &Language) -> Option<Wording> {
        let Activity::Challenge(id) = &self.activity else { return None };
        Some(Challenge::built_in(id).ok()?.wording(language).clone())
    }

    pub fn kind(&self, language: &Language) -> String {
        language.say(match self.activity {
            Activity::Lesson(_) => "workshop.kind.lesson",
            Activity::Challenge(_) => "workshop.kind.challenge",
            Activity::Discussion(_) => "workshop.kind.discussion",
            Activity::Break => "workshop.kind.break",
        })
    }
}

fn file(id: &str) -> Option<&'static str> {
    FILES.iter().find(|&&(known, _)| known == id).map(|&(_, text)| text)
}

/// What to say at the steps of a lesson, wherever it is presented: each step's id, and its note.
pub fn step_notes(lesson: &str, language: &Language) -> Result<Vec<(String, String)>, Error> {
    let notes = Table::parse(file(NOTES).unwrap_or_default())?;
    let notes = notes
        .entries(lesson)?
        .iter()
        .map(|note| Ok((note.key.clone(), Translations::read(note)?.best(language).to_owned())));
    notes.collect()
}
