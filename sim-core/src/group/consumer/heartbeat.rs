//! ConsumerGroupHeartbeat: one request that joins, keeps the session, reconciles and leaves.

use alloc::rc::Rc;

use super::member::granted_at;
use super::{Applicant, ConsumerGroup, Place};
use crate::env::Env;
use crate::partition::Partition;
use crate::protocol::{
    Directions, ErrorCode, Header, JOIN_EPOCH, LEAVE_EPOCH, Report, Response, STATIC_LEAVE_EPOCH,
    Terms,
};
use crate::trace::{GroupEvent, Removal};

impl ConsumerGroup {
    pub(super) fn handle_heartbeat(
        &mut self,
        env: &mut Env,
        header: &Header,
        instance_id: Option<Rc<str>>,
        Report { terms, owned }: Report,
    ) -> Result<Response, ErrorCode> {
        let instance = instance_id.as_deref();
        if let LEAVE_EPOCH | STATIC_LEAVE_EPOCH = header.generation {
            let place = self.identify(header, instance)?;
            if header.generation == LEAVE_EPOCH {
                self.remove(env, place, Removal::Left);
            } else {
                self.keep_place(env, place);
            }
            return Ok(self.directions(header.generation, None));
        }
        self.check_room(header, instance)?;
        let full = terms.is_some();
        let place = match terms.filter(|_| header.generation == JOIN_EPOCH) {
            Some(terms) => self.join(env, header, instance_id, terms)?,
            None => self.check_epoch(header, instance, owned.as_deref())?,
        };
        self.notice_growth(env);
        self.update_target(env);
        let reassigned = self.reconcile(env, place, owned.as_deref());
        self.restart_session(env, place);
        let member = &self.members[place];
        Ok(self.directions(member.epoch, (full || reassigned).then(|| member.assignment())))
    }

    /// The incumbent keeps an instance id until it has left or expired, even if it is dead.
    fn join(
        &mut self,
        env: &mut Env,
        header: &Header,
        instance_id: Option<Rc<str>>,
        terms: Rc<Terms>,
    ) -> Result<Place, ErrorCode> {
        let id = header.member_id.ok_or(ErrorCode::UnknownMemberId)?;
        let succeeds = self.find_instance(instance_id.as_deref());
        let incumbent = succeeds.map(|place| &self.members[place]);
        if incumbent.is_some_and(|it| it.classic.is_none() && it.epoch != STATIC_LEAVE_EPOCH) {
            return Err(ErrorCode::UnreleasedInstanceId);
        }
        let applicant =
            Applicant { id, process: header.process, instance_id, terms, classic: None };
        Ok(self.enrol(env, applicant, succeeds))
    }

    /// The previous epoch passes, in case an answer was lost, if the member claims nothing more
    /// than it is assigned.
    fn check_epoch(
        &self,
        header: &Header,
        instance: Option<&str>,
        owned: Option<&[Partition]>,
    ) -> Result<Place, ErrorCode> {
        let place = self.identify(header, instance)?;
        let (member, epoch) = (&self.members[place], header.generation);
        let is_assigned = |&partition| granted_at(&member.assigned, partition).is_some();
        let just_behind = epoch < member.epoch
            && epoch == member.previous_epoch
            && owned.is_some_and(|owned| owned.iter().all(is_assigned));
        if epoch == member.epoch || just_behind {
            Ok(place)
        } else {
            Err(ErrorCode::FencedMemberEpoch)
        }
    }

    /// The group epoch stays, and the session runs on from the last ordinary heartbeat.
    fn keep_place(&mut self, env: &mut Env, place: Place) {
        self.mark_taken(place, false);
        let member = &mut self.members[place];
        let (id, freed) = (member.id, core::mem::take(&mut member.revoking));
        member.epoch = STATIC_LEAVE_EPOCH;
        member.assigned.iter_mut().for_each(|(_, since)| *since = 0);
        member.rebalance_deadline.clear();
        self.mark_taken(place, true);
        let event = self.record(env, GroupEvent::SteppedOut(id));
        for (partition, _) in freed {
            env.lanes(self.index).promise(partition, None);
            self.changed = Some(event);
        }
        for &(partition, _) in &self.members[place].assigned {
            env.lanes(self.index).promise(partition, Some(id.member));
        }
    }

    fn directions(&self, member_epoch: i32, assignment: Option<Rc<[Partition]>>) -> Response {
        let heartbeat_interval = self.config.consumer.heartbeat_interval.value;
        Response::Directed(Directions { member_epoch, heartbeat_interval, assignment })
    }
}
