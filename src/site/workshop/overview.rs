//! The list of workshops, and one workshop's agenda.

use leptos::prelude::*;
use partiscope_story::playlist::{Activity, Playlist, Programme};
use partiscope_story::text::Language;

use super::{OWN, PLAYLIST, VIEW, uses};
use crate::reactive::{live, text};
use crate::site::Site;
use crate::words::styled;

pub fn list(site: Site) -> AnyView {
    let words = site.words;
    site.entitle(words.say("site.workshops"));
    let cards = live(move || {
        let language = words.language();
        let card = |id| Some(card(site, id, &Playlist::built_in(id, &language)?.ok()?, &language));
        Playlist::ready().filter_map(card).collect::<Vec<_>>().into_any()
    });
    view! {
        <div class="workshops">
            <h1>{words.say("site.workshops")}</h1>
            <p class="lede">{words.say("workshop.lede")}</p>
            <ul class="shelf">{cards}</ul>
            <h2>{words.say("workshop.own")}</h2>
            <p class="lede">{words.say("workshop.own-advice")}</p>
            {editor_link(site, "workshop.new", &Playlist::default())}
        </div>
    }
    .into_any()
}

fn card(site: Site, id: &str, playlist: &Playlist, language: &Language) -> AnyView {
    let path = format!("workshop/{id}");
    let parts = playlist.items.iter().map(|item| {
        let class = if matches!(item.activity, Activity::Lesson(_)) { "" } else { "other" };
        let title = match item.activity {
            Activity::Challenge(_) => format!("{}: {}", item.kind(language), item.title(language)),
            _ => item.title(language),
        };
        view! { <li class=class>{title}</li> }.into_any()
    });
    view! {
        <li class="card">
            <h2>{site.link("", path.clone(), vec![playlist.title.clone().into_any()])}</h2>
            <p>{styled(&playlist.summary)}</p>
            <div class="uses">{uses(site, &path)}</div>
            <ol>{parts.collect::<Vec<_>>()}</ol>
        </li>
    }
    .into_any()
}

fn editor_link(site: Site, name: &'static str, playlist: &Playlist) -> AnyView {
    let link = playlist.link();
    let href = text(move || {
        site.address.get().to(OWN).with(VIEW, Some("edit")).with(PLAYLIST, Some(&link)).href()
    });
    view! { <a class="button" href=href>{site.words.say(name)}</a> }.into_any()
}

pub fn overview(site: Site, path: &str, programme: &Programme) -> AnyView {
    let language = site.words.language();
    let edit = if path == OWN { "workshop.edit" } else { "workshop.adapt" };
    view! {
        <div class="workshops narrow">
            {heading(programme, language.say("site.workshops"), &language)}
            <div class="uses">{uses(site, path)}{editor_link(site, edit, &programme.playlist)}</div>
            {agenda(programme, &language)}
        </div>
    }
    .into_any()
}

pub fn heading(programme: &Programme, eyebrow: String, language: &Language) -> AnyView {
    let length = language.count("workshop.minutes", programme.playlist.minutes().into());
    view! {
        <p class="eyebrow">{format!("{eyebrow} · {length}")}</p>
        <h1>{programme.title(language)}</h1>
        <p class="lede">{styled(&programme.playlist.summary)}</p>
    }
    .into_any()
}

pub fn agenda(programme: &Programme, language: &Language) -> AnyView {
    let playlist = &programme.playlist;
    let rows = playlist.items.iter().enumerate().map(|(place, item)| {
        view! {
            <tr>
                <td>{start(playlist, place)}</td>
                <td><b>{item.title(language)}</b>" "<span>{styled(&detail(programme, place, language))}</span></td>
                <td>{language.count("workshop.minutes", item.minutes.into())}</td>
            </tr>
        }
        .into_any()
    });
    let heads = ["workshop.starts", "workshop.what", "workshop.lasts"]
        .map(|name| view! { <th scope="col">{language.say(name)}</th> }.into_any());
    view! {
        <table class="agenda">
            <thead><tr>{Vec::from(heads)}</tr></thead>
            <tbody>{rows.collect::<Vec<_>>()}</tbody>
        </table>
    }
    .into_any()
}

/// In hours and minutes.
pub fn start(playlist: &Playlist, place: usize) -> String {
    let minutes = playlist.start_of(place);
    format!("{}:{:02}", minutes / 60, minutes % 60)
}

/// A discussion's question, or a lesson's steps and the "what if" values that it changes.
fn detail(programme: &Programme, place: usize, language: &Language) -> String {
    let item = &programme.playlist.items[place];
    let Some(excerpt) = programme.excerpt(place) else {
        return match &item.activity {
            Activity::Discussion(question) => question.clone(),
            Activity::Challenge(_) => item.kind(language),
            _ => String::new(),
        };
    };
    let [first, last] = [excerpt.steps.start(), excerpt.steps.end()].map(|it| (it + 1).to_string());
    let mut parts = vec![language.fill("workshop.steps", &[("first", &first), ("last", &last)])];
    for (control, &stop) in excerpt.lesson.controls.iter().zip(&excerpt.choices) {
        if stop != control.start {
            let name = excerpt.prose.label(&control.id).unwrap_or(&control.id);
            parts.push(format!("{name}: {}", control.label(stop, &excerpt.prose, language)));
        }
    }
    parts.join(" · ")
}
