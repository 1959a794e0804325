//! The instruments that watch a group. Every figure in a summary is counted here, for
//! simulated runs and for recordings of real Kafka alike.

mod lanes;
mod ledger;
mod pauses;

pub use lanes::{LaneEditor, Lanes};
pub use ledger::Ledger;

use litemap::LiteMap;

use crate::partition::Partition;
use crate::summary::{Failures, GroupSummary, ShareCounts};
use crate::time::Time;

#[derive(Clone, Debug)]
pub struct Meter {
    pub lanes: Lanes,
    pub ledger: Ledger,
    pub rebalances: u64,
    pub evictions: u64,
    pub peak_lag: u64,
    pub peak_lag_time: Time,
    pub failures: Failures,
    pub share: ShareCounts,
    pub errors: LiteMap<&'static str, u64>,
}

impl Meter {
    pub fn new(topics: usize) -> Self {
        Self {
            lanes: Lanes::new(topics),
            ledger: Ledger::new(topics),
            rebalances: 0,
            evictions: 0,
            peak_lag: 0,
            peak_lag_time: Time::ZERO,
            failures: Failures::default(),
            share: ShareCounts::default(),
            errors: LiteMap::new(),
        }
    }

    /// The figures that need nothing but these instruments.
    pub fn report(&self, now: Time) -> GroupSummary {
        let mut summary = GroupSummary {
            rebalances: self.rebalances,
            evictions: self.evictions,
            processed: self.ledger.processed,
            duplicates: self.ledger.duplicates,
            failures: self.failures,
            share: self.share,
            errors: self.errors.clone(),
            ..GroupSummary::default()
        };
        self.lanes.report(now, &mut summary);
        summary
    }

    /// A share consumer has finished a record, maybe after a later one.
    pub fn process_shared(&mut self, partition: Partition, offset: u64) {
        let (overtaken, repeats) = (offset < self.ledger.end(partition), self.ledger.duplicates);
        self.ledger.process(partition, offset..offset + 1);
        self.share.out_of_order += u64::from(overtaken && self.ledger.duplicates == repeats);
    }

    pub fn count_error(&mut self, name: &'static str) {
        *self.errors.entry(name).or_default() += 1;
    }
}
