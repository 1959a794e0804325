//! A group's committed offsets (`OffsetMetadataManager`).

use alloc::collections::BTreeMap;

use crate::log::Logs;
use crate::partition::{Partition, PerPartition, TopicIndex};
use crate::time::Time;

#[derive(Clone, Copy, Debug, Default)]
struct TopicTotal {
    partitions: u32,
    offsets: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Offsets {
    committed: PerPartition<Option<u64>>,
    /// Kept up to date so that lag need not visit every partition.
    totals: BTreeMap<TopicIndex, TopicTotal>,
}

impl Offsets {
    pub fn new(topics: usize) -> Self {
        Self { committed: PerPartition::new(topics), totals: BTreeMap::new() }
    }

    pub fn get(&self, partition: Partition) -> Option<u64> {
        *self.committed.get(partition)?
    }

    /// The last write wins, even backwards.
    pub fn commit(&mut self, partition: Partition, offset: u64) {
        self.committed.grow(partition.topic, partition.number + 1, || None);
        let old = self.committed[partition].replace(offset);
        let total = self.totals.entry(partition.topic).or_default();
        total.partitions += u32::from(old.is_none());
        total.offsets = total.offsets + offset - old.unwrap_or(0);
    }

    /// A partition without a commit has no lag, as in `kafka-consumer-groups.sh`.
    pub fn lag(&self, logs: &Logs, now: Time) -> u64 {
        let topic_lag = |(&topic, total): (&TopicIndex, &TopicTotal)| {
            let ends = if total.partitions == logs.partition_counts()[topic] {
                logs.topic_end(topic, now)
            } else {
                let ends = logs.ends(topic, now);
                let committed = logs.partitions(topic).filter(|&each| self.get(each).is_some());
                committed.map(|partition| ends.of(partition)).sum()
            };
            ends - total.offsets
        };
        self.totals.iter().map(topic_lag).sum()
    }
}
