//! Times the simulator on the scenarios in `sim-core/benches/scenarios/`, and then the page.

use anyhow::Result;

use crate::e2e;
use crate::process::{Run, announce, cargo};

/// The name that selects the browser's benchmarks alone.
const PAGE: &str = "page";

pub fn run(only: Option<String>) -> Result<()> {
    let page = only.as_deref().is_none_or(|name| name == PAGE);
    if only.as_deref() != Some(PAGE) {
        announce("Timing a release build of the simulator");
        cargo()
            .args(["bench", "--quiet", "--package=partiscope-sim", "--bench=scenarios", "--"])
            .args(only)
            .run()?;
    }
    if page {
        e2e::prepare_site()?;
        announce("Timing the page in Chromium");
        e2e::playwright()?.args(["test", "--config", "bench.config.ts"]).run()?;
    }
    Ok(())
}
