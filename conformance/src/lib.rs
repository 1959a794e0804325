//! Compares the simulator with recordings of real Apache Kafka. `docs/fidelity.md` gives the method.

pub mod assignors;
