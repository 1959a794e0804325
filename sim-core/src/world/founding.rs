//! Starts processes, and sets up the groups that have settled before 0:00.

use alloc::format;
use alloc::vec::Vec;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::World;
use crate::consumer::{Consumer, Founding, compute_assignments, group_topics};
use crate::partition::Partition;
use crate::protocol::ProcessIndex;
use crate::scenario::{GroupIndex, Launch, MemberIndex, Source};
use crate::summary::PauseCause;
use crate::time::Time;
use crate::trace::{MemberEvent, What};

impl World {
    pub(super) fn found(&mut self, index: GroupIndex) {
        let scenario = self.scenario.clone();
        let group = &scenario.groups[index];
        if group.cold {
            return group.founders.iter().for_each(|launch| self.start(launch));
        }
        self.env.tracer.cause = None;
        let founders: Vec<_> = group.founders.iter().map(|launch| self.spawn(launch)).collect();
        for &process in &founders {
            let launch = &self.consumers[process].launch;
            let first = self.phase(launch.member, "commit", launch.config.auto_commit_interval);
            let consumer = &mut self.consumers[process];
            consumer.start_auto_commit_at(first);
            if let Some(join) = consumer.join_request() {
                let instance_id = consumer.launch.instance_id.clone();
                self.groups[index].group.seat_founder(
                    &mut self.env,
                    &consumer.header(false),
                    instance_id,
                    join,
                );
            }
        }
        for (partition, _) in self.env.meters[index].lanes.states() {
            self.groups[index].offsets.commit(partition, 0);
        }
        self.settle(index);
    }

    /// One run of the assignor over all members.
    fn settle(&mut self, index: GroupIndex) {
        let roster = &self.groups[index].group.roster;
        let (Some(assignor), leader, members) =
            (roster.vote(), roster.leader, roster.member_list())
        else {
            return;
        };
        self.groups[index].group.assignor = Some(assignor);
        let assignments = compute_assignments(assignor, self.env.logs.partition_counts(), &members);
        for (id, partitions) in assignments.iter().cloned() {
            let process = self.groups[index].group.roster.seats[&id].process;
            let interval = self.consumers[process].launch.config.heartbeat_interval;
            let first_heartbeat = self.phase(id.member, "heartbeat", interval);
            let silent_for = interval - first_heartbeat;
            self.groups[index].group.settle_founder(
                &mut self.env,
                id,
                partitions.clone(),
                silent_for,
            );
            let watched = (leader == Some(id)).then(|| group_topics(&members));
            let founding = Founding { id, watched, assignor, partitions, first_heartbeat };
            self.consumers[process].settle(&mut self.env, founding);
        }
    }

    pub(super) fn start(&mut self, launch: &Launch) {
        self.env.tracer.cause = None;
        self.env.record(What::Member(launch.member, MemberEvent::Started));
        self.spawn(launch);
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
        self.env.network.connect(self.stream(launch.member, "network"));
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
        let label = format!("{group}/{}/{incarnation}/{purpose}", member.name);
        Xoshiro256PlusPlus::seed_from_u64(murmur2::murmur64a(label.as_bytes(), self.scenario.seed))
    }
}
