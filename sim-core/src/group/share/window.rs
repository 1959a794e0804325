//! The in-flight records of one partition (`SharePartition`, `InFlightState`).

use alloc::collections::VecDeque;

use super::Place;
use crate::snapshot::RecordState;
use crate::time::Time;

#[derive(Clone, Copy, Debug)]
pub(super) struct InFlight {
    pub state: RecordState,
    pub deliveries: u32,
    /// Who acquired it last, and when that lock runs out.
    pub lock: (Place, Time),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Window {
    /// The share-partition start offset. Everything before it is finished.
    pub start: u64,
    pub records: VecDeque<InFlight>,
    /// How many of `records` are Available, and how many are finished.
    available: usize,
    pub finished: u64,
}

impl Window {
    pub fn starting_at(start: u64) -> Self {
        Self { start, ..Self::default() }
    }

    pub fn end(&self) -> u64 {
        self.start + self.records.len() as u64
    }

    pub fn get(&self, offset: u64) -> Option<&InFlight> {
        self.records.get(usize::try_from(offset.checked_sub(self.start)?).ok()?)
    }

    /// Locks the first record from `from` on that can be had, short of `limit`. Gives its offset
    /// and its delivery count.
    pub fn acquire(&mut self, from: u64, limit: u64, lock: (Place, Time)) -> Option<(u64, u32)> {
        let index = if self.available > 0 {
            self.available -= 1;
            let skipped = (from - self.start) as usize;
            let mut rest = self.records.range(skipped..);
            skipped + rest.position(|record| record.state == RecordState::Available)?
        } else if self.end() < limit {
            self.records.push_back(InFlight { state: RecordState::Available, deliveries: 0, lock });
            self.records.len() - 1
        } else {
            return None;
        };
        let deliveries = self.records[index].deliveries + 1;
        self.records[index] = InFlight { state: RecordState::Acquired, deliveries, lock };
        Some((self.start + index as u64, deliveries))
    }

    /// Ends a record's lock, and moves the start offset past whatever is finished.
    pub fn unlock(&mut self, offset: u64, state: RecordState) {
        self.records[(offset - self.start) as usize].state = state;
        self.available += usize::from(state == RecordState::Available);
        self.finished += u64::from(state.is_finished());
        while self.records.pop_front_if(|first| first.state.is_finished()).is_some() {
            self.start += 1;
            self.finished -= 1;
        }
    }
}
