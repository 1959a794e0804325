//! The facts of a cluster at one instant.

use partiscope_sim::cluster::view::{ClusterView, Life, QuorumRole, ReplicasView};
use partiscope_sim::partition::Partition;
use partiscope_sim::scenario::SettingValue;
use partiscope_sim::scenario::cluster::{BrokerIndex, Node};
use partiscope_sim::snapshot::Snapshot;

use super::Value;
use super::log_facts::log_fact;
use super::operations_facts::operations_fact;
use crate::diagnosis::{Bottleneck, Timings};
use crate::figures::cluster::tree_value;
use crate::records;
use crate::side::Side;

pub(super) fn cluster_fact(side: &Side, snapshot: &Snapshot, parts: &[&str]) -> Option<Value> {
    let (view, summary) = (snapshot.cluster.get()?, snapshot.summary.cluster.get()?);
    let (first, rest) = parts.split_first()?;
    let or_none = |node: Option<Node>| {
        Value::Text(node.map_or("none".to_owned(), |node| side.node_name(node)))
    };
    if let Some(value) = operations_fact(side, view, snapshot.at, parts) {
        return Some(value);
    }
    if let Some(partition) = side.partition_named(first) {
        let Some(place) = view.partitions.iter().position(|it| it.partition == partition) else {
            return Some(Value::Missing);
        };
        let partition = &view.partitions[place];
        return match rest {
            ["leader"] => Some(or_none(partition.state.leader.map(Node::Broker))),
            ["table"] => {
                let rows = table(view, partition.partition).into_iter();
                Some(Value::Names(rows.map(|(key, value)| format!("{key}={value}")).collect()))
            }
            ["table", key] => {
                let row = table(view, partition.partition).into_iter().find(|row| row.0 == *key);
                Some(Value::Text(row.map_or("none", |row| row.1).to_owned()))
            }
            _ => partition_fact(side, partition, rest)
                .or_else(|| tree_value(&summary.partitions[place].tree(), rest)),
        };
    }
    match (side.node_named(first), *first, rest) {
        (Some(node), _, ["life"]) => {
            let life = view.nodes[side.scenario.cluster.get()?.place(node)].life;
            Some(Value::Text(life_name(life).to_owned()))
        }
        (Some(Node::Broker(index)), ..) => broker_fact(side, view, index, rest)
            .or_else(|| tree_value(&summary.brokers[index].tree(), rest)),
        (Some(Node::Controller(index)), _, [fact]) => {
            let controller = &view.controllers[index];
            Some(match *fact {
                "role" => Value::Text(role_name(controller.role).to_owned()),
                "epoch" => Value::Number(controller.epoch.into()),
                "log_end" => Value::Number(controller.log_end),
                _ => return None,
            })
        }
        (Some(Node::Producer(index)), ..) => producer_fact(view, index, rest)
            .or_else(|| tree_value(&summary.producers[index].tree(), rest)),
        (_, "log", _) => log_fact(side, snapshot, rest),
        (_, "bottleneck", []) => {
            let bottleneck = Timings::at(side, snapshot.at)?.bottleneck();
            Some(Value::Text(bottleneck.map_or("none", Bottleneck::name).to_owned()))
        }
        (_, "cluster", _) => tree_value(&summary.tree(), rest),
        (_, "active_controller", []) => {
            let active = view
                .controllers
                .iter()
                .enumerate()
                .filter(|(_, it)| it.role == QuorumRole::Leader { active: true });
            Some(or_none(
                active.max_by_key(|(_, it)| it.epoch).map(|(index, _)| Node::Controller(index)),
            ))
        }
        (_, "coordinator", []) => {
            Some(or_none(view.coordinators.get(side.group)?.map(Node::Broker)))
        }
        (_, "metadata_offset", []) => Some(Value::Number(view.metadata.offset)),
        _ => None,
    }
}

pub fn life_name(life: Life) -> &'static str {
    ["absent", "running", "stopping", "stopped", "crashed"][life as usize]
}

