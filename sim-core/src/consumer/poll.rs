//! One call of `poll()`: rejoin if need be, auto-commit, and fetch (`ConsumerCoordinator`).

use alloc::rc::Rc;
use alloc::vec::Vec;

use super::app::{Step, Wait};
use super::membership::{Attempt, MemberState, Preparation};
use super::{Consumer, Life};
use crate::env::Env;
use crate::log::TICK;
use crate::partition::Partition;
use crate::protocol::NO_GENERATION;
use crate::scenario::{CommitStyle, Source};
use crate::time::Time;
use crate::trace::{Callback, Exit};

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
        self.notice_growth(env);
        let joining = self.subscribes() && self.membership.wants_to_join();
        if joining {
            self.advance_join(env);
            if !self.plan.is_empty() {
                return;
            }
        } else {
            self.auto_commit_if_due(env);
        }
        // An eager member stops fetching as soon as it knows that it will revoke.
        let fetches = !joining || self.launch.config.is_cooperative();
        if fetches && self.fetch(env) {
            self.plan_batch();
        } else {
            self.idle(env, fetches, joining);
        }
    }

    fn advance_join(&mut self, env: &mut Env) {
        env.tracer.cause = self.membership.cause;
        match &self.membership.attempt {
            Attempt::Waiting(_) => return,
            Attempt::Assigned(partitions) if self.membership.state == MemberState::Stable => {
                return self.adopt(env, partitions.clone());
            }
            Attempt::Assigned(_) | Attempt::None => self.membership.attempt = Attempt::None,
        }
        if self.membership.preparation == Preparation::Commit {
            let commit = self.auto_commit(env, false);
            self.membership.preparation =
                commit.map_or(Preparation::LetGo, Preparation::AwaitCommit);
        }
        if self.membership.preparation == Preparation::LetGo {
            self.membership.preparation = Preparation::Done;
            self.membership.watched = None;
            self.parked_until = self.parked_fetch_limit(env, env.now);
            self.plan_letting_go();
        }
        if self.membership.preparation == Preparation::Done && self.plan.is_empty() {
            self.send_join(env);
        }
    }

    /// The one difference between the protocols before JoinGroup (KIP-429).
    fn plan_letting_go(&mut self) {
        let owned: Rc<[Partition]> = self.owned().into();
        if self.membership.generation == NO_GENERATION {
            if !owned.is_empty() {
                self.plan.push_back(Step::Callback(Callback::Lost, owned));
            }
        } else if !self.launch.config.is_cooperative() {
            self.plan.push_back(Step::Callback(Callback::Revoked, owned));
        }
    }

    /// `onJoinComplete`. Nothing is auto-committed before this revocation.
    fn adopt(&mut self, env: &mut Env, assigned: Rc<[Partition]>) {
        let owned = self.owned();
        let revoked = difference(&owned, &assigned);
        self.membership.attempt = Attempt::None;
        self.membership.preparation = Preparation::Commit;
        // A static member inherits its predecessor's assignment, whatever it subscribes to.
        if let Source::Subscribe(topics) = &self.launch.app.source
            && assigned.iter().any(|partition| !topics.contains(&partition.topic))
        {
            self.membership.request_rejoin(env.tracer.cause);
            return self.advance_join(env);
        }
        self.membership.remember(&assigned);
        self.next_auto_commit = env.now + self.launch.config.auto_commit_interval;
        if !revoked.is_empty() {
            self.plan.push_back(Step::Callback(Callback::Revoked, revoked.into()));
            self.membership.request_rejoin(env.tracer.cause);
        }
        self.plan
            .push_back(Step::Callback(Callback::Assigned, difference(&assigned, &owned).into()));
    }

    fn plan_batch(&mut self) {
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
        match commit.into_iter().chain(record).min() {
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
        if until < env.now + TICK || self.unanswered > 0 || !config.auto_commit {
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

/// Both are sorted.
fn difference(these: &[Partition], not: &[Partition]) -> Vec<Partition> {
    these.iter().copied().filter(|partition| not.binary_search(partition).is_err()).collect()
}
