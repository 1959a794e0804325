//! Estimates a run's work, so that one that would take minutes is refused before it starts.
//!
//! A step is about one request and its answer. What only playing can reveal, such as an endless
//! retry, is stopped by the run itself.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::{Launch, MemberIndex, Produce, Records, Scenario, Source, Verb, limits};
use crate::FULL;
use crate::document::Thousands;
use crate::log::TICK;
use crate::time::Time;

/// One member's part in a rebalance is traced, which costs memory as well as time.
const STEPS_PER_REJOIN: u64 = 100;
/// A commit takes one more step for every so many partitions in it.
const PARTITIONS_PER_STEP: u64 = 8;
/// Each change to a log is remembered, so that its records can be dated.
const STEPS_PER_MARK: u64 = 20;
/// What a group knows of one partition takes memory too.
const STEPS_PER_LANE: u64 = 400;
/// Stands in for an interval of 0.
const SHORTEST_INTERVAL: Time = Time::from_millis(1);

#[derive(Clone, Copy)]
pub(super) enum Work {
    Heartbeats,
    Commits,
    Refreshes,
    Polls,
    Rebalances,
    Records,
    Changes,
    Checks,
    Appends,
    Upkeep,
    Sends,
    Keys,
    Transactions,
    Segments,
    Cleanings,
    Lanes,
}

/// In the order of [`Work`].
const ADVICE: [&str; 16] = [
    "heartbeats: lower `duration` or `members`, or raise `heartbeat.interval.ms`",
    "commits: lower `duration`, `members` or `partitions`, or commit less often",
    "metadata refreshes: lower `duration` or `members`, or raise `metadata.max.age.ms`",
    "polls: lower `duration`, `rate` or `count`, or raise `max.poll.records`",
    "rebalances: lower `members`, restart fewer of them, or raise a roll's `batch`",
    "records that are played one by one: lower `duration`, `rate` or `count`",
    "changes to the logs: lower `partitions`, or use `produce` and `rate` less often",
    "checks for expired offsets: raise `offsets.retention.check.interval.ms`",
    "replicated appends: lower `duration`, `rate`, `partitions` or `replicas`",
    "checks of the replicas: lower `duration`, `partitions`, `brokers` or the number of actions",
    "records that producers send: lower `duration`, `rate` or `count`, or raise `batch.size`",
    "records with keys, which are all kept: lower `duration`, `rate`, `count` or `replicas`",
    "transactions: lower `duration` or `partitions`, or raise `commit_every`",
    "segments: lower `duration`, `rate` or `record_bytes`, or raise `segment.bytes` or `segment.ms`",
    "rounds of the cleaner: lower `duration` or `partitions`, or raise `log.cleaner.backoff.ms`",
    "partitions that each group follows: lower `partitions`, or use fewer groups or `subscribe`",
];

pub(super) fn check(scenario: &Scenario) -> Result<(), String> {
    // Lessons are all that the lean build reads, and tests have played them.
    if !FULL {
        return Ok(());
    }
    let steps = Estimate::of(scenario);
    let total = steps.into_iter().fold(0, u64::saturating_add);
    if total <= limits::WORK {
        return Ok(());
    }
    let (_, advice) = steps.into_iter().zip(ADVICE).max().unwrap_or_default();
    let (total, limit) = (Thousands(total), Thousands(limits::WORK));
    Err(format!("this run needs about {total} steps and the limit is {limit}. Most are {advice}"))
}

#[derive(Clone, Copy, Default)]
struct GroupLoad {
    names: u64,
    running: u64,
    /// The most that one of its members subscribes to.
    partitions: u64,
    /// A change of members before this shares the last rebalance.
    settled_at: Time,
}

#[derive(Clone, Copy)]
struct TopicLoad {
    partitions: u64,
    /// Over the whole run.
    records: u64,
}

struct Estimate<'a> {
    scenario: &'a Scenario,
    groups: Vec<GroupLoad>,
    topics: Vec<TopicLoad>,
    /// Each member's running processes, oldest first, and when they started.
    processes: Vec<Vec<(Time, &'a Launch)>>,
    steps: [u64; ADVICE.len()],
}

impl<'a> Estimate<'a> {
    fn of(scenario: &'a Scenario) -> [u64; ADVICE.len()] {
        let mut estimate = Self {
            scenario,
            groups: vec![GroupLoad::default(); scenario.groups.len()],
            topics: topic_loads(scenario),
            processes: vec![Vec::new(); scenario.members.len()],
            steps: Default::default(),
        };
        scenario.members.iter().for_each(|member| estimate.groups[member.group].names += 1);
        for launch in scenario.groups.iter().flat_map(|group| &group.founders) {
            estimate.start(Time::ZERO, launch);
        }
        for action in &scenario.actions {
            match action.verb {
                Verb::Start { ref launch, surge }
                    if surge || estimate.processes[launch.member].is_empty() =>
                {
                    estimate.start(action.at, launch);
                }
                Verb::Stop(member) | Verb::Retire(member) | Verb::Crash(member) => {
                    estimate.stop(action.at, member)
                }
                Verb::Rate { topic, .. }
                | Verb::Produce(Produce { topic, partition: None, .. }) => {
                    estimate.add(Work::Changes, estimate.topics[topic].partitions * STEPS_PER_MARK);
                }
                _ => {}
            }
        }
        if let Some(cluster) = scenario.cluster.get() {
            let partitions: Vec<_> = estimate.topics.iter().map(|load| load.partitions).collect();
            let add = &mut |work, steps| estimate.add(work, steps);
            super::cluster::estimate(scenario, cluster, &partitions, add);
        }
        let offsets = scenario.broker.offsets;
        let checks = (scenario.duration - offsets.retention).0 / offsets.check_interval.0;
        let partitions: u64 = estimate.topics.iter().map(|load| load.partitions).sum();
        let each = scenario.groups.len() as u64 * partitions / PARTITIONS_PER_STEP;
        estimate.add(Work::Checks, checks.saturating_mul(1 + each));
        for (since, launch) in core::mem::take(&mut estimate.processes).into_iter().flatten() {
            estimate.live(launch, scenario.duration - since);
        }
        let lanes: u64 = estimate.groups.iter().map(|group| group.partitions).sum();
        estimate.add(Work::Lanes, lanes * STEPS_PER_LANE);
        estimate.steps
    }

