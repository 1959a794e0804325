//! The rules of a cluster's leaders and metadata.

use alloc::collections::{BTreeMap, BTreeSet};

use super::{Rule, Verdict, require};
use crate::cluster::event::{ClusterEvent, QuorumEvent, ReplicaEvent};
use crate::cluster::metadata::{Election, PartitionChange, PartitionState, Record};
use crate::partition::Partition;
use crate::scenario::cluster::BrokerIndex;

#[derive(Default)]
pub(super) struct ClusterRules<'a> {
    /// The epochs that have had a leader: the quorum's, and each partition's.
    led: BTreeSet<(Option<Partition>, u32)>,
    /// The partitions that have changed since 0:00.
    states: BTreeMap<Partition, &'a PartitionState>,
    fenced: BTreeSet<BrokerIndex>,
}

impl<'a> ClusterRules<'a> {
    pub fn see(&mut self, event: &'a ClusterEvent) -> Verdict {
        match *event {
            ClusterEvent::Quorum { epoch, event: QuorumEvent::Elected, .. } => {
                require(self.led.insert((None, epoch)), Rule::OneLeader)
            }
            ClusterEvent::Replica(_, partition, ReplicaEvent::Leads { leader_epoch }) => {
                require(self.led.insert((Some(partition), leader_epoch)), Rule::OneLeader)
            }
            ClusterEvent::Committed { record: Record::Changed(ref change), .. } => {
                self.see_change(change)
            }
            ClusterEvent::Committed {
                record: Record::Fenced { broker, .. } | Record::Registered(broker),
                ..
            } => {
                self.fenced.insert(broker);
                Ok(())
            }
            ClusterEvent::Committed { record: Record::Unfenced(broker), .. } => {
                require(self.fenced.remove(&broker), Rule::MetadataIsOneHistory)
            }
            _ => Ok(()),
        }
    }

    fn see_change(
        &mut self,
        PartitionChange { partition, before, after, election }: &'a PartitionChange,
    ) -> Verdict {
        let follows = self.states.insert(*partition, after).is_none_or(|known| known == &**before);
        let new_leader = after.leader.filter(|_| after.leader != before.leader);
        let numbered = after.epoch == before.epoch + 1
            && (new_leader.is_none() || after.leader_epoch > before.leader_epoch);
        require(follows && numbered, Rule::MetadataIsOneHistory)?;
        let vouched_for = |leader| {
            before.isr.contains(&leader)
                || before.elr.contains(&leader)
                || !before.adding.is_empty()
        };
        let admitted = matches!(election, Some(Election::Unclean | Election::LastKnown));
        let fit = after
            .leader
            .is_none_or(|leader| after.isr.contains(&leader) && !self.fenced.contains(&leader));
        require(fit && (admitted || new_leader.is_none_or(vouched_for)), Rule::FitLeaders)
    }
}
