//! Challenges: an incident, a few settings that the reader may change, and goals to meet.
//!
//! An attempt is a stop for each setting. [`Challenge::attempt`] makes a scenario of it, and
//! [`Challenge::judge`] holds that scenario's run against its `expect`.

mod audit;
mod goal;
mod wording;

pub use goal::{Goal, Outcome};
use partiscope_sim::document::{Error, Table, each};
use partiscope_sim::run::{Options, Run};
use partiscope_sim::scenario;
pub use wording::Wording;

use crate::edit;
use crate::lesson::{Choices, Control, LessonError, SCENARIO_FILE};
use crate::telling::Misses;
use crate::text::Language;

pub const RULES_FILE: &str = "challenge.toml";
const ORDER: &str = include_str!("../../../challenges/order.toml");
const FILES: &[(&str, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/challenges.rs"));
/// The value that takes a setting out of the scenario.
const UNSET: &str = "unset";

#[derive(Clone, Debug, PartialEq)]
pub struct Challenge {
    scenario: String,
    pub settings: Vec<Control>,
    pub goals: Vec<Goal>,
    /// One attempt that meets every goal. There may be others.
    pub solution: Choices,
    /// The lesson that teaches it.
    pub lesson: Option<String>,
    wordings: Vec<(&'static str, Wording)>,
}

/// The challenges that were built into the program, in the order of their list.
pub fn ids() -> Vec<String> {
    let order = Table::parse(ORDER).unwrap_or_default();
    let ids = order.require("challenges").and_then(|list| list.texts());
    ids.unwrap_or_default().into_iter().map(str::to_owned).collect()
}

/// The folders in `challenges/`, whether or not the list has them.
pub fn folders() -> impl Iterator<Item = &'static str> {
    FILES.iter().filter(|&&(_, file, _)| file == RULES_FILE).map(|&(id, ..)| id)
}

impl Challenge {
    /// `file` gives the text of a file in the challenge's folder.
    pub fn read(file: &dyn Fn(&str) -> Result<String, String>) -> Result<Self, String> {
        let blame = |name: &str, error| LessonError::in_file(name)(error).to_string();
        let scenario = file(SCENARIO_FILE)?;
        let goals = goal::read(&scenario).map_err(|error| blame(SCENARIO_FILE, error))?;
        let mut wordings = Vec::new();
        for code in Language::codes() {
            let name = format!("{code}.md");
            let wording = Wording::read(&file(&name)?).map_err(|error| blame(&name, error))?;
            wordings.push((code, wording));
        }
        let (settings, solution, lesson) =
            read_rules(&file(RULES_FILE)?).map_err(|error| blame(RULES_FILE, error))?;
        Ok(Self { scenario, settings, goals, solution, lesson, wordings })
    }

    pub fn built_in(id: &str) -> Result<Self, String> {
        Self::read(&|name| {
            let found = FILES.iter().find(|&&(folder, file, _)| (folder, file) == (id, name));
            found.map(|&(.., text)| text.to_owned()).ok_or(format!("{name} is missing"))
        })
    }

    pub fn wording(&self, language: &Language) -> &Wording {
        let own = self.wordings.iter().find(|(code, _)| *code == language.code);
        &own.unwrap_or(&self.wordings[0]).1
    }

    /// The settings with which the incident happened.
    pub fn start(&self) -> Choices {
        self.settings.iter().map(|setting| setting.start).collect()
    }

    /// The scenario with these settings in it. Kafka may still refuse them.
    pub fn attempt(&self, choices: &Choices) -> Result<String, Error> {
        let mut text = self.scenario.clone();
        for (setting, &stop) in self.settings.iter().zip(choices) {
            let stop = &setting.stops[stop];
            for path in &setting.paths {
                text = match stop.name.as_str() {
                    UNSET => edit::unset(&text, path)?,
                    _ => edit::set(&text, path, &stop.toml)?,
                };
            }
        }
        Ok(text)
    }

    /// Each goal's outcome in an attempt's run, which missed `unmet`.
    pub fn judge(&self, run: &Run, unmet: &Misses) -> Vec<Outcome> {
        let summary = run.summary.tree();
        self.goals.iter().map(|goal| goal.outcome(&summary, unmet)).collect()
    }

    /// Plays an attempt's scenario without narrating it. An error is what Kafka refuses.
    pub fn play(&self, attempt: &str) -> Result<Vec<Outcome>, Error> {
        let variant = scenario::read(attempt)?.variants.remove(0);
        let run = Run::new(variant.scenario, Options::default())
            .map_err(|error| Error::new(None, error.to_string()))?;
        let unmet = variant.expect.check(&run.summary.tree()).into_iter();
        Ok(self.judge(&run, &unmet.map(|unmet| (variant.name.clone(), unmet)).collect()))
    }
}

pub fn is_solved(outcomes: &[Outcome]) -> bool {
    outcomes.iter().all(|outcome| outcome.met)
}

fn read_rules(text: &str) -> Result<(Vec<Control>, Choices, Option<String>), Error> {
    let rules = Table::parse(text)?;
    rules.allow_only(&["lesson", "settings", "solution"])?;
    let settings = each(rules.require("settings")?.list()?, Control::read)?;
    let changes = rules.require("solution")?.table()?;
    changes.allow_only(&settings.iter().map(|setting| setting.id.as_str()).collect::<Vec<_>>())?;
    let mut solution = Vec::new();
    for setting in &settings {
        let stop = changes.optional(&setting.id, |value| setting.stop_of(value))?;
        solution.push(stop.unwrap_or(setting.start));
    }
    let lesson = rules.optional("lesson", |id| id.text().map(str::to_owned))?;
    Ok((settings, solution, lesson))
}
