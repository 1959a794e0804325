//! A lesson's files: `scenario.toml`, `lesson.toml`, and one Markdown file for each language.

mod anchor;
mod condition;
mod control;
mod panel;
mod prose;
mod range;
mod script;
mod typed;

use std::fmt;

pub use anchor::{Anchor, Moment};
pub use condition::{Comparison, Condition, Operand};
pub use control::{Choices, Control};
pub use panel::{ClusterPanel, Panel};
use partiscope_sim::document::Error;
pub use prose::{Line, Passage, Prose, Role};
pub use script::{Lesson, Step};
pub use typed::{MOST_TYPED_RECORDS, Mistake};

pub const SCENARIO_FILE: &str = "scenario.toml";
pub const SCRIPT_FILE: &str = "lesson.toml";

/// What is wrong, and in which of a lesson's files.
#[derive(Clone, Debug, PartialEq)]
pub struct LessonError {
    pub file: String,
    pub error: Error,
}

impl LessonError {
    pub fn in_file(file: &str) -> impl Fn(Error) -> Self {
        move |error| Self { file: file.to_owned(), error }
    }
}

impl fmt::Display for LessonError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.file, self.error)
    }
}

impl std::error::Error for LessonError {}
