//! Replays every recording of real Kafka. It needs no Java.

use std::collections::BTreeMap;
use std::fs;

use anyhow::Result;
use partiscope_conformance::index;
use partiscope_conformance::tools::{catalogue, recorder, report};

#[test]
fn the_simulator_matches_every_recording() -> Result<()> {
    let mut differences = String::new();
    for run in catalogue::all()? {
        let comparison = report::compare(&run, &report::load(&run)?)?;
        if comparison.mismatches().next().is_some() {
            differences += &report::describe(&run, &comparison, false);
        }
    }
    assert!(differences.is_empty(), "\n{differences}");
    Ok(())
}

#[test]
fn real_kafka_bears_out_what_each_scenario_expects() -> Result<()> {
    let mut unmet = Vec::new();
    for run in catalogue::all()? {
        unmet.extend(report::unmet(&run, &report::load(&run)?));
    }
    assert!(unmet.is_empty(), "\n{}", unmet.join("\n"));
    Ok(())
}

#[test]
fn every_run_has_three_takes_that_the_machine_did_not_spoil() -> Result<()> {
    for run in catalogue::all()? {
        let (takes, limit) = (report::load(&run)?.takes, recorder::delay_limit(&run.scenario));
        assert_eq!(takes.len(), 3, "{}", run.name);
        assert!(takes.iter().all(|take| take.delay <= limit), "{}", run.name);
    }
    Ok(())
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
