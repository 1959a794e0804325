//! The queue of things that will happen, and the timers that put them there.

use alloc::collections::BinaryHeap;
use core::cmp::Reverse;

use crate::cluster::Alarm;
use crate::protocol::{MemberId, ProcessIndex};
use crate::scenario::GroupIndex;
use crate::time::Time;

/// Things due at one instant happen in this type's order, not in the order they were queued, so
/// that skipping ahead cannot reorder them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Wakeup {
    /// A producer has not finished, and nothing else may come between.
    Resume(usize),
    Action(usize),
    Cluster(Alarm),
    Delivery(u64),
    /// The broker takes the next request that waits on this process's connection.
    NextRequest(ProcessIndex),
    Coordinator(GroupIndex, CoordinatorTimer),
    ExpiryCheck,
    Share(GroupIndex, ShareTimer),
    Consumer(ProcessIndex, ConsumerTimer),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum CoordinatorTimer {
    Session(MemberId),
    Join,
    Sync,
    /// A KIP-848 group waits for one member to revoke or, if it is a classic one, to join.
    Rebalance(MemberId),
    /// A KIP-848 group waits for one classic member's SyncGroup.
    MemberSync(MemberId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ConsumerTimer {
    /// Whatever the application thread waits for is over.
    App,
    PollDeadline,
    Heartbeat,
    Metadata,
    /// A worker finishes its record.
    Pool,
}

/// The numbers count a share group's own processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ShareTimer {
    Step(usize),
    Heartbeat(usize),
    Session(usize),
    Locks,
    Arrival,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Agenda(BinaryHeap<Reverse<(Time, Wakeup)>>);

impl Agenda {
    pub fn push(&mut self, at: Time, wakeup: Wakeup) {
        self.0.push(Reverse((at, wakeup)));
    }

    pub fn pop_until(&mut self, limit: Time) -> Option<(Time, Wakeup)> {
        let Reverse((at, _)) = self.0.peek()?;
        if *at > limit { None } else { self.0.pop().map(|Reverse(due)| due) }
    }
}

/// One deadline slot. Most timers are pushed back long before they fire, so moving one later
/// leaves its old entry in the agenda, and that entry queues the next when it comes up.
#[derive(Clone, Debug)]
pub(crate) struct Timer {
    wakeup: Wakeup,
    deadline: Option<Time>,
    queued: Option<Time>,
}

impl Timer {
    pub fn new(wakeup: Wakeup) -> Self {
        Self { wakeup, deadline: None, queued: None }
    }

    pub fn deadline(&self) -> Option<Time> {
        self.deadline
    }

    pub fn set(&mut self, agenda: &mut Agenda, deadline: Time) {
        self.deadline = Some(deadline);
        if self.queued.is_none_or(|queued| deadline < queued) {
            self.queued = Some(deadline);
            agenda.push(deadline, self.wakeup);
        }
    }

    pub fn clear(&mut self) {
        self.deadline = None;
    }

    /// Takes the wake-up that came at `now`, and says whether the deadline has really come.
    pub fn fire(&mut self, agenda: &mut Agenda, now: Time) -> bool {
        if self.queued != Some(now) {
            return false;
        }
        self.queued = None;
        match self.deadline {
            Some(deadline) if deadline > now => {
                self.set(agenda, deadline);
                false
            }
            _ => self.deadline.take().is_some(),
        }
    }
}
