//! The instruments that watch a cluster. Nodes report to them, and never read them.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::acl::{Resource, Ruling};
use super::event::{Condition, Health};
use super::message::{ErrorCode, RequestTimes};
use super::metadata::Election;
use super::summary::{ClusterSummary, ProducerSummary};
use crate::log::{Chunk, ReplicaLog};
use crate::partition::{Partition, PerPartition};
use crate::ranges::Ranges;
use crate::scenario::cluster::{BrokerIndex, ClientIndex, ClusterSetup, ProducerIndex};
use crate::time::Time;

/// With `acks=0`, a record that is not in the log this long after it was sent counts as lost.
const UNCONFIRMED_FOR: Time = Time::from_secs(1);

#[derive(Clone, Debug)]
pub(super) struct Meter {
    /// The counts that need no finishing.
    pub summary: ClusterSummary,
    pub producers: Vec<ProducerMeter>,
    pub partitions: PerPartition<PartitionMeter>,
    /// For each broker: how many requests it has answered, and their times summed.
    pub requests: Vec<(u64, RequestTimes)>,
    pub without_controller_since: Option<Time>,
    /// The authorizer's latest word on each.
    pub rulings: BTreeMap<(ClientIndex, Resource), Ruling>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct PartitionMeter {
    pub health: Option<Health>,
    since: Time,
    /// For each [`Condition`], until `since`.
    spent: [Time; Condition::ALL.len()],
    pub truncated: u64,
}

impl PartitionMeter {
    pub fn spent(&self, now: Time) -> [Time; Condition::ALL.len()] {
        let mut spent = self.spent;
        self.health.into_iter().for_each(|it| spent[it.condition as usize] += now - self.since);
        spent
    }

    pub fn change(&mut self, health: Health, now: Time) {
        (self.spent, self.health, self.since) = (self.spent(now), Some(health), now);
    }
}

/// An average of waits.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mean {
    count: u64,
    total: u128,
}

impl Mean {
    /// Adds `count` waits that end now, given the sum of their beginnings.
    pub fn add(&mut self, now: Time, count: u64, began_sum: u128) {
        self.count += count;
        self.total += u128::from(now.0) * u128::from(count) - began_sum;
    }

    fn get(self) -> Time {
        Time(self.total.checked_div(self.count.into()).unwrap_or(0) as u64)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct ProducerMeter {
    pub summary: ProducerSummary,
    queued: Mean,
    pub latency: Mean,
    pub answered: Mean,
    pub visible: Mean,
    /// The serials that the application was told are safe, by partition.
    acknowledged: BTreeMap<u32, Ranges>,
    unconfirmed: VecDeque<(Time, u32, Range<u64>)>,
}

impl ProducerMeter {
    pub fn weight(&self) -> usize {
        let ranges =
            self.acknowledged.values().map(|it| size_of::<Ranges>() + size_of_val(&it[..]));
        ranges.sum::<usize>() + self.unconfirmed.len() * size_of::<(Time, u32, Range<u64>)>()
    }

    pub fn count_error(&mut self, error: ErrorCode) {
        *self.summary.errors.entry(error.name()).or_default() += 1;
    }

    pub fn count_request(&mut self, bytes: u64, waits: impl Iterator<Item = Time>) {
        self.summary.requests += 1;
        self.summary.bytes += bytes;
        for waited in waits {
            self.summary.batches += 1;
            self.queued.add(waited, 1, 0);
        }
    }

    /// `on_trust` is without an answer, so the records may still be on their way.
    pub fn acknowledge(&mut self, now: Time, number: u32, chunks: &[Chunk], on_trust: bool) {
        let since = if on_trust { now + UNCONFIRMED_FOR } else { now };
        self.summary.acknowledged += chunks.iter().map(|chunk| chunk.count).sum::<u64>();
        self.unconfirmed
            .extend(chunks.iter().filter_map(|chunk| Some((since, number, serials(chunk)?.1))));
        self.confirm(now);
    }

    fn confirm(&mut self, now: Time) {
        while let Some((_, number, serials)) =
            self.unconfirmed.pop_front_if(|(since, ..)| *since <= now)
        {
            self.acknowledged.entry(number).or_default().insert(serials, &mut drop);
        }
    }

    /// Compares each leader's whole log with what was sent.
    pub fn report<'a>(
        &self,
        producer: ProducerIndex,
        logs: impl Iterator<Item = (u32, &'a ReplicaLog)>,
        now: Time,
    ) -> ProducerSummary {
        let mut meter = self.clone();
        meter.confirm(now);
        let mut summary = ProducerSummary {
            queue_time: self.queued.get(),
            request_time: self.latency.get(),
            answer_time: self.answered.get(),
            visible_time: self.visible.get(),
            ..meter.summary
        };
        let length = |range: &Range<u64>| range.end - range.start;
        for (number, log) in logs {
            let (mut present, mut visible, mut furthest) =
                (Ranges::default(), Ranges::default(), 0);
            for (chunk, (_, own)) in log
                .history()
                .filter_map(|it| Some((it, serials(it).filter(|it| it.0 == producer)?)))
            {
                let (mut again, mut again_late) = (0, 0);
                present.insert(own.clone(), &mut |repeat| {
                    again += length(&repeat);
                    again_late += repeat.end.min(furthest).saturating_sub(repeat.start);
                });
                summary.duplicated += again;
                summary.reordered += own.end.min(furthest).saturating_sub(own.start) - again_late;
                furthest = furthest.max(own.end);
                let readable = log.high_watermark.saturating_sub(chunk.offset).min(chunk.count);
                visible.insert(own.start..own.start + readable, &mut drop);
            }
            for promised in meter.acknowledged.get(&number).into_iter().flat_map(|it| it.iter()) {
                let kept = present.count_within(promised);
                summary.acknowledged_lost += length(promised) - kept;
                summary.invisible += kept - visible.count_within(promised);
            }
        }
        summary
    }
}

fn serials(chunk: &Chunk) -> Option<(ProducerIndex, Range<u64>)> {
    chunk.origin.map(|origin| (origin.producer, origin.serial..origin.serial + chunk.count))
}

impl Meter {
    pub fn new(setup: &ClusterSetup) -> Self {
        Self {
            summary: ClusterSummary::default(),
            producers: vec![ProducerMeter::default(); setup.producers.len()],
            partitions: PerPartition::new(setup.topics.len() + 1),
            requests: vec![Default::default(); setup.all_brokers],
            without_controller_since: None,
            rulings: BTreeMap::new(),
        }
    }

    pub fn count_election(&mut self, election: Option<Election>) {
        self.summary.elections += u64::from(election.is_some());
        self.summary.unclean_elections +=
            u64::from(matches!(election, Some(Election::Unclean | Election::LastKnown)));
    }

    pub fn count_isr_change(&mut self, expansion: bool) {
        *if expansion { &mut self.summary.isr_expands } else { &mut self.summary.isr_shrinks } += 1;
    }

    pub fn count_truncation(&mut self, partition: Partition, records: u64) {
        self.partitions[partition].truncated += records;
    }

    pub fn time_request(&mut self, broker: BrokerIndex, times: RequestTimes) {
        let (count, sums) = &mut self.requests[broker];
        *count += 1;
        sums.iter_mut().zip(times).for_each(|(sum, time)| *sum += time);
    }
}
