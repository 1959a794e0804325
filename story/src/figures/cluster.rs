//! The measured values of a cluster.

use partiscope_sim::cluster::summary::ClusterSummary;
use partiscope_sim::summary::Node;
use partiscope_sim::time::Time;

use crate::explain::tags;
use crate::telling::Value;

/// `producer` and `partition` are the first of their kind.
pub const FIGURES: &[&str] = &[
    "producer.sent",
    "producer.acknowledged",
    "producer.failed",
    "producer.acknowledged_lost",
    "producer.invisible",
    "producer.duplicated",
    "producer.reordered",
    "producer.requests",
    "producer.retries",
    "producer.bytes",
    "producer.batch_bytes",
    "producer.committed",
    "producer.aborted",
    "producer.queue_us",
    "producer.request_us",
    "producer.acknowledged_us",
    "producer.visible_us",
    "producer.longest_wait_ms",
    "producer.blocked_ms",
    "cluster.elections",
    "cluster.unclean_elections",
    "cluster.isr_shrinks",
    "cluster.isr_expands",
    "cluster.peak_under_replicated",
    "cluster.peak_under_min_isr",
    "cluster.peak_offline_partitions",
    "cluster.controller_epoch",
    "cluster.no_controller_ms",
    "cluster.unreadable_ms",
    "cluster.unwritable_ms",
    "cluster.truncated",
    "cluster.records",
    "cluster.bytes",
    "cluster.recompressed",
    "cluster.denials",
    "cluster.throttled_ms",
    "cluster.restarts",
    "cluster.refused_steps",
    "cluster.request_us.total",
    "partition.log_start",
    "partition.last_stable",
    "partition.high_watermark",
    "partition.log_end",
    "partition.segments",
    "log.removed",
    "log.tombstones",
    "log.oldest_ms",
    "log.split",
    "last_broker.leaders",
    "last_broker.replicas",
    "last_broker.bytes",
];

pub(super) const ALARMING: &[&str] = &[
    "producer.failed",
    "producer.acknowledged_lost",
    "producer.duplicated",
    "producer.reordered",
    "cluster.unclean_elections",
    "cluster.peak_offline_partitions",
];

pub(crate) fn value(summary: &ClusterSummary, path: &[&str]) -> Option<Value> {
    let (owner, rest) = path.split_first()?;
    let tree = match *owner {
        "cluster" => summary.tree(),
        "producer" => summary.producers.first()?.tree(),
        "partition" => summary.partitions.first()?.tree(),
        "last_broker" => summary.brokers.last()?.tree(),
        _ => return None,
    };
    tree_value(&tree, rest)
}

/// A figure's name says what unit it has.
pub(crate) fn tree_value(tree: &Node, path: &[&str]) -> Option<Value> {
    let unit = |ending| path.first().is_some_and(|name| name.ends_with(ending));
    if matches!(path, ["errors", name] if !tags::exists(name)) {
        return None;
    }
    Some(match *path.iter().try_fold(tree, |node, key| node.get(key))? {
        Node::Number(number) if unit("_us") => Value::Latency(Time(number)),
        Node::Number(number) if unit("_ms") => Value::Duration(Time::from_millis(number)),
        Node::Number(number) if unit("bytes") => Value::Bytes(number),
        Node::Number(number) => Value::Number(number),
        Node::Numbers(ref numbers) => Value::Names(numbers.iter().map(u64::to_string).collect()),
        _ => return None,
    })
}
