//! Membership under the consumer protocol (KIP-848, `AsyncKafkaConsumer`). The background thread
//! hears of assignments (`heartbeat`), and `poll()` acts on them (`reconcile`).

mod heartbeat;
mod reconcile;

use alloc::rc::Rc;

use super::protocol::{Polling, Protocol};
use super::{Consumer, Founding};
use crate::env::Env;
use crate::partition::Partition;
use crate::protocol::{ErrorCode, Exception, Header, MemberId, NO_GENERATION, Response};
use crate::snapshot::Activity;
use crate::time::Time;
use crate::trace::{Callback, EventId};

/// Kafka's `MemberState`, without the states that last only until the next heartbeat goes out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Standing {
    #[default]
    Unsubscribed,
    /// Its heartbeats have epoch 0 until one is answered.
    Member,
    /// FENCED or STALE: it joins again once `poll()` has told the application what was lost.
    Out,
    Fatal(ErrorCode),
}

/// How far it has come with an assignment. Each stage waits for a `poll()`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Stage {
    #[default]
    Idle,
    Commit,
    AwaitCommit(u32),
    Revoke,
    Assign,
    InCallback,
}

/// `AbstractMembershipManager`.
#[derive(Clone, Debug, Default)]
pub(super) struct Reconciler {
    standing: Standing,
    /// The client makes it up, and keeps it for life.
    member_id: Option<MemberId>,
    epoch: i32,
    closing: bool,
    /// The latest event that moved things along.
    cause: Option<EventId>,

    /// The coordinator's latest assignment, and whether it has yet to be taken up.
    target: Option<Rc<[Partition]>>,
    target_is_new: bool,
    /// The assignment that `stage` is about, and the last that was carried through.
    underway: Rc<[Partition]>,
    current: Option<Rc<[Partition]>>,
    stage: Stage,
    /// The stage was reached inside the present `poll()`, which returns any records first.
    yields: bool,
    /// When an idle `poll()` will look up, and so get on with the stage.
    pub looks_up_at: Option<Time>,

    /// As the coordinator last said.
    interval: Option<Time>,
    in_flight: Option<u32>,
    /// A heartbeat is due as soon as none is in flight.
    due: bool,
    /// What the coordinator has not been told yet.
    owes_terms: bool,
    owes_owned: bool,
}

pub(super) struct Incremental;

impl Protocol for Incremental {
    fn settle(&self, consumer: &mut Consumer, founding: &Founding) {
        consumer.reconciler = Reconciler {
            standing: Standing::Member,
            member_id: Some(founding.id),
            epoch: founding.generation,
            target: Some(founding.partitions.clone()),
            current: Some(founding.partitions.clone()),
            interval: Some(founding.interval),
            ..Reconciler::default()
        };
    }

    fn identity(&self, consumer: &Consumer) -> (Option<MemberId>, i32) {
        let Reconciler { member_id, epoch, .. } = consumer.reconciler;
        (member_id, if epoch > 0 { epoch } else { NO_GENERATION })
    }

    fn activity(&self, consumer: &Consumer) -> Activity {
        let reconciler = &consumer.reconciler;
        match reconciler.standing {
            Standing::Member if reconciler.is_reconciling() => Activity::Reconciling,
            Standing::Member if reconciler.epoch > 0 => Activity::Reading,
            Standing::Out | Standing::Fatal(_) if !consumer.batch.is_empty() => Activity::Outside,
            _ => Activity::Joining,
        }
    }

    fn heartbeats(&self, consumer: &Consumer) -> bool {
        consumer.reconciler.standing == Standing::Member
    }

    fn listens(&self, _: &Consumer) -> bool {
        true
    }

    fn poll(&self, consumer: &mut Consumer, env: &mut Env) -> Polling {
        consumer.poll_membership(env)
    }

    fn handle_heartbeat_timer(&self, consumer: &mut Consumer, env: &mut Env) {
        consumer.beat_soon(env);
    }

    fn handle_answer(
        &self,
        consumer: &mut Consumer,
        env: &mut Env,
        header: &Header,
        response: Response,
    ) {
        consumer.handle_directions(env, header, response);
    }

    fn callback_ended(&self, consumer: &mut Consumer, env: &mut Env, callback: Callback) {
        consumer.continue_after(env, callback);
    }

    fn reconnected(&self, consumer: &mut Consumer, _: &mut Env) {
        let reconciler = &mut consumer.reconciler;
        if reconciler.in_flight.take().is_some() {
            (reconciler.owes_terms, reconciler.owes_owned) = (true, true);
        }
        if let Stage::AwaitCommit(_) = reconciler.stage {
            reconciler.stage = Stage::Commit;
        }
    }

    /// This client leaves it to the coordinator to refuse a commit.
    fn may_commit(&self, _: &Consumer) -> Result<(), Exception> {
        Ok(())
    }

    fn handle_commit_answer(
        &self,
        consumer: &mut Consumer,
        env: &mut Env,
        header: &Header,
        error: Option<ErrorCode>,
    ) -> Option<Exception> {
        let reconciler = &mut consumer.reconciler;
        if reconciler.stage == Stage::AwaitCommit(header.correlation) {
            (reconciler.stage, reconciler.cause) = (Stage::Revoke, env.tracer.cause);
        }
        error.map(|_| Exception::CommitFailed)
    }

    fn begin_closing(&self, consumer: &mut Consumer) {
        consumer.reconciler.closing = true;
    }

    /// `close()` goes by the last epoch that it had, so it revokes even what it has lost.
    fn parting_callback(&self, consumer: &Consumer) -> Callback {
        let reconciler = &consumer.reconciler;
        if reconciler.closing || reconciler.epoch > 0 { Callback::Revoked } else { Callback::Lost }
    }

    fn leave(&self, consumer: &mut Consumer, env: &mut Env) {
        consumer.send_leave(env);
        consumer.reconciler.forget(Standing::Unsubscribed, None);
    }

    fn drop_out(&self, consumer: &mut Consumer, env: &mut Env) -> bool {
        consumer.send_leave(env);
        consumer.reconciler.forget(Standing::Out, env.tracer.cause);
        consumer.launch.instance_id.is_none()
    }
}

impl Reconciler {
    fn is_reconciling(&self) -> bool {
        self.target_is_new || self.stage != Stage::Idle
    }

    /// Drops the epoch, the assignment, and any reconciliation that is under way.
    fn forget(&mut self, standing: Standing, cause: Option<EventId>) {
        let Self { member_id, interval, closing, .. } = *self;
        *self = Self { standing, member_id, interval, closing, cause, ..Self::default() };
    }
}
