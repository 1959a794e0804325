//! The types of Kafka's settings. Each reads a TOML value, or the string that Kafka would accept.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::SettingValue;
use crate::FULL;
use crate::assignor::{Assignor, ServerAssignor};
use crate::document::{Error, Item, Value, parse_duration};
use crate::scenario::limits;
use crate::time::Time;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Milliseconds, from this many to [`Kind::MAX`].
    Millis(u64),
    /// From this many to [`Kind::MAX`].
    Number(u64),
    /// The same as Java's `long`, where -1 is [`UNLIMITED`] if 0 is allowed.
    LongMillis(u64),
    LongNumber,
    /// From 0 to 1, read in thousandths.
    Ratio,
    Bool,
    Choice(&'static [&'static str]),
    Assignors,
    ServerAssignors,
    OffsetReset,
    Name,
    /// Not checked.
    Text,
    /// Kafka refuses it under either group protocol.
    Refused,
}

/// A time or a number that has no limit.
pub const UNLIMITED: u64 = u64::MAX;

/// In the order of [`Assignor::ALL`].
const ASSIGNOR_CLASSES: [&str; 4] =
    ["RangeAssignor", "RoundRobinAssignor", "StickyAssignor", "CooperativeStickyAssignor"];
const CLIENT_PACKAGE: &str = "org.apache.kafka.clients.consumer.";
/// In the order of [`ServerAssignor::ALL`].
const SERVER_CLASSES: [&str; 2] = ["UniformAssignor", "RangeAssignor"];
const SERVER_PACKAGE: &str = "org.apache.kafka.coordinator.group.assignor.";

impl Assignor {
    /// As a Java client's properties spell it.
    pub fn class_name(self) -> String {
        format!("{CLIENT_PACKAGE}{}", ASSIGNOR_CLASSES[self as usize])
    }
}

impl Kind {
    /// Java's `int`.
    pub const MAX: u64 = i32::MAX as u64;

    pub(super) fn read(self, item: &Item) -> Result<SettingValue, Error> {
        let word = item.text().unwrap_or_default().to_ascii_lowercase();
        Ok(match self {
            Self::Millis(min) => SettingValue::Time(Time::from_millis(number(item, min)?)),
            Self::Number(min) => SettingValue::Number(number(item, min)?),
            Self::LongMillis(_) | Self::LongNumber | Self::Ratio if !FULL => {
                SettingValue::Bool(false)
            }
            Self::LongMillis(min) => SettingValue::Time(Time::from_millis(1) * long(item, min)?),
            Self::LongNumber => SettingValue::Number(long(item, 0)?),
            Self::Ratio => SettingValue::Number(unquoted(item).thousandths(1)?),
            Self::Bool => SettingValue::Bool(word.parse().or_else(|_| item.bool())?),
            Self::Choice(options) => {
                SettingValue::Names(vec![choice(item, &spelling(item, word), options)?.into()])
            }
            Self::Assignors => assignors(
                item,
                &Assignor::ALL.map(Assignor::name),
                CLIENT_PACKAGE,
                &ASSIGNOR_CLASSES,
            )?,
            Self::ServerAssignors => {
                let names = ServerAssignor::ALL.map(ServerAssignor::name);
                assignors(item, &names, SERVER_PACKAGE, &SERVER_CLASSES)?
            }
            Self::OffsetReset => offset_reset(item, &word)?,
            Self::Name => SettingValue::Names(vec![limits::name(item, item.text()?)?.into()]),
            Self::Text => SettingValue::Names(Vec::new()),
            Self::Refused => {
                let key = &item.key;
                return Err(item.error(format!("Kafka refuses `{key}` in a consumer group")));
            }
        })
    }
}

/// Kafka takes a number as text too.
fn unquoted(item: &Item) -> Item {
    let number = item.text().ok().and_then(|text| Item::parse(&item.key, text).ok());
    let number = number.filter(|it| matches!(it.value, Value::Integer(_) | Value::Decimal(_)));
    number.map_or_else(|| item.clone(), |number| item.with(number.value))
}

fn number(item: &Item, min: u64) -> Result<u64, Error> {
    match item.text().map(str::parse) {
        Ok(Ok(number)) => item.with(Value::Integer(number)).number(min..=Kind::MAX),
        _ => item.number(min..=Kind::MAX),
    }
}

fn long(item: &Item, min: u64) -> Result<u64, Error> {
    match unquoted(item) {
        Item { value: Value::Integer(-1), .. } if min == 0 => Ok(UNLIMITED),
        item => item.number(min..=i64::MAX as u64),
    }
}

/// The one way in which the catalogues spell a choice that Kafka takes in several.
fn spelling(item: &Item, word: String) -> String {
    let word = match &item.value {
        _ if !FULL => return word,
        Value::Integer(number) => format!("{number}"),
        Value::List(_) => item.texts().unwrap_or_default().join(","),
        _ => word.replace(' ', ""),
    };
    match (item.key.as_str(), word.as_str()) {
        ("acks", "-1") => "all".into(),
        (_, "delete,compact") => "compact,delete".into(),
        _ => word,
    }
}

fn choice(item: &Item, word: &str, options: &[&'static str]) -> Result<&'static str, Error> {
    let place = options.iter().position(|&option| option == word);
    Ok(options[place.map_or_else(|| item.choice(options), Ok)?])
}

/// A word, or the time of `by_duration`, which Kafka takes in ISO 8601.
fn offset_reset(item: &Item, word: &str) -> Result<SettingValue, Error> {
    let Some(period) = word.strip_prefix("by_duration:") else {
        let options = ["latest", "earliest", "none", "by_duration:PT5M"];
        return Ok(SettingValue::Names(vec![choice(item, word, &options)?.into()]));
    };
    let parts = period.strip_prefix('p').map(|rest| rest.split_once('t').unwrap_or((rest, "")));
    let days_only = |days: &str| {
        days.is_empty() || days.strip_suffix('d').is_some_and(|n| n.parse::<u32>().is_ok())
    };
    let parts = parts.filter(|(days, _)| days_only(days));
    let time = parts.and_then(|(days, time)| parse_duration(&[days, time].concat()).ok());
    time.map(SettingValue::Time)
        .ok_or_else(|| item.must_be("a period such as \"by_duration:PT5M\""))
}

fn assignors(
    item: &Item,
    names: &[&'static str],
    package: &str,
    classes: &[&str],
) -> Result<SettingValue, Error> {
    let listed = match &item.value {
        Value::List(items) => items.clone(),
        Value::Text(text) => {
            text.split(',').map(|name| item.with(Value::Text(name.into()))).collect()
        }
        _ => Vec::new(),
    };
    let mut assignors = Vec::new();
    for entry in &listed {
        let class = entry.text()?.trim_start_matches(package);
        let place = classes.iter().position(|&known| known == class);
        let name = String::from(names[place.map_or_else(|| entry.choice(names), Ok)?]);
        if !assignors.contains(&name) {
            assignors.push(name);
        }
    }
    if assignors.is_empty() {
        Err(item.must_be("one assignor or more"))
    } else {
        Ok(SettingValue::Names(assignors))
    }
}
