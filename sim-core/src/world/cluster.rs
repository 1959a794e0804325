//! Passes the cluster's news on to the groups.

use alloc::vec::Vec;

use super::World;
use crate::cluster::News;
use crate::cluster::summary::{ClusterSummary, PartitionSummary};
use crate::partition::Partition;
use crate::protocol::ProcessIndex;
use crate::scenario::GroupIndex;

impl World {
    /// Runs after every wake-up.
    pub(super) fn hear_cluster(&mut self) {
        let Some(cluster) = self.cluster.get_mut() else { return };
        if self.env.logs.has_outgoing() {
            cluster.collect_records(&mut self.env);
        }
        for news in core::mem::take(&mut cluster.news) {
            match news {
                News::Coordinator { group, serves, event } => {
                    self.env.tracer.cause = Some(event);
                    self.move_coordinator(group, serves);
                }
                News::Acls => (0..self.consumers.len()).for_each(|process| self.authorize(process)),
                News::Grown { topic } => self.open_new_partitions(topic),
                News::Retracted(partition, end) => {
                    self.env
                        .meters
                        .iter_mut()
                        .for_each(|meter| meter.ledger.truncate(partition, end));
                    self.consumers.iter_mut().for_each(|consumer| consumer.rewind(partition, end));
                }
            }
        }
    }

    pub(super) fn authorize(&mut self, process: ProcessIndex) {
        let consumer = &mut self.consumers[process];
        if let Some(cluster) = self.cluster.get_mut().filter(|_| consumer.is_running())
            && let Some(exception) = cluster.bars(&mut self.env, &self.scenario, &consumer.launch)
        {
            consumer.be_barred(&mut self.env, exception);
        }
    }

    /// A new coordinator loads the group from its log, and gives each member a full session.
    fn move_coordinator(&mut self, group: GroupIndex, serves: bool) {
        self.env.network.set_unserved(group, !serves);
        self.groups[group].restart_sessions(&mut self.env);
        let cause = self.env.tracer.cause;
        for consumer in
            self.consumers.iter_mut().filter(|it| it.group == group && it.is_running() && serves)
        {
            self.env.tracer.cause = cause;
            consumer.find_coordinator(&mut self.env);
        }
    }

    /// Without a cluster there is one broker, which keeps everything.
    pub(super) fn lone_broker_summary(&self) -> ClusterSummary {
        let (logs, now) = (&self.env.logs, self.env.now);
        let mut listed = self.listed.clone();
        crate::sort::ascending(&mut listed);
        let summary = |partition: Partition| {
            let (end, first) =
                (logs.end(partition, now), listed.partition_point(|it| it.0 < partition));
            PartitionSummary {
                name: self.scenario.partition_name(partition),
                leader: Some(0),
                replicas: Vec::from([0]),
                isr: Vec::from([0]),
                last_stable: end,
                high_watermark: end,
                log_end: end,
                records: end,
                offsets: listed[first..]
                    .iter()
                    .take_while(|it| it.0 == partition)
                    .map(|it| it.1)
                    .collect(),
                ..PartitionSummary::default()
            }
        };
        let partitions = (0..self.scenario.topics.len()).flat_map(|topic| logs.partitions(topic));
        ClusterSummary {
            partitions: partitions.map(summary).collect(),
            ..ClusterSummary::default()
        }
    }
}
