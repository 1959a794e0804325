//! The lines of `kafka-topics.sh --describe`.

use crate::found::Origin;
use crate::setting::name;
use crate::shape::{Tables, Topic};

/// The word after a label. Old versions put no space between them.
fn field<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    line.split_once(label)?.1.split_whitespace().next()
}

/// Whether the line describes a topic or one of its partitions.
pub fn take(line: &str, origin: Origin, tables: &mut Tables) -> bool {
    let Some(name) = field(line, "Topic:").and_then(name) else { return false };
    let number = |label| field(line, label)?.parse::<u32>().ok();
    if let Some(partitions) = number("PartitionCount:") {
        let replicas = number("ReplicationFactor:");
        tables.topics.insert(name, Topic { partitions, replicas, origin });
    } else if let Some(partition) = number("Partition:").filter(|_| line.contains("Leader:")) {
        let topic =
            tables.topics.entry(name).or_insert(Topic { partitions: 0, replicas: None, origin });
        topic.partitions = topic.partitions.max(partition.saturating_add(1));
    } else {
        return false;
    }
    true
}
