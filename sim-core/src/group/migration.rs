//! Changes a group's protocol. An empty group changes freely, and one with members as
//! `group.consumer.migration.policy` allows.

use alloc::rc::Rc;
use alloc::vec::Vec;

use super::{ClassicGroup, ConsumerGroup, Coordinator, Group};
use crate::env::Env;
use crate::partition::Partition;
use crate::protocol::{
    ErrorCode, Header, JOIN_EPOCH, JoinRequest, MemberId, ProcessIndex, Request,
};
use crate::scenario::{GroupProtocol, MigrationPolicy};
use crate::trace::{GroupEvent, GroupState, What};

/// What one kind of group passes to the other.
#[derive(Clone, Debug)]
pub(crate) struct Handover {
    pub generation: i32,
    pub members: Vec<Transferee>,
    /// Whether the assignments are out of date.
    pub rebalance: bool,
}

/// Only classic members live through a change of protocol.
#[derive(Clone, Debug)]
pub(crate) struct Transferee {
    pub id: MemberId,
    pub process: ProcessIndex,
    pub instance_id: Option<Rc<str>>,
    pub join: Rc<JoinRequest>,
    pub assignment: Rc<[Partition]>,
}

impl Coordinator {
    /// A join in the other protocol may convert the group before the group hears of it.
    pub(super) fn make_way(
        &mut self,
        env: &mut Env,
        header: &Header,
        instance: Option<&str>,
        request: &Request,
    ) -> Result<(), ErrorCode> {
        match (request, &self.group) {
            (Request::ConsumerGroupHeartbeat(report), _) if header.generation == JOIN_EPOCH => {
                let wanted = report.terms.as_ref().and_then(|terms| terms.assignor);
                if wanted.is_some_and(|wanted| !self.config.consumer.assignors.contains(&wanted)) {
                    return Err(ErrorCode::UnsupportedAssignor);
                }
                self.upgrade(env, instance)?;
            }
            (Request::JoinGroup(join), Group::Consumer(group))
                if group.is_empty()
                    && header.member_id.is_none()
                    && self.config.allows_session(join.session_timeout) =>
            {
                self.announce(env, GroupProtocol::Classic, 0, &[]);
                self.group = Group::Classic(ClassicGroup::new(self.index, self.config.clone()));
            }
            _ => {}
        }
        Ok(())
    }

    fn upgrade(&mut self, env: &mut Env, instance: Option<&str>) -> Result<(), ErrorCode> {
        let Group::Classic(classic) = &self.group else { return Ok(()) };
        let mut group = ConsumerGroup::new(env, self.index, self.config.clone());
        if classic.state == GroupState::Empty {
            self.announce(env, GroupProtocol::Consumer, group.epoch(), &[]);
        } else {
            let (handover, config) = (classic.handover(), &self.config.consumer);
            let allowed = matches!(
                config.migration_policy,
                MigrationPolicy::Bidirectional | MigrationPolicy::Upgrade
            );
            let (size, limit) = (handover.members.len(), config.max_size as usize);
            if !allowed || size > limit {
                return Err(ErrorCode::GroupIdNotFound);
            }
            if size == limit
                && !instance.is_some_and(|id| classic.roster.instances.contains_key(id))
            {
                return Err(ErrorCode::GroupMaxSizeReached);
            }
            self.announce(env, GroupProtocol::Consumer, handover.generation, &handover.members);
            classic.dissolve(env);
            group.take_over(env, handover);
        }
        self.group = Group::Consumer(group);
        Ok(())
    }

    /// Goes back once the last member of the new protocol has gone.
    pub(super) fn downgrade_if_due(&mut self, env: &mut Env) {
        let Group::Consumer(group) = &mut self.group else { return };
        let Some(handover) = group.downgrade.take() else { return };
        self.announce(env, GroupProtocol::Classic, handover.generation, &handover.members);
        let mut group = ClassicGroup::new(self.index, self.config.clone());
        group.take_over(env, handover);
        self.group = Group::Classic(group);
    }

    fn announce(&self, env: &mut Env, to: GroupProtocol, generation: i32, members: &[Transferee]) {
        let members = members.iter().map(|member| (member.id, member.assignment.clone())).collect();
        env.record(What::Group(self.index, GroupEvent::Converted { to, generation, members }));
    }
}
