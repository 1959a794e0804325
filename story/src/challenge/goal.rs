//! A challenge's goals, which are its scenario's `expect`, and how a run measures up to each.

use partiscope_sim::document::{Error, Item, Table, Value as Written};
use partiscope_sim::scenario;
use partiscope_sim::summary::Node;
use partiscope_sim::time::Time;

use crate::telling::{Misses, Value};
use crate::text::Language;

/// One number of the summary, and the range that it must lie in.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    path: Vec<String>,
    min: Option<u64>,
    max: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    pub measured: u64,
    pub met: bool,
}

pub(super) fn read(text: &str) -> Result<Vec<Goal>, Error> {
    let table = Table::parse(text)?;
    if let Some(variants) = table.get("variants") {
        return Err(variants.error("a challenge has one run, and so no `variants`"));
    }
    let (expect, mut goals) = (table.require("expect")?, Vec::new());
    // The simulator refuses a goal that no run could have.
    let checked = scenario::read(text)?.variants.remove(0).expect;
    if checked.is_empty() {
        return Err(expect.error("a challenge needs a goal in `expect`"));
    }
    gather(expect.table()?, &[], &mut goals)?;
    Ok(goals)
}

fn gather(table: &Table, parent: &[String], goals: &mut Vec<Goal>) -> Result<(), Error> {
    let number = |item: &Item| item.number(0..=u64::MAX);
    for item in &table.items {
        let path = [parent, std::slice::from_ref(&item.key)].concat();
        match &item.value {
            Written::Table(range) if range.keys().any(|key| ["min", "max"].contains(&key)) => {
                let (min, max) = (range.optional("min", number)?, range.optional("max", number)?);
                goals.push(Goal { path, min, max });
            }
            Written::Table(inner) => gather(inner, &path, goals)?,
            _ => {
                let exactly = Some(number(item)?);
                goals.push(Goal { path, min: exactly, max: exactly });
            }
        }
    }
    Ok(())
}

impl Goal {
    pub(super) fn outcome(&self, summary: &Node, unmet: &Misses) -> Outcome {
        let measured = match self.path.iter().try_fold(summary, |node, key| node.get(key)) {
            Some(&Node::Number(number) | &Node::Broker(Some(number))) => number,
            _ => 0,
        };
        Outcome { measured, met: unmet.iter().all(|(_, unmet)| unmet.path != self.key()) }
    }

    /// Such as `groups.billing.evictions`.
    pub fn key(&self) -> String {
        self.path.join(".")
    }

    /// The figure's name in the phrases, such as `evictions` or `producer.failed`.
    fn figure(&self) -> String {
        let path: Vec<&str> = self.path.iter().map(String::as_str).collect();
        match path[..] {
            ["groups", _, ref figure @ ..] => figure.join("."),
            ["producers", _, ref figure @ ..] => format!("producer.{}", figure.join(".")),
            ["partitions", _, ref figure @ ..] => format!("partition.{}", figure.join(".")),
            _ => self.key(),
        }
    }

    /// The name of the error that it counts.
    fn error(&self) -> Option<&str> {
        match &self.path[..] {
            [.., errors, name] if errors == "errors" => Some(name),
            _ => None,
        }
    }

    pub fn name(&self, language: &Language) -> String {
        let name = self.error().or(language.get(&format!("figure.name.{}", self.figure())));
        name.map_or_else(|| self.figure(), str::to_owned)
    }

    /// An amount of this figure, in its unit.
    pub fn show(&self, amount: u64, language: &Language) -> String {
        let has = |unit| self.figure().split('.').any(|key| key.ends_with(unit));
        let value = match amount {
            0 => Value::Number(0),
            _ if self.figure().starts_with("paused_ms") => {
                Value::PartitionSeconds(Time::from_millis(amount))
            }
            _ if has("_ms") => Value::Duration(Time::from_millis(amount)),
            _ if has("_us") => Value::Latency(Time(amount)),
            _ if has("bytes") => Value::Bytes(amount),
            _ => Value::Number(amount),
        };
        value.show(language).unwrap_or_default()
    }

    /// Such as "at most 25 s".
    pub fn target(&self, language: &Language) -> String {
        let phrase = match (self.min, self.max) {
            (_, Some(0)) => "none",
            (min, max) if min == max => "exactly",
            (None, _) => "at-most",
            (_, None) => "at-least",
            _ => "between",
        };
        let [min, max] = [self.min, self.max].map(|end| self.show(end.unwrap_or(0), language));
        language.fill(&format!("challenge.target.{phrase}"), &[("min", &min), ("max", &max)])
    }

    /// What went wrong, in plain words. A figure without words of its own gives its definition.
    pub fn complaint(&self, outcome: Outcome, language: &Language) -> String {
        let too_few = self.min.is_some_and(|min| outcome.measured < min);
        let side = if too_few { "too-few" } else { "too-many" };
        let figure = self.error().map_or_else(|| self.figure(), |_| "errors".to_owned());
        let keys = [format!("challenge.{side}.{figure}"), format!("figure.meaning.{figure}")];
        let phrase = keys.iter().find_map(|key| language.get(key));
        phrase.unwrap_or_default().to_owned()
    }
}
