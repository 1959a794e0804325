//! Starts processes, and sets up the groups that have settled before 0:00.

use alloc::format;
use alloc::vec::Vec;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::World;
use crate::consumer::{Consumer, Founding, compute_assignments, group_topics};
use crate::group::{Applicant, Group, ShareGroup};
use crate::partition::Partition;
use crate::protocol::ProcessIndex;
use crate::scenario::{GroupIndex, Launch, MemberIndex, ShareConfig, Source};
use crate::summary::PauseCause;
use crate::time::Time;
use crate::trace::{MemberEvent, What};
use crate::{FULL, OnlyFull};

impl World {
    pub(super) fn found(&mut self, index: GroupIndex) {
        let scenario = self.scenario.clone();
        let group = &scenario.groups[index];
        if FULL && group.share {
            let phase = |launch: &Launch| {
                self.phase(launch.member, "heartbeat", ShareConfig::HEARTBEAT_INTERVAL)
            };
            let phases: Vec<_> = group.founders.iter().map(phase).collect();
            self.env.tracer.cause = None;
            let chance = scenario.stream(&group.name);
            let share = ShareGroup::found(&mut self.env, &scenario, index, &phases, chance);
            self.shares[index] = OnlyFull::new(|| Some(share));
            return;
        }
        if group.cold {
            return group.founders.iter().for_each(|launch| self.start(launch));
        }
        self.env.tracer.cause = None;
        let founders: Vec<_> = group.founders.iter().map(|launch| self.spawn(launch)).collect();
        for &process in &founders {
            let launch = &self.consumers[process].launch;
            let first = self.phase(launch.member, "commit", launch.config.auto_commit_interval);
            self.consumers[process].start_auto_commit_at(first);
            self.seat_founder(index, process);
        }
        for (partition, _) in self.env.meters[index].lanes.states() {
            self.groups[index].offsets.found(partition);
        }
        self.settle(index);
    }

    fn seat_founder(&mut self, index: GroupIndex, process: ProcessIndex) {
        let consumer = &self.consumers[process];
        let Some(join) = consumer.join_request() else { return };
        let (header, instance_id) = (consumer.header(false), consumer.launch.instance_id.clone());
        match &mut self.groups[index].group {
            Group::Classic(group) => {
                group.seat_founder(&mut self.env, &header, instance_id, join);
            }
            Group::Consumer(group) => {
                let id = self.env.new_member_id(index, header.member);
                group.seat_founder(match consumer.terms() {
                    Some(terms) => Applicant { id, process, instance_id, terms, classic: None },
                    None => Applicant::classic(id, process, instance_id, join),
                });
            }
        }
    }

    /// One run of the assignor over all members.
    fn settle(&mut self, index: GroupIndex) {
        let (mut leader, mut assignor) = (None, None);
        let (generation, assignments) = match &mut self.groups[index].group {
            Group::Consumer(group) => group.assign_founders(),
            Group::Classic(group) => {
                let (Some(chosen), members) = (group.roster.vote(), group.roster.member_list())
                else {
                    return;
                };
                leader = group.roster.leader.map(|id| (id, group_topics(&members)));
                (assignor, group.assignor) = (Some(chosen), Some(chosen));
                (
                    group.generation,
                    compute_assignments(chosen, self.env.logs.partition_counts(), &members),
                )
            }
        };
        for (id, partitions) in assignments.iter().cloned() {
            let process = self.processes[id.member][0];
            let interval = self.scenario.heartbeat_interval(&self.consumers[process].launch);
            let first_heartbeat = self.phase(id.member, "heartbeat", interval);
            let (env, silent_for) = (&mut self.env, interval - first_heartbeat);
            match &mut self.groups[index].group {
                Group::Classic(group) => {
                    group.settle_founder(env, id, partitions.clone(), silent_for)
                }
                Group::Consumer(group) => group.settle_founder(env, id, silent_for),
            }
            let watched = leader.take_if(|(leader, _)| *leader == id).map(|(_, topics)| topics);
            let founding = Founding {
                id,
                generation,
                watched,
                assignor,
                partitions,
                interval,
                first_heartbeat,
            };
            self.consumers[process].settle(env, founding);
        }
    }

    pub(super) fn start(&mut self, launch: &Launch) {
        self.env.tracer.cause = None;
        self.env.record(What::Member(launch.member, MemberEvent::Started));
        let process = self.spawn(launch);
        self.authorize(process);
    }

    fn spawn(&mut self, launch: &Launch) -> ProcessIndex {
        let (process, group) = (self.consumers.len(), self.scenario.members[launch.member].group);
        let wanted: Vec<Partition> = match &launch.app.source {
            Source::Subscribe(topics) => {
                topics.iter().flat_map(|&topic| self.env.logs.partitions(topic)).collect()
            }
            Source::Assign(partitions) => partitions.clone(),
        };
        for partition in wanted {
            self.env.lanes(group).open(partition, PauseCause::Rebalance);
        }
        self.processes[launch.member].push(process);
        self.env.network.connect(group, self.stream(launch.member, "network"));
        self.env.troubles.push(None);
        self.consumers.push(Consumer::new(&mut self.env, process, group, launch.clone()));
        process
    }

    /// When a periodic timer first fires.
    fn phase(&self, member: MemberIndex, timer: &str, period: Time) -> Time {
        Time(self.stream(member, timer).random_range(0..=period.0))
    }

    /// Streams go by name, so that a member draws the same numbers in every variant.
    fn stream(&self, member: MemberIndex, purpose: &str) -> Xoshiro256PlusPlus {
        let incarnation = self.processes[member].len();
        let member = &self.scenario.members[member];
        let group = &self.scenario.groups[member.group].name;
        self.scenario.stream(&format!("{group}/{}/{incarnation}/{purpose}", member.name))
    }
}
