//! Finding scenario files in the checkout, and playing them on real Kafka.

pub mod catalogue;
pub mod cluster_report;
pub mod oracle;
pub mod recorder;
pub mod report;
mod script;
