//! Fetches a lesson's files when it is opened, and its text again when the language changes.

use std::future::pending;
use std::rc::Rc;

use leptos::prelude::*;
use partiscope_sim::FULL;
use partiscope_story::lesson::{Lesson, LessonError, Prose, SCENARIO_FILE, SCRIPT_FILE};

use super::{Site, problem};
use crate::browser::fetch;
use crate::loader;
use crate::reactive::{Local, effect, live, spawn};

#[derive(Clone)]
enum Load {
    Waiting,
    Failed(String),
    Ready(Rc<Lesson>),
}

fn path(id: &str, file: &str) -> String {
    format!("lessons/{id}/{file}")
}

fn prose_file(code: &str) -> String {
    format!("{code}.md")
}

/// Files that came before the site was shown, each by its path. Each is used once.
pub type EarlyFiles = Vec<(String, Result<String, String>)>;

/// Loads the first lesson beside the site's phrases, so that both appear in one frame.
pub fn fetch_early(lesson: Option<&str>, code: &str) -> impl Future<Output = EarlyFiles> + use<> {
    let files =
        [SCRIPT_FILE, SCENARIO_FILE, &prose_file(code)].map(|file| Some(path(lesson?, file)));
    let requests = files.map(|path| path.map(|path| (path.clone(), fetch(path))));
    async move {
        let mut files = Vec::new();
        for (path, request) in requests.into_iter().flatten() {
            files.push((path, request.await));
        }
        files
    }
}

fn fetch_file(
    site: Site,
    id: &str,
    file: &str,
) -> impl Future<Output = Result<String, String>> + use<> {
    let wanted = path(id, file);
    let early = site
        .early
        .try_update_value(|files| files.extract_if(.., |(path, _)| *path == wanted).next());
    let text = early.flatten().map(|(_, text)| text).ok_or_else(|| fetch(wanted));
    async move {
        match text {
            Ok(text) => text,
            Err(request) => request.await,
        }
    }
}

pub fn fetch_prose(
    site: Site,
    id: &str,
    code: &str,
) -> impl Future<Output = Result<Prose, String>> + use<> {
    let name = prose_file(code);
    let text = fetch_file(site, id, &name);
    async move {
        Prose::read(&text.await?).map_err(|error| LessonError::in_file(&name)(error).to_string())
    }
}

pub fn fetch_lesson(site: Site, id: &str) -> impl Future<Output = Result<Lesson, String>> + use<> {
    let [script, scenario] = [SCRIPT_FILE, SCENARIO_FILE].map(|name| fetch_file(site, id, name));
    async move {
        match Lesson::read(&script.await?, &scenario.await?) {
            Ok(lesson) => Ok(lesson),
            Err(error) if FULL => Err(error.to_string()),
            Err(_) => {
                loader::hand_over();
                pending().await
            }
        }
    }
}

pub fn waiting(site: Site) -> AnyView {
    view! { <p class="loading">{site.words.say("site.loading")}</p> }.into_any()
}

/// A lesson that the lean build cannot play may need something that only the full one has.
pub fn unplayable(site: Site, error: LessonError) -> AnyView {
    if FULL { problem::unloadable(site, error.to_string()) } else { hand_over(site) }
}

pub fn hand_over(site: Site) -> AnyView {
    loader::hand_over();
    waiting(site)
}

type Show = Box<dyn Fn(Rc<Lesson>, Local<Rc<Prose>>) -> AnyView + Send>;

/// Shows a lesson once it is there.
pub fn with_lesson(site: Site, id: String, show: Show) -> AnyView {
    let load = RwSignal::new_local(Load::Waiting);
    let prose = RwSignal::new_local(Rc::new(Prose::default()));
    effect(move || {
        let code = site.words.language().code;
        let text = fetch_prose(site, &id, code);
        let lesson =
            (!matches!(load.get_untracked(), Load::Ready(_))).then(|| fetch_lesson(site, &id));
        spawn(async move {
            let loaded = async {
                let text = text.await?;
                // The reader may have switched again while this was on its way.
                if site.words.0.try_get_untracked().is_some_and(|now| now.code == code) {
                    prose.try_set(Rc::new(text));
                }
                if let Some(lesson) = lesson {
                    load.try_set(Load::Ready(Rc::new(lesson.await?)));
                }
                Ok(())
            };
            if let Err(cause) = loaded.await {
                load.try_set(Load::Failed(cause));
            }
        });
    });
    live(move || match load.get() {
        Load::Waiting => waiting(site),
        Load::Failed(cause) => problem::unloadable(site, cause),
        Load::Ready(lesson) => untrack(|| show(lesson, prose)),
    })
}
