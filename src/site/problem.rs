//! Pages that say what went wrong, and where to go instead.

use std::rc::Rc;

use leptos::prelude::*;
use partiscope_sim::document::nearest;
use partiscope_story::lesson::Prose;
use web_sys::js_sys::decode_uri_component;

use super::Site;
use super::home::{lesson_card, tracks};
use crate::reactive::{Local, Text, live, text};
use crate::words::styled;

fn problem(
    site: Site,
    title: impl Fn() -> String + Clone + Send + 'static,
    advice: Text,
    ways: Vec<AnyView>,
) -> AnyView {
    site.entitle(text(title.clone()));
    page(text(title), advice, ways)
}

pub fn page(title: Text, advice: Text, ways: Vec<AnyView>) -> AnyView {
    view! { <div class="problem"><h1>{title}</h1><p>{advice}</p>{ways}</div> }.into_any()
}

pub fn unknown_page(site: Site) -> AnyView {
    problem(
        site,
        move || site.words.now("problem.no-page"),
        site.words.say("problem.pick-lesson"),
        vec![tracks(site)],
    )
}

pub fn unknown_lesson(site: Site, id: String) -> AnyView {
    let id = decode_uri_component(&id).map_or(id, String::from);
    let near = site.course.with_value(|course| {
        nearest(&id, &course.lessons().collect::<Vec<_>>()).map(str::to_owned)
    });
    let advice =
        site.words.say(if near.is_some() { "problem.nearest" } else { "problem.pick-lesson" });
    let mut ways = Vec::from_iter(near.map(|near| live(move || lesson_card(site, &near))));
    ways.push(tracks(site));
    problem(
        site,
        move || site.words.language().fill("problem.no-lesson", &[("name", &id)]),
        advice,
        ways,
    )
}

pub fn unknown_step(site: Site, prose: Local<Rc<Prose>>, name: String) -> AnyView {
    let steps = live(move || {
        let address = site.address.get();
        let steps = prose.get().passages.clone().into_iter().map(|passage| {
            let href = address.clone().with("step", Some(&passage.step)).href();
            view! { <li><a href=href>{styled(&passage.heading)}</a></li> }.into_any()
        });
        view! { <ol class="step-list">{steps.collect::<Vec<_>>()}</ol> }.into_any()
    });
    let title = text(move || site.words.language().fill("problem.no-step", &[("name", &name)]));
    page(title, site.words.say("problem.pick-step"), vec![steps])
}

/// Says what is wrong where trying again would not help.
pub fn refused(site: Site, cause: Text) -> AnyView {
    page(site.words.say("embed.refused"), cause, Vec::new())
}

pub fn unloadable(site: Site, cause: String) -> AnyView {
    let retry = view! { <button class="button" on:click=|_| drop(window().location().reload())>{site.words.say("problem.retry")}</button> };
    page(site.words.say("problem.unloadable"), text(move || cause.clone()), vec![retry.into_any()])
}

pub fn unreadable_link(site: Site, cause: Text) -> AnyView {
    let way =
        site.link("button", "sandbox".to_owned(), vec![site.words.say("link.go-on").into_any()]);
    let embed = site.address.get_untracked().is_embed();
    page(site.words.say("link.unreadable"), cause, Vec::from_iter((!embed).then_some(way)))
}
