//! One lane for each partition on a time axis: who reads it, or why nobody does.

use std::ops::Range;

use partiscope_sim::partition::Partition;
use partiscope_sim::summary::PauseCause;
use partiscope_sim::time::Time;
use partiscope_sim::trace::LaneState;

use super::{Place, Plot, ruler};
use crate::draw::canvas::Canvas;
use crate::draw::geometry::{point, polyline};
use crate::draw::{Area, Axis, Drawing, Label, LegendEntry, Scene, Tone};
use crate::timeline::Timeline;

/// Past this many, the lanes add up to one band.
pub(super) const MOST_LANES: usize = 16;

/// The height that the lanes would like, with their ruler.
pub fn height(partitions: usize, axis: &Axis) -> f32 {
    let lanes = match partitions {
        0..=3 => 24.0 * partitions as f32,
        4..=6 => 60.0 + 6.0 * partitions as f32,
        7..=MOST_LANES => (14.0 * partitions as f32).min(140.0),
        _ => 80.0,
    };
    lanes + Place::ALONE.ruler_height(axis)
}

/// The margins left and right of the axis, which a scrubber must share.
pub fn margins(side: &Timeline) -> (f32, f32) {
    margins_for(side, &side.partitions)
}

pub(super) fn margins_for(side: &Timeline, partitions: &[Partition]) -> (f32, f32) {
    let named = partitions.iter().filter(|_| partitions.len() <= MOST_LANES);
    let widest = named.map(|&partition| lane_label(side, partition).width());
    (widest.fold(22.0, f32::max).min(90.0) + 10.0, 10.0)
}

fn lane_label(side: &Timeline, partition: Partition) -> Label {
    Label::new(side.partition_label(partition)).size(12.0).bold()
}

/// Whether a side has too many partitions to give each a lane.
pub(super) fn is_band(side: &Timeline) -> bool {
    side.partitions.len() > MOST_LANES
}

/// The fills that these sides' lanes have used before `until`, each with the key of its meaning.
pub fn legend(sides: &[&Timeline], until: Time) -> Vec<LegendEntry> {
    if sides.iter().all(|side| is_band(side)) {
        return vec![("gap-thin", "lanes.band".to_owned())];
    }
    let spans = || sides.iter().flat_map(|side| side.trace.lanes.values().flatten());
    let used = |&cause: &PauseCause| {
        spans().any(|span| span.from < until && span.state == LaneState::Paused(cause))
    };
    let causes = PauseCause::ALL.into_iter().filter(used);
    causes.map(|cause| (pattern(cause), format!("cause.{}", cause.name()))).collect()
}

/// The class that fills a pause with its cause's pattern.
fn pattern(cause: PauseCause) -> &'static str {
    match cause {
        PauseCause::Undetected => "gap gap-undetected",
        PauseCause::Reserved => "gap gap-reserved",
        PauseCause::Rebalance => "gap gap-rebalance",
        PauseCause::Undiscovered => "gap gap-undiscovered",
        PauseCause::Offline => "gap gap-offline",
    }
}

/// The lanes with a playhead, beyond which they are faded or hidden.
pub fn draw(scene: &Scene<Timeline>, axis: &Axis, frame: Area, place: Place) -> Drawing {
    let (mut canvas, plot) = plot(scene, axis, frame, place);
    plot.overlay(&mut canvas);
    canvas.finish(describe(scene))
}

/// The lanes alone.
pub fn still(scene: &Scene<Timeline>, axis: &Axis, frame: Area) -> Drawing {
    let (mut canvas, plot) = plot(scene, axis, frame, Place::ALONE);
    ruler::draw(&mut canvas, &plot);
    canvas.finish(describe(scene))
}

pub(super) fn layout<'a>(
    scene: &'a Scene<Timeline>,
    axis: &'a Axis,
    frame: Area,
    place: Place,
) -> Plot<'a> {
    let mut plot = Plot::new(scene, axis, frame, place, margins(scene.side));
    plot.marks_stops = place == Place::ALONE;
    plot.area.height = plot.area.height.min(48.0 * scene.side.partitions.len() as f32);
    plot
}

fn plot<'a>(
    scene: &'a Scene<Timeline>,
    axis: &'a Axis,
    frame: Area,
    place: Place,
) -> (Canvas, Plot<'a>) {
    let partitions = &scene.side.partitions;
    let (plot, mut canvas) = (layout(scene, axis, frame, place), Canvas::default());
    if is_band(scene.side) {
        band(&mut canvas, &plot);
    } else {
        (0..partitions.len()).for_each(|index| lane(&mut canvas, &plot, index));
    }
    (canvas, plot)
}

