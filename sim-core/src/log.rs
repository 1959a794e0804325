//! The partitions' logs. Background records are never stored: a log's end follows from the time.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::ops::Range;

use crate::partition::{Partition, PerPartition, TopicIndex};
use crate::scenario::{GroupIndex, Topic};
use crate::time::Time;

/// Background records land this far apart.
pub(crate) const TICK: Time = Time::from_millis(100);
const TICKS_PER_KILOSECOND: u64 = 10_000;

/// A topic's background records, which are dealt over its partitions in turn.
#[derive(Clone, Debug)]
struct Feed {
    records_per_kilosecond: u64,
    /// The dealing starts afresh whenever the topic grows.
    since_tick: u64,
    /// Records in the whole topic, apart from those dealt since.
    base: u64,
}

impl Feed {
    fn dealt(&self, at: Time) -> u64 {
        let ticks = (at.0 / TICK.0).saturating_sub(self.since_tick);
        ticks.saturating_mul(self.records_per_kilosecond) / TICKS_PER_KILOSECOND
    }
}

#[derive(Clone, Debug, Default)]
struct Log {
    /// Records in this partition, apart from those that the feed has dealt.
    base: u64,
    /// In order of offset.
    failing: Vec<Failing>,
}

/// Records that make the application throw.
#[derive(Clone, Debug)]
struct Failing {
    offsets: Range<u64>,
    flaw: Flaw,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flaw {
    /// How many attempts throw. `u32::MAX` is all of them.
    pub fails: u32,
    /// The retry count that the application wrote on a record that it sent again.
    pub retries: u32,
}

/// Gives the log ends of one topic at one instant, with the division done once.
#[derive(Clone, Copy)]
pub(crate) struct Ends<'a> {
    logs: &'a PerPartition<Log>,
    rounds: u64,
    extra: u32,
}

