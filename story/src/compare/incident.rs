//! The four incidents. Every mode meets the same actions at the same instants, for equally long.

use partiscope_sim::document::{Error, Thousands, format_duration, parse_duration};
use partiscope_sim::scenario::{Launch, limits};
use partiscope_sim::time::Time;

use super::{Baseline, Mode};
use crate::edit::quote;
use crate::text::{Language, number};

const BEGINS: Time = Time::from_secs(10);
/// A larger group is deployed in batches, so that the deploy has no more steps than this.
const MOST_DEPLOY_STEPS: usize = 25;
/// Room for the heartbeats of several rounds, on top of what the scenario itself needs.
const MARGIN: Time = Time::from_secs(15);
/// A cooperative hand-over waits for a batch at each of its joins, syncs and callbacks.
const BATCHES_TO_SETTLE: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Incident {
    Deploy,
    Crash,
    Stall,
    ScaleOut,
}

/// What the incidents take for granted.
#[derive(Clone, Debug, PartialEq)]
pub struct Assumptions {
    /// From stopping a process to starting its successor, in a deploy and after a crash.
    pub down: Time,
    pub gap: Time,
    pub batch: usize,
    pub new_names: bool,
    pub crash_returns: bool,
    pub stall: Time,
    pub added: usize,
}

/// One of the assumptions, to be shown or changed.
pub enum Assumption<'a> {
    Duration(&'a mut Time),
    Count(&'a mut usize),
    Switch(&'a mut bool),
}

impl Assumptions {
    pub const NAMES: [&str; 7] =
        ["down", "gap", "batch", "stall", "added", "new-names", "crash-returns"];

    pub fn suited_to(baseline: &Baseline) -> Self {
        let members = baseline.founders().len();
        let poll = longest(baseline, |launch| launch.config.max_poll_interval);
        Self {
            down: Time::from_secs(20),
            gap: Time::from_secs(20),
            batch: members.div_ceil(MOST_DEPLOY_STEPS),
            new_names: false,
            crash_returns: true,
            // Long enough for every mode to notice: a static member has its session on top.
            stall: poll + session(baseline) + MARGIN,
            added: members.div_ceil(4),
        }
    }

    pub fn named(&mut self, name: &str) -> Option<Assumption<'_>> {
        Some(match name {
            "down" => Assumption::Duration(&mut self.down),
            "gap" => Assumption::Duration(&mut self.gap),
            "batch" => Assumption::Count(&mut self.batch),
            "stall" => Assumption::Duration(&mut self.stall),
            "added" => Assumption::Count(&mut self.added),
            "new-names" => Assumption::Switch(&mut self.new_names),
            "crash-returns" => Assumption::Switch(&mut self.crash_returns),
            _ => return None,
        })
    }

    /// As [`Self::set`] takes it.
    pub fn get(&self, name: &str) -> Option<String> {
        Some(match self.clone().named(name)? {
            Assumption::Duration(time) => format_duration(*time),
            Assumption::Count(count) => count.to_string(),
            Assumption::Switch(on) => on.to_string(),
        })
    }

    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let must_be = |wanted: &str| Error::new(None, format!("`{name}` must be {wanted}"));
        let unknown = || {
            let known = Self::NAMES.join("`, `");
            Error::new(None, format!("there is no assumption `{name}`; there are `{known}`"))
        };
        match self.named(name).ok_or_else(unknown)? {
            Assumption::Duration(time) => {
                let allowed = Time::from_millis(1)..=limits::DURATION;
                let read = parse_duration(value).ok().filter(|time| allowed.contains(time));
                let most = format_duration(limits::DURATION);
                *time = read.ok_or_else(|| must_be(&format!("a duration from 1ms to {most}")))?;
            }
            Assumption::Count(count) => {
                let read =
                    value.trim().parse().ok().filter(|it| (1..=limits::MEMBERS).contains(it));
                let most = Thousands(limits::MEMBERS as u64);
                *count = read.ok_or_else(|| must_be(&format!("a number from 1 to {most}")))?;
            }
            Assumption::Switch(on) => *on = value.parse().map_err(|_| must_be("true or false"))?,
        }
        Ok(())
    }
}

impl Incident {
    pub const ALL: [Self; 4] = [Self::Deploy, Self::Crash, Self::Stall, Self::ScaleOut];

