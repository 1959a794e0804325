//! Worker threads to which the application hands its records. Kafka knows nothing of them: once
//! `poll()` has returned a record, the next commit covers it.

use alloc::collections::VecDeque;
use core::ops::Range;

use super::Consumer;
use super::app::Wait;
use super::batch::Batch;
use crate::env::Env;
use crate::partition::Partition;
use crate::scenario::Workers;
use crate::time::Time;
use crate::trace::MemberEvent;

#[derive(Clone, Debug, Default)]
pub(crate) struct Pool {
    queue: Batch,
    /// Records that have a thread each, in the order that they will be done.
    running: VecDeque<(Time, (Partition, Range<u64>))>,
    busy_threads: u64,
    /// Records queued or running.
    pub backlog: u64,
}

impl Pool {
    pub fn unfinished(&self) -> impl Iterator<Item = &(Partition, Range<u64>)> {
        self.running.iter().map(|(_, records)| records).chain(self.queue.left())
    }

    pub fn bytes(&self) -> u64 {
        self.unfinished().size_hint().0 as u64 * 40
    }
}

impl Consumer {
    pub(super) fn hand_off(&mut self, env: &mut Env, workers: Workers) {
        while let Some((partition, offsets)) = self.batch.pop(u64::MAX) {
            self.pool.backlog += offsets.end - offsets.start;
            self.pool.queue.push(partition, offsets);
        }
        self.start_workers(env);
        self.await_pool(workers.threads + workers.queue);
    }

    /// Blocks the application thread until the backlog is down to `at_most`.
    pub(super) fn await_pool(&mut self, at_most: u64) {
        if self.pool.backlog > at_most {
            self.wait = Wait::Pool(at_most);
            self.app_timer.clear();
        }
    }

    fn start_workers(&mut self, env: &mut Env) {
        let (pool, app) = (&mut self.pool, &self.launch.app);
        let threads = app.workers.map_or(0, |workers| workers.threads);
        while pool.busy_threads < threads
            && let Some((partition, offsets)) = pool.queue.pop(threads - pool.busy_threads)
        {
            let records = offsets.end - offsets.start;
            pool.busy_threads += records;
            let done = env.work(self.group, app, records, app.process);
            pool.running.push_back((done, (partition, offsets)));
        }
        if let Some(&(done, _)) = pool.running.front() {
            self.pool_timer.set(&mut env.agenda, done.max(env.now));
        }
    }

    pub(super) fn handle_pool_timer(&mut self, env: &mut Env) {
        while let Some((_, (partition, mut offsets))) =
            self.pool.running.pop_front_if(|(done, _)| *done <= env.now)
        {
            self.pool.busy_threads -= offsets.end - offsets.start;
            self.pool.backlog -= offsets.end - offsets.start;
            while let Some(failed) = env.logs.first_failure(self.group, partition, &offsets) {
                env.meters[self.group].ledger.process(partition, offsets.start..failed);
                self.dispose_of_failure(env, partition, failed);
                offsets.start = failed + 1;
            }
            env.meters[self.group].ledger.process(partition, offsets);
        }
        self.start_workers(env);
        if matches!(self.wait, Wait::Pool(at_most) if self.pool.backlog <= at_most) {
            self.wait = Wait::Nothing;
            env.tracer.cause = self.last_event;
            self.nudge(env);
        }
    }

    pub(super) fn lose_pool(&mut self, env: &mut Env) {
        let Pool { backlog, .. } = core::mem::take(&mut self.pool);
        if backlog > 0 {
            self.record(env, MemberEvent::PoolLost(backlog));
        }
    }
}
