//! The cluster's part in the estimate of a run's work.

use alloc::vec::Vec;

use super::{ClusterSetup, ClusterVerb, Producer, TopicSetup};
use crate::cluster::LOOKS_PER_STEP;
use crate::log::{MOST_SEGMENTS_AT_ONCE, TICK};
use crate::scenario::workload::Work;
use crate::scenario::{Records, Scenario, Verb};
use crate::time::Time;

/// An append is fetched by each follower, and then confirmed by its next fetch.
const STEPS_PER_COPY: u64 = 6;
/// Segments and records with keys are kept one by one, which costs memory as well as time.
const STEPS_PER_KEPT: u64 = 50;
/// A change of metadata is read by each broker, which answers with changes of its own.
const ROUNDS_PER_CHANGE: u64 = 2;

/// What a topic or a producer writes over the whole run.
#[derive(Clone, Copy, Default)]
struct Flow {
    /// In records a kilosecond, and since when.
    rate: (u64, Time),
    steady: u64,
    /// The records of `produce` and `send`, and how many such actions there are.
    sudden: u64,
    bursts: u64,
}

impl Flow {
    fn at(rate: u64) -> Self {
        Self { rate: (rate, Time::ZERO), ..Self::default() }
    }

    fn change(&mut self, at: Time, next: u64) {
        let (rate, since) = core::mem::replace(&mut self.rate, (next, at));
        self.steady += (u128::from(rate) * u128::from((at - since).0) / 1_000_000_000) as u64;
    }

    fn burst(&mut self, records: &Records) {
        self.bursts += 1;
        self.sudden += match records {
            Records::Count(count) => *count,
            Records::Keyed(records) => records.len() as u64,
        };
    }
}

/// A topic at its largest, and what all its writers append to it.
#[derive(Clone, Copy, Default)]
struct Load {
    partitions: u64,
    appends: u64,
    bytes: u64,
}

struct Estimate<'a> {
    scenario: &'a Scenario,
    cluster: &'a ClusterSetup,
    loads: Vec<Load>,
    add: &'a mut dyn FnMut(Work, u64),
}

fn product(factors: &[u64]) -> u64 {
    factors.iter().copied().fold(1, u64::saturating_mul)
}

/// `partitions` are each topic's, after every `grow`.
pub(in crate::scenario) fn estimate<'a>(
    scenario: &'a Scenario,
    cluster: &'a ClusterSetup,
    partitions: &[u64],
    add: &'a mut dyn FnMut(Work, u64),
) {
    let (topics, producers) = flows(scenario, cluster);
    let load = |((flow, setup), &partitions): ((&Flow, &TopicSetup), _)| Load {
        partitions,
        appends: flow.steady.min(scenario.duration.0 / TICK.0 * partitions)
            + flow.sudden.min(flow.bursts * partitions),
        bytes: product(&[flow.steady + flow.sudden, setup.record_bytes]),
    };
    let loads = topics.iter().zip(&cluster.topics).zip(partitions).map(load).collect();
    let mut estimate = Estimate { scenario, cluster, loads, add };
    for (producer, flow) in cluster.producers.iter().zip(producers) {
        estimate.producer(producer, flow);
    }
    (0..topics.len()).for_each(|topic| estimate.logs(topic));
    estimate.upkeep();
}

/// Those of the topics, and those of the producers.
fn flows(scenario: &Scenario, cluster: &ClusterSetup) -> (Vec<Flow>, Vec<Flow>) {
    let mut topics: Vec<_> =
        scenario.topics.iter().map(|it| Flow::at(it.records_per_kilosecond)).collect();
    let mut producers: Vec<_> =
        cluster.producers.iter().map(|it| Flow::at(it.records_per_kilosecond)).collect();
    for action in &scenario.actions {
        match (&action.verb, action.verb.cluster()) {
            (&Verb::Rate { topic, records_per_kilosecond: rate }, _) => {
                topics[topic].change(action.at, rate);
            }
            (Verb::Produce(produce), _) => topics[produce.topic].burst(&produce.records),
            (_, Some(&ClusterVerb::Rate { producer, records_per_kilosecond: rate })) => {
                let own = cluster.producers[producer].records_per_kilosecond;
                producers[producer].change(action.at, rate.unwrap_or(own));
            }
            (_, Some(ClusterVerb::Send { producer, records, .. })) => {
                producers[*producer].burst(records);
            }
            _ => {}
        }
    }
    topics.iter_mut().chain(&mut producers).for_each(|flow| flow.change(scenario.duration, 0));
    (topics, producers)
}

