//! The site around the player: its addresses, its header and its pages.

mod address;
mod checked;
mod header;
mod home;
mod lesson;
mod loading;
mod problem;
mod recap;

use std::rc::Rc;

use leptos::prelude::*;
use partiscope_story::course::Course;
use partiscope_story::text::Language;

use self::address::{Address, Page};
use crate::words::{Text, Words, live, text};

/// What every page needs.
#[derive(Clone, Copy)]
struct Site {
    address: RwSignal<Address>,
    words: Words,
    course: StoredValue<Course>,
}

impl Site {
    fn href(self, path: String) -> Text {
        text(move || self.address.get().to(&path).href())
    }

    fn link(self, class: &'static str, path: String, content: Vec<AnyView>) -> AnyView {
        view! { <a class=class href=self.href(path)>{content}</a> }.into_any()
    }

    fn move_to(self, address: Address, as_new_entry: bool) {
        if address != self.address.get_untracked() {
            // A frame shares its host's history, and must not add to it.
            address.publish(as_new_entry && !address.is_embed());
            self.address.set(address);
        }
    }

    fn entitle(self, title: Text) {
        Effect::new(move || document().set_title(&format!("{} · Partiscope", title())));
    }
}

pub fn site() -> AnyView {
    let address = RwSignal::new(Address::current());
    let language = RwSignal::new_local(Rc::new(language_for(&address.get_untracked())));
    let course = StoredValue::new(Course::built_in().unwrap_or_default());
    let site = Site { address, words: Words(language), course };
    window_event_listener(leptos::ev::hashchange, move |_| address.set(Address::current()));
    Effect::new(move || apply_preferences(site));

    let view = Memo::new(move |_| address.with(|address| (address.page(), address.is_embed())));
    live(move || {
        let (page, embed) = view.get();
        window().scroll_to_with_x_and_y(0.0, 0.0);
        untrack(|| {
            let content = match page {
                Page::Home => home::home(site),
                Page::Lesson(id) => lesson::lesson_page(site, id, embed),
                Page::Recap(track) => recap::recap(site, track),
                Page::Checked => checked::checked(site),
                Page::Unknown => problem::unknown_page(site),
            };
            view! { {(!embed).then(|| header::header(site))}<main>{content}</main> }.into_any()
        })
    })
}

/// The address's language, or else the browser's.
fn language_code(address: &Address) -> &'static str {
    let wanted = address.get("lang").into_iter().chain(window().navigator().language());
    let mut known =
        wanted.filter_map(|tag| Language::codes().find(|code| tag.split('-').next() == Some(code)));
    known.next().unwrap_or(Language::DEFAULT)
}

fn language_for(address: &Address) -> Language {
    Language::named(language_code(address)).unwrap_or_default()
}

fn apply_preferences(site: Site) {
    let address = site.address.get();
    if site.words.0.get_untracked().code != language_code(&address) {
        site.words.0.set(Rc::new(language_for(&address)));
    }
    if let Some(root) = document().document_element() {
        root.set_attribute("lang", language_code(&address)).ok();
        root.set_attribute("data-theme", &address.get("theme").unwrap_or_default()).ok();
    }
}
