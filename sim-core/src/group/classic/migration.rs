//! A classic group's side of changing protocol while it has members.

use super::{ClassicGroup, fail_held};
use crate::env::Env;
use crate::group::{Handover, Transferee};
use crate::protocol::ErrorCode;
use crate::trace::GroupState;

impl ClassicGroup {
    pub fn handover(&self) -> Handover {
        let members = self.roster.seats.iter().map(|(&id, seat)| Transferee {
            id,
            process: seat.process,
            instance_id: seat.instance_id.clone(),
            join: seat.join.clone(),
            assignment: seat.assignment.clone(),
        });
        Handover { generation: self.generation, members: members.collect(), rebalance: false }
    }

    /// Sends whoever waits at a barrier round again, to join the group that takes over.
    pub fn dissolve(&self, env: &mut Env) {
        for seat in self.roster.seats.values() {
            fail_held(env, seat.held_join, seat.held_sync, ErrorCode::RebalanceInProgress);
        }
    }

    /// The group epoch becomes the generation.
    pub fn take_over(&mut self, env: &mut Env, handover: Handover) {
        (self.state, self.generation) = (GroupState::Stable, handover.generation);
        for Transferee { id, process, instance_id, join, assignment } in handover.members {
            let mut seat = self.seat(id, process, instance_id, join);
            seat.assignment = assignment;
            self.roster.insert(id, seat);
            self.restart_session(env, id);
        }
        self.assignor = self.roster.vote();
        if handover.rebalance {
            self.membership_changed(env);
        }
    }
}
