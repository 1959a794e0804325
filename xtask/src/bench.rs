//! Times the simulator on the scenarios in `sim-core/benches/scenarios/`.

use anyhow::Result;

use crate::process::{Run, announce, cargo};

pub fn run(only: Option<String>) -> Result<()> {
    announce("Timing a release build of the simulator");
    cargo()
        .args(["bench", "--quiet", "--package=partiscope-sim", "--bench=scenarios", "--"])
        .args(only)
        .run()
}
