//! Fetches a lesson's files when it is opened, and its text again when the language changes.

use std::rc::Rc;

use leptos::prelude::*;
use partiscope_story::lesson::{Lesson, LessonError, Prose, SCENARIO_FILE, SCRIPT_FILE};

use super::{Site, problem};
use crate::browser::{fetch, preload};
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

/// Lets a lesson's files load beside the site's phrases, instead of after them.
pub fn preload_lesson(id: &str, code: &str) {
    for file in [SCRIPT_FILE, SCENARIO_FILE, &prose_file(code)] {
        preload(&path(id, file));
    }
}

pub fn fetch_prose(id: &str, code: &str) -> impl Future<Output = Result<Prose, String>> + use<> {
    let name = prose_file(code);
    let text = fetch(path(id, &name));
    async move {
        Prose::read(&text.await?).map_err(|error| LessonError::in_file(&name)(error).to_string())
    }
}

fn fetch_lesson(id: &str) -> impl Future<Output = Result<Lesson, String>> + use<> {
    let [script, scenario] = [SCRIPT_FILE, SCENARIO_FILE].map(|name| fetch(path(id, name)));
    async move { Lesson::read(&script.await?, &scenario.await?).map_err(|error| error.to_string()) }
}

type Show = Box<dyn Fn(Rc<Lesson>, Local<Rc<Prose>>) -> AnyView + Send>;

/// Shows a lesson once it is there.
pub fn with_lesson(site: Site, id: String, show: Show) -> AnyView {
    let load = RwSignal::new_local(Load::Waiting);
    let prose = RwSignal::new_local(Rc::new(Prose::default()));
    effect(move || {
        let code = site.words.language().code;
        let text = fetch_prose(&id, code);
        let lesson = (!matches!(load.get_untracked(), Load::Ready(_))).then(|| fetch_lesson(&id));
        spawn(async move {
            let loaded = async {
                let text = text.await?;
                // The reader may have switched again while this was on its way.
                if site.words.0.get_untracked().code == code {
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
        Load::Waiting => {
            view! { <p class="loading">{site.words.say("site.loading")}</p> }.into_any()
        }
        Load::Failed(cause) => problem::unloadable(site, cause),
        Load::Ready(lesson) => untrack(|| show(lesson, prose)),
    })
}
