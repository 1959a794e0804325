//! The cluster's part of a scenario, with every default filled in.
//!
//! Of Kafka's settings only those that the file gives are serialised, so that a recording checks
//! the defaults too.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;

use super::{Access, Mode, Release, Versions};
use crate::partition::{Partition, TopicIndex};
use crate::scenario::Records;
use crate::scenario::settings::Properties;
use crate::time::Time;

/// Counts from 0, so `broker-1` is 0.
pub type BrokerIndex = usize;
/// Counts from 0, so `controller-1` is 0.
pub type ControllerIndex = usize;
/// A place in [`ClusterSetup::producers`].
pub type ProducerIndex = usize;

/// A process of the cluster's world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Node {
    Broker(BrokerIndex),
    Controller(ControllerIndex),
    Producer(ProducerIndex),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ClusterSetup {
    /// The brokers that run at 0:00.
    pub brokers: usize,
    /// Those, and the ones that are started later.
    pub all_brokers: usize,
    pub controllers: usize,
    /// Each controller runs in the process of the broker with its number.
    pub combined: bool,
    /// Eligible Leader Replicas (KIP-966).
    pub elr: bool,
    /// One for each of `all_brokers`, or none.
    pub racks: Vec<String>,
    pub properties: Properties,
    #[serde(skip)]
    pub config: NodeConfig,
    /// In the order of [`Scenario::topics`](crate::scenario::Scenario::topics).
    pub topics: Vec<TopicSetup>,
    #[serde(skip)]
    pub offsets_config: TopicConfig,
    pub producers: Vec<Producer>,
    #[serde(skip_serializing_if = "Access::is_unused")]
    pub access: Access,
    #[serde(skip_serializing_if = "Versions::is_default")]
    pub versions: Versions,
}

impl ClusterSetup {
    pub fn node_name(&self, node: Node) -> String {
        match node {
            Node::Broker(index) => format!("broker-{}", index + 1),
            Node::Controller(index) => format!("controller-{}", index + 1),
            Node::Producer(index) => self.producers[index].name.clone(),
        }
    }

    /// Brokers, then controllers, then producers.
    pub fn nodes(&self) -> impl Iterator<Item = Node> + use<> {
        let brokers = (0..self.all_brokers).map(Node::Broker);
        let controllers = (0..self.controllers).map(Node::Controller);
        brokers.chain(controllers).chain((0..self.producers.len()).map(Node::Producer))
    }

    /// A node's place in [`Self::nodes`].
    pub fn place(&self, node: Node) -> usize {
        match node {
            Node::Broker(index) => index,
            Node::Controller(index) => self.all_brokers + index,
            Node::Producer(index) => self.all_brokers + self.controllers + index,
        }
    }

    /// Whether it belongs to `__consumer_offsets`, which comes after the scenario's topics.
    pub fn is_internal(&self, partition: Partition) -> bool {
        partition.topic == self.topics.len()
    }

    pub fn topic_config(&self, topic: TopicIndex) -> &TopicConfig {
        self.topics.get(topic).map_or(&self.offsets_config, |topic| &topic.config)
    }

    /// The other role in a combined node's process.
    pub fn twin(&self, node: Node) -> Option<Node> {
        match node {
            _ if !self.combined => None,
            Node::Broker(index) => (index < self.controllers).then_some(Node::Controller(index)),
            Node::Controller(index) => Some(Node::Broker(index)),
            Node::Producer(_) => None,
        }
    }
}

/// The modelled settings of brokers and controllers.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeConfig {
    pub heartbeat_interval: Time,
    pub session_timeout: Time,
    pub controlled_shutdown: bool,
    /// How often preferred leaders are restored, if they are.
    pub leader_rebalance: Option<Time>,
    pub quorum_fetch_timeout: Time,
    pub election_timeout: Time,
    pub replica_lag: Time,
    pub fetch_wait: Time,
    pub fetch_bytes: u64,
    pub retention_check: Time,
    pub cleaner_backoff: Time,
    pub io_threads: usize,
    pub network_threads: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TopicSetup {
    pub replicas: usize,
    /// The replicas of the first partitions, preferred leader first. The rest are placed.
    pub placement: Vec<Vec<BrokerIndex>>,
    /// The size of each background or produced record.
    pub record_bytes: u64,
    pub properties: Properties,
    #[serde(skip)]
    pub config: TopicConfig,
}

