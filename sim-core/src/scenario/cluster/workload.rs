//! The cluster's part in the estimate of a run's work.

use super::{ClusterSetup, ClusterVerb};
use crate::log::TICK;
use crate::scenario::{Records, Scenario, Verb};
use crate::time::Time;

/// An append is fetched by each follower, and then confirmed by its next fetch.
const STEPS_PER_COPY: u64 = 3;
/// So many replicas can be looked over in one step.
const REPLICAS_PER_STEP: u64 = 20;

/// The steps of replicated appends, and those of the periodic checks and the changes of metadata.
pub(in crate::scenario) fn steps(scenario: &Scenario, cluster: &ClusterSetup) -> [u64; 2] {
    let ticks = scenario.duration.0 / TICK.0;
    let (mut appends, mut replicas) = (0_u64, 0);
    for (index, (topic, setup)) in scenario.topics.iter().zip(&cluster.topics).enumerate() {
        let records = records(scenario, topic.records_per_kilosecond, &|verb| match *verb {
            Verb::Rate { topic, records_per_kilosecond } if topic == index => {
                Some(records_per_kilosecond)
            }
            _ => None,
        });
        let landings = records.min(ticks.saturating_mul(topic.partitions.into()));
        appends = appends.saturating_add(landings.saturating_mul(setup.replicas as u64));
        replicas += u64::from(topic.partitions) * setup.replicas as u64;
    }
    for (index, producer) in cluster.producers.iter().enumerate() {
        let own = producer.records_per_kilosecond;
        let steady = records(scenario, own, &|verb| match *verb.cluster()? {
            ClusterVerb::Rate { producer, records_per_kilosecond: rate } if producer == index => {
                Some(rate.unwrap_or(own))
            }
            _ => None,
        });
        let sends = scenario.actions.iter().filter_map(|action| match *action.verb.cluster()? {
            ClusterVerb::Send { producer, records: Records::Count(count), .. }
                if producer == index =>
            {
                Some(count)
            }
            _ => None,
        });
        let lingers = scenario.duration.0 / producer.config.linger.max(scenario.latency).0;
        let batches =
            steady.min(lingers.saturating_mul(scenario.topics[producer.topic].partitions.into()));
        let copies = batches.saturating_mul(cluster.topics[producer.topic].replicas as u64 + 1);
        appends = appends
            .saturating_add(copies)
            .saturating_add((steady + sends.sum::<u64>()) / STEPS_PER_COPY);
    }
    let config = &cluster.config;
    let checks = scenario.duration.0 / config.retention_check.0;
    let changes = scenario.actions.iter().filter_map(|action| action.verb.cluster()).map(|verb| {
        let brokers = cluster.all_brokers as u64;
        brokers * if matches!(verb, ClusterVerb::Roll(_)) { 2 * brokers } else { 1 }
    });
    let looks = (checks + changes.sum::<u64>()).saturating_mul(1 + replicas / REPLICAS_PER_STEP);
    [appends.saturating_mul(STEPS_PER_COPY), looks]
}

/// How many records a flow brings, whose rate some actions change.
fn records(scenario: &Scenario, mut rate: u64, change: &dyn Fn(&Verb) -> Option<u64>) -> u64 {
    let changes =
        scenario.actions.iter().filter_map(|action| Some((action.at, change(&action.verb)?)));
    let (mut since, mut total) = (Time::ZERO, 0);
    for (at, next) in changes.chain([(scenario.duration, 0)]) {
        total += u128::from(rate) * u128::from((at - since).0) / 1_000_000_000;
        (since, rate) = (at, next);
    }
    total as u64
}
