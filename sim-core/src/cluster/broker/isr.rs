//! The high watermark, and the leader's proposals for its ISR (`Partition`).

use alloc::vec::Vec;

use super::{Broker, Follower, Led, led};
use crate::cluster::context::{BrokerTimer, Cx};
use crate::cluster::event::ReplicaEvent;
use crate::cluster::message::{Body, ErrorCode, Proposal};
use crate::partition::Partition;
use crate::scenario::cluster::{BrokerIndex, Node};
use crate::sort;
use crate::time::Time;

impl Follower {
    /// A level follower of an idle partition never falls out, however long it is silent.
    fn is_caught_up(&self, cx: &Cx, leader_end: u64) -> bool {
        self.end == Some(leader_end)
            || self.caught_up.is_some_and(|at| cx.now() - at <= cx.setup.config.replica_lag)
    }
}

impl Broker {
    /// The broker epoch with which a follower could join an ISR.
    fn eligibility(&self, follower: BrokerIndex) -> Option<u64> {
        let epoch = self.memory.sessions.get(&follower)?.broker_epoch;
        self.memory.metadata.as_ref()?.image.is_eligible(follower, epoch).then_some(epoch)
    }

    /// The lowest log end in the ISR, counting those about to join it. Below the minimum it stands
    /// still, whatever `acks` is.
    fn next_high_watermark(&self, cx: &Cx, partition: Partition) -> Option<u64> {
        let replica = self.replicas.get(&partition)?;
        let (leadership, state, end) = (replica.leadership()?, &replica.state, replica.log.end());
        if state.is_under_min_isr(cx.config(partition.topic).min_isr) {
            return None;
        }
        let counts = |follower: &&Follower| {
            state.isr.contains(&follower.broker)
                || leadership.proposal.as_ref().is_some_and(|it| it.isr.contains(&follower.broker))
                || follower.is_caught_up(cx, end) && self.eligibility(follower.broker).is_some()
        };
        let lowest = leadership
            .followers
            .iter()
            .filter(counts)
            .try_fold(end, |lowest, it| Some(lowest.min(it.end?)));
        lowest.filter(|&lowest| lowest > replica.log.high_watermark)
    }

    pub(super) fn advance_high_watermark(&mut self, cx: &mut Cx, partition: Partition) {
        let Some(offset) = self.next_high_watermark(cx, partition) else { return };
        let Some(Led { log, leadership, .. }) = led(&mut self.replicas, partition) else { return };
        log.raise_high_watermark(offset);
        while let Some(seen) = leadership.unseen.pop_front_if(|batch| batch.end <= offset) {
            cx.commons.meter.producers[seen.producer].visible.add(
                cx.env.now,
                seen.records,
                seen.sent_sum,
            );
        }
        for follower in &mut leadership.followers {
            self.memory
                .sessions
                .entry(follower.broker)
                .or_default()
                .list(partition, follower, false);
        }
        cx.note_replica(self.index, partition, ReplicaEvent::HighWatermark(offset));
        cx.commons.touched.push(partition);
    }

    /// A follower that is fetching rejoins once it has all that is committed, in this epoch.
    pub(super) fn expand_isr(&mut self, cx: &mut Cx, partition: Partition) {
        let Some(replica) = self.replicas.get(&partition) else { return };
        let Some(leadership) = replica.leadership().filter(|it| it.proposal.is_none()) else {
            return;
        };
        let needed = replica.log.high_watermark.max(leadership.epoch_start);
        let outsiders =
            leadership.followers.iter().filter(|it| !replica.state.isr.contains(&it.broker));
        let ready = outsiders.filter(|it| it.end >= Some(needed));
        let ready: Vec<_> =
            ready.filter_map(|it| Some((it.broker, self.eligibility(it.broker)?))).collect();
        let mut fetching = ready.into_iter().filter(|(broker, _)| {
            self.memory
                .sessions
                .get_mut(broker)
                .is_some_and(|session| session.vouches_for(partition))
        });
        let Some((broker, epoch)) = fetching.next() else { return };
        let isr = sort::distinct([&replica.state.isr[..], &[broker]].concat());
        cx.note_replica(self.index, partition, ReplicaEvent::ProposedExpansion(broker));
        self.propose(partition, isr, Some((broker, epoch)));
    }

