//! What `poll()` does before JoinGroup and after SyncGroup (`ConsumerCoordinator`).

use alloc::rc::Rc;

use super::membership::{Attempt, MemberState, Preparation};
use crate::consumer::Consumer;
use crate::consumer::app::Step;
use crate::env::Env;
use crate::partition::{Partition, difference};
use crate::protocol::NO_GENERATION;
use crate::scenario::Source;
use crate::trace::Callback;

impl Consumer {
    pub(super) fn advance_join(&mut self, env: &mut Env) {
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
}
