//! A deterministic, discrete-event simulator of Apache Kafka.
#![no_std]

extern crate alloc;

pub mod assignor;
pub mod partition;
pub mod scenario;
pub mod summary;
pub mod time;
