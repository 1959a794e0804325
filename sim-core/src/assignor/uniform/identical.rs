//! Everyone subscribes to the same topics (`UniformHomogeneousAssignmentBuilder`).

use alloc::vec::Vec;
use core::iter::repeat_n;

use super::still_wanted;
use crate::assignor::{Owners, Subscriber, partitions_of};

/// Members keep up to their quota, and what is left over fills one member at a time.
pub(super) fn even_out(owners: &mut Owners, members: &[Subscriber]) {
    let Some(first) = members.first() else { return };
    let mut spare = Vec::new();
    for &topic in first.topics {
        spare.extend(partitions_of(topic, owners.count(topic)));
    }
    let (floor, mut extras) = (spare.len() / members.len(), spare.len() % members.len());
    spare.retain(|&partition| owners[partition].is_none());

    let mut openings = Vec::new();
    for (member, subscriber) in members.iter().enumerate() {
        let has = still_wanted(subscriber).count();
        // An extra goes to whoever holds one already, and failing that to the last members.
        let extra = extras > 0 && (has > floor || members.len() - member <= extras);
        extras -= usize::from(extra);
        let quota = floor + usize::from(extra);
        spare.extend(still_wanted(subscriber).skip(quota));
        openings.extend(repeat_n(member, quota.saturating_sub(has)));
    }
    for (partition, member) in spare.into_iter().zip(openings) {
        owners[partition] = Some(member);
    }
}
