//! The records that one `poll()` returned, and the application's way through them.

use alloc::collections::VecDeque;
use core::ops::Range;

use super::Consumer;
use super::app::Wait;
use crate::env::Env;
use crate::measure::Ledger;
use crate::partition::Partition;
use crate::time::Time;
use crate::trace::MemberEvent;

const LONG_BATCH: Time = Time::from_secs(1);

#[derive(Clone, Debug, Default)]
pub(crate) struct Batch {
    /// What is not processed yet, in order.
    left: VecDeque<(Partition, Range<u64>)>,
    /// How many of those records the present stretch of work gets through.
    stretch: u64,
    /// Whether the stretch goes on to one more record, which throws.
    throws: bool,
    /// The time between records at the end of the stretch.
    pace: Time,
    /// When `poll()` returned it, and parked the next fetch.
    pub(super) polled_at: Time,
}

impl Batch {
    pub fn is_empty(&self) -> bool {
        self.left.is_empty()
    }

    pub fn left(&self) -> impl Iterator<Item = &(Partition, Range<u64>)> {
        self.left.iter()
    }

    pub(super) fn push(&mut self, partition: Partition, offsets: Range<u64>) {
        if !offsets.is_empty() {
            self.left.push_back((partition, offsets));
        }
    }

    /// Takes up to `most` records of one partition off the front.
    pub(super) fn pop(&mut self, most: u64) -> Option<(Partition, Range<u64>)> {
        let (partition, offsets) = self.left.front_mut()?;
        let taken =
            (*partition, offsets.start..offsets.end.min(offsets.start.saturating_add(most)));
        offsets.start = taken.1.end;
        if offsets.is_empty() {
            self.left.pop_front();
        }
        Some(taken)
    }

    /// Books the stretch's records as processed, but for the last `unfinished`.
    fn book(&mut self, unfinished: u64, ledger: &mut Ledger) {
        while self.stretch > unfinished {
            let Some((partition, offsets)) = self.pop(self.stretch - unfinished) else { return };
            self.stretch -= offsets.end - offsets.start;
            ledger.process(partition, offsets);
        }
    }
}

impl Consumer {
    pub(super) fn begin_stretch(&mut self, env: &mut Env) {
        if let Some(workers) = self.launch.app.workers {
            return self.hand_off(env, workers);
        }
        let batch = &mut self.batch;
        (batch.stretch, batch.throws) = (0, false);
        for (partition, offsets) in &batch.left {
            let failure = env.logs.first_failure(self.group, *partition, offsets);
            batch.stretch += failure.unwrap_or(offsets.end) - offsets.start;
            if failure.is_some() {
                batch.throws = true;
                break;
            }
        }
        let records = batch.stretch + u64::from(batch.throws);
        let app = &self.launch.app;
        let takes = env.work(self.group, app, records, app.process * records) - env.now;
        let held_up = takes > app.process * records;
        batch.pace = if held_up { app.downstream_time(1) } else { app.process };
        if takes >= LONG_BATCH {
            env.tracer.cause = None;
            self.record_trouble(env, MemberEvent::LongBatch { records, takes });
        }
        self.wait_for(env, Wait::Batch, takes);
    }

    pub(super) fn finish_stretch(&mut self, env: &mut Env) {
        self.batch.book(0, &mut env.meters[self.group].ledger);
        if self.batch.throws
            && let Some((partition, offsets)) = self.batch.pop(1)
        {
            self.handle_failure(env, partition, offsets.start);
        }
    }

    /// Books the records that are done by now, for a crash or an observer in mid-batch.
    pub fn book_progress(&mut self, env: &mut Env) {
        let each = self.batch.pace;
        if self.wait != Wait::Batch || each == Time::ZERO {
            return;
        }
        let running = self.app_timer.deadline().map(|deadline| deadline - env.now);
        let time_left = self.faults.app_time_left.or(running).unwrap_or_default();
        let unfinished = time_left.0.div_ceil(each.0).saturating_sub(u64::from(self.batch.throws));
        self.batch.book(unfinished, &mut env.meters[self.group].ledger);
    }
}
