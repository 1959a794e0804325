//! The application thread: a plan of steps, some of which take time.

use alloc::rc::Rc;

use super::classic::Membership;
use super::incremental::Reconciler;
use super::{Consumer, Life};
use crate::env::Env;
use crate::partition::Partition;
use crate::protocol::{Joined, NO_GENERATION};
use crate::scenario::Source;
use crate::time::Time;
use crate::trace::{Callback, Exit, MemberEvent};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Step {
    /// Work through the batch, up to a record that throws.
    Process,
    CommitSync,
    CommitAsync,
    /// The auto-commit that `close()` makes.
    CommitOnClose,
    BeginClosing,
    Callback(Callback, Rc<[Partition]>),
    /// The rest of a callback that began with a commit.
    RunCallback(Callback, Rc<[Partition]>),
    /// Give up every partition before leaving (`onLeavePrepare`).
    LetGo,
    Leave,
    Sleep(Time),
    AwaitMetadata(Time),
    /// Answer the JoinGroup with this correlation number, now that the metadata has come.
    Sync(Rc<Joined>, u32),
    Resubscribe,
    /// Throw the closed consumer away, and make a new one.
    Reopen,
    Exit(Exit),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Wait {
    /// Ready for the next step.
    Nothing,
    /// Inside `poll()`, with nothing to do.
    InPoll,
    Batch,
    Callback(Callback, Rc<[Partition]>),
    /// Blocked on the commit with this correlation number.
    Commit(u32),
    /// Blocked until the worker pool holds no more than this many records.
    Pool(u64),
    Sleep,
    /// A leader is blocked on metadata.
    Metadata,
}

impl Wait {
    /// Whether the thread is doing network work.
    pub fn listens(&self) -> bool {
        matches!(self, Self::InPoll | Self::Commit(_))
    }
}

impl Consumer {
    /// Something changed that an application thread inside `poll()` would notice.
    pub fn nudge(&mut self, env: &mut Env) {
        if !self.is_running() || self.faults.holds_app() {
            return;
        }
        if self.wait == Wait::InPoll {
            self.wait = Wait::Nothing;
        }
        while self.wait == Wait::Nothing && self.is_running() {
            match self.plan.pop_front() {
                Some(step) => self.take(env, step),
                None => self.poll(env),
            }
        }
    }

    pub(super) fn handle_app_timer(&mut self, env: &mut Env) {
        env.tracer.cause = self.last_event;
        match core::mem::replace(&mut self.wait, Wait::Nothing) {
            Wait::Batch => self.finish_stretch(env),
            Wait::Callback(callback, partitions) => self.finish_callback(env, callback, partitions),
            Wait::Commit(_) => self.time_out_commit(env),
            Wait::Nothing | Wait::InPoll | Wait::Pool(_) | Wait::Sleep | Wait::Metadata => {}
        }
        self.nudge(env);
    }

    pub(super) fn wait_for(&mut self, env: &mut Env, wait: Wait, at_most: Time) {
        self.wait = wait;
        self.app_timer.set(&mut env.agenda, env.now + at_most);
    }

    fn take(&mut self, env: &mut Env, step: Step) {
        match step {
            Step::Process => self.begin_stretch(env),
            Step::CommitSync => self.commit_sync(env),
            Step::CommitAsync => self.commit_async(env),
            Step::CommitOnClose => self.commit_on_close(env),
            Step::BeginClosing => self.protocol().begin_closing(self),
            Step::Callback(callback, partitions) => self.begin_callback(env, callback, partitions),
            Step::RunCallback(callback, partitions) => self.run_callback(env, callback, partitions),
            Step::LetGo => self.let_go_to_leave(env),
            Step::Leave => self.protocol().leave(self, env),
            Step::Sleep(time) => self.wait_for(env, Wait::Sleep, time),
            Step::AwaitMetadata(time) => self.wait_for(env, Wait::Metadata, time),
            Step::Sync(joined, join) => self.resume_sync(env, &joined, join),
            Step::Resubscribe => {
                self.record(env, MemberEvent::Resubscribed);
                self.subscribe(env);
            }
            Step::Reopen => {
                self.membership = Membership::default();
                self.reconciler = Reconciler::default();
                self.metadata = env.logs.partition_counts().clone();
            }
            Step::Exit(_) if self.pool.backlog > 0 => {
                self.plan.push_front(step);
                self.await_pool(0);
            }
            Step::Exit(exit) => {
                self.record_trouble(env, MemberEvent::Exited(exit));
                self.end(env, Life::Exited(exit));
            }
        }
    }

    /// `subscribe()` alone does not join, whereas `assign()` takes effect at once.
    pub(super) fn subscribe(&mut self, env: &mut Env) {
        self.membership.cause = env.tracer.cause;
        self.next_auto_commit = env.now + self.launch.config.auto_commit_interval;
        self.schedule_metadata_refresh(env);
        if let Source::Assign(partitions) = &self.launch.app.clone().source {
            self.holdings.add(partitions, None);
            self.grant(env, partitions);
        }
    }

    /// Plans `close()`, which commits where `unsubscribe()` does not.
    pub(super) fn plan_close(&mut self) {
        self.plan.extend([Step::CommitOnClose, Step::BeginClosing, Step::LetGo, Step::Leave]);
    }

    pub(super) fn plan_exit(&mut self, exit: Exit) {
        self.plan_close();
        self.plan.push_back(Step::Exit(exit));
    }

    fn let_go_to_leave(&mut self, env: &mut Env) {
        let owned = self.owned();
        if !self.subscribes() {
            self.abandon_partitions(env);
        } else if !owned.is_empty() {
            self.release(env, &owned, true);
            let callback = self.protocol().parting_callback(self);
            self.begin_callback(env, callback, owned.into());
        }
    }

    fn begin_callback(&mut self, env: &mut Env, callback: Callback, partitions: Rc<[Partition]>) {
        let (_, generation) = self.protocol().identity(self);
        self.record(
            env,
            MemberEvent::CallbackBegan { callback, partitions: partitions.clone(), generation },
        );
        if callback != Callback::Assigned {
            self.release(env, &partitions, false);
        }
        if callback == Callback::Revoked && self.launch.app.commit_on_revoke {
            self.plan.push_front(Step::RunCallback(callback, partitions));
            self.commit_on_revoke(env);
        } else {
            self.run_callback(env, callback, partitions);
        }
    }

    fn run_callback(&mut self, env: &mut Env, callback: Callback, partitions: Rc<[Partition]>) {
        let each = if callback == Callback::Assigned {
            self.holdings.add(&partitions, None);
            self.launch.app.on_assign
        } else {
            self.holdings.remove(&partitions);
            self.launch.app.on_revoke
        };
        match each * partitions.len() as u64 {
            Time::ZERO => self.finish_callback(env, callback, partitions),
            takes => self.wait_for(env, Wait::Callback(callback, partitions), takes),
        }
    }

    fn finish_callback(&mut self, env: &mut Env, callback: Callback, partitions: Rc<[Partition]>) {
        let ended = MemberEvent::CallbackEnded { callback, partitions: partitions.clone() };
        self.record(env, ended);
        let (_, generation) = self.protocol().identity(self);
        if callback == Callback::Assigned && generation != NO_GENERATION {
            self.grant(env, &partitions);
        }
        self.protocol().callback_ended(self, env, callback);
    }
}
