//! One recording beside the simulator.

use std::rc::Rc;

use leptos::prelude::*;
use partiscope_conformance::compare::{Comparison, SEEDS};
use partiscope_conformance::index::Entry;
use partiscope_conformance::recording::Recording;
use partiscope_sim::scenario;

use super::checks::checks;
use super::lanes::lanes;
use crate::browser::fetch;
use crate::reactive::{live, spawn, text};
use crate::site::{Site, problem};

pub struct Case {
    pub recording: Recording,
    pub comparison: Comparison,
}

impl Case {
    pub async fn load(entry: &Entry) -> Result<Self, String> {
        let (file, recording) = (fetch(entry.scenario.clone()), fetch(entry.recording()));
        let variants = scenario::read(&file.await?).map_err(|error| error.to_string())?.variants;
        let variant = variants.into_iter().find(|variant| variant.name == entry.variant);
        let scenario =
            variant.ok_or_else(|| format!("{}: no `{}`", entry.scenario, entry.variant))?.scenario;
        let recording =
            Recording::parse(&recording.await?, &scenario).map_err(|bad| bad.to_string())?;
        let comparison =
            Comparison::new(&scenario, &recording).map_err(|error| error.to_string())?;
        Ok(Self { recording, comparison })
    }

    pub fn matches(&self) -> bool {
        self.comparison.mismatches().next().is_none()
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
        Some(Ok(case)) => {
            let key =
                if case.comparison.kafka_varies { "checked.varies" } else { "checked.steady" };
            let method =
                text(move || site.words.language().fill(key, &[("seeds", &SEEDS.to_string())]));
            vec![
                lanes(site, &case),
                view! { <p class="notice">{method}</p> }.into_any(),
                checks(site, &case),
            ]
            .into_any()
        }
    });
    view! { <article class="card"><header><h2 lang="en">{heading}</h2>{Vec::from(files)}</header>{body}</article> }.into_any()
}
