//! The comparison notices each kind of difference, shown by altering a real recording in memory.

use std::fs;

use anyhow::Result;
use partiscope_conformance::compare::Comparison;
use partiscope_conformance::recording::Recording;
use partiscope_conformance::tools::catalogue::{self, Run};
use partiscope_conformance::tools::{recorder, report};
use partiscope_conformance::view::Subject;
use partiscope_sim::partition::Partition;
use partiscope_sim::scenario::Scenario;

fn run(name: &str) -> Result<Run> {
    Ok(catalogue::select(&[name.into()])?.remove(0))
}

/// What no longer matches once `alter` has rewritten, or dropped, each line of every take.
fn mismatches(name: &str, alter: impl Fn(&str) -> Option<String>) -> Result<Vec<Subject>> {
    let run = run(name)?;
    let text = fs::read_to_string(run.recording())?;
    let lines: Vec<_> = text.lines().filter_map(alter).collect();
    let recording = Recording::parse(&lines.join("\n"), &run.scenario)?;
    let comparison = report::compare(&run, &recording)?;
    let mut subjects: Vec<_> = comparison.mismatches().map(|check| check.subject).collect();
    subjects.sort();
    subjects.dedup();
    Ok(subjects)
}

fn without(words: &str) -> impl Fn(&str) -> Option<String> {
    move |line| (!line.contains(words)).then(|| line.into())
}

/// Moves everything from 5 s on by `millis`.
fn shifted(millis: i64) -> impl Fn(&str) -> Option<String> {
    move |line| match line.split_once(' ').and_then(|(at, rest)| Some((at.parse().ok()?, rest))) {
        Some((at @ 5_000i64.., rest)) => Some(format!("{} {rest}", at + millis)),
        _ => Some(line.into()),
    }
}

#[test]
fn a_missing_rebalance_eviction_or_error_is_a_mismatch() -> Result<()> {
    assert_eq!(mismatches("crash.eager", without("completing 2"))?, [Subject::Rebalances]);
    assert_eq!(mismatches("crash.eager", without("evicted"))?, [Subject::Evictions]);
    let error = Subject::Error("REBALANCE_IN_PROGRESS");
    assert_eq!(mismatches("crash.eager", without("A error"))?, [error]);
    Ok(())
}

#[test]
fn another_callback_or_owner_is_a_mismatch() -> Result<()> {
    let lost = |line: &str| Some(line.replace("A revoked", "A lost"));
    assert_eq!(mismatches("crash.eager", lost)?, [Subject::Callbacks(0)]);

    let swapped = |line: &str| match line.contains("A assigned 2") {
        true => Some(line.replace("A assigned", "B assigned")),
        false => Some(line.replace("B assigned 2", "A assigned 2")),
    };
    assert!(mismatches("crash.eager", swapped)?.contains(&Subject::Assignment));
    Ok(())
}

/// The crashed member's partitions pause for about 6 s, so the tolerance is about 0.8 s.
#[test]
fn a_pause_may_be_off_by_a_heartbeat_and_a_tenth_but_no_more() -> Result<()> {
    let pause = |number| Subject::Pause(Some(Partition { topic: 0, number }), 0);
    assert_eq!(mismatches("crash.eager", shifted(400))?, []);
    assert_eq!(mismatches("crash.eager", shifted(1_400))?, [pause(4), pause(5)]);
    assert_eq!(mismatches("crash.eager", shifted(-1_200))?, [pause(4), pause(5)]);
    Ok(())
}

#[test]
fn only_a_declared_tie_hides_who_got_what() -> Result<()> {
    let is_tied = |name| -> Result<bool> {
        let run = run(name)?;
        let recording = Recording::parse(&report::load(&run)?, &run.scenario)?;
        let Comparison { checks, .. } = report::compare(&run, &recording)?;
        Ok(checks.iter().any(|check| check.subject == Subject::TiedCallbacks))
    };
    assert!(is_tied("tie")?);
    assert!(!is_tied("join.cooperative")?);
    assert!(mismatches("tie", without("revoked"))?.contains(&Subject::TiedCallbacks));
    Ok(())
}

#[test]
fn a_recording_of_another_scenario_is_stale() -> Result<()> {
    let mut run = run("crash.eager")?;
    run.scenario = Scenario { seed: 7, title: None, ..Scenario::clone(&run.scenario) }.into();
    report::load(&run)?;

    run.scenario = Scenario { actions: Vec::new(), ..Scenario::clone(&run.scenario) }.into();
    let error = report::load(&run).unwrap_err().to_string();
    assert!(error.contains("has changed") && error.contains("record crash.eager"), "{error}");
    Ok(())
}

#[test]
fn what_the_recorder_does_not_play_is_refused_by_name() {
    for (feature, line) in [
        ("latency", "latency = '5ms'"),
        ("offsets.", "cluster.config.offsets.retention.minutes = 1"),
        ("hot_share", "topics.t.hot_share = 0.5"),
        ("downstream", "groups.g.downstream = 10"),
        ("by_duration", "groups.g.config.auto.offset.reset = 'by_duration:PT1S'"),
        ("rate", "actions = [{ at = '1s', rate = 't', to = 5 }]"),
        ("to a time", "actions = [{ at = '2s', seek = 'A', to = '1s' }]"),
        ("cold", "groups.g.type = 'share'\ngroups.g.cold = true"),
    ] {
        let base = "version = 1\nduration = '5s'\ntopics.t.partitions = 1\ntopics.t.rate = 1";
        let text = format!("{base}\ngroups.g.members = ['A']\n{line}");
        let scenario = &partiscope_sim::scenario::read(&text).unwrap().variants[0].scenario;
        let error = recorder::ensure_playable(scenario).unwrap_err().to_string();
        assert!(error.contains(feature), "{error}");
    }
}

#[test]
fn a_line_that_makes_no_sense_is_named() -> Result<()> {
    let scenario = run("crash.eager")?.scenario;
    let opening = "kafka 4.4.0\nscenario 0\n\ntake 1\n-9 billing/A start\n";
    for line in [
        "5",
        "soon billing/A crash",
        "5 billing/Z start",
        "5 billing/B crash",
        "5 billing/A dances",
        "5 billing/A revoked orders-6",
        "5 billing/A end stall",
        "5 orders grown 4000000000",
    ] {
        let error = <Recording>::parse(&format!("{opening}{line}"), &scenario).unwrap_err();
        assert_eq!((error.number, error.text.as_str()), (6, line));
    }
    for cut_short in ["", "<html>", "kafka 4.4.0", "kafka 4.4.0\nscenario 0\n"] {
        assert!(<Recording>::parse(cut_short, &scenario).is_err(), "{cut_short}");
    }
    Ok(())
}
