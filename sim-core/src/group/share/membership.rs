//! Who is in a share group, and which partitions each member may take records from. Nothing is
//! revoked and nobody waits: a member simply hears of its new partitions at its next heartbeat.

use alloc::vec;
use alloc::vec::Vec;

use super::window::Window;
use super::{Place, ShareGroup};
use crate::consumer::Life;
use crate::env::Env;
use crate::partition::{Partition, TopicIndex};
use crate::protocol::{ErrorCode, MemberId};
use crate::scenario::{Fault, ShareConfig};
use crate::sort;
use crate::summary::PauseCause;
use crate::time::Time;
use crate::trace::{Exit, GroupEvent, MemberEvent, Removal, What};

impl ShareGroup {
    /// Puts the founders in the state that joining before 0:00 left them in.
    pub(super) fn settle(&mut self, env: &mut Env, phases: &[Time]) {
        for (place, &phase) in phases.iter().enumerate() {
            self.seat(env, place);
            self.processes[place].heartbeat_timer.set(&mut env.agenda, phase);
        }
        self.epoch = i32::from(!phases.is_empty());
        self.assign(env);
        (0..phases.len()).for_each(|place| self.adopt(env, place));
    }

    pub(super) fn heartbeat(&mut self, env: &mut Env, place: Place) {
        let process = &mut self.processes[place];
        process.heartbeat_timer.set(&mut env.agenda, env.now + ShareConfig::HEARTBEAT_INTERVAL);
        env.tracer.cause = process.trouble;
        if process.has(Fault::Freeze) || process.has(Fault::Isolate) {
            return;
        }
        if process.away(env.now) >= process.launch.config.max_poll_interval {
            if process.id.is_some() {
                process.record(env, MemberEvent::MissedPollDeadline);
                env.meters[self.index].evictions += 1;
                self.remove(env, place, Removal::Left);
            }
            return;
        }
        if process.id.is_some() {
            env.tracer.cause = None;
            process.session_timer.set(&mut env.agenda, env.now + ShareConfig::SESSION_TIMEOUT);
        } else if !self.admit(env, place) {
            return;
        }
        let process = &mut self.processes[place];
        process.epoch = self.epoch;
        if process.target != process.assignment {
            process.record(env, MemberEvent::Shares(process.target[..].into()));
            self.adopt(env, place);
            self.serve(env);
        }
    }

    pub(super) fn expire_session(&mut self, env: &mut Env, place: Place) {
        env.tracer.cause = self.processes[place].trouble;
        env.meters[self.index].evictions += 1;
        self.remove(env, place, Removal::SessionExpired);
    }

    pub(super) fn close(&mut self, env: &mut Env, place: Place) {
        env.tracer.cause = self.processes[place].trouble;
        self.remove(env, place, Removal::Left);
        self.exit(env, place, Exit::Stopped);
    }

    pub fn notice_growth(&mut self, env: &mut Env, topic: TopicIndex) {
        if self.processes.iter().any(|each| each.id.is_some() && each.topics().contains(&topic)) {
            self.rebalance(env);
        }
    }

    fn admit(&mut self, env: &mut Env, place: Place) -> bool {
        if self.processes.iter().filter(|each| each.id.is_some()).count() >= ShareConfig::MAX_SIZE {
            env.meters[self.index].count_error(ErrorCode::GroupMaxSizeReached.name());
            self.exit(env, place, Exit::Refused(ErrorCode::GroupMaxSizeReached));
            return false;
        }
        let id = self.seat(env, place);
        env.record(What::Group(self.index, GroupEvent::Admitted(id)));
        self.rebalance(env);
        true
    }

    fn seat(&mut self, env: &mut Env, place: Place) -> MemberId {
        let process = &mut self.processes[place];
        process.session_timer.set(&mut env.agenda, env.now + ShareConfig::SESSION_TIMEOUT);
        *process.id.insert(env.new_member_id(self.index, process.launch.member))
    }