pub fn role_name(role: QuorumRole) -> &'static str {
    match role {
        QuorumRole::Unattached => "unattached",
        QuorumRole::Follower(_) => "follower",
        QuorumRole::Prospective => "prospective",
        QuorumRole::Candidate => "candidate",
        QuorumRole::Leader { active: false } => "leader",
        QuorumRole::Leader { active: true } => "active",
    }
}

fn partition_fact(side: &Side, view: &ReplicasView, parts: &[&str]) -> Option<Value> {
    let state = &view.state;
    Some(match *parts {
        ["isr"] => side.broker_names(&state.isr),
        ["elr"] => side.broker_names(&state.elr),
        ["replicas"] => side.broker_names(&state.replicas),
        ["isr_size"] => Value::Number(state.isr.len() as u64),
        ["elr_size"] => Value::Number(state.elr.len() as u64),
        ["condition"] => Value::Text(view.health.condition.name().to_owned()),
        ["racks"] => {
            let racks = &side.scenario.cluster.get()?.racks;
            let used = state.replicas.iter().filter_map(|&broker| racks.get(broker));
            Value::Number(partiscope_sim::sort::distinct(used.collect()).len() as u64)
        }
        _ => return None,
    })
}

/// Each key with its value, for someone who reads one partition from its start.
fn table(view: &ClusterView, partition: Partition) -> Vec<(&str, &str)> {
    let rows = records::replay(view, partition.topic).into_iter().filter_map(|(key, places)| {
        Some((key, places.into_iter().find(|it| it.partition == partition)?.value()?))
    });
    rows.collect()
}

fn broker_fact(
    side: &Side,
    view: &ClusterView,
    broker: BrokerIndex,
    parts: &[&str],
) -> Option<Value> {
    let (name, fact) = match *parts {
        ["fenced"] => {
            return Some(Value::Number(
                view.metadata.image.brokers[broker].is_none_or(|it| it.fenced).into(),
            ));
        }
        ["session_left"] => {
            return Some(view.brokers[broker].session_left.map_or(Value::Missing, Value::Duration));
        }
        [name, fact] => (name, fact),
        _ => return None,
    };
    let partition = side.partition_named(name)?;
    let replica =
        view.partitions.iter().find(|it| it.partition == partition).and_then(|it| it.on(broker));
    let Some(replica) = replica else { return Some(Value::Missing) };
    Some(Value::Number(match fact {
        "log_start" => replica.log.start(),
        "high_watermark" => replica.log.high_watermark,
        "log_end" => replica.log.end(),
        "leads" => replica.leads.into(),
        _ => return None,
    }))
}

fn producer_fact(view: &ClusterView, index: usize, parts: &[&str]) -> Option<Value> {
    let producer = &view.producers[index];
    let batches = || producer.queues.iter().flat_map(|queue| &queue.batches);
    Some(Value::Number(match *parts {
        ["id"] => producer.producer_id.into(),
        ["in_flight"] => producer.in_flight.iter().map(|&(_, requests)| requests as u64).sum(),
        ["waiting"] => batches().map(|batch| batch.records).sum(),
        ["partitions"] => producer.queues.len() as u64,
        _ => return None,
    }))
}

/// The setting of the first topic or producer that has it, or else the brokers'. A topic's or a
/// producer's name may come first.
pub(super) fn cluster_setting(side: &Side, parts: &[&str]) -> Option<SettingValue> {
    let setup = side.scenario.cluster.get()?;
    let topics = side
        .scenario
        .topics
        .iter()
        .zip(&setup.topics)
        .map(|(topic, it)| (&topic.name, &it.properties));
    let mut owners = setup.producers.iter().map(|it| (&it.name, &it.properties)).chain(topics);
    let (first, rest) = parts.split_first()?;
    let named = owners
        .clone()
        .find(|(name, _)| name == first)
        .and_then(|(_, own)| own.get(&rest.join(".")));
    let name = parts.join(".");
    named
        .or_else(|| owners.find_map(|(_, own)| own.get(&name)))
        .or(setup.properties.get(&name))
        .cloned()
}
