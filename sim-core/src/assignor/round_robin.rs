//! `RoundRobinAssignor`: partitions are dealt round one table, and the deal carries on from topic
//! to topic, passing over members who do not subscribe.

use alloc::vec;
use alloc::vec::Vec;

use super::{Subscriber, partitions_of, static_first, subscribers_by_topic};
use crate::partition::Partition;

pub(super) fn assign(partition_counts: &[u32], members: &[Subscriber]) -> Vec<Vec<Partition>> {
    let order = static_first(members);
    let seats = subscribers_by_topic(partition_counts.len(), order.iter().map(|&m| &members[m]));
    let mut assignment = vec![Vec::new(); members.len()];
    let mut next_seat = 0;
    for (topic, seats) in seats.iter().enumerate() {
        let passed = seats.partition_point(|&seat| seat < next_seat);
        let deal = seats.iter().cycle().skip(passed);
        for (partition, &seat) in partitions_of(topic, partition_counts[topic]).zip(deal) {
            assignment[order[seat]].push(partition);
            next_seat = seat + 1;
        }
    }
    assignment
}
