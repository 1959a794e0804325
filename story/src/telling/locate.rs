//! Finds the instant that each anchor names.

use partiscope_sim::FULL;
use partiscope_sim::document::Error;
use partiscope_sim::time::Time;
use partiscope_sim::trace::{EventId, What};

use super::Telling;
use crate::explain::{cluster, tags};
use crate::lesson::{Anchor, Moment};
use crate::side::Side;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instant {
    /// A message is caught half-way, so that it shows on the wire.
    pub at: Time,
    pub side: usize,
    pub event: Option<EventId>,
}

#[derive(Clone, Copy)]
enum Search {
    NotBegun,
    Running,
    Done(Option<Instant>),
}

impl Telling {
    pub(super) fn locate_all(&self) -> Result<Vec<Option<Instant>>, Error> {
        let mut searches = vec![Search::NotBegun; self.lesson.anchors.len()];
        (0..searches.len()).map(|index| self.locate(index, &mut searches)).collect()
    }

    fn locate(&self, index: usize, searches: &mut [Search]) -> Result<Option<Instant>, Error> {
        let anchor = &self.lesson.anchors[index];
        match searches[index] {
            Search::Done(instant) => return Ok(instant),
            Search::Running => {
                return Err(Error::new(anchor.line, format!("`{}` depends on itself", anchor.id)));
            }
            Search::NotBegun => searches[index] = Search::Running,
        }
        let side = self.side_of(index)?;
        let instant = match &anchor.moment {
            Moment::Time(at) => Some(Instant { at: *at, side, event: None }),
            Moment::End => Some(Instant { at: self.sides[side].duration(), side, event: None }),
            Moment::Same | Moment::Event { .. } => self.locate_relative(index, side, searches)?,
        };
        let end = self.sides[side].duration();
        let instant =
            instant.map(|instant| Instant { at: (instant.at + anchor.plus).min(end), ..instant });
        searches[index] = Search::Done(instant);
        Ok(instant)
    }

    /// The anchor's variant, or else the first that its step shows.
    pub(super) fn side_of(&self, index: usize) -> Result<usize, Error> {
        let anchor = &self.lesson.anchors[index];
        match &anchor.variant {
            Some(name) => self.side_named(name, anchor.line),
            None => Ok(self.casts.get(index).map_or(0, |cast| cast[0])),
        }
    }

    fn locate_relative(
        &self,
        index: usize,
        side: usize,
        searches: &mut [Search],
    ) -> Result<Option<Instant>, Error> {
        let anchor = &self.lesson.anchors[index];
        let mut after = None;
        if let Some(id) = &anchor.after {
            let mut earlier = self.anchor_named(id, anchor)?;
            after = self.locate(earlier, searches)?;
            // An event may still follow a step that has dropped out, but nothing follows a mark.
            let searches_on =
                earlier + 1 == index && index < self.casts.len() && anchor.moment != Moment::Same;
            while after.is_none() && searches_on && earlier > 0 {
                earlier -= 1;
                after = self.locate(earlier, searches)?;
            }
            if after.is_none() && !searches_on {
                return Ok(None);
            }
        }
        let Moment::Event { tag, member, nth, before } = &anchor.moment else {
            return Ok(Some(Instant {
                at: after.map_or(Time::ZERO, |after| after.at),
                side,
                event: None,
            }));
        };
        let mut candidates = occurrences(&self.sides[side], side, tag, member.as_deref());
        candidates.retain(|candidate| after.is_none_or(|after| self.follows(candidate, &after)));
        if let Some(id) = before {
            let Some(before) = self.locate(self.anchor_named(id, anchor)?, searches)? else {
                return Ok(None);
            };
            candidates.retain(|candidate| candidate.at < before.at);
            candidates.reverse();
        }
        Ok(candidates.get(nth - 1).copied())
    }

    fn anchor_named(&self, id: &str, user: &Anchor) -> Result<usize, Error> {
        self.lesson
            .anchor(id)
            .ok_or_else(|| Error::new(user.line, format!("no step or mark is called `{id}`")))
    }

    /// At one instant of one run, the order of the events decides.
    fn follows(&self, candidate: &Instant, after: &Instant) -> bool {
        let same_instant = candidate.at == after.at && candidate.side == after.side;
        match (candidate.event, after.event) {
            (Some(candidate), Some(after)) if same_instant => candidate > after,
            _ => candidate.at >= after.at,
        }
    }
}

/// Every time that the tagged event happens, in order.
pub(super) fn occurrences(
    side: &Side,
    index: usize,
    tag: &str,
    member: Option<&str>,
) -> Vec<Instant> {
    let plain = |at| Instant { at, side: index, event: None };
    if tag == tags::ALL_PAUSED {
        return side.world_stops().map(|stop| plain(stop.start)).collect();
    }
    if tag == tags::ALL_FLOWING {
        let recoveries =
            side.census.windows(2).filter(|pair| pair[0].paused > 0 && pair[1].paused == 0);
        return recoveries.map(|pair| plain(pair[1].from)).collect();
    }
    let concerns = |what: &What| {
        side.concerns(what)
            && member.is_none_or(|name| match what {
                What::Cluster(event) => FULL && cluster::is_about(side, event, name),
                _ => tags::member(what).is_some_and(|it| side.member_name(it) == name),
            })
    };
    let found = side
        .events()
        .iter()
        .enumerate()
        .filter(|(_, event)| tags::matches(&event.what, tag) && concerns(&event.what));
    found
        .map(|(id, event)| Instant {
            at: event.at + Time(side.flight(event).0 / 2),
            side: index,
            event: Some(id),
        })
        .collect()
}
