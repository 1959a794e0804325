//! What brokers, controllers and producers say to each other.

use alloc::rc::Rc;
use alloc::vec::Vec;

use super::metadata::Entry;
use crate::log::{Chunk, Segment};
use crate::partition::Partition;
use crate::scenario::cluster::{Acks, BrokerIndex, Mishap, Node};
use crate::time::Time;

#[derive(Clone, Debug, PartialEq)]
pub struct Envelope {
    pub from: Node,
    pub to: Node,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    Produce(ProduceRequest),
    Produced {
        connection: u32,
        results: Vec<ProduceResult>,
        /// The broker reads nothing from this connection for so long (KIP-219).
        throttle: Time,
    },
    /// The broker has closed the connection.
    Closed {
        connection: u32,
    },
    Metadata,
    Described(Entry),
    /// It names only the partitions that have changed since the last one (KIP-227).
    Fetch {
        correlation: u32,
        broker_epoch: u64,
        parts: Vec<FetchPart>,
    },
    Fetched {
        correlation: u32,
        parts: Vec<FetchedPart>,
    },
    Register {
        incarnation: u32,
        clean: bool,
    },
    Registered(Result<u64, ErrorCode>),
    Heartbeat {
        broker_epoch: u64,
        metadata_offset: u64,
        stopping: bool,
    },
    HeartbeatAnswer {
        fenced: bool,
        may_exit: bool,
    },
    AlterPartition {
        correlation: u32,
        proposals: Vec<Proposal>,
    },
    Altered {
        correlation: u32,
        results: Vec<(Partition, Option<ErrorCode>)>,
    },
    /// A broker begins to follow the metadata log, and gets each committed batch from then on.
    Observe,
    Observed(Entry),
    Quorum {
        epoch: u32,
        says: QuorumBody,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum QuorumBody {
    /// `last` is the epoch and the offset at which the candidate's log ends.
    Vote {
        pre: bool,
        last: (u32, u64),
    },
    Voted {
        pre: bool,
        granted: bool,
    },
    Begin,
    /// The leader is stopping. Those with a lower `rank` stand sooner.
    End {
        rank: u32,
    },
    /// `fresh` is the first on a connection, which is answered at once.
    Fetch {
        last: (u32, u64),
        fresh: bool,
    },
    Fetched(Entry),
    NotLeader,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ProduceRequest {
    pub connection: u32,
    pub acks: Acks,
    pub batches: Vec<RecordBatch>,
    pub mishap: Option<Mishap>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RecordBatch {
    pub partition: Partition,
    pub chunks: Rc<[Chunk]>,
    pub records: u64,
    /// After compression.
    pub bytes: u64,
    /// The sum of the instants at which its records were sent. Only the instruments read it.
    pub sent_sum: u128,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ProduceResult {
    pub partition: Partition,
    /// The offset after the batch.
    pub outcome: Result<u64, ErrorCode>,
    /// A broker that does not lead names who does, and in which epoch (KIP-951).
    pub leader: Option<(BrokerIndex, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FetchPart {
    pub partition: Partition,
    pub leader_epoch: u32,
    /// The follower's log end, and the epoch of what comes before it.
    pub offset: u64,
    pub last_epoch: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FetchedPart {
    pub partition: Partition,
    pub leader_epoch: u32,
    pub yields: Yield,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Yield {
    Records {
        from: u64,
        chunks: Vec<Chunk>,
        high_watermark: u64,
    },
    /// The logs part ways: this epoch is the last that they may share, and here it ends.
    Diverged {
        epoch: Option<u32>,
        end: u64,
    },
    /// What the follower asks for has been deleted.
    OutOfRange {
        start: u64,
        expired: Rc<Vec<Rc<Segment>>>,
    },
    Error(ErrorCode),
}

/// A leader's wish for a partition's ISR.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    pub partition: Partition,
    pub leader_epoch: u32,
    pub partition_epoch: u32,
    pub isr: Vec<BrokerIndex>,
    /// The broker that it adds, with its broker epoch. Otherwise it is a shrink.
    pub adds: Option<(BrokerIndex, u64)>,
}

/// How long a request spent in each part of a broker (`RequestChannel`).
pub type RequestTimes = [Time; REQUEST_PARTS.len()];
pub const REQUEST_PARTS: [&str; 5] = ["queue", "local", "remote", "response_queue", "send"];

/// Error answers, and exceptions that the producer raises by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorCode {
    NotLeaderOrFollower,
    NotEnoughReplicas,
    NotEnoughReplicasAfterAppend,
    RequestTimedOut,
    NetworkException,
    KafkaStorageError,
    OutOfOrderSequenceNumber,
    InvalidProducerEpoch,
    InvalidRecord,
    Timeout,
    BufferExhausted,
    RecordTooLarge,
    TransactionAborted,
    FencedLeaderEpoch,
    UnknownLeaderEpoch,
    InvalidUpdateVersion,
    IneligibleReplica,
    DuplicateBrokerRegistration,
    TopicAuthorizationFailed,
    TransactionalIdAuthorizationFailed,
}

impl ErrorCode {
    /// In the order above.
    pub const NAMES: [&str; 20] = [
        "NOT_LEADER_OR_FOLLOWER",
        "NOT_ENOUGH_REPLICAS",
        "NOT_ENOUGH_REPLICAS_AFTER_APPEND",
        "REQUEST_TIMED_OUT",
        "NETWORK_EXCEPTION",
        "KAFKA_STORAGE_ERROR",
        "OUT_OF_ORDER_SEQUENCE_NUMBER",
        "INVALID_PRODUCER_EPOCH",
        "INVALID_RECORD",
        "TimeoutException",
        "BufferExhaustedException",
        "RecordTooLargeException",
        "TransactionAbortedException",
        "FENCED_LEADER_EPOCH",
        "UNKNOWN_LEADER_EPOCH",
        "INVALID_UPDATE_VERSION",
        "INELIGIBLE_REPLICA",
        "DUPLICATE_BROKER_REGISTRATION",
        "TOPIC_AUTHORIZATION_FAILED",
        "TRANSACTIONAL_ID_AUTHORIZATION_FAILED",
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Whether a producer sends the batch again.
    pub fn is_retriable(self) -> bool {
        self.stales_metadata()
            || matches!(
                self,
                Self::NotEnoughReplicas
                    | Self::NotEnoughReplicasAfterAppend
                    | Self::OutOfOrderSequenceNumber
            )
    }

    /// Whether a producer then asks who leads.
    pub fn stales_metadata(self) -> bool {
        matches!(
            self,
            Self::NotLeaderOrFollower
                | Self::RequestTimedOut
                | Self::NetworkException
                | Self::KafkaStorageError
        )
    }
}

impl Body {
    /// Kafka's name for the request that this is, or answers.
    pub fn api(&self) -> &'static str {
        match self {
            Self::Produce(_) | Self::Produced { .. } | Self::Closed { .. } => "Produce",
            Self::Metadata | Self::Described(_) => "Metadata",
            Self::Fetch { .. } | Self::Fetched { .. } => "Fetch",
            Self::Register { .. } | Self::Registered(_) => "BrokerRegistration",
            Self::Heartbeat { .. } | Self::HeartbeatAnswer { .. } => "BrokerHeartbeat",
            Self::AlterPartition { .. } | Self::Altered { .. } => "AlterPartition",
            Self::Observe | Self::Observed(_) => "MetadataFetch",
            Self::Quorum { says, .. } => match says {
                QuorumBody::Vote { pre: true, .. } | QuorumBody::Voted { pre: true, .. } => {
                    "PreVote"
                }
                QuorumBody::Vote { .. } | QuorumBody::Voted { .. } => "Vote",
                QuorumBody::Begin => "BeginQuorumEpoch",
                QuorumBody::End { .. } => "EndQuorumEpoch",
                QuorumBody::Fetch { .. } | QuorumBody::Fetched(_) | QuorumBody::NotLeader => {
                    "QuorumFetch"
                }
            },
        }
    }

    pub fn is_request(&self) -> bool {
        match self {
            Self::Quorum { says, .. } => !matches!(
                says,
                QuorumBody::Voted { .. } | QuorumBody::Fetched(_) | QuorumBody::NotLeader
            ),
            _ => matches!(
                self,
                Self::Produce(_)
                    | Self::Metadata
                    | Self::Fetch { .. }
                    | Self::Register { .. }
                    | Self::Heartbeat { .. }
                    | Self::AlterPartition { .. }
                    | Self::Observe
            ),
        }
    }

    /// The first error in an answer.
    pub fn error(&self) -> Option<ErrorCode> {
        match self {
            Self::Produced { results, .. } => results.iter().find_map(|it| it.outcome.err()),
            Self::Closed { .. } => Some(ErrorCode::NetworkException),
            Self::Fetched { parts, .. } => parts.iter().find_map(|part| match part.yields {
                Yield::Error(error) => Some(error),
                _ => None,
            }),
            Self::Registered(outcome) => outcome.err(),
            Self::Altered { results, .. } => results.iter().find_map(|(_, error)| *error),
            _ => None,
        }
    }

    /// Whether it is of the kind that flows all the time, or repeats while a fault lasts.
    pub fn is_routine(&self) -> bool {
        match self {
            Self::Produced { .. } => self.error().is_none(),
            Self::Fetched { parts, .. } => parts
                .iter()
                .all(|part| matches!(part.yields, Yield::Records { .. } | Yield::Error(_))),
            _ => {
                ["Produce", "Fetch", "Metadata", "PreVote", "QuorumFetch"].contains(&self.api())
                    && self.error().is_none()
            }
        }
    }
}
