//! The comparison for scenarios with brokers, controllers and producers.
//!
//! A take and a simulated run both become a [`History`], and [`Comparison`] holds one against the
//! other.

mod compare;
mod history;
mod recorded;
mod simulated;

pub use self::compare::{Check, Comparison, Match, SEEDS, Subject, TOLERANCE, Value};
pub use self::history::{Figure, History, Mark, Offsets, Track};
pub use self::recorded::Take;
pub use self::simulated::looks;

pub type Recording = crate::recording::Recording<Take>;
