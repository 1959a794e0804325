//! Each file in `cases/` is a scenario whose `expect` was derived from Kafka's rules. Change one
//! only when a recording of real Kafka disagrees with it.

use std::fs;

use partiscope_sim::run::{Options, Run};
use partiscope_sim::scenario;

/// What each case fails to meet with these overrides.
fn unmet(overrides: &[(&str, &str)]) -> Vec<String> {
    let mut failures = Vec::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap() {
        let entry = entry.unwrap();
        let case = entry.file_name().into_string().unwrap();
        let file = scenario::read_with(&fs::read_to_string(entry.path()).unwrap(), overrides)
            .unwrap_or_else(|error| panic!("{case}: {error}"));
        for variant in file.variants {
            let place = format!("{case} [{}] {overrides:?}", variant.name);
            assert!(!variant.expect.is_empty(), "{place} expects nothing");
            let run = Run::new(variant.scenario, Options::default()).unwrap();
            let unmet = variant.expect.check(&run.summary.tree());
            failures.extend(unmet.iter().map(|unmet| format!("{place} {unmet}")));
        }
    }
    failures
}

#[test]
fn every_case_holds() {
    let failures = unmet(&[]);
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Kafka's rules do not depend on the phase of a timer or the luck of the network.
#[test]
fn every_case_holds_with_other_seeds() {
    let seeds = (2..=12).map(|seed: u64| seed.to_string());
    let failures: Vec<_> = seeds.flat_map(|seed| unmet(&[("seed", &seed)])).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
