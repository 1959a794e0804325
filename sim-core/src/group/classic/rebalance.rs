//! A rebalance's two barriers: the join phase and the sync phase.

use alloc::rc::Rc;

use super::{ClassicGroup, InitialDelay, Outcome, fail_held};
use crate::env::Env;
use crate::protocol::{Assignments, ErrorCode, Header, Response};
use crate::time::Time;
use crate::trace::{GroupEvent, GroupState, Removal};

impl ClassicGroup {
    pub(super) fn membership_changed(&mut self, env: &mut Env) {
        match self.state {
            GroupState::PreparingRebalance => self.complete_join_if_ready(env),
            GroupState::Empty if self.roster.seats.is_empty() => {}
            _ => self.prepare_rebalance(env),
        }
    }

    fn prepare_rebalance(&mut self, env: &mut Env) {
        let before = self.state;
        self.enter(env, GroupState::PreparingRebalance);
        self.sync_timer.clear();
        if before == GroupState::CompletingRebalance {
            for (_, seat) in &mut self.roster.seats {
                seat.assignment = Rc::new([]);
                if let Some(header) = seat.held_sync.take() {
                    seat.session.set(&mut env.agenda, env.now + seat.join.session_timeout);
                    fail_held(env, None, Some(header), ErrorCode::RebalanceInProgress);
                }
            }
        }
        let timeout = self.roster.rebalance_timeout();
        if before == GroupState::Empty {
            let window = self.config.initial_rebalance_delay;
            self.delay(env, window, timeout - window);
        } else {
            self.join_timer.set(&mut env.agenda, env.now + timeout);
            self.complete_join_if_ready(env);
        }
    }

    fn delay(&mut self, env: &mut Env, window: Time, remaining: Time) {
        self.initial_delay = Some(InitialDelay { window, remaining, newcomer: false });
        self.join_timer.set(&mut env.agenda, env.now + window);
    }

    pub(super) fn complete_join_if_ready(&mut self, env: &mut Env) {
        let waiting = self.state == GroupState::PreparingRebalance && self.initial_delay.is_none();
        if waiting && self.roster.all_joined() {
            self.complete_join(env);
        }
    }

    pub(super) fn handle_join_deadline(&mut self, env: &mut Env) {
        match self.initial_delay.take() {
            Some(InitialDelay { window, remaining, newcomer: true }) if remaining > Time::ZERO => {
                let next = self.config.initial_rebalance_delay.min(remaining);
                self.delay(env, next, remaining - window);
            }
            _ => self.complete_join(env),
        }
    }

    fn complete_join(&mut self, env: &mut Env) {
        self.join_timer.clear();
        for id in
            self.roster.ids_where(|seat| seat.held_join.is_none() && seat.instance_id.is_none())
        {
            self.remove(env, id, Removal::MissedJoin);
        }
        let joined = self.roster.ids_where(|seat| seat.held_join.is_some());
        if joined.is_empty() && !self.roster.seats.is_empty() {
            // Only absent static members are left, and none of them can lead.
            return self.join_timer.set(&mut env.agenda, env.now + self.roster.rebalance_timeout());
        }
        self.roster.leader =
            self.roster.leader.filter(|id| joined.contains(id)).or(joined.first().copied());
        self.generation += 1;
        env.meters[self.index].rebalances += 1;
        self.assignor = self.roster.vote();
        if joined.is_empty() {
            return self.enter(env, GroupState::Empty);
        }
        self.enter(env, GroupState::CompletingRebalance);
        for id in self.roster.ids_where(|_| true) {
            let response = self.joined(id, false);
            let Some(seat) = self.roster.seats.get_mut(&id) else { continue };
            let held = seat.held_join.take();
            (seat.absent, seat.new, seat.owes_sync) = (held.is_none(), false, true);
            if let Some((header, response)) = held.zip(response) {
                env.respond(header, response);
            }
            self.restart_session(env, id);
        }
        self.roster.orphaned_syncs.clear();
        self.sync_timer.set(&mut env.agenda, env.now + self.roster.rebalance_timeout());
    }

    pub(super) fn handle_sync(
        &mut self,
        env: &mut Env,
        header: Header,
        instance: Option<&str>,
        assignments: &Assignments,
    ) -> Outcome {
        let id = self.validate(&header, instance)?;
        if self.state == GroupState::PreparingRebalance {
            return Err(ErrorCode::RebalanceInProgress);
        }
        let seat = self.roster.seats.get_mut(&id).ok_or(ErrorCode::UnknownMemberId)?;
        seat.owes_sync = false;
        if self.state == GroupState::Stable {
            return Ok(Some(Response::Synced(seat.assignment.clone())));
        }
        seat.held_sync = Some(header);
        if self.roster.leader == Some(id) {
            self.store(env, assignments);
        }
        Ok(None)
    }

    fn store(&mut self, env: &mut Env, assignments: &Assignments) {
        self.enter(env, GroupState::Stable);
        for (id, partitions) in assignments.iter() {
            let Some(seat) = self.roster.seats.get_mut(id) else { continue };
            seat.assignment = partitions.clone();
            for &partition in partitions.iter() {
                env.lanes(self.index).promise(partition, seat.absent.then_some(id.member));
            }
        }
        for (_, seat) in &mut self.roster.seats {
            if let Some(header) = seat.held_sync.take() {
                seat.session.set(&mut env.agenda, env.now + seat.join.session_timeout);
                env.respond(header, Response::Synced(seat.assignment.clone()));
            }
        }
    }

    /// Removes static members too, and even from a group that is already Stable.
    pub(super) fn handle_sync_deadline(&mut self, env: &mut Env) {
        let late = self.roster.ids_where(|seat| seat.owes_sync);
        for &id in &late {
            self.remove(env, id, Removal::MissedSync);
        }
        let orphans = core::mem::take(&mut self.roster.orphaned_syncs);
        for &id in &orphans {
            self.record(env, GroupEvent::Removed(id, Removal::MissedSync));
            env.meters[self.index].evictions += 1;
        }
        if !late.is_empty() || !orphans.is_empty() {
            self.membership_changed(env);
        }
    }
}
