//! Cuts a pause or a rebalance into links, by walking back from the event that ended it.

use std::ops::Range;

use partiscope_sim::time::Time;
use partiscope_sim::trace::{Event, EventId, LaneState, What};

use super::wait::{self, Diary};
use super::{Link, Subject, Topic, Wait};
use crate::timeline::Timeline;

pub fn links(side: &Timeline, subject: &Subject) -> Vec<Link> {
    let (events, diary) = (side.events(), Diary::of(side, &subject.time));
    let mut backwards = Vec::new();
    let (mut until, mut effect, mut cause) = (subject.time.end, None::<&Event>, subject.ended_by);
    while until > subject.time.start {
        // Only small runs trace routine messages, and the answer must not depend on that.
        cause.take_if(|id| is_routine(&events[*id].what));
        let standing = standing_before(side, subject, until);
        let from = cause.map_or(standing.since, |id| events[id].at);
        let from = from.max(subject.time.start).min(until);
        let happened = cause.map(|id| &events[id]);
        let landed = match happened.map(|event| &event.what) {
            Some(&What::Message { arrives: Some(arrives), .. }) => arrives.max(from).min(until),
            _ => from,
        };
        let wait = effect.and_then(|effect| wait::between(side, happened, effect));
        let waits = diary.divide(landed..until, wait.unwrap_or(standing.wait));
        backwards.extend(waits.into_iter().rev());
        backwards.push(Link { time: from..landed, wait: Wait::Network });
        // An event without a cause came from outside, and the walk takes up what was there before.
        (until, effect, cause) = (from, happened, happened.map_or(standing.cause, |it| it.cause));
    }
    backwards.into_iter().rev().filter(|link| !Range::is_empty(&link.time)).collect()
}

fn is_routine(what: &What) -> bool {
    matches!(what, What::Message { message, .. } if message.is_routine())
}

/// What can be said of an instant without following any event.
struct Standing {
    since: Time,
    cause: Option<EventId>,
    wait: Wait,
}

fn standing_before(side: &Timeline, subject: &Subject, at: Time) -> Standing {
    let whole = Standing { since: subject.time.start, cause: None, wait: Wait::Members };
    let Topic::Pause(partition) = subject.topic else { return whole };
    let spans = &side.trace.lanes[&(side.group, partition)];
    let span = spans[spans.partition_point(|span| span.from < at) - 1];
    match span.state {
        LaneState::Paused(why) => {
            Standing { since: span.from, cause: span.cause, wait: Wait::Lane(why) }
        }
        LaneState::Read(_) => whole,
    }
}
