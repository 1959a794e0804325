//! The import, through its public interface.

mod bounds;
mod code;
mod decisions;
mod samples;
mod secrets;
mod settings;
mod support;
mod tables;
mod warnings;
