//! A scenario with every default filled in and every name resolved.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde::Serialize;

use super::cluster::ClusterSetup;
use super::{Action, Bounded, ConsumerGroupConfig, GroupProtocol, Verb};
use crate::OnlyFull;
use crate::assignor::{Assignor, ServerAssignor};
use crate::partition::{Partition, TopicIndex};
use crate::time::Time;

/// A place in [`Scenario::groups`].
pub type GroupIndex = usize;
/// A place in [`Scenario::members`].
pub type MemberIndex = usize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Scenario {
    pub title: Option<String>,
    pub seed: u64,
    pub duration: Time,
    /// About how long a message takes, one way. Above zero.
    pub latency: Time,
    pub broker: BrokerConfig,
    /// Without one, a single broker never fails and keeps every record.
    #[serde(skip_serializing_if = "OnlyFull::is_none")]
    pub cluster: OnlyFull<Rc<ClusterSetup>>,
    /// Sorted by name.
    pub topics: Vec<Topic>,
    pub groups: Vec<Group>,
    /// Everyone who runs at any time, sorted by group and then by name.
    pub members: Vec<Member>,
    /// Sorted by time, with every `roll` and `for` spelled out.
    pub actions: Vec<Action>,
}

impl Scenario {
    /// Every process that may be started: the founders, and then the rest in order of time.
    pub fn launches(&self) -> impl Iterator<Item = &Launch> {
        let later = self.actions.iter().filter_map(|action| match &action.verb {
            Verb::Start { launch, .. } => Some(launch),
            _ => None,
        });
        self.groups.iter().flat_map(|group| &group.founders).chain(later)
    }

    /// A group starts under KIP-848 if any founder uses it or, with none, its first member does.
    pub fn first_protocol(&self, group: GroupIndex) -> GroupProtocol {
        let founders = self.groups[group].founders.len().max(1);
        let own = self.launches().filter(|launch| self.members[launch.member].group == group);
        own.take(founders).map(Launch::protocol).max().unwrap_or_default()
    }

    /// Under KIP-848 the broker sets the pace.
    pub fn heartbeat_interval(&self, launch: &Launch) -> Time {
        match launch.protocol() {
            GroupProtocol::Classic => launch.config.heartbeat_interval,
            GroupProtocol::Consumer => self.broker.consumer.heartbeat_interval.value,
        }
    }

    /// A stream of random numbers that depends on nothing but the seed and this label.
    pub(crate) fn stream(&self, label: &str) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(murmur2::murmur64a(label.as_bytes(), self.seed))
    }

    /// Kafka's spelling, such as `orders-0`.
    pub fn partition_name(&self, partition: Partition) -> String {
        format!("{}-{}", self.topics[partition.topic].name, partition.number)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BrokerConfig {
    pub initial_rebalance_delay: Time,
    pub min_session_timeout: Time,
    pub max_session_timeout: Time,
    pub max_group_size: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub consumer: ConsumerGroupConfig,
    #[serde(skip_serializing_if = "is_default")]
    pub offsets: OffsetStorage,
    #[serde(skip_serializing_if = "is_default")]
    pub share: ShareConfig,
}

/// The broker's settings for share groups (`ShareGroupConfig`).
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ShareConfig {
    pub lock_duration: Bounded,
    pub delivery_limit: u32,
    /// The most records between a partition's start offset and its first undelivered one.
    pub max_locks: u64,
}

impl ShareConfig {
    pub const HEARTBEAT_INTERVAL: Time = Time::from_secs(5);
    pub const SESSION_TIMEOUT: Time = Time::from_secs(45);
    pub const MAX_SIZE: usize = 200;
}

impl Default for ShareConfig {
    fn default() -> Self {
        let [min, value, max] = [15, 30, 60].map(Time::from_secs);
        Self { lock_duration: Bounded { min, value, max }, delivery_limit: 5, max_locks: 2_000 }
    }
}

impl BrokerConfig {
    /// Whether a classic member may ask for this session timeout.
    pub fn allows_session(&self, timeout: Time) -> bool {
        (self.min_session_timeout..=self.max_session_timeout).contains(&timeout)
    }
}

/// A recording is tied to its serialised scenario, so what it does not use stays out of that.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The broker's settings for `__consumer_offsets`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct OffsetStorage {
    pub retention: Time,
    pub check_interval: Time,
    pub partitions: u32,
}

