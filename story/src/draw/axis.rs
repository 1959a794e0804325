//! The lanes' time axis. It is proportional, except where a long stretch without change is folded
//! so that short pauses stay visible beside it.

use std::ops::Range;

use partiscope_sim::sort;
use partiscope_sim::time::Time;
use partiscope_sim::trace::Span;

use crate::timeline::timed;

/// A short pause should take about this part of the width.
const DETAILS_ACROSS: u64 = 26;
/// A fold keeps at least the width of this many short pauses.
const DETAILS_IN_A_FOLD: u64 = 2;
/// Pauses shorter than this do not set the scale.
const FINEST_DETAIL: Time = Time::from_millis(300);
/// More breaks, or breaks for less, make the lanes harder to read than short pauses do.
const MOST_FOLDS: usize = 6;
const SHORTEST_FOLD: Time = Time::from_secs(5);

#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub end: Time,
    pub folds: Vec<Range<Time>>,
    /// What the shortest fold is about as wide as. Longer ones get a little more.
    fold_width: Time,
}

impl Axis {
    pub fn new(lanes: &[&[Span]], end: Time, fold: bool) -> Self {
        let spans = lanes.iter().flat_map(|spans| timed(spans, end));
        let stretches: Vec<_> = spans.map(|(time, span)| (time, span.state.is_paused())).collect();
        Self::of_stretches(&stretches, end, fold)
    }

    /// Each stretch begins with a change, and says whether it is a pause that must stay visible.
    pub(super) fn of_stretches(stretches: &[(Range<Time>, bool)], end: Time, fold: bool) -> Self {
        let spans = || stretches.iter();
        let pauses = spans().filter(|(_, paused)| *paused).map(|(time, _)| time.end - time.start);
        let mut pauses: Vec<_> = pauses.map(|pause| pause.max(FINEST_DETAIL)).collect();
        sort::ascending(&mut pauses);
        let Some(&detail) = pauses.get(pauses.len() / 4).filter(|_| fold) else {
            return Self { end, folds: Vec::new(), fold_width: end };
        };
        let mut changes: Vec<_> =
            spans().map(|(time, _)| time.start).chain([Time::ZERO, end]).collect();
        sort::ascending(&mut changes);
        let quiet = || changes.windows(2).map(|pair| pair[0]..pair[1]);
        let mut axis = Self { end, folds: Vec::new(), fold_width: end };
        while axis.width() > detail * DETAILS_ACROSS && axis.fold_width > detail * DETAILS_IN_A_FOLD
        {
            let fold_width = Time(axis.fold_width.0 * 4 / 5);
            let shortest = (fold_width * 2).max(SHORTEST_FOLD);
            let folds: Vec<_> = quiet().filter(|gap| gap.end - gap.start > shortest).collect();
            if folds.len() > MOST_FOLDS {
                break;
            }
            axis = Self { end, folds, fold_width };
        }
        // Breaks that gain little are not worth reading past.
        if axis.width() * 4 > end * 3 {
            axis.folds.clear();
        }
        axis
    }

    /// How far along `at` lies, in unfolded time.
    fn place(&self, at: Time) -> f64 {
        let hidden = self.folds.iter().map(|fold| {
            let length = (fold.end - fold.start).secs();
            let doublings = ((fold.end - fold.start).0 / self.fold_width.0.max(1)).max(1).ilog2();
            let width = self.fold_width.secs() * (1.0 + 0.2 * f64::from(doublings));
            (at.min(fold.end) - fold.start).secs() * (1.0 - width / length)
        });
        at.secs() - hidden.sum::<f64>()
    }

    pub(super) fn width(&self) -> Time {
        Time((self.place(self.end) * 1e6) as u64)
    }

    /// From 0 to 1.
    pub fn share(&self, at: Time) -> f32 {
        (self.place(at.min(self.end)) / self.place(self.end).max(f64::MIN_POSITIVE)) as f32
    }

    /// The inverse of [`Self::share`], to the millisecond.
    pub fn time(&self, share: f32) -> Time {
        let (mut low, mut high) = (0, self.end.millis());
        while low < high {
            let middle = (low + high) / 2;
            if self.share(Time::from_millis(middle)) < share {
                low = middle + 1
            } else {
                high = middle
            }
        }
        Time::from_millis(low).min(self.end)
    }
}

#[cfg(test)]
mod tests {
    use partiscope_sim::summary::PauseCause;
    use partiscope_sim::trace::LaneState;

    use super::*;

    fn axis(fold: bool) -> Axis {
        let span = |secs, state| Span { from: Time::from_secs(secs), state, cause: None };
        let (read, paused) = (LaneState::Read(0), LaneState::Paused(PauseCause::Rebalance));
        Axis::new(
            &[&[span(0, read), span(300, paused), span(302, read)]],
            Time::from_secs(310),
            fold,
        )
    }

    #[test]
    fn a_short_pause_stays_visible_after_a_long_quiet_stretch() {
        let pause =
            |axis: &Axis| axis.share(Time::from_secs(302)) - axis.share(Time::from_secs(300));
        assert!(pause(&axis(false)) < 0.007);
        assert!(pause(&axis(true)) > 0.035);
        assert_eq!(axis(true).folds, [Time::ZERO..Time::from_secs(300)]);
    }

    #[test]
    fn scrubbing_finds_the_time_that_is_drawn_there() {
        let axis = axis(true);
        for at in [0, 150, 301, 310].map(Time::from_secs) {
            assert_eq!(axis.time(axis.share(at)), at);
        }
    }
}
