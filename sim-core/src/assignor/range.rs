//! `RangeAssignor`: each topic is cut into consecutive blocks, and the first blocks are longer.

use alloc::vec;
use alloc::vec::Vec;

use super::{Subscriber, partitions_of, static_first, subscribers_by_topic};
use crate::partition::Partition;

pub(super) fn assign(partition_counts: &[u32], members: &[Subscriber]) -> Vec<Vec<Partition>> {
    let order = static_first(members);
    let seats = subscribers_by_topic(partition_counts.len(), order.iter().map(|&m| &members[m]));
    let mut assignment = vec![Vec::new(); members.len()];
    for (topic, seats) in seats.iter().enumerate() {
        let count = partition_counts[topic] as usize;
        let mut partitions = partitions_of(topic, partition_counts[topic]);
        for (rank, &seat) in seats.iter().enumerate() {
            let block = count / seats.len() + usize::from(rank < count % seats.len());
            assignment[order[seat]].extend(partitions.by_ref().take(block));
        }
    }
    assignment
}
