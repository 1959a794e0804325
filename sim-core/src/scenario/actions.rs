//! Reads `[[actions]]` as they are written. `schedule` spells them out.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::cluster::{self, ClusterDeed};
use super::roster::Roster;
use super::settings::{self, Settings};
use super::{Fault, KeyedRecord, Produce, Records, Reposition, Target, Topic, limits, topics};
use crate::FULL;
use crate::document::{Error, Item, Table, Value, each, format_duration, suggest};
use crate::partition::TopicIndex;
use crate::time::Time;

/// Each verb, and the keys that may go with it.
const VERBS: [(&str, &[&str]); 12] = [
    ("start", &["for"]),
    ("stop", &["for"]),
    ("crash", &["for"]),
    ("stall", &["for"]),
    ("freeze", &["for"]),
    ("isolate", &["for", "from"]),
    ("roll", &["down", "gap", "config", "batch", "surge", "new_names"]),
    ("grow", &["partitions"]),
    ("produce", &["count", "records", "partition", "fails"]),
    ("rate", &["to", "for"]),
    ("seek", &["to", "by", "topic", "partition"]),
    ("reset", &["to", "by", "topic", "partition"]),
];

pub(super) struct Written<'a> {
    pub at: Time,
    pub table: &'a Table,
    /// The verb's key, whose value names the member, group or topic.
    pub target: &'a Item,
    pub deed: Deed,
}

pub(super) enum Deed {
    Member { change: Change, lasts: Option<Time> },
    Roll(Roll),
    Grow { topic: TopicIndex, partitions: u32 },
    Produce(Produce),
    Rate { topic: TopicIndex, to: u64, lasts: Option<Time> },
    Seek(Reposition),
    Reset(Reposition),
    Cluster(ClusterDeed),
}

/// What the rest of the file says.
pub(super) struct Context<'a> {
    pub duration: Time,
    pub topics: &'a [Topic],
    pub roster: &'a Roster,
}

/// What happens to one member.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    Start,
    Stop,
    Crash,
    Begin(Fault),
    End(Fault),
}

impl Change {
    pub fn opposite(self) -> Self {
        match self {
            Self::Start => Self::Stop,
            Self::Stop | Self::Crash => Self::Start,
            Self::Begin(fault) => Self::End(fault),
            Self::End(fault) => Self::Begin(fault),
        }
    }
}

pub(super) struct Roll {
    pub down: Time,
    pub gap: Time,
    pub config: Settings,
    pub batch: usize,
    pub surge: bool,
    pub new_names: bool,
}

pub(super) fn read<'a>(
    items: &'a [Item],
    &Context { duration, topics, roster }: &Context,
    mut cluster: Option<&mut cluster::Reader<'a>>,
    ignored: &mut Vec<String>,
) -> Result<Vec<Written<'a>>, Error> {
    let mut ids = BTreeSet::new();
    let mut written = Vec::new();
    for item in items {
        let table = item.table()?;
        let (target, keys) = verb(table)?;
        let cluster = cluster.as_mut().filter(|cluster| FULL && cluster.claims(target, roster));
        if cluster.is_none() {
            table.allow_only(&[&["at", "id", &target.key], keys].concat())?;
        }
        if let Some(id) = table.get("id")
            && !ids.insert(id.text()?)
        {
            return Err(id.error(format!("another action has the id `{}`", id.text()?)));
        }
        let Some(time) = table.get("at") else {
            return Err(item.error("an action needs `at`, such as at = \"10s\""));
        };
        let at = time.duration()?;
        if at > duration {
            let end = format_duration(duration);
            return Err(time.must_be(&format!("within the scenario's `duration` of {end}")));
        }
        let deed = match cluster {
            Some(cluster) => Deed::Cluster(cluster.read_action(table, target)?),
            None => deed(table, target, topics, ignored)?,
        };
        written.push(Written { at, table, target, deed });
    }
    Ok(written)
}

/// Finds the one verb, and the keys that go with it.
fn verb(action: &Table) -> Result<(&Item, &'static [&'static str]), Error> {
    let others = if FULL { &cluster::VERBS[..] } else { &[] };
    let others = others.iter().filter(|other| VERBS.iter().all(|own| own.0 != other.0));
    let all: Vec<_> = VERBS.iter().chain(others).collect();
    let mut found = all.iter().filter_map(|(verb, keys)| Some((action.get(verb)?, *keys)));
    let verbs: Vec<&str> = all.iter().map(|(verb, _)| *verb).collect();
    match (found.next(), found.next()) {
        (Some(found), None) => Ok(found),
        (Some((first, _)), Some((second, _))) => Err(second.error(format!(
            "an action has one verb, and this has `{}` and `{}`",
            first.key, second.key
        ))),
        (None, _) => {
            let options: Vec<&str> = all.iter().flat_map(|(_, keys)| *keys).copied().collect();
            let stray =
                action.keys().find(|key| !options.contains(key) && !["at", "id"].contains(key));
            let advice = suggest(stray.unwrap_or_default(), &verbs);
            Err(match stray.and_then(|key| action.get(key)) {
                Some(stray) => stray.error(format!("`{}` is not a verb{advice}", stray.key)),
                None => Error::new(action.line, format!("an action needs a verb{advice}")),
            })
        }
    }
}

