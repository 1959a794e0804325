//! The facts of the first topic's records at one instant.

use partiscope_sim::cluster::Chunk;
use partiscope_sim::cluster::view::ClusterView;
use partiscope_sim::snapshot::Snapshot;

use super::Value;
use crate::records::{self, Latest};
use crate::side::Side;

pub(crate) fn log_fact(side: &Side, snapshot: &Snapshot, parts: &[&str]) -> Option<Value> {
    let (cluster, now) = (snapshot.cluster.get()?, snapshot.at);
    let logs = || records::logs(cluster).filter(|(it, _)| it.topic == 0).map(|(_, log)| log);
    let count = |wanted: fn(&Chunk) -> bool| {
        let chunks = logs().flat_map(|log| log.chunks_from(0));
        Value::Number(chunks.filter(|chunk| wanted(chunk)).map(|chunk| chunk.count).sum())
    };
    let split = || keys_where(cluster, &|places| places.len() > 1);
    Some(match *parts {
        ["removed"] => count(|chunk| chunk.removed),
        ["tombstones"] => count(|chunk| !chunk.removed && records::is_tombstone(chunk)),
        ["oldest_ms"] => {
            let oldest = logs().filter_map(|log| log.segments[0].oldest()).min();
            oldest.map_or(Value::Missing, |oldest| Value::Duration(now - oldest))
        }
        ["dirty_percent"] => {
            let config = side.scenario.cluster.get()?.topic_config(0);
            Value::Number(records::dirty_percent(logs().next()?.dirty_bytes(config, now)))
        }
        ["split"] => Value::Number(split().len() as u64),
        ["split_keys"] => Value::Names(split()),
        ["overtaken_keys"] => {
            let group = snapshot.groups.get(side.group)?;
            let is_done = |place: &Latest| {
                let view = group.partitions.iter().find(|it| it.partition == place.partition);
                view.is_some_and(|view| place.chunk.offset < view.processed)
            };
            let overtaken = |places: &[Latest]| {
                places.windows(2).any(|pair| !is_done(&pair[0]) && is_done(&pair[1]))
            };
            Value::Names(keys_where(cluster, &overtaken))
        }
        ["partition_of", key] => {
            let newest = records::replay(cluster, 0).get(key).and_then(|it| it.last().copied());
            newest.map_or(Value::Missing, |it| Value::Text(side.partition_label(it.partition)))
        }
        _ => return None,
    })
}

fn keys_where(cluster: &ClusterView, wanted: &dyn Fn(&[Latest]) -> bool) -> Vec<String> {
    let table = records::replay(cluster, 0).into_iter();
    table.filter(|(_, places)| wanted(places)).map(|(key, _)| key.to_owned()).collect()
}
