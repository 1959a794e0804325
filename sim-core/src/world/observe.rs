//! Reads figures and views off the world, without changing it.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::World;
use crate::consumer::Consumer;
use crate::partition::Partition;
use crate::scenario::{GroupIndex, MemberIndex};
use crate::snapshot::{GroupView, PartitionView, Snapshot};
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

    fn running(&self, group: GroupIndex) -> impl Iterator<Item = &Consumer> {
        self.consumers
            .iter()
            .filter(move |consumer| consumer.group == group && consumer.is_running())
    }

    /// The furthest that a running holder has got with each partition. One that has been put out of
    /// the group, and has yet to notice, counts only while nobody else holds the partition.
    fn progress(&self, group: GroupIndex) -> BTreeMap<Partition, u64> {
        let mut progress = BTreeMap::new();
        let lanes = &self.env.meters[group].lanes;
        for consumer in self.running(group) {
            let mut own: BTreeMap<_, _> = consumer.holdings.positions().collect();
            own.extend(consumer.batch.left().map(|(partition, left)| (*partition, left.start)));
            let member = consumer.launch.member;
            own.retain(|&partition, _| !lanes.is_read_by_another(partition, member));
            for (partition, next) in own {
                let furthest = progress.entry(partition).or_insert(next);
                *furthest = next.max(*furthest);
            }
        }
        progress
    }

    fn group_view(&self, index: GroupIndex) -> GroupView {
        let (group, env) = (&self.groups[index], &self.env);
        let progress = self.progress(index);
        let partitions = env.meters[index].lanes.states().map(|(partition, state)| PartitionView {
            partition,
            state,
            log_end: env.logs.end(partition, env.now),
            committed: group.offsets.get(partition),
            next: progress.get(&partition).copied(),
        });
        GroupView { partitions: partitions.collect(), ..group.view(env.now) }
    }

    fn group_summary(&self, index: GroupIndex) -> GroupSummary {
        let (scenario, meter) = (&self.scenario, &self.env.meters[index]);
        let end_lag = self.groups[index].offsets.lag(&self.env.logs, self.env.now);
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
            peak_lag: meter.peak_lag.max(end_lag),
            end_lag,
            ..meter.report(self.env.now)
        }
    }

    /// Records behind the commit or a holder, which nobody has processed or is still working on.
    fn lost(&self, group: GroupIndex) -> u64 {
        let meter = &self.env.meters[group];
        let mut ledger = meter.ledger.clone();
        for (partition, offsets) in self.running(group).flat_map(|consumer| consumer.batch.left()) {
            ledger.cover(*partition, offsets.clone());
        }
        let progress = self.progress(group);
        let missing = |(partition, _)| {
            let passed =
                self.groups[group].offsets.get(partition).max(progress.get(&partition).copied());
            ledger.missing_below(partition, passed.unwrap_or(0))
        };
        meter.lanes.states().map(missing).sum()
    }
}
