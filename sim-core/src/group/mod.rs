//! The broker's side of a group: its coordinator.

mod classic;
mod offsets;

pub(crate) use classic::ClassicGroup;
pub(crate) use offsets::Offsets;