impl Estimate<'_> {
    fn times(&self, interval: Time) -> u64 {
        self.scenario.duration.0 / interval.0
    }

    /// The steps of one look at every replica.
    fn survey(&self) -> u64 {
        let topics = self.loads.iter().zip(&self.cluster.topics);
        let replicas: u64 = topics.map(|(load, it)| load.partitions * it.replicas as u64).sum();
        self.cluster.all_brokers as u64 + replicas / LOOKS_PER_STEP
    }

    fn producer(&mut self, producer: &Producer, flow: Flow) {
        let (config, latency) = (&producer.config, self.scenario.latency);
        let (records, partitions) =
            (flow.steady + flow.sudden, self.loads[producer.topic].partitions);
        let (keys, round_trips) = (producer.keys.len() as u64, self.times(latency * 2) + 1);
        // Records without a key stick to one partition at a time.
        let open = keys.clamp(1, partitions);
        let lingered = flow.steady.min(self.times(config.linger.max(latency)) * open);
        let full = records / (config.batch_bytes / producer.record_bytes).max(1);
        let batches = match producer.blocking {
            true => records.min(round_trips),
            false => lingered.max(full),
        };
        let records = if producer.blocking { batches } else { records };
        let choices = if keys == 0 { full } else { 0 };
        let looks = product(&[choices, partitions]) / LOOKS_PER_STEP;
        (self.add)(Work::Sends, looks.saturating_add(records + batches * STEPS_PER_COPY));
        if keys > 0 {
            let replicas = self.cluster.topics[producer.topic].replicas as u64;
            (self.add)(Work::Keys, product(&[records, replicas, STEPS_PER_KEPT]));
        }
        let age = config.metadata_max_age.max(config.backoff).max(latency * 2);
        let refreshes = self.times(age.max(Time::from_millis(1)));
        (self.add)(Work::Refreshes, refreshes * (STEPS_PER_COPY + partitions / LOOKS_PER_STEP));
        if let Some(every) = producer.commit_every {
            let transactions = records.min(self.times(every + latency * 4));
            let steps = product(&[transactions, STEPS_PER_KEPT + self.survey()]);
            (self.add)(Work::Transactions, steps);
        }
        let load = &mut self.loads[producer.topic];
        load.appends += batches;
        load.bytes = load.bytes.saturating_add(product(&[records, producer.record_bytes]));
    }

    fn logs(&mut self, topic: usize) {
        let Load { partitions, appends, bytes } = self.loads[topic];
        let TopicSetup { replicas, ref config, .. } = self.cluster.topics[topic];
        let (replicas, node) = (replicas as u64, &self.cluster.config);
        let by_size =
            (bytes / config.segment_bytes).min(product(&[appends, MOST_SEGMENTS_AT_ONCE]));
        let by_time = appends.min(self.times(config.segment_time) * partitions);
        (self.add)(Work::Segments, product(&[by_size.max(by_time), replicas, STEPS_PER_KEPT]));
        (self.add)(Work::Appends, product(&[appends, replicas, STEPS_PER_COPY]));
        if appends > 0 {
            let written = appends.min(partitions) * replicas;
            let looks = self.cluster.all_brokers as u64 + written / LOOKS_PER_STEP;
            let cleanings = if config.compacts { self.times(node.cleaner_backoff) } else { 0 };
            (self.add)(Work::Cleanings, product(&[cleanings, looks]));
        }
    }

    fn upkeep(&mut self) {
        let (node, brokers) = (&self.cluster.config, self.cluster.all_brokers as u64);
        let appends = self.loads.iter().map(|load| load.appends).fold(0, u64::saturating_add);
        let retention = if appends > 0 { self.times(node.retention_check) } else { 0 };
        let isr = self.times(Time(node.replica_lag.0 / 2)).min(appends / brokers);
        let verbs = self.scenario.actions.iter().filter_map(|action| action.verb.cluster());
        let changes = verbs.map(|verb| match verb {
            ClusterVerb::Roll(_) => 2 * brokers * brokers * ROUNDS_PER_CHANGE,
            ClusterVerb::Send { .. }
            | ClusterVerb::Rate { .. }
            | ClusterVerb::Spoil(..)
            | ClusterVerb::EndTransaction { .. } => 0,
            _ => brokers * ROUNDS_PER_CHANGE,
        });
        let steps = product(&[retention + isr + changes.sum::<u64>(), self.survey()]);
        (self.add)(Work::Upkeep, steps);
    }
}
