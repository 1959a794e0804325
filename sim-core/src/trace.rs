//! The record of a run: what happened and why, and who could read each partition when.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::vec::Vec;

use crate::assignor::Assignor;
use crate::partition::{Partition, TopicIndex};
use crate::protocol::{Assignments, ErrorCode, Exception, MemberId, Message};
use crate::scenario::{Fault, GiveUp, GroupIndex, MemberIndex, Retry};
use crate::summary::PauseCause;
use crate::time::Time;

/// A place in [`Trace::events`].
pub type EventId = usize;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// In order of time.
    pub events: Vec<Event>,
    pub lanes: BTreeMap<(GroupIndex, Partition), Vec<Span>>,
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
    Raised(Exception),
    RecordFailed {
        partition: Partition,
        offset: u64,
        retries: u32,
        reaction: Reaction,
    },
    Resubscribed,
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
    /// A static member's new process took its place.
    Replaced {
        old: MemberId,
        new: MemberId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupState {
    Empty,
    PreparingRebalance,
    CompletingRebalance,
    Stable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Removal {
    Left,
    SessionExpired,
    MissedJoin,
    MissedSync,
    GroupFull,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TopicEvent {
    Grown { partitions: u32 },
    Produced { records: u64 },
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
            Self::Stable => "Stable",
        }
    }
}

/// Writes the trace. A replay has nothing to write, but hands out the same event ids.
#[derive(Clone, Debug, Default)]
pub struct Tracer {
    pub trace: Option<Trace>,
    pub events: usize,
    pub spans: u64,
    /// What the event that is recorded next follows from.
    pub cause: Option<EventId>,
}

impl Tracer {
    /// About what the trace takes, with the lists of partitions that its events carry.
    pub fn bytes(&self) -> u64 {
        self.events as u64 * 192 + self.spans * 96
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
