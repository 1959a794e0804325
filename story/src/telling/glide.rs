//! Spreads a stretch of simulated time over a few seconds of animation. A message's millisecond
//! is slowed until it can be followed, and a quiet five minutes are hurried.

use partiscope_sim::sort;
use partiscope_sim::time::Time;
use partiscope_sim::trace::What;

use crate::explain::{envelope, tags};
use crate::side::Side;
use crate::timeline::arrival;
use crate::within::Within;

const SECONDS_PER_FLIGHT: f64 = 0.6;
const SHORTEST: f64 = 0.9;
const LONGEST: f64 = 3.0;
/// More heartbeats than this in one glide pass unseen.
const HEARTBEATS_SHOWN: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub struct Glide {
    /// Seconds of animation from the earlier end, and the instant shown then. Both rise.
    knots: Vec<(f64, Time)>,
    backwards: bool,
}

impl Glide {
    pub(super) fn new(sides: &[&Side], from: Time, to: Time) -> Self {
        let (first, last) = (from.min(to), from.max(to));
        let latency = sides.first().map_or(Time(1), |side| side.run.scenario.latency);
        let mut changes = vec![(first, 0), (last, 0)];
        for side in sides {
            note_changes(side, first, last, &mut changes);
        }
        sort::ascending(&mut changes);
        let (mut knots, mut weight, mut flying) = (vec![(0.0, first)], 0.0, 0);
        for pair in changes.windows(2) {
            let [(begins, change), (ends, _)] = *pair else { continue };
            flying += change;
            if ends > begins {
                let span = (ends - begins).secs();
                // The weight of a quiet stretch grows slowly with its length, and levels off.
                weight += if flying > 0 {
                    span / latency.secs()
                } else {
                    2.0 * (span / (span + 8.0)).sqrt()
                };
                knots.push((weight, ends));
            }
        }
        let scale =
            (weight * SECONDS_PER_FLIGHT).within(SHORTEST, LONGEST) / weight.max(f64::MIN_POSITIVE);
        knots.iter_mut().skip(1).for_each(|(seconds, _)| *seconds *= scale);
        Self { knots, backwards: to < from }
    }

    pub fn seconds(&self) -> f64 {
        self.knots.last().map_or(0.0, |&(seconds, _)| seconds)
    }

    /// The instant after `elapsed` seconds, and how many simulated seconds then pass in one.
    pub fn at(&self, elapsed: f64) -> (Time, f64) {
        let elapsed = elapsed.within(0.0, self.seconds());
        let place = if self.backwards { self.seconds() - elapsed } else { elapsed };
        let Some(&[(begins, from), (ends, to)]) =
            self.knots.windows(2).find(|pair| place <= pair[1].0)
        else {
            return (self.knots[0].1, 0.0);
        };
        let share = (place - begins) / (ends - begins);
        (
            from + Time(((to - from).0 as f64 * share).round() as u64),
            (to - from).secs() / (ends - begins),
        )
    }
}

/// Adds the instants worth dwelling on, each with the change in the number of messages in flight.
fn note_changes(side: &Side, first: Time, last: Time, changes: &mut Vec<(Time, i32)>) {
    let events = side.events_around(first, last);
    // A cluster's writes and fetches are its heartbeats.
    let is_heartbeat = |what: &What| match what {
        What::Message { message, .. } => message.api().is_heartbeat(),
        _ => partiscope_sim::FULL && envelope::of(what).is_some(),
    };
    let few_heartbeats =
        events.iter().filter(|event| is_heartbeat(&event.what)).count() <= 2 * HEARTBEATS_SHOWN;
    for event in events {
        let notable =
            !tags::is_routine(&event.what) || (few_heartbeats && is_heartbeat(&event.what));
        match event.what {
            _ if arrival(&event.what).is_some() => {
                let arrives = event.at + side.flight(event);
                // A message that is in flight at either end is on screen, however routine.
                if arrives > first && (notable || event.at <= first || arrives > last) {
                    changes.extend([(event.at.max(first), 1), (arrives.min(last), -1)]);
                }
            }
            _ if notable && event.at > first => changes.push((event.at, 0)),
            _ => {}
        }
    }
}
