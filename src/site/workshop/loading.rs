//! Reads a playlist and fetches all its lessons at once, so that no talk waits for the network.

use std::rc::Rc;

use leptos::prelude::*;
use partiscope_sim::document::Error;
use partiscope_story::link::{self, LinkError};
use partiscope_story::playlist::{Playlist, Programme, Shelved};

use super::{OWN, PLAYLIST};
use crate::reactive::{Text, live, spawn, text};
use crate::site::loading::{fetch_lesson, fetch_prose, waiting};
use crate::site::{Site, problem};

type Show = Box<dyn Fn(Rc<Programme>) -> AnyView + Send>;
type Assemble = Box<dyn FnOnce(&[Shelved]) -> Result<Programme, Error>>;

/// Shows the lesson or the workshop at `path`, in the present language, once it is there.
pub fn with_programme(site: Site, path: &str, show: Show) -> AnyView {
    let language = site.words.language();
    let playlist = match path.split_once('/').unwrap_or_default() {
        ("lesson", id) if site.course.with_value(|course| course.place(id).is_none()) => {
            return problem::unknown_lesson(site, id.to_owned());
        }
        ("lesson", id) => {
            let assemble = move |shelf: &[Shelved]| Programme::of_lesson(&shelf[0], &language);
            return load(site, &[id], Box::new(assemble), show);
        }
        _ if path == OWN => match site.address.get().get(PLAYLIST).map(|it| link::decode(&it)) {
            Some(Ok(text)) => Playlist::read(&text, &language),
            Some(Err(error)) => return unreadable(site, site.words.say(phrase(error))),
            None => Ok(Playlist::default()),
        },
        (_, id) => match Playlist::built_in(id, &language) {
            Some(playlist) => playlist,
            None => return problem::unknown_page(site),
        },
    };
    match playlist {
        Ok(playlist) => {
            let own = playlist.clone();
            let assemble = move |shelf: &[Shelved]| Programme::new(own, shelf, &language);
            load(site, &playlist.lessons(), Box::new(assemble), show)
        }
        Err(error) => invalid(site, &error),
    }
}

fn load(site: Site, lessons: &[&str], assemble: Assemble, show: Show) -> AnyView {
    let code = site.words.language().code;
    let request = |id: &&str| (id.to_string(), fetch_lesson(site, id), fetch_prose(site, id, code));
    let (requests, loaded) =
        (Vec::from_iter(lessons.iter().map(request)), RwSignal::new_local(None));
    spawn(async move {
        let programme = async {
            let mut shelf = Vec::new();
            for (id, lesson, prose) in requests {
                shelf.push((id, Rc::new(lesson.await?), Rc::new(prose.await?)));
            }
            Ok::<_, String>(assemble(&shelf).map(Rc::new))
        };
        loaded.try_set(Some(programme.await));
    });
    live(move || match loaded.get() {
        None => waiting(site),
        Some(Err(cause)) => problem::unloadable(site, cause),
        Some(Ok(Err(error))) => invalid(site, &error),
        Some(Ok(Ok(programme))) => untrack(|| show(programme)),
    })
}

/// The sandbox's phrases for these two speak of a scenario's file.
fn phrase(error: LinkError) -> &'static str {
    match error {
        LinkError::CutOff => "workshop.cut-off",
        LinkError::Damaged => "workshop.damaged",
        other => other.phrase(),
    }
}

fn invalid(site: Site, error: &Error) -> AnyView {
    let cause = error.message.clone();
    unreadable(
        site,
        text(move || site.words.language().fill("workshop.invalid", &[("cause", &cause)])),
    )
}

fn unreadable(site: Site, cause: Text) -> AnyView {
    let name = vec![site.words.say("site.workshops").into_any()];
    let way = site.link("button", "workshops".to_owned(), name);
    problem::page(site.words.say("link.unreadable"), cause, vec![way])
}
