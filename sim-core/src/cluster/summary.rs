//! What a run measured of its cluster. `docs/cluster.md` defines each figure.

use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;

use litemap::LiteMap;

use super::event::{Condition, Gauges};
use super::message::{ErrorCode, REQUEST_PARTS, RequestTimes};
use crate::partition::Partition;
use crate::scenario::Scenario;
use crate::scenario::cluster::{self, BrokerIndex, Producer};
use crate::summary::Node::{self, Number};
use crate::summary::table;
use crate::time::Time;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClusterSummary {
    pub elections: u64,
    pub unclean_elections: u64,
    pub isr_shrinks: u64,
    pub isr_expands: u64,
    pub recompressed: u64,
    pub denials: u64,
    pub refused_steps: u64,
    pub restarts: u64,
    pub gauges: Gauges,
    pub peaks: Gauges,
    pub controller_epoch: u32,
    pub without_controller: Time,
    /// The mean over all Produce requests.
    pub request_time: RequestTimes,
    pub brokers: Vec<BrokerSummary>,
    pub partitions: Vec<PartitionSummary>,
    pub producers: Vec<ProducerSummary>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BrokerSummary {
    pub name: String,
    pub leaders: u64,
    pub replicas: u64,
    pub bytes: u64,
    pub requests: u64,
    pub request_time: RequestTimes,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PartitionSummary {
    pub name: String,
    pub leader: Option<BrokerIndex>,
    pub leader_epoch: u32,
    pub replicas: Vec<BrokerIndex>,
    pub isr: Vec<BrokerIndex>,
    pub elr: Vec<BrokerIndex>,
    pub log_start: u64,
    pub last_stable: u64,
    pub high_watermark: u64,
    pub log_end: u64,
    pub offsets: Vec<u64>,
    pub records: u64,
    pub segments: u64,
    pub bytes: u64,
    pub truncated: u64,
    /// The time spent in each [`Condition`].
    pub spent: [Time; Condition::ALL.len()],
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProducerSummary {
    pub name: String,
    pub sent: u64,
    pub acknowledged: u64,
    pub failed: u64,
    pub acknowledged_lost: u64,
    pub invisible: u64,
    pub duplicated: u64,
    pub reordered: u64,
    pub requests: u64,
    pub batches: u64,
    pub retries: u64,
    pub bytes: u64,
    pub committed: u64,
    pub aborted: u64,
    pub queue_time: Time,
    pub request_time: Time,
    pub answer_time: Time,
    pub visible_time: Time,
    pub longest_wait: Time,
    pub blocked: Time,
    pub throttled: Time,
    pub errors: LiteMap<&'static str, u64>,
}

fn brokers(indexes: &[BrokerIndex]) -> Node {
    Node::Numbers(indexes.iter().map(|&index| index as u64 + 1).collect())
}

fn request_time(times: RequestTimes) -> Node {
    let total = ("total", Number(times.iter().map(|time| time.0).fold(0, u64::saturating_add)));
    table(REQUEST_PARTS.into_iter().zip(times.map(|time| Number(time.0))).chain([total]).collect())
}

/// The time from the condition `from` down to the worst.
fn time_from(spent: &[Time], from: Condition) -> u64 {
    spent[from as usize..].iter().map(|time| time.millis()).sum()
}

impl ClusterSummary {
    /// One with every key that a run could have, whose topics end with so many partitions.
    pub(crate) fn shape(scenario: &Scenario, partition_counts: &[u32]) -> Self {
        let mut shape = Self::default();
        for (topic, &count) in partition_counts.iter().enumerate() {
            let name = |number| scenario.partition_name(Partition { topic, number });
            shape.partitions.extend(
                (0..count)
                    .map(|number| PartitionSummary { name: name(number), ..Default::default() }),
            );
        }
        let Some(setup) = scenario.cluster.get() else { return shape };
        let mut errors = LiteMap::new();
        for name in ErrorCode::NAMES {
            errors.insert(name, 0);
        }
        let producer = |own: &Producer| ProducerSummary {
            name: own.name.clone(),
            errors: errors.clone(),
            ..Default::default()
        };
        let broker = |index| BrokerSummary {
            name: setup.node_name(cluster::Node::Broker(index)),
            ..Default::default()
        };
        shape.producers = setup.producers.iter().map(producer).collect();
        shape.brokers = (0..setup.all_brokers).map(broker).collect();
        shape
    }

    /// Its sections of a summary. Without brokers it is of a scenario that has no cluster.
    pub(crate) fn sections(&self) -> Vec<(&'static str, Node)> {
        let partitions = self.partitions.iter().map(|it| (it.name.as_str(), it.tree()));
        let producers = self.producers.iter().map(|it| (it.name.as_str(), it.tree()));
        let brokers = self.brokers.iter().map(|it| (it.name.as_str(), it.tree()));
        let mut sections = vec![
            ("partitions", table(partitions.collect())),
            ("producers", table(producers.collect())),
        ];
        if !self.brokers.is_empty() {
            sections.extend([("brokers", table(brokers.collect())), ("cluster", self.tree())]);
        }
        sections
    }

    pub fn tree(&self) -> Node {
        let sum = |figure: &dyn Fn(&PartitionSummary) -> u64| {
            Number(self.partitions.iter().map(figure).fold(0, u64::saturating_add))
        };
        table(vec![
            ("elections", Number(self.elections)),
            ("unclean_elections", Number(self.unclean_elections)),
            ("isr_shrinks", Number(self.isr_shrinks)),
            ("isr_expands", Number(self.isr_expands)),
            ("under_replicated", Number(self.gauges.under_replicated)),
            ("under_min_isr", Number(self.gauges.under_min_isr)),
            ("offline_partitions", Number(self.gauges.offline_partitions)),
            ("active_controllers", Number(self.gauges.active_controllers)),
            ("peak_under_replicated", Number(self.peaks.under_replicated)),
            ("peak_under_min_isr", Number(self.peaks.under_min_isr)),
            ("peak_offline_partitions", Number(self.peaks.offline_partitions)),
            ("controller_epoch", Number(self.controller_epoch.into())),
            ("no_controller_ms", Number(self.without_controller.millis())),
            ("unreadable_ms", sum(&|it| time_from(&it.spent, Condition::Unreachable))),
            ("unwritable_ms", sum(&|it| time_from(&it.spent, Condition::UnderMinIsr))),
            ("truncated", sum(&|it| it.truncated)),
            ("records", sum(&|it| it.records)),
            ("bytes", sum(&|it| it.bytes)),
            ("recompressed", Number(self.recompressed)),
            ("denials", Number(self.denials)),
            ("throttled_ms", Number(self.producers.iter().map(|it| it.throttled.millis()).sum())),
            ("restarts", Number(self.restarts)),
            ("refused_steps", Number(self.refused_steps)),
            ("request_us", request_time(self.request_time)),
        ])
    }
}

impl BrokerSummary {
    pub fn tree(&self) -> Node {
        table(vec![
            ("leaders", Number(self.leaders)),
            ("replicas", Number(self.replicas)),
            ("bytes", Number(self.bytes)),
            ("requests", Number(self.requests)),
            ("request_us", request_time(self.request_time)),
        ])
    }
}

impl PartitionSummary {
    pub fn tree(&self) -> Node {
        table(vec![
            ("leader", Node::Broker(self.leader.map(|index| index as u64 + 1))),
            ("leader_epoch", Number(self.leader_epoch.into())),
            ("replicas", brokers(&self.replicas)),
            ("isr", brokers(&self.isr)),
            ("elr", brokers(&self.elr)),
            ("log_start", Number(self.log_start)),
            ("last_stable", Number(self.last_stable)),
            ("high_watermark", Number(self.high_watermark)),
            ("log_end", Number(self.log_end)),
            ("offsets", Node::Numbers(self.offsets.clone())),
            ("records", Number(self.records)),
            ("segments", Number(self.segments)),
            ("bytes", Number(self.bytes)),
            ("truncated", Number(self.truncated)),
            ("unreadable_ms", Number(time_from(&self.spent, Condition::Unreachable))),
            ("unwritable_ms", Number(time_from(&self.spent, Condition::UnderMinIsr))),
        ])
    }
}

impl ProducerSummary {
    pub fn tree(&self) -> Node {
        let errors = self.errors.iter().map(|(name, &count)| (name.to_string(), Number(count)));
        table(vec![
            ("sent", Number(self.sent)),
            ("acknowledged", Number(self.acknowledged)),
            ("failed", Number(self.failed)),
            ("acknowledged_lost", Number(self.acknowledged_lost)),
            ("invisible", Number(self.invisible)),
            ("duplicated", Number(self.duplicated)),
            ("reordered", Number(self.reordered)),
            ("requests", Number(self.requests)),
            ("batches", Number(self.batches)),
            ("retries", Number(self.retries)),
            ("bytes", Number(self.bytes)),
            ("batch_bytes", Number(self.bytes.checked_div(self.batches).unwrap_or(0))),
            ("committed", Number(self.committed)),
            ("aborted", Number(self.aborted)),
            ("queue_us", Number(self.queue_time.0)),
            ("request_us", Number(self.request_time.0)),
            ("acknowledged_us", Number(self.answer_time.0)),
            ("visible_us", Number(self.visible_time.0)),
            ("longest_wait_ms", Number(self.longest_wait.millis())),
            ("blocked_ms", Number(self.blocked.millis())),
            ("throttled_ms", Number(self.throttled.millis())),
            ("errors", Node::Tally(errors.collect())),
        ])
    }
}
