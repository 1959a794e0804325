//! Puts problems to a Java class, which answers them with Kafka's own code.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
pub struct Report<V> {
    /// The version of Apache Kafka.
    pub kafka: String,
    /// One for each problem.
    pub verdicts: Vec<V>,
}

/// `class` must be on `CLASSPATH`. It reads a JSON array, and prints a [`Report`].
pub fn ask<V: DeserializeOwned>(class: &str, problems: &[impl Serialize]) -> Result<Report<V>> {
    let mut java = Command::new("java");
    java.arg(class).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = java.spawn().context("starting Java")?;
    let sent = serde_json::to_writer(child.stdin.take().context("Java has no input")?, problems);
    let output = child.wait_with_output()?;
    ensure!(output.status.success(), "{class} failed: {}", output.status);
    sent?;
    Ok(serde_json::from_slice(&output.stdout)?)
}
