//! What changes a group's commits from outside the group: the reset tool, and expiry.

use alloc::rc::Rc;
use alloc::vec::Vec;

use super::World;
use crate::agenda::Wakeup;
use crate::group::Commit;
use crate::partition::Partition;
use crate::scenario::{GroupIndex, Reposition};
use crate::time::Time;
use crate::trace::{GroupEvent, OffsetEvent, What};

impl World {
    /// `ConsumerGroupCommand`. Without a topic it takes those that the group has commits for.
    pub(super) fn reset_offsets(&mut self, index: GroupIndex, reset: Reposition) {
        let (group, env) = (&mut self.groups[index], &mut self.env);
        if !group.is_empty() {
            env.record(What::Group(index, GroupEvent::Offsets(OffsetEvent::ResetRefused)));
            return;
        }
        let partitions: Vec<Partition> = match reset.topic {
            Some(topic) => env.logs.partitions(topic).filter(|&each| reset.covers(each)).collect(),
            None => group.offsets.iter().map(|(partition, _)| partition).collect(),
        };
        let locate = |partition| {
            let from = group.offsets.get(partition).unwrap_or(0);
            (partition, env.logs.locate(partition, reset.to, from, env.now))
        };
        let offsets: Rc<[_]> = partitions.into_iter().map(locate).collect();
        group.offsets.commit(env, index, &offsets);
        env.record(What::Group(index, GroupEvent::Offsets(OffsetEvent::Reset(offsets))));
    }

    /// The coordinator checks at every multiple of its interval, but finds nothing before `from`.
    pub(super) fn queue_expiry_check(&mut self, from: Time) {
        let interval = self.scenario.broker.offsets.check_interval;
        self.env.agenda.push(interval * from.0.div_ceil(interval.0), Wakeup::ExpiryCheck);
    }

    /// `OffsetMetadataManager.cleanupExpiredOffsets`.
    pub(super) fn expire_offsets(&mut self) {
        let (env, retention) = (&mut self.env, self.scenario.broker.offsets.retention);
        for (index, group) in self.groups.iter_mut().enumerate() {
            let is_due = |(partition, commit): &(Partition, Commit)| {
                let since = group.unused_since(partition.topic, commit.at);
                since.is_some_and(|since| env.now - since >= retention)
            };
            let expired: Rc<[_]> = group.offsets.iter().filter(is_due).map(|due| due.0).collect();
            if !expired.is_empty() {
                group.offsets.delete(env, index, &expired);
                env.tracer.cause = None;
                env.record(What::Group(index, GroupEvent::Offsets(OffsetEvent::Expired(expired))));
            }
        }
        self.queue_expiry_check(self.env.now + Time(1));
    }
}
