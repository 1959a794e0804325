//! The settings that are kept, and their values. A value that does not fit is dropped unseen.

use std::fmt;

use partiscope_sim::assignor::Assignor;
use partiscope_sim::document::parse_duration;
use partiscope_sim::scenario::limits;
use partiscope_sim::scenario::settings::{CONSUMER, Kind};

pub const GROUP: &str = "group.id";
pub const INSTANCE: &str = "group.instance.id";
pub const PROTOCOL: &str = "group.protocol";
pub const SESSION: &str = "session.timeout.ms";
pub const HEARTBEAT: &str = "heartbeat.interval.ms";
pub const POLL_INTERVAL: &str = "max.poll.interval.ms";
pub const POLL_RECORDS: &str = "max.poll.records";
pub const ASSIGNORS: &str = "partition.assignment.strategy";
pub const REMOTE_ASSIGNOR: &str = "group.remote.assignor";
pub const AUTO_COMMIT: &str = "enable.auto.commit";
pub const METADATA_AGE: &str = "metadata.max.age.ms";
/// It is not kept, because an imported scenario has no transactions.
pub const ISOLATION: &str = "isolation.level";
/// Consumers in each process. Like the next, it is no setting of Kafka's.
pub const CONCURRENCY: &str = "concurrency";
/// Processes.
pub const REPLICAS: &str = "replicas";

/// What the broker decides under KIP-848.
pub const CLASSIC_ONLY: [&str; 3] = [SESSION, HEARTBEAT, ASSIGNORS];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Number(u64),
    Bool(bool),
    Word(String),
    List(Vec<&'static str>),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Bool(value) => value.fmt(f),
            Self::Word(word) => f.write_str(word),
            Self::List(names) => f.write_str(&names.join(",")),
        }
    }
}

/// In the order in which they are shown.
pub fn all() -> impl Iterator<Item = &'static str> {
    let modelled =
        CONSUMER.modelled.iter().map(|setting| setting.name).filter(|&name| name != ISOLATION);
    [GROUP].into_iter().chain(modelled).chain([CONCURRENCY, REPLICAS])
}

pub fn kind(setting: &str) -> Kind {
    match setting {
        GROUP => Kind::Name,
        REPLICAS => Kind::Number(0),
        _ => CONSUMER.find(setting).map_or(Kind::Number(1), |known| known.kind),
    }
}

pub fn default(setting: &str) -> Option<Value> {
    parse(setting, CONSUMER.find(setting)?.default)
}

/// The one gate for text that is kept. It lets through no address, URL, pair or sentence.
pub fn name(text: &str) -> Option<String> {
    let allowed = |c: char| c.is_alphanumeric() || "._-".contains(c);
    let fits = text.chars().take(limits::NAME + 1).count() <= limits::NAME;
    (fits && text.chars().all(allowed) && text.chars().any(char::is_alphanumeric))
        .then(|| text.to_owned())
}

pub fn parse(setting: &str, text: &str) -> Option<Value> {
    let text = text.trim();
    let word = text.to_ascii_lowercase();
    let within = |min, number| (min..=Kind::MAX).contains(&number).then_some(Value::Number(number));
    match kind(setting) {
        Kind::Millis(min) => within(min, word.parse().ok().or_else(|| millis(&word))?),
        Kind::Number(min) => within(min, word.parse().ok()?),
        Kind::Bool => match word.as_str() {
            "true" | "yes" | "on" | "1" => Some(Value::Bool(true)),
            "false" | "no" | "off" | "0" => Some(Value::Bool(false)),
            _ => None,
        },
        Kind::Choice(options) => options.contains(&word.as_str()).then_some(Value::Word(word)),
        Kind::Assignors => assignors(&word),
        Kind::OffsetReset => offset_reset(&word).map(Value::Word),
        Kind::Name => name(text).map(Value::Word),
        _ => None,
    }
}

/// Spring's durations: `5s`, or `PT5S`.
fn millis(word: &str) -> Option<u64> {
    let plain = word.strip_prefix('p').map_or(word.to_owned(), |period| period.replace('t', ""));
    Some(parse_duration(&plain).ok()?.millis())
}

fn offset_reset(word: &str) -> Option<String> {
    let meant = match word {
        "earliest" | "smallest" | "beginning" => "earliest",
        "latest" | "largest" | "end" => "latest",
        "none" | "error" => "none",
        _ => {
            let period = word.strip_prefix("by_duration:").filter(|rest| rest.starts_with('p'))?;
            return millis(period).map(|_| format!("by_duration:{}", period.to_ascii_uppercase()));
        }
    };
    Some(meant.to_owned())
}

/// Takes librdkafka's names, Java's classes, and the list as the client logs it.
fn assignors(word: &str) -> Option<Value> {
    let mut names = Vec::new();
    let parts = word.split([',', ' ', '[', ']', '"', '\'']);
    for part in parts.filter(|part| !part.is_empty() && *part != "class") {
        let class = part.trim_start_matches("org.apache.kafka.clients.consumer.");
        let plain = class.trim_end_matches("assignor").replace(['-', '_'], "");
        let mut known = Assignor::ALL.into_iter().map(Assignor::name);
        let name = known.find(|name| name.replace('-', "") == plain)?;
        if !names.contains(&name) {
            names.push(name);
        }
    }
    (!names.is_empty()).then_some(Value::List(names))
}
