//! Gathers the beats of all sides into moments, and chooses the few that become steps.

use std::collections::BTreeSet;
use std::ops::Range;

use partiscope_sim::sort;
use partiscope_sim::time::Time;

use super::beats::{self, Beat, Kind};
use crate::side::Side;

/// With the opening and the end.
pub const MOST_STEPS: usize = 16;
/// A run that must be cut anyway repeats itself only until it has this many moments.
const ENOUGH_MOMENTS: usize = 10;
/// Beats this close together are one moment: a few round trips.
const LATENCIES_IN_A_MOMENT: u64 = 20;
const LONGEST_MOMENT: Time = Time::from_millis(250);

pub struct Plot {
    /// Of all sides, in order of time.
    pub beats: Vec<Beat>,
    /// The beats of each step between the opening and the end.
    pub moments: Vec<Range<usize>>,
}

impl Plot {
    pub fn of(sides: &[Side]) -> Self {
        let each = sides.iter().enumerate().flat_map(|(index, side)| beats::of_side(index, side));
        let mut beats: Vec<_> = each.collect();
        sort::by_key(&mut beats, |beat| (beat.at, beat.side, beat.event.unwrap_or(usize::MAX)));
        let window = (sides[0].scenario.latency * LATENCIES_IN_A_MOMENT).min(LONGEST_MOMENT);
        let (mut moments, mut start) = (Vec::new(), 0);
        while let Some(first) = beats.get(start) {
            let end = beats.partition_point(|beat| beat.at <= first.at + window);
            moments.push(start..end);
            start = end;
        }
        if moments.len() > MOST_STEPS - 2 {
            moments = choose(&beats, &moments);
        }
        Self { beats, moments }
    }
}

/// The beat that a moment is named after.
pub fn lead(beats: &[Beat]) -> &Beat {
    beats.iter().fold(&beats[0], |best, beat| if beat.kind < best.kind { beat } else { best })
}

/// Keeps the first time that each thing happens, and each side's worst and last recovery. The
/// earliest of the others fill what room is left, so that the beginning is told in full.
fn choose(beats: &[Beat], moments: &[Range<usize>]) -> Vec<Range<usize>> {
    let (mut seen, mut needed) = (BTreeSet::new(), Vec::new());
    for moment in moments {
        let known = seen.len();
        seen.extend(beats[moment.clone()].iter().map(|beat| (beat.side, beat.tag)));
        needed.push(seen.len() > known);
    }
    for side in 0..=beats.iter().map(|beat| beat.side).max().unwrap_or(0) {
        let recovers =
            |&beat: &usize| (beats[beat].side, beats[beat].kind) == (side, Kind::Recovery);
        let recoveries: Vec<_> = (0..beats.len()).filter(recovers).collect();
        let stands_out = |&&beat: &&usize| beats[beat].lasts > beats[recoveries[0]].lasts * 2;
        let worst = recoveries.iter().filter(stands_out).max_by_key(|&&beat| beats[beat].lasts);
        for &beat in worst.into_iter().chain(recoveries.last()) {
            needed[moments.partition_point(|moment| moment.end <= beat)] = true;
        }
    }
    let mut kept: Vec<_> = (0..moments.len()).collect();
    sort::by_key(&mut kept, |&index| {
        let kind = needed[index].then(|| lead(&beats[moments[index].clone()]).kind);
        (kind.is_none(), kind)
    });
    let wanted = needed.iter().filter(|&&needed| needed).count();
    kept.truncate(wanted.clamp(ENOUGH_MOMENTS, MOST_STEPS - 2));
    sort::ascending(&mut kept);
    kept.into_iter().map(|index| moments[index].clone()).collect()
}
