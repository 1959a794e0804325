//! The workshops' pages: their list, and each one's agenda, guide, handout and editor.

mod editor;
mod item_editor;
mod loading;
mod overview;
mod sheets;

use std::rc::Rc;

use leptos::prelude::*;
pub use loading::with_programme;
pub use overview::list;
use partiscope_story::playlist::Programme;

use super::address::Page;
use super::{Address, Site};
use crate::reactive::{live, text};

/// The parameter that holds a facilitator's own playlist.
pub const PLAYLIST: &str = "p";
pub const VIEW: &str = "view";
/// The page of such a playlist.
const OWN: &str = "workshop/own";

/// The view and the playlist that are on screen.
type Shown = StoredValue<Option<[Option<String>; 2]>>;

fn subject(address: &Address) -> Option<[Option<String>; 2]> {
    Some([VIEW, PLAYLIST].map(|name| address.get(name)))
}

pub fn workshop(site: Site, id: String) -> AnyView {
    // The editor writes its playlist into the address, which must not open it afresh.
    let (shown, path): (Shown, _) = (StoredValue::new(None), format!("workshop/{id}"));
    let openings = Memo::new(move |count: Option<&u32>| {
        let address = site.address.get();
        let is_here = address.page() == Page::Workshop(id.clone());
        let is_new = is_here && shown.get_value() != subject(&address);
        if is_new {
            shown.set_value(subject(&address));
        }
        count.unwrap_or(&0) + u32::from(is_new)
    });
    live(move || {
        openings.with(|_| site.words.0.track());
        window().scroll_to_with_x_and_y(0.0, 0.0);
        let page = path.clone();
        let show = move |programme: Rc<Programme>| {
            let title = programme.title(&site.words.language());
            site.entitle(text(move || title.clone()));
            match site.address.get().get(VIEW).as_deref() {
                Some("guide") => sheets::guide(site, &page, &programme),
                Some("handout") => sheets::handout(site, &page, &programme),
                Some("edit") if page == OWN => editor::editor(site, &programme.playlist, shown),
                _ => overview::overview(site, &page, &programme),
            }
        };
        untrack(|| with_programme(site, &path, Box::new(show)))
    })
}

/// A link to one of the pages of the workshop at `path`.
fn link(
    site: Site,
    class: &'static str,
    name: &'static str,
    path: &str,
    to: Destination,
) -> AnyView {
    let path = path.to_owned();
    let href = text(move || {
        let now = site.address.get();
        let page = now.to(&path).with(PLAYLIST, now.get(PLAYLIST).as_deref());
        match to {
            Destination::Overview => page,
            Destination::Talk => page.with(super::present::PARAMETER, Some("1")),
            Destination::View(view) => page.with(VIEW, Some(view)),
        }
        .href()
    });
    view! { <a class=class href=href>{site.words.say(name)}</a> }.into_any()
}

#[derive(Clone, Copy)]
enum Destination {
    Overview,
    Talk,
    View(&'static str),
}

/// The three things to do with a workshop.
fn uses(site: Site, path: &str) -> Vec<AnyView> {
    vec![
        link(site, "button primary", "site.present", path, Destination::Talk),
        link(site, "button", "workshop.guide", path, Destination::View("guide")),
        link(site, "button", "workshop.handout", path, Destination::View("handout")),
    ]
}
