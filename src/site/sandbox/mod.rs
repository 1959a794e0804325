//! The sandbox: a scenario of the reader's own, the ways to edit it, and its run.

mod editor;
mod state;
mod tabs;

use leptos::prelude::*;
use partiscope_story::link;
pub use state::{Good, Sandbox};

use super::{Site, problem};
use crate::reactive::text;

const STARTER: &str = include_str!("starter.toml");

pub fn sandbox(site: Site) -> AnyView {
    site.entitle(site.words.say("site.sandbox"));
    let linked = site.address.get().get("s").map(|link| link::decode(&link));
    let opened = linked.unwrap_or_else(|| Ok(STARTER.to_owned()));
    let opened = opened.map_err(|error| site.words.now(error.phrase()));
    let sandbox = match opened.and_then(|text| Good::read(&text).map_err(|e| e.to_string())) {
        Ok(good) => Sandbox::new(site, good),
        Err(cause) => return problem::unloadable(site, cause),
    };
    let title = move || sandbox.good.get().file.variants[0].scenario.title.clone();
    view! {
        <div class="sandbox">
            <h1>{text(move || title().unwrap_or_default())}</h1>
            <time>{text(move || site.words.language().duration(sandbox.at.get()))}</time>
            <button class="button" on:click=move |_| sandbox.undo()>{site.words.say("sandbox.undo")}</button>
            {tabs::tabs(sandbox)}
            {super::share::of_scenario(sandbox)}
        </div>
    }
    .into_any()
}