    pub(super) fn watch_isrs(&self, cx: &mut Cx) {
        cx.set_tick(self.alarm(BrokerTimer::IsrCheck), Time(cx.setup.config.replica_lag.0 / 2));
    }

    pub(super) fn check_isrs(&mut self, cx: &mut Cx) {
        cx.spend_looks(self.replicas.len());
        for partition in self.led_partitions() {
            self.advance_high_watermark(cx, partition);
            let replica = &self.replicas[&partition];
            let Some(leadership) = replica.leadership() else { continue };
            let (isr, end) = (&replica.state.isr, replica.log.end());
            let behind = leadership.followers.iter().filter(|it| it.end != Some(end));
            let watched = behind.filter(|it| isr.contains(&it.broker) || it.is_caught_up(cx, end));
            let watching = watched.clone().next().is_some();
            let late: Vec<_> =
                watched.filter(|it| !it.is_caught_up(cx, end)).map(|it| it.broker).collect();
            if watching {
                self.watch_isrs(cx);
            }
            if let (Some(&first), None) = (late.first(), &leadership.proposal) {
                let isr = isr.iter().copied().filter(|broker| !late.contains(broker)).collect();
                cx.blame(Node::Broker(first));
                cx.note_replica(self.index, partition, ReplicaEvent::ProposedShrink(late));
                self.propose(partition, isr, None);
            }
        }
    }

    fn propose(
        &mut self,
        partition: Partition,
        isr: Vec<BrokerIndex>,
        adds: Option<(BrokerIndex, u64)>,
    ) {
        let Some(Led { state, leadership, .. }) = led(&mut self.replicas, partition) else {
            return;
        };
        let (leader_epoch, partition_epoch) = (state.leader_epoch, state.epoch);
        leadership.proposal =
            Some(Proposal { partition, leader_epoch, partition_epoch, isr, adds });
        self.memory.unsent.push(partition);
    }

    /// One request at a time carries all that waits (`AlterPartitionManager`).
    pub(super) fn send_proposals(&mut self, cx: &mut Cx) {
        if self.memory.unsent.is_empty() || !self.memory.altering.is_empty() {
            return;
        }
        let unsent = sort::distinct(core::mem::take(&mut self.memory.unsent));
        let proposal = |partition| self.replicas.get(partition)?.leadership()?.proposal.clone();
        self.memory.altering = unsent.iter().filter_map(proposal).collect();
        if !self.memory.altering.is_empty() {
            self.memory.alterations += 1;
            let (correlation, proposals) = (self.memory.alterations, self.memory.altering.clone());
            self.tell_controller(cx, Body::AlterPartition { correlation, proposals });
        }
    }

    /// Any other refusal may mean that an earlier copy got through, so the metadata must tell.
    pub(super) fn handle_altered(
        &mut self,
        cx: &mut Cx,
        results: &[(Partition, Option<ErrorCode>)],
    ) {
        let asked = core::mem::take(&mut self.memory.altering);
        for (proposal, &(partition, error)) in asked.iter().zip(results) {
            match (error, led(&mut self.replicas, partition)) {
                (None, _) if !cx.setup.is_internal(partition) => {
                    cx.commons.meter.count_isr_change(proposal.adds.is_some());
                }
                (Some(ErrorCode::IneligibleReplica), Some(Led { leadership, .. })) => {
                    leadership.proposal.take_if(|pending| pending == proposal);
                    self.expand_isr(cx, partition);
                    self.advance_high_watermark(cx, partition);
                }
                _ => {}
            }
        }
    }
}
