//! Chooses a new partition's replicas (`StripedReplicaPlacer`). Kafka starts at a random rack and
//! broker. The model starts at the first, so that pictures stay put.

use alloc::vec::Vec;

use crate::cluster::metadata::{Image, PartitionState};
use crate::scenario::cluster::{BrokerIndex, ClusterSetup};
use crate::sort;

/// The replicas of the `nth` partition to be placed. A fenced broker comes last, if at all.
pub(in crate::cluster) fn place(
    image: &Image,
    setup: &ClusterSetup,
    nth: usize,
    replicas: usize,
) -> Vec<BrokerIndex> {
    let registered = || (0..image.brokers.len()).filter(|&broker| image.brokers[broker].is_some());
    let mut racks: Vec<Vec<BrokerIndex>> = Vec::new();
    for broker in registered().filter(|&broker| image.is_active(broker)) {
        match racks.iter_mut().find(|rack| setup.racks.get(rack[0]) == setup.racks.get(broker)) {
            Some(rack) => rack.push(broker),
            None => racks.push(Vec::from([broker])),
        }
    }
    let count = racks.len().max(1);
    racks.rotate_left(nth % count);
    let deepest = racks.iter().map(Vec::len).max().unwrap_or(0);
    let striped = (0..deepest).flat_map(|round| {
        let racks = racks.iter().filter(move |rack| round < rack.len());
        racks.map(move |rack| rack[(nth / count + round) % rack.len()])
    });
    striped.chain(registered().filter(|&broker| !image.is_active(broker))).take(replicas).collect()
}

/// `None` if none of the replicas could lead it.
pub(in crate::cluster) fn new_partition(
    image: &Image,
    replicas: Vec<BrokerIndex>,
) -> Option<PartitionState> {
    let active: Vec<_> =
        replicas.iter().copied().filter(|&broker| image.is_active(broker)).collect();
    let leader = Some(*active.first()?);
    Some(PartitionState {
        replicas,
        leader,
        isr: sort::distinct(active),
        ..PartitionState::default()
    })
}
