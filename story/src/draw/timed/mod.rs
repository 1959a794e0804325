//! Diagrams of the whole run on one time axis, with a ruler around them and a playhead.

pub mod health;
pub mod lag;
pub mod lanes;
pub mod pick;
mod ruler;

use std::ops::Range;

use partiscope_sim::time::Time;

use super::canvas::Canvas;
use super::geometry::point;
use super::{Area, Axis, Scene, Tone};
use crate::timeline::Timeline;

const ABOVE: f32 = 22.0;
const TICKS: f32 = 22.0;
const FOLD_LABELS: f32 = 14.0;

/// Where one side stands in a stack of several, which shares one ruler.
#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub first: bool,
    pub last: bool,
}

impl Place {
    pub const ALONE: Self = Self { first: true, last: true };

    /// The room that the ruler takes above and below the lanes.
    fn margins(self, axis: &Axis) -> (f32, f32) {
        let ruler = if axis.folds.is_empty() { TICKS } else { TICKS + FOLD_LABELS };
        (if self.first { ABOVE } else { 3.0 }, if self.last { ruler } else { 3.0 })
    }

    pub fn ruler_height(self, axis: &Axis) -> f32 {
        let (above, below) = self.margins(axis);
        above + below
    }
}

struct Plot<'a> {
    scene: &'a Scene<'a, Timeline>,
    axis: &'a Axis,
    /// What lies inside the ruler.
    area: Area,
    frame: Area,
    place: Place,
    /// Whether the ruler brackets the stretches in which everything is paused.
    marks_stops: bool,
}

impl<'a> Plot<'a> {
    fn new(
        scene: &'a Scene<Timeline>,
        axis: &'a Axis,
        frame: Area,
        place: Place,
        (left, right): (f32, f32),
    ) -> Self {
        let (above, below) = place.margins(axis);
        let area = Area::new(left, above, frame.width - left - right, frame.height - above - below);
        Self { scene, axis, area, frame, place, marks_stops: false }
    }

    /// Fades what is still to come, and adds the ruler and the playhead.
    fn overlay(&self, canvas: &mut Canvas) {
        let (now, area) = (self.x(self.scene.at), self.area);
        canvas.begin("future", 0);
        canvas.rect(
            "veil",
            Tone::Ink,
            Area { x: now, width: area.right() - now + 1.0, ..area },
            0.0,
        );
        // Faded text would be too faint to read.
        canvas.raise_labels();
        ruler::draw(canvas, self);
        canvas.begin("playhead", 0);
        canvas.line(
            "playhead",
            Tone::Accent,
            &[point(now, area.y - 3.0), point(now, area.bottom() + 2.0)],
        );
        if self.place.last {
            canvas.circle("disc", Tone::Accent, point(now, area.bottom() + 3.0), 5.0);
        }
    }

    fn x(&self, at: Time) -> f32 {
        self.area.x + self.area.width * self.axis.share(at)
    }

    /// The part of a stretch that the reader may see.
    fn visible(&self, time: Range<Time>) -> Option<Range<Time>> {
        let end = if self.scene.hide_future { time.end.min(self.scene.at) } else { time.end };
        (time.start <= end).then_some(time.start..end)
    }
}