/// A topic's own settings, over the broker's defaults for them.
#[derive(Clone, Debug, PartialEq)]
pub struct TopicConfig {
    pub min_isr: usize,
    pub unclean_election: bool,
    pub deletes: bool,
    pub compacts: bool,
    pub segment_bytes: u64,
    pub segment_time: Time,
    pub retention: Option<Time>,
    pub retention_bytes: Option<u64>,
    pub dirty_thousandths: u64,
    pub min_compaction_lag: Time,
    pub max_compaction_lag: Option<Time>,
    pub delete_retention: Time,
    /// `None` keeps the producer's.
    pub codec: Option<Codec>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Producer {
    pub name: String,
    pub topic: TopicIndex,
    pub records_per_kilosecond: u64,
    pub record_bytes: u64,
    /// Taken in turn. Without any, records have no key.
    pub keys: Vec<String>,
    /// The application waits for each record's answer before it sends the next.
    pub blocking: bool,
    /// The application sends again whatever failed, or was unanswered when it crashed.
    pub resend: bool,
    /// How long each transaction stays open. Without it, only an action ends one.
    pub commit_every: Option<Time>,
    /// What a large batch shrinks to, in thousandths, instead of the codec's usual ratio.
    pub ratio: Option<u64>,
    pub properties: Properties,
    #[serde(skip)]
    pub config: ProducerConfig,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ProducerConfig {
    pub acks: Acks,
    pub idempotent: bool,
    /// The timeout of its transactions, if it has a `transactional.id`.
    pub transactions: Option<Time>,
    pub batch_bytes: u64,
    pub linger: Time,
    pub codec: Codec,
    pub buffer_bytes: u64,
    pub max_block: Time,
    pub request_bytes: u64,
    pub max_in_flight: usize,
    pub retries: u32,
    pub backoff: Time,
    pub max_backoff: Time,
    pub request_timeout: Time,
    pub delivery_timeout: Time,
    pub metadata_max_age: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Acks {
    None,
    Leader,
    All,
}

impl Acks {
    pub fn name(self) -> &'static str {
        ["0", "1", "all"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    None,
    Gzip,
    Snappy,
    Lz4,
    Zstd,
}

impl Codec {
    pub const ALL: [Self; 5] = [Self::None, Self::Gzip, Self::Snappy, Self::Lz4, Self::Zstd];
    pub const NAMES: [&str; 5] = ["none", "gzip", "snappy", "lz4", "zstd"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// An action on a node that is not running does nothing, but for `Start`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ClusterVerb {
    Start(Node),
    Stop(Node),
    Crash(Node),
    Begin(NodeFault, Node),
    End(NodeFault, Node),
    Roll(NodeRoll),
    /// Starts the KRaft quorum that a ZooKeeper cluster migrates to or, if false, removes it.
    Provision(bool),
    Admin(Admin),
    Send {
        producer: ProducerIndex,
        partition: Option<u32>,
        records: Records,
    },
    /// `None` goes back to the producer's own rate.
    Rate {
        producer: ProducerIndex,
        records_per_kilosecond: Option<u64>,
    },
    EndTransaction {
        producer: ProducerIndex,
        commit: bool,
    },
    Spoil(ProducerIndex, Mishap),
}

/// What an operator asks of the active controller.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Admin {
    Grow {
        topic: TopicIndex,
        partitions: u32,
    },
    Elect {
        topic: TopicIndex,
        partition: Option<u32>,
        unclean: bool,
    },
    /// `throttle` is bytes a second for each new replica.
    Reassign {
        topic: TopicIndex,
        placement: Vec<Vec<BrokerIndex>>,
        throttle: Option<u64>,
    },
    /// By its number in [`Access`], like `SetQuota`.
    AddAcl(usize),
    SetQuota(usize),
    /// Raises or lowers `metadata.version`.
    SetVersion(Release),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum NodeFault {
    Freeze,
    Isolate(Peers),
    /// Each piece of that part's work takes so much longer.
    Slow(Part, Time),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Peers {
    Everyone,
    Cluster,
    Clients,
    Brokers,
    Controllers,
}

impl Peers {
    pub const ALL: [Self; 5] =
        [Self::Everyone, Self::Cluster, Self::Clients, Self::Brokers, Self::Controllers];
    pub const NAMES: [&str; 5] = ["everyone", "cluster", "clients", "brokers", "controllers"];

    pub fn includes(self, node: Node) -> bool {
        match node {
            Node::Broker(_) => !matches!(self, Self::Clients | Self::Controllers),
            Node::Controller(_) => !matches!(self, Self::Clients | Self::Brokers),
            Node::Producer(_) => matches!(self, Self::Everyone | Self::Clients),
        }
    }
}

/// A part of a broker that can be slow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    /// Each append, as a leader or as a follower.
    Disk,
    /// Each fetch that it makes as a follower.
    Fetcher,
    /// Each answer that it writes to a client.
    Network,
}

impl Part {
    pub const ALL: [Self; 3] = [Self::Disk, Self::Fetcher, Self::Network];
    pub const NAMES: [&str; 3] = ["disk", "fetcher", "network"];
}

/// What goes wrong with a producer's next request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mishap {
    /// The broker handles it, and the connection closes instead of answering.
    LoseAnswer,
    /// The broker answers with a retriable error, and appends nothing.
    Refuse,
}

/// A rolling restart. It is not spelled out, because it may wait for the cluster.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct NodeRoll {
    /// Restarts the controllers, and not the brokers.
    pub controllers: bool,
    pub down: Time,
    pub gap: Time,
    /// Goes on only once the node is back, and no partition is under-replicated.
    pub wait: bool,
    /// Kills each process instead of stopping it.
    pub kill: bool,
    /// What each node comes back with, where that changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<Release>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<Mode>,
}
