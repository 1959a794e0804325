//! The client's belief about its place in the group, and how answers change it
//! (`AbstractCoordinator`).

use alloc::rc::Rc;

use crate::assignor::Assignor;
use crate::consumer::app::Step;
use crate::consumer::{Consumer, Founding};
use crate::env::Env;
use crate::partition::{Partition, TopicIndex};
use crate::protocol::{
    Api, ErrorCode, Header, JoinRequest, Joined, MemberId, NO_GENERATION, Request, Response,
    Subscription,
};
use crate::scenario::Source;
use crate::trace::{EventId, Exit};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MemberState {
    Unjoined,
    /// JoinGroup is out.
    Joining,
    /// SyncGroup is out.
    Syncing,
    Stable,
}

/// How far the present attempt to join has come.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Attempt {
    None,
    /// The JoinGroup or SyncGroup with this correlation number is unanswered.
    Waiting(u32),
    /// The assignment has come, and `poll()` has not acted on it.
    Assigned(Rc<[Partition]>),
}

/// What must happen before JoinGroup may go out (`onJoinPrepare`).
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Preparation {
    Commit,
    AwaitCommit(u32),
    LetGo,
    Done,
}

/// The topics that a leader assigned, and how many partitions it knew of in each.
pub(super) type Watched = Rc<[(TopicIndex, u32)]>;

#[derive(Clone, Debug)]
pub(crate) struct Membership {
    pub state: MemberState,
    pub member_id: Option<MemberId>,
    pub generation: i32,
    pub assignor: Option<Assignor>,
    pub rejoin_needed: bool,
    /// `close()` has ended the heartbeat thread.
    pub closing: bool,
    /// The latest event that moved the join along.
    pub cause: Option<EventId>,
    pub preparation: Preparation,
    pub attempt: Attempt,
    /// Only the leader watches.
    pub watched: Option<Watched>,
    pub remembered: Option<(Rc<[Partition]>, i32)>,
}

impl Default for Membership {
    fn default() -> Self {
        Self {
            state: MemberState::Unjoined,
            member_id: None,
            generation: NO_GENERATION,
            assignor: None,
            rejoin_needed: true,
            closing: false,
            cause: None,
            preparation: Preparation::Commit,
            attempt: Attempt::None,
            watched: None,
            remembered: None,
        }
    }
}

impl Membership {
    pub fn settle(&mut self, founding: &Founding, metadata: &[u32]) {
        (self.state, self.rejoin_needed) = (MemberState::Stable, false);
        (self.member_id, self.generation) = (Some(founding.id), founding.generation);
        self.assignor = founding.assignor;
        self.watched = founding.watched.as_ref().map(|topics| watch(topics, metadata));
        self.remember(&founding.partitions);
    }

    /// The heartbeat thread runs only in these states.
    pub fn heartbeats(&self) -> bool {
        !self.closing && matches!(self.state, MemberState::Syncing | MemberState::Stable)
    }

    pub fn mid_rebalance(&self) -> bool {
        matches!(self.state, MemberState::Joining | MemberState::Syncing)
    }

    pub fn wants_to_join(&self) -> bool {
        self.rejoin_needed || self.attempt != Attempt::None
    }

    /// Whether an answer is about the generation that the client is still in.
    pub fn still_is(&self, header: &Header) -> bool {
        (self.member_id, self.generation) == (header.member_id, header.generation)
    }

    pub fn request_rejoin(&mut self, cause: Option<EventId>) {
        if !self.rejoin_needed {
            (self.rejoin_needed, self.cause) = (true, cause);
        }
    }

    pub fn forget(&mut self, keep_member_id: bool, cause: Option<EventId>) {
        (self.state, self.generation) = (MemberState::Unjoined, NO_GENERATION);
        self.member_id = self.member_id.filter(|_| keep_member_id);
        (self.rejoin_needed, self.cause) = (true, cause);
        if self.preparation == Preparation::Done {
            self.preparation = Preparation::Commit;
        }
    }

    pub fn remember(&mut self, partitions: &Rc<[Partition]>) {
        if self.assignor == Some(Assignor::Sticky) {
            self.remembered = Some((partitions.clone(), self.generation));
        }
    }
}

pub(super) fn watch(topics: &[TopicIndex], metadata: &[u32]) -> Watched {
    topics.iter().map(|&topic| (topic, metadata[topic])).collect()
}

