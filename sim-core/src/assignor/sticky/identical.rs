//! The sticky rule when everyone subscribes to the same topics (`ConstrainedAssignmentBuilder`).
//!
//! Everyone gets an equal share, and the remainder gives that many members one more.

use alloc::vec::Vec;

use super::{Claims, Owners};
use crate::assignor::{Member, Subscriber, for_each_partition, partitions_of};
use crate::partition::Partition;
use crate::sort;

pub(super) fn share_out(
    partition_counts: &[u32],
    members: &[Subscriber],
    claims: &Claims,
) -> Owners {
    let mut owners: Owners = for_each_partition(partition_counts);
    let Some(&Subscriber { topics, .. }) = members.first() else { return owners };
    let total: usize = topics.iter().map(|&topic| partition_counts[topic] as usize).sum();
    let share = total / members.len();
    let mut extras = total % members.len();

    let mut short = Vec::new();
    let mut at_share = Vec::new();
    let mut keepable: Vec<Partition> = Vec::new();
    for (member, subscriber) in members.iter().enumerate() {
        keepable.clear();
        keepable.extend(subscriber.owned.iter().filter(|&&partition| {
            claims.on(partition).undisputed_winner() == Some(member)
                && topics.binary_search(&partition.topic).is_ok()
        }));
        // Keeping the lowest numbers spreads what a member keeps over its topics.
        sort::by_key(&mut keepable, |partition| (partition.number, partition.topic));
        let keeps_extra = keepable.len() > share && extras > 0;
        if keeps_extra {
            extras -= 1;
        } else if keepable.len() >= share {
            at_share.push(member);
        } else {
            short.push((member, share - keepable.len()));
        }
        for &partition in keepable.iter().take(share + usize::from(keeps_extra)) {
            owners[partition] = Some(member);
        }
    }

    let mut turns = turns(short, at_share).into_iter();
    for &topic in topics {
        for partition in partitions_of(topic, partition_counts[topic]) {
            owners[partition] = owners[partition].or_else(|| turns.next());
        }
    }
    owners
}

/// Who takes each free partition: those `short` by some number in rotation, then everyone in the
/// order in which they reached their share.
fn turns(mut short: Vec<(Member, usize)>, mut at_share: Vec<Member>) -> Vec<Member> {
    let mut turns = Vec::new();
    while !short.is_empty() {
        short.retain_mut(|(member, missing)| {
            turns.push(*member);
            *missing -= 1;
            if *missing == 0 {
                at_share.push(*member);
            }
            *missing > 0
        });
    }
    turns.append(&mut at_share);
    turns
}
