//! The cluster's metadata, as the controllers' log has it at one offset (`MetadataImage`).

use alloc::rc::Rc;
use alloc::vec::Vec;

use crate::partition::{Partition, PerPartition};
use crate::scenario::cluster::{BrokerIndex, Release};
use crate::time::Time;
use crate::trace::EventId;

#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    /// `None` for a broker that has never registered.
    pub brokers: Vec<Option<Registration>>,
    /// After the scenario's topics comes `__consumer_offsets`, with one partition for each group.
    pub partitions: PerPartition<Rc<PartitionState>>,
    /// The numbers of the scenario's ACLs and quotas that are in force, oldest first.
    pub acls: Rc<[usize]>,
    pub quotas: Rc<[usize]>,
    /// `metadata.version`.
    pub version: Release,
}

impl Image {
    /// Whether it may lead a partition, or join an ISR.
    pub fn is_active(&self, broker: BrokerIndex) -> bool {
        self.brokers[broker].is_some_and(|it| !it.fenced && it.stopping_since.is_none())
    }

    /// The same, for the process that registered with `epoch`.
    pub fn is_eligible(&self, broker: BrokerIndex, epoch: u64) -> bool {
        self.is_active(broker) && self.brokers[broker].is_some_and(|it| it.epoch == epoch)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Registration {
    /// The offset at which it registered.
    pub epoch: u64,
    /// Tells one process from the next.
    pub incarnation: u32,
    pub fenced: bool,
    /// When its controlled shutdown began.
    pub stopping_since: Option<Time>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PartitionState {
    /// The preferred leader comes first.
    pub replicas: Vec<BrokerIndex>,
    pub leader: Option<BrokerIndex>,
    pub leader_epoch: u32,
    /// Rises with every change.
    pub epoch: u32,
    /// Sorted, like `elr`.
    pub isr: Vec<BrokerIndex>,
    /// Eligible Leader Replicas: out of the ISR, but holding everything committed.
    pub elr: Vec<BrokerIndex>,
    /// Who led when the partition went offline, if replicas may be eligible.
    pub last_leader: Option<BrokerIndex>,
    /// While it is being reassigned: those of `replicas` that come, and those that go.
    pub adding: Vec<BrokerIndex>,
    pub removing: Vec<BrokerIndex>,
    /// Bytes a second for each that comes.
    pub throttle: Option<u64>,
}

impl PartitionState {
    /// `min.insync.replicas`, but no more than there are replicas.
    pub fn min_isr(&self, configured: usize) -> usize {
        configured.min(self.replicas.len())
    }

    pub fn is_under_min_isr(&self, configured: usize) -> bool {
        self.isr.len() < self.min_isr(configured)
    }

    pub fn is_under_replicated(&self) -> bool {
        self.isr.len() + self.adding.len() < self.replicas.len()
    }
}

/// One batch of the metadata log, with the image that it leads to.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub offset: u64,
    /// The quorum's epoch in which it was appended.
    pub epoch: u32,
    pub image: Rc<Image>,
    /// This batch and those before it that were not committed yet, for the trace.
    pub(super) recent: Rc<[Batch]>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Batch {
    pub offset: u64,
    pub records: Rc<[Record]>,
    pub cause: Option<EventId>,
}

/// One change in the metadata log.
#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    Registered(BrokerIndex),
    /// Its session has expired, or its controlled shutdown is complete.
    Fenced {
        broker: BrokerIndex,
        expired: bool,
    },
    Unfenced(BrokerIndex),
    Stopping(BrokerIndex),
    Created(Partition, Rc<PartitionState>),
    Changed(PartitionChange),
    /// By its number in the scenario, like `Quota`.
    Acl(usize),
    Quota(usize),
    Version(Release),
}

#[derive(Clone, Debug, PartialEq)]
pub struct PartitionChange {
    pub partition: Partition,
    pub before: Rc<PartitionState>,
    pub after: Rc<PartitionState>,
    /// Present if it has a leader that it did not have before.
    pub election: Option<Election>,
}

/// Where a new leader came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Election {
    Clean,
    Preferred,
    Eligible,
    LastKnown,
    Unclean,
}
