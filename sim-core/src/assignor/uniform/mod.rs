//! `UniformAssignor`: even shares, with as much of the last target kept as they allow.
//!
//! Wherever Kafka walks a hash map, this walks members in member-id order, and topics and
//! partitions in theirs.

mod differing;
mod identical;

use alloc::vec::Vec;

use super::{Subscriber, by_member, for_each_partition, subscribe_alike};
use crate::partition::Partition;

pub(super) fn assign(partition_counts: &[u32], members: &[Subscriber]) -> Vec<Vec<Partition>> {
    let mut owners = for_each_partition(partition_counts);
    for (member, subscriber) in members.iter().enumerate() {
        still_wanted(subscriber).for_each(|partition| owners[partition] = Some(member));
    }
    if subscribe_alike(members) {
        identical::even_out(&mut owners, members);
    } else {
        differing::even_out(partition_counts, &mut owners, members);
    }
    by_member(&owners, members.len(), |_, _| true)
}

/// What a member had of the topics that it subscribes to now.
fn still_wanted(member: &Subscriber) -> impl Iterator<Item = Partition> {
    member.owned.iter().copied().filter(|each| member.topics.binary_search(&each.topic).is_ok())
}
