//! The names by which lessons refer to events.

use super::cluster;
use partiscope_sim::FULL;
use partiscope_sim::protocol::{
    Api, Body, ErrorCode, Exception, JOIN_EPOCH, Message, Request, Response,
};
use partiscope_sim::scenario::{Fault, GiveUp, GroupProtocol, MemberIndex, Retry};
use partiscope_sim::trace::{
    Callback, GroupEvent, MemberEvent, OffsetEvent, Reaction, Reconciliation, Removal, ShareStep,
    TopicEvent, What,
};

/// Moments that the lanes show, although no one actor brings them about.
pub const ALL_PAUSED: &str = "all-paused";
pub const ALL_FLOWING: &str = "all-flowing";

const APIS: [(Api, &str); 8] = [
    (Api::JoinGroup, "JoinGroup-answer"),
    (Api::SyncGroup, "SyncGroup-answer"),
    (Api::Heartbeat, "Heartbeat-answer"),
    (Api::LeaveGroup, "LeaveGroup-answer"),
    (Api::ConsumerGroupHeartbeat, "ConsumerGroupHeartbeat-answer"),
    (Api::OffsetCommit, "OffsetCommit-answer"),
    (Api::OffsetFetch, "OffsetFetch-answer"),
    (Api::Metadata, "Metadata-answer"),
];

const OTHERS: &str = "all-paused all-flowing started asked-to-stop crashed stalled frozen isolated \
    resumed thawed reconnected exited long-batch missed-poll-deadline revoked lost assigned \
    revoked-done lost-done assigned-done computed noticed-growth positioned offset-reset \
    record-failed will-resubscribe resent dropped parked dead-lettered gave-up resubscribed Empty \
    PreparingRebalance CompletingRebalance Stable admitted removed left session-expired missed-join \
    missed-sync group-full replaced grown produced Assigning Reconciling missed-revocation \
    stepped-out epoch-rose target-computed must-revoke must-wait reconciled upgraded downgraded \
    asks-to-join acknowledges asks-to-leave new-assignment rate-changed sought pool-lost \
    group-reset reset-refused offsets-expired shares acquired redelivered accepted released rejected \
    lock-expired delivery-limit ack-refused";

/// Those of groups, and those of a cluster.
pub fn all() -> Vec<&'static str> {
    of_groups().into_iter().chain(FULL.then(cluster::all).into_iter().flatten()).collect()
}

pub fn of_groups() -> Vec<&'static str> {
    let messages = APIS.iter().flat_map(|&(api, answer)| [api.name(), answer]);
    let errors =
        ErrorCode::ALL.map(ErrorCode::name).into_iter().chain(Exception::ALL.map(Exception::name));
    messages.chain(errors).chain(OTHERS.split(' ')).collect()
}

pub fn exists(tag: &str) -> bool {
    all().contains(&tag)
}

/// The most exact name of an event.
pub fn tag(what: &What) -> &'static str {
    match what {
        What::Message { message, .. } => {
            let error = message.error().map(ErrorCode::name);
            error.or(heartbeat_tag(message)).unwrap_or_else(|| api_tag(message))
        }
        What::Cluster(event) => {
            if FULL {
                cluster::tag(event)
            } else {
                ""
            }
        }
        What::Member(_, event) => member_tag(event),
        What::Group(_, event) => group_tag(event),
        What::Topic(_, TopicEvent::RateChanged { .. }) => "rate-changed",
        What::Topic(_, TopicEvent::Grown { .. }) => "grown",
        What::Topic(_, TopicEvent::Produced { .. }) => "produced",
    }
}

fn api_tag(message: &Message) -> &'static str {
    if message.is_request() {
        return message.api().name();
    }
    APIS.iter().find(|(api, _)| *api == message.api()).map_or("", |(_, answer)| answer)
}

/// One request does everything under KIP-848, so it goes by what it does.
fn heartbeat_tag(message: &Message) -> Option<&'static str> {
    match &message.body {
        Body::Request { request: Request::ConsumerGroupHeartbeat(report), .. } => {
            match message.header.generation {
                JOIN_EPOCH => Some("asks-to-join"),
                ..JOIN_EPOCH => Some("asks-to-leave"),
                _ => report.owned.as_ref().map(|_| "acknowledges"),
            }
        }
        Body::Response(Response::Directed(directions)) => {
            directions.assignment.as_ref().map(|_| "new-assignment")
        }
        _ => None,
    }
}

fn group_tag(event: &GroupEvent) -> &'static str {
    match event {
        GroupEvent::Entered { state, .. } | GroupEvent::Became { state, .. } => state.name(),
        GroupEvent::Admitted(_) => "admitted",
        GroupEvent::Replaced { .. } => "replaced",
        GroupEvent::Removed(_, why) => match why {
            Removal::Left => "left",
            Removal::SessionExpired => "session-expired",
            Removal::MissedJoin => "missed-join",
            Removal::MissedSync => "missed-sync",
            Removal::MissedRevocation => "missed-revocation",
            Removal::GroupFull => "group-full",
        },
        GroupEvent::SteppedOut(_) => "stepped-out",
        GroupEvent::EpochRose { .. } => "epoch-rose",
        GroupEvent::Targeted { .. } => "target-computed",
        GroupEvent::Reconciled { state, .. } => match state {
            Reconciliation::Stable => "reconciled",
            Reconciliation::Unrevoked => "must-revoke",
            Reconciliation::Unreleased => "must-wait",
        },
        GroupEvent::Converted { to: GroupProtocol::Consumer, .. } => "upgraded",
        GroupEvent::Converted { to: GroupProtocol::Classic, .. } => "downgraded",
        GroupEvent::Share(event) => match event.step {
            ShareStep::Acquired => "acquired",
            ShareStep::Redelivered => "redelivered",
            ShareStep::Accepted => "accepted",
            ShareStep::Released => "released",
            ShareStep::Rejected => "rejected",
            ShareStep::LockExpired => "lock-expired",
            ShareStep::Exhausted => "delivery-limit",
            ShareStep::Refused => "ack-refused",
        },
        GroupEvent::Offsets(event) => match event {
            OffsetEvent::Reset(_) => "group-reset",
            OffsetEvent::ResetRefused => "reset-refused",
            OffsetEvent::Expired(_) => "offsets-expired",
        },
    }
}

