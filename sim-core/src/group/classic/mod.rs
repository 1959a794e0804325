//! A group under the classic protocol. Its coordinator may hold the answers to JoinGroup and
//! SyncGroup.

mod join;
mod migration;
mod rebalance;
mod roster;

use alloc::rc::Rc;
use alloc::vec::Vec;

use self::roster::Roster;
use super::Outcome;
use crate::agenda::{CoordinatorTimer, Timer, Wakeup};
use crate::assignor::Assignor;
use crate::env::Env;
use crate::partition::{Partition, TopicIndex};
use crate::protocol::{Api, ErrorCode, Header, MemberId, NO_GENERATION, Request, Response};
use crate::scenario::{BrokerConfig, GroupIndex};
use crate::snapshot::{GroupView, SeatView};
use crate::time::Time;
use crate::trace::{EventId, GroupEvent, GroupState, Removal, What};

/// The wait of a group that has just left Empty (`group.initial.rebalance.delay.ms`).
#[derive(Clone, Copy, Debug)]
struct InitialDelay {
    window: Time,
    remaining: Time,
    newcomer: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct ClassicGroup {
    index: GroupIndex,
    config: Rc<BrokerConfig>,
    pub state: GroupState,
    pub generation: i32,
    pub assignor: Option<Assignor>,
    pub roster: Roster,
    initial_delay: Option<InitialDelay>,
    join_timer: Timer,
    sync_timer: Timer,
    /// The event that brought the present state.
    pub entered: Option<EventId>,
    entered_at: Option<Time>,
}

impl ClassicGroup {
    pub fn new(index: GroupIndex, config: Rc<BrokerConfig>) -> Self {
        Self {
            index,
            config,
            state: GroupState::Empty,
            generation: 0,
            assignor: None,
            roster: Roster::default(),
            initial_delay: None,
            join_timer: Timer::new(Wakeup::Coordinator(index, CoordinatorTimer::Join)),
            sync_timer: Timer::new(Wakeup::Coordinator(index, CoordinatorTimer::Sync)),
            entered: None,
            entered_at: None,
        }
    }

    pub fn handle_request(
        &mut self,
        env: &mut Env,
        header: Header,
        instance_id: Option<Rc<str>>,
        request: Request,
    ) -> Outcome {
        let instance = instance_id.as_deref();
        match request {
            Request::JoinGroup(join) => self.handle_join(env, header, instance_id, join),
            Request::SyncGroup(assignments) => {
                self.handle_sync(env, header, instance, &assignments)
            }
            Request::Heartbeat => self.handle_heartbeat(env, &header, instance),
            Request::LeaveGroup => self.handle_leave(env, &header),
            Request::ConsumerGroupHeartbeat(_) => Err(ErrorCode::GroupIdNotFound),
            _ => Err(ErrorCode::UnknownMemberId),
        }
    }

    /// What DescribeGroups tells, which is nothing in the middle of a rebalance.
    pub fn assignments(&self) -> Vec<(MemberId, Rc<[Partition]>)> {
        let seats = self.roster.seats.iter().filter(|_| self.state == GroupState::Stable);
        seats.map(|(&id, seat)| (id, seat.assignment.clone())).collect()
    }

    /// `ClassicGroup.offsetExpirationCondition`. A group that only commits never changes state.
    pub fn unused_since(&self, topic: TopicIndex, committed: Time) -> Option<Time> {
        let mut topics = self.roster.seats.values().flat_map(|seat| &seat.join.subscription.topics);
        match self.state {
            GroupState::Empty => Some(self.entered_at.unwrap_or(committed)),
            GroupState::Stable if !topics.any(|&other| other == topic) => Some(committed),
            _ => None,
        }
    }

    pub fn handle_timer(&mut self, env: &mut Env, timer: CoordinatorTimer) {
        env.tracer.cause = self.entered;
        match timer {
            CoordinatorTimer::Session(id) => self.handle_session_timer(env, id),
            CoordinatorTimer::Join if self.join_timer.fire(&mut env.agenda, env.now) => {
                self.handle_join_deadline(env);
            }
            CoordinatorTimer::Sync if self.sync_timer.fire(&mut env.agenda, env.now) => {
                self.handle_sync_deadline(env);
            }
            _ => {}
        }
    }

    fn handle_heartbeat(
        &mut self,
        env: &mut Env,
        header: &Header,
        instance: Option<&str>,
    ) -> Outcome {
        let id = self.validate(header, instance)?;
        self.restart_session(env, id);
        match self.state {
            GroupState::PreparingRebalance => Err(ErrorCode::RebalanceInProgress),
            _ => Ok(Some(Response::Done(Api::Heartbeat))),
        }
    }

