//! The comparison of clusters notices each kind of difference, shown by altering a real recording
//! in memory.

use anyhow::Result;
use partiscope_conformance::cluster::{Figure, Mark, Recording, Subject, Track};
use partiscope_conformance::tools::catalogue::{self, Run};
use partiscope_conformance::tools::{cluster_report, recorder, report};
use partiscope_sim::partition::Partition;

const ONLY: Partition = Partition { topic: 0, number: 0 };

fn run(name: &str) -> Result<Run> {
    Ok(catalogue::select(&[name.into()])?.remove(0))
}

/// What no longer matches once `alter` has rewritten each line of the first take. An empty line is
/// dropped.
fn mismatches(name: &str, alter: impl Fn(&str) -> String) -> Result<Vec<Subject>> {
    let run = run(name)?;
    let lines: Vec<_> = report::load(&run)?.lines().map(alter).collect();
    let mut recording = Recording::parse(&lines.join("\n"), &run.scenario)?;
    recording.takes.truncate(1);
    let comparison = cluster_report::compare(&run, &recording)?;
    Ok(comparison.mismatches().map(|check| check.subject).collect())
}

fn replacing(old: &str, new: &str) -> impl Fn(&str) -> String {
    move |line| line.replace(old, new)
}

fn without(words: &str) -> impl Fn(&str) -> String {
    move |line| if line.contains(words) { String::new() } else { line.into() }
}

/// Puts the lines with these words `millis` later.
fn delayed(words: &str, millis: u64) -> impl Fn(&str) -> String {
    move |line| match line.split_once(' ').filter(|_| line.contains(words)) {
        Some((at, rest)) => format!("{} {rest}", at.parse::<u64>().unwrap() + millis),
        None => line.into(),
    }
}

#[test]
fn another_state_or_another_time_is_a_mismatch() -> Result<()> {
    let second = [Subject::Change(Track::State(ONLY), 1)];
    assert_eq!(mismatches("min-isr.frozen", replacing("elr 2", "elr -"))?, second);
    assert_eq!(mismatches("min-isr.frozen", without("elr 2"))?, second);
    assert_eq!(mismatches("min-isr.frozen", delayed("elr 2", 500))?, []);
    assert_eq!(mismatches("min-isr.frozen", delayed("elr 2", 1_100))?, second);

    let fenced = [Subject::Change(Track::Broker(2), 0)];
    assert_eq!(mismatches("min-isr.frozen", delayed("broker-3 fenced", 1_100))?, fenced);
    Ok(())
}

#[test]
fn an_offset_that_moves_at_another_time_is_a_mismatch() -> Result<()> {
    let found = mismatches("retention.active-segment", delayed("offsets events-0 6", 2_500))?;
    assert_eq!(found, [Subject::Course(ONLY, Mark::LogStart)]);

    let never_held = replacing("orders-0 0 0 3 3", "orders-0 0 3 3 3");
    let found = mismatches("open-transaction.commit-then-abort", never_held)?;
    assert_eq!(found, [Subject::Course(ONLY, Mark::LastStable)]);
    Ok(())
}

#[test]
fn another_survivor_of_compaction_is_a_mismatch() -> Result<()> {
    let found = mismatches("compaction.tombstone", replacing("0,1,2,4", "0,1,2,3"))?;
    assert_eq!(found, [Subject::Change(Track::Gaps(ONLY), 1)]);
    Ok(())
}

#[test]
fn one_record_lost_repeated_or_out_of_order_is_a_mismatch() -> Result<()> {
    // The line begins with `offset number`, and is split in two.
    let log = |first: &'static str, second: &'static str| {
        move |line: &str| match line.strip_suffix("0 0 *7") {
            Some(lead) => format!("{lead}{first}\n{lead}{second}"),
            None => line.into(),
        }
    };
    let figures =
        |figures: &[Figure]| figures.iter().map(|&it| Subject::Records(0, it)).collect::<Vec<_>>();
    let name = "lost-answer.idempotent";
    assert_eq!(mismatches(name, log("0 0 *3", "3 3 *4"))?, []);
    assert_eq!(mismatches(name, log("0 0 *3", "3 4 *3"))?, figures(&[Figure::Lost]));
    assert_eq!(mismatches(name, log("0 0 *3", "3 2 *5"))?, figures(&[Figure::Duplicated]));
    assert_eq!(mismatches(name, log("0 1 *6", "6 0"))?, figures(&[Figure::Reordered]));
    Ok(())
}

#[test]
fn a_missing_error_truncation_or_replica_is_a_mismatch() -> Result<()> {
    assert_eq!(mismatches("min-isr.refused", without("shop error"))?, [Subject::Errors(0)]);
    let name = "last-replica.unclean";
    assert_eq!(mismatches(name, without("truncates"))?, [Subject::Truncated(ONLY)]);
    assert_eq!(mismatches(name, without("broker-1 ends"))?, [Subject::ReplicaEnd(ONLY, 0)]);
    Ok(())
}

#[test]
fn a_line_that_makes_no_sense_is_named() -> Result<()> {
    let scenario = run("min-isr.frozen")?.scenario;
    for line in [
        "-5 broker-1 fenced",
        "5 broker-9 fenced",
        "5 broker-1 dances orders-0",
        "5 broker-1 offsets orders-0 1 2",
        "5 broker-1 holds orders-0",
        "5 broker-1 holds orders-0 shop 0 0 *4000000000",
        "5 broker-1 truncates orders-0 9 8",
        "5 orders-0 leader 0 epoch 1 isr 1 elr - replicas 1",
        "5 shop error OUT_OF_LUCK",
    ] {
        let text = format!("kafka 4.4.0\nscenario 0\n\ntake 1\n{line}");
        let error = Recording::parse(&text, &scenario).unwrap_err();
        assert_eq!((error.number, error.text.as_str()), (5, line));
    }
    Ok(())
}

#[test]
fn what_the_recorder_does_not_play_is_refused_by_name() {
    for (feature, line) in [
        ("groups", "groups.g.members = ['A']"),
        ("combined", "cluster.combined = true"),
        ("racks", "cluster.racks = ['a', 'b']"),
        ("added broker", "actions = [{ at = '1s', start = 'broker-4' }]"),
        ("`rate`", "topics.t.rate = 1"),
        ("placement", "topics.u.partitions = 1"),
        ("blocking", "producers.p.blocking = true"),
        ("retention", "topics.t.config.retention.ms = 1000"),
        ("`crash` on a producer", "actions = [{ at = '1s', crash = 'p' }]"),
        ("roll", "actions = [{ at = '1s', roll = 'brokers' }]"),
        ("slow", "actions = [{ at = '1s', slow = 'broker-1', part = 'disk', by = '1s' }]"),
        ("throttle", "actions = [{ at = '1s', reassign = 't', placement = [[2]], throttle = 9 }]"),
    ] {
        let text = format!(
            "version = 1\nduration = '5s'\ncluster.brokers = 3\ntopics.t.partitions = 1\n\
             topics.t.placement = [[1]]\nproducers.p.topic = 't'\nproducers.p.rate = 1\n{line}"
        );
        let scenario = &partiscope_sim::scenario::read(&text).unwrap().variants[0].scenario;
        let error = recorder::ensure_playable(scenario).unwrap_err().to_string();
        assert!(error.contains(feature), "{error}");
    }
}
