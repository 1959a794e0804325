//! What the rings and the fills mean, in as many rows as it takes.

use super::{GAP, INNER_WIDTH, Subject};
use crate::draw::canvas::Canvas;
use crate::draw::geometry::point;
use crate::draw::{Area, Drawing, Label, Point, Tone};
use crate::lesson::Panel;

const ROW: f32 = 20.0;
const SWATCH: f32 = 26.0;

#[derive(Clone, Copy)]
enum Sign {
    Fill(&'static str),
    /// One of the two timers around a member, by its radius and tone.
    Ring(f32, Tone),
}

const OUTER: f32 = 7.0;
const INNER: f32 = 3.5;

/// Each entry with its place, counted from the legend's corner.
fn entries(subject: &Subject, step: usize) -> Vec<(Point, Sign, Label)> {
    let telling = subject.telling;
    let fills = telling.legend(step, telling.axis(step).end);
    let mut signs: Vec<_> =
        fills.iter().map(|(class, key)| (Sign::Fill(class), &key[..])).collect();
    if telling.panels(step).contains(&Panel::Stage) {
        signs.push((Sign::Ring(OUTER, Tone::Accent), "panel.poll-ring"));
        signs.push((Sign::Ring(INNER, Tone::Ink), "panel.session-ring"));
    }
    let mut next = point(0.0, 0.0);
    let place = |(sign, meaning)| {
        let label = Label::new(subject.language.say(meaning)).size(12.0);
        let width = SWATCH + label.width();
        let at = if next.x + width > INNER_WIDTH { point(0.0, next.y + ROW) } else { next };
        next = at.shifted(width + 10.0, 0.0);
        (at, sign, label)
    };
    signs.into_iter().map(place).collect()
}

pub(super) fn height(subject: &Subject, step: usize) -> f32 {
    GAP + entries(subject, step).last().map_or(0.0, |(at, ..)| at.y + ROW)
}

pub(super) fn draw(
    canvas: &mut Canvas,
    subject: &Subject,
    step: usize,
    panels: &[(Point, Drawing)],
    area: Area,
) {
    let mut shapes = panels.iter().flat_map(|(_, drawing)| &drawing.shapes);
    let has_rings = shapes.any(|shape| shape.class == "ring-track");
    for (index, (at, sign, label)) in entries(subject, step).into_iter().enumerate() {
        canvas.begin("legend", index);
        let centre = at.shifted(area.x + 14.0, area.y + (GAP + ROW) / 2.0);
        match sign {
            Sign::Fill(class) => {
                canvas.rect(class, Tone::Soft, Area::around(centre, 20.0, 12.0), 2.0)
            }
            Sign::Ring(..) if !has_rings => continue,
            Sign::Ring(radius, tone) => {
                canvas.circle("lifeline", Tone::Soft, centre, OUTER + INNER - radius);
                canvas.circle("stroke", tone, centre, radius);
            }
        }
        canvas.text(Tone::Soft, centre.shifted(SWATCH - 10.0, 0.0), label);
    }
}
