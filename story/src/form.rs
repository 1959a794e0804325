//! The sandbox's form: its fields, and what each one reads from a scenario's text and writes to it.

use partiscope_sim::assignor::Assignor;
use partiscope_sim::document::{Error, parse_duration};
use partiscope_sim::scenario::limits;
use partiscope_sim::scenario::settings::{
    BROKER, CLUSTER, CONSUMER, Catalogue, Kind, PRODUCER, TOPIC,
};
use partiscope_sim::time::Time;

use crate::edit::{self, Written};
use crate::incident::next_name;
use crate::text::Language;

/// Kafka refuses these under KIP-848, and the last one under the classic protocol.
const CLASSIC_ONLY: [&str; 3] =
    ["session.timeout.ms", "heartbeat.interval.ms", "partition.assignment.strategy"];
const CONSUMER_ONLY: [&str; 1] = ["group.remote.assignor"];

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Number,
    /// Milliseconds, which may be typed as a duration.
    Millis,
    Text,
    Choice(Vec<&'static str>),
    /// A count, even where the file lists names.
    Members,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// The path of the table that holds it.
    table: Vec<String>,
    pub key: &'static str,
    pub input: Input,
    /// Empty if there is none.
    pub default: &'static str,
    /// A Kafka setting's help, in English.
    setting_help: Option<&'static str>,
}

fn own(table: &[&str], fields: Vec<(&'static str, Input, &'static str)>) -> Vec<Field> {
    let table: Vec<String> = table.iter().map(|&key| key.to_owned()).collect();
    let field = |(key, input, default)| Field {
        table: table.clone(),
        key,
        input,
        default,
        setting_help: None,
    };
    fields.into_iter().map(field).collect()
}

fn switch() -> Input {
    Input::Choice(vec!["true", "false"])
}

fn settings(owner: &[&str], catalogue: &Catalogue) -> Vec<Field> {
    let input = |kind| match kind {
        Kind::Millis(_) | Kind::LongMillis(_) => Input::Millis,
        Kind::Number(_) | Kind::LongNumber | Kind::Ratio => Input::Number,
        Kind::Bool => switch(),
        Kind::Choice(options) => Input::Choice(options.to_vec()),
        Kind::Assignors => Input::Choice(Assignor::ALL.map(Assignor::name).to_vec()),
        Kind::OffsetReset => Input::Choice(vec!["latest", "earliest", "none"]),
        _ => Input::Text,
    };
    let listed = catalogue.modelled.iter().map(|it| (it.name, input(it.kind), it.default));
    let fields = own(&[owner, &["config"]].concat(), listed.collect());
    let with_help = |(field, help)| Field { setting_help: Some(help), ..field };
    fields.into_iter().zip(catalogue.modelled.iter().map(|it| it.help)).map(with_help).collect()
}

pub fn topic(name: &str) -> Vec<Field> {
    own(&["topics", name], vec![("partitions", Input::Number, ""), ("rate", Input::Number, "0")])
}

/// Any of these makes the brokers part of the simulation.
pub fn cluster(topic: &str) -> Vec<Field> {
    let nodes = vec![("brokers", Input::Number, "1"), ("controllers", Input::Number, "3")];
    [own(&["cluster"], nodes), own(&["topics", topic], vec![("replicas", Input::Number, "1")])]
        .concat()
}

pub fn topic_settings(name: &str) -> Vec<Field> {
    settings(&["topics", name], &TOPIC)
}

pub fn producer(name: &str) -> Vec<Field> {
    let table = ["producers", name];
    [own(&table, vec![("rate", Input::Number, "0")]), settings(&table, &PRODUCER)].concat()
}

pub fn group(name: &str) -> Vec<Field> {
    let fields = vec![
        ("members", Input::Members, "0"),
        ("process", Input::Text, "1ms"),
        ("on_revoke", Input::Text, "0ms"),
        ("on_assign", Input::Text, "0ms"),
        ("static", switch(), "false"),
    ];
    own(&["groups", name], fields)
}

pub fn consumer_settings(group: &str) -> Vec<Field> {
    settings(&["groups", group], &CONSUMER)
}

pub fn broker_settings() -> Vec<Field> {
    [settings(&["cluster"], &BROKER), settings(&["cluster"], &CLUSTER)].concat()
}

pub fn run() -> Vec<Field> {
    let fields = vec![
        ("title", Input::Text, ""),
        ("duration", Input::Text, ""),
        ("latency", Input::Text, "1ms"),
        ("seed", Input::Number, "1"),
    ];
    own(&[], fields)
}

