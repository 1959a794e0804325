//! Adds up pauses as lanes change state.

use crate::summary::{GroupSummary, PauseCause};
use crate::time::Time;
use crate::trace::LaneState;

/// One lane's part in the totals.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stopwatch {
    pub state: LaneState,
    since: Time,
    /// When the present pause began. Its cause may have changed since.
    paused_since: Time,
    ever_paused: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pauses {
    lanes: u64,
    paused_now: u64,
    last_change: Time,
    by_cause: [Time; PauseCause::ALL.len()],
    paused_partitions: u64,
    longest: Time,
    stop_the_world: Time,
}

impl Pauses {
    pub fn add_lane(&mut self, cause: PauseCause, now: Time) -> Stopwatch {
        self.catch_up(now);
        self.lanes += 1;
        self.paused_now += 1;
        let state = LaneState::Paused(cause);
        Stopwatch { state, since: now, paused_since: now, ever_paused: false }
    }

    pub fn change(&mut self, lane: &mut Stopwatch, state: LaneState, now: Time) {
        self.catch_up(now);
        match lane.state {
            LaneState::Paused(cause) => {
                self.paused_now -= 1;
                self.by_cause[cause as usize] += now - lane.since;
                self.longest = self.longest.max(now - lane.paused_since);
                if now > lane.since && !lane.ever_paused {
                    lane.ever_paused = true;
                    self.paused_partitions += 1;
                }
            }
            LaneState::Read(_) => lane.paused_since = now,
        }
        self.paused_now += u64::from(state.is_paused());
        (lane.state, lane.since) = (state, now);
    }

    /// Writes the totals, counting open pauses up to `now`.
    pub fn report(
        mut self,
        lanes: impl Iterator<Item = Stopwatch>,
        now: Time,
        summary: &mut GroupSummary,
    ) {
        for mut lane in lanes {
            let state = lane.state;
            // A pause that has only just begun is on screen, so it counts.
            self.paused_partitions += u64::from(state.is_paused() && !lane.ever_paused);
            lane.ever_paused = true;
            self.change(&mut lane, state, now);
        }
        summary.paused_partitions = self.paused_partitions;
        summary.paused_by_cause = self.by_cause;
        summary.longest_pause = self.longest;
        summary.stop_the_world = self.stop_the_world;
    }

    fn catch_up(&mut self, now: Time) {
        if self.lanes > 0 && self.paused_now == self.lanes {
            self.stop_the_world += now - self.last_change;
        }
        self.last_change = now;
    }
}
