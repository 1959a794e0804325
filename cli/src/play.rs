//! Reads a scenario and plays each of its variants.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use partiscope_sim::document::{MAX_BYTES, Thousands};
use partiscope_sim::run::{Options, Run};
use partiscope_sim::scenario::{self, ScenarioFile, Unmet};
use partiscope_sim::summary::Node;

#[derive(Default)]
pub struct Played {
    /// What messages call the file.
    pub name: String,
    pub title: Option<String>,
    /// By variant, in the order written.
    pub summaries: Vec<(String, Node)>,
    pub ignored: Vec<String>,
    pub expectations: usize,
    /// Each with its variant.
    pub unmet: Vec<(String, Unmet)>,
}

/// Takes each variant's name and run as it finishes, so that only one is in memory at a time.
pub type Watcher<'a> = &'a dyn Fn(String, Run) -> Result<()>;

pub fn file(path: &Path, watch: Watcher) -> Result<Played> {
    with_text(path, |name, text| variants(name, scenario::read(text)?, watch))
}

/// Hands over a file's name and text, and names the file in any error.
pub fn with_text<T>(path: &Path, work: impl FnOnce(&str, &str) -> Result<T>) -> Result<T> {
    with_bytes(path, |name, bytes| {
        work(name, str::from_utf8(bytes).context("a scenario must be saved as UTF-8")?)
    })
}

pub fn with_bytes<T>(path: &Path, work: impl FnOnce(&str, &[u8]) -> Result<T>) -> Result<T> {
    let (name, source) = match path.to_str() {
        Some("-") => ("standard input".into(), read(io::stdin())),
        _ => (path.display().to_string(), File::open(path).map_err(Into::into).and_then(read)),
    };
    source.and_then(|source| work(&name, &source)).context(name)
}

fn read(source: impl Read) -> Result<Vec<u8>> {
    let limit = MAX_BYTES as u64;
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MAX_BYTES, "the file is over the limit of {} bytes", Thousands(limit));
    Ok(bytes)
}

pub fn variants(name: &str, file: ScenarioFile, watch: Watcher) -> Result<Played> {
    let mut played = Played { name: name.into(), ignored: file.ignored, ..Played::default() };
    for variant in file.variants {
        let run = Run::new(variant.scenario, Options::default())
            .map_err(|error| anyhow!("{error} (in variant `{}`)", variant.name))?;
        let summary = run.summary.tree();
        let unmet = variant.expect.check(&summary).into_iter();
        played.unmet.extend(unmet.map(|unmet| (variant.name.clone(), unmet)));
        played.expectations += variant.expect.len();
        played.title = played.title.or(run.scenario.title.clone());
        played.summaries.push((variant.name.clone(), summary));
        watch(variant.name, run)?;
    }
    Ok(played)
}
