//! Prints a run's events, and a lesson's captions.

use anyhow::Result;
use partiscope_sim::run::Run;
use partiscope_story::explain::{sentence, tags};
use partiscope_story::lesson::Prose;
use partiscope_story::side::Side;
use partiscope_story::telling::Telling;
use partiscope_story::text::{Language, precise_clock};

use crate::console::print;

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

pub fn steps(telling: &Telling, prose: &Prose, language: &Language) -> Result<()> {
    for step in 0..telling.lesson.steps.len() {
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
