//! Reads `[topics]`, and finds topics and partitions by name.

use alloc::format;
use alloc::vec::Vec;

use super::{Skew, Topic, cluster, limits};
use crate::FULL;
use crate::document::{Error, Item, Table, suggest};
use crate::partition::{Partition, TopicIndex};

pub(super) fn read(items: &[Item]) -> Result<Vec<Topic>, Error> {
    let mut topics = Vec::new();
    let mut total = 0;
    for item in items {
        limits::at_most(item, topics.len() + 1, limits::TOPICS, "topics")?;
        let table = item.table()?;
        let own = ["partitions", "rate", "hot_share", "hot_key"];
        table.allow_only(&[&own[..], if FULL { &cluster::TOPIC_KEYS } else { &[] }].concat())?;
        let count = table.require("partitions")?;
        let partitions = partition_count(count)?;
        total += partitions as usize;
        limits::at_most(count, total, limits::PARTITIONS, "partitions")?;
        let rate = table.optional("rate", |rate| rate.thousandths(limits::RATE))?;
        let topic = Topic {
            name: limits::name(item, &item.key)?.into(),
            partitions,
            records_per_kilosecond: rate.unwrap_or(0),
            skew: skew(table)?,
        };
        topics.insert(topics.partition_point(|other: &Topic| other.name < topic.name), topic);
    }
    Ok(topics)
}

fn skew(topic: &Table) -> Result<Option<Skew>, Error> {
    let key = topic.optional("hot_key", Item::text)?.map(Into::into);
    if key.is_none() && topic.get("hot_share").is_none() {
        return Ok(None);
    }
    let thousandths = topic.require("hot_share")?.thousandths(1)?;
    Ok((thousandths > 0).then_some(Skew { thousandths, key }))
}

pub(super) fn partition_count(item: &Item) -> Result<u32, Error> {
    Ok(item.number(1..=limits::PARTITIONS as u64)? as u32)
}

/// The topic that `item` names.
pub(super) fn find(topics: &[Topic], item: &Item) -> Result<TopicIndex, Error> {
    find_name(topics, item, item.text()?)
}

fn find_name(topics: &[Topic], item: &Item, name: &str) -> Result<TopicIndex, Error> {
    topics.binary_search_by(|topic| topic.name.as_str().cmp(name)).map_err(|_| {
        let names: Vec<&str> = topics.iter().map(|topic| topic.name.as_str()).collect();
        item.error(format!("there is no topic `{name}`{}", suggest(name, &names)))
    })
}

/// The partition that `item` names, where each topic has as many as `count` says.
pub(crate) fn find_partition(
    topics: &[Topic],
    item: &Item,
    count: &dyn Fn(TopicIndex) -> u32,
) -> Result<Partition, Error> {
    let parts = item.text()?.rsplit_once('-');
    let Some((name, Ok(number))) = parts.map(|(name, number)| (name, number.parse())) else {
        return Err(item.must_be("a list of partitions such as \"orders-0\""));
    };
    let topic = find_name(topics, item, name)?;
    check_exists(item, name, number, count(topic))?;
    Ok(Partition { topic, number })
}

pub(super) fn check_exists(item: &Item, topic: &str, number: u32, count: u32) -> Result<(), Error> {
    if number < count {
        return Ok(());
    }
    let last = count - 1;
    Err(item
        .error(format!("there is no `{topic}-{number}`: the last partition is `{topic}-{last}`")))
}