impl Field {
    pub fn is_setting(&self) -> bool {
        self.setting_help.is_some()
    }

    /// A setting goes by Kafka's name in every language.
    pub fn label(&self, language: &Language) -> String {
        match self.setting_help {
            Some(_) => self.key.to_owned(),
            None => language.say(&format!("form.label.{}", self.key)),
        }
    }

    /// English has no phrases for settings, because the catalogue is written in it.
    pub fn help(&self, language: &Language) -> String {
        match self.setting_help {
            Some(help) => {
                // A name such as `compression.type` means something else to each owner.
                let particular = language.get(&format!("setting.{}.{}", self.table[0], self.key));
                particular
                    .or(language.get(&format!("setting.{}", self.key)))
                    .unwrap_or(help)
                    .to_owned()
            }
            None => language.say(&format!("form.help.{}", self.key)),
        }
    }

    pub fn keys(&self) -> Vec<&str> {
        self.table.iter().map(String::as_str).chain([self.key]).collect()
    }

    /// Empty if the file does not set it. `variant` is `None` for all of them.
    pub fn read(&self, written: &Written, variant: Option<&str>) -> String {
        let values = written.get(variant, &self.keys()).unwrap_or_default();
        match self.input {
            Input::Members if written.is_list(variant, &self.keys()) => values.len().to_string(),
            _ => values.join(","),
        }
    }

    /// The time that a number of milliseconds stands for.
    pub fn as_time(&self, value: &str) -> Option<Time> {
        let millis: u64 = value.parse().ok().filter(|_| self.input == Input::Millis)?;
        millis.checked_mul(1_000).map(Time)
    }

    /// Writes what was typed into the text. Nothing brings back the default.
    pub fn write(&self, text: &str, variant: Option<&str>, typed: &str) -> Result<String, Error> {
        let layer = variant.map_or(Vec::new(), |name| vec!["variants", name]);
        let table: Vec<&str> = self.table.iter().map(String::as_str).collect();
        let path = |key| edit::path(&[&layer[..], &table, &[key]].concat());
        let mut text = match typed.trim() {
            "" => edit::unset(text, &path(self.key))?,
            typed => edit::set(text, &path(self.key), &self.toml(text, variant, typed)?)?,
        };
        if self.key == "group.protocol" {
            let refused: &[_] = if typed == "consumer" { &CLASSIC_ONLY } else { &CONSUMER_ONLY };
            for key in refused {
                text = edit::unset(&text, &path(key))?;
            }
        }
        Ok(text)
    }

    /// What is no number is passed on as text, so that the scenario reader says what is wrong.
    fn toml(&self, text: &str, variant: Option<&str>, typed: &str) -> Result<String, Error> {
        let number = number(typed);
        let value = match self.input {
            Input::Number => number,
            Input::Millis => {
                number.or_else(|| Some(parse_duration(typed).ok()?.millis().to_string()))
            }
            Input::Choice(_) => {
                typed.parse::<bool>().ok().map(|value| value.to_string()).or(number)
            }
            Input::Text => None,
            Input::Members => {
                let written = Written::new(text)?;
                let names = written.get(variant, &self.keys());
                let names = names.filter(|_| written.is_list(variant, &self.keys()));
                let count = number.as_ref().and_then(|count| count.parse().ok());
                match (names, count) {
                    (Some(names), Some(count @ ..=limits::MEMBERS)) => Some(resized(names, count)),
                    _ => number,
                }
            }
        };
        Ok(value.unwrap_or_else(|| edit::quote(typed)))
    }
}

/// A TOML number. A comma may only stand between thousands, since "1,5" could mean 1.5.
fn number(typed: &str) -> Option<String> {
    let (whole, fraction) = typed.split_once('.').unwrap_or((typed, ""));
    let grouped = whole.split(',').skip(1).all(|thousands| thousands.len() == 3);
    let whole: i64 = whole.replace([',', '_'], "").parse().ok().filter(|_| grouped)?;
    match fraction {
        "" => Some(whole.to_string()),
        _ if typed.starts_with('-') => None,
        _ => fraction.bytes().all(|c| c.is_ascii_digit()).then(|| format!("{whole}.{fraction}")),
    }
}

/// Keeps the names that are there, because actions refer to them.
fn resized(mut names: Vec<String>, count: usize) -> String {
    names.truncate(count);
    while names.len() < count {
        names.push(next_name(&names));
    }
    format!("[{}]", names.iter().map(|name| edit::quote(name)).collect::<Vec<_>>().join(", "))
}
