//! Every check that a change must pass.

use anyhow::Result;

use crate::process::{Run, announce, cargo};
use crate::toolchain::{WASM_TARGET, WasmToolchain};
use crate::{e2e, mkdocs, record};

const PAGE_PACKAGE: &str = "partiscope";
const DENY_WARNINGS: [&str; 3] = ["--", "--deny", "warnings"];

#[derive(clap::Subcommand)]
pub enum Stage {
    /// Formatting, clippy, the no_std build, TypeScript and ESLint
    Lint,
    /// The Rust tests
    Rust {
        /// Passed to `cargo test`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<String>,
    },
    /// Build the site and test it in Chromium and Firefox
    Browser {
        /// Passed to `playwright test`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<String>,
    },
    /// Lint the Java and play short scenarios on a live broker. It runs only when named
    Kafka,
}

/// Runs one stage, or all that need no Java, and stops at the first failure.
pub fn run(stage: Option<Stage>) -> Result<()> {
    match stage {
        Some(Stage::Lint) => lint()?,
        Some(Stage::Rust { args }) => rust_tests(&args)?,
        Some(Stage::Browser { args }) => browser_tests(&args)?,
        Some(Stage::Kafka) => record::check()?,
        None => {
            lint()?;
            rust_tests(&[])?;
            browser_tests(&[])?;
        }
    }
    announce("Passed");
    Ok(())
}

fn lint() -> Result<()> {
    // First, so that a missing Node.js is reported before minutes of compiling.
    announce("Checking the TypeScript and JavaScript");
    e2e::npm()?.args(["run", "--silent", "lint"]).run()?;

    announce("Checking the formatting");
    cargo().args(["fmt", "--all", "--check"]).run()?;

    announce("Building the simulator without std");
    cargo()
        .args(["build", "--locked", "--package=no-std-check", "--features=panic-handler"])
        .run()?;

    announce("Running clippy");
    let clippy = ["clippy", "--locked", "--all-targets"];
    cargo()
        .args(clippy)
        .args(["--workspace", "--exclude", PAGE_PACKAGE, "--features=partiscope-fuzz/targets"])
        .args(DENY_WARNINGS)
        .run()?;

    announce("Running clippy on the page, for WebAssembly");
    WasmToolchain::prepare()?
        .cargo()?
        .args(clippy)
        .args(["--package", PAGE_PACKAGE, "--target", WASM_TARGET])
        .args(DENY_WARNINGS)
        .run()
}

fn rust_tests(args: &[String]) -> Result<()> {
    announce("Running the Rust tests");
    // The page is tested in a browser, so there is no need to compile Leptos for this machine.
    let packages = ["--workspace", "--exclude", PAGE_PACKAGE];
    cargo().args(["test", "--locked", "--no-fail-fast"]).args(packages).args(args).run()
}

fn browser_tests(args: &[String]) -> Result<()> {
    e2e::ensure_firefox()?;
    e2e::prepare_site()?;
    let mkdocs = mkdocs::install()?;
    announce("Running the browser tests");
    e2e::playwright()?.env("PARTISCOPE_MKDOCS", mkdocs).arg("test").args(args).run()
}
