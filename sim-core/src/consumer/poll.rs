//! One call of `poll()`: rejoin if need be, auto-commit, and fetch (`ConsumerCoordinator`).

use super::app::{Step, Wait};
use super::protocol::Polling;
use super::{Consumer, Life};
use crate::env::Env;
use crate::log::TICK;
use crate::scenario::CommitStyle;
use crate::time::Time;
use crate::trace::{Exit, MemberEvent};

impl Consumer {
    /// Leaves the thread with a plan, or waiting inside `poll()`.
    pub(super) fn poll(&mut self, env: &mut Env) {
        // A consumer that is closing must not act on a JoinGroup answer that waits unread.
        if self.life == Life::Running {
            self.take_answers(env);
            self.restart_poll_deadline(env);
        }
        let stop = (self.life == Life::AskedToStop).then_some(Exit::Stopped);
        if let Some(exit) = self.fatal.or(stop) {
            env.tracer.cause = self.last_event;
            return self.plan_exit(exit);
        }
        let polling = self.protocol().poll(self, env);
        if !self.plan.is_empty() {
            return;
        }
        let (fetches, joining) = (polling != Polling::Stopped, polling != Polling::Steady);
        if !joining {
            self.auto_commit_if_due(env);
        }
        if fetches && self.fetch(env) {
            self.plan_batch();
        } else if self.fatal.is_none() {
            self.idle(env, fetches, joining);
        }
    }

    pub(super) fn restart_poll_deadline(&mut self, env: &mut Env) {
        self.poll_deadline.set(&mut env.agenda, env.now + self.launch.config.max_poll_interval);
    }

    /// An idle application calls `poll()` over and over, so its deadline never comes nearer.
    pub(super) fn keeps_polling(&self) -> bool {
        self.wait == Wait::InPoll && !self.faults.holds_app()
    }

    pub(super) fn handle_poll_deadline(&mut self, env: &mut Env) {
        if !self.keeps_polling() {
            self.miss_poll_deadline(env);
        }
    }

    /// The batch is not interrupted: the application finds out when it next commits or polls.
    pub(super) fn miss_poll_deadline(&mut self, env: &mut Env) {
        if !self.protocol().heartbeats(self) {
            return;
        }
        env.tracer.cause = env.troubles[self.process];
        self.record_trouble(env, MemberEvent::MissedPollDeadline);
        if self.protocol().drop_out(self, env) {
            env.meters[self.group].evictions += 1;
        }
        self.release(env, &self.owned(), true);
    }

    pub(super) fn plan_batch(&mut self) {
        let manual = (!self.launch.config.auto_commit).then_some(self.launch.app.commit);
        match manual {
            None => self.plan.push_back(Step::Process),
            Some(CommitStyle::Sync) => self.plan.extend([Step::Process, Step::CommitSync]),
            Some(CommitStyle::Async) => self.plan.extend([Step::Process, Step::CommitAsync]),
            Some(CommitStyle::Before) => self.plan.extend([Step::CommitSync, Step::Process]),
        }
    }

    /// Waits for the next record or the next auto-commit. An answer ends the wait too.
    fn idle(&mut self, env: &mut Env, fetches: bool, joining: bool) {
        self.wait = Wait::InPoll;
        let commit = (self.launch.config.auto_commit && !joining).then_some(self.next_auto_commit);
        let record = if fetches && !self.faults.isolated() {
            let read_until = if joining { env.now } else { self.skip_ahead(env) };
            self.holdings.next_arrival(&env.logs, read_until)
        } else {
            None
        };
        match commit.into_iter().chain(record).chain(self.reconciler.looks_up_at).min() {
            Some(at) => self.app_timer.set(&mut env.agenda, at),
            None => self.app_timer.clear(),
        }
    }

    /// While every tick's records are done before the next tick, and nothing can interfere, the
    /// batches in between need not be played one by one. Gives the time read up to.
    fn skip_ahead(&mut self, env: &mut Env) -> Time {
        let config = &self.launch.config;
        let timers = [self.heartbeat_timer.deadline(), self.metadata_timer.deadline()];
        let quiet_until = timers.into_iter().flatten().fold(env.undisturbed_until, Time::min);
        let until = quiet_until.min(self.next_auto_commit) - TICK;
        let plain = self.launch.app.workers.is_none() && self.launch.app.downstream.is_none();
        if until < env.now + TICK || self.unanswered > 0 || !config.auto_commit || !plain {
            return env.now;
        }
        let busiest = self.holdings.busiest_tick(&env.logs);
        let keeps_up = busiest <= u64::from(config.max_poll_records)
            && self.launch.app.process * busiest < TICK.min(config.max_poll_interval);
        if !keeps_up {
            return env.now;
        }
        self.holdings.read_through(&env.logs, until, &mut env.meters[self.group].ledger);
        until
    }
}
