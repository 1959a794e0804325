//! Positions and fetching (`SubscriptionState`, `FetchCollector`). A fetch is always parked at the
//! broker, so a record can be polled as soon as it lands.

use alloc::rc::Rc;
use alloc::vec::Vec;

use super::Consumer;
use super::batch::Batch;
use crate::env::Env;
use crate::log::Logs;
use crate::measure::Ledger;
use crate::partition::Partition;
use crate::protocol::{Exception, Header, Request};
use crate::scenario::{ConsumerConfig, OffsetReset, Reposition, Target};
use crate::sort;
use crate::time::Time;
use crate::trace::{Exit, MemberEvent};

/// The default `fetch.max.wait.ms`: how long the broker parks a fetch that finds no records.
pub(super) const FETCH_WAIT: Time = Time::from_millis(500);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Holding {
    pub partition: Partition,
    /// The next offset that `poll()` returns. Unknown until the commit has been fetched.
    pub position: Option<u64>,
    /// It is about to be revoked, so its position stays where it is.
    pub parting: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Holdings {
    /// Sorted by partition.
    pub(super) held: Vec<Holding>,
    /// Where a full batch broke off: which holding, and the end of what was fetched for it.
    /// `poll()` drains one partition's fetch before it turns to the next.
    draining: Option<(usize, u64)>,
    /// The unanswered OffsetFetch.
    pub lookup: Option<u32>,
}

impl Holdings {
    pub fn iter(&self) -> impl Iterator<Item = &Holding> {
        self.held.iter()
    }

    pub fn add(&mut self, partitions: &[Partition], position: Option<u64>) {
        self.held.extend(partitions.iter().map(|&partition| Holding {
            partition,
            position,
            parting: false,
        }));
        sort::by_key(&mut self.held, |holding| holding.partition);
        self.draining = None;
    }

    pub fn remove(&mut self, partitions: &[Partition]) {
        self.held.retain(|holding| partitions.binary_search(&holding.partition).is_err());
        self.draining = None;
    }

    /// Stops fetching everything but `kept`.
    pub fn part_with_all_but(&mut self, kept: &[Partition]) {
        for holding in &mut self.held {
            holding.parting = kept.binary_search(&holding.partition).is_err();
        }
    }

    pub fn positions(&self) -> impl Iterator<Item = (Partition, u64)> {
        self.held.iter().filter_map(|holding| Some((holding.partition, holding.position?)))
    }

    fn by_topic(&self) -> impl Iterator<Item = &[Holding]> {
        self.held.chunk_by(|one, other| one.partition.topic == other.partition.topic)
    }

    fn fill(&mut self, batch: &mut Batch, logs: &Logs, now: Time, config: &ConsumerConfig) {
        let mut room = u64::from(config.max_poll_records);
        let resumed = self.draining.take();
        let first = resumed.map_or(0, |(index, _)| index);
        let mut topic_ends = None;
        for index in (first..self.held.len()).chain(0..first) {
            let Holding { partition, position: Some(position), parting: false } =
                &mut self.held[index]
            else {
                continue;
            };
            let (_, ends) = match topic_ends {
                Some(known @ (topic, _)) if topic == partition.topic => known,
                _ => *topic_ends.insert((partition.topic, logs.ends(partition.topic, now))),
            };
            let fetched = match resumed {
                Some((_, fetched)) if index == first && fetched > *position => fetched,
                _ => ends.of(*partition),
            };
            let fetched = match logs.is_replicated() {
                true => logs
                    .barrier(*partition, *position, config.read_committed)
                    .min(fetched)
                    .min(ends.of(*partition))
                    .max(*position),
                false => fetched,
            };
            let taken = room.min(fetched - *position);
            batch.push(*partition, *position..*position + taken);
            *position += taken;
            room -= taken;
            if *position < fetched {
                self.draining = Some((index, fetched));
                return;
            }
        }
    }

    pub fn has_unread(&self, logs: &Logs, now: Time) -> bool {
        let mut fetched = self.held.iter().filter(|holding| !holding.parting);
        fetched.any(|it| it.position.is_some_and(|position| position < logs.end(it.partition, now)))
    }

    pub fn next_arrival(&self, logs: &Logs, after: Time) -> Option<Time> {
        let arrival = |held: &[Holding]| {
            let positioned =
                held.iter().filter(|holding| holding.position.is_some() && !holding.parting);
            let numbers = positioned.map(|holding| holding.partition.number);
            logs.next_arrival(held[0].partition.topic, numbers, after)
        };
        self.by_topic().filter_map(arrival).min()
    }

    pub fn busiest_tick(&self, logs: &Logs) -> u64 {
        self.by_topic().map(|held| logs.busiest_tick(held[0].partition.topic, held.len())).sum()
    }

    /// Processes everything that lands up to `until`, in one go.
    pub fn read_through(&mut self, logs: &Logs, until: Time, ledger: &mut Ledger) {
        for held in
            self.held.chunk_by_mut(|one, other| one.partition.topic == other.partition.topic)
        {
            let ends = logs.ends(held[0].partition.topic, until);
            for Holding { partition, position, .. } in held {
                let Some(position) = position else { continue };
                let end = ends.of(*partition);
                ledger.process(*partition, *position..end);
                *position = end;
            }
        }
    }
}

impl Consumer {
    /// When a fetch that was parked at `since` comes back at the latest.
    pub(super) fn parked_fetch_limit(&self, env: &Env, since: Time) -> Time {
        if self.holdings.held.is_empty() {
            return since;
        }
        let arrival = self.holdings.next_arrival(&env.logs, since);
        arrival.into_iter().fold(since + FETCH_WAIT, Time::min)
    }

    /// Fills the batch, and says whether there is anything in it.
    pub(super) fn fetch(&mut self, env: &mut Env) -> bool {
        let unplaced = |holding: &&Holding| holding.position.is_none();
        if self.holdings.lookup.is_none() && self.holdings.iter().any(|holding| unplaced(&holding))
        {
            let partitions: Rc<[_]> =
                self.holdings.iter().filter(unplaced).map(|holding| holding.partition).collect();
            self.holdings.lookup = Some(self.send(env, Request::OffsetFetch(partitions), true));
        }
        if !self.seeks.is_empty() && self.holdings.lookup.is_none() {
            self.seek(env);
        }
        if !self.faults.isolated() {
            if env.logs.is_replicated() {
                self.check_positions(env);
            }
            self.holdings.fill(&mut self.batch, &env.logs, env.now, &self.launch.config);
            self.batch.polled_at = env.now;
        }
        !self.batch.is_empty()
    }

    pub fn ask_to_seek(&mut self, env: &mut Env, seek: Reposition) {
        self.seeks.push(seek);
        self.nudge(env);
    }

    /// Only positions move. The group's commits follow with the member's next commit.
    fn seek(&mut self, env: &mut Env) {
        self.holdings.draining = None;
        for seek in core::mem::take(&mut self.seeks) {
            let held = self.holdings.held.iter_mut().filter(|held| seek.covers(held.partition));
            let moved = held.filter_map(|Holding { partition, position, .. }| {
                let offset = env.logs.locate(*partition, seek.to, (*position)?, env.now);
                Some((*partition, *position.insert(offset)))
            });
            let sought = MemberEvent::Sought(moved.collect());
            env.tracer.cause = None;
            self.record(env, sought);
        }
    }

    /// Where `auto.offset.reset` says to go on.
    pub(super) fn reset_offset(&self, env: &Env, partition: Partition) -> Option<u64> {
        let target = match self.launch.config.offset_reset {
            OffsetReset::Earliest => Target::Earliest,
            OffsetReset::Latest => Target::Latest,
            OffsetReset::ByDuration(age) => Target::Time(env.now - age),
            OffsetReset::None => return None,
        };
        Some(env.logs.locate(partition, target, 0, env.now))
    }

    pub(super) fn handle_offsets(
        &mut self,
        env: &mut Env,
        header: &Header,
        offsets: &[(Partition, Option<u64>)],
    ) {
        if self.holdings.lookup.take_if(|lookup| *lookup == header.correlation).is_none() {
            return;
        }
        for &(partition, committed) in offsets {
            let held = &self.holdings.held;
            let Ok(index) = held.binary_search_by_key(&partition, |holding| holding.partition)
            else {
                continue;
            };
            let Some(offset) = committed.or_else(|| self.reset_offset(env, partition)) else {
                self.raise(env, Exception::NoOffsetForPartition);
                return self.fail(env, Exit::Raised(Exception::NoOffsetForPartition));
            };
            self.holdings.held[index].position = Some(offset);
            if committed.is_none() || env.trace_routine {
                let from_commit = committed.is_some();
                self.record(env, MemberEvent::Positioned { partition, offset, from_commit });
            }
        }
    }
}
