//! The partitions' logs. [`Logs`] is what consumers see of them. With one broker that never fails,
//! background records are never stored: a log's end follows from the time. In a cluster each broker
//! has a [`ReplicaLog`], and the leaders publish what is committed.

mod chunk;
mod cleaner;
mod feed;
mod history;
mod producers;
mod published;
mod replica;
mod retention;

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::ops::Range;

pub(crate) use self::chunk::share;
pub use self::chunk::{Chunk, Content, Origin, Sequence, TransactionId};
pub use self::cleaner::Cleaning;
use self::feed::Dealt;
pub(crate) use self::feed::Feed;
use self::history::Mark;
pub(crate) use self::producers::Verdict;
use self::published::{Outbox, Window};
pub(crate) use self::replica::MOST_SEGMENTS_AT_ONCE;
pub use self::replica::{ReplicaLog, Segment};
pub use self::retention::Expiry;
use crate::OnlyFull;
use crate::partition::{Partition, PerPartition, TopicIndex};
use crate::scenario::{GroupIndex, Skew, Topic};
use crate::time::Time;

/// A count for each record that a group has met, by its offset.
pub(crate) type PerRecord = BTreeMap<(GroupIndex, Partition, u64), u32>;

/// Background records land this far apart.
pub(crate) const TICK: Time = Time::from_millis(100);

/// What a topic's partitions have in common.
#[derive(Clone, Debug)]
struct Traffic {
    feed: Feed,
    first_feed: Feed,
    skew: Option<Skew>,
    /// Records in the whole topic, apart from those that the feed has dealt.
    base: u64,
}

#[derive(Clone, Debug, Default)]
struct Log {
    /// Records in this partition, apart from those that the feed has dealt.
    base: u64,
    marks: Vec<Mark>,
    /// In order of offset.
    failing: Vec<Failing>,
    window: OnlyFull<Box<Window>>,
}

/// Records that make the application throw.
#[derive(Clone, Debug)]
struct Failing {
    offsets: Range<u64>,
    flaw: Flaw,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Flaw {
    /// How many attempts throw. `u32::MAX` is all of them.
    pub fails: u32,
    /// The retry count that the application wrote on a record that it sent again.
    pub retries: u32,
}

/// Gives the log ends of one topic at one instant.
#[derive(Clone, Copy)]
pub(crate) struct Ends<'a> {
    logs: &'a PerPartition<Log>,
    dealt: Dealt,
}

impl Ends<'_> {
    pub fn of(&self, partition: Partition) -> u64 {
        self.logs[partition].base + self.dealt.to(partition.number)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Logs {
    topics: Vec<Traffic>,
    logs: PerPartition<Log>,
    counts: Rc<[u32]>,
    thrown: PerRecord,
    /// How many entries the logs and `thrown` have.
    entries: u64,
    /// Set when records land off the beat, so that the world wakes parked fetches.
    pub disturbed: bool,
    /// Present in a cluster.
    outbox: OnlyFull<Outbox>,
}

impl Logs {
    pub fn new(topics: &[Topic], replicated: bool) -> Self {
        let mut logs = PerPartition::new(topics.len());
        let mut traffic = Vec::new();
        for (index, topic) in topics.iter().enumerate() {
            logs.grow(index, topic.partitions, Log::default);
            let (rate, skew) =
                (if replicated { 0 } else { topic.records_per_kilosecond }, topic.skew.clone());
            let feed = Feed::new(rate, skew.as_ref(), topic.partitions, Time::ZERO);
            traffic.push(Traffic { feed, first_feed: feed, skew, base: 0 });
        }
        let counts = topics.iter().map(|topic| topic.partitions).collect();
        Self {
            topics: traffic,
            logs,
            counts,
            thrown: BTreeMap::new(),
            entries: 0,
            disturbed: false,
            outbox: OnlyFull::new(|| replicated.then(Outbox::new)),
        }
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
        Ends { logs: &self.logs, dealt: self.topics[topic].feed.dealt(at) }
    }

    pub fn end(&self, partition: Partition, at: Time) -> u64 {
        self.ends(partition.topic, at).of(partition)
    }

    pub fn topic_end(&self, topic: TopicIndex, at: Time) -> u64 {
        self.topics[topic].base + self.topics[topic].feed.total(at)
    }

    /// When the next background record after `at` lands on one of a topic's `numbers`.
    pub fn next_arrival(
        &self,
        topic: TopicIndex,
        numbers: impl Iterator<Item = u32>,
        at: Time,
    ) -> Option<Time> {
        self.topics[topic].feed.next_arrival(numbers, at)
    }

    /// No tick brings more background records than this to `owned` partitions of a topic.
    pub fn busiest_tick(&self, topic: TopicIndex, owned: usize) -> u64 {
        self.topics[topic].feed.busiest_tick(owned)
    }

    pub fn grow(&mut self, topic: TopicIndex, partitions: u32, now: Time) {
        self.restart_feed(topic, self.topics[topic].feed.rate(), partitions, now);
    }

    pub fn set_rate(&mut self, topic: TopicIndex, records_per_kilosecond: u64, now: Time) {
        self.restart_feed(topic, records_per_kilosecond, self.counts[topic], now);
    }

    fn restart_feed(&mut self, topic: TopicIndex, rate: u64, partitions: u32, now: Time) {
        for partition in self.partitions(topic) {
            self.logs[partition].base = self.end(partition, now);
        }
        self.topics[topic].base = self.topic_end(topic, now);
        let feed = Feed::new(rate, self.topics[topic].skew.as_ref(), partitions, now);
        self.topics[topic].feed = feed;
        self.logs.grow(topic, partitions, Log::default);
        self.counts = (0..self.topics.len()).map(|topic| self.logs.count(topic)).collect();
        for partition in self.partitions(topic) {
            let Log { base, marks, .. } = &mut self.logs[partition];
            marks.push(Mark { at: now, offset: *base, base: *base, feed });
        }
        self.entries += u64::from(partitions);
        self.disturbed = true;
    }

    pub fn append(&mut self, partition: Partition, records: u64, flaw: Flaw, now: Time) {
        match self.outbox.get_mut() {
            Some(outbox) => outbox.push((partition, records, flaw)),
            None => self.land(partition, records, flaw, now),
        }
    }

    fn land(&mut self, partition: Partition, records: u64, flaw: Flaw, now: Time) {
        if records == 0 {
            return;
        }
        let start = self.end(partition, now);
        let (traffic, log) = (&mut self.topics[partition.topic], &mut self.logs[partition]);
        traffic.base += records;
        log.base += records;
        log.marks.push(Mark { at: now, offset: start, base: log.base, feed: traffic.feed });
        self.entries += 1;
        if flaw.fails > 0 {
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
