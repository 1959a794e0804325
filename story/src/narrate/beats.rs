//! Everything in one run that might be worth a step.

use partiscope_sim::time::Time;
use partiscope_sim::trace::{Event, EventId, GroupEvent, GroupState, What};

use super::cluster;
use crate::explain::{is_alarming, tags};
use crate::side::Side;

/// Turns of events that are neither incidents nor failures.
const TURNS: [&str; 6] =
    ["noticed-growth", "stepped-out", "replaced", "upgraded", "downgraded", "resubscribed"];

/// The most telling first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Incident,
    /// Somebody notices, or something fails.
    Turn,
    Recovery,
    WorldStop,
    Rebalance,
    Settled,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Beat {
    pub at: Time,
    pub side: usize,
    pub kind: Kind,
    pub tag: &'static str,
    pub event: Option<EventId>,
    /// How long the world stops for, or how long something had been paused before a recovery.
    pub lasts: Time,
}

pub fn of_side(index: usize, side: &Side) -> Vec<Beat> {
    let beat = |at, kind, tag, event, lasts| Beat { at, side: index, kind, tag, event, lasts };
    let mut beats = Vec::new();
    for (id, event) in side.events().iter().enumerate() {
        if let Some(kind) = kind(event).filter(|_| side.concerns(&event.what)) {
            beats.push(beat(event.at, kind, tags::tag(&event.what), Some(id), Time::ZERO));
        }
    }
    // One partition alone makes no world.
    for stop in side.world_stops().filter(|_| side.partitions.len() > 1) {
        beats.push(beat(
            stop.start,
            Kind::WorldStop,
            tags::ALL_PAUSED,
            None,
            stop.end - stop.start,
        ));
    }
    let mut paused_since = None;
    for census in &side.census {
        if census.paused > 0 {
            paused_since.get_or_insert(census.from);
        } else if let Some(since) = paused_since.take() {
            let lasted = census.from - since;
            beats.push(beat(census.from, Kind::Recovery, tags::ALL_FLOWING, None, lasted));
        }
    }
    beats
}

fn kind(event: &Event) -> Option<Kind> {
    use GroupEvent::{Became, Entered, EpochRose};
    let what = &event.what;
    match what {
        What::Message { .. } => None,
        What::Cluster(what) => cluster::kind(event, what),
        What::Topic(..) => Some(Kind::Incident),
        _ if tags::is_incident(what) => Some(Kind::Incident),
        _ if is_alarming(what) || TURNS.contains(&tags::tag(what)) => Some(Kind::Turn),
        What::Group(
            _,
            Entered { state: GroupState::PreparingRebalance, .. } | EpochRose { .. },
        ) => Some(Kind::Rebalance),
        What::Group(_, Entered { state, .. } | Became { state, .. }) => {
            matches!(state, GroupState::Stable | GroupState::Empty).then_some(Kind::Settled)
        }
        _ => None,
    }
}
