//! The instruments that watch a group. Every figure in a summary is counted here.

mod lanes;
mod ledger;
mod pauses;

use alloc::collections::BTreeMap;

pub(crate) use lanes::{LaneEditor, Lanes};
pub(crate) use ledger::Ledger;

use crate::summary::Failures;

#[derive(Clone, Debug)]
pub(crate) struct Meter {
    pub lanes: Lanes,
    pub ledger: Ledger,
    pub rebalances: u64,
    pub evictions: u64,
    pub peak_lag: u64,
    pub failures: Failures,
    pub errors: BTreeMap<&'static str, u64>,
}

impl Meter {
    pub fn new(topics: usize) -> Self {
        Self {
            lanes: Lanes::new(topics),
            ledger: Ledger::new(topics),
            rebalances: 0,
            evictions: 0,
            peak_lag: 0,
            failures: Failures::default(),
            errors: BTreeMap::new(),
        }
    }

    pub fn count_error(&mut self, name: &'static str) {
        *self.errors.entry(name).or_default() += 1;
    }
}
