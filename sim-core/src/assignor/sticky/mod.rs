//! `StickyAssignor` and `CooperativeStickyAssignor`: balance first, then move as little as possible.
//!
//! Wherever Kafka walks a hash map of members, this walks them in member-id order.

mod claims;
mod differing;
mod identical;

use alloc::vec::Vec;

use self::claims::Claims;
use super::{Owners, Subscriber, by_member, subscribe_alike};
use crate::partition::Partition;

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

fn target(partition_counts: &[u32], members: &[Subscriber], claims: &Claims) -> Owners {
    if subscribe_alike(members) {
        identical::share_out(partition_counts, members, claims)
    } else {
        differing::share_out(partition_counts, members, claims)
    }
}
