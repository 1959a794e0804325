//! Follows the site's own links where the browser must not.

use leptos::ev::MouseEvent;
use leptos::prelude::*;

use super::{Address, Site};
use crate::browser::target_within;

/// An embedded player's link would add to its host's history. In a `srcdoc` frame, any link
/// would count from the host's address, and so load the host into the frame.
pub fn follow(site: Site, click: &MouseEvent) {
    let embedded = site.address.get_untracked().is_embed();
    let in_srcdoc = window().location().protocol().is_ok_and(|protocol| protocol == "about:");
    let link = target_within(click, "a[href^='#']:not([target])");
    if let Some(href) = link.and_then(|link| link.get_attribute("href"))
        && (embedded || in_srcdoc)
        && !click.default_prevented()
    {
        click.prevent_default();
        let address = Address::parse(&href);
        site.move_to(if embedded { address.with("embed", Some("1")) } else { address }, false);
    }
}
