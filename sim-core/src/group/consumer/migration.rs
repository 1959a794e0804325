//! Groups that start with members: those that were classic, and those that formed before 0:00.
//! And the way back to the classic protocol.

use super::{Applicant, ConsumerGroup, Member, Place};
use crate::env::Env;
use crate::group::{Handover, Transferee};
use crate::protocol::{Assignments, MemberId};
use crate::scenario::MigrationPolicy;
use crate::time::Time;
use crate::trace::GroupState;

impl ConsumerGroup {
    /// `ConsumerGroup.fromClassicGroup`: the generation becomes all three epochs.
    pub fn take_over(&mut self, env: &mut Env, handover: Handover) {
        (self.epoch, self.assignment_epoch) = (handover.generation, handover.generation);
        self.state = GroupState::Stable;
        for Transferee { id, process, instance_id, join, assignment } in handover.members {
            let place = self.insert(Member::new(
                self.index,
                Applicant::classic(id, process, instance_id, join),
            ));
            self.members[place].target = assignment;
            self.grant_target(place);
            self.restart_session(env, place);
        }
    }

    pub(super) fn may_downgrade(&self) -> bool {
        let policy = self.config.consumer.migration_policy;
        matches!(policy, MigrationPolicy::Bidirectional | MigrationPolicy::Downgrade)
            && (1..=self.config.max_group_size as usize).contains(&self.members.len())
            && self.members.iter().all(|member| member.classic.is_some())
    }

    /// `ClassicGroup.fromConsumerGroup` takes everyone to hold their target, reconciled or not.
    pub(super) fn plan_downgrade(&mut self, rebalance: bool) {
        let members = self.members.iter().filter_map(|member| {
            Some(Transferee {
                id: member.id,
                process: member.process,
                instance_id: member.instance_id.clone(),
                join: member.classic.clone()?,
                assignment: member.target.clone(),
            })
        });
        self.downgrade =
            Some(Handover { generation: self.epoch, members: members.collect(), rebalance });
    }

    /// Each founder raised the group epoch once.
    pub fn seat_founder(&mut self, applicant: Applicant) {
        self.insert(Member::new(self.index, applicant));
        (self.state, self.epoch) = (GroupState::Stable, self.epoch + 1);
    }

    /// One run of the assignor over all founders. Gives their epoch, and their shares.
    pub fn assign_founders(&mut self) -> (i32, Assignments) {
        let targets = self.compute_target();
        (0..self.members.len()).for_each(|place| self.grant_target(place));
        (self.epoch, targets)
    }

    /// Gives a founder the session that its last heartbeat began.
    pub fn settle_founder(&mut self, env: &mut Env, id: MemberId, silent_for: Time) {
        if let Ok(place) = self.find(id) {
            let left = self.session_timeout(&self.members[place]) - silent_for;
            self.members[place].session.set(&mut env.agenda, left);
        }
    }

    fn grant_target(&mut self, place: Place) {
        let (member, epoch) = (&mut self.members[place], self.epoch);
        (member.epoch, member.previous_epoch) = (epoch, epoch);
        member.assigned = member.target.iter().map(|&partition| (partition, epoch)).collect();
        self.mark_taken(place, true);
    }
}
