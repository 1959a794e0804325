//! A deterministic, discrete-event simulator of Apache Kafka.
//!
//! [`scenario::read`] turns a file into scenarios, [`run::Run`] plays one, and the run's
//! [`summary`], [`trace`] and [`snapshot`]s say what happened.
#![no_std]
#![warn(clippy::disallowed_methods)]

extern crate alloc;

pub mod assignor;
pub mod cluster;
pub mod document;
pub mod expect;
pub mod invariants;
pub mod measure;
pub mod partition;
pub mod protocol;
pub mod run;
pub mod scenario;
pub mod snapshot;
pub mod sort;
pub mod summary;
pub mod time;
pub mod trace;

mod agenda;
mod consumer;
mod env;
mod group;
mod log;
mod network;
mod only_full;
mod ranges;
mod world;

pub use only_full::OnlyFull;

pub use log::partition_for_key;

/// False only in the page's lean build, which must fit the byte budget. Everything always compiles:
/// what stands behind `if FULL` is merely left out of that build by the linker.
pub const FULL: bool = !cfg!(feature = "lean");