impl Consumer {
    /// `None` for a consumer that uses `assign()`.
    pub fn join_request(&self) -> Option<Rc<JoinRequest>> {
        let Source::Subscribe(topics) = &self.launch.app.source else { return None };
        let config = &self.launch.config;
        Some(Rc::new(JoinRequest {
            session_timeout: config.session_timeout,
            rebalance_timeout: config.max_poll_interval,
            subscription: Subscription {
                assignors: config.assignors.clone(),
                topics: topics.clone(),
                owned: self.owned(),
                generation: self.membership.generation,
                remembered: self.membership.remembered.clone(),
            },
        }))
    }

    pub(super) fn send_join(&mut self, env: &mut Env) {
        let Some(join) = self.join_request() else { return };
        self.membership.state = MemberState::Joining;
        self.membership.attempt = Attempt::Waiting(self.send(env, Request::JoinGroup(join), false));
    }

    pub(super) fn handle_join_answer(
        &mut self,
        env: &mut Env,
        header: &Header,
        response: Response,
    ) {
        if self.membership.attempt != Attempt::Waiting(header.correlation) {
            return;
        }
        let membership = &mut self.membership;
        (membership.attempt, membership.cause) = (Attempt::None, env.tracer.cause);
        match response {
            Response::MemberIdRequired(id) => membership.member_id = Some(id),
            Response::Joined(joined) if membership.state == MemberState::Joining => {
                membership.state = MemberState::Syncing;
                (membership.member_id, membership.generation) =
                    (Some(joined.member_id), joined.generation);
                membership.assignor = Some(joined.assignor);
                self.restart_heartbeats(env);
                self.membership.attempt = Attempt::Waiting(header.correlation);
                match self.wait_for_metadata(env, &joined) {
                    Some(wait) => {
                        self.plan.push_front(Step::Sync(joined, header.correlation));
                        self.plan.push_front(Step::AwaitMetadata(wait));
                    }
                    None => self.send_sync(env, &joined),
                }
            }
            Response::Synced(partitions) if membership.state == MemberState::Syncing => {
                (membership.state, membership.rejoin_needed) = (MemberState::Stable, false);
                membership.attempt = Attempt::Assigned(partitions);
            }
            Response::Error(api, error) => self.handle_join_error(env, header, api, error),
            _ => {}
        }
    }

    fn send_sync(&mut self, env: &mut Env, joined: &Joined) {
        let assignments = self.lead(env, joined);
        let sync = self.send(env, Request::SyncGroup(assignments), false);
        self.membership.attempt = Attempt::Waiting(sync);
    }

    /// The leader has its metadata, unless it lost its place or its connection while it waited.
    pub fn resume_sync(&mut self, env: &mut Env, joined: &Joined, join: u32) {
        if self.membership.attempt != Attempt::Waiting(join) {
            return;
        }
        self.membership.attempt = Attempt::None;
        if self.membership.state == MemberState::Syncing {
            env.tracer.cause = self.membership.cause;
            self.metadata = env.logs.partition_counts().clone();
            self.send_sync(env, joined);
        }
    }

    fn handle_join_error(&mut self, env: &mut Env, header: &Header, api: Api, error: ErrorCode) {
        match error {
            ErrorCode::RebalanceInProgress | ErrorCode::MemberIdRequired => {}
            ErrorCode::UnknownMemberId | ErrorCode::IllegalGeneration => {
                if api == Api::JoinGroup || self.membership.still_is(header) {
                    self.lose_place(env, error);
                }
            }
            _ => self.fail(env, Exit::Refused(error)),
        }
    }

    /// Acts on an answer that says that the client is not who it thinks it is.
    pub(super) fn lose_place(&mut self, env: &mut Env, error: ErrorCode) {
        self.membership.forget(error == ErrorCode::IllegalGeneration, env.tracer.cause);
        if error == ErrorCode::FencedInstanceId {
            self.fail(env, Exit::Refused(error));
        }
    }

    /// `maybeLeaveGroup`. A static member goes quietly, so that its place is kept.
    pub(super) fn leave(&mut self, env: &mut Env) -> bool {
        let membership = &self.membership;
        let tells = self.launch.instance_id.is_none()
            && membership.state != MemberState::Unjoined
            && membership.member_id.is_some();
        if tells {
            self.send(env, Request::LeaveGroup, false);
        }
        self.membership.forget(false, env.tracer.cause);
        tells
    }
}
