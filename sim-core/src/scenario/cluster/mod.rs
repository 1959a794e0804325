//! Reads `[cluster]`, `[producers]`, and what `[topics]` says about replicas and logs.

mod access;
mod actions;
mod model;
mod producers;
mod rules;
mod versions;
mod workload;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

pub use self::access::*;
pub(super) use self::actions::{ClusterDeed, VERBS};
pub use self::model::*;
pub(super) use self::rules::{CLIENT_KEYS, schedule};
pub use self::versions::{Mode, Release, Versions};
pub(super) use self::workload::estimate;
use super::roster::Roster;
use super::settings::{self, Settings};
use super::{Scenario, Topic, Verb, limits, not_simulated};
use crate::document::{Error, Item, Table, each};

pub(super) const KEYS: [&str; 11] = [
    "brokers",
    "controllers",
    "combined",
    "elr",
    "racks",
    "config",
    "listeners",
    "authorizer",
    "version",
    "metadata_version",
    "zookeeper",
];
pub(super) const RULE_KEYS: [&str; 2] = ["acls", "quotas"];
pub(super) const TOPIC_KEYS: [&str; 4] = ["replicas", "placement", "record_bytes", "config"];
const RECORD_BYTES: u64 = 100;

/// A cluster that is being read.
pub(super) struct Reader<'a> {
    cluster: ClusterSetup,
    topics: &'a [Topic],
    /// The first thing in the file that needs a cluster. Without any, one broker never fails.
    need: Option<&'a Item>,
}

impl<'a> Reader<'a> {
    pub fn new(
        root: &'a Table,
        topics: &'a [Topic],
        roster: &Roster,
        ignored: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let empty = Table::default();
        let own = root.optional("cluster", Item::table)?;
        let table = own.unwrap_or(&empty);
        let count = |key, most: usize, usual| {
            let count = table.optional(key, |item| item.number(1..=most as u64))?;
            Ok::<_, Error>(count.map_or(usual, |count| count as usize))
        };
        let brokers = count("brokers", limits::BROKERS, 1)?;
        let given = settings::CLUSTER.read_own(table)?;
        let settings = settings::CLUSTER.defaults()?.with(&given);
        let mut cluster = ClusterSetup {
            brokers,
            all_brokers: brokers.max(actions::last_broker_started(root.list("actions")?, roster)?),
            controllers: count("controllers", limits::CONTROLLERS, 3)?,
            combined: table.optional("combined", Item::bool)?.unwrap_or(false),
            elr: table.optional("elr", Item::bool)?.unwrap_or(true),
            racks: Vec::new(),
            config: settings.node_config()?,
            properties: settings.properties(),
            topics: Vec::new(),
            offsets_config: settings::TOPIC
                .defaults()?
                .with(&settings.topic_defaults())
                .topic_config()?,
            producers: producers::read(root.entries("producers")?, topics, roster, ignored)?,
            access: Access::default(),
            versions: Versions::default(),
        };
        cluster.access = rules::read(root, table, &cluster.producers, topics)?;
        cluster.versions = Versions::read(table, &cluster)?;
        let mut reader = Self { cluster, topics, need: first_need(root)? };
        reader.read_layout(table)?;
        let mut written: Vec<&Item> = root.entries("topics")?.iter().collect();
        crate::sort::by_key(&mut written, |&item| item.key.as_str());
        let mut replicas = 0;
        for (item, topic) in written.into_iter().zip(topics) {
            let setup = reader.read_topic(item.table()?, &settings, ignored)?;
            replicas += setup.replicas * topic.partitions as usize;
            limits::at_most(item, replicas, limits::REPLICAS, "replicas")?;
            reader.cluster.topics.push(setup);
        }
        Ok(reader)
    }

    fn read_layout(&mut self, table: &Table) -> Result<(), Error> {
        let ClusterSetup { brokers, all_brokers, controllers, combined, .. } = self.cluster;
        if combined && controllers > brokers {
            let item = table.require("combined")?;
            return Err(item.error(format!(
                "{controllers} combined controllers need as many brokers, and there are {brokers}"
            )));
        }
        let Some(item) = table.get("racks") else { return Ok(()) };
        let racks = each(item.list()?, |rack| limits::name(rack, rack.text()?).map(String::from))?;
        if racks.is_empty() {
            return Err(item.must_be("one rack or more"));
        }
        self.cluster.racks = racks.into_iter().cycle().take(all_brokers).collect();
        Ok(())
    }

