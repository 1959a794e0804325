//! Replays every recording of real Kafka. It needs no Java.

use std::collections::BTreeMap;
use std::fs;

use anyhow::Result;
use partiscope_conformance::index;
use partiscope_conformance::tools::{catalogue, recorder, report};

/// The simulator matches each take, Kafka bears out `expect`, and the machine spoiled nothing.
fn replay(clusters: bool) -> Result<()> {
    let mut faults = Vec::new();
    for run in catalogue::all()?.iter().filter(|run| run.is_cluster() == clusters) {
        let options = report::Options { in_full: false, timed: true };
        let outcome = report::judge(run, &report::load(run)?, options)?;
        faults.extend((outcome.mismatches > 0).then(|| outcome.describe(run)));
        faults.extend(outcome.unmet);
        let limit = recorder::delay_limit(&run.scenario);
        assert_eq!(outcome.delays.len(), 3, "{}", run.name);
        assert!(outcome.delays.iter().all(|&delay| delay <= limit), "{}", run.name);
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    Ok(())
}

#[test]
fn the_simulator_matches_every_recording_of_groups() -> Result<()> {
    replay(false)
}

#[test]
fn the_simulator_matches_every_recording_of_a_cluster() -> Result<()> {
    replay(true)
}

#[test]
fn the_index_lists_exactly_the_recordings() -> Result<()> {
    let text = fs::read_to_string(catalogue::index_path())?;
    assert_eq!(text, catalogue::index()?, "run `cargo xtask record --replay`");

    let mut listed: Vec<_> = index::parse(&text)?.iter().map(index::Entry::recording).collect();
    listed.push(index::ADDRESS.into());
    let mut present = Vec::new();
    for file in fs::read_dir(catalogue::recordings())? {
        present.push(format!("recordings/{}", file?.file_name().display()));
    }
    listed.sort();
    present.sort();
    assert_eq!(listed, present);
    Ok(())
}

#[test]
fn every_listed_lesson_has_a_recording_that_states_a_claim() -> Result<()> {
    let (runs, index) = (catalogue::all()?, index::parse(&catalogue::index()?)?);
    let mut claims = BTreeMap::new();
    for entry in &index {
        let run = runs.iter().find(|run| run.name == entry.name);
        for lesson in &entry.lessons {
            *claims.entry(lesson).or_insert(0) += run.map_or(0, |run| run.expect.len());
        }
    }
    assert!(claims.len() >= 26 && claims.values().all(|&count| count > 0), "{claims:?}");
    Ok(())
}
