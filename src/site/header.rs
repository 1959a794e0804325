//! The bar at the top of every page.

use leptos::prelude::*;
use partiscope_story::text::Language;

use super::address::Page;
use super::{Site, present, share};
use crate::browser::prefers;
use crate::icons::{self, icon};
use crate::reactive::live;

const LOGO: &str = include_str!("../../style/logo.svg");

pub fn header(site: Site) -> AnyView {
    let words = site.words;
    let brand =
        view! { <i aria-hidden="true" inner_html=LOGO /><span>"Partiscope"</span> }.into_any();
    let pages = [
        ("", "site.lessons"),
        ("sandbox", "site.sandbox"),
        ("workshops", "site.workshops"),
        ("checked", "checked.title"),
    ];
    let pages = pages.map(|(path, name)| {
        site.link("page-link", path.to_owned(), vec![words.say(name).into_any()])
    });
    let languages = live(move || {
        let current = words.language().code;
        let others = Language::codes().filter(|&code| code != current);
        others.map(|code| language_button(site, code)).collect::<Vec<_>>().into_any()
    });
    let share = match site.address.get_untracked().page() {
        Page::Lesson(_) => vec![present::link(site), share::link(site)].into_any(),
        Page::Sandbox => share::link(site),
        _ => ().into_any(),
    };
    let switch_theme = move |_| {
        let address = site.address.get_untracked();
        let dark = address
            .get("theme")
            .map_or_else(|| prefers("(prefers-color-scheme: dark)"), |theme| theme == "dark");
        site.move_to(address.with("theme", Some(if dark { "light" } else { "dark" })), false);
    };
    view! {
        <header class="site-header">
            {site.link("brand", String::new(), vec![brand])}
            <nav>{Vec::from(pages)}</nav>
            {share}
            {languages}
            <button title=words.say("site.switch-theme") on:click=switch_theme>
                {icon(icons::THEME)}<span class="wide-only">{words.say("site.theme")}</span>
            </button>
        </header>
    }
    .into_any()
}

fn language_button(site: Site, code: &'static str) -> AnyView {
    let switch =
        move |_| site.move_to(site.address.get_untracked().with("lang", Some(code)), false);
    view! { <button lang=code on:click=switch>{Language::own_name(code)}</button> }.into_any()
}
