//! What a cluster's leaders let consumers see. A log's end is then its high watermark.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::Range;

use super::{Flaw, Logs};
use crate::partition::Partition;
use crate::ranges::Ranges;
use crate::time::Time;

/// Past this many marks the older ones are thinned out, which dates old records a little early.
const MOST_MARKS: usize = 512;

#[derive(Clone, Debug, Default)]
pub(crate) struct Window {
    pub start: u64,
    pub last_stable: u64,
    pub offline: bool,
    /// How far the cleaner had got when `holes` was brought up to date.
    pub cleaned: u64,
    /// Offsets of markers, and of records that compaction has removed.
    pub holes: Ranges,
    pub aborted: Ranges,
}

/// Records that an application wrote, on their way to a leader.
pub(crate) type Outbox = Vec<(Partition, u64, Flaw)>;

impl Window {
    /// The next offsets from `position` on that give a consumer nothing.
    pub fn next_hole(&self, position: u64, read_committed: bool) -> Option<Range<u64>> {
        let aborted = self.aborted.at_or_after(position).filter(|_| read_committed);
        let holes = self.holes.at_or_after(position).into_iter().chain(aborted);
        holes.min_by_key(|hole| hole.start).cloned()
    }
}

impl Logs {
    pub fn is_replicated(&self) -> bool {
        !self.outbox.is_none()
    }

    pub fn has_outgoing(&self) -> bool {
        self.outbox.get().is_some_and(|outbox| !outbox.is_empty())
    }

    pub fn take_outbox(&mut self) -> Outbox {
        self.outbox.get_mut().map(core::mem::take).unwrap_or_default()
    }

    pub fn window(&self, partition: Partition) -> Option<&Window> {
        self.logs[partition].window.get().map(Box::as_ref)
    }

    pub fn window_mut(&mut self, partition: Partition) -> Option<&mut Window> {
        let window = &mut self.logs[partition].window;
        if window.is_none() {
            *window = crate::OnlyFull::new(|| Some(Box::default()));
        }
        window.get_mut().map(Box::as_mut)
    }

    pub fn start(&self, partition: Partition) -> u64 {
        self.window(partition).map_or(0, |window| window.start)
    }

    /// Where a consumer at `position` must stop, short of the log's end.
    pub fn barrier(&self, partition: Partition, position: u64, read_committed: bool) -> u64 {
        let Some(window) = self.window(partition) else { return u64::MAX };
        let hole = window.next_hole(position, read_committed).map_or(u64::MAX, |hole| hole.start);
        match (window.offline, read_committed) {
            (true, _) => position,
            (false, true) => hole.min(window.last_stable),
            (false, false) => hole,
        }
    }

    /// The high watermark has passed these records.
    pub fn reveal(&mut self, partition: Partition, records: u64, flaw: Flaw, now: Time) {
        self.land(partition, records, flaw, now);
        let marks = &mut self.logs[partition].marks;
        if marks.len() < MOST_MARKS {
            return;
        }
        let recent = marks.split_off(MOST_MARKS / 2);
        let merged =
            marks.as_chunks().0.iter().map(|[one, next]| super::Mark { base: next.base, ..*one });
        *marks = merged.chain(recent).collect();
        self.entries -= MOST_MARKS as u64 / 4;
    }

    /// An unclean election has taken back everything from `end` on.
    pub fn retract(&mut self, partition: Partition, end: u64) {
        let log = &mut self.logs[partition];
        self.topics[partition.topic].base -= log.base - end;
        log.base = end;
        log.marks.retain(|mark| mark.offset < end);
        log.marks.iter_mut().for_each(|mark| mark.base = mark.base.min(end));
        log.failing.retain(|failing| failing.offsets.start < end);
        log.failing.iter_mut().for_each(|it| it.offsets.end = it.offsets.end.min(end));
        if let Some(window) = log.window.get_mut() {
            window.holes.truncate(end);
            window.aborted.truncate(end);
            (window.start, window.last_stable) =
                (window.start.min(end), window.last_stable.min(end));
        }
    }
}
