//! Answers "why?" for a pause or a rebalance: its chain of causes, and the time that each took.
//!
//! Each event of a trace names its cause, so walking back from the event that ended a pause gives
//! the path that everything waited for. `chain` cuts the pause along that path, and `wait` says
//! what each stretch was spent on.

mod chain;
mod subjects;
mod wait;
mod wording;

use std::ops::Range;

use partiscope_sim::time::Time;
use partiscope_sim::trace::{EventId, What};
pub use subjects::{Subject, Topic, longest_pauses, pause_near, pauses, rebalances};
pub use wait::Wait;

use crate::explain::tags;
use crate::timeline::Timeline;

/// Past this many parts, like waits are added up wherever they lie.
const MOST_PARTS_IN_ORDER: usize = 10;

#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    /// What began it, and before that the incident that it goes back to, if that is another event.
    pub origins: Vec<EventId>,
    /// They follow each other without a gap, from the subject's start to its end.
    pub links: Vec<Link>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub time: Range<Time>,
    pub wait: Wait,
}

/// Links of one kind, as a reader wants them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part {
    /// When the first of them begins.
    pub at: Time,
    pub takes: Time,
    pub wait: Wait,
}

pub fn why(side: &Timeline, subject: &Subject) -> Answer {
    let ancestors = std::iter::successors(subject.begun_by, |&id| side.events()[id].cause);
    let incident = ancestors.into_iter().find(|&id| tags::is_incident(&side.events()[id].what));
    let mut origins: Vec<_> = incident.into_iter().chain(first_deed(side, subject)).collect();
    origins.dedup();
    Answer { origins, links: chain::links(side, subject) }
}

/// A pause may follow from a mere answer, and then what the member did about it says more.
fn first_deed(side: &Timeline, subject: &Subject) -> Option<EventId> {
    let (events, first) = (side.events(), subject.begun_by?);
    let is_message = |id: EventId| matches!(events[id].what, What::Message { .. });
    let follows = |id: EventId| id == first || events[id].cause == Some(first);
    (first..side.events_until(subject.time.start)).find(|&id| follows(id) && !is_message(id))
}

impl Answer {
    /// The links in order, with the many short trips across the network as one part at the end.
    pub fn parts(&self) -> Vec<Part> {
        let in_order = self.gather(|parts| parts.len().saturating_sub(1));
        if in_order.len() > MOST_PARTS_IN_ORDER { self.gather(|_| 0) } else { in_order }
    }

    /// A link joins a like part from `open` on.
    fn gather(&self, open: fn(&[Part]) -> usize) -> Vec<Part> {
        let (trips, waits): (Vec<_>, Vec<_>) =
            self.links.iter().partition(|link| link.wait == Wait::Network);
        let mut parts: Vec<Part> = Vec::new();
        for &Link { ref time, wait } in waits.into_iter().chain(trips) {
            let (first, takes) = (open(&parts), time.end - time.start);
            match parts[first..].iter_mut().find(|part| part.wait == wait) {
                Some(part) => part.takes += takes,
                None => parts.push(Part { at: time.start, takes, wait }),
            }
        }
        parts
    }
}
