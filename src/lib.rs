//! The Partiscope page.
//!
//! It is built twice. `bin/lessons.rs` must fit the byte budget, so it leaves out the pages that a
//! lesson does not need, and `bin/full.rs` has them all. `loader.js` chooses by the address.
// As in the simulator, `clippy.toml` names what would add too many bytes.
#![warn(clippy::disallowed_methods)]

mod browser;
mod diagram;
mod icons;
mod player;
mod reactive;
mod site;
mod words;

pub use site::{HeavyPages, start};
