//! `StickyAssignor` and `CooperativeStickyAssignor`: balance first, then move as little as possible.
//!
//! Wherever Kafka walks a hash map of members, this walks them in member-id order.

mod claims;
mod differing;
mod identical;

use alloc::vec;
use alloc::vec::Vec;

use self::claims::Claims;
use super::{Member, Subscriber};
use crate::partition::{Partition, PerPartition};

/// Who is to have each partition.
type Owners = PerPartition<Option<Member>>;

pub(super) fn assign(partition_counts: &[u32], members: &[Subscriber]) -> Vec<Vec<Partition>> {
    let claims = Claims::weigh(partition_counts, members);
    by_member(&target(partition_counts, members, &claims), members.len(), |_, _| true)
}

/// Leaves out what must be revoked first. A second rebalance hands that over (KIP-429).
pub(super) fn assign_cooperatively(
    partition_counts: &[u32],
    members: &[Subscriber],
) -> Vec<Vec<Partition>> {
    let claims = Claims::weigh(partition_counts, members);
    let identical = subscribe_alike(members);
    by_member(&target(partition_counts, members, &claims), members.len(), |partition, member| {
        let claim = claims.on(partition);
        // Kafka's two algorithms disagree here: only the first looks at whose claim won.
        let holds_it = if identical {
            claim.undisputed_winner() == Some(member)
        } else {
            members[member].owned.binary_search(&partition).is_ok()
        };
        holds_it || !claim.is_made()
    })
}

fn subscribe_alike(members: &[Subscriber]) -> bool {
    members.windows(2).all(|pair| pair[0].topics == pair[1].topics)
}

fn target(partition_counts: &[u32], members: &[Subscriber], claims: &Claims) -> Owners {
    if subscribe_alike(members) {
        identical::share_out(partition_counts, members, claims)
    } else {
        differing::share_out(partition_counts, members, claims)
    }
}

fn by_member(
    owners: &Owners,
    members: usize,
    grant: impl Fn(Partition, Member) -> bool,
) -> Vec<Vec<Partition>> {
    let mut assignment = vec![Vec::new(); members];
    for (partition, &owner) in owners.iter() {
        if let Some(member) = owner.filter(|&member| grant(partition, member)) {
            assignment[member].push(partition);
        }
    }
    assignment
}

fn for_each_partition<T: Default>(partition_counts: &[u32]) -> PerPartition<T> {
    let mut values = PerPartition::new(partition_counts.len());
    for (topic, &count) in partition_counts.iter().enumerate() {
        values.grow(topic, count, T::default);
    }
    values
}
