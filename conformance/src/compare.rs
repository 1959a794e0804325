//! Holds each take of a recording against the simulator.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::slice;

use partiscope_sim::assignor::Assignor;
use partiscope_sim::protocol::{Body, Enrolment, Joined, Response};
use partiscope_sim::run::{Options, Run, TooMuchWork};
use partiscope_sim::scenario::{GroupIndex, Launch, Scenario};
use partiscope_sim::time::Time;
use partiscope_sim::trace::What;

use crate::recording::Recording;
use crate::view::{Observer, Subject, Value, View};

/// How many seeds are tried, counting up from the scenario's own.
pub const SEEDS: u64 = 20;

#[derive(Debug)]
pub struct Comparison {
    /// The simulated run to show beside the takes: that of the first seed that matches best.
    pub run: Run,
    /// Whether the takes fail to match each other. If so, each is held against the range of
    /// [`SEEDS`] runs. Otherwise all are held against `run` alone.
    pub kafka_varies: bool,
    /// By take, then group, then subject.
    pub checks: Vec<Check>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    pub group: GroupIndex,
    /// A place in [`Recording::takes`].
    pub take: usize,
    pub subject: Subject,
    pub real: Value,
    /// Every value that the simulator gave, ascending. Empty for a pause that it never had.
    pub simulated: Vec<Value>,
    /// How far a pause may lie outside the simulated range. Zero for everything else.
    pub tolerance: Time,
    pub matches: bool,
}

impl Comparison {
    pub fn new(scenario: &Rc<Scenario>, recording: &Recording) -> Result<Self, TooMuchWork> {
        let simulate = |nth: u64| {
            let seed = scenario.seed.wrapping_add(nth);
            Run::new(Rc::new(Scenario { seed, ..Scenario::clone(scenario) }), Options::default())
        };
        let mut run = simulate(0)?;
        let observers: Vec<_> = (0..scenario.groups.len())
            .map(|group| Observer {
                scenario,
                group,
                tied: meets_tie(&run, group) || has_random_ids(scenario, group),
            })
            .collect();
        let look = |trace: &_, summary: &_| -> Views {
            observers.iter().map(|observer| observer.view(trace, summary)).collect()
        };
        let real: Vec<_> =
            recording.takes.iter().map(|take| look(&take.trace, &take.summary)).collect();
        let misses = |other: &Views| {
            let checks = judge(scenario, &real, slice::from_ref(other));
            checks.iter().filter(|check| !check.matches).count()
        };
        let kafka_varies = real.iter().any(|take| misses(take) > 0);

        let mut simulated = vec![look(&run.trace, &run.summary)];
        let (mut best, mut fewest) = (0, misses(&simulated[0]));
        for nth in 1..SEEDS {
            if fewest == 0 && !kafka_varies {
                break;
            }
            let other = simulate(nth)?;
            let views = look(&other.trace, &other.summary);
            let missed = misses(&views);
            if missed < fewest {
                (run, best, fewest) = (other, simulated.len(), missed);
            }
            simulated.push(views);
        }
        let against = if kafka_varies { &simulated } else { &simulated[best..=best] };
        Ok(Self { run, kafka_varies, checks: judge(scenario, &real, against) })
    }

    pub fn mismatches(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| !check.matches)
    }
}

impl Check {
    /// How far a real pause lies outside the simulated range.
    pub fn gap(&self) -> Option<Time> {
        match (&self.real, self.simulated.first()?, self.simulated.last()?) {
            (&Value::Length(real), &Value::Length(least), &Value::Length(most)) => {
                Some((least - real).max(real - most))
            }
            _ => None,
        }
    }

    /// One value, a range of numbers, or a choice of texts.
    pub fn simulated_text(&self) -> String {
        match &self.simulated[..] {
            [] => "none".into(),
            [least @ (Value::Count(_) | Value::Length(_)), .., most] => {
                format!("{least} to {most}")
            }
            choices => choices.iter().map(Value::to_string).collect::<Vec<_>>().join(" or "),
        }
    }
}

/// One run's view of each group.
type Views = Vec<View>;

fn judge(scenario: &Scenario, real: &[Views], simulated: &[Views]) -> Vec<Check> {
    let mut checks = Vec::new();
    for (take, views) in real.iter().enumerate() {
        for (group, view) in views.iter().enumerate() {
            let simulated = simulated.iter().map(|views| &views[group]).collect();
            let heartbeat = heartbeat_interval(scenario, group);
            checks.extend(Referee { group, heartbeat, simulated }.judge(take, view));
        }
    }
    checks
}