impl Default for OffsetStorage {
    fn default() -> Self {
        let [retention, check_interval] = [7 * 24 * 60 * 60, 600].map(Time::from_secs);
        Self { retention, check_interval, partitions: 50 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Topic {
    pub name: String,
    pub partitions: u32,
    /// Background records in 1,000 seconds, so that a `rate` of 0.5 stays a whole number.
    pub records_per_kilosecond: u64,
    pub skew: Option<Skew>,
}

/// A part of the background records has one key, and so goes to one partition.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Skew {
    pub thousandths: u64,
    /// Without one, the hot partition is the first.
    pub key: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Group {
    pub name: String,
    /// Whether the founders start at 0:00 with no commits, instead of being settled already.
    pub cold: bool,
    pub share: bool,
    /// The processes that run at 0:00, in the order written. The first that subscribes leads.
    pub founders: Vec<Launch>,
}

/// A name, which one process after another may bear.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Member {
    pub group: GroupIndex,
    pub name: String,
}

/// One consumer process, as it is started.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Launch {
    pub member: MemberIndex,
    pub instance_id: Option<Rc<str>>,
    pub config: Rc<ConsumerConfig>,
    pub app: Rc<Application>,
}

impl Launch {
    /// `assign()` joins no group, so it makes no difference what such a consumer would speak.
    pub fn protocol(&self) -> GroupProtocol {
        match self.app.source {
            Source::Subscribe(_) => self.config.protocol,
            Source::Assign(_) => GroupProtocol::Classic,
        }
    }
}

/// The modelled part of Kafka's `ConsumerConfig`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ConsumerConfig {
    #[serde(skip_serializing_if = "is_default")]
    pub protocol: GroupProtocol,
    #[serde(skip_serializing_if = "is_default")]
    pub remote_assignor: Option<ServerAssignor>,
    /// This, `heartbeat_interval` and `assignors` count only under the classic protocol.
    pub session_timeout: Time,
    pub heartbeat_interval: Time,
    pub max_poll_interval: Time,
    pub max_poll_records: u32,
    /// In order of preference. Never empty.
    pub assignors: Vec<Assignor>,
    pub auto_commit: bool,
    pub auto_commit_interval: Time,
    pub offset_reset: OffsetReset,
    pub metadata_max_age: Time,
    #[serde(skip_serializing_if = "is_default")]
    pub read_committed: bool,
}

impl ConsumerConfig {
    /// A client is cooperative only if every assignor that it lists is (`ConsumerCoordinator`).
    pub fn is_cooperative(&self) -> bool {
        self.protocol == GroupProtocol::Classic
            && self.assignors.iter().all(|&assignor| assignor == Assignor::CooperativeSticky)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum OffsetReset {
    Latest,
    Earliest,
    None,
    /// From the first record that is at most this old (KIP-1106).
    ByDuration(Time),
}

/// The user's code around the consumer.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Application {
    pub source: Source,
    /// Time for each record.
    pub process: Time,
    /// Callback time for each revoked or lost partition.
    pub on_revoke: Time,
    /// Callback time for each assigned partition.
    pub on_assign: Time,
    /// Used only when auto-commit is off.
    pub commit: CommitStyle,
    /// Whether `onPartitionsRevoked` calls `commitSync()`.
    pub commit_on_revoke: bool,
    pub workers: Option<Workers>,
    /// Records in 1,000 seconds that a service can take, which the whole group calls.
    pub downstream: Option<u64>,
    pub on_error: ErrorPolicy,
    /// Set for a share consumer, in place of `on_error`.
    pub share: Option<OnThrow>,
}

/// How a share consumer acknowledges a record that throws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum OnThrow {
    Release,
    Reject,
}

impl Application {
    /// How long `records` keep the downstream service busy.
    pub fn downstream_time(&self, records: u64) -> Time {
        self.downstream.map_or(Time::ZERO, |rate| Time((Time::from_secs(1_000) * records).0 / rate))
    }
}

/// A pool to which the polling thread hands its records.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Workers {
    pub threads: u64,
    /// The polling thread blocks while more records than this wait for a thread.
    pub queue: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    /// Sorted, and never empty.
    Subscribe(Vec<TopicIndex>),
    /// Sorted, never empty, and all present at 0:00.
    Assign(Vec<Partition>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CommitStyle {
    Sync,
    Async,
    Before,
}

/// What the application does when processing a record throws.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ErrorPolicy {
    pub retry: Option<Retry>,
    /// How often a process resubscribes over one record, or a record is resent. `None` is no cap.
    pub max_retries: Option<u32>,
    /// The wait before subscribing again.
    pub retry_delay: Time,
    /// Applies at once without `retry`, and otherwise at the cap.
    pub give_up: GiveUp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Retry {
    /// Abandon the batch, `unsubscribe()`, and later `subscribe()` again.
    Resubscribe,
    /// Abandon the batch, `close()`, and later create a new consumer.
    Reopen,
    /// Send the record again with a raised retry count, to its own partition if no topic is named.
    Resend { topic: Option<TopicIndex> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum GiveUp {
    /// Abandon the batch, `close()`, and stay down.
    Exit,
    Drop,
    /// Save the record in a failure store outside Kafka.
    Park,
    DeadLetter {
        topic: TopicIndex,
    },
}
