//! The age of what each segment holds, against `retention.ms`.

use partiscope_sim::time::Time;

use super::strip::Strip;
use crate::draw::canvas::Canvas;
use crate::draw::cluster::fitting::age;
use crate::draw::geometry::{point, polyline};
use crate::draw::{Area, Label, Tone};

/// A slope over each segment, from its oldest record down to its newest. The segment may go once
/// all of the slope is above the line.
pub(super) fn draw(strip: &Strip, canvas: &mut Canvas, mut area: Area) {
    let (shelf, language) = (strip.shelf, strip.shelf.scene.language);
    let Some(limit) = shelf.config.retention.filter(|&limit| limit > Time::ZERO) else { return };
    area.cut_top(strip.plan.text + 3.0);
    area.cut_bottom(4.0);
    let highest = limit.secs() + shelf.config.segment_time.min(limit).secs();
    let y = |age: Time| area.bottom() - area.height * (age.secs() / highest).min(1.0) as f32;
    let (line, mut peak) = (y(limit), None);
    for segment in strip.log.segments.iter().filter(|it| it.end() > strip.window.start) {
        let Some((oldest, newest)) = segment.oldest().zip(segment.newest()) else { continue };
        let place = strip.over(area, segment.base..segment.end());
        let place = place.inset((place.width / 4.0).min(2.5), 0.0);
        let [oldest, newest] = [oldest, newest].map(|at| shelf.scene.at - at);
        let (left, right) = (point(place.x, y(oldest)), point(place.right(), y(newest)));
        let slope = [place.at(0.0, 1.0), left, right, place.at(1.0, 1.0)];
        canvas.path("age-slope", Tone::Soft, polyline(&slope) + "Z");
        if left.y < line {
            let crosses = if right.y > line { (line - left.y) / (right.y - left.y) } else { 1.0 };
            let end = left.towards(right, crosses);
            let above = [point(left.x, line), left, end, point(end.x, line)];
            canvas.path("age-overdue", Tone::Member(2), polyline(&above) + "Z");
        }
        peak = peak.or(Some((left, oldest)));
    }
    canvas.line("stroke dashed", Tone::Ink, &[point(area.x, line), point(area.right(), line)]);
    let lift = strip.plan.text / 2.0 + 3.0;
    let name = format!("retention.ms {}", language.duration(limit));
    let (name, at) =
        (Label { text: name, ..strip.label() }.ending(), point(area.right(), line - lift));
    let taken = name.bounds(at);
    canvas.styled_text("label haloed", Tone::Ink, at, name);
    if let Some((top, oldest)) = peak {
        let text = shelf.say("oldest-short", &[("age", &age(language, oldest))]);
        let (label, at) = (Label { text, ..strip.label() }.bold(), top.shifted(0.0, -lift));
        if !label.bounds(at).overlaps(taken) && label.bounds(at).right() <= area.right() {
            canvas.styled_text("label haloed", Tone::Ink, at, label);
        }
    }
}
