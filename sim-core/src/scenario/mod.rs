//! Scenario files, and the validated [`Scenario`] that each of their variants resolves to.

mod model;

pub use model::*;
