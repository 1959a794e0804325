//! Runs the targets in `fuzz/` with `cargo fuzz`.

use std::fs;

use anyhow::Result;
use clap::ValueEnum;

use crate::paths;
use crate::process::{Run, announce, command};
use crate::toolchain::cargo_install;

const CARGO_FUZZ: &str = "0.13.2";
/// An input that takes longer counts as a hang.
const HANG_SECONDS: u32 = 60;
/// Room for any sample. Short inputs run faster, and the tests of the limits have the long ones.
const LONGEST_INPUT: u32 = 4_096;

#[derive(Clone, Copy, ValueEnum)]
pub enum Target {
    Scenario,
    Link,
    Import,
}

impl Target {
    /// Its name, and the folders whose files it starts from.
    fn parts(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Scenario => {
                ("scenario", &["sim-core/tests/cases", "story/tests/formats", "lessons"])
            }
            Self::Link => ("link", &["story/tests/formats"]),
            Self::Import => ("import", &["import/tests/samples"]),
        }
    }
}

/// Fuzzes one target, or each in turn, and stops at the first fault.
pub fn run(only: Option<Target>, seconds: u32) -> Result<()> {
    let tool = cargo_install("cargo-fuzz", CARGO_FUZZ, "cargo-fuzz")?;
    for target in only.as_ref().map_or(Target::value_variants(), std::slice::from_ref) {
        let (name, seeds) = target.parts();
        // libFuzzer writes to the first folder only.
        let corpus = paths::root().join("fuzz/corpus").join(name);
        fs::create_dir_all(&corpus)?;
        announce(format!("Fuzzing the {name} reader for {seconds} s"));
        command(tool.join("bin/cargo-fuzz"))
            // The project has no unsafe code for a sanitizer to watch, so stable Rust will do.
            .args(["run", "--sanitizer=none", "--debug-assertions", "--features=engine"])
            .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "1")
            .args(["--codegen-units=16", name])
            .arg(corpus)
            .args(seeds)
            .args(["--", "-dict=fuzz/words.dict", "-print_final_stats=1"])
            .arg(format!("-max_total_time={seconds}"))
            .arg(format!("-timeout={HANG_SECONDS}"))
            .arg(format!("-max_len={LONGEST_INPUT}"))
            .run()?;
    }
    Ok(())
}
