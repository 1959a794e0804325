//! TOML as a tree that remembers its lines, with getters whose errors name the line and the cause.
//!
//! ```
//! use partiscope_sim::document::Table;
//!
//! let table = Table::parse("title = 'Stall'\nsteps = 'three'")?;
//! table.allow_only(&["title", "steps"])?;
//! assert_eq!(table.require("title")?.text()?, "Stall");
//! assert_eq!(table.optional("steps", |steps| steps.number(1..=9)).unwrap_err().line, Some(2));
//! # Ok::<(), partiscope_sim::document::Error>(())
//! ```

mod item;
mod numbers;
mod parse;
mod spelling;
mod table;

use alloc::boxed::Box;
use alloc::string::String;
use core::fmt;
use core::ops::{Deref, DerefMut};

pub use item::{Item, Value, each};
pub use numbers::{Thousands, format_duration, parse_duration};
pub use parse::MAX_BYTES;
pub use spelling::{nearest, suggest};
pub use table::Table;

/// What is wrong with a file. It is boxed so that each `?` moves one word, which keeps the page small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Complaint>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Complaint {
    /// Counted from 1. `None` when no one line is at fault.
    pub line: Option<usize>,
    pub message: String,
}

impl Error {
    pub fn new(line: Option<usize>, message: impl Into<String>) -> Self {
        Self(Box::new(Complaint { line, message: message.into() }))
    }
}

impl Deref for Error {
    type Target = Complaint;

    fn deref(&self) -> &Complaint {
        &self.0
    }
}

impl DerefMut for Error {
    fn deref_mut(&mut self) -> &mut Complaint {
        &mut self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl core::error::Error for Error {}
