//! Membership under the classic protocol (`ClassicKafkaConsumer`): JoinGroup, SyncGroup, Heartbeat
//! and LeaveGroup.

mod heartbeat;
mod leader;
mod membership;
mod rejoin;

pub(crate) use self::leader::{compute_assignments, group_topics};
pub(super) use self::membership::Membership;
use self::membership::{Attempt, MemberState, Preparation};
use super::protocol::{Polling, Protocol};
use super::{Consumer, Founding};
use crate::env::Env;
use crate::protocol::{Api, ErrorCode, Exception, Header, MemberId, NO_GENERATION, Response};
use crate::snapshot::Activity;
use crate::trace::{Callback, Exit};

pub(super) struct Classic;

impl Protocol for Classic {
    fn settle(&self, consumer: &mut Consumer, founding: &Founding) {
        consumer.membership.settle(founding, &consumer.metadata);
    }

    fn identity(&self, consumer: &Consumer) -> (Option<MemberId>, i32) {
        (consumer.membership.member_id, consumer.membership.generation)
    }

    fn activity(&self, consumer: &Consumer) -> Activity {
        match consumer.membership.state {
            MemberState::Unjoined if !consumer.batch.is_empty() => Activity::Outside,
            MemberState::Unjoined | MemberState::Joining => Activity::Joining,
            MemberState::Syncing => Activity::Syncing,
            MemberState::Stable if consumer.membership.rejoin_needed => Activity::AboutToRejoin,
            MemberState::Stable => Activity::Reading,
        }
    }

    fn heartbeats(&self, consumer: &Consumer) -> bool {
        consumer.membership.heartbeats()
    }

    fn listens(&self, consumer: &Consumer) -> bool {
        consumer.membership.heartbeats()
    }

    fn poll(&self, consumer: &mut Consumer, env: &mut Env) -> Polling {
        consumer.notice_growth(env);
        if !consumer.subscribes() || !consumer.membership.wants_to_join() {
            return Polling::Steady;
        }
        consumer.advance_join(env);
        // An eager member stops fetching as soon as it knows that it will revoke.
        if consumer.launch.config.is_cooperative() {
            Polling::Rebalancing
        } else {
            Polling::Stopped
        }
    }

    fn handle_heartbeat_timer(&self, consumer: &mut Consumer, env: &mut Env) {
        consumer.handle_heartbeat_timer(env);
    }

    fn handle_answer(
        &self,
        consumer: &mut Consumer,
        env: &mut Env,
        header: &Header,
        response: Response,
    ) {
        match response.api() {
            Api::Heartbeat => consumer.handle_heartbeat_answer(env, header, &response),
            _ => consumer.handle_join_answer(env, header, response),
        }
    }

    fn callback_ended(&self, consumer: &mut Consumer, _: &mut Env, _: Callback) {
        consumer.membership.cause = consumer.last_event;
    }

    fn reconnected(&self, consumer: &mut Consumer, env: &mut Env) {
        let membership = &mut consumer.membership;
        if let Attempt::Waiting(_) = membership.attempt {
            (membership.attempt, membership.cause) = (Attempt::None, env.tracer.cause);
        }
        if let Preparation::AwaitCommit(_) = membership.preparation {
            membership.preparation = Preparation::Commit;
        }
    }

    fn may_commit(&self, consumer: &Consumer) -> Result<(), Exception> {
        if !consumer.subscribes() || consumer.membership.state == MemberState::Stable {
            Ok(())
        } else if consumer.membership.mid_rebalance() {
            Err(Exception::RebalanceInProgress)
        } else {
            Err(Exception::CommitFailed)
        }
    }

    fn handle_commit_answer(
        &self,
        consumer: &mut Consumer,
        env: &mut Env,
        header: &Header,
        error: Option<ErrorCode>,
    ) -> Option<Exception> {
        if consumer.membership.preparation == Preparation::AwaitCommit(header.correlation) {
            consumer.membership.preparation = Preparation::LetGo;
            consumer.membership.cause = env.tracer.cause;
        }
        let error = error?;
        let current = consumer.membership.still_is(header);
        let exception = match error {
            ErrorCode::RebalanceInProgress => {
                consumer.membership.request_rejoin(env.tracer.cause);
                Exception::RebalanceInProgress
            }
            _ if !current && consumer.membership.state == MemberState::Joining => {
                Exception::RebalanceInProgress
            }
            _ => Exception::CommitFailed,
        };
        match error {
            // Unlike a heartbeat's, this answer leaves the generation alone, so close() revokes.
            ErrorCode::FencedInstanceId if current => consumer.fail(env, Exit::Refused(error)),
            ErrorCode::UnknownMemberId | ErrorCode::IllegalGeneration if current => {
                consumer.lose_place(env, error);
            }
            _ => {}
        }
        Some(exception)
    }

    fn begin_closing(&self, consumer: &mut Consumer) {
        consumer.membership.closing = true;
    }

    fn parting_callback(&self, consumer: &Consumer) -> Callback {
        let membership = &consumer.membership;
        let lost = membership.generation == NO_GENERATION || membership.mid_rebalance();
        if lost { Callback::Lost } else { Callback::Revoked }
    }

    fn leave(&self, consumer: &mut Consumer, env: &mut Env) {
        consumer.leave(env);
        consumer.membership.attempt = Attempt::None;
    }

    fn drop_out(&self, consumer: &mut Consumer, env: &mut Env) -> bool {
        consumer.leave(env)
    }
}