    fn handle_leave(&mut self, env: &mut Env, header: &Header) -> Outcome {
        let id = header.member_id.ok_or(ErrorCode::UnknownMemberId)?;
        if self.roster.pending.remove(&id).is_none() {
            self.roster.identify(header, None)?;
            self.remove(env, id, Removal::Left);
        }
        self.membership_changed(env);
        Ok(Some(Response::Done(Api::LeaveGroup)))
    }

    /// Ownership of the partitions is not checked.
    pub fn check_commit(
        &mut self,
        env: &mut Env,
        header: &Header,
        instance: Option<&str>,
    ) -> Result<(), ErrorCode> {
        if header.generation != NO_GENERATION || self.state != GroupState::Empty {
            let id = self.validate(header, instance)?;
            if self.state == GroupState::CompletingRebalance {
                return Err(ErrorCode::RebalanceInProgress);
            }
            self.restart_session(env, id);
        }
        Ok(())
    }

    pub fn view(&self, now: Time) -> GroupView {
        let rebalancing = !matches!(self.state, GroupState::Empty | GroupState::Stable);
        let seats = self.roster.seats.iter().map(|(&id, seat)| {
            let session_timeout = seat.join.session_timeout;
            let held = seat.held_join.is_some() || seat.held_sync.is_some();
            let deadline = seat.session.deadline().filter(|_| !held);
            let session_time_left = deadline.map_or(session_timeout, |deadline| deadline - now);
            SeatView {
                id,
                awaited: rebalancing && !held,
                session_timeout,
                session_time_left,
                progress: None,
            }
        });
        GroupView {
            state: self.state,
            generation: self.generation,
            assignor: self.assignor,
            leader: self.roster.leader,
            target: None,
            seats: seats.collect(),
            partitions: Vec::new(),
            offsets_partition: 0,
            commit_records: Vec::new(),
        }
    }

    fn handle_session_timer(&mut self, env: &mut Env, id: MemberId) {
        if let Some(timer) = self.roster.pending.get_mut(&id) {
            if timer.fire(&mut env.agenda, env.now) {
                self.roster.pending.remove(&id);
                self.complete_join_if_ready(env);
            }
            return;
        }
        let Some(seat) = self.roster.seats.get_mut(&id) else { return };
        if !seat.session.fire(&mut env.agenda, env.now) {
            return;
        }
        if !seat.new && (seat.held_join.is_some() || seat.held_sync.is_some()) {
            return self.restart_session(env, id);
        }
        env.tracer.cause = env.troubles[seat.process];
        self.remove(env, id, Removal::SessionExpired);
        self.membership_changed(env);
    }

    fn validate(&self, header: &Header, instance: Option<&str>) -> Result<MemberId, ErrorCode> {
        let id = self.roster.identify(header, instance)?;
        if header.generation == self.generation {
            Ok(id)
        } else {
            Err(ErrorCode::IllegalGeneration)
        }
    }

    pub fn restart_sessions(&mut self, env: &mut Env) {
        self.roster.ids_where(|_| true).into_iter().for_each(|id| self.restart_session(env, id));
    }

    fn restart_session(&mut self, env: &mut Env, id: MemberId) {
        if let Some(seat) = self.roster.seats.get_mut(&id) {
            seat.session.set(&mut env.agenda, env.now + seat.join.session_timeout);
        }
    }

    fn session_timer(&self, id: MemberId) -> Timer {
        Timer::new(Wakeup::Coordinator(self.index, CoordinatorTimer::Session(id)))
    }

    fn remove(&mut self, env: &mut Env, id: MemberId, why: Removal) {
        let Some(seat) = self.roster.remove(id) else { return };
        self.record(env, GroupEvent::Removed(id, why));
        if !matches!(why, Removal::Left | Removal::GroupFull) {
            env.meters[self.index].evictions += 1;
        }
        // A process that has joined again under a new id holds what it holds by that one.
        if self.roster.seats.values().all(|other| other.process != seat.process) {
            env.lanes(self.index).remove(seat.process, id.member);
        }
        fail_held(env, seat.held_join, seat.held_sync, ErrorCode::UnknownMemberId);
    }

    fn enter(&mut self, env: &mut Env, state: GroupState) {
        self.state = state;
        self.entered_at = Some(env.now);
        let generation = self.generation;
        self.entered = Some(self.record(env, GroupEvent::Entered { state, generation }));
    }

    fn record(&self, env: &mut Env, event: GroupEvent) -> EventId {
        env.record(What::Group(self.index, event))
    }
}

fn fail_held(env: &mut Env, join: Option<Header>, sync: Option<Header>, error: ErrorCode) {
    for (held, api) in [(join, Api::JoinGroup), (sync, Api::SyncGroup)] {
        if let Some(header) = held {
            env.respond(header, Response::Error(api, error));
        }
    }
}
