//! Brokers, controllers, producers and logs.

mod properties;
#[path = "../support/random_cluster.rs"]
mod random_cluster;
#[path = "../support/seeds.rs"]
mod seeds;
