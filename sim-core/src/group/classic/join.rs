//! JoinGroup: admission, the member-id round trip, and static members' return (KIP-345).

use alloc::rc::Rc;
use alloc::vec::Vec;

use super::roster::Seat;
use super::{ClassicGroup, Outcome, fail_held};
use crate::env::Env;
use crate::partition::Partition;
use crate::protocol::{ErrorCode, Header, JoinRequest, Joined, MemberId, ProcessIndex, Response};
use crate::time::Time;
use crate::trace::{GroupEvent, GroupState, Removal};

/// How long a newcomer's first JoinGroup may be held (`CLASSIC_GROUP_NEW_MEMBER_JOIN_TIMEOUT_MS`).
const NEW_MEMBER_JOIN_TIMEOUT: Time = Time::from_secs(300);

impl ClassicGroup {
    pub(super) fn handle_join(
        &mut self,
        env: &mut Env,
        header: Header,
        instance_id: Option<Rc<str>>,
        join: Rc<JoinRequest>,
    ) -> Outcome {
        self.check_admission(env, &header, &join)?;
        let Some(id) = header.member_id else {
            return self.join_without_id(env, header, instance_id, join);
        };
        if self.roster.pending.contains_key(&id) {
            self.admit(env, id, header, instance_id, join);
            return Ok(None);
        }
        self.roster.identify(&header, instance_id.as_deref())?;
        let seat = self.roster.seats.get_mut(&id).ok_or(ErrorCode::UnknownMemberId)?;
        let unchanged = seat.join.subscription == join.subscription;
        let nothing_to_do = match self.state {
            GroupState::CompletingRebalance => unchanged,
            GroupState::Stable => unchanged && self.roster.leader != Some(id),
            _ => false,
        };
        if nothing_to_do {
            return Ok(self.joined(id, false));
        }
        (seat.join, seat.held_join) = (join, Some(header));
        self.membership_changed(env);
        Ok(None)
    }

    fn check_admission(
        &mut self,
        env: &mut Env,
        header: &Header,
        join: &JoinRequest,
    ) -> Result<(), ErrorCode> {
        if !self.config.allows_session(join.session_timeout) {
            return Err(ErrorCode::InvalidSessionTimeout);
        }
        if !self.has_room_for(header.member_id) {
            if let Some(id) = header.member_id {
                self.remove(env, id, Removal::GroupFull);
            }
            return Err(ErrorCode::GroupMaxSizeReached);
        }
        let shared = join.subscription.assignors.iter().any(|&each| self.roster.all_list(each));
        if shared { Ok(()) } else { Err(ErrorCode::InconsistentGroupProtocol) }
    }

    /// During a join phase the places go to whoever joins first.
    fn has_room_for(&self, id: Option<MemberId>) -> bool {
        let (seats, limit) = (&self.roster.seats, self.config.max_group_size as usize);
        let seat = id.and_then(|id| seats.get(&id));
        if seats.len() < limit {
            true
        } else if self.state == GroupState::PreparingRebalance {
            let joined = |seat: &&Seat| seat.held_join.is_some();
            seat.filter(joined).is_some() || seats.values().filter(joined).count() < limit
        } else {
            seat.is_some()
        }
    }

    fn join_without_id(
        &mut self,
        env: &mut Env,
        header: Header,
        instance_id: Option<Rc<str>>,
        join: Rc<JoinRequest>,
    ) -> Outcome {
        let id = env.new_member_id(self.index, header.member);
        let Some(instance) = &instance_id else {
            let mut timer = self.session_timer(id);
            timer.set(&mut env.agenda, env.now + join.session_timeout);
            self.roster.pending.insert(id, timer);
            return Ok(Some(Response::MemberIdRequired(id)));
        };
        match self.roster.instances.get(instance) {
            Some(&old) => self.replace(env, old, id, header, join),
            None => {
                self.admit(env, id, header, instance_id, join);
                Ok(None)
            }
        }
    }

    fn admit(
        &mut self,
        env: &mut Env,
        id: MemberId,
        header: Header,
        instance_id: Option<Rc<str>>,
        join: Rc<JoinRequest>,
    ) {
        let mut seat = self.seat(id, header.process, instance_id, join);
        (seat.new, seat.held_join) = (true, Some(header));
        seat.session.set(&mut env.agenda, env.now + NEW_MEMBER_JOIN_TIMEOUT);
        self.roster.insert(id, seat);
        self.record(env, GroupEvent::Admitted(id));
        if let Some(delay) = &mut self.initial_delay {
            delay.newcomer = true;
        }
        self.membership_changed(env);
    }

    /// The newest process wins the instance id, with its assignment and any leadership.
    fn replace(
        &mut self,
        env: &mut Env,
        old: MemberId,
        new: MemberId,
        header: Header,
        join: Rc<JoinRequest>,
    ) -> Outcome {
        let led = self.roster.leader == Some(old);
        let before = self.roster.remove(old).ok_or(ErrorCode::UnknownMemberId)?;
        self.record(env, GroupEvent::Replaced { old, new });
        self.roster.orphaned_syncs.extend(before.owes_sync.then_some(old));
        fail_held(env, before.held_join, before.held_sync, ErrorCode::FencedInstanceId);
        let mut seat = self.seat(new, header.process, before.instance_id, join);
        seat.assignment = before.assignment;
        self.roster.insert(new, seat);
        if led {
            self.roster.leader = Some(new);
        }
        self.restart_session(env, new);
        if self.state == GroupState::Stable && self.roster.vote() == self.assignor {
            return Ok(self.joined(new, led));
        }
        if let Some(seat) = self.roster.seats.get_mut(&new) {
            seat.held_join = Some(header);
        }
        self.membership_changed(env);
        Ok(None)
    }

    pub(super) fn seat(
        &self,
        id: MemberId,
        process: ProcessIndex,
        instance_id: Option<Rc<str>>,
        join: Rc<JoinRequest>,
    ) -> Seat {
        Seat {
            process,
            instance_id,
            join,
            assignment: Rc::new([]),
            held_join: None,
            held_sync: None,
            owes_sync: false,
            absent: false,
            new: false,
            session: self.session_timer(id),
        }
    }

    /// The answer to a successful JoinGroup.
    pub(super) fn joined(&self, member_id: MemberId, skip_assignment: bool) -> Option<Response> {
        let (assignor, leader) = (self.assignor?, self.roster.leader);
        let members =
            if leader == Some(member_id) { self.roster.member_list() } else { Vec::new() };
        let generation = self.generation;
        let joined = Joined { member_id, generation, assignor, leader, members, skip_assignment };
        Some(Response::Joined(Rc::new(joined)))
    }

    /// Seats a member of a group that formed before 0:00.
    pub fn seat_founder(
        &mut self,
        env: &mut Env,
        header: &Header,
        instance_id: Option<Rc<str>>,
        join: Rc<JoinRequest>,
    ) -> MemberId {
        let id = env.new_member_id(self.index, header.member);
        self.roster.insert(id, self.seat(id, header.process, instance_id, join));
        (self.state, self.generation) = (GroupState::Stable, 1);
        id
    }

    /// Gives a founder what it held at 0:00, and the session that its last heartbeat began.
    pub fn settle_founder(
        &mut self,
        env: &mut Env,
        id: MemberId,
        assignment: Rc<[Partition]>,
        silent_for: Time,
    ) {
        if let Some(seat) = self.roster.seats.get_mut(&id) {
            seat.assignment = assignment;
            seat.session.set(&mut env.agenda, seat.join.session_timeout - silent_for);
        }
    }
}
