//! What a cluster's logs say about their records, for pictures and captions alike.

use std::collections::BTreeMap;

use partiscope_sim::cluster::view::ClusterView;
use partiscope_sim::cluster::{Chunk, Outcome, ReplicaLog};
use partiscope_sim::partition::{Partition, TopicIndex};
use partiscope_sim::scenario::cluster::ClusterVerb;
use partiscope_sim::scenario::{Records, Scenario, Verb};

/// The last record with one key in one partition.
#[derive(Clone, Copy)]
pub(crate) struct Latest<'a> {
    pub partition: Partition,
    pub chunk: &'a Chunk,
}

impl<'a> Latest<'a> {
    /// `None` is a tombstone.
    pub fn value(self) -> Option<&'a str> {
        self.chunk.record()?.value.as_deref()
    }
}

/// For each key, its last record in each partition that has one, oldest first.
pub(crate) type KeyTable<'a> = BTreeMap<&'a str, Vec<Latest<'a>>>;

/// Each partition's foremost log.
pub(crate) fn logs(cluster: &ClusterView) -> impl Iterator<Item = (Partition, &ReplicaLog)> {
    cluster.partitions.iter().filter_map(|view| Some((view.partition, &view.foremost()?.log)))
}

pub(crate) fn is_tombstone(chunk: &Chunk) -> bool {
    chunk.record().is_some_and(|record| record.value.is_none())
}

pub(crate) fn outcome(cluster: &ClusterView, chunk: &Chunk) -> Option<Outcome> {
    cluster.transactions.get(chunk.transaction?).copied()
}

/// What a `read_committed` consumer knows after reading a topic from its start.
pub(crate) fn replay(cluster: &ClusterView, topic: TopicIndex) -> KeyTable<'_> {
    let mut table = KeyTable::new();
    for (partition, log) in logs(cluster).filter(|(partition, _)| partition.topic == topic) {
        let stable = log.last_stable();
        for chunk in log.chunks_from(0).take_while(|chunk| chunk.offset < stable) {
            let counts = !chunk.removed && outcome(cluster, chunk) != Some(Outcome::Aborted);
            let Some(record) = chunk.record().filter(|_| counts) else { continue };
            let places = table.entry(&record.key).or_default();
            places.retain(|known| known.partition != partition);
            let place = places.partition_point(|known| known.chunk.at <= chunk.at);
            places.insert(place, Latest { partition, chunk });
        }
    }
    table
}

/// The share of the cleanable log that the cleaner has not seen, in percent.
pub(crate) fn dirty_percent((dirty, all): (u64, u64)) -> u64 {
    (u128::from(dirty) * 100 + u128::from(all) / 2).checked_div(all.into()).unwrap_or(0) as u64
}

/// Every key that the scenario writes, in the order of its first use.
pub(crate) fn keys(scenario: &Scenario) -> impl Iterator<Item = &str> {
    let listed = scenario.actions.iter().flat_map(|action| {
        let records = match (&action.verb, action.verb.cluster()) {
            (Verb::Produce(produce), _) => Some(&produce.records),
            (_, Some(ClusterVerb::Send { records, .. })) => Some(records),
            _ => None,
        };
        if let Some(Records::Keyed(records)) = records { &records[..] } else { &[] }
    });
    let producers = scenario.cluster.get().into_iter().flat_map(|setup| &setup.producers);
    let keys = listed.map(|record| &record.key).chain(producers.flat_map(|it| &it.keys));
    let mut seen = std::collections::BTreeSet::new();
    keys.map(String::as_str).filter(move |key| seen.insert(*key))
}