fn deed(
    action: &Table,
    target: &Item,
    topics: &[Topic],
    ignored: &mut Vec<String>,
) -> Result<Deed, Error> {
    let change = match target.key.as_str() {
        "roll" => return roll(action, ignored).map(Deed::Roll),
        "produce" => return produce(action, topics::find(topics, target)?).map(Deed::Produce),
        "grow" => {
            let topic = topics::find(topics, target)?;
            let partitions = topics::partition_count(action.require("partitions")?)?;
            return Ok(Deed::Grow { topic, partitions });
        }
        "rate" => {
            let to = action.require("to")?.thousandths(limits::RATE)?;
            let lasts = action.optional("for", limits::duration)?;
            return Ok(Deed::Rate { topic: topics::find(topics, target)?, to, lasts });
        }
        "seek" => return reposition(action, topics).map(Deed::Seek),
        "reset" => return reposition(action, topics).map(Deed::Reset),
        "start" => Change::Start,
        "stop" => Change::Stop,
        "crash" => Change::Crash,
        "stall" => Change::Begin(Fault::Stall),
        "freeze" => Change::Begin(Fault::Freeze),
        _ => Change::Begin(Fault::Isolate),
    };
    // A member talks to the cluster alone, so "cluster" cuts it off from everything.
    action.optional("from", |from| from.choice(&["cluster", "everyone"]))?;
    Ok(Deed::Member { change, lasts: action.optional("for", limits::duration)? })
}

fn roll(action: &Table, ignored: &mut Vec<String>) -> Result<Roll, Error> {
    let batch = action.optional("batch", |batch| batch.number(1..=limits::MEMBERS as u64))?;
    Ok(Roll {
        down: action.optional("down", limits::duration)?.unwrap_or_default(),
        gap: action.optional("gap", limits::duration)?.unwrap_or_default(),
        config: settings::CONSUMER.read(action, ignored)?,
        batch: batch.unwrap_or(1) as usize,
        surge: action.optional("surge", Item::bool)?.unwrap_or(false),
        new_names: action.optional("new_names", Item::bool)?.unwrap_or(false),
    })
}

pub(super) fn records(action: &Table) -> Result<Records, Error> {
    match (action.get("count"), action.get("records")) {
        (Some(count), None) => Ok(Records::Count(count.number(0..=limits::COUNT)?)),
        (None, Some(list)) => Ok(Records::Keyed(each(list.list()?, keyed_record)?)),
        _ => Err(Error::new(action.line, "this action needs either `count` or `records`")),
    }
}

pub(super) fn partition_number(action: &Table) -> Result<Option<u32>, Error> {
    action.optional("partition", |item| Ok(item.number(0..=u32::MAX.into())? as u32))
}

fn produce(action: &Table, topic: TopicIndex) -> Result<Produce, Error> {
    let records = records(action)?;
    let partition = partition_number(action)?;
    let fails = action.optional("fails", |fails| match &fails.value {
        Value::Integer(_) => Ok(fails.number(0..=limits::COUNT)? as u32),
        _ if fails.text() == Ok("always") => Ok(u32::MAX),
        _ => Err(fails.must_be("a count of attempts or \"always\"")),
    })?;
    Ok(Produce { topic, partition, records, fails: fails.unwrap_or(0) })
}

fn reposition(action: &Table, topics: &[Topic]) -> Result<Reposition, Error> {
    let to = match (action.get("to"), action.get("by")) {
        (Some(to), None) => match (&to.value, to.text()) {
            (Value::Integer(_), _) => Target::Offset(to.number(0..=u64::MAX)?),
            (_, Ok("earliest")) => Target::Earliest,
            (_, Ok("latest")) => Target::Latest,
            _ => Target::Time(limits::duration(to).map_err(|_| {
                to.must_be("\"earliest\", \"latest\", an offset, or a time such as \"30s\"")
            })?),
        },
        (None, Some(&Item { value: Value::Integer(records), .. })) => Target::Shift(records),
        (None, Some(by)) => return Err(by.must_be("a whole number of records, such as -100")),
        _ => return Err(Error::new(action.line, "this action needs either `to` or `by`")),
    };
    let partition = partition_number(action)?;
    let topic = match partition {
        Some(_) => Some(topics::find(topics, action.require("topic")?)?),
        None => action.optional("topic", |name| topics::find(topics, name))?,
    };
    Ok(Reposition { topic, partition, to })
}

fn keyed_record(item: &Item) -> Result<KeyedRecord, Error> {
    let Some((key, value)) = item.text()?.split_once('=') else {
        return Err(item.must_be("a list of records such as \"key=value\""));
    };
    let value = Some(value.trim()).filter(|&value| value != "null");
    Ok(KeyedRecord { key: key.trim().into(), value: value.map(String::from) })
}