    pub fn name(self) -> &'static str {
        ["deploy", "crash", "stall", "scale-out"][self as usize]
    }

    pub fn label(self, language: &Language) -> String {
        language.say(&format!("compare.incident.{}", self.name()))
    }

    /// The name of one cell.
    pub fn title(self, mode: Mode, language: &Language) -> String {
        format!("{}: {}", self.label(language), mode.label(language))
    }

    /// What happens, with every assumption that it makes.
    pub fn describe(
        self,
        baseline: &Baseline,
        assumed: &Assumptions,
        language: &Language,
    ) -> String {
        let members = baseline.founders().len();
        let values = [
            ("member", victim(baseline)),
            ("members", &language.count("count.members", members as u64)),
            ("added", &language.count("count.members", assumed.added as u64)),
            ("batch", &number(assumed.batch.min(members) as u64)),
            ("down", &language.duration(assumed.down)),
            ("gap", &language.duration(assumed.gap)),
            ("stall", &language.duration(assumed.stall)),
            ("duration", &language.duration(self.script(baseline, assumed).1)),
        ];
        let names = if assumed.new_names { "new-names" } else { "same-names" };
        let sentences: &[&str] = match self {
            Self::Deploy => &["deploy", names, "duration"],
            Self::Crash if assumed.crash_returns => &["crash", names, "duration"],
            Self::Crash => &["crash-for-good", "duration"],
            Self::Stall | Self::ScaleOut => &[self.name(), "duration"],
        };
        let say = |key| language.fill(&format!("compare.story.{key}"), &values);
        sentences.iter().map(say).collect::<Vec<_>>().join(" ")
    }

    /// The keys of each action as TOML, and how long the run must be.
    pub(super) fn script(self, baseline: &Baseline, assumed: &Assumptions) -> (Vec<String>, Time) {
        let Assumptions { down, gap, batch, new_names, stall, .. } = *assumed;
        let time = |time| quote(&format_duration(time));
        let act =
            |at, verb: &str, target: &str| format!("at = {}, {verb} = {}", time(at), quote(target));
        let (victim, mut newcomers) = (victim(baseline), newcomers(baseline));
        let (actions, lasts) = match self {
            Self::Deploy => {
                let (roll, waits) = (act(BEGINS, "roll", baseline.group()), [down, gap].map(time));
                let roll = format!(
                    "{roll}, down = {}, gap = {}, batch = {batch}, new_names = {new_names}",
                    waits[0], waits[1]
                );
                (vec![roll], (down + gap) * baseline.founders().len().div_ceil(batch) as u64 - gap)
            }
            Self::Crash if assumed.crash_returns => {
                let successor = newcomers.next().filter(|_| new_names);
                let start = act(BEGINS + down, "start", successor.as_deref().unwrap_or(victim));
                (vec![act(BEGINS, "crash", victim), start], down)
            }
            Self::Crash => (vec![act(BEGINS, "crash", victim)], Time::ZERO),
            Self::Stall => {
                (vec![format!("{}, for = {}", act(BEGINS, "stall", victim), time(stall))], stall)
            }
            Self::ScaleOut => {
                let starts = newcomers.take(assumed.added).map(|name| act(BEGINS, "start", &name));
                (starts.collect(), Time::ZERO)
            }
        };
        let seconds = (BEGINS + lasts + settling(baseline)).0.div_ceil(Time::from_secs(10).0) * 10;
        (actions, Time::from_secs(seconds))
    }
}

/// Every assignor serves the first name first, so this member has partitions in every mode.
fn victim(baseline: &Baseline) -> &str {
    &baseline.scenario.members[0].name
}

fn newcomers(baseline: &Baseline) -> impl Iterator<Item = String> {
    let is_free = |name: &String| baseline.scenario.members.iter().all(|taken| taken.name != *name);
    (1..).map(|nth| format!("new{nth}")).filter(is_free)
}

fn longest(baseline: &Baseline, time: impl Fn(&Launch) -> Time) -> Time {
    baseline.founders().iter().map(time).max().unwrap_or_default()
}

/// Under either protocol.
fn session(baseline: &Baseline) -> Time {
    let classic = longest(baseline, |launch| launch.config.session_timeout);
    classic.max(baseline.scenario.broker.consumer.session_timeout.value)
}

/// Time for a dead member to be noticed, and for the slowest mode to hand everything over.
fn settling(baseline: &Baseline) -> Time {
    let Baseline { scenario, .. } = baseline;
    let partitions: u64 = scenario.topics.iter().map(|topic| u64::from(topic.partitions)).sum();
    // With one member gone, each of the others may hold this many.
    let share = partitions.div_ceil((baseline.founders().len() as u64 - 1).max(1));
    let work = longest(baseline, |Launch { config, app, .. }| {
        let records = config.max_poll_records.into();
        let batch =
            (app.process * records + app.downstream_time(records)).min(config.max_poll_interval);
        let heartbeat =
            config.heartbeat_interval.max(scenario.broker.consumer.heartbeat_interval.value);
        batch * BATCHES_TO_SETTLE + heartbeat * 3 + (app.on_revoke + app.on_assign) * (2 * share)
    });
    session(baseline) + work + MARGIN
}
