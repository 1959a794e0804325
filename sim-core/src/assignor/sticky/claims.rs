//! Decides whose word counts when members say which partitions they own.

use crate::assignor::{Member, Subscriber, for_each_partition};
use crate::partition::{Partition, PerPartition};

pub(super) struct Claims(PerPartition<Claim>);

/// What the members say of one partition.
#[derive(Clone, Copy, Default)]
pub(super) struct Claim {
    /// The highest generation in which anyone claims it.
    generation: Option<i32>,
    /// Who claims it in that generation. Two such claims cancel out.
    pub winner: Option<Member>,
    /// Whether two claims ever cancelled out, even if a newer one came after them.
    disputed: bool,
    /// The most recent claimant among members who missed the group's latest generation.
    pub straggler: Option<Member>,
}

impl Claims {
    /// Claims on partitions that the leader has not heard of are ignored.
    pub fn weigh(partition_counts: &[u32], members: &[Subscriber]) -> Self {
        let mut claims: PerPartition<Claim> = for_each_partition(partition_counts);
        let latest = members.iter().map(|member| member.generation).max();
        for (member, &Subscriber { owned, generation, .. }) in members.iter().enumerate() {
            for &partition in owned.iter().filter(|p| p.number < partition_counts[p.topic]) {
                let claim = &mut claims[partition];
                if Some(generation) > claim.generation {
                    claim.generation = Some(generation);
                    claim.winner = Some(member);
                } else if Some(generation) == claim.generation {
                    claim.winner = None;
                    claim.disputed = true;
                }
                let beats = |other: Member| generation > members[other].generation;
                if Some(generation) < latest && claim.straggler.is_none_or(beats) {
                    claim.straggler = Some(member);
                }
            }
        }
        Self(claims)
    }

    pub fn on(&self, partition: Partition) -> Claim {
        self.0.get(partition).copied().unwrap_or_default()
    }
}

impl Claim {
    pub fn is_made(self) -> bool {
        self.generation.is_some()
    }

    pub fn undisputed_winner(self) -> Option<Member> {
        self.winner.filter(|_| !self.disputed)
    }
}
