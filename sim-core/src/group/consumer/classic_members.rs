//! Members that still speak the classic protocol. Each is prompted to rejoin on its own, nobody's
//! answer is held, and the member epoch serves as its generation.

use alloc::rc::Rc;
use alloc::vec::Vec;

use super::{Applicant, ConsumerGroup, Place};
use crate::env::Env;
use crate::protocol::{Api, ErrorCode, Header, JoinRequest, Joined, Response};
use crate::scenario::MigrationPolicy;
use crate::trace::{Reconciliation, Removal};

impl ConsumerGroup {
    pub(super) fn handle_classic_join(
        &mut self,
        env: &mut Env,
        header: &Header,
        instance_id: Option<Rc<str>>,
        join: Rc<JoinRequest>,
    ) -> Result<Response, ErrorCode> {
        let instance = instance_id.as_deref();
        self.check_classic_admission(header, instance, &join)?;
        let (id, succeeds) = match header.member_id {
            Some(id) if instance.is_some() => (id, self.identify(header, instance).map(|_| None)?),
            Some(id) => (id, None),
            None if instance.is_some() => {
                (env.new_member_id(self.index, header.member), self.find_instance(instance))
            }
            None => {
                return Ok(Response::MemberIdRequired(
                    env.new_member_id(self.index, header.member),
                ));
            }
        };
        let place = self.enrol(
            env,
            Applicant::classic(id, header.process, instance_id, join.clone()),
            succeeds,
        );
        self.notice_growth(env);
        // The last member of the new protocol may have come back as a classic one.
        let downgrades = succeeds.is_some() && self.may_downgrade();
        if !downgrades {
            self.update_target(env);
        }
        let outdated = self.assignment_epoch < self.epoch;
        if !(downgrades && outdated) {
            self.reconcile(env, place, Some(&join.subscription.owned));
        }
        if downgrades {
            self.plan_downgrade(outdated);
        }
        self.restart_session(env, place);
        let member = &mut self.members[place];
        member.rebalance_deadline.clear();
        member.sync_deadline.set(&mut env.agenda, env.now + join.rebalance_timeout);
        Ok(Response::Joined(Rc::new(Joined {
            member_id: id,
            generation: member.epoch,
            assignor: join.subscription.assignors[0],
            leader: None,
            members: Vec::new(),
            skip_assignment: false,
        })))
    }

    /// Classic members must still share an assignor, for the day that the group goes back.
    fn check_classic_admission(
        &self,
        header: &Header,
        instance: Option<&str>,
        join: &JoinRequest,
    ) -> Result<(), ErrorCode> {
        if !self.config.allows_session(join.session_timeout) {
            return Err(ErrorCode::InvalidSessionTimeout);
        }
        // Only a JoinGroup without an id turns an empty group into a classic one.
        if self.is_empty() {
            return Err(ErrorCode::UnknownMemberId);
        }
        if self.config.consumer.migration_policy == MigrationPolicy::Disabled {
            return Err(ErrorCode::InconsistentGroupProtocol);
        }
        self.check_room(header, instance)?;
        let others = self.members.iter().filter_map(|member| member.classic.as_ref());
        let all_list =
            |assignor| others.clone().all(|other| other.subscription.assignors.contains(assignor));
        let shared = join.subscription.assignors.iter().any(all_list);
        if shared { Ok(()) } else { Err(ErrorCode::InconsistentGroupProtocol) }
    }

    pub(super) fn handle_classic_sync(
        &mut self,
        env: &mut Env,
        header: &Header,
        instance: Option<&str>,
    ) -> Result<Response, ErrorCode> {
        let place = self.validate_classic(header, instance)?;
        let member = &mut self.members[place];
        if member.epoch < self.assignment_epoch && member.state != Reconciliation::Unrevoked {
            return Err(self.prompt(env, place));
        }
        member.sync_deadline.clear();
        self.restart_session(env, place);
        Ok(Response::Synced(self.members[place].assignment()))
    }

    /// This never computes a target, so classic members wait for a heartbeat of the new kind.
    pub(super) fn handle_classic_heartbeat(
        &mut self,
        env: &mut Env,
        header: &Header,
        instance: Option<&str>,
    ) -> Result<Response, ErrorCode> {
        let place = self.validate_classic(header, instance)?;
        self.restart_session(env, place);
        let member = &self.members[place];
        let can_move = match member.state {
            Reconciliation::Stable => false,
            Reconciliation::Unrevoked => true,
            Reconciliation::Unreleased => !member.lacks().any(|each| self.is_taken(each)),
        };
        if can_move || member.epoch < self.assignment_epoch {
            return Err(self.prompt(env, place));
        }
        Ok(Response::Done(Api::Heartbeat))
    }

    pub(super) fn handle_classic_leave(
        &mut self,
        env: &mut Env,
        header: &Header,
    ) -> Result<Response, ErrorCode> {
        self.remove(env, self.identify(header, None)?, Removal::Left);
        Ok(Response::Done(Api::LeaveGroup))
    }

    fn validate_classic(
        &self,
        header: &Header,
        instance: Option<&str>,
    ) -> Result<Place, ErrorCode> {
        let place = self.identify(header, instance)?;
        let current = self.members[place].epoch == header.generation;
        if current { Ok(place) } else { Err(ErrorCode::IllegalGeneration) }
    }

    /// Asks for a JoinGroup, which is due one rebalance timeout after the first asking.
    fn prompt(&mut self, env: &mut Env, place: Place) -> ErrorCode {
        let member = &mut self.members[place];
        if member.rebalance_deadline.deadline().is_none() {
            member
                .rebalance_deadline
                .set(&mut env.agenda, env.now + member.terms.rebalance_timeout);
        }
        ErrorCode::RebalanceInProgress
    }
}
