//! A group's committed offsets (`OffsetMetadataManager`).

use alloc::collections::VecDeque;
use alloc::vec;
use alloc::vec::Vec;

use crate::env::Env;
use crate::log::Logs;
use crate::partition::{Partition, PerPartition};
use crate::scenario::GroupIndex;
use crate::snapshot::CommitRecord;
use crate::time::Time;

/// How many of its records in `__consumer_offsets` a group remembers for a view.
const RECORDS_KEPT: usize = 16;

#[derive(Clone, Copy, Debug, Default)]
struct TopicTotal {
    partitions: u32,
    offsets: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Commit {
    pub offset: u64,
    pub at: Time,
}

#[derive(Clone, Debug)]
pub(crate) struct Offsets {
    committed: PerPartition<Option<Commit>>,
    /// For each topic. Kept up to date so that lag need not visit every partition.
    totals: Vec<TopicTotal>,
    pub records: VecDeque<CommitRecord>,
}

impl Offsets {
    pub fn new(topics: usize) -> Self {
        let (committed, totals) = (PerPartition::new(topics), vec![TopicTotal::default(); topics]);
        Self { committed, totals, records: VecDeque::new() }
    }

    pub fn get(&self, partition: Partition) -> Option<u64> {
        Some(self.committed.get(partition)?.as_ref()?.offset)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Partition, Commit)> {
        self.committed.iter().filter_map(|(partition, commit)| Some((partition, (*commit)?)))
    }

    /// The commit that a settled group made before 0:00.
    pub fn found(&mut self, partition: Partition) {
        self.set(partition, Some(Commit { offset: 0, at: Time::ZERO }));
    }

    /// The last write wins, even backwards.
    pub fn commit(&mut self, env: &mut Env, group: GroupIndex, offsets: &[(Partition, u64)]) {
        self.write(
            env,
            group,
            offsets.iter().map(|&(partition, offset)| (partition, Some(offset))),
        );
    }

    pub fn delete(&mut self, env: &mut Env, group: GroupIndex, partitions: &[Partition]) {
        self.write(env, group, partitions.iter().map(|&partition| (partition, None)));
    }

    fn write(
        &mut self,
        env: &mut Env,
        group: GroupIndex,
        records: impl Iterator<Item = (Partition, Option<u64>)>,
    ) {
        // Lag only grows between commits, so its peaks are just before them.
        let (meter, at) = (&mut env.meters[group], env.now);
        meter.peak_lag = meter.peak_lag.max(self.lag(&env.logs, at));
        for (partition, offset) in records {
            if let Some(old) = self.set(partition, offset.map(|offset| Commit { offset, at })) {
                let age = env.logs.age(partition, old.offset, at);
                meter.peak_lag_time = meter.peak_lag_time.max(age);
            }
            let serial = self.records.back().map_or(0, |last| last.serial + 1);
            if self.records.len() == RECORDS_KEPT {
                self.records.pop_front();
            }
            self.records.push_back(CommitRecord { serial, at, partition, offset });
        }
    }

    fn set(&mut self, partition: Partition, new: Option<Commit>) -> Option<Commit> {
        self.committed.grow(partition.topic, partition.number + 1, || None);
        let old = core::mem::replace(&mut self.committed[partition], new);
        let offset = |commit: Option<Commit>| commit.map_or(0, |commit| commit.offset);
        let total = &mut self.totals[partition.topic];
        total.partitions = total.partitions + u32::from(new.is_some()) - u32::from(old.is_some());
        total.offsets = total.offsets + offset(new) - offset(old);
        old
    }

    /// A partition without a commit has no lag, as in `kafka-consumer-groups.sh`.
    pub fn lag(&self, logs: &Logs, now: Time) -> u64 {
        let topic_lag = |(topic, total): (usize, &TopicTotal)| {
            let ends = if total.partitions == logs.partition_counts()[topic] {
                logs.topic_end(topic, now)
            } else {
                let ends = logs.ends(topic, now);
                let committed = logs.partitions(topic).filter(|&each| self.get(each).is_some());
                committed.map(|partition| ends.of(partition)).sum()
            };
            ends.saturating_sub(total.offsets)
        };
        self.totals
            .iter()
            .enumerate()
            .filter(|(_, total)| total.partitions > 0)
            .map(topic_lag)
            .sum()
    }

    /// The age of the oldest record beyond the commits.
    pub fn lag_time(&self, logs: &Logs, now: Time) -> Time {
        let ages = self.iter().map(|(partition, commit)| logs.age(partition, commit.offset, now));
        ages.max().unwrap_or_default()
    }
}

/// The partition of `__consumer_offsets` that holds a group (`GroupCoordinatorService`).
pub(crate) fn offsets_partition(group_id: &str, partitions: u32) -> u32 {
    let step = |hash: i32, unit: u16| hash.wrapping_mul(31).wrapping_add(unit.into());
    let java_hash = group_id.encode_utf16().fold(0, step);
    java_hash.checked_abs().map_or(0, i32::unsigned_abs) % partitions
}
