//! Running other programs, with errors that name the command.

use std::env;
use std::ffi::OsStr;
use std::fmt::Display;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::paths;

/// Says what is about to happen.
pub fn announce(step: impl Display) {
    eprintln!("==> {step}");
}

/// A command that runs at the top of the checkout.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(paths::root());
    command
}

/// The Cargo that started this program.
pub fn cargo() -> Command {
    command(env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// A program from `PATH`. `remedy` says what to install if it is not there.
pub fn require(program: &str, remedy: &str) -> Result<Command> {
    let path = which::which(program).ok();
    Ok(command(path.with_context(|| format!("`{program}` is not on PATH: {remedy}"))?))
}

/// Ways to run a command that treat a failing exit status as an error.
pub trait Run {
    /// Runs to the end, showing the output.
    fn run(&mut self) -> Result<()>;
    /// Runs to the end and returns the trimmed standard output.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        self.stdout(Stdio::inherit()).stderr(Stdio::inherit()).read().map(drop)
    }

    fn read(&mut self) -> Result<String> {
        let line = command_line(self);
        let output = self.output().with_context(|| format!("could not start `{line}`"))?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        let failure = format!("`{line}` failed ({})\n{complaint}", output.status);
        ensure!(output.status.success(), "{}", failure.trim_end());
        Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

fn command_line(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    words.map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ")
}