    fn read_topic(
        &self,
        topic: &Table,
        broker: &Settings,
        ignored: &mut Vec<String>,
    ) -> Result<TopicSetup, Error> {
        let brokers = self.cluster.brokers;
        let placement = topic.optional("placement", |item| placement(item, brokers))?;
        let placement = placement.unwrap_or_default();
        let usual = placement.first().map_or(broker.replication_factor(), Vec::len);
        let replicas =
            topic.optional("replicas", |item| item.number(1..=limits::BROKERS as u64))?;
        let replicas = replicas.map_or(usual, |replicas| replicas as usize);
        if replicas > brokers {
            let line = topic.get("replicas").map_or(topic.line, |item| item.line);
            let message = format!(
                "{replicas} replicas need as many brokers, and `cluster.brokers` is {brokers}"
            );
            return Err(Error::new(line, message));
        }
        if let Some(item) = topic.get("placement") {
            let partitions = super::topics::partition_count(topic.require("partitions")?)?;
            if placement.iter().any(|brokers| brokers.len() != replicas) {
                return Err(
                    item.error(format!("each list in `placement` needs {replicas} brokers"))
                );
            }
            if placement.len() > partitions as usize {
                let lists = placement.len();
                return Err(item
                    .error(format!("`placement` has {lists} lists for {partitions} partitions")));
            }
        }
        let own = settings::TOPIC.read(topic, ignored)?;
        let settings = settings::TOPIC.defaults()?.with(&broker.topic_defaults()).with(&own);
        Ok(TopicSetup {
            replicas,
            placement,
            record_bytes: record_bytes(topic)?,
            config: settings.topic_config()?,
            properties: settings.properties(),
        })
    }

    /// `None` if nothing in the file needs a cluster.
    pub fn finish(self, roster: &Roster) -> Result<Option<ClusterSetup>, Error> {
        match self.need {
            Some(need) if roster.has_share_group() => {
                Err(not_simulated(need, &format!("a share group together with `{}`", need.key)))
            }
            need => Ok(need.map(|_| self.cluster)),
        }
    }
}

/// How many replicas there are after every `grow`.
pub(super) fn replicas_at_last(scenario: &Scenario, cluster: &ClusterSetup) -> usize {
    let mut counts: Vec<_> = scenario.topics.iter().map(|topic| topic.partitions).collect();
    for action in &scenario.actions {
        if let Verb::Grow { topic, partitions } = action.verb {
            counts[topic] = partitions;
        }
    }
    counts.into_iter().zip(&cluster.topics).map(|(count, it)| count as usize * it.replicas).sum()
}

/// Outside the actions. Thread counts alone change nothing, so they need no cluster.
fn first_need(root: &Table) -> Result<Option<&Item>, Error> {
    let mut found = root.entries("producers")?.first().and(root.get("producers"));
    found = found.or(root.list("quotas")?.first().and(root.get("quotas")));
    for item in root.entries("cluster")? {
        let settings = if item.key == "config" { &item.table()?.items[..] } else { &[] };
        let needs = |setting: &&Item| {
            settings::CLUSTER.find(&setting.key).is_some() && !setting.key.starts_with("num.")
        };
        found = found.or(settings.iter().find(needs)).or((item.key != "config").then_some(item));
    }
    for topic in root.entries("topics")? {
        let table = topic.table()?;
        found = found.or(TOPIC_KEYS.iter().find_map(|key| table.get(key)));
    }
    Ok(found)
}

fn record_bytes(owner: &Table) -> Result<u64, Error> {
    let bytes = owner.optional("record_bytes", |item| item.number(1..=limits::RECORD_BYTES))?;
    Ok(bytes.unwrap_or(RECORD_BYTES))
}

/// For each partition, a list of distinct brokers.
fn placement(item: &Item, brokers: usize) -> Result<Vec<Vec<BrokerIndex>>, Error> {
    let shape = || item.must_be("a list of brokers for each partition, such as [[1, 2, 3]]");
    each(item.list().map_err(|_| shape())?, |list| {
        let numbers = list.list().ok().filter(|numbers| !numbers.is_empty()).ok_or_else(shape)?;
        let replicas = each(numbers, |number| Ok(number.number(1..=brokers as u64)? as usize - 1))?;
        if crate::sort::distinct(replicas.clone()).len() < replicas.len() {
            return Err(list.error("a partition cannot have two replicas on one broker"));
        }
        Ok(replicas)
    })
}
