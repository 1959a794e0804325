//! The `partiscope` command: a thin shell around the simulator.

mod console;
mod play;
mod table;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use partiscope_sim::summary::Node;

use console::{note, print};
use play::Played;

/// Simulates Apache Kafka's consumer groups from a scenario file.
#[derive(Parser)]
#[command(name = "partiscope", version)]
#[command(after_help = "Exit status: 0, 1 for an unmet `expect`, or 2 for bad input.")]
enum Command {
    /// Play a scenario and print its variants side by side
    Run {
        /// A scenario in TOML, or - for standard input
        file: PathBuf,
        /// Print the summaries as JSON
        #[arg(long)]
        json: bool,
    },
    /// Validate scenarios, play them and test their `expect`
    Check {
        /// Scenarios in TOML, or - for standard input
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
}

/// The exit status. With several files, the worst one counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Met = 0,
    Unmet = 1,
    BadInput = 2,
}

fn main() -> ExitCode {
    let status = match Command::parse() {
        Command::Run { file, json } => report(run(&file, json)),
        Command::Check { files } => {
            files.iter().map(|file| report(check(file))).fold(Status::Met, Status::max)
        }
    };
    ExitCode::from(status as u8)
}

fn report(outcome: Result<Status>) -> Status {
    outcome.unwrap_or_else(|error| {
        note(&format!("error: {error:#}"));
        Status::BadInput
    })
}

fn run(file: &Path, json: bool) -> Result<Status> {
    let played = play::file(file)?;
    if json {
        let root = Node::Table(vec![("variants".into(), Node::Table(played.summaries.clone()))]);
        print(&serde_json::to_string_pretty(&root)?)?;
    } else {
        if let Some(title) = &played.title {
            print(&format!("{title}\n"))?;
        }
        print(&table::side_by_side(&played.summaries))?;
    }
    Ok(verdict(&played))
}

fn check(file: &Path) -> Result<Status> {
    let played = play::file(file)?;
    let status = verdict(&played);
    let Played { name, expectations, unmet, .. } = played;
    print(&match (expectations, unmet.len()) {
        (0, _) => format!("{name}: ok, with nothing in `expect`"),
        (all, 0) => format!("{name}: ok, {all} of {all} expectations met"),
        (all, unmet) => format!("{name}: FAILED, {} of {all} expectations met", all - unmet),
    })?;
    Ok(status)
}

/// Notes what was ignored and what was not met.
fn verdict(played: &Played) -> Status {
    let Played { name, ignored, unmet, .. } = played;
    if !ignored.is_empty() {
        note(&format!("note: {name}: ignored: {}", ignored.join(", ")));
    }
    for (variant, unmet) in unmet {
        note(&format!("unmet: {name}: {unmet} (in variant `{variant}`)"));
    }
    if unmet.is_empty() { Status::Met } else { Status::Unmet }
}
