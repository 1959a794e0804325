//! Finds or installs what the browser tests need: their npm packages, Chromium and Firefox.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::process::{Run, announce, require};
use crate::{debian, dist, paths};

const DEBIAN_PACKAGES: [&str; 3] = ["chromium", "fonts-noto-cjk", "fonts-inter"];
const NO_CHROMIUM: &str =
    "no browser: install Chromium or Chrome, and put it on PATH or name it in PARTISCOPE_CHROMIUM";
const NO_FIREFOX: &str = "no Firefox: install Firefox or Firefox ESR, and put it on PATH or name it in PARTISCOPE_FIREFOX";

/// npm in `e2e/`, with the locked packages installed.
pub fn npm() -> Result<Command> {
    install_packages()?;
    node_program("npm")
}

/// Playwright's command line.
pub fn playwright() -> Result<Command> {
    install_packages()?;
    let mut node = node_program("node")?;
    node.arg("node_modules/@playwright/test/cli.js");
    Ok(node)
}

/// Makes sure of a browser, and of a site for it to open.
pub fn prepare_site() -> Result<()> {
    ensure_chromium()?;
    // The setting names a site that is already built; playwright.config.ts reads it too.
    if env::var_os("PARTISCOPE_SITE").is_none() {
        dist::build(&dist::Options { quick: false, complete: true, out: paths::dist() })?;
    }
    Ok(())
}

fn ensure_chromium() -> Result<()> {
    install_packages()?;
    if finds("findChromium")? {
        return Ok(());
    }
    if debian::is_root() {
        debian::install(&DEBIAN_PACKAGES).context(NO_CHROMIUM)?;
    } else {
        announce("Installing Playwright's Chromium");
        playwright()?.args(["install", "--no-shell", "chromium"]).run().context(NO_CHROMIUM)?;
    }
    ensure!(finds("findChromium")?, NO_CHROMIUM);
    Ok(())
}

pub fn ensure_firefox() -> Result<()> {
    install_packages()?;
    if !finds("findFirefox")? {
        ensure!(debian::is_root(), NO_FIREFOX);
        debian::install(&["firefox-esr"]).context(NO_FIREFOX)?;
    }
    Ok(())
}

fn folder() -> PathBuf {
    paths::root().join("e2e")
}

fn node_program(program: &str) -> Result<Command> {
    let mut command = require(program, "install Node.js 20.19 or later, with npm")?;
    command.current_dir(folder());
    Ok(command)
}

/// A copy of the lock file, written last, tells a finished install from a stale or broken one.
fn install_packages() -> Result<()> {
    let wanted = fs::read(folder().join("package-lock.json"))?;
    let receipt = folder().join("node_modules/.installed-lock.json");
    if fs::read(&receipt).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    announce("Installing the npm packages into e2e/node_modules");
    node_program("npm")?.args(["ci", "--no-audit", "--no-fund"]).run()?;
    Ok(fs::write(receipt, wanted)?)
}

/// Asks one of the searches that the tests themselves use.
fn finds(search: &str) -> Result<bool> {
    let script =
        format!("import('./support/browsers.js').then(m => console.log(m.{search}() ?? ''))");
    Ok(!node_program("node")?.args(["--eval", &script]).read()?.is_empty())
}
