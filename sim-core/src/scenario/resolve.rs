//! Reads one variant, already merged, into a [`Scenario`].

use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

use super::roster::Roster;
use super::settings::{self, Settings};
use super::{BrokerConfig, Scenario, actions, cluster, groups, limits};
use super::{schedule, topics, workload};
use crate::document::{Error, Item, Table, Value};
use crate::time::Time;
use crate::{FULL, OnlyFull};

const KEYS: [&str; 13] = [
    "version",
    "title",
    "seed",
    "duration",
    "latency",
    "cluster",
    "topics",
    "producers",
    "groups",
    "actions",
    "expect",
    "variants",
    "captions",
];

pub(super) fn scenario(root: &Table, ignored: &mut Vec<String>) -> Result<Scenario, Error> {
    // A later version may have other keys, so its number is the more useful complaint.
    if let Some(version) = root.get("version").filter(|item| item.value != Value::Integer(1)) {
        return Err(version.must_be("1"));
    }
    root.allow_only(&[&KEYS[..], if FULL { &cluster::RULE_KEYS } else { &[] }].concat())?;
    root.require("version")?;
    if let Some(nested) = root.get("variants").or(root.get("captions")) {
        return Err(
            nested.error(alloc::format!("a variant cannot have `{}` of its own", nested.key))
        );
    }

    let duration_item = root.require("duration")?;
    let duration = limits::duration_within(duration_item, Time(1), limits::DURATION)?;
    let latency =
        root.optional("latency", |item| limits::duration_within(item, Time(1), limits::LATENCY))?;
    let broker = broker(root, ignored)?;
    let topics = topics::read(root.entries("topics")?)?;

    let mut roster = Roster::default();
    let mut groups = Vec::new();
    for group in root.entries("groups")? {
        limits::at_most(group, groups.len() + 1, limits::GROUPS, "groups")?;
        groups.push(groups::read(group, &topics, &broker, &mut roster, ignored)?);
    }
    let mut cluster =
        FULL.then(|| cluster::Reader::new(root, &topics, &roster, ignored)).transpose()?;
    let context = actions::Context { duration, topics: &topics, roster: &roster };
    let written = actions::read(root.list("actions")?, &context, cluster.as_mut(), ignored)?;
    let cluster =
        cluster.filter(|_| FULL).map(|reader| reader.finish(&roster)).transpose()?.flatten();
    let mut actions = schedule::spell_out(&written, duration, &topics, &mut roster)?;
    if let Some(cluster) = cluster.as_ref().filter(|_| FULL) {
        actions = cluster::schedule(&cluster.access, actions);
    }

    let mut scenario = Scenario {
        title: root.optional("title", Item::text)?.map(String::from),
        seed: root.optional("seed", |seed| seed.number(0..=u64::MAX))?.unwrap_or(1),
        duration,
        latency: latency.unwrap_or(Time::from_millis(1)),
        broker,
        cluster: OnlyFull::new(|| cluster.map(Rc::new)),
        topics,
        groups,
        members: Vec::new(),
        actions,
    };
    roster.number_members(&mut scenario);
    if let (Some(cluster), Some(actions)) = (scenario.cluster.get(), root.get("actions")) {
        let replicas = cluster::replicas_at_last(&scenario, cluster);
        limits::at_most(actions, replicas, limits::REPLICAS, "replicas")?;
    }
    workload::check(&scenario).map_err(|message| duration_item.error(message))?;
    Ok(scenario)
}

fn broker(root: &Table, ignored: &mut Vec<String>) -> Result<BrokerConfig, Error> {
    let mut given = Settings::default();
    if let Some(cluster) = root.optional("cluster", Item::table)? {
        cluster.allow_only(if FULL { &cluster::KEYS } else { &["config"] })?;
        given =
            settings::BROKER.read_beside(FULL.then_some(&settings::CLUSTER), cluster, ignored)?;
    }
    settings::BROKER.defaults()?.with(&given).broker_config()
}
