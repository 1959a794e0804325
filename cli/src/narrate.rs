//! Prints a run's events, and the captions of a lesson or a scenario.

use std::path::Path;

use anyhow::Result;
use partiscope_sim::run::Run;
use partiscope_sim::scenario;
use partiscope_story::explain::{sentence, tags};
use partiscope_story::figures::reading;
use partiscope_story::lesson::Prose;
use partiscope_story::narrate;
use partiscope_story::side::Side;
use partiscope_story::telling::Telling;
use partiscope_story::text::{Language, precise_clock};
use serde_json::{Map, Value, json};

use crate::console::print;
use crate::play::{self, Played};

/// Each line has the event's number, its time, its name in `lesson.toml`, and its cause's number.
pub fn events(variant: String, run: Run, language: &Language) -> Result<()> {
    let side = Side::new(variant, run);
    print(&format!("[{}]", side.name))?;
    for (id, event) in side.events().iter().enumerate() {
        let (at, tag) = (precise_clock(event.at), tags::tag(&event.what));
        let cause = event.cause.map_or(String::new(), |cause| format!(" (from {cause})"));
        print(&format!("{id:>5} {at:>10}  {tag:<22} {}{cause}", sentence(&side, id, language)))?;
    }
    print("")
}

/// Prints the steps in which a scenario tells itself.
pub fn file(path: &Path, language: &Language, as_json: bool) -> Result<Played> {
    play::with_text(path, |name, text| {
        let (file, telling) = (scenario::read(text)?, narrate::tell(text)?);
        steps(&telling, &narrate::prose(&telling, language), language, as_json)?;
        let sides = || telling.sides.iter();
        Ok(Played {
            name: name.to_owned(),
            title: sides().find_map(|side| side.scenario.title.clone()),
            summaries: sides().map(|side| (side.name.clone(), side.run.summary.tree())).collect(),
            ignored: file.ignored,
            expectations: file.variants.iter().map(|variant| variant.expect.len()).sum(),
            unmet: telling.unmet,
        })
    })
}

pub fn steps(telling: &Telling, prose: &Prose, language: &Language, as_json: bool) -> Result<()> {
    let steps = 0..telling.lesson.steps.len();
    if as_json {
        let steps: Vec<_> = steps.map(|step| step_json(telling, step, prose, language)).collect();
        return print(&serde_json::to_string_pretty(&steps)?);
    }
    for step in steps {
        let (at, caption) =
            (precise_clock(telling.step_time(step)), telling.caption(step, prose, language));
        print(&format!("{}. {} [{at}]\n   {}", step + 1, caption.heading, caption.body))?;
        let Some(question) = caption.question else { continue };
        for choice in &question.choices {
            print(&format!("   [{}] {}", if choice.right { 'x' } else { ' ' }, choice.text))?;
        }
        print(&format!("   {}", question.explanation))?;
    }
    print("")
}

/// What the page shows at a step. A figure has a value for each side on screen.
fn step_json(telling: &Telling, step: usize, prose: &Prose, language: &Language) -> Value {
    let (at, caption) = (telling.step_time(step), telling.caption(step, prose, language));
    let sides = || telling.cast(step).iter().map(|&side| &telling.sides[side]);
    let figures = telling.lesson.figures.iter().map(|&name| {
        (name.to_owned(), sides().map(|side| reading(side, name, at, language).text).collect())
    });
    json!({
        "id": telling.lesson.steps[step].id,
        "at": precise_clock(at),
        "heading": caption.heading.to_string(),
        "caption": caption.body.to_string(),
        "sides": sides().map(|side| &side.name).collect::<Vec<_>>(),
        "figures": figures.collect::<Map<_, _>>(),
    })
}
