//! What surrounds the lanes: incidents above, and times and folds below.

use partiscope_sim::sort;
use partiscope_sim::time::Time;

use super::Plot;
use crate::draw::canvas::Canvas;
use crate::draw::geometry::{point, polyline};
use crate::draw::{Area, Label, Tone};
use crate::explain::tags;
use crate::text::clock;

/// Seconds between ticks.
const TICK_STEPS: [u64; 14] =
    [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1_800, 3_600, 21_600, 86_400];
const MOST_INCIDENTS: usize = 24;

/// A line of labels, where the first to come keeps its place.
struct Shelf {
    y: f32,
    frame: Area,
    taken: Vec<Area>,
}

impl Shelf {
    fn new(y: f32, frame: Area) -> Self {
        Self { y, frame, taken: Vec::new() }
    }

    /// Takes the first of `places` that is free, and says whether there was one.
    fn put(&mut self, canvas: &mut Canvas, tone: Tone, label: Label, places: &[f32]) -> bool {
        let (label, frame) = (label.centred(), self.frame);
        let half = label.width() / 2.0;
        let inside = places.iter().map(|x| point(x.max(half).min(frame.right() - half), self.y));
        let mut free =
            inside.filter(|&at| !self.taken.iter().any(|taken| taken.overlaps(label.bounds(at))));
        let Some(at) = free.next() else { return false };
        self.taken.push(label.bounds(at).inset(-10.0, 0.0));
        canvas.text(tone, at, label);
        true
    }
}

pub(super) fn draw(canvas: &mut Canvas, plot: &Plot) {
    let mut above = Shelf::new(plot.area.y - 15.0, plot.frame);
    if plot.marks_stops {
        world_stops(canvas, plot, &mut above);
    }
    if plot.place.first {
        incidents(canvas, plot, &mut above);
    }
    folds(canvas, plot);
    if plot.place.last {
        ticks(canvas, plot);
    }
}

fn world_stops(canvas: &mut Canvas, plot: &Plot, shelf: &mut Shelf) {
    canvas.begin("stops", 0);
    let (side, y) = (plot.scene.side, plot.area.y - 2.0);
    // One lane alone says as much, and one name serves for every bracket.
    let stops = side.world_stops().filter(|_| side.partitions.len() > 1);
    for (nth, stop) in stops.filter_map(|stop| plot.visible(stop)).take(MOST_INCIDENTS).enumerate()
    {
        let (left, right) = (plot.x(stop.start), plot.x(stop.end));
        let corners =
            [point(left, y), point(left, y - 4.0), point(right, y - 4.0), point(right, y)];
        canvas.line("stroke", Tone::Pause, &corners);
        if nth == 0 || side.world_stops().nth(2).is_none() {
            let label = Label::new(plot.scene.language.say("lanes.world-stop")).bold();
            let beside = left + label.width() / 2.0;
            shelf.put(canvas, Tone::Pause, label, &[beside.max((left + right) / 2.0)]);
        }
    }
}

/// What the scenario did, and what the lanes alone cannot show.
fn incidents(canvas: &mut Canvas, plot: &Plot, shelf: &mut Shelf) {
    canvas.begin("incidents", 0);
    let (side, language) = (plot.scene.side, plot.scene.language);
    let shown = side.incidents.iter().map(|&event| &side.events()[event]);
    for event in
        shown.filter(|event| plot.visible(event.at..event.at).is_some()).take(MOST_INCIDENTS)
    {
        let member = &side.actor(&event.what).unwrap_or_default();
        let label = Label::new(
            language.fill(&format!("incident.{}", tags::tag(&event.what)), &[("member", member)]),
        );
        let tip = point(plot.x(event.at), plot.area.y - 1.0);
        let aside = label.width() / 2.0 - 4.0;
        canvas.line("solid", Tone::Soft, &[tip, tip.shifted(-3.5, -6.0), tip.shifted(3.5, -6.0)]);
        shelf.put(canvas, Tone::Soft, label, &[tip.x, tip.x - aside, tip.x + aside]);
    }
}

fn folds(canvas: &mut Canvas, plot: &Plot) {
    canvas.begin("folds", 0);
    let (area, language) = (plot.area, plot.scene.language);
    let mut shelf = Shelf::new(area.bottom() + 29.0, plot.frame);
    let mut folds: Vec<_> =
        plot.axis.folds.iter().filter(|&fold| plot.visible(fold.clone()).is_some()).collect();
    sort::by_key(&mut folds, |fold| std::cmp::Reverse(fold.end - fold.start));
    for fold in folds {
        let x = (plot.x(fold.start) + plot.x(fold.end)) / 2.0;
        if plot.scene.hide_future && x > plot.x(plot.scene.at) {
            continue;
        }
        let zigzag = |x: f32| {
            [(2.0, 0.0), (-2.0, 0.33), (2.0, 0.67), (-2.0, 1.0)]
                .map(|(aside, down)| point(x + aside, area.at(0.0, down).y))
        };
        let (left, mut right) = (zigzag(x - 3.0), zigzag(x + 3.0));
        right.reverse();
        canvas.line("cutout", Tone::Ink, &[left, right].concat());
        canvas.path("hairline", Tone::Soft, polyline(&left) + &polyline(&right));
        if plot.place.last && plot.visible(fold.clone()).as_ref() == Some(fold) {
            let label = language
                .fill("lanes.folded", &[("time", &language.duration(fold.end - fold.start))]);
            shelf.put(canvas, Tone::Soft, Label::new(label), &[x]);
        }
    }
}

fn ticks(canvas: &mut Canvas, plot: &Plot) {
    canvas.begin("ticks", 0);
    let (axis, area) = (plot.axis, plot.area);
    let per_tick = axis.width().secs() as f32 * 64.0 / area.width.max(1.0);
    let step = Time::from_secs(
        TICK_STEPS.into_iter().find(|&step| step as f32 >= per_tick).unwrap_or(86_400),
    );
    let mut times = vec![Time::ZERO];
    times.extend(axis.folds.iter().flat_map(|fold| [fold.start, fold.end]));
    let ends = axis.folds.iter().map(|fold| fold.start).chain([axis.end]);
    for (from, to) in
        [Time::ZERO].into_iter().chain(axis.folds.iter().map(|fold| fold.end)).zip(ends)
    {
        times.extend((from.0.div_ceil(step.0)..=to.0 / step.0).map(|nth| step * nth));
    }
    times.push(axis.end);
    let mut shelf = Shelf::new(area.bottom() + 15.0, plot.frame);
    let mut written = Vec::new();
    // Uneven ticks would give away when something is going to happen.
    for at in times.into_iter().filter(|&at| plot.visible(at..at).is_some()) {
        let (x, label) = (plot.x(at), Label::new(clock(at)).mono());
        if !written.contains(&label) && shelf.put(canvas, Tone::Soft, label.clone(), &[x]) {
            written.push(label);
            canvas.line(
                "hairline",
                Tone::Soft,
                &[point(x, area.bottom() + 2.0), point(x, area.bottom() + 7.0)],
            );
        }
    }
}
