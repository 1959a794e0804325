//! Which records a group has dealt with, from which repeats and loss follow.

use alloc::vec::Vec;
use core::ops::Range;

use crate::partition::{Partition, PerPartition};
use crate::ranges::Ranges;

fn ranges(sets: &PerPartition<Ranges>, partition: Partition) -> &[Range<u64>] {
    sets.get(partition).map_or(&[], |offsets| offsets)
}

fn insert(
    sets: &mut PerPartition<Ranges>,
    partition: Partition,
    offsets: Range<u64>,
    repeat: &mut dyn FnMut(Range<u64>),
) {
    if !offsets.is_empty() {
        sets.grow(partition.topic, partition.number + 1, Ranges::default);
        sets[partition].insert(offsets, repeat);
    }
}

#[derive(Clone, Debug)]
pub struct Ledger {
    done: PerPartition<Ranges>,
    repeated: PerPartition<Ranges>,
    pub processed: u64,
    pub duplicates: u64,
}

impl Ledger {
    pub fn new(topics: usize) -> Self {
        let none = PerPartition::new(topics);
        Self { done: none.clone(), repeated: none, processed: 0, duplicates: 0 }
    }

    pub fn process(&mut self, partition: Partition, offsets: Range<u64>) {
        self.processed += offsets.end - offsets.start;
        insert(&mut self.done, partition, offsets, &mut |again| {
            self.duplicates += again.end - again.start;
            insert(&mut self.repeated, partition, again, &mut drop);
        });
    }

    /// Notes records that are not lost although they were not processed: they were handed on, or
    /// somebody still works on them.
    pub fn cover(&mut self, partition: Partition, offsets: Range<u64>) {
        insert(&mut self.done, partition, offsets, &mut drop);
    }

    /// The offsets from `end` on will hold other records.
    pub fn truncate(&mut self, partition: Partition, end: u64) {
        for sets in [&mut self.done, &mut self.repeated] {
            sets.grow(partition.topic, partition.number + 1, Ranges::default);
            sets[partition].truncate(end);
        }
    }

    /// The offset after the furthest record that has been dealt with.
    pub fn end(&self, partition: Partition) -> u64 {
        ranges(&self.done, partition).last().map_or(0, |last| last.end)
    }

    pub fn repeated(&self, partition: Partition) -> &[Range<u64>] {
        ranges(&self.repeated, partition)
    }

    pub fn gaps_below(&self, partition: Partition, end: u64) -> Vec<Range<u64>> {
        let done = ranges(&self.done, partition);
        let starts = [0].into_iter().chain(done.iter().map(|done| done.end));
        let ends = done.iter().map(|done| done.start.min(end)).chain([end]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !gap.is_empty()).collect()
    }

    pub fn missing_below(&self, partition: Partition, end: u64) -> u64 {
        self.gaps_below(partition, end).iter().map(|gap| gap.end - gap.start).sum()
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
        assert_eq!(ledger.gaps_below(partition, 60), [30..40, 50..60]);
        assert_eq!(ledger.repeated(partition), [5..10, 20..25]);
    }
}
