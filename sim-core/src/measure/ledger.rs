//! Which records a group has dealt with, from which repeats and loss follow.

use alloc::vec::Vec;
use core::ops::Range;

use crate::partition::{Partition, PerPartition};

/// Sorted ranges of offsets that neither overlap nor touch.
#[derive(Clone, Debug, Default)]
struct Offsets(Vec<Range<u64>>);

impl Offsets {
    /// Adds `new`, and says how many of its offsets were there already.
    fn insert(&mut self, new: Range<u64>) -> u64 {
        if let Some(last) = self.0.last_mut().filter(|last| last.end == new.start) {
            last.end = new.end;
            return 0;
        }
        let first = self.0.partition_point(|old| old.end < new.start);
        let after = self.0.partition_point(|old| old.start <= new.end);
        let (mut merged, mut repeats) = (new.clone(), 0);
        for old in self.0.drain(first..after) {
            repeats += old.end.min(new.end) - old.start.max(new.start);
            merged = merged.start.min(old.start)..merged.end.max(old.end);
        }
        self.0.insert(first, merged);
        repeats
    }
}

#[derive(Clone, Debug)]
pub struct Ledger {
    done: PerPartition<Offsets>,
    pub processed: u64,
    pub duplicates: u64,
}

impl Ledger {
    pub fn new(topics: usize) -> Self {
        Self { done: PerPartition::new(topics), processed: 0, duplicates: 0 }
    }

    pub fn process(&mut self, partition: Partition, offsets: Range<u64>) {
        self.processed += offsets.end - offsets.start;
        self.duplicates += self.cover(partition, offsets);
    }

    /// Notes records that are not lost although they were not processed: they were handed on, or
    /// somebody still works on them. Says how many were covered already.
    pub fn cover(&mut self, partition: Partition, offsets: Range<u64>) -> u64 {
        if offsets.is_empty() {
            return 0;
        }
        self.done.grow(partition.topic, partition.number + 1, Offsets::default);
        self.done[partition].insert(offsets)
    }

    pub fn missing_below(&self, partition: Partition, end: u64) -> u64 {
        let ranges = self.done.get(partition).map_or(&[][..], |done| &done.0);
        end - ranges.iter().map(|done| done.end.min(end).saturating_sub(done.start)).sum::<u64>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlaps_are_repeats_and_gaps_are_missing() {
        let partition = Partition { topic: 0, number: 2 };
        let mut ledger = Ledger::new(1);
        for offsets in [0..10, 20..30, 40..50, 5..25] {
            ledger.process(partition, offsets);
        }
        assert_eq!((ledger.processed, ledger.duplicates), (50, 10));
        assert_eq!(ledger.missing_below(partition, 45), 10);
        assert_eq!(ledger.missing_below(partition, 30), 0);
    }
}
