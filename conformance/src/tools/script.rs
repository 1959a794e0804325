//! What the cluster's recorder is given: `Script.java` reads it. It refuses what that cannot play.

use anyhow::{Context, Result, bail};
use partiscope_sim::scenario::cluster::{
    Admin, BrokerIndex, ClusterSetup, ClusterVerb, Mishap, Node, NodeFault,
};
use partiscope_sim::scenario::{Records, Scenario, Verb};
use partiscope_sim::time::Time;
use serde_json::{Value, json};

pub fn script(scenario: &Scenario, setup: &ClusterSetup) -> Result<Value> {
    refuse_unplayed(scenario, setup)?;
    let topics = scenario.topics.iter().zip(&setup.topics).map(|(topic, own)| {
        let only_broker = vec![vec![0]; topic.partitions as usize];
        let placement = if setup.brokers == 1 { &only_broker } else { &own.placement };
        json!({ "name": topic.name, "placement": numbered(placement),
                "record_bytes": own.record_bytes, "settings": own.properties })
    });
    let producers = setup.producers.iter().map(|it| {
        json!({ "name": it.name, "topic": scenario.topics[it.topic].name, "keys": it.keys,
                "records_per_kilosecond": it.records_per_kilosecond,
                "record_bytes": it.record_bytes, "settings": it.properties })
    });
    let actions = scenario.actions.iter().map(|action| {
        let (verb, subject, mut fields) = Writer { scenario, setup }.action(&action.verb)?;
        (fields["at"], fields["verb"]) = (json!(action.at), json!(verb));
        fields["subject"] = json!(subject);
        Ok(fields)
    });
    Ok(json!({
        "duration": scenario.duration, "brokers": setup.brokers, "controllers": setup.controllers,
        "elr": setup.elr, "settings": setup.properties, "topics": topics.collect::<Value>(),
        "producers": producers.collect::<Value>(), "actions": actions.collect::<Result<Value>>()?,
    }))
}

fn refuse_unplayed(scenario: &Scenario, setup: &ClusterSetup) -> Result<()> {
    let (producers, topics) = (&setup.producers, &scenario.topics);
    let mut placed = topics.iter().zip(&setup.topics);
    let unplayed = [
        ("a `latency` above 1 ms", scenario.latency > Time::from_millis(1)),
        ("`groups` on a cluster", !scenario.groups.is_empty()),
        ("`combined` nodes", setup.combined),
        ("`racks`", !setup.racks.is_empty()),
        ("an authorizer or quotas", !setup.access.is_unused()),
        ("another version, or ZooKeeper", setup.versions != Default::default()),
        ("an added broker", setup.all_brokers > setup.brokers),
        ("a topic's `rate` on a cluster", topics.iter().any(|it| it.records_per_kilosecond > 0)),
        (
            "a partition without a `placement`",
            setup.brokers > 1
                && placed.any(|(it, own)| own.placement.len() < it.partitions as usize),
        ),
        ("`blocking`", producers.iter().any(|it| it.blocking)),
        ("`resend`", producers.iter().any(|it| it.resend)),
        ("`commit_every`", producers.iter().any(|it| it.commit_every.is_some())),
        ("`ratio`", producers.iter().any(|it| it.ratio.is_some())),
        (
            "a producer whose records retention or compaction may remove",
            producers.iter().any(|it| {
                let config = &setup.topics[it.topic].config;
                let expires = config.retention.is_some_and(|time| time < scenario.duration);
                config.compacts || config.retention_bytes.is_some() || expires
            }),
        ),
    ];
    unplayed.into_iter().find(|&(_, is_used)| is_used).map_or(Ok(()), |(what, _)| refuse(what))
}

pub(super) fn refuse<T>(feature: &str) -> Result<T> {
    bail!("the recorder does not play {feature}")
}

/// A verb, its subject, and an object with its other fields.
type Action = (&'static str, String, Value);

struct Writer<'a> {
    scenario: &'a Scenario,
    setup: &'a ClusterSetup,
}

