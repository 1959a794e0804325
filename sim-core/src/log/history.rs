//! Translates between offsets and the times at which their records landed.

use super::Logs;
use super::feed::Feed;
use crate::partition::Partition;
use crate::scenario::Target;
use crate::time::Time;

/// From `at` until the next mark, a log ends at `base` plus what `feed` has dealt it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub at: Time,
    /// Where the log ended just before.
    pub offset: u64,
    pub base: u64,
    pub feed: Feed,
}

impl Logs {
    /// How long the record at `offset` has been in the log, or zero if it has not landed.
    pub fn age(&self, partition: Partition, offset: u64, now: Time) -> Time {
        let mark = self.last_mark(partition, &|mark| mark.offset <= offset);
        let landed = match offset.checked_sub(mark.base) {
            Some(earlier) => mark.feed.arrival(partition.number, earlier + 1).unwrap_or(now),
            None => mark.at,
        };
        now - landed.max(mark.at)
    }

    /// The offset that `target` names for someone at `from`, kept within the log.
    pub fn locate(&self, partition: Partition, target: Target, from: u64, now: Time) -> u64 {
        let offset = match target {
            Target::Earliest => 0,
            Target::Latest => u64::MAX,
            Target::Offset(offset) => offset,
            Target::Shift(records) => from.saturating_add_signed(records),
            Target::Time(at) => self.end_before(partition, at),
        };
        offset.max(self.start(partition)).min(self.end(partition, now))
    }

    fn end_before(&self, partition: Partition, at: Time) -> u64 {
        let Mark { base, feed, .. } = self.last_mark(partition, &|mark| mark.at < at);
        let exists = partition.number < feed.partitions;
        if exists { base + feed.dealt(at - Time(1)).to(partition.number) } else { 0 }
    }

    fn last_mark(&self, partition: Partition, reached: &dyn Fn(&Mark) -> bool) -> Mark {
        let marks = &self.logs[partition].marks;
        let feed = self.topics[partition.topic].first_feed;
        let first = Mark { at: Time::ZERO, offset: 0, base: 0, feed };
        marks[..marks.partition_point(reached)].last().copied().unwrap_or(first)
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;
    use crate::log::{Flaw, TICK};
    use crate::scenario::{Skew, Topic};

    #[test]
    fn history_agrees_with_watching_the_log() {
        let skew = Some(Skew { thousandths: 400, key: Some("acme".into()) });
        let topic = Topic { name: "t".into(), partitions: 2, records_per_kilosecond: 17_300, skew };
        let mut logs = Logs::new(&[topic], false);
        let partition = |number| Partition { topic: 0, number };
        let mut landings: [Vec<Time>; 3] = Default::default();
        let end = Time::from_secs(12);
        for now in (0..=240).map(|step| Time(TICK.0 / 2) * step) {
            match now.millis() {
                1_050 | 5_000 | 7_550 => logs.append(partition(1), 4, Flaw::default(), now),
                3_000 => logs.set_rate(0, 90_000, now),
                4_250 => logs.grow(0, 3, now),
                7_000 => logs.set_rate(0, 0, now),
                9_050 => logs.set_rate(0, 4_000, now),
                _ => {}
            }
            for each in logs.partitions(0) {
                landings[each.number as usize].resize(logs.end(each, now) as usize, now);
            }
        }
        for (each, landings) in (0..).map(partition).zip(landings) {
            assert!(landings.len() > 40);
            for (offset, &at) in (0..).zip(&landings) {
                assert_eq!(logs.age(each, offset, end), end - at, "{each:?} at {offset}");
                let first = landings.partition_point(|&other| other < at) as u64;
                assert_eq!(logs.locate(each, Target::Time(at), 0, end), first);
            }
            assert_eq!(logs.age(each, landings.len() as u64, end), Time::ZERO);
        }
    }
}
