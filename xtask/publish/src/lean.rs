//! Adds the lean build to the site, with the one list of the addresses that it serves.

use anyhow::{Context, Result};
use partiscope_story::course::{self, Course};

use crate::edition;
use crate::site::Site;

/// What the lean build understands, apart from "what if" values.
const PARAMETERS: [&str; 4] = ["step", "lang", "theme", "embed"];

pub fn add(site: &Site, lean: &Site) -> Result<()> {
    let [bindings, wasm] = lean.program()?;
    for name in [&bindings, &wasm] {
        site.write(name, lean.bytes(name)?)?;
    }
    split_stylesheet(site)?;
    site.tell_loader("lean", &bindings)?;
    site.tell_loader("lean-addresses", &addresses()?)
}

fn split_stylesheet(site: &Site) -> Result<()> {
    let name = site.stylesheet()?;
    let (style, rest) = (site.text(&name)?, format!("full-{name}"));
    let (lean, full) =
        style.split_once("@layer full;").context("main.css has no `@layer full;`")?;
    site.write(&name, lean)?;
    site.write(&rest, full)?;
    site.tell_loader("full-style", &rest)
}

/// A regular expression for the loader. What it does not match goes to the full build.
fn addresses() -> Result<String> {
    let lessons = course::lean_lessons()?;
    let mut parameters = Vec::from(PARAMETERS.map(str::to_owned));
    for id in &lessons {
        parameters.extend(edition(id)?.lesson.controls.iter().map(|control| control.id.clone()));
    }
    parameters.sort();
    parameters.dedup();
    let tracks: Vec<_> = Course::built_in()?.tracks.into_iter().map(|track| track.id).collect();
    let [lessons, tracks, parameters] = [lessons, tracks, parameters].map(|names| names.join("|"));
    Ok(format!(r"^(#/*(lesson/({lessons})|recap/({tracks}))?(\?(({parameters})=[^&]*(&|$))*)?)?$"))
}
