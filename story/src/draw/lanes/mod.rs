//! One lane for each partition on a time axis: who reads it, or why nobody does.

mod ruler;

use std::collections::BTreeSet;
use std::ops::Range;

use partiscope_sim::partition::Partition;
use partiscope_sim::summary::PauseCause;
use partiscope_sim::time::Time;
use partiscope_sim::trace::LaneState;

use super::canvas::Canvas;
use super::geometry::{point, polyline};
use super::{Area, Axis, Drawing, Label, Scene, Tone};
use crate::side::Side;

const ABOVE: f32 = 22.0;
const TICKS: f32 = 22.0;
const FOLD_LABELS: f32 = 14.0;
/// Past this many, the lanes add up to one band.
const MOST_LANES: usize = 16;

/// The height that the lanes would like.
pub fn height(partitions: usize, axis: &Axis) -> f32 {
    let lanes = match partitions {
        0..=4 => 24.0 * partitions as f32,
        5..=MOST_LANES => (17.0 * partitions as f32).min(150.0),
        _ => 80.0,
    };
    ABOVE + lanes + below(axis)
}

fn below(axis: &Axis) -> f32 {
    if axis.folds.is_empty() { TICKS } else { TICKS + FOLD_LABELS }
}

/// The margins left and right of the axis, which a scrubber must share.
pub fn margins(side: &Side) -> (f32, f32) {
    let widest = side
        .partitions
        .iter()
        .take(MOST_LANES)
        .map(|&partition| lane_label(side, partition).width());
    (widest.fold(22.0, f32::max).min(90.0) + 10.0, 10.0)
}

fn lane_label(side: &Side, partition: Partition) -> Label {
    Label::new(side.partition_label(partition)).size(12.0).bold()
}

/// The reasons for a pause that these sides' lanes need a legend for.
pub fn causes<'a>(sides: impl Iterator<Item = &'a Side>, until: Time) -> BTreeSet<PauseCause> {
    let spans = sides.flat_map(|side| side.run.trace.lanes.values().flatten());
    let cause = |state| if let LaneState::Paused(cause) = state { Some(cause) } else { None };
    spans.filter(|span| span.from <= until).filter_map(|span| cause(span.state)).collect()
}

/// The class that fills a pause with its cause's pattern.
pub fn pattern(cause: PauseCause) -> &'static str {
    match cause {
        PauseCause::Undetected => "gap gap-undetected",
        PauseCause::Reserved => "gap gap-reserved",
        PauseCause::Rebalance => "gap gap-rebalance",
        PauseCause::Undiscovered => "gap gap-undiscovered",
        PauseCause::Offline => "gap gap-offline",
    }
}

struct Plot<'a> {
    scene: &'a Scene<'a>,
    axis: &'a Axis,
    /// Where the lanes themselves are.
    area: Area,
    frame: Area,
}

impl Plot<'_> {
    fn x(&self, at: Time) -> f32 {
        self.area.x + self.area.width * self.axis.share(at)
    }

    /// The part of a stretch that the reader may see.
    fn visible(&self, time: Range<Time>) -> Option<Range<Time>> {
        let end = if self.scene.hide_future { time.end.min(self.scene.at) } else { time.end };
        (time.start <= end).then_some(time.start..end)
    }
}

pub fn draw(scene: &Scene, axis: &Axis, frame: Area) -> Drawing {
    let (left, right) = margins(scene.side);
    let partitions = &scene.side.partitions;
    let mut area =
        Area::new(left, ABOVE, frame.width - left - right, frame.height - ABOVE - below(axis));
    area.height = area.height.min(40.0 * partitions.len() as f32);
    let (plot, mut canvas) = (Plot { scene, axis, area, frame }, Canvas::default());
    if partitions.len() > MOST_LANES {
        band(&mut canvas, &plot);
    } else {
        (0..partitions.len()).for_each(|index| lane(&mut canvas, &plot, index));
    }
    let now = plot.x(scene.at);
    canvas.begin("future", 0);
    canvas.rect("veil", Tone::Ink, Area { x: now, width: area.right() - now + 1.0, ..area }, 0.0);
    ruler::draw(&mut canvas, &plot);
    canvas.begin("playhead", 0);
    canvas.line(
        "playhead",
        Tone::Accent,
        &[point(now, area.y - 3.0), point(now, area.bottom() + 2.0)],
    );
    canvas.circle("disc", Tone::Accent, point(now, area.bottom() + 3.0), 5.0);
    canvas.finish(describe(scene))
}

fn lane(canvas: &mut Canvas, plot: &Plot, index: usize) {
    let (side, partition) = (plot.scene.side, plot.scene.side.partitions[index]);
    let row = plot.area.row(index, side.partitions.len());
    let bar = row.inset(0.0, (row.height * 0.08).min(2.5));
    canvas.begin("lane", index);
    canvas.rect("lane-track", Tone::Soft, bar, 2.0);
    // Thin lanes take turns at having a name.
    if index.is_multiple_of((12.5 / row.height).ceil().max(1.0) as usize) {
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

/// Many partitions as one band, of which the paused share is red.
fn band(canvas: &mut Canvas, plot: &Plot) {
    let (side, area) = (plot.scene.side, plot.area);
    canvas.begin("band", 0);
    canvas.rect("lane-read", Tone::Soft, area, 2.0);
    canvas.text(
        Tone::Soft,
        point(0.0, area.y + 6.0),
        Label::new(side.partitions.len().to_string()).mono(),
    );
    canvas.text(Tone::Soft, point(0.0, area.bottom() - 6.0), Label::new("0").mono());
    let (mut outline, mut next, mut paused) = (vec![area.at(0.0, 1.0)], 0, 0);
    let columns = (area.width / 2.0) as usize;
    for index in 0..columns {
        let column = area.column(index, columns);
        let edge = |index: usize| plot.axis.time(index as f32 / columns as f32);
        let Some(time) = plot.visible(edge(index)..edge(index + 1)) else { break };
        let mut worst = paused;
        while let Some(census) = side.census.get(next).filter(|census| census.from <= time.end) {
            (paused, worst, next) = (census.paused, worst.max(census.paused), next + 1);
        }
        let down = 1.0 - worst as f32 / side.partitions.len() as f32;
        outline.extend([column.at(0.0, down), column.at(1.0, down)]);
    }
    outline.extend(outline.last().map(|last| point(last.x, area.bottom())));
    canvas.path("gap-thin", Tone::Pause, polyline(&outline));
}

fn describe(scene: &Scene) -> String {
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
