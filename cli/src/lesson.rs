//! Finds, lists and plays lessons.

use std::fs;
use std::path::{Path, is_separator};
use std::rc::Rc;

use anyhow::{Context, Error, Result, ensure};
use partiscope_sim::document::suggest;
use partiscope_story::audit::Edition;
use partiscope_story::course::Course;
use partiscope_story::lesson::{Choices, Lesson, Prose};
use partiscope_story::telling::Telling;
use partiscope_story::text::Language;
use serde_json::json;

use crate::console::print;
use crate::play::{self, Played, Watcher};
use crate::{RunOptions, narrate};

/// A name with a slash in it is a folder, so that an author need not rebuild the command.
pub fn read(name: &str) -> Result<Edition> {
    let edition = if name.contains(is_separator) {
        Edition::read(&files_in(Path::new(name)))
    } else {
        let course = Course::built_in()?;
        let known: Vec<_> = course.lessons().collect();
        ensure!(known.contains(&name), "there is no lesson `{name}`{}", suggest(name, &known));
        Edition::built_in(name)
    };
    edition.map_err(Error::msg).with_context(|| name.to_owned())
}

pub fn files_in(folder: &Path) -> impl Fn(&str) -> Result<String, String> {
    move |file| fs::read_to_string(folder.join(file)).map_err(|error| format!("{file}: {error}"))
}

pub fn play(options: &RunOptions, language: &Language, watch: Watcher) -> Result<Played> {
    let name = options.input.lesson.as_deref().unwrap_or_default();
    let edition = read(name)?;
    let prose = prose(&edition, language)?;
    let (lesson, choices) = choices(edition.lesson.clone(), &options.input.set)?;
    if options.steps {
        let telling = Telling::new(lesson.clone(), choices.clone())?;
        narrate::steps(&telling, prose, language, options.json)?;
    }
    let mut played = play::variants(name, lesson.scenario_with(&choices)?, watch)?;
    played.title = Some(prose.title.clone());
    // A lesson's expectations are about its own settings.
    played.unmet.retain(|_| choices == lesson.starting_choices());
    Ok(played)
}

pub fn tell(name: &str, settings: &[String], language: &Language) -> Result<(Telling, Prose)> {
    let edition = read(name)?;
    let (lesson, choices) = choices(edition.lesson.clone(), settings)?;
    let telling = Telling::new(lesson, choices)?;
    Ok((telling, prose(&edition, language)?.clone()))
}

fn prose<'a>(edition: &'a Edition, language: &Language) -> Result<&'a Prose> {
    edition.prose(language).with_context(|| format!("the lesson has no {}.md", language.code))
}

/// Typed text becomes a stop of the lesson that is given back.
fn choices(mut lesson: Rc<Lesson>, settings: &[String]) -> Result<(Rc<Lesson>, Choices)> {
    let mut choices = lesson.starting_choices();
    for setting in settings {
        if let Some((id, text)) = setting.split_once('=') {
            let typed = lesson.with_typed(id, text);
            lesson = typed.map_err(|mistake| Error::msg(mistake.say(&Language::default())))?;
        }
        let chosen =
            setting.split_once('=').and_then(|(id, name)| lesson.choose(&mut choices, id, name));
        chosen.with_context(|| {
            let controls = lesson.controls.iter().map(|control| {
                let stops: Vec<_> = control.stops.iter().map(|stop| stop.name.as_str()).collect();
                format!("{}={}", control.id, stops.join("|"))
            });
            format!(
                "cannot set `{setting}`; the lesson takes {}",
                controls.collect::<Vec<_>>().join(" and ")
            )
        })?;
    }
    Ok((lesson, choices))
}

pub fn list(language: &Language, as_json: bool) -> Result<()> {
    let course = Course::built_in()?;
    let mut rows = Vec::new();
    for id in course.lessons() {
        let edition = read(id)?;
        rows.push((id, prose(&edition, language)?.title.clone(), edition.lesson.steps.len()));
    }
    if as_json {
        let rows = rows
            .iter()
            .map(|(id, title, steps)| json!({ "id": id, "title": title, "steps": steps }));
        return print(&serde_json::to_string_pretty(&rows.collect::<Vec<_>>())?);
    }
    let width = course.lessons().map(str::len).max().unwrap_or(0);
    rows.iter().try_for_each(|(id, title, _)| print(&format!("{id:width$}  {title}")))
}
