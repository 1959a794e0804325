//! What the time between an event and its cause was spent on.

use std::ops::Range;

use partiscope_sim::protocol::{Api, Message};
use partiscope_sim::scenario::{Fault, MemberIndex};
use partiscope_sim::summary::PauseCause;
use partiscope_sim::time::Time;
use partiscope_sim::trace::{
    Callback, EpochCause, Event, GroupEvent, GroupState, MemberEvent, Removal, What,
};

use super::Link;
use crate::timeline::Timeline;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    Session(MemberIndex),
    PollDeadline(MemberIndex),
    /// The coordinator gives a member this long to join, sync or revoke.
    RebalanceTimeout(MemberIndex),
    /// An empty group waits for more members.
    InitialDelay,
    /// The join phase runs out while an absent member keeps its place.
    JoinPhase,
    /// A member hears of a change only in the answer to its next request.
    Heartbeat(MemberIndex),
    Commit(MemberIndex),
    /// The KIP-848 coordinator computes a target only in answer to a heartbeat.
    Target,
    Batch(MemberIndex),
    /// A batch too short to be traced, or an idle `poll()` that has yet to look up.
    Poll(MemberIndex),
    Callback(Callback, MemberIndex),
    Fault(Fault, MemberIndex),
    Start(MemberIndex),
    RetryDelay(MemberIndex),
    /// A request waits behind one that the coordinator holds, or for an answer that never comes.
    Answer(MemberIndex),
    Metadata,
    Network,
    /// No event explains it, so the lane's own cause must do.
    Lane(PauseCause),
    /// No event explains this part of a rebalance.
    Members,
}

/// What `effect` waited for, once its cause had happened and, if a message, arrived.
pub fn between(side: &Timeline, cause: Option<&Event>, effect: &Event) -> Option<Wait> {
    let cause = cause.map(|cause| &cause.what);
    match effect.what {
        What::Member(member, MemberEvent::Started) => Some(Wait::Start(member)),
        What::Member(member, MemberEvent::FaultEnded(fault)) => Some(Wait::Fault(fault, member)),
        What::Member(_, MemberEvent::NoticedGrowth) => Some(Wait::Metadata),
        What::Group(_, GroupEvent::EpochRose { why: EpochCause::Partitions, .. }) => {
            Some(Wait::Target)
        }
        What::Member(member, ref event) => cause.and(in_member(member, event)),
        What::Group(_, ref event) => in_coordinator(side, cause?, event),
        What::Message { ref message, .. } => Some(for_message(cause?, message)),
        _ => None,
    }
}

fn in_member(member: MemberIndex, event: &MemberEvent) -> Option<Wait> {
    Some(match *event {
        MemberEvent::MissedPollDeadline => Wait::PollDeadline(member),
        MemberEvent::CallbackEnded { callback, .. } => Wait::Callback(callback, member),
        MemberEvent::Resubscribed => Wait::RetryDelay(member),
        MemberEvent::Raised(_) => Wait::Answer(member),
        MemberEvent::Shares(_) => Wait::Heartbeat(member),
        MemberEvent::Crashed | MemberEvent::AskedToStop | MemberEvent::FaultBegan(_) => {
            return None;
        }
        _ => Wait::Poll(member),
    })
}

fn in_coordinator(side: &Timeline, cause: &What, event: &GroupEvent) -> Option<Wait> {
    if let Some(request) = request(cause) {
        return Some(Wait::Answer(request.header.member));
    }
    Some(match *event {
        GroupEvent::Removed(id, Removal::SessionExpired) => Wait::Session(id.member),
        GroupEvent::Removed(_, Removal::Left | Removal::GroupFull) => return None,
        GroupEvent::Removed(id, _) => Wait::RebalanceTimeout(id.member),
        GroupEvent::Entered { state: GroupState::CompletingRebalance, generation } => {
            if was_empty(side, generation - 1) { Wait::InitialDelay } else { Wait::JoinPhase }
        }
        GroupEvent::Entered { .. } => Wait::JoinPhase,
        GroupEvent::Targeted { .. } => Wait::Target,
        GroupEvent::Reconciled { id, .. } => Wait::Heartbeat(id.member),
        _ => return None,
    })
}

fn for_message(cause: &What, message: &Message) -> Wait {
    let member = message.header.member;
    let answers_it = request(cause).is_some_and(|request| request.header == message.header);
    match message.api() {
        Api::Metadata => Wait::Metadata,
        _ if message.is_request() => Wait::Poll(member),
        _ if answers_it => Wait::Answer(member),
        api if api.is_heartbeat() => Wait::Heartbeat(member),
        Api::OffsetCommit => Wait::Commit(member),
        _ => Wait::Answer(member),
    }
}

