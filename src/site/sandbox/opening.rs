//! Opens what the address names: a link's scenario, a lesson's, or else the reader's draft.

use std::rc::Rc;

use leptos::prelude::*;
use partiscope_sim::document::{Error, parse_duration};
use partiscope_sim::time::Time;
use partiscope_story::lesson::{Lesson, Prose};
use partiscope_story::telling::Telling;
use partiscope_story::{edit, link};

use super::keeping::{Keeper, Source, draft};
use super::{Good, Sandbox, page};
use crate::reactive::{Local, live, text};
use crate::site::address::Page;
use crate::site::loading::with_lesson;
use crate::site::{Site, lesson, problem};

/// What the sandbox opens on when there is no draft.
pub fn starter(site: Site) -> String {
    let (text, title) =
        (include_str!("starter.toml"), untrack(|| site.words.now("sandbox.starter")));
    edit::set(text, "title", &edit::quote(&title)).unwrap_or_default()
}

pub fn sandbox(site: Site) -> AnyView {
    site.entitle(site.words.say("site.sandbox"));
    // The page writes its scenario into the address too, which must not open it afresh.
    let shown = StoredValue::new(None);
    let openings = Memo::new(move |count: Option<&u32>| {
        let address = site.address.get();
        let source = Some(Source::of(&address));
        let is_new = address.page() == Page::Sandbox && shown.get_value() != source;
        if is_new {
            shown.set_value(source);
        }
        count.unwrap_or(&0) + u32::from(is_new)
    });
    live(move || {
        openings.with(|_| ());
        untrack(|| match Source::of(&site.address.get()) {
            Source::Draft => from_draft(site, shown),
            Source::Link(link) => from_link(site, shown, &link),
            Source::Lesson(id) => from_lesson(site, shown, id),
        })
    })
}

type Shown = StoredValue<Option<Source>>;

/// The position that the address names.
pub fn position(site: Site) -> Option<Time> {
    parse_duration(&site.address.get().get("t")?).ok()
}

fn show(sandbox: Sandbox, shown: Shown) -> AnyView {
    page(sandbox, Keeper::new(sandbox, shown))
}

fn from_draft(site: Site, shown: Shown) -> AnyView {
    let draft = draft().unwrap_or_else(|| starter(site));
    let (read, at) = (Good::read(&draft), position(site).unwrap_or_default());
    let is_right = read.is_ok();
    match read.or_else(|_| Good::read(&starter(site))) {
        Ok(good) => {
            let sandbox = Sandbox::new(site, good, at);
            // A draft that a later release wrote is shown with its error, and not thrown away.
            if !is_right {
                sandbox.apply(draft);
            }
            show(sandbox, shown)
        }
        Err(error) => unreadable(site, error),
    }
}

fn from_link(site: Site, shown: Shown, link: &str) -> AnyView {
    match link::decode(link).map(|text| Good::read(&text)) {
        Ok(Ok(good)) => show(Sandbox::new(site, good, position(site).unwrap_or_default()), shown),
        Ok(Err(error)) => unreadable(site, error),
        Err(error) => problem::unreadable_link(site, site.words.say(error.phrase())),
    }
}

fn from_lesson(site: Site, shown: Shown, id: String) -> AnyView {
    if site.course.with_value(|course| course.place(&id).is_none()) {
        return problem::unknown_lesson(site, id);
    }
    let open = move |lesson: Rc<Lesson>, prose: Local<Rc<Prose>>| {
        let (lesson, step, choices) = lesson::position(&lesson, &site.address.get());
        let good = edit::lesson_scenario(&lesson, &choices)
            .and_then(|text| edit::set(&text, "title", &edit::quote(&prose.get().title)))
            .and_then(|text| Good::read(&text));
        let at =
            position(site).or_else(|| Some(Telling::new(lesson, choices).ok()?.step_time(step)));
        match good {
            Ok(good) => show(Sandbox::new(site, good, at.unwrap_or_default()), shown),
            Err(error) => unreadable(site, error),
        }
    };
    with_lesson(site, id, Box::new(open))
}

fn unreadable(site: Site, error: Error) -> AnyView {
    let cause = error.to_string();
    let advice = move || site.words.language().fill("link.invalid", &[("cause", &cause)]);
    problem::unreadable_link(site, text(advice))
}
