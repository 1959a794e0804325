//! Writes the lesson for finished runs: its steps, and the panels and figures that suit them.

use std::rc::Rc;

use partiscope_sim::document::Error;
use partiscope_sim::scenario::{Launch, Scenario};
use partiscope_sim::time::Time;

use super::plot::{Plot, lead};
use super::{captions, cluster};
use crate::figures::summary_value;
use crate::lesson::{Anchor, Lesson, Moment, Panel, Step};
use crate::side::Side;
use crate::telling::{Misses, Telling};

/// The sequence diagram has room for this many members.
const FEW_MEMBERS: usize = 5;
const MOST_ROUTINE_REQUESTS: u64 = 20_000;
/// Records land this often, so a commit after each batch comes about as often.
const BETWEEN_BATCHES: Time = Time::from_millis(100);

const MOST_FIGURES: usize = 5;
/// Shown where some side has any, the most important first.
const FIGURES: [&str; 14] = [
    "paused_ms",
    "longest_pause_ms",
    "lost",
    "share.redelivered",
    "share.accepted",
    "failures.thrown",
    "duplicates",
    "stop_the_world_ms",
    "rebalances",
    "peak_lag",
    "backlog",
    "evictions",
    "end_lag",
    "processed",
];
const QUIET_FIGURES: [&str; 2] = ["paused_ms", "rebalances"];

/// Whether a scenario is small enough to show its heartbeats and commits.
pub fn traces_routine(scenario: &Scenario) -> bool {
    let requests = |launch: &Launch| {
        let commit =
            if launch.config.auto_commit { launch.config.auto_commit_interval } else { Time::ZERO };
        let intervals = [
            scenario.heartbeat_interval(launch),
            commit.max(BETWEEN_BATCHES),
            launch.config.metadata_max_age.max(BETWEEN_BATCHES),
        ];
        intervals.iter().map(|interval| scenario.duration.0 / interval.0).sum::<u64>()
    };
    let members = scenario.members.len();
    cluster::traces_routine(scenario)
        && members <= 2 * FEW_MEMBERS
        && scenario.launches().map(requests).max().unwrap_or(0) * members as u64
            <= MOST_ROUTINE_REQUESTS
}

pub fn stage(text: &str, sides: Vec<Side>, unmet: Misses) -> Result<Telling, Error> {
    let captions = captions::read(text)?;
    captions.iter().try_for_each(|caption| caption.check_member(&sides))?;
    let (anchors, focuses): (Vec<_>, Vec<_>) = if captions.is_empty() {
        plotted_steps(&sides).into_iter().unzip()
    } else {
        captions.into_iter().map(|caption| (caption.anchor, caption.focus)).unzip()
    };
    let panels = panels(&sides);
    let step = |(anchor, focus): (&Anchor, _)| Step {
        id: anchor.id.clone(),
        focus,
        sides: Vec::new(),
        panels: panels.clone(),
        lead: panels[0],
    };
    let lesson = Lesson {
        scenario: text.to_owned(),
        figures: figures(&sides),
        fold: true,
        narrated: true,
        controls: Vec::new(),
        steps: anchors.iter().zip(focuses).map(step).collect(),
        anchors,
        conditions: Vec::new(),
        claims: Vec::new(),
    };
    Telling::of_sides(Rc::new(lesson), sides, unmet)
}

/// Each step's anchor, and whom it highlights.
fn plotted_steps(sides: &[Side]) -> Vec<(Anchor, Vec<String>)> {
    let plot = Plot::of(sides);
    let mut steps = vec![(Time::ZERO, 0, Vec::new())];
    for moment in &plot.moments {
        let beats = &plot.beats[moment.clone()];
        let (lead, last) = (lead(beats), beats[beats.len() - 1]);
        let side = &sides[lead.side];
        let focus = lead.event.and_then(|event| side.actor(&side.events()[event].what));
        steps.push((last.at, last.side, focus.into_iter().collect()));
    }
    let longest = (0..sides.len()).max_by_key(|&side| sides[side].duration()).unwrap_or(0);
    steps.push((sides[longest].duration(), longest, Vec::new()));
    let anchor = |(index, (at, side, focus)): (usize, (_, usize, _))| {
        let anchor = Anchor {
            id: captions::step_id(index),
            line: None,
            variant: Some(sides[side].name.clone()),
            moment: Moment::Time(at),
            after: None,
            plus: Time::ZERO,
        };
        (anchor, focus)
    };
    steps.into_iter().enumerate().map(anchor).collect()
}

fn panels(sides: &[Side]) -> Vec<Panel> {
    if cluster::is_the_subject(sides) {
        return cluster::panels(sides);
    }
    let pauses = sides.iter().any(|side| side.census.iter().any(|census| census.paused > 0));
    let lags = sides.iter().any(|side| side.summary().peak_lag > 0);
    let timed = if lags && !pauses { Panel::Lag } else { Panel::Lanes };
    let aside = match sides {
        [side] if side.members().len() > FEW_MEMBERS => None,
        [side] if side.is_share_group() => {
            (side.partitions.len() <= FEW_MEMBERS).then_some(Panel::Log)
        }
        [_] => Some(Panel::Messages),
        _ => None,
    };
    [Some(Panel::Stage), aside, Some(timed)].into_iter().flatten().collect()
}

fn figures(sides: &[Side]) -> Vec<&'static str> {
    if cluster::is_the_subject(sides) {
        return cluster::figures(sides).take(MOST_FIGURES).collect();
    }
    let happens = |figure: &&str| {
        let path: Vec<_> = figure.split('.').collect();
        let amount = |side: &Side| summary_value(side.summary(), &path)?.amount();
        QUIET_FIGURES.contains(figure) || sides.iter().any(|side| amount(side) > Some(0))
    };
    FIGURES.into_iter().filter(happens).take(MOST_FIGURES).collect()
}