    fn add(&mut self, work: Work, steps: u64) {
        self.steps[work as usize] = self.steps[work as usize].saturating_add(steps);
    }

    fn group(&mut self, member: MemberIndex) -> &mut GroupLoad {
        &mut self.groups[self.scenario.members[member].group]
    }

    fn start(&mut self, at: Time, launch: &'a Launch) {
        self.processes[launch.member].push((at, launch));
        self.group(launch.member).running += 1;
        self.rebalance(at, launch);
    }

    fn stop(&mut self, at: Time, member: MemberIndex) {
        if !self.processes[member].is_empty() {
            let (since, launch) = self.processes[member].remove(0);
            self.group(member).running -= 1;
            self.live(launch, at - since);
            self.rebalance(at, launch);
        }
    }

    fn rebalance(&mut self, at: Time, cause: &Launch) {
        let interval = self.scenario.heartbeat_interval(cause);
        let group = self.group(cause.member);
        let subscribes = matches!(cause.app.source, Source::Subscribe(_));
        if subscribes
            && cause.app.share.is_none()
            && cause.instance_id.is_none()
            && at >= group.settled_at
        {
            group.settled_at = at + interval;
            let steps = group.running * STEPS_PER_REJOIN;
            self.add(Work::Rebalances, steps);
        }
    }

    /// Counts one process's routine work.
    fn live(&mut self, launch: &Launch, life: Time) {
        let Launch { config, app, .. } = launch;
        let every = |interval: Time| life.0 / interval.max(SHORTEST_INTERVAL).0;
        let (partitions, records) = self.share(launch);
        let records =
            u128::from(records) * u128::from(life.0) / u128::from(self.scenario.duration.0);
        let threads = app.workers.map_or(1, |workers| workers.threads);
        let capacity = (life * threads).0.checked_div(app.process.0).unwrap_or(u64::MAX);
        let records = (records as u64).min(capacity);
        if app.workers.is_some() || app.share.is_some() {
            self.add(Work::Records, records);
        }
        let full_batches = records / u64::from(config.max_poll_records);
        // A share group looks at all of its members and partitions after each acknowledgement.
        let names = self.group(launch.member).names;
        let partitions = if app.share.is_some() { (partitions + 1) * names } else { partitions };
        let commits = match config.auto_commit && app.share.is_none() {
            true => every(config.auto_commit_interval),
            false => full_batches.max(records.min(every(TICK))),
        };
        if matches!(app.source, Source::Subscribe(_)) {
            self.add(Work::Heartbeats, every(self.scenario.heartbeat_interval(launch)));
        }
        self.add(Work::Commits, commits.saturating_mul(1 + partitions / PARTITIONS_PER_STEP));
        self.add(Work::Refreshes, every(config.metadata_max_age.max(TICK)));
        self.add(Work::Polls, full_batches);
    }

    /// The partitions and records that fall to one process.
    fn share(&mut self, launch: &Launch) -> (u64, u64) {
        let names = self.group(launch.member).names;
        match &launch.app.source {
            Source::Subscribe(topics) => {
                let loads = topics.iter().map(|&topic| self.topics[topic]);
                let partitions: u64 = loads.clone().map(|load| load.partitions).sum();
                let records: u64 = loads.map(|load| load.records).sum();
                let group = self.group(launch.member);
                group.partitions = group.partitions.max(partitions);
                (partitions / names, records / names)
            }
            Source::Assign(partitions) => {
                let loads = partitions.iter().map(|partition| self.topics[partition.topic]);
                (partitions.len() as u64, loads.map(|load| load.records / load.partitions).sum())
            }
        }
    }
}

fn topic_loads(scenario: &Scenario) -> Vec<TopicLoad> {
    let seconds = scenario.duration.millis() / 1_000;
    let loads = scenario.topics.iter().map(|topic| TopicLoad {
        partitions: topic.partitions.into(),
        records: topic.records_per_kilosecond * seconds / 1_000,
    });
    let mut loads: Vec<_> = loads.collect();
    let mut rates: Vec<_> = scenario.topics.iter().map(|t| t.records_per_kilosecond).collect();
    for action in &scenario.actions {
        match action.verb {
            Verb::Rate { topic, records_per_kilosecond: rate } => {
                let old = core::mem::replace(&mut rates[topic], rate);
                let from_now =
                    |rate| rate * ((scenario.duration - action.at).0 / 1_000_000) / 1_000;
                let records = &mut loads[topic].records;
                *records = (*records + from_now(rate)).saturating_sub(from_now(old));
            }
            Verb::Grow { topic, partitions } => loads[topic].partitions = partitions.into(),
            Verb::Produce(Produce { topic, records: Records::Count(count), .. }) => {
                loads[topic].records += count;
            }
            _ => {}
        }
    }
    loads
}
