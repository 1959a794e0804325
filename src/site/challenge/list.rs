//! Every challenge, with a tick on those that the reader has solved.

use leptos::prelude::*;
use partiscope_story::challenge::{self, Challenge};
use web_sys::js_sys::decode_uri_component;

use crate::reactive::{Text, live, text};
use crate::site::home::card;
use crate::site::{Site, progress};

pub fn list(site: Site) -> AnyView {
    page(site, &|| site.words.say("site.challenges"), "site.challenges-lede")
}

pub fn unknown(site: Site, id: &str) -> AnyView {
    let id = decode_uri_component(id).map_or_else(|_| id.to_owned(), String::from);
    let title = || {
        let id = id.clone();
        text(move || site.words.language().fill("challenge.unknown", &[("name", &id)]))
    };
    page(site, &title, "challenge.pick")
}

fn page(site: Site, title: &dyn Fn() -> Text, lede: &'static str) -> AnyView {
    site.entitle(title());
    let cleared = RwSignal::new(false);
    let cards = live(move || {
        cleared.track();
        challenge::ids().iter().map(|id| entry(site, id)).collect::<Vec<_>>().into_any()
    });
    view! {
        <div class="challenges">
            <h1>{title()}</h1>
            <p>{site.words.say(lede)}</p>
            <div class="track"><ol>{cards}</ol></div>
            {progress::clear_button(site, cleared)}
        </div>
    }
    .into_any()
}

fn entry(site: Site, id: &str) -> AnyView {
    let Ok(challenge) = Challenge::built_in(id) else { return ().into_any() };
    let (prose, path) =
        (&challenge.wording(&site.words.language()).prose, format!("challenge/{id}"));
    let tick = progress::tick(site, &path, "challenge.solved");
    view! { <li>{card(site, path, prose.title.clone(), &prose.summary, tick)}</li> }.into_any()
}
