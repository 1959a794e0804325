//! One printable page with what each lesson of a track says to do in production.

use leptos::prelude::*;
use partiscope_sim::FULL;

use super::loading::fetch_prose;
use super::{Site, problem};
use crate::reactive::{live, spawn, text};
use crate::words::styled;

pub fn recap(site: Site, track: String) -> AnyView {
    let found = site
        .course
        .with_value(|course| course.tracks.iter().find(|each| each.id == track).cloned());
    let Some(track) = found else {
        return if FULL { problem::unknown_page(site) } else { ().into_any() };
    };
    let words = site.words;
    let name = format!("track.{}", track.id);
    let title = move || words.language().fill("site.recap-title", &[("track", &words.now(&name))]);
    site.entitle(text(title.clone()));
    let entries = live(move || {
        let code = words.language().code;
        track.lessons.iter().map(|id| entry(site, id.clone(), code)).collect::<Vec<_>>().into_any()
    });
    view! {
        <div class="recap">
            <h1>{text(title)}</h1>
            <button class="button" on:click=|_| drop(window().print())>{words.say("site.print")}</button>
            <ol>{entries}</ol>
        </div>
    }
    .into_any()
}

fn entry(site: Site, id: String, code: &str) -> AnyView {
    let (loaded, prose) = (RwSignal::new(None), fetch_prose(site, &id, code));
    spawn(async move { drop(loaded.try_set(Some(prose.await))) });
    let content = live(move || {
        let (title, advice) = match loaded.get() {
            None => return ().into_any(),
            Some(Ok(prose)) => (prose.title, styled(&prose.takeaway)),
            Some(Err(cause)) => (site.words.now("problem.unloadable"), vec![cause.into_any()]),
        };
        view! { {site.link("", format!("lesson/{id}"), vec![title.into_any()])}<p>{advice}</p> }
            .into_any()
    });
    view! { <li>{content}</li> }.into_any()
}