/// Begins an empty lane with its name, and gives the room that it has.
pub(super) fn track(
    canvas: &mut Canvas,
    plot: &Plot,
    partitions: &[Partition],
    index: usize,
) -> Area {
    let (side, partition) = (plot.scene.side, partitions[index]);
    let row = plot.area.row(index, partitions.len());
    let bar = row.inset(0.0, (row.height * 0.08).min(2.5));
    canvas.begin("lane", index);
    canvas.rect("lane-track", Tone::Soft, bar, 2.0);
    // Thin lanes take turns at having a name.
    if index.is_multiple_of((12.5 / row.height).ceil().max(1.0) as usize)
        && row.centre().y >= 6.0
        && row.centre().y + 6.0 <= plot.frame.bottom()
    {
        let tone = if plot.scene.focuses_on(&side.partition_label(partition)) {
            Tone::Accent
        } else {
            Tone::Ink
        };
        canvas.text(
            tone,
            point(0.0, row.centre().y),
            lane_label(side, partition).fit(plot.area.x - 6.0),
        );
    }
    bar
}

fn lane(canvas: &mut Canvas, plot: &Plot, index: usize) {
    let (side, partition) = (plot.scene.side, plot.scene.side.partitions[index]);
    let bar = track(canvas, plot, &side.partitions, index);
    let spans =
        || side.spans(partition).filter_map(|(time, span)| Some((plot.visible(time)?, span.state)));
    let stretch = |time: &Range<Time>| Area {
        x: plot.x(time.start),
        width: plot.x(time.end) - plot.x(time.start),
        ..bar
    };
    for (time, state) in spans() {
        let LaneState::Read(member) = state else { continue };
        let (mut area, tone) = (stretch(&time), Tone::Member(member));
        canvas.rect("lane-read", tone, area, 0.0);
        let name = Label::new(side.member_name(member)).bold();
        if area.height >= 13.0 && area.width >= name.width() + 9.0 {
            canvas.text(tone, area.at(0.0, 0.5).shifted(5.0, -1.0), name);
        }
        canvas.rect("lane-rule", tone, area.cut_bottom((bar.height * 0.12).max(1.5)), 0.0);
    }
    for (time, state) in spans() {
        let LaneState::Paused(cause) = state else { continue };
        let area = stretch(&time);
        // However short, a pause is never invisible.
        let (class, width) =
            if area.width < 3.0 { ("gap-thin", 2.0) } else { (pattern(cause), area.width) };
        canvas.rect(class, Tone::Pause, Area { width, ..area }, 0.0);
    }
}

/// Begins an empty band with its scale.
pub(super) fn band_ground(canvas: &mut Canvas, plot: &Plot, partitions: usize) {
    let area = plot.area;
    canvas.begin("band", 0);
    canvas.rect("lane-read", Tone::Soft, area, 2.0);
    let all = Label::new(partitions.to_string()).mono().ending();
    canvas.text(Tone::Soft, area.at(0.0, 0.0).shifted(-6.0, 6.0), all);
    if plot.place.last && area.height >= 26.0 {
        let none = Label::new("0").mono().ending();
        canvas.text(Tone::Soft, area.at(0.0, 1.0).shifted(-6.0, -6.0), none);
    }
}

/// Many partitions as one band, of which the paused share is red.
fn band(canvas: &mut Canvas, plot: &Plot) {
    let (side, area) = (plot.scene.side, plot.area);
    band_ground(canvas, plot, side.partitions.len());
    // The worst in each column of pixels, so that however short a pause is, it shows.
    let mut columns = vec![0; area.width.max(1.0) as usize];
    let ends = side.census.iter().skip(1).map(|next| next.from).chain([side.duration()]);
    for (census, end) in side.census.iter().zip(ends).filter(|(census, _)| census.paused > 0) {
        let Some(time) = plot.visible(census.from..end) else { break };
        let [from, to] = [time.start, time.end].map(|at| (plot.x(at) - area.x) as usize);
        for worst in columns.iter_mut().take(to + 1).skip(from) {
            *worst = census.paused.max(*worst);
        }
    }
    canvas.path("gap-thin", Tone::Pause, skyline(area, &columns, side.partitions.len()));
}

/// The outline of a count for each column of pixels, where `all` reaches the top.
pub(super) fn skyline(area: Area, columns: &[usize], all: usize) -> String {
    let (mut outline, mut x) = (vec![area.at(0.0, 1.0)], area.x);
    for level in columns.chunk_by(|one, next| one == next) {
        let y = area.at(0.0, 1.0 - level[0] as f32 / all as f32).y;
        outline.extend([point(x, y), point(x + level.len() as f32, y)]);
        x += level.len() as f32;
    }
    outline.push(point(x, area.bottom()));
    polyline(&outline)
}

fn describe(scene: &Scene<Timeline>) -> String {
    let (side, language) = (scene.side, scene.language);
    let lanes = side.partitions.iter().take(MOST_LANES).map(|&partition| {
        let paused = side.paused_for(partition, scene.at);
        let values = [
            ("partition", &side.partition_label(partition)[..]),
            ("time", &language.duration(paused)),
        ];
        language.fill(
            if paused == Time::ZERO { "lanes.never-paused" } else { "lanes.paused-for" },
            &values,
        )
    });
    lanes.collect::<Vec<_>>().join(" ")
}