struct Referee<'a> {
    group: GroupIndex,
    heartbeat: Time,
    simulated: Vec<&'a View>,
}

impl Referee<'_> {
    fn judge(&self, take: usize, real: &View) -> Vec<Check> {
        let views = self.simulated.iter().copied().chain([real]);
        let subjects: BTreeSet<Subject> = views.flat_map(|view| view.keys().copied()).collect();
        let check = |subject| Some(self.check(take, subject, value(real, subject)?));
        subjects.into_iter().filter_map(check).collect()
    }

    fn check(&self, take: usize, subject: Subject, real: Value) -> Check {
        let values = self.simulated.iter().filter_map(|view| value(view, subject));
        let simulated: Vec<_> = values.collect::<BTreeSet<_>>().into_iter().collect();
        let (group, tolerance) = (self.group, Time::ZERO);
        let mut check = Check { group, take, subject, real, simulated, tolerance, matches: false };
        let Check { real, simulated, .. } = &check;
        check.matches = match real {
            Value::Text(_) => simulated.contains(real),
            Value::Count(_) => (simulated.first()..=simulated.last()).contains(&Some(real)),
            &Value::Length(length) => {
                check.tolerance = self.heartbeat + Time(length.0 / 10);
                check.gap().is_some_and(|gap| gap <= check.tolerance)
            }
        };
        check
    }
}

/// A count that a view leaves out is zero. A pause or a redelivery that it leaves out has no time
/// to compare, and shows in their number.
fn value(view: &View, subject: Subject) -> Option<Value> {
    let absent = (!matches!(subject, Subject::Pause(..) | Subject::Redelivery(_)))
        .then_some(Value::Count(0));
    view.get(&subject).cloned().or(absent)
}

fn heartbeat_interval(scenario: &Scenario, group: GroupIndex) -> Time {
    let own = scenario.launches().filter(|launch| scenario.members[launch.member].group == group);
    own.map(|launch| scenario.heartbeat_interval(launch)).max().unwrap_or_default()
}

/// The recorder cannot choose a classic member's id. One that joins a KIP-848 group gets an id that
/// sorts at random. Those who were there before have a random hash, which counts only among three.
/// Nor can it choose a share consumer's, which counts once there is a choice of partitions.
fn has_random_ids(scenario: &Scenario, group: GroupIndex) -> bool {
    if scenario.groups[group].share {
        return scenario.topics.iter().map(|topic| topic.partitions).sum::<u32>() > 1;
    }
    let own = scenario.launches().filter(|launch| scenario.members[launch.member].group == group);
    let protocols: Vec<_> = own.map(Launch::protocol).collect();
    let members = scenario.members.iter().filter(|member| member.group == group).count();
    !protocols.is_sorted() || members > 2 && protocols.first() != protocols.last()
}

fn meets_tie(run: &Run, group: GroupIndex) -> bool {
    run.trace.events.iter().any(|event| match &event.what {
        What::Message { message, .. } => {
            run.scenario.members[message.header.member].group == group
                && matches!(&message.body, Body::Response(Response::Joined(joined))
                    if is_tie(run, event.at, joined))
        }
        _ => false,
    })
}

/// A sticky assignor has a tie when more members could keep one partition above the even share than
/// there are such partitions (`AbstractStickyAssignor`).
fn is_tie(run: &Run, at: Time, joined: &Joined) -> bool {
    let holding = |member: &Enrolment| match (joined.assignor, &member.join.subscription.remembered)
    {
        (Assignor::Sticky, Some((partitions, _))) => partitions.len(),
        (Assignor::CooperativeSticky, _) => member.join.subscription.owned.len(),
        _ => 0,
    };
    let Some(first) = joined.members.first() else { return false };
    let topics = &first.join.subscription.topics;
    let lanes = run.trace.lanes.iter().filter(|((group, partition), spans)| {
        *group == run.scenario.members[first.id.member].group
            && topics.contains(&partition.topic)
            && spans[0].from <= at
    });
    let (partitions, members) = (lanes.count(), joined.members.len());
    let (share, spare) = (partitions / members, partitions % members);
    let above = joined.members.iter().filter(|member| holding(member) > share).count();
    !joined.skip_assignment && spare > 0 && above > spare
}
