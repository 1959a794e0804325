//! Reads `[producers]`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{CLIENT_KEYS, Producer, record_bytes};
use crate::document::{Error, Item, Value};
use crate::scenario::roster::Roster;
use crate::scenario::{Topic, limits, settings, topics};
use crate::time::Time;

const KEYS: [&str; 10] = [
    "topic",
    "rate",
    "record_bytes",
    "keys",
    "blocking",
    "resend",
    "commit_every",
    "ratio",
    "client_id",
    "config",
];

pub(super) fn read(
    items: &[Item],
    topics: &[Topic],
    roster: &Roster,
    ignored: &mut Vec<String>,
) -> Result<Vec<Producer>, Error> {
    let mut producers = Vec::new();
    for item in items {
        limits::at_most(item, producers.len() + 1, limits::PRODUCERS, "producers")?;
        let name = limits::name(item, &item.key)?;
        if roster.has_member(name) || super::actions::numbered(name).is_some() {
            return Err(item.error(format!("`{name}` already names a member or a node")));
        }
        producers.push(producer(item, topics, ignored)?);
    }
    Ok(producers)
}

fn producer(item: &Item, topics: &[Topic], ignored: &mut Vec<String>) -> Result<Producer, Error> {
    let table = item.table()?;
    table.allow_only(&[&KEYS[..], &CLIENT_KEYS].concat())?;
    let settings = settings::PRODUCER.defaults()?.with(&settings::PRODUCER.read(table, ignored)?);
    let config = settings.producer_config()?;
    let every = |item| limits::duration_within(item, Time::from_millis(1), limits::DURATION);
    let commit_every = table.optional("commit_every", every)?;
    if commit_every.is_some() && config.transactions.is_none() {
        return Err(table
            .require("commit_every")?
            .error("`commit_every` needs a `transactional.id`"));
    }
    let rate = table.optional("rate", |rate| rate.thousandths(limits::PRODUCER_RATE))?;
    Ok(Producer {
        name: item.key.clone(),
        topic: topics::find(topics, table.require("topic")?)?,
        records_per_kilosecond: rate.unwrap_or(0),
        record_bytes: record_bytes(table)?,
        keys: table.optional("keys", keys)?.unwrap_or_default(),
        blocking: table.optional("blocking", Item::bool)?.unwrap_or(false),
        resend: table.optional("resend", Item::bool)?.unwrap_or(false),
        commit_every,
        ratio: table.optional("ratio", |ratio| ratio.thousandths(1))?,
        properties: settings.properties(),
        config,
    })
}

/// Names, or a count: 3 gives K1 to K3.
fn keys(item: &Item) -> Result<Vec<String>, Error> {
    if let Value::Integer(_) = item.value {
        return Ok((1..=item.number(0..=limits::KEYS)?).map(|nth| format!("K{nth}")).collect());
    }
    let keys = item.texts()?;
    let longest = keys.iter().map(|key| key.chars().count()).max().unwrap_or(0);
    limits::at_most(item, longest, limits::NAME, "characters in a key")?;
    Ok(keys.into_iter().map(String::from).collect())
}
