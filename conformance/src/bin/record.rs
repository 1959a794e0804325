//! Plays scenarios on real Kafka and compares. `cargo xtask record` builds the Java and runs this.

use std::fs;
use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use clap::Parser;
use partiscope_conformance::tools::catalogue::{self, Run};
use partiscope_conformance::tools::{recorder, report};
use partiscope_conformance::{access, assignors, keys};

/// A name that stands for problems put to Kafka's own classes, and what records their answers.
type Oracle = (&'static str, fn() -> Result<()>);

const ORACLES: &[Oracle] =
    &[("assignors", assignors::record), ("keys", keys::record), ("access", access::record)];
const TAKES: usize = 3;

/// Plays scenarios on real Kafka, writes their recordings, and compares the simulator with them.
#[derive(Parser)]
#[command(bin_name = "cargo xtask record")]
struct Arguments {
    /// A run (join.eager), all variants of a file (join), any scenario file, `assignors`, `keys`
    /// or `access` [default: everything]
    #[arg(value_name = "NAME|FILE")]
    wanted: Vec<String>,
    /// How many takes play at once. One on a cluster counts as five
    #[arg(long, value_name = "COUNT", default_value = "30")]
    side_by_side: NonZeroUsize,
    /// Print every check, not only the mismatches
    #[arg(long)]
    full: bool,
    /// Play nothing, and only renew the index and compare with the recordings as they are
    #[arg(long, conflicts_with = "smoke")]
    replay: bool,
    /// Play once, write nothing, and compare only what does not depend on timing
    #[arg(long)]
    smoke: bool,
}

fn main() -> std::process::ExitCode {
    match perform(Arguments::parse()) {
        Ok(()) => std::process::ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            std::process::ExitCode::FAILURE
        }
    }
}

fn perform(mut arguments: Arguments) -> Result<()> {
    let everything = arguments.wanted.is_empty();
    let is_oracle = |word: &mut String| ORACLES.iter().any(|(name, _)| name == word);
    let oracles: Vec<_> = arguments.wanted.extract_if(.., is_oracle).collect();
    let runs = if everything { catalogue::all()? } else { catalogue::select(&arguments.wanted)? };
    for (name, record) in ORACLES {
        let wanted = everything || oracles.iter().any(|word| word == name);
        if wanted && !arguments.replay && !arguments.smoke {
            record()?;
            println!("Recorded the {name}: `cargo test -p partiscope-conformance` compares them");
        }
    }

    let options = report::Options { in_full: arguments.full, timed: !arguments.smoke };
    // Of groups, and of clusters.
    let (mut differing, mut outcomes) = (0, [Vec::new(), Vec::new()]);
    let mut judge = |run: &Run, recording: String| {
        let outcome = report::judge(run, &recording, options)?;
        print!("{}", outcome.describe(run));
        let unmet = if arguments.smoke { &[][..] } else { &outcome.unmet };
        unmet.iter().for_each(|claim| println!("  UNMET   {claim}"));
        differing += usize::from(outcome.mismatches > 0 || !unmet.is_empty());
        outcomes[usize::from(run.is_cluster())].push(outcome);
        Ok(())
    };
    let side_by_side = arguments.side_by_side.get();
    if arguments.replay {
        fs::write(catalogue::index_path(), catalogue::index()?)?;
        runs.iter().try_for_each(|run| judge(run, report::load(run)?))?;
    } else if arguments.smoke {
        let options = recorder::Options { takes: 1, side_by_side, timed: false };
        recorder::record(&runs, &options, judge)?;
    } else {
        let options = recorder::Options { takes: TAKES, side_by_side, timed: true };
        recorder::record(&runs, &options, |run, text| {
            save(run, &text)?;
            judge(run, report::load(run)?)
        })?;
    }
    for (outcomes, of_clusters) in outcomes.iter().zip([false, true]).filter(|it| !it.0.is_empty())
    {
        println!("{}", report::totals(outcomes, of_clusters));
    }
    ensure!(
        differing == 0,
        "Kafka differs from the simulator or from `expect` in {differing} of {} runs",
        runs.len()
    );
    Ok(())
}

fn save(run: &Run, text: &str) -> Result<()> {
    let path = run.recording();
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(&path, text)?;
    match run.address {
        Some(_) => fs::write(catalogue::index_path(), catalogue::index()?)?,
        None => println!("Wrote {}", path.display()),
    }
    Ok(())
}
