//! Words and numbers in the reader's language.

mod language;
mod quantities;
mod rich;
mod translations;

pub use language::Language;
pub use quantities::{clock, number, precise_clock, tenths};
pub use rich::{Piece, Rich, Style};
pub use translations::Translations;