    fn exit(&mut self, env: &mut Env, place: Place, exit: Exit) {
        self.processes[place].record(env, MemberEvent::Exited(exit));
        self.processes[place].end(env, Life::Exited(exit));
    }

    fn remove(&mut self, env: &mut Env, place: Place, why: Removal) {
        let process = &mut self.processes[place];
        let Some(id) = process.id.take() else { return };
        (process.target, process.assignment) = Default::default();
        process.session_timer.clear();
        env.record(What::Group(self.index, GroupEvent::Removed(id, why)));
        env.lanes(self.index).remove(place, id.member);
        self.rebalance(env);
    }

    fn rebalance(&mut self, env: &mut Env) {
        self.epoch += 1;
        env.meters[self.index].rebalances += 1;
        self.assign(env);
    }

    fn assign(&mut self, env: &mut Env) {
        let mut seated: Vec<_> =
            self.processes.iter_mut().filter(|each| each.id.is_some()).collect();
        let before: Vec<_> =
            seated.iter_mut().map(|each| core::mem::take(&mut each.target)).collect();
        for (topic, &count) in env.logs.partition_counts().clone().iter().enumerate() {
            let takers: Vec<_> =
                (0..seated.len()).filter(|&n| seated[n].topics().contains(&topic)).collect();
            if takers.is_empty() {
                continue;
            }
            env.logs
                .partitions(topic)
                .for_each(|each| env.lanes(self.index).open(each, PauseCause::Rebalance));
            let numbers = |&n: &usize| {
                before[n].iter().filter(|it| it.topic == topic).map(|it| it.number).collect()
            };
            for (&n, share) in
                takers.iter().zip(divide(count, takers.iter().map(numbers).collect()))
            {
                seated[n]
                    .target
                    .extend(share.into_iter().map(|number| Partition { topic, number }));
            }
        }
        seated.iter_mut().for_each(|each| sort::ascending(&mut each.target));
    }

    fn adopt(&mut self, env: &mut Env, place: Place) {
        let process = &mut self.processes[place];
        process.epoch = self.epoch;
        for partition in core::mem::replace(&mut process.assignment, process.target.clone()) {
            if process.target.binary_search(&partition).is_err() {
                env.lanes(self.index).release(partition, place, None);
            }
        }
        for &partition in &process.assignment {
            env.lanes(self.index).grant(partition, place, process.launch.member);
            // `share.auto.offset.reset` is `latest`.
            let start = env.logs.end(partition, env.now);
            self.windows.grow(partition.topic, partition.number + 1, || None);
            self.windows[partition].get_or_insert(Window::starting_at(start));
        }
        process.report_condition(env);
    }
}

/// Divides one topic in the proportions of `SimpleAssignor`: each partition gets as few members as
/// will leave none of them idle. Members keep what they can of their `shares`.
fn divide(partitions: u32, mut shares: Vec<Vec<u32>>) -> Vec<Vec<u32>> {
    let members = shares.len();
    let sharing = members.div_ceil(partitions as usize);
    let up_to = |n: usize| (n * sharing * partitions as usize).div_ceil(members);
    let quota = |n: usize| up_to(n + 1) - up_to(n);
    let mut takers = vec![0; partitions as usize];
    for (n, share) in shares.iter_mut().enumerate() {
        share.retain(|&number| takers[number as usize] < sharing);
        share.truncate(quota(n));
        share.iter().for_each(|&number| takers[number as usize] += 1);
    }
    // The emptiest partitions are last, and so are taken first.
    let mut vacancies = Vec::new();
    for level in (0..sharing).rev() {
        vacancies.extend((0..partitions).rev().filter(|&number| takers[number as usize] <= level));
    }
    for (n, share) in shares.iter_mut().enumerate() {
        while share.len() < quota(n)
            && let Some(place) =
                vacancies.iter().rposition(|it| sharing == 1 || !share.contains(it))
        {
            share.push(vacancies.remove(place));
        }
    }
    shares
}
