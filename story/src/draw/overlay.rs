//! A recorded run laid over a simulated one: offsets as lines, and states as strips below them.

use partiscope_sim::time::Time;

use super::canvas::Canvas;
use super::geometry::point;
use super::{Area, Drawing, Label, Tone};
use crate::text::{clock, number};

const STRIP: f32 = 22.0;
const RULER: f32 = 20.0;
/// The least room for each time on the ruler.
const TICK_SPACING: f32 = 56.0;

pub struct Overlay {
    pub end: Time,
    /// From back to front.
    pub curves: Vec<Curve>,
    pub strips: Vec<Strip>,
    pub description: String,
}

/// One offset's values at the same instants in both runs, which should lie on each other.
pub struct Curve {
    pub tone: Tone,
    pub points: Vec<(Time, u64, u64)>,
}

pub struct Strip {
    pub name: String,
    /// Each lasts until the next. Where room is short, a label loses its parts after " · ".
    pub stretches: Vec<(Time, String, Tone)>,
}

impl Overlay {
    pub fn draw(&self, frame: Area) -> Drawing {
        let names = self.strips.iter().map(|strip| Label::new(&strip.name).width());
        let mut plot = frame.inset(0.0, 6.0);
        plot.cut_left(names.fold(24.0, f32::max) + 8.0);
        plot.cut_right(14.0);
        let ruler = plot.cut_bottom(RULER - 6.0);
        let strips = plot.cut_bottom(STRIP * self.strips.len() as f32 + 6.0).inset(0.0, 3.0);
        plot.cut_bottom(6.0);

        let mut canvas = Canvas::default();
        self.draw_axes(&mut canvas, plot, ruler);
        self.draw_curves(&mut canvas, plot);
        for (index, strip) in self.strips.iter().enumerate() {
            canvas.begin("strip", index);
            self.draw_strip(&mut canvas, strip, strips.row(index, self.strips.len()));
        }
        canvas.finish(self.description.clone())
    }

    fn share(&self, at: Time) -> f32 {
        (at.secs() / self.end.secs()) as f32
    }

    fn highest(&self) -> u64 {
        let points = self.curves.iter().flat_map(|curve| &curve.points);
        points.fold(1, |highest, &(_, real, simulated)| highest.max(real).max(simulated))
    }

    fn draw_axes(&self, canvas: &mut Canvas, plot: Area, ruler: Area) {
        canvas.begin("axes", 0);
        for (down, value) in [(0.0, self.highest()), (1.0, 0)] {
            canvas.line("lifeline", Tone::Soft, &[plot.at(0.0, down), plot.at(1.0, down)]);
            let label = Label::new(number(value)).ending();
            canvas.text(Tone::Soft, plot.at(0.0, down).shifted(-8.0, 0.0), label);
        }
        let roomy = |step: &Time| self.share(*step) * plot.width >= TICK_SPACING;
        let step = [5, 10, 20, 30, 60].map(Time::from_secs).into_iter().find(roomy);
        let step = step.unwrap_or(self.end);
        for at in (0..=self.end.0 / step.0).map(|nth| step * nth) {
            let share = self.share(at);
            canvas.line("lifeline", Tone::Soft, &[plot.at(share, 0.0), plot.at(share, 1.0)]);
            canvas.text(Tone::Soft, ruler.at(share, 0.6), Label::new(clock(at)).centred());
        }
    }

    fn draw_curves(&self, canvas: &mut Canvas, plot: Area) {
        let highest = self.highest() as f32;
        for (class, is_real) in [("simulated", false), ("stroke", true)] {
            canvas.begin(class, 0);
            for curve in &self.curves {
                let place = |&(at, real, simulated): &(Time, u64, u64)| {
                    let value = if is_real { real } else { simulated };
                    plot.at(self.share(at), 1.0 - value as f32 / highest)
                };
                canvas.line(class, curve.tone, &curve.points.iter().map(place).collect::<Vec<_>>());
            }
        }
    }

    fn draw_strip(&self, canvas: &mut Canvas, strip: &Strip, row: Area) {
        let middle = row.centre().y;
        canvas.text(Tone::Soft, point(row.x - 8.0, middle), Label::new(&strip.name).ending());
        let ends = strip.stretches.iter().skip(1).map(|next| next.0).chain([self.end]);
        for ((from, text, tone), to) in strip.stretches.iter().zip(ends) {
            let (x, width) = (row.at(self.share(*from), 0.0).x, row.width * self.share(to - *from));
            canvas.rect("chip", *tone, Area { x, width, ..row }.inset(0.0, 1.5), 3.0);
            let label = Label::new(text).fit(width - 10.0);
            if !label.text.ends_with('…') {
                canvas.text(Tone::Ink, point(x + 5.0, middle), label);
            }
        }
    }
}
