//! The record of a run: what happened and why, and who could read each partition when.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::ops::Range;

use crate::assignor::{Assignor, ServerAssignor};
use crate::cluster::event::ClusterEvent;
use crate::partition::{Partition, TopicIndex};
use crate::protocol::{Assignments, ErrorCode, Exception, MemberId, Message};
use crate::scenario::{Fault, GiveUp, GroupIndex, GroupProtocol, MemberIndex, Retry};
use crate::summary::PauseCause;
use crate::time::Time;

/// A place in [`Trace::events`].
pub type EventId = usize;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// In order of time.
    pub events: Vec<Event>,
    pub lanes: BTreeMap<(GroupIndex, Partition), Vec<Span>>,
    /// For each group, evenly spaced from 0:00 to the end.
    pub lag: Vec<Vec<LagSample>>,
}

/// How far behind a group is at one instant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LagSample {
    pub at: Time,
    pub records: u64,
    /// The age of the oldest of those records.
    pub time: Time,
    /// Records that worker pools have yet to finish, which lag does not show.
    pub backlog: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub at: Time,
    pub cause: Option<EventId>,
    pub what: What,
}

#[derive(Clone, Debug, PartialEq)]
pub enum What {
    /// `arrives` is `None` for a message that the network drops.
    Message {
        message: Message,
        arrives: Option<Time>,
    },
    Member(MemberIndex, MemberEvent),
    Group(GroupIndex, GroupEvent),
    Topic(TopicIndex, TopicEvent),
    Cluster(Rc<ClusterEvent>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum MemberEvent {
    Started,
    AskedToStop,
    Crashed,
    FaultBegan(Fault),
    FaultEnded(Fault),
    Exited(Exit),
    /// A batch that keeps the application away from `poll()` for a second or more.
    LongBatch {
        records: u64,
        takes: Time,
    },
    MissedPollDeadline,
    CallbackBegan {
        callback: Callback,
        partitions: Rc<[Partition]>,
        generation: i32,
    },
    CallbackEnded {
        callback: Callback,
        partitions: Rc<[Partition]>,
    },
    /// The leader ran the assignor.
    Computed {
        assignor: Assignor,
        generation: i32,
        assignments: Assignments,
    },
    /// The leader saw that a subscribed topic has grown.
    NoticedGrowth,
    /// The member starts on a partition from the group's commit, or else by `auto.offset.reset`.
    Positioned {
        partition: Partition,
        offset: u64,
        from_commit: bool,
    },
    /// Retention has deleted the record at its position.
    Overtaken {
        partition: Partition,
        offset: u64,
    },
    Raised(Exception),
    RecordFailed {
        partition: Partition,
        offset: u64,
        retries: u32,
        reaction: Reaction,
    },
    Resubscribed,
    /// The application called `seek()`, and these are its new positions.
    Sought(Rc<[(Partition, u64)]>),
    /// The process died while its worker pool held this many records.
    PoolLost(u64),
    /// A share consumer hears which partitions it may take records from.
    Shares(Rc<[Partition]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callback {
    Revoked,
    Lost,
    Assigned,
}

/// Why a process ended, short of a crash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Stopped,
    Refused(ErrorCode),
    Raised(Exception),
    GaveUp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reaction {
    Retry(Retry),
    GiveUp(GiveUp),
}

#[derive(Clone, Debug, PartialEq)]
pub enum GroupEvent {
    Entered {
        state: GroupState,
        generation: i32,
    },
    Admitted(MemberId),
    Removed(MemberId, Removal),
    /// A static member took its place again. Under KIP-848, one that never restarted keeps its id.
    Replaced {
        old: MemberId,
        new: MemberId,
    },
    /// A static member left with epoch -2, and its partitions are kept for it.
    SteppedOut(MemberId),
    /// The group epoch rose.
    EpochRose {
        epoch: i32,
        why: EpochCause,
    },
    /// The coordinator ran an assignor, and the assignment epoch caught up with the group epoch.
    Targeted {
        epoch: i32,
        assignor: ServerAssignor,
        targets: Assignments,
    },
    /// A member moved towards its target.
    Reconciled {
        id: MemberId,
        epoch: i32,
        state: Reconciliation,
        assigned: Rc<[Partition]>,
        /// What the member must revoke, or is waiting for.
        pending: Rc<[Partition]>,
    },
    /// A KIP-848 group's state changed. It follows from the epochs.
    Became {
        state: GroupState,
        epoch: i32,
    },
    /// The group changed protocol, with these members and what it takes them to hold.
    Converted {
        to: GroupProtocol,
        generation: i32,
        members: Assignments,
    },
    Offsets(OffsetEvent),
    Share(ShareEvent),
}

/// Something happened to neighbouring records of a share group.
#[derive(Clone, Debug, PartialEq)]
pub struct ShareEvent {
    pub step: ShareStep,
    pub member: MemberIndex,
    pub partition: Partition,
    pub offsets: Range<u64>,
    pub deliveries: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShareStep {
    /// For the first time.
    Acquired,
    Redelivered,
    Accepted,
    Released,
    Rejected,
    LockExpired,
    /// Released or expired at the delivery limit, and so archived.
    Exhausted,
    /// The member acknowledged records that it no longer holds (`INVALID_RECORD_STATE`).
    Refused,
}

impl ShareStep {
    /// Each step's name in the summary, in the order above.
    pub const NAMES: [&str; 8] = [
        "acquired",
        "redelivered",
        "accepted",
        "released",
        "rejected",
        "expired",
        "exhausted",
        "refused",
    ];

    pub fn is_routine(self) -> bool {
        matches!(self, Self::Acquired | Self::Accepted)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum OffsetEvent {
    /// An operator wrote these commits.
    Reset(Rc<[(Partition, u64)]>),
    /// The reset tool found that the group still has members.
    ResetRefused,
    Expired(Rc<[Partition]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EpochCause {
    Joined,
    Removed,
    Subscription,
    Assignor,
    Partitions,
}

/// Where a member of a KIP-848 group stands with the target of its epoch (`MemberState`).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reconciliation {
    Stable,
    /// It must give something up before its epoch can advance.
    Unrevoked,
    /// Others still hold part of its target.
    Unreleased,
}

impl Reconciliation {
    pub fn name(self) -> &'static str {
        match self {
            Self::Stable => "STABLE",
            Self::Unrevoked => "UNREVOKED_PARTITIONS",
            Self::Unreleased => "UNRELEASED_PARTITIONS",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupState {
    Empty,
    PreparingRebalance,
    CompletingRebalance,
    /// KIP-848: the target is out of date.
    Assigning,
    /// KIP-848: somebody has not reached the target.
    Reconciling,
    Stable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Removal {
    Left,
    SessionExpired,
    MissedJoin,
    MissedSync,
    /// It did not acknowledge a revocation within its rebalance timeout.
    MissedRevocation,
    GroupFull,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TopicEvent {
    Grown { partitions: u32 },
    Produced { records: u64 },
    RateChanged { records_per_kilosecond: u64 },
}

/// A stretch of one lane. It lasts until the next one, or the end of the run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub from: Time,
    pub state: LaneState,
    pub cause: Option<EventId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaneState {
    Read(MemberIndex),
    Paused(PauseCause),
}

impl LaneState {
    pub fn is_paused(self) -> bool {
        matches!(self, Self::Paused(_))
    }
}

impl GroupState {
    pub fn name(self) -> &'static str {
        match self {
            Self::Empty => "Empty",
            Self::PreparingRebalance => "PreparingRebalance",
            Self::CompletingRebalance => "CompletingRebalance",
            Self::Assigning => "Assigning",
            Self::Reconciling => "Reconciling",
            Self::Stable => "Stable",
        }
    }
}

/// Writes the trace. A replay has nothing to write, but hands out the same event ids.
#[derive(Debug, Default)]
pub struct Tracer {
    pub trace: Option<Trace>,
    pub events: usize,
    pub spans: u64,
    /// The bytes of the cluster's messages and metadata images, which events keep alive.
    pub attached: u64,
    /// What the event that is recorded next follows from.
    pub cause: Option<EventId>,
}

/// A copy is for replays, so it leaves the trace behind.
impl Clone for Tracer {
    fn clone(&self) -> Self {
        Self { trace: None, ..*self }
    }
}

impl Tracer {
    /// About what the trace takes, with the lists of partitions that its events carry.
    pub fn bytes(&self) -> u64 {
        self.events as u64 * 192 + self.spans * 96 + self.attached
    }

    pub fn add(&mut self, at: Time, what: What) -> EventId {
        if let Some(trace) = &mut self.trace {
            trace.events.push(Event { at, cause: self.cause, what });
        }
        self.events += 1;
        self.events - 1
    }

    pub fn begin_span(&mut self, lane: (GroupIndex, Partition), from: Time, state: LaneState) {
        let Some(trace) = &mut self.trace else { return };
        let spans = trace.lanes.entry(lane).or_default();
        spans.pop_if(|last| last.from == from);
        if spans.last().is_none_or(|last| last.state != state) {
            self.spans += 1;
            spans.push(Span { from, state, cause: self.cause });
        }
    }
}
