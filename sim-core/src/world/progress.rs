//! How far each group has got with its records: lag, backlog and loss.

use alloc::vec::Vec;

use super::World;
use crate::measure::Ledger;
use crate::partition::{Partition, PerPartition};
use crate::scenario::GroupIndex;
use crate::snapshot::PartitionView;
use crate::time::Time;
use crate::trace::LagSample;

/// A run has this many samples of lag after the one at 0:00.
const LAG_SAMPLES: u64 = 240;
/// A view gets the newest few ranges of repeated and of lost records.
const RANGES_SHOWN: usize = 8;

/// What a group's running processes have in hand of one partition.
#[derive(Clone, Copy, Default)]
struct InHand {
    position: Option<u64>,
    next: Option<u64>,
    backlog: u64,
}

pub(super) struct Progress {
    hands: PerPartition<InHand>,
    /// Covers whatever is processed, or still may be.
    safe: Ledger,
}

impl World {
    /// Takes the samples that are due before `until`. Nothing has changed since the last wake-up.
    pub(super) fn sample_lag(&mut self, until: Time) {
        while self.next_sample < until {
            let Some(mut trace) = self.env.tracer.trace.take() else { return };
            trace.lag.resize(self.groups.len(), Vec::new());
            for (group, samples) in trace.lag.iter_mut().enumerate() {
                samples.push(self.lag(group, self.next_sample));
            }
            self.env.tracer.trace = Some(trace);
            self.samples += 1;
            self.next_sample = match self.samples {
                ..=LAG_SAMPLES => Time(self.scenario.duration.0 * self.samples / LAG_SAMPLES),
                _ => Time(u64::MAX),
            };
        }
    }

    pub(super) fn lag(&self, group: GroupIndex, at: Time) -> LagSample {
        let (offsets, logs) = (&self.groups[group].offsets, &self.env.logs);
        let (records, time) = match self.shares[group].get() {
            Some(share) => share.lag(logs, at),
            None => (offsets.lag(logs, at), offsets.lag_time(logs, at)),
        };
        let backlog = self.running(group).map(|consumer| consumer.pool.backlog).sum();
        LagSample { at, records, time, backlog }
    }

    pub(super) fn progress(&self, group: GroupIndex) -> Progress {
        let counts = self.env.logs.partition_counts();
        let mut hands = PerPartition::new(counts.len());
        for (topic, &count) in counts.iter().enumerate() {
            hands.grow(topic, count, InHand::default);
        }
        let meter = &self.env.meters[group];
        let mut safe = meter.ledger.clone();
        for consumer in self.running(group) {
            // The furthest holder counts. One that has been put out of the group, and has yet to
            // notice, counts only while nobody else holds the partition.
            for (partition, position) in consumer.holdings.positions() {
                if meter.lanes.is_read_by_another(partition, consumer.launch.member) {
                    continue;
                }
                let hand = &mut hands[partition];
                hand.position = hand.position.max(Some(position));
                let busy = consumer.batch.left().find(|(other, _)| *other == partition);
                hand.next = hand.next.max(Some(busy.map_or(position, |(_, left)| left.start)));
            }
            for (partition, offsets) in consumer.batch.left() {
                safe.cover(*partition, offsets.clone());
            }
            for (partition, offsets) in consumer.pool.unfinished() {
                hands[*partition].backlog += offsets.end - offsets.start;
                safe.cover(*partition, offsets.clone());
            }
        }
        if let Some(share) = self.shares[group].get() {
            share.cover_pending(&mut safe);
        }
        Progress { hands, safe }
    }

    /// Records behind the commit or a holder, which nobody has processed or is still working on.
    pub(super) fn lost(&self, group: GroupIndex) -> u64 {
        let progress = self.progress(group);
        let missing = |(partition, _)| {
            progress.safe.missing_below(partition, self.passed(group, &progress, partition))
        };
        self.env.meters[group].lanes.states().map(missing).sum()
    }

    fn passed(&self, group: GroupIndex, progress: &Progress, partition: Partition) -> u64 {
        let (committed, position) = self.commit_and_position(group, progress, partition);
        committed.max(position).unwrap_or(0).min(self.env.logs.end(partition, self.env.now))
    }

    fn commit_and_position(
        &self,
        group: GroupIndex,
        progress: &Progress,
        partition: Partition,
    ) -> (Option<u64>, Option<u64>) {
        match self.shares[group].get() {
            Some(share) => share.window(partition).unzip(),
            None => (self.groups[group].offsets.get(partition), progress.hands[partition].position),
        }
    }

    pub(super) fn partition_views(&self, group: GroupIndex) -> Vec<PartitionView> {
        let (meter, logs, now) = (&self.env.meters[group], &self.env.logs, self.env.now);
        let progress = self.progress(group);
        let view = |(partition, state)| {
            let InHand { next, backlog, .. } = progress.hands[partition];
            let (committed, position) = self.commit_and_position(group, &progress, partition);
            let share = self.shares[group].get();
            let lost =
                progress.safe.gaps_below(partition, self.passed(group, &progress, partition));
            let newest =
                |ranges: &[_]| ranges[ranges.len().saturating_sub(RANGES_SHOWN)..].to_vec();
            PartitionView {
                partition,
                state,
                log_end: logs.end(partition, now),
                position,
                next,
                processed: meter.ledger.end(partition),
                committed,
                lag_time: committed.map(|offset| logs.age(partition, offset, now)),
                backlog,
                repeated: newest(meter.ledger.repeated(partition)),
                lost: newest(&lost),
                skipped: newest(&meter.ledger.gaps_below(partition, meter.ledger.end(partition))),
                assigned_to: None,
                in_flight: share.map(|share| share.in_flight(partition, now)).unwrap_or_default(),
            }
        };
        let mut views: Vec<_> = meter.lanes.states().map(view).collect();
        for (id, partitions) in self.groups[group].assignments() {
            for partition in partitions.iter() {
                if let Ok(place) = views.binary_search_by_key(partition, |view| view.partition) {
                    views[place].assigned_to = Some(id);
                }
            }
        }
        views
    }
}
