//! The runs that have a recording: every variant of every scenario file in three folders.

use std::fs;
use std::hash::Hasher;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, ensure};
use partiscope_sim::scenario::{self, Expect, Scenario};
use serde_json::Value;

use super::script;
use crate::index::{self, Entry};

/// A folder of the checkout, its name in the site, and how its recorded files' names begin.
const FOLDERS: [(&str, &str, &[&str]); 3] = [
    ("conformance/scenarios", "scenarios", &[""]),
    ("sim-core/tests/cases", "cases", &["classic-", "kip848-"]),
    ("conformance/scenarios/cluster", index::CLUSTERS, &[""]),
];

/// One variant of one scenario file.
pub struct Run {
    /// The file's stem and the variant, as in `join.eager`.
    pub name: String,
    pub file: PathBuf,
    pub variant: String,
    pub scenario: Rc<Scenario>,
    pub expect: Expect,
    /// The file's address in the site. Only runs of the catalogue have one.
    pub address: Option<String>,
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this crate sits inside the checkout")
}

pub fn recordings() -> PathBuf {
    root().join("conformance/recordings")
}

pub fn all() -> Result<Vec<Run>> {
    let mut runs = Vec::new();
    for (folder, site_folder, prefixes) in FOLDERS {
        let entries = fs::read_dir(root().join(folder)).with_context(|| folder)?;
        let mut names = Vec::new();
        for entry in entries {
            names.push(entry?.file_name().to_string_lossy().into_owned());
        }
        names.retain(|name| {
            name.ends_with(".toml") && prefixes.iter().any(|it| name.starts_with(it))
        });
        names.sort();
        for name in names {
            let address = format!("{site_folder}/{name}");
            runs.extend(read(&root().join(folder).join(name), Some(address))?);
        }
    }
    Ok(runs)
}

/// The runs that `wanted` names, each by run name, file stem or path.
pub fn select(wanted: &[String]) -> Result<Vec<Run>> {
    let mut rest = all()?;
    let mut runs: Vec<Run> = Vec::new();
    for word in wanted {
        let path = fs::canonicalize(word).ok().filter(|path| path.is_file());
        let is_named = |run: &Run| {
            run.is_called(word) || path.is_some() && fs::canonicalize(&run.file).ok() == path
        };
        runs.extend(rest.extract_if(.., |run| is_named(run)));
        if !runs.iter().any(is_named) {
            ensure!(path.is_some(), "`{word}` is neither a file nor a run in recordings/index.tsv");
            runs.extend(read(Path::new(word), None)?);
        }
    }
    Ok(runs)
}

fn read(file: &Path, address: Option<String>) -> Result<Vec<Run>> {
    let text = fs::read_to_string(file).with_context(|| file.display().to_string())?;
    let read = scenario::read(&text).map_err(|error| anyhow!("{}: {error}", file.display()))?;
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let runs = read.variants.into_iter().map(|variant| Run {
        name: format!("{stem}.{}", variant.name),
        file: file.to_owned(),
        variant: variant.name,
        scenario: variant.scenario,
        expect: variant.expect,
        address: address.clone(),
    });
    Ok(runs.collect())
}

pub fn index_path() -> PathBuf {
    recordings().join("index.tsv")
}

/// What `recordings/index.tsv` must say. It leaves out the runs that are not recorded yet.
pub fn index() -> Result<String> {
    let (runs, lessons) = (all()?, fs::read_to_string(root().join("conformance/lessons.txt"))?);
    let lessons = lessons.lines().filter(|line| !line.starts_with('#'));
    let lessons: Vec<_> = lessons.filter_map(|line| line.split_once(' ')).collect();
    for word in lessons.iter().flat_map(|(_, words)| words.split(' ')) {
        ensure!(runs.iter().any(|run| run.is_called(word)), "lessons.txt: no run is called {word}");
    }
    let mut text = format!("{}\n", index::HEADER);
    for run in runs {
        let Ok(recording) = fs::read_to_string(run.recording()) else { continue };
        let backed = lessons.iter().filter(|(_, words)| words.split(' ').any(|w| run.is_called(w)));
        let entry = Entry {
            lessons: backed.map(|&(lesson, _)| lesson.into()).collect(),
            takes: recording.lines().filter(|line| line.starts_with("take ")).count(),
            title: run.scenario.title.clone().unwrap_or_default(),
            name: run.name,
            scenario: run.address.unwrap_or_default(),
            variant: run.variant,
        };
        text += &format!("{}\n", entry.line());
    }
    Ok(text)
}

impl Run {
    fn is_called(&self, word: &str) -> bool {
        self.name == word || self.name == format!("{word}.{}", self.variant)
    }

    /// Where the recording is kept. Those of other people's files stay out of the repository.
    pub fn recording(&self) -> PathBuf {
        let folder = match self.address {
            Some(_) => recordings(),
            None => root().join("target/recordings"),
        };
        folder.join(format!("{}.txt", self.name.replace(['/', '\\'], "-")))
    }

    pub fn is_cluster(&self) -> bool {
        self.scenario.cluster.get().is_some()
    }

    /// What the recorder is given: the scenario without the parts that only the simulator reads.
    pub fn script(&self) -> Result<Value> {
        if let Some(setup) = self.scenario.cluster.get() {
            return script::script(&self.scenario, setup);
        }
        let mut script = serde_json::json!(self.scenario);
        if let Some(fields) = script.as_object_mut() {
            fields.retain(|key, _| !["title", "seed", "latency"].contains(&key.as_str()));
        }
        Ok(script)
    }

    /// Changes whenever the script does, which makes the recording stale.
    pub fn fingerprint(&self) -> Result<String> {
        let mut script = self.script()?;
        drop_unset(&mut script);
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(script.to_string().as_bytes());
        Ok(format!("{:016x}", hasher.finish()))
    }
}

/// So that a new option of the format leaves the recordings that do not use it fresh.
fn drop_unset(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| {
                !matches!(field, Value::Null | Value::Bool(false)) && *field != Value::Array(vec![])
            });
            fields.values_mut().for_each(drop_unset);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_unset),
        _ => {}
    }
}
