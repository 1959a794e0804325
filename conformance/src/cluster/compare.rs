//! Holds each take on a real cluster against the simulator.

use std::collections::BTreeSet;
use std::fmt;
use std::rc::Rc;

use partiscope_sim::cluster::message::ErrorCode;
use partiscope_sim::cluster::summary::ProducerSummary;
use partiscope_sim::partition::{Partition, TopicIndex};
use partiscope_sim::run::{Options, Run, TooMuchWork};
use partiscope_sim::scenario::cluster::{
    BrokerIndex, ClusterVerb, Node, NodeFault, Producer, ProducerIndex,
};
use partiscope_sim::scenario::{Scenario, Verb};
use partiscope_sim::time::Time;

use super::Recording;
use super::history::{Figure, History, Mark, Track};
use super::simulated::looks;

/// How many seeds are tried, counting up from the scenario's own.
pub const SEEDS: u64 = 100;
/// How much earlier or later than in the simulator anything may happen.
pub const TOLERANCE: Time = Time::from_secs(1);

#[derive(Debug)]
pub struct Comparison {
    /// One for each take, since each has timer phases of its own.
    pub takes: Vec<Match>,
}

/// A take, and the first simulated run that matches it best.
#[derive(Debug)]
pub struct Match {
    pub seed: u64,
    pub simulated: Rc<History>,
    pub checks: Vec<Check>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    pub subject: Subject,
    pub real: Value,
    pub simulated: Value,
    pub matches: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    /// The nth, from 0.
    Change(Track, usize),
    /// The whole course of one of the leader's offsets. Its values are those at the end or, in a
    /// mismatch, at the first instant that differs.
    Course(Partition, Mark),
    ReplicaEnd(Partition, BrokerIndex),
    /// How many records the replicas dropped from the ends of their logs.
    Truncated(Partition),
    Records(ProducerIndex, Figure),
    /// Which errors a producer met. How often only counts its retries.
    Errors(ProducerIndex),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Nothing,
    Count(u64),
    Text(String),
    At(Time, String),
}

impl Comparison {
    pub fn new(scenario: &Scenario, recording: &Recording) -> Result<Self, TooMuchWork> {
        let mut takes: Vec<Match> = Vec::new();
        for nth in 0..SEEDS {
            let seed = scenario.seed.wrapping_add(nth);
            let run = Run::new(Rc::new(Scenario { seed, ..scenario.clone() }), Options::default())?;
            let simulated = Rc::new(History::of(&run));
            for (place, take) in recording.takes.iter().enumerate() {
                let referee = Referee { scenario, real: &take.history, simulated: &simulated };
                let found = Match { seed, simulated: simulated.clone(), checks: referee.checks() };
                match takes.get_mut(place) {
                    Some(best) if found.misses() < best.misses() => *best = found,
                    Some(_) => {}
                    None => takes.push(found),
                }
            }
            if takes.iter().all(|take| take.misses() == 0) {
                break;
            }
        }
        Ok(Self { takes })
    }

    pub fn checks(&self) -> impl Iterator<Item = &Check> {
        self.takes.iter().flat_map(|take| &take.checks)
    }

    pub fn mismatches(&self) -> impl Iterator<Item = &Check> {
        self.checks().filter(|check| !check.matches)
    }
}

impl Match {
    fn misses(&self) -> usize {
        self.checks.iter().filter(|check| !check.matches).count()
    }
}

impl Check {
    /// How far apart a change came in Kafka and in the simulator.
    pub fn gap(&self) -> Option<Time> {
        match (&self.real, &self.simulated) {
            (&Value::At(real, _), &Value::At(simulated, _)) => {
                Some(Time(real.0.abs_diff(simulated.0)))
            }
            _ => None,
        }
    }

    fn equal(subject: Subject, real: Value, simulated: Value) -> Self {
        Self { subject, matches: real == simulated, real, simulated }
    }

    fn counts(subject: Subject, [real, simulated]: [Option<u64>; 2], slack: u64) -> Self {
        let near = real.zip(simulated).is_some_and(|(one, other)| one.abs_diff(other) <= slack);
        let [real, simulated] = [real, simulated].map(|it| it.map_or(Value::Nothing, Value::Count));
        Self { subject, real, simulated, matches: near }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Nothing => write!(f, "none"),
            Self::Count(count) => write!(f, "{count}"),
            Self::Text(text) => write!(f, "[{text}]"),
            Self::At(at, text) => write!(f, "[{text}] at {} ms", at.millis()),
        }
    }
}

struct Referee<'a> {
    scenario: &'a Scenario,
    real: &'a History,
    simulated: &'a History,
}

