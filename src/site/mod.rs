//! The site around the player: its addresses, its header and its pages.

mod address;
mod challenge;
mod checked;
pub mod embed;
mod glossary;
mod header;
mod home;
mod lesson;
mod links;
mod loading;
mod present;
mod problem;
mod progress;
mod recap;
mod sandbox;
mod share;
mod workshop;

use std::rc::Rc;

use leptos::mount::mount_to;
use leptos::prelude::*;
use leptos::tachys::dom::body;
use partiscope_sim::FULL;
use partiscope_story::course::Course;
use partiscope_story::text::Language;
use wasm_bindgen::closure::Closure;

pub use self::address::Address;
use self::address::Page;
use self::loading::EarlyFiles;
use crate::browser::fetch;
use crate::loader;
use crate::reactive::{Text, effect, live, spawn, text};
use crate::words::Words;

/// What every page needs.
#[derive(Clone, Copy)]
pub struct Site {
    address: RwSignal<Address>,
    words: Words,
    course: StoredValue<Course>,
    early: StoredValue<EarlyFiles>,
}

impl Site {
    fn new(
        address: RwSignal<Address>,
        language: Language,
        course: Course,
        early: EarlyFiles,
    ) -> Self {
        let words = Words(RwSignal::new_local(Rc::new(language)));
        let site = Self {
            address,
            words,
            course: StoredValue::new(course),
            early: StoredValue::new(early),
        };
        follow_language(site);
        site
    }

    fn href(self, path: String) -> Text {
        text(move || self.address.get().to(&path).href())
    }

    fn link(self, class: &'static str, path: String, content: Vec<AnyView>) -> AnyView {
        view! { <a class=class href=self.href(path)>{content}</a> }.into_any()
    }

    fn move_to(self, address: Address, as_new_entry: bool) {
        if address != self.address.get_untracked() {
            if !loader::is_element() {
                // A frame shares its host's history, and must not add to it.
                address.publish(as_new_entry && !address.is_embed());
            }
            self.address.set(address);
        }
    }

    fn entitle(self, title: Text) {
        if !loader::is_element() {
            effect(move || document().set_title(&format!("{} · Partiscope", title())));
        }
    }
}

/// Puts the site on the page, once its words are there.
pub fn start() {
    let (address, course) = (Address::current(), Course::built_in().unwrap_or_default());
    let language = fetch_language(language_code(&address));
    let lesson = match address.page() {
        Page::Lesson(id) => course.place(&id).map(|place| place.id),
        _ => None,
    };
    let early = loading::fetch_early(lesson.as_deref(), language_code(&address));
    spawn(async move {
        let (language, early) = (language.await, early.await);
        match language {
            Ok(language) => {
                let mounted = mount_to(body(), move || site(language, course, early));
                loader::take_over(Closure::once_into_js(move || drop(mounted)));
            }
            Err(cause) => loader::give_up(&cause),
        }
    });
}

fn site(language: Language, course: Course, early: EarlyFiles) -> AnyView {
    let address = RwSignal::new(Address::current());
    let site = Site::new(address, language, course, early);
    window_event_listener(leptos::ev::hashchange, move |_| {
        // The listener outlives a build that has handed over.
        address.try_set(Address::current());
    });
    if FULL {
        window_event_listener(leptos::ev::click, move |click| links::follow(site, &click));
    }
    effect(move || apply_preferences(site, document().document_element()));
    pages(site)
}

fn pages(site: Site) -> AnyView {
    let view = Memo::new(move |shown| site.address.with(|address| view_of(address, shown)));
    let cut = FULL.then(|| Memo::new(move |_| site.address.with(embed::cut)));
    live(move || {
        let (page, embed) = view.get();
        let _ = cut.filter(|_| FULL).map(|cut| cut.get());
        untrack(|| {
            let content = match page {
                Page::Home => home::home(site),
                Page::Lesson(id) => lesson::lesson_page(site, id, embed),
                Page::Recap(track) => recap::recap(site, track),
                _ if !FULL => loading::waiting(site),
                Page::Unknown => problem::unknown_page(site),
                Page::Challenge(id) => challenge::challenge(site, &id),
                Page::Challenges => challenge::list(site),
                Page::Glossary => glossary::page(site),
                Page::Checked => checked::checked(site),
                Page::Sandbox if embed => embed::scenario(site),
                Page::Sandbox => sandbox::sandbox(site),
                Page::Workshops => workshop::list(site),
                Page::Workshop(id) => workshop::workshop(site, id),
                Page::Talk(path) => present::present(site, path),
            };
            if loader::is_element() {
                return content;
            }
            window().scroll_to_with_x_and_y(0.0, 0.0);
            view! { {(!embed).then(|| header::header(site))}<main>{content}</main> }.into_any()
        })
    })
}

/// The page to show, and whether it is embedded. The lean build hands over at any address that is
/// not its own. Until the full one has come, it keeps playing a page that it already shows.
fn view_of(address: &Address, shown: Option<&(Page, bool)>) -> (Page, bool) {
    let wanted = (address.page(), address.is_embed());
    if FULL || loader::is_lean(&address.href()) {
        return wanted;
    }
    loader::hand_over();
    if shown == Some(&wanted) { wanted } else { (Page::Unknown, wanted.1) }
}

/// The address's language, or else the browser's.
fn language_code(address: &Address) -> &'static str {
    let wanted = address.get("lang").into_iter().chain(window().navigator().language());
    let mut known =
        wanted.filter_map(|tag| Language::codes().find(|code| tag.split('-').next() == Some(code)));
    known.next().unwrap_or(Language::DEFAULT)
}

/// The full build has every phrase built in. The lean one fetches the few that it needs.
fn fetch_language(code: &'static str) -> impl Future<Output = Result<Language, String>> {
    let core = (!FULL).then(|| fetch(format!("text/{code}/core.toml")));
    async move {
        let fetched = if let Some(core) = core { core.await? } else { String::new() };
        let language =
            if FULL { Language::built_in(code) } else { Language::read(code, &[&fetched]) };
        language.map_err(|error| error.to_string())
    }
}

/// Fetches the address's language, and keeps the present one if that fails.
fn follow_language(site: Site) {
    let code = Memo::new(move |_| language_code(&site.address.get()));
    effect(move || {
        let wanted = code.get();
        if site.words.0.get_untracked().code != wanted {
            spawn(async move {
                if let Some(language) = fetch_language(wanted)
                    .await
                    .ok()
                    .filter(|_| code.try_get_untracked() == Some(wanted))
                {
                    site.words.0.set(Rc::new(language));
                }
            });
        }
    });
}

fn apply_preferences(site: Site, root: Option<web_sys::Element>) {
    let address = site.address.get();
    if let Some(root) = root {
        root.set_attribute("lang", site.words.language().code).ok();
        root.set_attribute("data-theme", &address.get("theme").unwrap_or_default()).ok();
    }
}
