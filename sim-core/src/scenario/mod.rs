//! Scenario files, and the validated [`Scenario`] that each of their variants resolves to.
//!
//! `file` lays variants and overrides over the text (`layers`, `overrides`), and `resolve` reads
//! each result. `docs/scenarios.md` describes the format.

mod actions;
mod application;
pub mod cluster;
mod file;
mod groups;
mod layers;
pub mod limits;
mod model;
mod overrides;
mod protocols;
mod resolve;
mod roster;
mod schedule;
pub mod settings;
mod topics;
mod verb;
mod workload;

pub use crate::document::{Error, parse_duration};
pub use crate::expect::{Expect, Unmet};
pub use file::{ScenarioFile, Variant, read, read_with};
pub use model::*;
pub use protocols::{Bounded, ConsumerGroupConfig, GroupProtocol, MigrationPolicy};
pub use settings::SettingValue;
pub(crate) use topics::find_partition;
pub use verb::*;

/// For what is valid in Kafka or in the format, but has no model yet.
fn not_simulated(item: &crate::document::Item, what: &str) -> Error {
    item.error(alloc::format!("{what} is not simulated yet"))
}