fn request(what: &What) -> Option<&Message> {
    match what {
        What::Message { message, .. } => Some(message).filter(|message| message.is_request()),
        _ => None,
    }
}

fn was_empty(side: &Timeline, generation: i32) -> bool {
    let emptied =
        What::Group(side.group, GroupEvent::Entered { state: GroupState::Empty, generation });
    generation == 0 || side.events().iter().any(|event| event.what == emptied)
}

/// What kept members' threads away during one subject: faults, callbacks and long batches.
pub struct Diary(Vec<Link>);

impl Diary {
    pub fn of(side: &Timeline, during: &Range<Time>) -> Self {
        let (mut over, mut open) = (Vec::new(), Vec::<Link>::new());
        for event in &side.events()[..side.events_until(during.end)] {
            let What::Member(member, happening) = &event.what else { continue };
            let (member, at) = (*member, event.at);
            let begin = |wait| Link { time: at..during.end, wait };
            let end = |link: Link| Link { time: link.time.start..at, ..link };
            let mut close = |wait| {
                let place = open.iter().position(|link| link.wait == wait);
                place.map(|place| end(open.remove(place)))
            };
            match *happening {
                MemberEvent::FaultBegan(fault) => open.push(begin(Wait::Fault(fault, member))),
                MemberEvent::FaultEnded(fault) => over.extend(close(Wait::Fault(fault, member))),
                MemberEvent::CallbackBegan { callback, .. } => {
                    open.push(begin(Wait::Callback(callback, member)));
                }
                MemberEvent::CallbackEnded { callback, .. } => {
                    over.extend(close(Wait::Callback(callback, member)));
                }
                MemberEvent::LongBatch { takes, .. } => {
                    over.push(Link { time: at..at + takes, wait: Wait::Batch(member) });
                }
                MemberEvent::Crashed | MemberEvent::Exited(_) => {
                    over.extend(
                        open.extract_if(.., |link| link.wait.member() == Some(member)).map(end),
                    );
                }
                _ => {}
            }
        }
        over.append(&mut open);
        over.retain(|link| link.time.end > during.start && link.time.start < link.time.end);
        Self(over)
    }

    /// Divides a wait among whatever held that member up meanwhile.
    pub fn divide(&self, time: Range<Time>, wait: Wait) -> Vec<Link> {
        let entries = self.0.iter().filter(|entry| entry.wait.holds_up(wait));
        let entries: Vec<_> = entries.filter(|entry| entry.time.start < time.end).collect();
        let (mut links, mut from) = (Vec::new(), time.start);
        while from < time.end {
            let edges = entries.iter().flat_map(|entry| [entry.time.start, entry.time.end]);
            let until = edges.filter(|&edge| edge > from).fold(time.end, Time::min);
            let present = entries.iter().filter(|entry| entry.time.contains(&from));
            let worst = present.map(|entry| entry.wait).max_by_key(|wait| wait.weight());
            links.push(Link { time: from..until, wait: worst.unwrap_or(wait) });
            from = until;
        }
        links
    }
}

impl Wait {
    pub fn member(self) -> Option<MemberIndex> {
        match self {
            Self::Session(member)
            | Self::PollDeadline(member)
            | Self::RebalanceTimeout(member)
            | Self::Heartbeat(member)
            | Self::Commit(member)
            | Self::Batch(member)
            | Self::Poll(member)
            | Self::Callback(_, member)
            | Self::Fault(_, member)
            | Self::Start(member)
            | Self::RetryDelay(member)
            | Self::Answer(member) => Some(member),
            _ => None,
        }
    }

    /// A stall stops the application thread alone, and being cut off stops neither thread.
    fn holds_up(self, other: Self) -> bool {
        self.member() == other.member()
            && match other {
                Self::Poll(_) | Self::Commit(_) => true,
                Self::Callback(..) => matches!(self, Self::Fault(Fault::Stall | Fault::Freeze, _)),
                Self::Heartbeat(_) | Self::Answer(_) => {
                    matches!(self, Self::Fault(Fault::Freeze | Fault::Isolate, _))
                }
                _ => false,
            }
    }

    /// Which of several things at once is to blame.
    fn weight(self) -> u8 {
        match self {
            Self::Fault(Fault::Freeze | Fault::Stall, _) => 3,
            Self::Callback(..) => 2,
            Self::Batch(_) => 1,
            _ => 0,
        }
    }
}