impl Writer<'_> {
    fn action(&self, verb: &Verb) -> Result<Action> {
        match verb {
            Verb::Cluster(verb) => self.cluster_action(verb),
            Verb::Produce(it) if it.fails == 0 => {
                let topic = &self.scenario.topics[it.topic];
                if it.partition.is_none() && topic.partitions > 1 {
                    return refuse("`produce` on a cluster without a `partition`");
                }
                Ok(("produce", topic.name.clone(), records(it.partition, &it.records)))
            }
            _ => refuse(&format!("`{}` on a cluster", variant(json!(verb))?)),
        }
    }

    fn cluster_action(&self, verb: &ClusterVerb) -> Result<Action> {
        let producer = |index| self.setup.node_name(Node::Producer(index));
        let topic = |index: usize| self.scenario.topics[index].name.clone();
        let signal = |verb, node| match node {
            Node::Producer(_) => refuse(&format!("`{verb}` on a producer")),
            _ => Ok((verb, self.setup.node_name(node), json!({}))),
        };
        let cut = |verb, node, from| (verb, self.setup.node_name(node), json!({ "from": from }));
        Ok(match *verb {
            ClusterVerb::Start(node) => signal("start", node)?,
            ClusterVerb::Stop(node) => signal("stop", node)?,
            ClusterVerb::Crash(node) => signal("crash", node)?,
            ClusterVerb::Begin(NodeFault::Freeze, node) => signal("freeze", node)?,
            ClusterVerb::End(NodeFault::Freeze, node) => signal("thaw", node)?,
            ClusterVerb::Begin(NodeFault::Isolate(from), node) => cut("isolate", node, from),
            ClusterVerb::End(NodeFault::Isolate(from), node) => cut("reconnect", node, from),
            ClusterVerb::Admin(Admin::Elect { topic: index, partition: None, unclean }) => {
                ("elect", topic(index), json!({ "unclean": unclean }))
            }
            ClusterVerb::Admin(Admin::Reassign { topic: index, ref placement, throttle: None }) => {
                ("reassign", topic(index), json!({ "placement": numbered(placement) }))
            }
            ClusterVerb::Send { producer: index, partition, records: ref listed } => {
                ("send", producer(index), records(partition, listed))
            }
            ClusterVerb::EndTransaction { producer: index, commit } => {
                (if commit { "commit" } else { "abort" }, producer(index), json!({}))
            }
            ClusterVerb::Spoil(index, Mishap::LoseAnswer) => {
                ("lose-answer", producer(index), json!({}))
            }
            ClusterVerb::Spoil(..) => refuse("`refuse`")?,
            ClusterVerb::Begin(..) | ClusterVerb::End(..) => refuse("`slow`")?,
            ClusterVerb::Admin(Admin::Elect { .. }) => refuse("`elect` with a `partition`")?,
            ClusterVerb::Admin(Admin::Reassign { .. }) => refuse("a `throttle`")?,
            ClusterVerb::Admin(Admin::Grow { .. }) => refuse("`grow` on a cluster")?,
            _ => refuse(&format!("`{}` on a cluster", variant(json!(verb))?))?,
        })
    }
}

fn records(partition: Option<u32>, records: &Records) -> Value {
    match records {
        Records::Count(count) => json!({ "partition": partition, "count": count, "records": [] }),
        Records::Keyed(listed) => json!({ "partition": partition, "records": listed }),
    }
}

fn numbered(placement: &[Vec<BrokerIndex>]) -> Value {
    placement.iter().map(|brokers| brokers.iter().map(|it| it + 1).collect::<Value>()).collect()
}

/// An enum is serialised as an object with one key, its variant's name.
fn variant(choice: Value) -> Result<String> {
    choice.as_object().and_then(|it| it.keys().next().cloned()).context("an unnamed action")
}
