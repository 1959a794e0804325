//! Finds the pause under a point of the lanes, and outlines what has been picked.

use super::{Place, lanes};
use crate::draw::canvas::Canvas;
use crate::draw::{Area, Axis, Point, Scene, Shape, Tone};
use crate::timeline::Timeline;
use crate::why::{Subject, Topic, pause_near};

/// A thin pause is easier to hit with this much room on either side.
const REACH: f32 = 6.0;

/// In a band, that is the longest pause of any partition at that time.
pub fn pause_at(
    scene: &Scene<Timeline>,
    axis: &Axis,
    frame: Area,
    place: Place,
    at: Point,
) -> Option<Subject> {
    let (side, area) = (scene.side, lanes::layout(scene, axis, frame, place).area);
    let down = Some((at.y - area.y) / area.height).filter(|down| (0.0..1.0).contains(down))?;
    let row = (down * side.partitions.len() as f32) as usize;
    let partitions =
        if lanes::is_band(side) { &side.partitions } else { side.partitions.get(row..=row)? };
    let time = |aside: f32| axis.time((at.x + aside - area.x) / area.width);
    let within = |reach: f32| pause_near(side, partitions, time(-reach)..time(reach));
    within(1.0).or_else(|| within(REACH))
}

pub fn outline(
    scene: &Scene<Timeline>,
    axis: &Axis,
    frame: Area,
    place: Place,
    subject: &Subject,
) -> Vec<Shape> {
    let (side, plot) = (scene.side, lanes::layout(scene, axis, frame, place));
    let row = match subject.topic {
        Topic::Pause(partition) if !lanes::is_band(side) => plot.area.row(
            side.partitions.partition_point(|&other| other < partition),
            side.partitions.len(),
        ),
        _ => plot.area,
    };
    let (left, right) = (plot.x(subject.time.start), plot.x(subject.time.end));
    let mut canvas = Canvas::default();
    canvas.begin("picked", 0);
    canvas.rect(
        "picked",
        Tone::Ink,
        Area { x: left, width: right - left, ..row }.inset(-2.5, -0.5),
        3.0,
    );
    canvas.finish(String::new()).shapes
}
