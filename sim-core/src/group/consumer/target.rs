//! The group epoch, and the target assignment that is computed for it.

use alloc::rc::Rc;
use alloc::vec::Vec;

use super::ConsumerGroup;
use crate::assignor::{ServerAssignor, Subscriber};
use crate::env::Env;
use crate::protocol::{Assignments, NO_GENERATION};
use crate::trace::{EpochCause, GroupEvent};

impl ConsumerGroup {
    pub(super) fn raise_epoch(&mut self, env: &mut Env, why: EpochCause) {
        self.epoch += 1;
        env.meters[self.index].rebalances += 1;
        self.changed = Some(self.record(env, GroupEvent::EpochRose { epoch: self.epoch, why }));
        if self.metadata != *env.logs.partition_counts() {
            self.metadata = env.logs.partition_counts().clone();
            env.lanes(self.index).discover(&self.metadata);
        }
    }

    /// The broker knows of new partitions at once, but a group looks only when a member calls.
    pub(super) fn notice_growth(&mut self, env: &mut Env) {
        let counts = env.logs.partition_counts().clone();
        if Rc::ptr_eq(&counts, &self.metadata) {
            return;
        }
        let mut topics = self.members.iter().flat_map(|member| &member.terms.topics);
        if topics.any(|&topic| counts[topic] != self.metadata[topic]) {
            self.raise_epoch(env, EpochCause::Partitions);
        }
        self.metadata = counts;
    }

    /// No timer does this, so a target that is put off waits for somebody's next heartbeat.
    pub(super) fn update_target(&mut self, env: &mut Env) {
        if self.assignment_epoch == self.epoch || env.now < self.next_assignment {
            return;
        }
        self.next_assignment = env.now + self.config.consumer.assignment_interval.value;
        let (epoch, assignor, targets) = (self.epoch, self.assignor(), self.compute_target());
        env.tracer.cause = self.changed;
        self.changed = Some(self.record(env, GroupEvent::Targeted { epoch, assignor, targets }));
    }

    pub(super) fn compute_target(&mut self) -> Assignments {
        let subscribers = self.members.iter().map(|member| Subscriber {
            instance_id: member.instance_id.as_deref(),
            topics: &member.terms.topics,
            owned: &member.target,
            generation: NO_GENERATION,
        });
        let shares = self.assignor().assign(&self.metadata, &subscribers.collect::<Vec<_>>());
        for (member, share) in self.members.iter_mut().zip(shares) {
            member.target = share.into();
        }
        self.assignment_epoch = self.epoch;
        self.targets()
    }

    pub(super) fn targets(&self) -> Assignments {
        self.members.iter().map(|member| (member.id, member.target.clone())).collect()
    }

    /// The one that most members ask for. A tie goes to the lowest id's choice.
    pub(super) fn assignor(&self) -> ServerAssignor {
        let choices = self.members.iter().filter_map(|member| member.terms.assignor);
        let mut votes = [0_u32; ServerAssignor::ALL.len()];
        choices.clone().for_each(|choice| votes[choice as usize] += 1);
        let winner = choices.rev().max_by_key(|&choice| votes[choice as usize]);
        winner.unwrap_or(self.config.consumer.assignors[0])
    }
}
