//! The pauses and rebalances of a run, about which one can ask.

use std::cmp::Reverse;
use std::ops::Range;

use partiscope_sim::partition::Partition;
use partiscope_sim::sort;
use partiscope_sim::time::Time;
use partiscope_sim::trace::{EventId, GroupEvent, GroupState, What};

use crate::timeline::Timeline;

#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    pub topic: Topic,
    pub time: Range<Time>,
    /// False if the run ends first.
    pub ends: bool,
    pub(super) begun_by: Option<EventId>,
    pub(super) ended_by: Option<EventId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topic {
    /// Unbroken, although its cause may change.
    Pause(Partition),
    /// From when the group stops being stable until it is stable, or empty, again. Counted from 1.
    Rebalance(usize),
}

impl Subject {
    pub fn length(&self) -> Time {
        self.time.end - self.time.start
    }

    fn open(topic: Topic, side: &Timeline, from: Time, begun_by: Option<EventId>) -> Self {
        Self { topic, time: from..side.duration(), ends: false, begun_by, ended_by: None }
    }

    fn close(self, at: Time, ended_by: Option<EventId>) -> Self {
        Self { time: self.time.start..at, ends: true, ended_by, ..self }
    }
}

pub fn pauses(side: &Timeline, partition: Partition) -> Vec<Subject> {
    let (mut pauses, mut open) = (Vec::new(), None);
    for (_, span) in side.spans(partition) {
        if !span.state.is_paused() {
            pauses.extend(open.take().map(|pause: Subject| pause.close(span.from, span.cause)));
        } else if open.is_none() {
            open = Some(Subject::open(Topic::Pause(partition), side, span.from, span.cause));
        }
    }
    pauses.extend(open);
    pauses
}

/// The longest first. Partitions that pause and resume together come once, with their number.
pub fn longest_pauses(side: &Timeline, most: usize) -> Vec<(Subject, usize)> {
    let mut all: Vec<_> = side.partitions.iter().flat_map(|&one| pauses(side, one)).collect();
    sort::by_key(&mut all, |pause| (Reverse(pause.length()), pause.time.start));
    let alike = all.chunk_by(|one, next| one.time == next.time);
    alike.take(most).map(|alike| (alike[0].clone(), alike.len())).collect()
}

/// The longest pause of these partitions that touches a stretch of time.
pub fn pause_near(side: &Timeline, partitions: &[Partition], near: Range<Time>) -> Option<Subject> {
    let all = partitions.iter().flat_map(|&partition| pauses(side, partition));
    all.filter(|pause| pause.time.start <= near.end && near.start <= pause.time.end)
        .min_by_key(|pause| Reverse(pause.length()))
}

pub fn rebalances(side: &Timeline) -> Vec<Subject> {
    use GroupEvent::{Became, Entered, EpochRose};
    let (mut rebalances, mut open, mut settled) = (Vec::new(), None::<Subject>, true);
    for (id, event) in side.events().iter().enumerate() {
        let What::Group(_, change) = &event.what else { continue };
        if !side.concerns(&event.what) {
            continue;
        }
        // An epoch may rise and be reached by all in one instant, with no change of state.
        open.take_if(|rebalance| settled && rebalance.time.start < event.at);
        if let Entered { state: GroupState::PreparingRebalance, .. } | EpochRose { .. } = change {
            let topic = Topic::Rebalance(rebalances.len() + 1);
            open.get_or_insert_with(|| Subject::open(topic, side, event.at, Some(id)));
        }
        if let Entered { state, .. } | Became { state, .. } = change {
            settled = matches!(state, GroupState::Stable | GroupState::Empty);
            let ended = open.take_if(|_| settled).map(|open| open.close(event.at, Some(id)));
            rebalances.extend(ended.filter(|rebalance| rebalance.length() > Time::ZERO));
        }
    }
    rebalances.extend(open.filter(|_| !settled));
    rebalances
}
