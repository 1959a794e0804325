//! A topic's background records. They are never stored: how many have landed follows from the time.

use alloc::vec::Vec;

use super::{TICK, partition_for_key};
use crate::scenario::Skew;
use crate::time::Time;

const TICKS_PER_KILOSECOND: u64 = 10_000;

/// A steady flow, which starts afresh whenever the topic grows or its rate changes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Feed {
    /// Records in 1,000 seconds that are dealt over the partitions in turn.
    even: u64,
    /// Records in 1,000 seconds that have the hot key.
    hot: u64,
    hot_number: u32,
    pub partitions: u32,
    since_tick: u64,
}

/// What a feed has brought by one instant, with the division done once.
#[derive(Clone, Copy)]
pub(crate) struct Dealt {
    rounds: u64,
    extra: u32,
    hot: u64,
    hot_number: u32,
}

impl Dealt {
    pub fn to(&self, number: u32) -> u64 {
        let hot = if number == self.hot_number { self.hot } else { 0 };
        self.rounds + u64::from(number < self.extra) + hot
    }
}

impl Feed {
    pub fn new(rate: u64, skew: Option<&Skew>, partitions: u32, now: Time) -> Self {
        let hot = skew.map_or(0, |skew| rate * skew.thousandths / 1_000);
        let key = skew.and_then(|skew| skew.key.as_ref());
        let hot_number = key.map_or(0, |key| partition_for_key(key, partitions));
        Self { even: rate - hot, hot, hot_number, partitions, since_tick: now.0 / TICK.0 }
    }

    pub fn rate(&self) -> u64 {
        self.even + self.hot
    }

    pub fn total(&self, at: Time) -> u64 {
        self.landed(self.even, at) + self.landed(self.hot, at)
    }

    pub fn dealt(&self, at: Time) -> Dealt {
        let (even, count) = (self.landed(self.even, at), u64::from(self.partitions));
        let (hot, hot_number) = (self.landed(self.hot, at), self.hot_number);
        Dealt { rounds: even / count, extra: (even % count) as u32, hot, hot_number }
    }

    /// The partitions, in order, that get a record after `from` and by `to`.
    pub fn reached(&self, from: Time, to: Time) -> Vec<u32> {
        let (first, count) = (self.landed(self.even, from), u64::from(self.partitions));
        let turns = first..self.landed(self.even, to).min(first + count);
        let hot =
            (self.landed(self.hot, to) > self.landed(self.hot, from)).then_some(self.hot_number);
        crate::sort::distinct(turns.map(|turn| (turn % count) as u32).chain(hot).collect())
    }

    /// When the next record after `at` lands, wherever it does.
    pub fn next_landing(&self, at: Time) -> Option<Time> {
        let next = |rate| self.landing(rate, self.landed(rate, at) + 1);
        next(self.even).into_iter().chain(next(self.hot)).min()
    }

    /// When a partition gets its `nth` record, counted from 1.
    pub fn arrival(&self, number: u32, nth: u64) -> Option<Time> {
        let Some(latest) = self.landing(self.hot, nth).filter(|_| number == self.hot_number) else {
            let in_topic = (nth - 1) * u64::from(self.partitions) + u64::from(number) + 1;
            return self.landing(self.even, in_topic);
        };
        // Both flows reach the hot partition, so there is no formula to invert.
        let (mut before, mut after) = (self.since_tick, latest.0 / TICK.0);
        while after - before > 1 {
            let middle = before.midpoint(after);
            let enough = self.dealt(TICK * middle).to(number) >= nth;
            (before, after) = if enough { (before, middle) } else { (middle, after) };
        }
        Some(TICK * after)
    }

    /// When the next record after `at` lands on one of `numbers`.
    pub fn next_arrival(&self, numbers: impl Iterator<Item = u32>, at: Time) -> Option<Time> {
        let (dealt, count) = (self.landed(self.even, at), self.partitions);
        let next = (dealt % u64::from(count)) as u32;
        let mut has_hot = false;
        let turns = numbers.map(|number| {
            has_hot |= number == self.hot_number;
            number.checked_sub(next).unwrap_or(number + count - next)
        });
        let even = self.landing(self.even, dealt + u64::from(turns.min()?) + 1);
        let hot = self.landing(self.hot, self.landed(self.hot, at) + 1).filter(|_| has_hot);
        even.into_iter().chain(hot).min()
    }

    /// No tick brings more records than this to `owned` partitions.
    pub fn busiest_tick(&self, owned: usize) -> u64 {
        let even = self.even.div_ceil(TICKS_PER_KILOSECOND);
        let share = even.div_ceil(self.partitions.into()) * owned as u64;
        even.min(share) + self.hot.div_ceil(TICKS_PER_KILOSECOND)
    }

    fn landed(&self, rate: u64, at: Time) -> u64 {
        let ticks = (at.0 / TICK.0).saturating_sub(self.since_tick);
        ticks.saturating_mul(rate) / TICKS_PER_KILOSECOND
    }

    /// When a flow at `rate` has brought `records`.
    fn landing(&self, rate: u64, records: u64) -> Option<Time> {
        let ticks = || records.saturating_mul(TICKS_PER_KILOSECOND).div_ceil(rate);
        (rate > 0).then(|| TICK * (self.since_tick + ticks()))
    }
}
