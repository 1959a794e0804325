//! The cluster at one instant, as plain data.

use alloc::rc::Rc;
use alloc::vec::Vec;

use super::event::Health;
use super::metadata::{Entry, PartitionState};
use super::transactions::Outcome;
use super::upgrade::{Phase, Software};
use crate::log::{ReplicaLog, TransactionId};
use crate::partition::Partition;
use crate::scenario::cluster::{BrokerIndex, ControllerIndex, NodeFault, ProducerIndex};
use crate::time::Time;

#[derive(Clone, Debug, PartialEq)]
pub struct ClusterView {
    /// In the order of [`ClusterSetup::nodes`](crate::scenario::cluster::ClusterSetup::nodes).
    pub nodes: Vec<NodeView>,
    pub brokers: Vec<BrokerView>,
    pub controllers: Vec<ControllerView>,
    pub producers: Vec<ProducerView>,
    /// The end of the committed metadata log.
    pub metadata: Entry,
    /// The scenario's partitions, in order.
    pub partitions: Vec<ReplicasView>,
    /// For each group, the broker that serves it.
    pub coordinators: Vec<Option<BrokerIndex>>,
    /// By [`TransactionId`].
    pub transactions: Vec<Outcome>,
    pub quotas: Vec<QuotaView>,
    pub upgrade: UpgradeView,
}

/// One producer that a quota binds, on one broker.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct QuotaView {
    pub broker: BrokerIndex,
    pub producer: ProducerIndex,
    /// The bytes a second that the broker measures for all who share its quota.
    pub rate: u64,
    pub muted_for: Time,
}

#[derive(Clone, Debug, PartialEq)]
pub struct UpgradeView {
    /// For each broker, and then each controller.
    pub software: Vec<Software>,
    pub phase: Phase,
    /// The offset of the newest change of metadata in each store, if it holds any metadata.
    pub in_zookeeper: Option<u64>,
    pub in_kraft: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NodeView {
    pub life: Life,
    pub faults: Vec<NodeFault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Life {
    /// It has yet to be added.
    Absent,
    Running,
    Stopping,
    Stopped,
    Crashed,
}

impl Life {
    pub fn is_up(self) -> bool {
        matches!(self, Self::Running | Self::Stopping)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct BrokerView {
    /// How far it has read the metadata log.
    pub metadata_offset: Option<u64>,
    /// Whom it sends its heartbeats to, and whether they get there.
    pub controller: Option<ControllerIndex>,
    pub is_heard: bool,
    /// What is left of its session at the active controller. `None` without either.
    pub session_left: Option<Time>,
    /// Produce requests that it has received and not answered.
    pub backlog: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ControllerView {
    pub role: QuorumRole,
    pub epoch: u32,
    /// Who has said yes to it in this round.
    pub votes: Vec<ControllerIndex>,
    pub log_end: u64,
    /// Until it seeks votes or, as a leader, resigns. `None` while all is well.
    pub timer_left: Option<Time>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QuorumRole {
    Unattached,
    Follower(ControllerIndex),
    Prospective,
    Candidate,
    Leader { active: bool },
}

/// One partition, on every broker that has it.
#[derive(Clone, Debug, PartialEq)]
pub struct ReplicasView {
    pub partition: Partition,
    /// As the controllers have committed it.
    pub state: Rc<PartitionState>,
    pub health: Health,
    /// In order of broker.
    pub replicas: Vec<ReplicaView>,
}

impl ReplicasView {
    pub fn on(&self, broker: BrokerIndex) -> Option<&ReplicaView> {
        self.replicas.iter().find(|replica| replica.broker == broker)
    }

    /// The offset from which a replica holds records that the leader does not, or else its end.
    pub fn diverges_at(&self, replica: &ReplicaView) -> u64 {
        let leader = self.state.leader.and_then(|leader| self.on(leader));
        leader.map_or(replica.log.end(), |leader| replica.log.diverges_from(&leader.log))
    }

    /// The leader's replica or, while there is none, the one that has committed most.
    pub fn foremost(&self) -> Option<&ReplicaView> {
        let leader = self.state.leader.and_then(|leader| self.on(leader));
        leader
            .or_else(|| self.replicas.iter().max_by_key(|it| (it.log.high_watermark, it.log.end())))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ReplicaView {
    pub broker: BrokerIndex,
    pub log: ReplicaLog,
    /// What its own broker believes. A deposed leader may not have heard.
    pub leads: bool,
    /// While it is in the ISR and behind: what is left of `replica.lag.time.max.ms` at its leader.
    pub lag_time_left: Option<Time>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ProducerView {
    pub producer_id: u32,
    /// For each partition that it knows of.
    pub queues: Vec<QueueView>,
    /// Its unanswered requests at each broker that has any.
    pub in_flight: Vec<(BrokerIndex, usize)>,
    pub buffered_bytes: u64,
    pub blocked_since: Option<Time>,
    pub transaction: Option<TransactionId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct QueueView {
    /// As the producer believes.
    pub leader: Option<BrokerIndex>,
    /// Every unfinished batch, oldest first.
    pub batches: Vec<BatchView>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BatchView {
    pub id: u64,
    pub records: u64,
    /// After compression.
    pub bytes: u64,
    pub age: Time,
    pub attempts: u32,
    pub sequence: Option<u64>,
    /// It takes no more records.
    pub closed: bool,
    /// Present while it is in flight.
    pub sent_to: Option<BrokerIndex>,
}
