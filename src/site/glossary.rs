//! Brings the glossary to a lesson's player, and shows all of it on a page of its own.

use std::rc::Rc;

use leptos::prelude::*;
use partiscope_story::course::head;
use partiscope_story::glossary::{definition, lesson};
use partiscope_story::lesson::{Passage, Prose};

use super::loading::waiting;
use super::{Site, problem};
use crate::browser::fetch;
use crate::icons::{self, icon};
use crate::reactive::{Local, effect, live, spawn};
use crate::words::styled;

/// Keeps `glossary` in the reader's language. An effect first runs once its view is on the page,
/// so a lesson never waits for this. If it fails there are no terms, and the summary says why.
pub fn load(site: Site, glossary: Local<Rc<Prose>>) {
    effect(move || {
        let code = site.words.language().code;
        let text = fetch(format!("glossary/{code}.md"));
        spawn(async move {
            let read = text.await.and_then(|text| Prose::read(&text).map_err(|it| it.to_string()));
            let read = read.unwrap_or_else(|cause| {
                let mut empty = Prose::default();
                empty.summary = cause;
                empty
            });
            if site.words.0.try_get_untracked().is_some_and(|now| now.code == code) {
                glossary.try_set(Rc::new(read));
            }
        });
    });
}

pub fn page(site: Site) -> AnyView {
    let glossary = RwSignal::new_local(Rc::new(Prose::default()));
    load(site, glossary);
    site.entitle(site.words.say("site.glossary"));
    live(move || {
        let glossary = glossary.get();
        match (&glossary.passages[..], glossary.summary.clone()) {
            ([], cause) if cause.is_empty() => waiting(site),
            ([], cause) => problem::unloadable(site, cause),
            (terms, summary) => view! {
                <div class="glossary">
                    <h1>{glossary.title.clone()}</h1>
                    <p>{summary}</p>
                    <dl>{terms.iter().map(|term| entry(site, term)).collect::<Vec<_>>()}</dl>
                </div>
            }
            .into_any(),
        }
    })
}

fn entry(site: Site, term: &Passage) -> AnyView {
    let link = lesson(term).and_then(|id| {
        let title = head(id, &site.words.language())?.title;
        Some(site.link("exit", format!("lesson/{id}"), vec![title.into_any(), icon(icons::NEXT)]))
    });
    view! {
        <div class="card">
            <dt>{styled(&term.heading)}</dt>
            <dd><p>{styled(definition(term))}</p>{link}</dd>
        </div>
    }
    .into_any()
}
