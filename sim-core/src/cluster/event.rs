//! What the trace says of a cluster.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::ops::Range;

use super::acl::{Operation, Resource, Ruling};
use super::message::{Envelope, ErrorCode};
use super::metadata::Record;
use super::upgrade::{Phase, Refusal, Software};
use crate::log::{Cleaning, Expiry};
use crate::partition::Partition;
use crate::scenario::GroupIndex;
use crate::scenario::cluster::{
    Admin, BrokerIndex, ClientIndex, ControllerIndex, Mishap, Node, NodeFault, NodeRoll,
    ProducerIndex,
};
use crate::time::Time;

#[derive(Clone, Debug, PartialEq)]
pub enum ClusterEvent {
    /// `arrives` is `None` for a message that the network drops.
    Message {
        envelope: Rc<Envelope>,
        arrives: Option<Time>,
    },
    Node(Node, NodeEvent),
    Quorum {
        controller: ControllerIndex,
        epoch: u32,
        event: QuorumEvent,
    },
    /// A majority of the controllers has this record, in the batch at `offset`.
    Committed {
        offset: u64,
        record: Record,
    },
    Replica(BrokerIndex, Partition, ReplicaEvent),
    Producer(ProducerIndex, ProducerEvent),
    Asked(Admin),
    RollBegan(NodeRoll),
    RollEnded,
    /// The instruments' view of a partition has changed. Each has one of these when it is created.
    Health(Partition, Health),
    Gauges(Gauges),
    /// The broker that serves a group as its coordinator, or none.
    Coordinator(GroupIndex, Option<BrokerIndex>),
    Operations(OperationsEvent),
}

#[derive(Clone, Debug, PartialEq)]
pub enum OperationsEvent {
    /// Traced only when the ruling is not the last one for this client and resource.
    Ruled {
        client: ClientIndex,
        operation: Operation,
        resource: Resource,
        ruling: Ruling,
    },
    /// Rates are bytes a second. After a producer's first, traced only with routine messages.
    Throttled {
        broker: BrokerIndex,
        producer: ProducerIndex,
        delay: Time,
        rate: u64,
        quota: u64,
    },
    /// A roll is about to start the node with other software.
    Installed(Node, Software),
    Entered(Phase),
    Refused(Refusal),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NodeEvent {
    Started,
    AskedToStop,
    Exited,
    Crashed,
    FaultBegan(NodeFault),
    FaultEnded(NodeFault),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum QuorumEvent {
    /// It has no leader, and asks whether it would win.
    Prospective,
    Candidate,
    Elected,
    /// A majority has its log, so it now acts as the controller.
    Activated,
    Resigned,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ReplicaEvent {
    Leads {
        leader_epoch: u32,
    },
    /// Traced only with routine messages, like `HighWatermark` and `Copied`.
    Appended(Range<u64>),
    HighWatermark(u64),
    Copied(Range<u64>),
    /// A retry brought these records again, and they were not appended.
    Deduplicated(Range<u64>),
    ProposedShrink(Vec<BrokerIndex>),
    ProposedExpansion(BrokerIndex),
    Truncated(Range<u64>),
    /// It was behind the leader's log start, and begins again there.
    StartedOver(u64),
    /// The new segment's first offset.
    Rolled(u64),
    Expired(Expiry),
    Compacted(Cleaning),
    Marked {
        offset: u64,
        commit: bool,
    },
    /// The partition was moved away.
    Deleted,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ProducerEvent {
    /// A `send` action.
    Sends {
        records: u64,
    },
    RateChanged {
        records_per_kilosecond: u64,
    },
    Spoiled(Mishap),
    /// Traced only with routine messages.
    Acknowledged {
        partition: Partition,
        records: u64,
    },
    Retries {
        partition: Partition,
        records: u64,
        error: ErrorCode,
    },
    Failed {
        records: u64,
        error: ErrorCode,
    },
    /// The application sends these again, as new records.
    Resends {
        records: u64,
    },
    TimedOut(BrokerIndex),
    Disconnected(BrokerIndex),
    FoundLeader {
        partition: Partition,
        leader: BrokerIndex,
    },
    FoundPartitions(u32),
    /// `send()` waits for `buffer.memory`. Traced once in a second at most.
    Blocked,
    /// It found a gap in its sequence, and numbers its batches afresh.
    RaisedEpoch(Partition),
    Transaction(TransactionStep),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TransactionStep {
    Began,
    Committed,
    Aborted,
    /// The coordinator aborted it, for its age or because a new process took its id.
    TimedOut,
    Fenced,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Health {
    pub leader: Option<BrokerIndex>,
    pub condition: Condition,
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Condition {
    InSync,
    UnderReplicated,
    /// Nothing new becomes readable, and `acks=all` is refused.
    UnderMinIsr,
    /// The controller still names a leader that clients cannot reach.
    Unreachable,
    Offline,
}

impl Condition {
    pub const ALL: [Self; 5] =
        [Self::InSync, Self::UnderReplicated, Self::UnderMinIsr, Self::Unreachable, Self::Offline];

    pub fn name(self) -> &'static str {
        ["in_sync", "under_replicated", "under_min_isr", "unreachable", "offline"][self as usize]
    }

    pub fn is_served(self) -> bool {
        self < Self::Unreachable
    }
}

/// Kafka's key metrics, summed over the running nodes, each as it sees things.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gauges {
    pub under_replicated: u64,
    pub under_min_isr: u64,
    pub offline_partitions: u64,
    pub active_controllers: u64,
}