impl Referee<'_> {
    fn both<T>(&self, part: impl Fn(&History) -> T) -> [T; 2] {
        [self.real, self.simulated].map(part)
    }

    fn producers(&self) -> &[Producer] {
        self.scenario.cluster.get().map_or(&[], |setup| &setup.producers)
    }

    fn checks(&self) -> Vec<Check> {
        let tracks: BTreeSet<_> =
            self.real.changes.keys().chain(self.simulated.changes.keys()).collect();
        let mut checks: Vec<_> = tracks.into_iter().flat_map(|&it| self.changes(it)).collect();
        for (place, &partition) in self.simulated.states.keys().enumerate() {
            checks.extend(Mark::ALL.map(|mark| self.course(partition, mark)));
            let truncated = self.both(|it| Some(it.summary.partitions.get(place)?.truncated));
            let slack = self.slack(partition.topic);
            checks.push(Check::counts(Subject::Truncated(partition), truncated, slack));
        }
        let replicas: BTreeSet<_> =
            self.real.ends.keys().chain(self.simulated.ends.keys()).collect();
        checks.extend(replicas.into_iter().map(|&(partition, broker)| {
            let ends = self.both(|it| it.ends.get(&(partition, broker)).copied());
            Check::counts(Subject::ReplicaEnd(partition, broker), ends, self.slack(partition.topic))
        }));
        for producer in 0..self.producers().len() {
            checks.extend(Figure::ALL.map(|figure| self.records(producer, figure)));
            let [real, simulated] = self.both(|it| self.errors(&it.summary.producers[producer]));
            checks.push(Check::equal(Subject::Errors(producer), real, simulated));
        }
        checks.sort_by_key(|check| check.subject);
        checks
    }

    fn changes(&self, track: Track) -> impl Iterator<Item = Check> {
        let change = move |nth: usize| {
            let [real, simulated] = self.both(|it| it.changes.get(&track)?.get(nth).cloned());
            real.as_ref().or(simulated.as_ref())?;
            let same = real.as_ref().map(|it| &it.1) == simulated.as_ref().map(|it| &it.1);
            let [real, simulated] = [real, simulated]
                .map(|it| it.map_or(Value::Nothing, |(at, text)| Value::At(at, text)));
            let check = Check::equal(Subject::Change(track, nth), real, simulated);
            Some(Check { matches: same && check.gap() <= Some(TOLERANCE), ..check })
        };
        (0..).map_while(change)
    }

    /// Each side must always be among the values that the other has at about that time.
    fn course(&self, partition: Partition, mark: Mark) -> Check {
        let (subject, slack) = (Subject::Course(partition, mark), self.slack(partition.topic));
        let value = |history: &History, at| history.offsets_at(partition, at)[mark as usize];
        let strays = |one: &History, other: &History, at: Time| {
            let around = looks(TOLERANCE * 2).map(|later| value(other, at + later - TOLERANCE));
            let (least, most) = around.fold((u64::MAX, 0), |(a, b), it| (a.min(it), b.max(it)));
            !(least.saturating_sub(slack)..=most + slack).contains(&value(one, at))
        };
        let (real, simulated, end) = (self.real, self.simulated, self.scenario.duration);
        match looks(end).find(|&at| strays(real, simulated, at) || strays(simulated, real, at)) {
            None => Check::counts(subject, self.both(|it| Some(value(it, end))), slack),
            Some(at) => {
                let [real, simulated] = self.both(|it| Value::At(at, value(it, at).to_string()));
                Check { subject, real, simulated, matches: false }
            }
        }
    }

    fn records(&self, producer: ProducerIndex, figure: Figure) -> Check {
        let counts = self.both(|it| Some(figure.of(&it.summary.producers[producer])));
        let own = &self.producers()[producer];
        // Idempotence and `acks=all` are promises, so one record too many is a different outcome.
        let exact = own.config.idempotent && figure >= Figure::Lost && counts.contains(&Some(0));
        let slack = if exact { 0 } else { self.slack(own.topic) };
        Check::counts(Subject::Records(producer, figure), counts, slack)
    }

    /// Two errors hang on the machine's speed. A request may or may not be under way while a killed
    /// process closes its sockets. And while a deposed leader refuses the requests that piled up at
    /// it, one by one, a newer batch may or may not reach the new leader ahead of them.
    fn errors(&self, summary: &ProducerSummary) -> Value {
        let any = |is: fn(&ClusterVerb) -> bool| {
            let mut verbs = self.scenario.actions.iter().map(|action| &action.verb);
            verbs.any(|verb| matches!(verb, Verb::Cluster(verb) if is(verb)))
        };
        let killed = any(|verb| matches!(verb, ClusterVerb::Crash(Node::Broker(_))));
        let deposed = any(|verb| matches!(verb, ClusterVerb::Begin(NodeFault::Isolate(_), _)))
            && summary.errors.contains_key(ErrorCode::NotLeaderOrFollower.name());
        let by_chance = |name: &str| {
            killed && name == ErrorCode::NetworkException.name()
                || deposed && name == ErrorCode::OutOfOrderSequenceNumber.name()
        };
        let names: Vec<_> = summary.errors.keys().copied().filter(|it| !by_chance(it)).collect();
        if names.is_empty() { Value::Nothing } else { Value::Text(names.join(", ")) }
    }

    /// The records that flow into a topic within [`TOLERANCE`].
    fn slack(&self, topic: TopicIndex) -> u64 {
        let own = self.producers().iter().filter(|producer| producer.topic == topic);
        let rate: u64 = own.map(|producer| producer.records_per_kilosecond).sum();
        (rate * TOLERANCE.millis()).div_ceil(1_000_000)
    }
}
