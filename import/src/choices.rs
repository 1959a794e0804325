//! What the text cannot tell, and the user can.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use partiscope_sim::document::{Item, Value, parse_duration};
use partiscope_sim::scenario::limits;
use partiscope_sim::time::Time;

use crate::found::Origin;

#[derive(Clone, Debug, PartialEq)]
pub struct Choices {
    /// By the subject of a [`Question`]. A setting may be given any value that it takes.
    pub answers: BTreeMap<String, String>,
    /// Over all topics.
    pub rate: Rate,
    /// For each record.
    pub process: Time,
}

impl Default for Choices {
    fn default() -> Self {
        Self { answers: BTreeMap::new(), rate: Rate(100_000), process: Time::from_millis(5) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    /// [`Self::GROUP`], [`Self::PROFILE`], or the name of a setting.
    pub subject: &'static str,
    /// Each with where it is first seen.
    pub options: Vec<(String, Origin)>,
    /// From the user, or from the text.
    pub answer: Option<String>,
}

impl Question {
    pub const GROUP: &str = "group";
    pub const PROFILE: &str = "profile";

    /// Keeps the first of equal options.
    pub(crate) fn new(
        subject: &'static str,
        seen: impl IntoIterator<Item = (String, Origin)>,
        answer: Option<String>,
    ) -> Self {
        let mut known = std::collections::BTreeSet::new();
        let options = seen.into_iter().filter(|(option, _)| known.insert(option.clone())).collect();
        Self { subject, options, answer }
    }

    pub(crate) fn offers(&self, answer: &str) -> bool {
        self.options.iter().any(|(option, _)| option == answer)
    }
}

/// Records in a thousand seconds, written as records a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate(pub u64);

impl FromStr for Rate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let item =
            Item { key: "rate".into(), line: None, value: Value::Decimal(text.trim().into()) };
        item.thousandths(limits::RATE).map(Self).map_err(|error| error.to_string())
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let exact = format!("{}.{:03}", self.0 / 1_000, self.0 % 1_000);
        f.write_str(exact.trim_end_matches('0').trim_end_matches('.'))
    }
}

/// Reads the time that a record takes, such as `5ms`.
pub fn parse_process(text: &str) -> Result<Time, String> {
    parse_duration(text).map_err(|error| error.to_string())
}
