//! Puts events into words.

pub mod cluster;
pub mod envelope;
mod fields;
mod sentence;
pub mod tags;

pub use fields::{fields, gist, message_label};
pub use sentence::{explain, is_alarming, note, sentence};
