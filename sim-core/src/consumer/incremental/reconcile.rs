//! What `poll()` does about an assignment: stop fetching what goes, auto-commit, revoke, assign and
//! acknowledge. The partitions that stay are read throughout.

use core::mem::take;

use super::{Stage, Standing};
use crate::consumer::Consumer;
use crate::consumer::app::Step;
use crate::consumer::protocol::Polling;
use crate::env::Env;
use crate::partition::{Partition, difference};
use crate::time::Time;
use crate::trace::{Callback, Exit};

/// The default `retry.backoff.ms`.
const BACKOFF: Time = Time::from_millis(100);

impl Consumer {
    pub(super) fn poll_membership(&mut self, env: &mut Env) -> Polling {
        let standing = self.reconciler.standing;
        if standing == Standing::Member && !self.reconciler.is_reconciling() {
            return Polling::Steady;
        }
        env.tracer.cause = self.reconciler.cause.or(self.last_event);
        let owned = self.owned();
        match standing {
            Standing::Member => self.reconcile(env),
            _ if !owned.is_empty() => {
                self.plan.push_back(Step::Callback(Callback::Lost, owned.into()))
            }
            Standing::Fatal(error) => self.plan_exit(Exit::Refused(error)),
            Standing::Unsubscribed | Standing::Out => self.join(env),
        }
        Polling::Rebalancing
    }

    /// Goes through the stages until one has to wait.
    fn reconcile(&mut self, env: &mut Env) {
        while self.plan.is_empty() {
            // The background thread asks for each callback a moment after `poll()` has looked for
            // one. If records are waiting, that `poll()` returns them, and the next one calls back.
            if take(&mut self.reconciler.yields) && self.fetch(env) {
                return self.plan_batch();
            }
            let (owned, underway) = (self.owned(), self.reconciler.underway.clone());
            let needs_poll = match self.reconciler.stage {
                Stage::Idle => self.reconciler.target_is_new && self.poll_must_take_up(&owned),
                Stage::Revoke => !difference(&owned, &underway).is_empty(),
                Stage::Assign => true,
                Stage::Commit | Stage::AwaitCommit(_) | Stage::InCallback => false,
            };
            if needs_poll && self.sleeps_on(env) {
                return;
            }
            self.reconciler.stage = match self.reconciler.stage {
                Stage::Idle if self.reconciler.target_is_new => self.take_up_target(),
                Stage::Commit => {
                    self.auto_commit(env, false).map_or(Stage::Revoke, Stage::AwaitCommit)
                }
                Stage::Revoke => match difference(&owned, &underway) {
                    revoked if revoked.is_empty() => Stage::Assign,
                    revoked => self.call_back(Step::Callback(Callback::Revoked, revoked.into())),
                },
                Stage::Assign => self.call_back(Step::Callback(
                    Callback::Assigned,
                    difference(&underway, &owned).into(),
                )),
                Stage::Idle | Stage::AwaitCommit(_) | Stage::InCallback => return,
            };
        }
    }

    /// The background thread starts by itself only if there is nothing to commit or to revoke.
    fn poll_must_take_up(&self, owned: &[Partition]) -> bool {
        let target = self.reconciler.target.as_deref().unwrap_or_default();
        self.launch.config.auto_commit || !difference(owned, target).is_empty()
    }

    /// Nothing wakes a `poll()` that waits for records. It looks up when they come, when a heartbeat
    /// is due, and otherwise after `retry.backoff.ms` (`AsyncKafkaConsumer.pollForFetches`).
    fn sleeps_on(&mut self, env: &mut Env) -> bool {
        let until = self.reconciler.looks_up_at.unwrap_or_else(|| {
            // An assignment comes at any point of a wait, whereas a later stage begins one.
            let left = match self.reconciler.stage {
                Stage::Idle => env.network.draw(self.process, BACKOFF),
                _ => BACKOFF,
            };
            self.heartbeat_timer.deadline().into_iter().fold(env.now + left, Time::min)
        });
        let has_records = !self.faults.isolated() && self.holdings.has_unread(&env.logs, env.now);
        let sleeps = env.now < until && !has_records;
        self.reconciler.looks_up_at = sleeps.then_some(until);
        sleeps
    }

    fn take_up_target(&mut self) -> Stage {
        let owned = self.owned();
        let reconciler = &mut self.reconciler;
        reconciler.target_is_new = false;
        reconciler.underway = reconciler.target.clone().unwrap_or_default();
        self.holdings.part_with_all_but(&reconciler.underway);
        let revokes = !difference(&owned, &reconciler.underway).is_empty();
        reconciler.yields = revokes && !self.launch.config.auto_commit;
        Stage::Commit
    }

    fn call_back(&mut self, callback: Step) -> Stage {
        self.plan.push_back(callback);
        Stage::InCallback
    }

    pub(super) fn continue_after(&mut self, env: &mut Env, callback: Callback) {
        let reconciler = &mut self.reconciler;
        reconciler.cause = self.last_event;
        if reconciler.stage != Stage::InCallback {
            return;
        }
        if callback == Callback::Revoked {
            (reconciler.stage, reconciler.yields) = (Stage::Assign, true);
            return;
        }
        (reconciler.stage, reconciler.current) = (Stage::Idle, Some(reconciler.underway.clone()));
        reconciler.target_is_new = reconciler.target != reconciler.current;
        self.next_auto_commit = env.now + self.launch.config.auto_commit_interval;
        self.acknowledge(env);
    }
}
