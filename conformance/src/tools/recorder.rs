//! Runs the Java recorder, which must be on `CLASSPATH`, and turns its reports into recordings.

use std::cmp::Reverse;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use partiscope_sim::scenario::{Launch, OffsetReset, OffsetStorage, Scenario, Target, Verb};
use partiscope_sim::time::Time;
use serde::Deserialize;
use serde_json::json;

use super::catalogue::Run;
use super::script::{refuse, script};
use crate::cluster::TOLERANCE;

/// How often a take is played before the machine counts as too busy.
const ATTEMPTS: usize = 8;
/// A take on a cluster has several JVMs of its own, so it counts as this many.
const CLUSTER_WEIGHT: usize = 5;
const JVM_OPTIONS: [&str; 5] =
    ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmx2g", "-Xmn32m", "-Dfile.encoding=UTF-8"];

pub struct Options {
    pub takes: usize,
    pub side_by_side: usize,
    /// Whether a take is played again if the machine held it up.
    pub timed: bool,
}

#[derive(Deserialize)]
struct Report {
    order: usize,
    kafka: String,
    delay: u64,
    spoiled: bool,
    lines: Vec<String>,
}

/// Plays each run, and hands over the text of its recording as soon as its takes are done.
pub fn record(
    runs: &[Run],
    options: &Options,
    mut done: impl FnMut(&Run, String) -> Result<()>,
) -> Result<()> {
    for run in runs {
        ensure_playable(&run.scenario).with_context(|| format!("cannot record {}", run.name))?;
    }
    let mut waiting: Vec<&Run> = runs.iter().collect();
    waiting.sort_by_key(|run| Reverse(run.scenario.duration));
    let mut unfinished = Vec::new();
    while let Some(&first) = waiting.first() {
        let goes_with_first = |run: &mut &Run| match first.is_cluster() {
            true => run.is_cluster(),
            false => !run.is_cluster() && run.scenario.broker == first.scenario.broker,
        };
        let batch: Vec<&Run> = waiting.extract_if(.., goes_with_first).collect();
        unfinished.extend(record_batch(&batch, options, &mut done)?);
    }
    ensure!(
        unfinished.is_empty(),
        "the machine was too busy to record {}: try again, with a lower --side-by-side",
        unfinished.join(" ")
    );
    Ok(())
}

/// The Java also refuses any key that it does not know, but only once it has started.
pub fn ensure_playable(scenario: &Scenario) -> Result<()> {
    if let Some(setup) = scenario.cluster.get() {
        return script(scenario, setup).map(drop);
    }
    let any_launch = |has: fn(&Launch) -> bool| scenario.launches().any(has);
    let any_verb = |is: fn(&Verb) -> bool| scenario.actions.iter().any(|action| is(&action.verb));
    let unplayed = [
        ("a `latency` above 1 ms", scenario.latency > Time::from_millis(1)),
        ("the broker's `offsets.*` settings", scenario.broker.offsets != OffsetStorage::default()),
        ("`hot_share`", scenario.topics.iter().any(|topic| topic.skew.is_some())),
        ("`downstream`", any_launch(|launch| launch.app.downstream.is_some())),
        (
            "`by_duration`",
            any_launch(|it| matches!(it.config.offset_reset, OffsetReset::ByDuration(_))),
        ),
        ("a `rate` action", any_verb(|verb| matches!(verb, Verb::Rate { .. }))),
        (
            "a `seek` or `reset` to a time",
            any_verb(
                |verb| matches!(verb, Verb::Seek(_, it) | Verb::Reset(_, it) if matches!(it.to, Target::Time(_))),
            ),
        ),
        (
            "a share group that is `cold` or has no `members`",
            scenario
                .groups
                .iter()
                .any(|group| group.share && (group.cold || group.founders.is_empty())),
        ),
    ];
    match unplayed.into_iter().find(|&(_, is_used)| is_used) {
        Some((feature, _)) => refuse(feature),
        None => Ok(()),
    }
}

/// Returns the names of the runs that it could not finish.
fn record_batch(
    runs: &[&Run],
    options: &Options,
    done: &mut impl FnMut(&Run, String) -> Result<()>,
) -> Result<Vec<String>> {
    let mut orders = Vec::new();
    for run in runs {
        let limit = if options.timed { delay_limit(&run.scenario).0 } else { i64::MAX as u64 };
        let order = json!({ "scenario": run.script()?, "delay_limit": limit });
        orders.extend(vec![order; options.takes]);
    }
    let (class, stage, side_by_side) = match runs[0].is_cluster() {
        true => {
            ("cluster.ClusterRecorder", "clusters", options.side_by_side.div_ceil(CLUSTER_WEIGHT))
        }
        false => ("recorder.Recorder", "a broker", options.side_by_side),
    };
    let job = json!({ "side_by_side": side_by_side, "attempts": ATTEMPTS, "takes": orders });
    let longest = runs[0].scenario.duration.secs();
    eprintln!("Starting {stage} for {} takes. The longest lasts {longest} s", orders.len());
    let mut java = Command::new("java")
        .args(JVM_OPTIONS)
        .arg(format!("partiscope.{class}"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .context("could not start java")?;
    // The recorder stops everything when this pipe closes, however this process ends.
    let mut lifeline = java.stdin.take().context("java has no input")?;
    writeln!(lifeline, "{job}").context("the recorder did not start")?;

    let mut takes: Vec<Vec<Report>> = runs.iter().map(|_| Vec::new()).collect();
    for line in BufReader::new(java.stdout.take().context("java has no output")?).lines() {
        let report: Report = serde_json::from_str(&line?).context("a garbled report")?;
        let index = report.order / options.takes;
        if report.spoiled {
            let delay = Time(report.delay).millis();
            eprintln!("{}: dropped a take that was held up by {delay} ms", runs[index].name);
            continue;
        }
        takes[index].push(report);
        if takes[index].len() == options.takes {
            done(runs[index], text(runs[index], &takes[index])?)?;
        }
    }
    let status = java.wait()?;
    ensure!(status.success(), "the recorder failed ({status})");
    let unfinished = runs.iter().zip(takes).filter(|(_, takes)| takes.len() < options.takes);
    Ok(unfinished.map(|(run, _)| run.name.clone()).collect())
}

/// The machine may use up a part of the tolerance: half of the shortest heartbeat interval or, on a
/// cluster, where a change passes through several JVMs, a quarter.
pub fn delay_limit(scenario: &Scenario) -> Time {
    if scenario.cluster.get().is_some() {
        return Time(TOLERANCE.0 / 4);
    }
    let shortest = scenario.launches().map(|launch| scenario.heartbeat_interval(launch)).min();
    Time(shortest.unwrap_or(scenario.duration).0 / 2)
}

fn text(run: &Run, takes: &[Report]) -> Result<String> {
    let mut text = format!("kafka {}\nscenario {}\n", takes[0].kafka, run.fingerprint()?);
    for take in takes {
        text += &format!("\ntake {}\n{}\n", Time(take.delay).millis(), take.lines.join("\n"));
    }
    Ok(text)
}
