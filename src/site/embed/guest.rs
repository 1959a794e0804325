//! The site's pages inside an element, which has an address of its own instead of the window's.

use leptos::prelude::*;
use partiscope_story::course::Course;
use partiscope_story::link;
use partiscope_story::text::Language;
use web_sys::Element;

use crate::reactive::effect;
use crate::site::{Address, Site, apply_preferences, language_code, links, pages};

/// An element's own scenario.
#[derive(Clone, Default, PartialEq)]
pub enum Source {
    #[default]
    Missing,
    Fetching,
    Failed(String),
    Text(String),
}

#[derive(Clone, Copy)]
pub struct Guest {
    pub address: RwSignal<Address>,
    /// What `#/sandbox` plays.
    pub source: RwSignal<Source>,
    /// Where the whole site is hosted, if anywhere.
    pub site: RwSignal<Option<String>>,
}

impl Guest {
    /// The scenario as a link's `s`.
    pub(super) fn link(self) -> Option<String> {
        let Source::Text(text) = self.source.get() else { return None };
        link::encode(&text).ok()
    }
}

/// `stage` stands in for the document's root.
pub fn guest(guest: Guest, stage: Element) -> AnyView {
    provide_context(guest);
    let code = language_code(&guest.address.get_untracked());
    let language = Language::built_in(code).unwrap_or_default();
    let site =
        Site::new(guest.address, language, Course::built_in().unwrap_or_default(), Vec::new());
    effect(move || apply_preferences(site, Some(stage.clone())));
    view! { <div class="guest" on:click=move |click| links::follow(site, &click)>{pages(site)}</div> }
        .into_any()
}
