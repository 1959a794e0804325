//! The broker's side of a group: its coordinator (`GroupMetadataManager`). It never pushes: it
//! only answers requests.

mod classic;
mod consumer;
mod migration;
mod offsets;
mod share;

use alloc::rc::Rc;
use alloc::vec::Vec;

pub(crate) use self::classic::ClassicGroup;
pub(crate) use self::consumer::{Applicant, ConsumerGroup};
use self::migration::{Handover, Transferee};
pub(crate) use self::offsets::{Commit, Offsets, offsets_partition};
pub(crate) use self::share::ShareGroup;
use crate::agenda::CoordinatorTimer;
use crate::env::Env;
use crate::partition::{Partition, TopicIndex};
use crate::protocol::{Api, ErrorCode, Header, MemberId, Request, Response};
use crate::scenario::{BrokerConfig, GroupIndex, GroupProtocol, Scenario};
use crate::snapshot::GroupView;
use crate::time::Time;
use crate::trace::GroupState;

/// `None` is an answer that is held, or was sent on the way.
type Outcome = Result<Option<Response>, ErrorCode>;

#[derive(Clone, Debug)]
pub(crate) enum Group {
    Classic(ClassicGroup),
    Consumer(ConsumerGroup),
}

/// The offsets outlive any change of the group's protocol.
#[derive(Clone, Debug)]
pub(crate) struct Coordinator {
    index: GroupIndex,
    config: Rc<BrokerConfig>,
    pub group: Group,
    pub offsets: Offsets,
}

impl Coordinator {
    pub fn new(env: &Env, scenario: &Scenario, index: GroupIndex) -> Self {
        let config = Rc::new(scenario.broker.clone());
        let group = match scenario.first_protocol(index) {
            GroupProtocol::Classic => Group::Classic(ClassicGroup::new(index, config.clone())),
            GroupProtocol::Consumer => {
                Group::Consumer(ConsumerGroup::new(env, index, config.clone()))
            }
        };
        Self { index, config, group, offsets: Offsets::new(scenario.topics.len()) }
    }

    pub fn handle_request(
        &mut self,
        env: &mut Env,
        header: Header,
        instance_id: Option<Rc<str>>,
        request: Request,
    ) {
        let api = request.api();
        let outcome = match request {
            Request::OffsetCommit(offsets) => {
                self.handle_commit(env, &header, instance_id.as_deref(), &offsets)
            }
            Request::OffsetFetch(partitions) => {
                let offsets = partitions.iter().map(|&each| (each, self.offsets.get(each)));
                Ok(Some(Response::Offsets(offsets.collect())))
            }
            Request::Metadata => Ok(Some(Response::Metadata(env.logs.partition_counts().clone()))),
            request => self.handle_membership(env, header, instance_id, request),
        };
        if outcome == Err(ErrorCode::RebalanceInProgress) {
            env.tracer.cause = match &self.group {
                Group::Classic(group) => group.entered,
                Group::Consumer(group) => group.changed,
            };
        }
        if let Some(response) = outcome.unwrap_or_else(|error| Some(Response::Error(api, error))) {
            env.respond(header, response);
        }
        self.downgrade_if_due(env);
    }

    fn handle_membership(
        &mut self,
        env: &mut Env,
        header: Header,
        instance_id: Option<Rc<str>>,
        request: Request,
    ) -> Outcome {
        self.make_way(env, &header, instance_id.as_deref(), &request)?;
        match &mut self.group {
            Group::Classic(group) => group.handle_request(env, header, instance_id, request),
            Group::Consumer(group) => group.handle_request(env, header, instance_id, request),
        }
    }

    pub fn handle_timer(&mut self, env: &mut Env, timer: CoordinatorTimer) {
        // No session ends while no broker is there to end it.
        if !env.network.is_served(self.index) {
            self.restart_sessions(env);
        }
        match &mut self.group {
            Group::Classic(group) => group.handle_timer(env, timer),
            Group::Consumer(group) => group.handle_timer(env, timer),
        }
        self.downgrade_if_due(env);
    }

    pub fn restart_sessions(&mut self, env: &mut Env) {
        match &mut self.group {
            Group::Classic(group) => group.restart_sessions(env),
            Group::Consumer(group) => group.restart_sessions(env),
        }
    }

    fn handle_commit(
        &mut self,
        env: &mut Env,
        header: &Header,
        instance: Option<&str>,
        offsets: &[(Partition, u64)],
    ) -> Outcome {
        match &mut self.group {
            Group::Classic(group) => group.check_commit(env, header, instance)?,
            Group::Consumer(group) => group.check_commit(header, offsets)?,
        }
        self.offsets.commit(env, self.index, offsets);
        Ok(Some(Response::Done(Api::OffsetCommit)))
    }

    pub fn is_empty(&self) -> bool {
        match &self.group {
            Group::Classic(group) => group.state == GroupState::Empty,
            Group::Consumer(group) => group.is_empty(),
        }
    }

    /// Each member's partitions, as `--describe` shows them.
    pub fn assignments(&self) -> Vec<(MemberId, Rc<[Partition]>)> {
        match &self.group {
            Group::Classic(group) => group.assignments(),
            Group::Consumer(group) => group.assignments(),
        }
    }

    /// The instant from which a commit's retention counts, unless it cannot expire now.
    pub fn unused_since(&self, topic: TopicIndex, committed: Time) -> Option<Time> {
        match &self.group {
            Group::Classic(group) => group.unused_since(topic, committed),
            Group::Consumer(group) => (!group.subscribes_to(topic)).then_some(committed),
        }
    }

    /// Everything but the partitions.
    pub fn view(&self, now: Time) -> GroupView {
        match &self.group {
            Group::Classic(group) => group.view(now),
            Group::Consumer(group) => group.view(now),
        }
    }
}
