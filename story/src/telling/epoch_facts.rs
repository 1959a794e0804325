//! The facts of a KIP-848 group. In a classic group they are missing.

use partiscope_sim::protocol::{Body, Request, Response};
use partiscope_sim::scenario::GroupProtocol;
use partiscope_sim::snapshot::GroupView;
use partiscope_sim::trace::{GroupEvent, Reconciliation, What};

use super::Value;
use crate::side::Side;

/// The epochs with which a member leaves are below zero, and so are no numbers to compare.
fn epoch(epoch: i32) -> Value {
    u64::try_from(epoch).map_or_else(|_| Value::Text(epoch.to_string()), Value::Number)
}

pub(super) fn epoch_fact(side: &Side, group: &GroupView, parts: &[&str]) -> Option<Value> {
    let labels = |partitions| Value::Names(side.partition_labels(partitions));
    let value = match *parts {
        ["protocol"] => {
            let protocol = group.target.map_or(GroupProtocol::Classic, |_| GroupProtocol::Consumer);
            Some(Value::Text(protocol.name().to_owned()))
        }
        ["classic_members"] => {
            let classic = group
                .seats
                .iter()
                .filter(|seat| seat.progress.as_ref().is_none_or(|it| it.classic));
            Some(Value::Number(classic.count() as u64))
        }
        ["group_epoch"] => group.target.map(|_| epoch(group.generation)),
        ["assignment_epoch"] => group.target.map(|target| epoch(target.epoch)),
        [fact @ ("epoch" | "reconciliation" | "target" | "current" | "revoking"), name] => {
            let member = side.member_named(name)?;
            let seat = group.seats.iter().rfind(|seat| seat.id.member == member);
            seat.and_then(|seat| seat.progress.as_ref()).map(|progress| match fact {
                "epoch" => epoch(progress.epoch),
                "reconciliation" => Value::Text(progress.state.name().to_owned()),
                "target" => labels(&progress.target),
                "current" => labels(&progress.assigned),
                _ => labels(&progress.revoking),
            })
        }
        _ => return None,
    };
    Some(value.unwrap_or(Value::Missing))
}

pub(super) fn epoch_event_field(side: &Side, what: &What, field: &str) -> Option<Value> {
    let (at, partitions) = match what {
        What::Message { message, .. } => match &message.body {
            Body::Request { request: Request::ConsumerGroupHeartbeat(report), .. } => {
                (message.header.generation, report.owned.as_ref())
            }
            Body::Response(Response::Directed(it)) => (it.member_epoch, it.assignment.as_ref()),
            _ => return None,
        },
        What::Group(_, GroupEvent::Reconciled { epoch, state, assigned, pending, .. }) => {
            (*epoch, Some(if *state == Reconciliation::Stable { assigned } else { pending }))
        }
        What::Group(
            _,
            GroupEvent::EpochRose { epoch, .. }
            | GroupEvent::Targeted { epoch, .. }
            | GroupEvent::Became { epoch, .. }
            | GroupEvent::Converted { generation: epoch, .. },
        ) => (*epoch, None),
        _ => return None,
    };
    match field {
        "epoch" => Some(epoch(at)),
        "partitions" => Some(Value::Names(side.partition_labels(partitions?))),
        _ => None,
    }
}
