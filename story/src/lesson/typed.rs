//! A "what if" control into which the reader types records.

use std::rc::Rc;

use super::Lesson;
use super::control::Stop;
use crate::edit::quote;
use crate::text::{Language, number};

/// What stays legible on a phone.
pub const MOST_TYPED_RECORDS: usize = 10;
const LONGEST_WORD: usize = 12;
/// A message repeats no more of the text than this.
const LONGEST_ECHO: usize = 30;

/// Why a text is not a list of records.
#[derive(Clone, Debug, PartialEq)]
pub enum Mistake {
    Empty,
    TooMany(usize),
    NotARecord(String),
    TooLong(String),
}

impl Mistake {
    pub fn say(&self, language: &Language) -> String {
        let (phrase, text, most) = match self {
            Self::Empty => ("typed.empty", String::new(), 0),
            Self::TooMany(count) => ("typed.too-many", number(*count as u64), MOST_TYPED_RECORDS),
            Self::NotARecord(word) => ("typed.not-a-record", echo(word), 0),
            Self::TooLong(word) => ("typed.too-long", echo(word), LONGEST_WORD),
        };
        language.fill(phrase, &[("text", &text), ("n", &text), ("most", &most.to_string())])
    }
}

fn echo(word: &str) -> String {
    let cut = word.char_indices().nth(LONGEST_ECHO);
    cut.map_or_else(|| word.to_owned(), |(end, _)| format!("{}…", &word[..end]))
}

impl Stop {
    /// Reads records such as `K1=a K2=null`, with spaces or commas between them.
    pub(super) fn of_records(text: &str) -> Result<Self, Mistake> {
        let words = text.split(|letter: char| letter.is_whitespace() || letter == ',');
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        for &word in &words {
            let record = word.split_once('=').filter(|_| !word.contains(char::is_control));
            match record {
                None | Some(("", _) | (_, "")) => return Err(Mistake::NotARecord(word.into())),
                Some((key, value))
                    if key.chars().count().max(value.chars().count()) > LONGEST_WORD =>
                {
                    return Err(Mistake::TooLong(word.into()));
                }
                Some(_) => {}
            }
        }
        match words.len() {
            0 => Err(Mistake::Empty),
            1..=MOST_TYPED_RECORDS => {
                let quoted: Vec<_> = words.into_iter().map(quote).collect();
                let toml = format!("[{}]", quoted.join(", "));
                Ok(Self { name: text.to_owned(), toml, duration: None })
            }
            count => Err(Mistake::TooMany(count)),
        }
    }
}

impl Lesson {
    /// The same lesson, in which `text` is a stop of the control `id` if that takes typed text.
    pub fn with_typed(self: &Rc<Self>, id: &str, text: &str) -> Result<Rc<Self>, Mistake> {
        let place = self.controls.iter().position(|control| control.id == id);
        let Some((place, examples)) = place.and_then(|it| Some((it, self.controls[it].examples?)))
        else {
            return Ok(self.clone());
        };
        let (stop, mut lesson) = (Stop::of_records(text)?, Self::clone(self));
        let stops = &mut lesson.controls[place].stops;
        stops.truncate(examples);
        if !stops.contains(&stop) {
            stops.push(stop);
        }
        Ok(Rc::new(lesson))
    }
}
