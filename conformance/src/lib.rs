//! Compares the simulator with recordings of real Apache Kafka. `docs/fidelity.md` gives the method.
//!
//! [`index`] lists the recordings, [`recording`] reads one into the simulator's own types, and
//! [`compare`] holds it against simulated runs. [`cluster`] does both for runs on a cluster. None
//! of them touches a file, so the page uses them.

pub mod cluster;
pub mod compare;
pub mod index;
pub mod recording;
pub mod view;

#[cfg(feature = "tools")]
pub mod access;
#[cfg(feature = "tools")]
pub mod assignors;
#[cfg(feature = "tools")]
pub mod keys;
#[cfg(feature = "tools")]
pub mod tools;

/// A line of a recording or of the index that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadLine {
    /// From 1.
    pub number: usize,
    pub text: String,
}

impl BadLine {
    fn new(index: usize, text: &str) -> Self {
        Self { number: index + 1, text: text.into() }
    }
}

impl std::fmt::Display for BadLine {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "cannot read line {}: `{}`", self.number, self.text)
    }
}

impl std::error::Error for BadLine {}
