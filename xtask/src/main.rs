//! The project's chores: `cargo xtask --help` lists them.

mod bench;
mod cache;
mod checks;
mod debian;
mod dist;
mod e2e;
mod fuzz;
mod mkdocs;
mod paths;
mod process;
mod record;
mod server;
mod stylesheet;
mod toolchain;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

/// Sets up, serves, tests and packages Partiscope. Each command installs what it is missing.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the site and serve it on 127.0.0.1
    Serve {
        #[command(flatten)]
        build: dist::Options,
        #[command(flatten)]
        address: server::Address,
    },
    /// Write the static site
    Dist(dist::Options),
    /// Run every check, or one stage of them
    Test {
        #[command(subcommand)]
        stage: Option<checks::Stage>,
    },
    /// Time the simulator on large scenarios
    Bench {
        /// Only the scenarios with this in their names, or `page` for the browser alone
        only: Option<String>,
    },
    /// Feed generated input to the readers, and stop at a panic or a hang
    Fuzz {
        /// Only this reader
        target: Option<fuzz::Target>,
        /// How long each reader is fuzzed
        #[arg(long, default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..))]
        seconds: u32,
    },
    /// Play scenarios on real Kafka, and compare the simulator with it
    #[command(disable_help_flag = true)]
    Record {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<String>,
    },
    /// Serve a site that is already built
    Host {
        /// The folder that `dist` wrote
        #[arg(default_value_os_t = paths::dist(), hide_default_value = true)]
        site: PathBuf,
        #[command(flatten)]
        address: server::Address,
    },
}

fn main() -> std::process::ExitCode {
    match perform(Task::parse()) {
        Ok(()) => std::process::ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            std::process::ExitCode::FAILURE
        }
    }
}

fn perform(task: Task) -> Result<()> {
    match task {
        Task::Serve { build, address } => {
            // Listen first, so that a taken port is reported before a long build.
            let server = address.listen()?;
            dist::build(&build)?;
            server.serve(&build.out)
        }
        Task::Dist(options) => dist::build(&options),
        Task::Test { stage } => checks::run(stage),
        Task::Bench { only } => bench::run(only),
        Task::Fuzz { target, seconds } => fuzz::run(target, seconds),
        Task::Record { args } => record::run(&args),
        Task::Host { site, address } => address.listen()?.serve(&site),
    }
}
