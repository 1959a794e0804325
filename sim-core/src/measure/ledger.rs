//! Which records a group has dealt with, from which repeats and loss follow.

use alloc::vec::Vec;
use core::ops::Range;

use crate::partition::{Partition, PerPartition};

/// Sorted ranges of offsets that neither overlap nor touch.
#[derive(Clone, Debug, Default)]
struct Offsets(Vec<Range<u64>>);

impl Offsets {
    /// Adds `new`, and reports the parts of it that were there already.
    fn insert(&mut self, new: Range<u64>, repeat: &mut dyn FnMut(Range<u64>)) {
        if let Some(last) = self.0.last_mut().filter(|last| last.end == new.start) {
            last.end = new.end;
            return;
        }
        let first = self.0.partition_point(|old| old.end < new.start);
        let after = self.0.partition_point(|old| old.start <= new.end);
        let mut merged = new.clone();
        for old in self.0.drain(first..after) {
            let both = old.start.max(new.start)..old.end.min(new.end);
            if !both.is_empty() {
                repeat(both);
            }
            merged = merged.start.min(old.start)..merged.end.max(old.end);
        }
        self.0.insert(first, merged);
    }
}

fn ranges(sets: &PerPartition<Offsets>, partition: Partition) -> &[Range<u64>] {
    sets.get(partition).map_or(&[], |offsets| &offsets.0)
}

fn insert(
    sets: &mut PerPartition<Offsets>,
    partition: Partition,
    offsets: Range<u64>,
    repeat: &mut dyn FnMut(Range<u64>),
) {
    if !offsets.is_empty() {
        sets.grow(partition.topic, partition.number + 1, Offsets::default);
        sets[partition].insert(offsets, repeat);
    }
}

#[derive(Clone, Debug)]
pub struct Ledger {
    done: PerPartition<Offsets>,
    repeated: PerPartition<Offsets>,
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
