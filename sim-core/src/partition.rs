//! Names a partition, and keeps a value for each.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

/// A place in [`Scenario::topics`](crate::scenario::Scenario::topics), which is sorted by name.
pub type TopicIndex = usize;

/// Orders by topic name and then by number, as Kafka's assignors do.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub struct Partition {
    pub topic: TopicIndex,
    pub number: u32,
}

/// Both are sorted.
pub(crate) fn difference(these: &[Partition], not: &[Partition]) -> Vec<Partition> {
    these.iter().copied().filter(|partition| not.binary_search(partition).is_err()).collect()
}

/// A value for each partition of each topic.
#[derive(Clone, Debug, PartialEq)]
pub struct PerPartition<T>(Vec<Vec<T>>);

impl<T> PerPartition<T> {
    /// Starts with no partitions in any of `topics` topics.
    pub fn new(topics: usize) -> Self {
        Self((0..topics).map(|_| Vec::new()).collect())
    }

    /// Raises a topic to `count` partitions.
    pub fn grow(&mut self, topic: TopicIndex, count: u32, fill: impl FnMut() -> T) {
        if count > self.count(topic) {
            self.0[topic].resize_with(count as usize, fill);
        }
    }

    pub fn count(&self, topic: TopicIndex) -> u32 {
        self.0[topic].len() as u32
    }

    /// Over all topics.
    pub fn total(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    pub fn get(&self, partition: Partition) -> Option<&T> {
        self.0[partition.topic].get(partition.number as usize)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Partition, &T)> {
        self.0.iter().enumerate().flat_map(|(topic, values)| {
            (0..).map(move |number| Partition { topic, number }).zip(values)
        })
    }
}

impl<T> Index<Partition> for PerPartition<T> {
    type Output = T;

    fn index(&self, partition: Partition) -> &T {
        &self.0[partition.topic][partition.number as usize]
    }
}

impl<T> IndexMut<Partition> for PerPartition<T> {
    fn index_mut(&mut self, partition: Partition) -> &mut T {
        &mut self.0[partition.topic][partition.number as usize]
    }
}
