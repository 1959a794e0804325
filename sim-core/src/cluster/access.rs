//! Holds the world's clients to the ACLs and quotas that the metadata log has brought.

use alloc::vec::Vec;

use super::Cluster;
use super::acl::{Operation, Resource, ResourceType};
use super::context::Cx;
use super::event::{ClusterEvent, OperationsEvent};
use super::metadata::Image;
use crate::env::Env;
use crate::protocol::Exception;
use crate::scenario::cluster::ClientIndex;
use crate::scenario::{Launch, Scenario, Source};

/// Gives the first of `resources` that a client may not use. Each new ruling is traced.
pub(super) fn first_denied(
    cx: &mut Cx,
    image: &Image,
    client: ClientIndex,
    operation: Operation,
    resources: &[Resource],
) -> Option<ResourceType> {
    let denied = resources.iter().find(|&resource| {
        let Some(ruling) = cx.setup.access.decide(&image.acls, client, operation, resource) else {
            return false;
        };
        if cx.commons.meter.rulings.insert((client, resource.clone()), ruling) != Some(ruling) {
            cx.commons.meter.summary.denials += u64::from(!ruling.allows());
            let resource = resource.clone();
            let event = OperationsEvent::Ruled { client, operation, resource, ruling };
            cx.record(ClusterEvent::Operations(event));
        }
        !ruling.allows()
    });
    denied.map(|resource| resource.kind)
}

impl Cluster {
    /// What a consumer's `poll()` throws for lack of Read, on its group or on one of its topics.
    pub fn bars(
        &mut self,
        env: &mut Env,
        scenario: &Scenario,
        launch: &Launch,
    ) -> Option<Exception> {
        self.setup.access.authorizer.as_ref()?;
        let topics = match &launch.app.source {
            Source::Subscribe(topics) => topics.clone(),
            Source::Assign(partitions) => partitions.iter().map(|it| it.topic).collect(),
        };
        let group = scenario.members[launch.member].group;
        let topics = topics.into_iter().map(|it| (ResourceType::Topic, &scenario.topics[it].name));
        let resources: Vec<_> = topics
            .chain([(ResourceType::Group, &scenario.groups[group].name)])
            .map(|(kind, name)| Resource { kind, name: name.clone() })
            .collect();
        let (image, client) =
            (self.commons.committed.image.clone(), self.setup.producers.len() + group);
        let cx = &mut Cx { env, setup: &self.setup, commons: &mut self.commons };
        Some(match first_denied(cx, &image, client, Operation::Read, &resources)? {
            ResourceType::Group => Exception::GroupAuthorization,
            _ => Exception::TopicAuthorization,
        })
    }
}
