//! "What if" controls.

use partiscope_sim::FULL;
use partiscope_sim::document::{Error, Item, Value, each, parse_duration};
use partiscope_sim::scenario::{ScenarioFile, read_with};
use partiscope_sim::time::Time;

use super::{Lesson, Prose};
use crate::text::{Language, Rich};

/// The names that a lesson's address has for other things.
const PARAMETERS: &str = "step steps lang theme embed present autoplay share item site p view";

/// A slider with a few stops, so that the tests can try every combination.
#[derive(Clone, Debug, PartialEq)]
pub struct Control {
    pub id: String,
    /// The places in the scenario that it sets.
    pub paths: Vec<String>,
    pub stops: Vec<Stop>,
    /// The stop that the scenario file itself has.
    pub start: usize,
    /// Present if the reader types records into it: how many of the stops the lesson itself lists.
    pub examples: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    /// As it stands in an address.
    pub name: String,
    pub toml: String,
    pub duration: Option<Time>,
}

/// The chosen stop of each of a lesson's controls.
pub type Choices = Vec<usize>;

impl Control {
    pub(crate) fn read(item: &Item) -> Result<Self, Error> {
        let table = item.table()?;
        table.allow_only(&["id", "set", "values", "start", "typed"])?;
        let set = table.require("set")?;
        let paths = each(set.list().unwrap_or(std::slice::from_ref(set)), |path| {
            Ok(path.text()?.to_owned())
        })?;
        let in_millis = paths.iter().all(|path| path.ends_with(".ms"));
        let typed = FULL && table.optional("typed", Item::bool)?.unwrap_or(false);
        let stop = |item: &Item| match FULL && typed {
            true => Stop::of_records(item.text()?).map_err(|_| item.must_be("records as typed")),
            false => Stop::read(item, in_millis),
        };
        let stops = each(table.require("values")?.list()?, stop)?;
        let start = table.require("start")?;
        let wanted = stop(start)?;
        let start = stops
            .iter()
            .position(|stop| *stop == wanted)
            .ok_or_else(|| start.must_be("one of `values`"))?;
        let id = table.require("id")?;
        if PARAMETERS.split(' ').any(|taken| id.text() == Ok(taken)) {
            return Err(id.must_be("a name that addresses do not use already"));
        }
        let examples = typed.then_some(stops.len());
        Ok(Self { id: id.text()?.to_owned(), paths, stops, start, examples })
    }

    pub(crate) fn stop_of(&self, value: &Item) -> Result<usize, Error> {
        let wanted = Stop::read(value, false)?.toml;
        let found = self.stops.iter().position(|stop| stop.toml == wanted);
        found.ok_or_else(|| value.must_be("one of `values`"))
    }

    /// A stop as the reader sees it.
    pub fn label(&self, stop: usize, prose: &Prose, language: &Language) -> String {
        let Stop { name, duration, .. } = &self.stops[stop];
        match (prose.label(&format!("{}.{name}", self.id)), duration) {
            (Some(label), _) => Rich::parse(label).to_string(),
            (None, Some(time)) => language.duration(*time),
            (None, None) => name.clone(),
        }
    }
}

impl Stop {
    fn read(item: &Item, in_millis: bool) -> Result<Self, Error> {
        let plain = |name: String, duration| Self { toml: name.clone(), name, duration };
        Ok(match &item.value {
            Value::Text(text) => Self {
                name: text.clone(),
                toml: format!("'{text}'"),
                duration: parse_duration(text).ok(),
            },
            Value::Integer(number) => plain(
                number.to_string(),
                in_millis.then(|| Time::from_millis(number.unsigned_abs())),
            ),
            Value::Decimal(number) => plain(number.clone(), None),
            Value::Bool(value) => plain(value.to_string(), None),
            Value::List(_) | Value::Table(_) => {
                return Err(item.must_be("a number, text, true or false"));
            }
        })
    }
}

impl Lesson {
    pub fn starting_choices(&self) -> Choices {
        self.controls.iter().map(|control| control.start).collect()
    }

    /// Moves the control `id` to the stop `name`, or says that there is no such thing.
    pub fn choose(&self, choices: &mut Choices, id: &str, name: &str) -> Option<()> {
        let control = self.controls.iter().position(|control| control.id == id)?;
        choices[control] =
            self.controls[control].stops.iter().position(|stop| stop.name == name)?;
        Some(())
    }

    /// The lesson's scenario with the chosen values in it.
    pub fn scenario_with(&self, choices: &Choices) -> Result<ScenarioFile, Error> {
        let mut overrides = Vec::new();
        for (control, &stop) in self.controls.iter().zip(choices) {
            let value = control.stops[stop].toml.as_str();
            overrides.extend(control.paths.iter().map(|path| (path.as_str(), value)));
        }
        read_with(&self.scenario, &overrides)
    }

    pub fn every_choice(&self) -> Vec<Choices> {
        self.controls.iter().fold(vec![Vec::new()], |so_far, control| {
            let with = |choices: &Choices, stop| [choices.as_slice(), &[stop]].concat();
            let stops = 0..control.stops.len();
            so_far
                .iter()
                .flat_map(|choices| stops.clone().map(move |stop| with(choices, stop)))
                .collect()
        })
    }
}
