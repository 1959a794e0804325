//! Compares a cluster's run with its recording, and puts the result into words.

use anyhow::{Result, anyhow};
use partiscope_sim::OnlyFull;
use partiscope_sim::summary::Summary;

use super::catalogue::Run;
use super::report::{self, Outcome};
use crate::cluster::{Check, Comparison, Recording, Subject, TOLERANCE, Track, Value};

pub fn compare(run: &Run, recording: &Recording) -> Result<Comparison> {
    Comparison::new(&run.scenario, recording).map_err(|error| anyhow!("{}: {error}", run.name))
}

pub(super) fn judge(run: &Run, text: &str, options: report::Options) -> Result<Outcome> {
    let recording = Recording::parse(text, &run.scenario)?;
    let mut comparison = compare(run, &recording)?;
    if !options.timed {
        for take in &mut comparison.takes {
            take.checks = take.checks.drain(..).filter_map(untimed).collect();
        }
    }
    let lines = comparison.takes.iter().zip(1..).flat_map(|(take, number)| {
        let shown = take.checks.iter().filter(|check| options.in_full || !check.matches);
        shown.map(move |check| {
            let Check { real, simulated, .. } = check;
            let (mark, subject) = (report::mark(check.matches), name(run, check.subject));
            format!("  {mark} take {number}, {subject}: Kafka {real}, simulator {simulated}\n")
        })
    });
    let seeds: Vec<_> = comparison.takes.iter().map(|take| take.seed.to_string()).collect();
    let summaries = recording.takes.iter().map(|take| Summary {
        cluster: OnlyFull::new(|| Some(take.history.summary.clone())),
        ..Summary::default()
    });
    let changes = comparison.checks().filter(|it| matches!(it.subject, Subject::Change(..)));
    Ok(Outcome {
        checks: comparison.checks().count(),
        mismatches: comparison.mismatches().count(),
        kafka_varies: false,
        against: format!("seeds {}", seeds.join(", ")),
        details: lines.collect(),
        unmet: report::unmet(run, summaries.map(|summary| summary.tree())),
        gaps: changes.filter_map(|it| Some(it.gap()?.0 * 100 / TOLERANCE.0)).collect(),
        delays: recording.takes.iter().map(|take| take.delay).collect(),
    })
}

/// What holds however slow the machine is: the partitions' states in order, and the producers'
/// promises.
fn untimed(check: Check) -> Option<Check> {
    use crate::cluster::Figure::{Duplicated, Lost, Reordered};
    match (check.subject, &check.real, &check.simulated) {
        (Subject::Change(Track::State(_), _), Value::At(_, real), Value::At(_, simulated)) => {
            Some(Check { matches: real == simulated, ..check })
        }
        (Subject::Change(Track::State(_), _), ..) => Some(check),
        (Subject::Records(_, Lost | Duplicated | Reordered), ..) => Some(check),
        _ => None,
    }
}

fn name(run: &Run, subject: Subject) -> String {
    let partition = |it| run.scenario.partition_name(it);
    let producer = |it: usize| run.scenario.cluster.get().map_or("", |all| &all.producers[it].name);
    match subject {
        Subject::Change(Track::Quorum, nth) => format!("controller election {}", nth + 1),
        Subject::Change(Track::Broker(it), nth) => format!("broker-{}, change {}", it + 1, nth + 1),
        Subject::Change(Track::State(it), nth) => format!("{}, change {}", partition(it), nth + 1),
        Subject::Change(Track::Gaps(it), nth) => format!("{}, cleaning {}", partition(it), nth + 1),
        Subject::Course(it, mark) => format!("{}, {}", partition(it), mark.name()),
        Subject::ReplicaEnd(it, broker) => {
            format!("{}, end on broker-{}", partition(it), broker + 1)
        }
        Subject::Truncated(it) => format!("{}, truncated", partition(it)),
        Subject::Records(it, figure) => format!("{}, {}", producer(it), figure.name()),
        Subject::Errors(it) => format!("{}, errors", producer(it)),
    }
}
