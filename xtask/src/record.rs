//! Builds the Java in `conformance/`, and plays scenarios on real Kafka with it.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::process::{Run, announce, cargo, command};
use crate::toolchain::{conda_environment, has_micromamba, program_folders};
use crate::{debian, paths};

const JAVA: &str = "17";
const MAVEN: &str = "3.9";
/// Short, and with one outcome however the messages race.
const SMOKE_RUNS: [&str; 4] =
    ["crash.eager", "leave.static", "two-rounds.default", "broker-crash.stays-down"];

/// `args` go to the conformance crate's `record`.
pub fn run(args: &[String]) -> Result<()> {
    let needs_no_java = args.iter().any(|arg| ["--replay", "--help", "-h"].contains(&arg.as_str()));
    let path = if needs_no_java { inherited_path() } else { build_java(&["compile"])? };
    record(args, path)
}

/// Lints the Java, and shows that it still plays scenarios on live brokers.
pub fn check() -> Result<()> {
    let path = build_java(&["compile", "checkstyle:check"])?;
    announce("Playing short scenarios on live brokers");
    record(&[&["--smoke"], &SMOKE_RUNS[..]].concat(), path)
}

fn record(args: &[impl AsRef<str>], path: OsString) -> Result<()> {
    let built = folder().join("target");
    let status = cargo()
        .args(["run", "--quiet", "--bin=record", "--manifest-path"])
        .arg(folder().join("Cargo.toml"))
        .arg("--")
        .args(args.iter().map(AsRef::as_ref))
        // Files are named from where the user stands.
        .current_dir(env::current_dir()?)
        .env("PATH", path)
        .env("CLASSPATH", env::join_paths([built.join("classes"), built.join("lib").join("*")])?)
        .status()?;
    ensure!(status.success(), "`record` failed ({status})");
    Ok(())
}

/// Returns a `PATH` that has Java on it.
fn build_java(goals: &[&str]) -> Result<OsString> {
    let path = path_with_java()?;
    announce("Building the Java");
    command(which::which_in("mvn", Some(&path), folder())?)
        .args(["--batch-mode", "--quiet"])
        .args(goals)
        .current_dir(folder())
        .env("PATH", &path)
        .run()?;
    Ok(path)
}

fn path_with_java() -> Result<OsString> {
    if ["javac", "mvn"].iter().all(|program| which::which(program).is_ok()) {
        return Ok(inherited_path());
    }
    // First, because only Debian's Java trusts the system's certificates, which a proxy may need.
    if debian::is_root() {
        debian::install(&["default-jdk-headless", "maven"])?;
        return Ok(inherited_path());
    }
    ensure!(has_micromamba(), "install a JDK ({JAVA} or later) and Maven, and put them on PATH");
    let packages = [format!("openjdk={JAVA}"), format!("maven={MAVEN}")];
    let tools = conda_environment(&format!("openjdk-{JAVA}-maven-{MAVEN}"), &packages)?;
    let inherited = inherited_path();
    Ok(env::join_paths(program_folders(&tools).into_iter().chain(env::split_paths(&inherited)))?)
}

fn inherited_path() -> OsString {
    env::var_os("PATH").unwrap_or_default()
}

fn folder() -> PathBuf {
    paths::root().join("conformance")
}
