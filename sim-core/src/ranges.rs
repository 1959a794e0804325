//! A set of numbers, kept as ranges.

use alloc::vec::Vec;
use core::ops::{Deref, Range};

/// Sorted ranges that neither overlap nor touch.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ranges(Vec<Range<u64>>);

impl Ranges {
    /// Adds `new`, and reports the parts of it that were there already.
    pub fn insert(&mut self, new: Range<u64>, repeat: &mut dyn FnMut(Range<u64>)) {
        if new.is_empty() {
            return;
        }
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

    /// Keeps what is below `end`.
    pub fn truncate(&mut self, end: u64) {
        self.0.truncate(self.0.partition_point(|range| range.start < end));
        self.0.last_mut().into_iter().for_each(|last| last.end = last.end.min(end));
    }

    /// How many of `numbers` it holds.
    pub fn count_within(&self, numbers: &Range<u64>) -> u64 {
        let later = &self.0[self.0.partition_point(|range| range.end <= numbers.start)..];
        let overlapping = later.iter().take_while(|range| range.start < numbers.end);
        overlapping.map(|range| range.end.min(numbers.end) - range.start.max(numbers.start)).sum()
    }

    /// The first range that holds `number` or lies above it.
    pub fn at_or_after(&self, number: u64) -> Option<&Range<u64>> {
        self.0.get(self.0.partition_point(|range| range.end <= number))
    }
}

impl Deref for Ranges {
    type Target = [Range<u64>];

    fn deref(&self) -> &[Range<u64>] {
        &self.0
    }
}
