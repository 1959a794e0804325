//! Reads the keys that describe the user's code around a consumer.

use alloc::format;
use alloc::vec::Vec;

use super::{
    Application, CommitStyle, ErrorPolicy, GiveUp, OnThrow, Retry, Source, Topic, Workers, limits,
    topics,
};
use crate::document::{Error, Item, Table, each};
use crate::partition::TopicIndex;
use crate::sort;
use crate::time::Time;

pub(super) const KEYS: [&str; 16] = [
    "subscribe",
    "assign",
    "process",
    "on_revoke",
    "on_assign",
    "commit",
    "commit_on_revoke",
    "workers",
    "queue",
    "downstream",
    "on_error",
    "max_retries",
    "retry_delay",
    "give_up",
    "retry_topic",
    "dead_letter_topic",
];

const ON_ERROR: [&str; 7] =
    ["exit", "drop", "park", "dead-letter", "resubscribe", "reopen", "resend"];
const GIVE_UP: &[&str] = ON_ERROR.split_at(4).0;

/// A member's own table, if it has one, and then its group's.
#[derive(Clone, Copy)]
pub(super) struct Levels<'a>(pub &'a [&'a Table]);

impl<'a> Levels<'a> {
    pub fn get(self, key: &str) -> Option<&'a Item> {
        self.0.iter().find_map(|table| table.get(key))
    }

    fn duration(self, key: &str, default: Time) -> Result<Time, Error> {
        self.get(key).map_or(Ok(default), limits::duration)
    }

    fn topic(self, key: &str, topics: &[Topic]) -> Result<Option<TopicIndex>, Error> {
        self.get(key).map(|name| topics::find(topics, name)).transpose()
    }
}

pub(super) fn read(levels: Levels, topics: &[Topic]) -> Result<Application, Error> {
    let commit = levels.get("commit").map_or(Ok(0), |c| c.choice(&["sync", "async", "before"]))?;
    let dead_letters = levels.topic("dead_letter_topic", topics)?;
    let (workers, share) = (workers(levels)?, share(levels)?);
    let downstream =
        levels.get("downstream").map(|rate| rate.thousandths(limits::RATE)).transpose()?;
    let error_levels = if share.is_some() { Levels(&[]) } else { levels };
    Ok(Application {
        source: source(levels, topics, dead_letters)?,
        process: levels.duration("process", Time::from_millis(1))?,
        on_revoke: levels.duration("on_revoke", Time::ZERO)?,
        on_assign: levels.duration("on_assign", Time::ZERO)?,
        commit: [CommitStyle::Sync, CommitStyle::Async, CommitStyle::Before][commit],
        commit_on_revoke: levels.get("commit_on_revoke").map_or(Ok(false), Item::bool)?,
        workers,
        downstream: downstream.filter(|&rate| rate > 0),
        on_error: error_policy(error_levels, topics, dead_letters, workers.is_some())?,
        share,
    })
}

fn share(levels: Levels) -> Result<Option<OnThrow>, Error> {
    if levels.get("type").map_or(Ok(0), |kind| kind.choice(&["consumer", "share"]))? == 0 {
        return Ok(None);
    }
    let applies = |key: &&str| ["subscribe", "process", "downstream", "on_error"].contains(key);
    let others = KEYS.into_iter().filter(|key| !applies(key));
    if let Some(stray) = others.chain(["static"]).find_map(|key| levels.get(key)) {
        return Err(stray.error(format!("`{}` does not apply to a share group", stray.key)));
    }
    let verdict = levels.get("on_error").map_or(Ok(0), |it| it.choice(&["release", "reject"]))?;
    Ok(Some([OnThrow::Release, OnThrow::Reject][verdict]))
}

fn workers(levels: Levels) -> Result<Option<Workers>, Error> {
    let number =
        |key, default| levels.get(key).map_or(Ok(default), |item| item.number(0..=limits::POOL));
    let (threads, queue) = (number("workers", 0)?, number("queue", 10_000)?);
    Ok((threads > 0).then_some(Workers { threads, queue }))
}

fn source(
    levels: Levels,
    topics: &[Topic],
    dead_letters: Option<TopicIndex>,
) -> Result<Source, Error> {
    for table in levels.0 {
        // An empty list counts as unset, which is how a variant switches from one to the other.
        match (table.list("subscribe")?, table.list("assign")?) {
            ([], []) => {}
            (names, []) => {
                let found = each(names, |name| topics::find(topics, name))?;
                return Ok(Source::Subscribe(sort::distinct(found)));
            }
            ([], names) => {
                let count = |topic: TopicIndex| topics[topic].partitions;
                let found = each(names, |name| topics::find_partition(topics, name, &count))?;
                return Ok(Source::Assign(sort::distinct(found)));
            }
            (_, [first, ..]) => {
                return Err(first.error("a consumer cannot both `subscribe` and `assign`"));
            }
        }
    }
    if let Some(empty) = levels.get("subscribe") {
        return Err(empty.must_be("one topic or more"));
    }
    let all: Vec<_> = (0..topics.len()).filter(|&topic| Some(topic) != dead_letters).collect();
    if all.is_empty() {
        let message = format!("{} has no topic to read: add one to `topics`", levels.0[0].name);
        return Err(Error::new(levels.0[0].line, message));
    }
    Ok(Source::Subscribe(all))
}

fn error_policy(
    levels: Levels,
    topics: &[Topic],
    dead_letters: Option<TopicIndex>,
    pooled: bool,
) -> Result<ErrorPolicy, Error> {
    // What a worker throws never reaches the thread that owns the consumer.
    for item in ["on_error", "give_up"].into_iter().filter_map(|key| levels.get(key)) {
        if pooled && matches!(item.text(), Ok("exit" | "resubscribe" | "reopen")) {
            return Err(
                item.must_be("a reaction that leaves the consumer alone when there are `workers`")
            );
        }
    }
    let ending = |item: &Item| {
        Ok(match GIVE_UP[item.choice(GIVE_UP)?] {
            "exit" => GiveUp::Exit,
            "drop" => GiveUp::Drop,
            "park" => GiveUp::Park,
            _ => match dead_letters {
                Some(topic) => GiveUp::DeadLetter { topic },
                None => return Err(item.error("\"dead-letter\" needs a `dead_letter_topic`")),
            },
        })
    };
    let at_cap = levels.get("give_up").map(ending).transpose()?;
    let topic = levels.topic("retry_topic", topics)?;
    let (retry, give_up) = match levels.get("on_error") {
        None => (None, if pooled { GiveUp::Drop } else { GiveUp::Exit }),
        Some(item) => match ON_ERROR[item.choice(&ON_ERROR)?] {
            "resubscribe" => (Some(Retry::Resubscribe), at_cap.unwrap_or(GiveUp::Exit)),
            "reopen" => (Some(Retry::Reopen), at_cap.unwrap_or(GiveUp::Exit)),
            "resend" => (Some(Retry::Resend { topic }), at_cap.unwrap_or(GiveUp::Drop)),
            _ => (None, ending(item)?),
        },
    };
    let cap = levels.get("max_retries").map(|cap| cap.number(0..=limits::COUNT)).transpose()?;
    Ok(ErrorPolicy {
        retry,
        max_retries: cap.map(|cap| cap as u32),
        retry_delay: levels.duration("retry_delay", Time::from_secs(1))?,
        give_up,
    })
}
