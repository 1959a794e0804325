//! A member's standing in its group, as the keys of the words for it.

use partiscope_sim::protocol::ErrorCode;
use partiscope_sim::scenario::{Fault, GroupProtocol, Launch};
use partiscope_sim::snapshot::{Activity, ProcessView};
use partiscope_sim::time::Time;
use partiscope_sim::trace::{Callback, Exit};

use crate::draw::Tone;

pub(super) fn speaks_consumer(process: &ProcessView) -> bool {
    process.launch.protocol() == GroupProtocol::Consumer
}

/// A KIP-848 member keeps its id when it leaves, and loses only its epoch.
pub(super) fn is_out(process: &ProcessView) -> bool {
    process.member_id.is_none() || (speaks_consumer(process) && process.generation < 0)
}

pub(super) fn style(launch: &Launch) -> &'static str {
    match (launch.protocol() == GroupProtocol::Consumer, launch.config.is_cooperative()) {
        (true, _) => "stage.incremental",
        (false, true) => "stage.cooperative",
        (false, false) => "stage.eager",
    }
}

pub(super) fn status(process: &ProcessView, has_read: bool) -> (&'static str, Tone) {
    let own = Tone::Member(process.launch.member);
    let holds = !process.owned.is_empty();
    let long_batch = process.launch.app.process * process.batch_left >= Time::from_secs(1)
        && process.batch_left > 1;
    match process.activity {
        Activity::Reading if !holds => ("idle", Tone::Soft),
        Activity::Reading | Activity::AboutToRejoin | Activity::Reconciling if long_batch => {
            ("busy", own)
        }
        Activity::Reading => ("reading", own),
        Activity::AboutToRejoin => ("must-rejoin", own),
        Activity::Reconciling => ("reconciling", own),
        Activity::InCallback(Callback::Assigned) => ("assigning", own),
        Activity::InCallback(Callback::Revoked) => ("revoking", Tone::Pause),
        Activity::InCallback(Callback::Lost) => ("losing", Tone::Pause),
        Activity::Joining if holds && process.member_id.is_some() => ("reading-joining", own),
        Activity::Syncing if holds => ("reading-syncing", own),
        Activity::Joining | Activity::Syncing if !has_read || process.generation < 0 => {
            ("joining", own)
        }
        Activity::Joining => ("stopped-joining", Tone::Pause),
        Activity::Syncing => ("stopped-syncing", Tone::Pause),
        Activity::Outside => ("outside", Tone::Pause),
        Activity::Resubscribing => ("resubscribing", Tone::Pause),
        Activity::Closing => ("closing", Tone::Soft),
        Activity::Faulty(Fault::Stall) if is_out(process) => ("stalled-outside", Tone::Pause),
        Activity::Faulty(Fault::Stall) => ("stalled", Tone::Pause),
        Activity::Faulty(Fault::Freeze) => ("frozen", Tone::Pause),
        Activity::Faulty(Fault::Isolate) => ("isolated", Tone::Pause),
        Activity::Exited(Exit::Stopped) => ("shut-down", Tone::Soft),
        Activity::Exited(Exit::Refused(ErrorCode::FencedInstanceId)) => ("fenced", Tone::Pause),
        Activity::Exited(Exit::Refused(_)) => ("refused", Tone::Pause),
        Activity::Exited(Exit::Raised(_) | Exit::GaveUp) => ("gave-up", Tone::Pause),
        Activity::Crashed => ("crashed", Tone::Pause),
    }
}
