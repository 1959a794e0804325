//! What must hold of commits and logs, over scenarios that are derived from seeds.

use std::rc::Rc;

use partiscope_sim::invariants;
use partiscope_sim::run::{Options, Run};
use partiscope_sim::scenario::Scenario;
use partiscope_sim::time::Time;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::{figures, run, text};

pub const SEEDS: u64 = 60;
const MANUAL: &str = "config.enable.auto.commit = false";

/// Faults and changes of rate for a minute, and then two calm minutes. `extra` actions may come too.
pub fn troubled(seed: u64, keys: &str, extra: &[&str]) -> String {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut actions = String::new();
    for _ in 0..6 {
        let member = ["A", "B", "C"].choose(&mut random).unwrap();
        let lasts = random.random_range(1..50);
        let fault = |verb| format!("{verb} = '{member}', for = '{lasts}s'");
        let mut deeds =
            ["crash", "crash", "stop", "stall", "freeze", "isolate"].map(fault).to_vec();
        deeds.push(format!("rate = 't', to = {}", random.random_range(0..40)));
        deeds.extend(extra.iter().map(|deed| deed.to_string()));
        let (at, deed) = (random.random_range(0..60_000), deeds.choose(&mut random).unwrap());
        actions += &format!("{{ at = '{at}ms', {deed} }},");
    }
    let (partitions, hot) = (random.random_range(1..6), random.random_range(0..10));
    let process = [1, 5, 80, 300].choose(&mut random).unwrap();
    text(
        "3m",
        &format!("partitions = {partitions}, rate = 17.3, hot_share = 0.{hot}"),
        &format!("members = ['A', 'B', 'C']\nprocess = '{process}ms'\n{keys}"),
        &format!("seed = {seed}\nactions = [{actions}]"),
    )
}

/// In how many of the runs a record was lost, and in how many one was repeated.
fn losses_and_repeats(keys: &str) -> (usize, usize) {
    let runs = (0..SEEDS).map(|seed| run(&troubled(seed, keys, &[]), Options::default()));
    runs.fold((0, 0), |(lost, repeated), run| {
        assert_eq!(invariants::check(&run.scenario, &run.trace), Ok(()));
        let figures = figures(&run);
        (lost + usize::from(figures.lost > 0), repeated + usize::from(figures.duplicates > 0))
    })
}

#[test]
fn committing_after_processing_never_loses_a_record() {
    let cooperative = "config.partition.assignment.strategy = ['cooperative-sticky']";
    for keys in [
        "downstream = 30".into(),
        "config.group.protocol = 'consumer'\ncommit_on_revoke = true".into(),
        format!("{cooperative}\ncommit_on_revoke = true"),
        format!("{MANUAL}\ncommit = 'async'\ncommit_on_revoke = true"),
        MANUAL.into(),
    ] {
        let (lost, repeated) = losses_and_repeats(&keys);
        assert!(lost == 0 && repeated > 5, "{lost} lose and {repeated} repeat with\n{keys}");
    }
}

#[test]
fn committing_first_and_worker_pools_sometimes_do() {
    for keys in [format!("{MANUAL}\ncommit = 'before'"), "workers = 1".into()] {
        assert!(losses_and_repeats(&keys).0 > 5, "{keys}");
    }
}

pub fn assert_shortcuts_change_nothing(text: &str) {
    let fast = run(text, Options::default());
    let plain = run(text, Options { skip_ahead: false, ..Options::default() });
    assert!(fast.summary == plain.summary && fast.trace == plain.trace, "{text}");
    let sample = fast.trace.lag[0][1 + fast.scenario.seed as usize * 2];
    for at in [sample.at, Time(fast.scenario.seed * 1_234_567 + 1)] {
        let cut_short = Rc::new(Scenario { duration: at, ..(*fast.scenario).clone() });
        let straight = Run::new(cut_short, Options::default()).unwrap();
        assert_eq!(fast.snapshot(at), straight.snapshot(at), "{text}");
    }
    let then = &fast.snapshot(sample.at).summary.groups[0];
    assert_eq!(
        (sample.records, sample.time, sample.backlog),
        (then.end_lag, then.end_lag_time, then.backlog)
    );
    assert!(fast.trace.lag[0].iter().all(|sample| sample.time <= figures(&fast).peak_lag_time));
}

#[test]
fn skipping_ahead_and_seeking_change_nothing() {
    let extra = ["seek = 'A', by = -30", "seek = 'B', to = '20s'", "produce = 't', count = 90"];
    let styles =
        ["", "commit_on_revoke = true", "workers = 3\nqueue = 20", "downstream = 25", MANUAL];
    for (seed, keys) in (0..SEEDS).zip(styles.iter().cycle()) {
        assert_shortcuts_change_nothing(&troubled(seed, keys, &extra));
    }
}
