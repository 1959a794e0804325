//! How large a scenario may be. Within these, every count and time fits its integer.

use alloc::format;

use crate::document::{Error, Item, Thousands, format_duration};
use crate::time::Time;

pub const VARIANTS: usize = 32;
/// Each variant after the first repeats all the values outside `[variants]`.
pub const REPEATED_VALUES: usize = 200_000;
pub const TOPICS: usize = 1_000;
/// Over all topics, after every `grow`.
pub const PARTITIONS: usize = 50_000;
pub const GROUPS: usize = 100;
/// Names, over all groups.
pub const MEMBERS: usize = 5_000;
/// Those that are added included.
pub const BROKERS: usize = 100;
pub const CONTROLLERS: usize = 9;
pub const PRODUCERS: usize = 100;
pub const LISTENERS: usize = 10;
/// ACLs, quotas or super users.
pub const RULES: usize = 1_000;
/// Records a second, from one producer.
pub const PRODUCER_RATE: u64 = 1_000_000;
pub const RECORD_BYTES: u64 = 100_000_000;
/// A producer's `keys`, given as a count.
pub const KEYS: u64 = 10_000;
/// Over all partitions, after every `grow`.
pub const REPLICAS: usize = 150_000;
/// With every `roll` and `for` spelled out.
pub const ACTIONS: usize = 50_000;
/// Any duration.
pub const DURATION: Time = Time::from_secs(30 * 24 * 60 * 60);
pub const LATENCY: Time = Time::from_secs(10);
/// `process` times `max.poll.records`: 1,000 years.
pub const BATCH: Time = Time::from_secs(1_000 * 365 * 24 * 60 * 60);
/// Records a second, in one topic.
pub const RATE: u64 = 10_000_000;
/// Records in one `produce`.
pub const COUNT: u64 = 1_000_000_000;
/// Threads in a worker pool, or records in its queue.
pub const POOL: u64 = 1_000_000;
/// Characters in a name, as for Kafka's topics.
pub const NAME: usize = 249;
/// Estimated steps of work in one variant.
pub const WORK: u64 = 100_000_000;

/// Refuses `count` of `what` if that is more than `limit`.
pub(super) fn at_most(item: &Item, count: usize, limit: usize, what: &str) -> Result<(), Error> {
    if count <= limit {
        return Ok(());
    }
    let (count, limit) = (Thousands(count as u64), Thousands(limit as u64));
    Err(item.error(format!("this makes {count} {what}, and the limit is {limit}")))
}

pub(super) fn duration(item: &Item) -> Result<Time, Error> {
    duration_within(item, Time::ZERO, DURATION)
}

pub(super) fn duration_within(item: &Item, min: Time, max: Time) -> Result<Time, Error> {
    match item.duration()? {
        time if time < min => Err(item.must_be(&format!("at least {}", format_duration(min)))),
        time if time > max => Err(item.must_be(&format!("at most {}", format_duration(max)))),
        time => Ok(time),
    }
}

/// Kafka's rule for topics and instance ids (`Topic.validate`), widened to every script.
pub(super) fn name<'a>(item: &Item, name: &'a str) -> Result<&'a str, Error> {
    let allowed = |c: char| match c.is_ascii() {
        true => c.is_ascii_alphanumeric() || "._-".contains(c),
        false => !c.is_control() && !c.is_whitespace(),
    };
    if (1..=NAME).contains(&name.chars().count()) && name.chars().all(allowed) {
        return Ok(name);
    }
    Err(item.error(format!(
        "\"{name}\" cannot be a name: use 1 to {NAME} letters, digits, dots, dashes or underscores"
    )))
}
