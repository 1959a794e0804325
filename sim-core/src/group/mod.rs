//! The broker's side of a group: its coordinator (`GroupMetadataManager`). It never pushes: it
//! only answers requests.

mod classic;
mod offsets;

use alloc::rc::Rc;

pub(crate) use self::classic::ClassicGroup;
pub(crate) use self::offsets::Offsets;
use crate::agenda::CoordinatorTimer;
use crate::env::Env;
use crate::partition::Partition;
use crate::protocol::{Api, ErrorCode, Header, Request, Response};
use crate::scenario::{BrokerConfig, GroupIndex};
use crate::snapshot::GroupView;
use crate::time::Time;

/// `None` is an answer that is held, or was sent on the way.
type Outcome = Result<Option<Response>, ErrorCode>;

#[derive(Clone, Debug)]
pub(crate) struct Coordinator {
    index: GroupIndex,
    pub group: ClassicGroup,
    pub offsets: Offsets,
}

impl Coordinator {
    pub fn new(index: GroupIndex, config: BrokerConfig, topics: usize) -> Self {
        Self { index, group: ClassicGroup::new(index, config), offsets: Offsets::new(topics) }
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
            request => self.group.handle_request(env, header, instance_id, request),
        };
        if outcome == Err(ErrorCode::RebalanceInProgress) {
            env.tracer.cause = self.group.entered;
        }
        if let Some(response) = outcome.unwrap_or_else(|error| Some(Response::Error(api, error))) {
            env.respond(header, response);
        }
    }

    pub fn handle_timer(&mut self, env: &mut Env, timer: CoordinatorTimer) {
        self.group.handle_timer(env, timer);
    }

    fn handle_commit(
        &mut self,
        env: &mut Env,
        header: &Header,
        instance: Option<&str>,
        offsets: &[(Partition, u64)],
    ) -> Outcome {
        self.group.check_commit(env, header, instance)?;
        // Lag only grows between commits, so its peaks are just before them.
        let meter = &mut env.meters[self.index];
        meter.peak_lag = meter.peak_lag.max(self.offsets.lag(&env.logs, env.now));
        for &(partition, offset) in offsets {
            self.offsets.commit(partition, offset);
        }
        Ok(Some(Response::Done(Api::OffsetCommit)))
    }

    /// Everything but the partitions.
    pub fn view(&self, now: Time) -> GroupView {
        self.group.view(now)
    }
}
