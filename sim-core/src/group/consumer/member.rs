//! One member of a KIP-848 group (`ConsumerGroupMember`).

use alloc::rc::Rc;
use alloc::vec::Vec;

use crate::agenda::{CoordinatorTimer, Timer, Wakeup};
use crate::partition::Partition;
use crate::protocol::{JOIN_EPOCH, JoinRequest, MemberId, ProcessIndex, Terms};
use crate::scenario::GroupIndex;
use crate::trace::Reconciliation;

/// A partition, and the epoch at which the member got it (KIP-1251).
pub(super) type Grant = (Partition, i32);

#[derive(Clone, Debug)]
pub(super) struct Member {
    pub id: MemberId,
    pub process: ProcessIndex,
    pub instance_id: Option<Rc<str>>,
    pub terms: Rc<Terms>,
    /// The latest JoinGroup of one that still speaks the classic protocol.
    pub classic: Option<Rc<JoinRequest>>,
    pub epoch: i32,
    pub previous_epoch: i32,
    pub state: Reconciliation,
    pub target: Rc<[Partition]>,
    /// Both are sorted.
    pub assigned: Vec<Grant>,
    pub revoking: Vec<Grant>,
    pub session: Timer,
    pub rebalance_deadline: Timer,
    pub sync_deadline: Timer,
}

/// Who knocks, and with what.
pub(crate) struct Applicant {
    pub id: MemberId,
    pub process: ProcessIndex,
    pub instance_id: Option<Rc<str>>,
    pub terms: Rc<Terms>,
    pub classic: Option<Rc<JoinRequest>>,
}

impl Applicant {
    pub fn classic(
        id: MemberId,
        process: ProcessIndex,
        instance_id: Option<Rc<str>>,
        join: Rc<JoinRequest>,
    ) -> Self {
        let (rebalance_timeout, topics) =
            (join.rebalance_timeout, join.subscription.topics.clone());
        let terms = Rc::new(Terms { rebalance_timeout, topics, assignor: None });
        Self { id, process, instance_id, terms, classic: Some(join) }
    }
}

impl Member {
    pub fn new(group: GroupIndex, applicant: Applicant) -> Self {
        let Applicant { id, process, instance_id, terms, classic } = applicant;
        let timer = |timer| Timer::new(Wakeup::Coordinator(group, timer));
        Self {
            id,
            process,
            instance_id,
            terms,
            classic,
            epoch: JOIN_EPOCH,
            previous_epoch: JOIN_EPOCH,
            state: Reconciliation::Stable,
            target: Rc::new([]),
            assigned: Vec::new(),
            revoking: Vec::new(),
            session: timer(CoordinatorTimer::Session(id)),
            rebalance_deadline: timer(CoordinatorTimer::Rebalance(id)),
            sync_deadline: timer(CoordinatorTimer::MemberSync(id)),
        }
    }

    pub fn is_reconciled_to(&self, epoch: i32) -> bool {
        self.state == Reconciliation::Stable && self.epoch == epoch
    }

    pub fn assignment(&self) -> Rc<[Partition]> {
        partitions(&self.assigned).into()
    }

    /// The part of its target that it has not been given.
    pub fn lacks(&self) -> impl Iterator<Item = Partition> {
        self.target.iter().copied().filter(|&each| granted_at(&self.assigned, each).is_none())
    }
}

pub(super) fn partitions(grants: &[Grant]) -> Vec<Partition> {
    grants.iter().map(|&(partition, _)| partition).collect()
}

pub(super) fn granted_at(grants: &[Grant], partition: Partition) -> Option<i32> {
    Some(grants[grants.binary_search_by_key(&partition, |grant| grant.0).ok()?].1)
}
