//! One recording beside the simulator.

use std::rc::Rc;

use leptos::prelude::*;
use partiscope_conformance::cluster;
use partiscope_conformance::compare::{Comparison, SEEDS};
use partiscope_conformance::index::Entry;
use partiscope_conformance::recording::Recording;
use partiscope_sim::scenario::{self, Scenario};

use super::checks::checks;
use super::cluster_checks::cluster_checks;
use super::lanes::lanes;
use super::overlays::overlays;
use crate::browser::fetch;
use crate::reactive::{live, spawn};
use crate::site::{Site, problem};

pub enum Case {
    Groups(Box<GroupCase>),
    Cluster(Box<ClusterCase>),
}

pub struct GroupCase {
    pub recording: Recording,
    pub comparison: Comparison,
}

pub struct ClusterCase {
    pub scenario: Rc<Scenario>,
    pub recording: cluster::Recording,
    pub comparison: cluster::Comparison,
}

impl Case {
    pub async fn load(entry: &Entry) -> Result<Self, String> {
        let (file, recording) = (fetch(entry.scenario.clone()), fetch(entry.recording()));
        let variants = scenario::read(&file.await?).map_err(|error| error.to_string())?.variants;
        let variant = variants.into_iter().find(|variant| variant.name == entry.variant);
        let scenario =
            variant.ok_or_else(|| format!("{}: no `{}`", entry.scenario, entry.variant))?.scenario;
        let text = recording.await?;
        if scenario.cluster.get().is_some() {
            let recording = Recording::parse(&text, &scenario).map_err(|bad| bad.to_string())?;
            let comparison = cluster::Comparison::new(&scenario, &recording)
                .map_err(|error| error.to_string())?;
            return Ok(Self::Cluster(Box::new(ClusterCase { scenario, recording, comparison })));
        }
        let recording = Recording::parse(&text, &scenario).map_err(|bad| bad.to_string())?;
        let comparison =
            Comparison::new(&scenario, &recording).map_err(|error| error.to_string())?;
        Ok(Self::Groups(Box::new(GroupCase { recording, comparison })))
    }

    pub fn matches(&self) -> bool {
        match self {
            Self::Groups(case) => case.comparison.mismatches().next().is_none(),
            Self::Cluster(case) => case.comparison.mismatches().next().is_none(),
        }
    }

    /// The pictures, a word on the method, and the table.
    fn view(&self, site: Site) -> AnyView {
        let language = site.words.language();
        let (pictures, key, seeds, table) = match self {
            Self::Groups(case) => {
                let key =
                    if case.comparison.kafka_varies { "checked.varies" } else { "checked.steady" };
                (lanes(site, case), key, SEEDS, checks(site, case))
            }
            Self::Cluster(case) => (
                overlays(site, case),
                "checked-cluster.method",
                cluster::SEEDS,
                cluster_checks(site, case),
            ),
        };
        let tolerance = language.duration(cluster::TOLERANCE);
        let method =
            language.fill(key, &[("seeds", &seeds.to_string()), ("tolerance", &tolerance)]);
        vec![pictures, view! { <p class="notice">{method}</p> }.into_any(), table].into_any()
    }
}

pub fn title(entry: &Entry) -> String {
    let stem = entry.name.split('.').next().unwrap_or_default();
    if entry.title.is_empty() { stem } else { &entry.title }.to_owned()
}

pub fn case(site: Site, entry: Entry) -> AnyView {
    let loaded = RwSignal::new_local(None);
    let heading = format!("{} · {}", title(&entry), entry.variant);
    let files = [
        ("checked.scenario-file", entry.scenario.clone()),
        ("checked.recording-file", entry.recording()),
    ];
    let files =
        files.map(|(name, href)| view! { <a href=href>{site.words.say(name)}</a> }.into_any());
    spawn(async move { drop(loaded.try_set(Some(Case::load(&entry).await.map(Rc::new)))) });
    let body = live(move || match loaded.get() {
        None => ().into_any(),
        Some(Err(cause)) => problem::unloadable(site, cause),
        Some(Ok(case)) => case.view(site),
    });
    view! { <article class="card"><header><h2 lang="en">{heading}</h2>{Vec::from(files)}</header>{body}</article> }.into_any()
}
