//! What must hold of any run, over scenarios that are derived from seeds.

mod chaos;
mod cluster;
mod groups;
mod quorum;
mod random_cluster;
mod random_scenario;
mod seeds;