impl Ends<'_> {
    pub fn of(&self, partition: Partition) -> u64 {
        self.logs[partition].base + self.rounds + u64::from(partition.number < self.extra)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Logs {
    feeds: Vec<Feed>,
    logs: PerPartition<Log>,
    counts: Rc<[u32]>,
    thrown: BTreeMap<(GroupIndex, Partition, u64), u32>,
    /// How many entries the logs and `thrown` have.
    entries: u64,
    /// Set when records land off the beat, so that the world wakes parked fetches.
    pub disturbed: bool,
}

impl Logs {
    pub fn new(topics: &[Topic]) -> Self {
        let mut logs = PerPartition::new(topics.len());
        let mut feeds = Vec::new();
        for (index, &Topic { partitions, records_per_kilosecond, .. }) in topics.iter().enumerate()
        {
            logs.grow(index, partitions, Log::default);
            feeds.push(Feed { records_per_kilosecond, since_tick: 0, base: 0 });
        }
        let counts = topics.iter().map(|topic| topic.partitions).collect();
        Self { feeds, logs, counts, thrown: BTreeMap::new(), entries: 0, disturbed: false }
    }

    /// About how much the logs have grown in memory.
    pub fn bytes(&self) -> u64 {
        self.entries * 64
    }

    pub fn partition_counts(&self) -> &Rc<[u32]> {
        &self.counts
    }

    pub fn partitions(&self, topic: TopicIndex) -> impl Iterator<Item = Partition> + use<> {
        (0..self.counts[topic]).map(move |number| Partition { topic, number })
    }

    pub fn ends(&self, topic: TopicIndex, at: Time) -> Ends<'_> {
        let (dealt, count) = (self.feeds[topic].dealt(at), u64::from(self.counts[topic]));
        Ends { logs: &self.logs, rounds: dealt / count, extra: (dealt % count) as u32 }
    }

    pub fn end(&self, partition: Partition, at: Time) -> u64 {
        self.ends(partition.topic, at).of(partition)
    }

    pub fn topic_end(&self, topic: TopicIndex, at: Time) -> u64 {
        self.feeds[topic].base + self.feeds[topic].dealt(at)
    }

    /// When the next background record after `at` lands on one of a topic's `numbers`.
    pub fn next_arrival(
        &self,
        topic: TopicIndex,
        numbers: impl Iterator<Item = u32>,
        at: Time,
    ) -> Option<Time> {
        let (feed, count) = (&self.feeds[topic], self.counts[topic]);
        if feed.records_per_kilosecond == 0 {
            return None;
        }
        let dealt = feed.dealt(at);
        let next = (dealt % u64::from(count)) as u32;
        let turns = numbers.map(|number| number.checked_sub(next).unwrap_or(number + count - next));
        let needed = dealt + u64::from(turns.min()?) + 1;
        let ticks =
            needed.saturating_mul(TICKS_PER_KILOSECOND).div_ceil(feed.records_per_kilosecond);
        Some(TICK * (feed.since_tick + ticks))
    }

    /// The most background records that one tick can bring to `owned` partitions of a topic.
    pub fn busiest_tick(&self, topic: TopicIndex, owned: usize) -> u64 {
        let whole_topic = self.feeds[topic].records_per_kilosecond.div_ceil(TICKS_PER_KILOSECOND);
        whole_topic.min(whole_topic.div_ceil(u64::from(self.counts[topic])) * owned as u64)
    }

    pub fn grow(&mut self, topic: TopicIndex, partitions: u32, now: Time) {
        for partition in self.partitions(topic) {
            self.logs[partition].base = self.end(partition, now);
        }
        self.feeds[topic].base = self.topic_end(topic, now);
        self.feeds[topic].since_tick = now.0 / TICK.0;
        self.logs.grow(topic, partitions, Log::default);
        self.counts = (0..self.feeds.len()).map(|topic| self.logs.count(topic)).collect();
        self.disturbed = true;
    }

    pub fn append(&mut self, partition: Partition, records: u64, flaw: Flaw, now: Time) {
        let start = self.end(partition, now);
        self.feeds[partition.topic].base += records;
        let log = &mut self.logs[partition];
        log.base += records;
        if flaw.fails > 0 && records > 0 {
            self.entries += 1;
            log.failing.push(Failing { offsets: start..start + records, flaw });
        }
        self.disturbed = true;
    }

    /// The first of `offsets` on which `group`'s next attempt would throw.
    pub fn first_failure(
        &self,
        group: GroupIndex,
        partition: Partition,
        offsets: &Range<u64>,
    ) -> Option<u64> {
        let mut candidates = self.failing_from(partition, offsets.start).iter();
        candidates.by_ref().take_while(|failing| failing.offsets.start < offsets.end).find_map(
            |failing| {
                let from = failing.offsets.start.max(offsets.start);
                (from..failing.offsets.end.min(offsets.end)).find(|&offset| {
                    let thrown = self.thrown.get(&(group, partition, offset));
                    thrown.is_none_or(|&thrown| thrown < failing.flaw.fails)
                })
            },
        )
    }

    /// Counts an attempt that threw, and gives what is left of the record's flaw.
    pub fn throw(&mut self, group: GroupIndex, partition: Partition, offset: u64) -> Flaw {
        let failing = self.failing_from(partition, offset).first();
        let mut flaw = failing.map(|failing| failing.flaw).unwrap_or_default();
        if flaw.fails != u32::MAX {
            let thrown = self.thrown.entry((group, partition, offset)).or_default();
            self.entries += u64::from(*thrown == 0);
            *thrown += 1;
            flaw.fails = flaw.fails.saturating_sub(*thrown);
        }
        flaw
    }

    fn failing_from(&self, partition: Partition, offset: u64) -> &[Failing] {
        let failing = &self.logs[partition].failing;
        &failing[failing.partition_point(|failing| failing.offsets.end <= offset)..]
    }
}

/// The partition of a keyed record (`BuiltInPartitioner`).
pub fn partition_for_key(key: &str, partitions: u32) -> u32 {
    (murmur2::murmur2(key.as_bytes(), murmur2::KAFKA_SEED) & 0x7fff_ffff) % partitions
}
