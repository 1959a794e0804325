//! Gathers the beats of all sides into moments, and chooses the few that become steps.

use std::cmp::Reverse;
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

/// Keeps the first time that each thing happens, and each side's longest and last recovery. Second
/// and third times fill what room is left.
fn choose(beats: &[Beat], moments: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut seen: Vec<((usize, &str), usize)> = Vec::new();
    let mut repeats = Vec::new();
    for moment in moments {
        let lead = lead(&beats[moment.clone()]);
        let known = seen.iter().position(|(key, _)| *key == (lead.side, lead.tag));
        let place = known.unwrap_or_else(|| {
            seen.push(((lead.side, lead.tag), 0));
            seen.len() - 1
        });
        repeats.push(seen[place].1);
        seen[place].1 += 1;
    }
    for side in 0..=beats.iter().map(|beat| beat.side).max().unwrap_or(0) {
        let recovers =
            |&beat: &usize| (beats[beat].side, beats[beat].kind) == (side, Kind::Recovery);
        let recoveries = || (0..beats.len()).filter(recovers);
        let longest = recoveries().min_by_key(|&beat| Reverse(beats[beat].lasts));
        for beat in [longest, recoveries().next_back()].into_iter().flatten() {
            repeats[moments.partition_point(|moment| moment.end <= beat)] = 0;
        }
    }
    let firsts = repeats.iter().filter(|&&repeats| repeats == 0).count();
    let mut order: Vec<_> = (0..moments.len()).collect();
    sort::by_key(&mut order, |&index| match repeats[index] {
        0 => (Some(Reverse(lead(&beats[moments[index].clone()]).kind)), Reverse(index)),
        _ => (None, Reverse(index)),
    });
    let room = firsts.clamp(ENOUGH_MOMENTS, MOST_STEPS - 2);
    let mut kept = order.split_off(order.len() - room);
    sort::ascending(&mut kept);
    kept.into_iter().map(|index| moments[index].clone()).collect()
}
