//! Adds the lean build to the site, with the one list of the addresses that it serves.

use anyhow::{Context, Result};
use partiscope_story::course::{self, Course};
use partiscope_story::lesson::{Lesson, SCENARIO_FILE, SCRIPT_FILE};

use crate::site::{INDEX, Site, replace_once};

/// What the lean build understands, apart from "what if" values.
const PARAMETERS: [&str; 4] = ["step", "lang", "theme", "embed"];

pub fn add(site: &Site, lean: &Site) -> Result<()> {
    let [bindings, wasm] = lean.program()?;
    for name in [&bindings, &wasm] {
        site.write(name, lean.bytes(name)?)?;
    }
    let addresses = addresses()?.replace('&', "&amp;");
    let attributes =
        format!(r#"data-lean="{bindings}" data-lean-addresses="{addresses}" data-full"#);
    site.write(INDEX, replace_once(&site.text(INDEX)?, "data-full", &attributes)?)
}

/// A regular expression for the loader. What it does not match goes to the full build.
fn addresses() -> Result<String> {
    let lessons = course::lean_lessons()?;
    let mut parameters = Vec::from(PARAMETERS.map(str::to_owned));
    for id in &lessons {
        parameters.extend(lesson(id)?.controls.into_iter().map(|control| control.id));
    }
    parameters.sort();
    parameters.dedup();
    let tracks: Vec<_> = Course::built_in()?.tracks.into_iter().map(|track| track.id).collect();
    let [lessons, tracks, parameters] = [lessons, tracks, parameters].map(|names| names.join("|"));
    Ok(format!(r"^(#/*(lesson/({lessons})|recap/({tracks}))?(\?(({parameters})=[^&]*(&|$))*)?)?$"))
}

pub fn lesson(id: &str) -> Result<Lesson> {
    let file = |name| course::file(id, name).with_context(|| format!("{id} has no {name}"));
    Ok(Lesson::read(file(SCRIPT_FILE)?, file(SCENARIO_FILE)?)?)
}
