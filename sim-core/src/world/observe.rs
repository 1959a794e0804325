//! Reads figures and views off the world, without changing it.

use alloc::vec::Vec;

use super::World;
use crate::OnlyFull;
use crate::consumer::Consumer;
use crate::group::offsets_partition;
use crate::scenario::{GroupIndex, MemberIndex};
use crate::snapshot::{GroupView, ProcessView, Snapshot};
use crate::summary::{GroupSummary, Summary};

impl World {
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            at: self.env.now,
            groups: (0..self.groups.len()).map(|group| self.group_view(group)).collect(),
            members: (0..self.processes.len()).map(|member| self.process_view(member)).collect(),
            cluster: OnlyFull::new(|| Some(self.cluster.get()?.view(self.env.now))),
            summary: self.summary(),
        }
    }

    pub fn summary(&self) -> Summary {
        Summary {
            groups: (0..self.groups.len()).map(|group| self.group_summary(group)).collect(),
            cluster: OnlyFull::new(|| match self.cluster.get() {
                Some(cluster) => Some(cluster.summary(&self.scenario, self.env.now)),
                None => Some(self.lone_broker_summary()),
            }),
        }
    }

    fn process_view(&self, member: MemberIndex) -> Option<ProcessView> {
        if let Some(share) = self.shares[self.scenario.members[member].group].get() {
            return share.process_view(member, self.env.now);
        }
        let processes = self.processes[member].iter().map(|&process| &self.consumers[process]);
        Some(processes.max_by_key(|consumer| consumer.is_running())?.view(self.env.now))
    }

    pub(super) fn running(&self, group: GroupIndex) -> impl Iterator<Item = &Consumer> {
        self.consumers
            .iter()
            .filter(move |consumer| consumer.group == group && consumer.is_running())
    }

    fn group_view(&self, index: GroupIndex) -> GroupView {
        let (group, env) = (&self.groups[index], &self.env);
        let scenario = &self.scenario;
        let mut view = group.view(env.now);
        if let Some(share) = self.shares[index].get() {
            share.show(&mut view, env.now);
        }
        GroupView {
            partitions: self.partition_views(index),
            offsets_partition: offsets_partition(
                &scenario.groups[index].name,
                scenario.broker.offsets.partitions,
            ),
            commit_records: group.offsets.records.iter().copied().collect(),
            ..view
        }
    }

    fn group_summary(&self, index: GroupIndex) -> GroupSummary {
        let (scenario, meter) = (&self.scenario, &self.env.meters[index]);
        let lag = self.lag(index, self.env.now);
        let members = scenario.members.iter().enumerate().filter(|(_, named)| named.group == index);
        let assignment = members.filter_map(|(member, named)| {
            let process = self.process_view(member).filter(ProcessView::is_running)?;
            let owned = process.owned.iter().map(|&partition| scenario.partition_name(partition));
            Some((named.name.clone(), owned.collect::<Vec<_>>()))
        });
        let measured = meter.report(self.env.now);
        GroupSummary {
            // A partition that several members share has no one holder to move from.
            moved: if scenario.groups[index].share { 0 } else { measured.moved },
            name: scenario.groups[index].name.clone(),
            assignment: assignment.collect(),
            lost: self.lost(index),
            peak_lag: meter.peak_lag.max(lag.records),
            end_lag: lag.records,
            peak_lag_time: meter.peak_lag_time.max(lag.time),
            end_lag_time: lag.time,
            backlog: lag.backlog,
            ..measured
        }
    }
}