fn member_tag(event: &MemberEvent) -> &'static str {
    let by_callback = |callback: &Callback, names: [_; 3]| names[*callback as usize];
    let by_fault = |fault: &Fault, names: [_; 3]| names[*fault as usize];
    match event {
        MemberEvent::Started => "started",
        MemberEvent::AskedToStop => "asked-to-stop",
        MemberEvent::Crashed => "crashed",
        MemberEvent::FaultBegan(fault) => by_fault(fault, ["stalled", "frozen", "isolated"]),
        MemberEvent::FaultEnded(fault) => by_fault(fault, ["resumed", "thawed", "reconnected"]),
        MemberEvent::Exited(_) => "exited",
        MemberEvent::LongBatch { .. } => "long-batch",
        MemberEvent::MissedPollDeadline => "missed-poll-deadline",
        MemberEvent::CallbackBegan { callback, .. } => {
            by_callback(callback, ["revoked", "lost", "assigned"])
        }
        MemberEvent::CallbackEnded { callback, .. } => {
            by_callback(callback, ["revoked-done", "lost-done", "assigned-done"])
        }
        MemberEvent::Computed { .. } => "computed",
        MemberEvent::NoticedGrowth => "noticed-growth",
        MemberEvent::Positioned { from_commit: true, .. } => "positioned",
        MemberEvent::Positioned { from_commit: false, .. } => "offset-reset",
        MemberEvent::Raised(exception) => exception.name(),
        MemberEvent::Overtaken { .. } => Exception::OffsetOutOfRange.name(),
        MemberEvent::Sought(_) => "sought",
        MemberEvent::Shares(_) => "shares",
        MemberEvent::PoolLost(_) => "pool-lost",
        MemberEvent::Resubscribed => "resubscribed",
        MemberEvent::RecordFailed { reaction, .. } => match reaction {
            Reaction::Retry(Retry::Resubscribe | Retry::Reopen) => "will-resubscribe",
            Reaction::Retry(Retry::Resend { .. }) => "resent",
            Reaction::GiveUp(GiveUp::Drop) => "dropped",
            Reaction::GiveUp(GiveUp::Park) => "parked",
            Reaction::GiveUp(GiveUp::DeadLetter { .. }) => "dead-lettered",
            Reaction::GiveUp(GiveUp::Exit) => "gave-up",
        },
    }
}

pub fn matches(what: &What, name: &str) -> bool {
    match (what, name) {
        (What::Cluster(event), _) => FULL && cluster::matches(event, name),
        (What::Group(_, GroupEvent::Removed(..)), "removed") => true,
        (What::Member(_, MemberEvent::RecordFailed { .. }), "record-failed") => true,
        (What::Message { message, .. }, _)
            if message.error().is_none() && api_tag(message) == name =>
        {
            true
        }
        _ => tag(what) == name,
    }
}

/// Whom an event is about.
pub fn member(what: &What) -> Option<MemberIndex> {
    match what {
        What::Message { message, .. } => Some(message.header.member),
        What::Member(member, _) => Some(*member),
        What::Group(_, GroupEvent::Share(event)) => Some(event.member),
        What::Group(
            _,
            GroupEvent::Admitted(id)
            | GroupEvent::Removed(id, _)
            | GroupEvent::Replaced { new: id, .. }
            | GroupEvent::SteppedOut(id)
            | GroupEvent::Reconciled { id, .. },
        ) => Some(id.member),
        What::Group(..) | What::Topic(..) | What::Cluster(_) => None,
    }
}

/// Whether an event is part of everyday running, and not worth a line of its own.
pub fn is_routine(what: &What) -> bool {
    match what {
        What::Message { message, .. } => message.is_routine(),
        What::Member(_, event) => {
            matches!(
                event,
                MemberEvent::LongBatch { .. } | MemberEvent::Positioned { from_commit: true, .. }
            )
        }
        What::Group(_, GroupEvent::Share(event)) => event.step.is_routine(),
        What::Cluster(event) => FULL && cluster::is_routine(event),
        What::Group(..) | What::Topic(..) => false,
    }
}

/// Whether an event comes from outside Kafka: a fault, a deploy, or a record that throws.
pub fn is_incident(what: &What) -> bool {
    use MemberEvent::{AskedToStop, Crashed, FaultBegan, FaultEnded, RecordFailed, Started};
    if let What::Cluster(event) = what {
        return FULL && cluster::is_incident(event);
    }
    matches!(
        what,
        What::Member(
            _,
            Started | AskedToStop | Crashed | FaultBegan(_) | FaultEnded(_) | RecordFailed { .. }
        ) | What::Member(_, MemberEvent::Sought(_))
            | What::Group(_, GroupEvent::Offsets(OffsetEvent::Reset(_)))
            | What::Topic(_, TopicEvent::Grown { .. } | TopicEvent::RateChanged { .. })
    )
}
