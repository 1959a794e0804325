//! Reads figures and views off the world, without changing it.

use alloc::vec::Vec;

use super::World;
use crate::consumer::Consumer;
use crate::group::offsets_partition;
use crate::scenario::{GroupIndex, MemberIndex};
use crate::snapshot::{GroupView, Snapshot};
use crate::summary::{GroupSummary, Summary};

impl World {
    pub fn snapshot(&self) -> Snapshot {
        let view = |member| Some(self.process_of(member)?.view(self.env.now));
        Snapshot {
            at: self.env.now,
            groups: (0..self.groups.len()).map(|group| self.group_view(group)).collect(),
            members: (0..self.processes.len()).map(view).collect(),
            summary: self.summary(),
        }
    }

    pub fn summary(&self) -> Summary {
        Summary { groups: (0..self.groups.len()).map(|group| self.group_summary(group)).collect() }
    }

    fn process_of(&self, member: MemberIndex) -> Option<&Consumer> {
        let processes = self.processes[member].iter().map(|&process| &self.consumers[process]);
        processes.max_by_key(|consumer| consumer.is_running())
    }

    pub(super) fn running(&self, group: GroupIndex) -> impl Iterator<Item = &Consumer> {
        self.consumers
            .iter()
            .filter(move |consumer| consumer.group == group && consumer.is_running())
    }

    fn group_view(&self, index: GroupIndex) -> GroupView {
        let (group, env) = (&self.groups[index], &self.env);
        let scenario = &self.scenario;
        GroupView {
            partitions: self.partition_views(index),
            offsets_partition: offsets_partition(
                &scenario.groups[index].name,
                scenario.broker.offsets.partitions,
            ),
            commit_records: group.offsets.records.iter().copied().collect(),
            ..group.view(env.now)
        }
    }

    fn group_summary(&self, index: GroupIndex) -> GroupSummary {
        let (scenario, meter) = (&self.scenario, &self.env.meters[index]);
        let lag = self.lag(index, self.env.now);
        let assignment = scenario.members.iter().enumerate().filter_map(|(member, named)| {
            let consumer =
                self.process_of(member).filter(|each| each.group == index && each.is_running())?;
            let owned =
                consumer.holdings.iter().map(|held| scenario.partition_name(held.partition));
            Some((named.name.clone(), owned.collect::<Vec<_>>()))
        });
        GroupSummary {
            name: scenario.groups[index].name.clone(),
            assignment: assignment.collect(),
            lost: self.lost(index),
            peak_lag: meter.peak_lag.max(lag.records),
            end_lag: lag.records,
            peak_lag_time: meter.peak_lag_time.max(lag.time),
            end_lag_time: lag.time,
            backlog: lag.backlog,
            ..meter.report(self.env.now)
        }
    }
}
