//! Lag over time: records as an area against the left scale, and time as a line against the right.

use partiscope_sim::time::Time;
use partiscope_sim::trace::LagSample;

use super::{Place, Plot};
use crate::draw::canvas::Canvas;
use crate::draw::geometry::point;
use crate::draw::panel::named;
use crate::draw::{Area, Axis, Drawing, Label, LegendEntry, Point, Scene, Tone};
use crate::text::number;
use crate::timeline::Timeline;

pub const HEIGHT: f32 = 92.0;
pub const MARGINS: (f32, f32) = (44.0, 46.0);

/// The tops of the two scales, which all sides share.
#[derive(Clone, Copy)]
pub struct Peaks {
    records: u64,
    time: Time,
    pooled: bool,
}

fn samples(side: &Timeline) -> &[LagSample] {
    side.trace.lag.get(side.group).map_or(&[], Vec::as_slice)
}

impl Peaks {
    pub fn of(sides: &[&Timeline]) -> Self {
        let most = |read: fn(&LagSample) -> u64| {
            sides.iter().flat_map(|side| samples(side)).map(read).max().unwrap_or(0)
        };
        let seconds = most(|sample| sample.time.0).div_ceil(1_000_000);
        Self {
            records: round_up(most(|sample| sample.records.max(sample.backlog))),
            time: Time::from_secs(if seconds > 60 {
                60 * round_up(seconds.div_ceil(60))
            } else {
                round_up(seconds)
            }),
            pooled: most(|sample| sample.backlog) > 0,
        }
    }

    pub fn legend(self) -> Vec<LegendEntry> {
        let entries = [
            ("lag-area accent", "records"),
            ("stroke dashed ink", "time"),
            ("link backlog", "backlog"),
        ];
        named("lag", &entries[..if self.pooled { 3 } else { 2 }])
    }
}

/// To one significant digit, and at least 1.
fn round_up(value: u64) -> u64 {
    let unit = 10_u64.pow(value.max(1).ilog10());
    value.max(1).div_ceil(unit) * unit
}

pub fn draw(
    scene: &Scene<Timeline>,
    axis: &Axis,
    frame: Area,
    place: Place,
    peaks: Peaks,
) -> Drawing {
    let (plot, mut canvas) = (Plot::new(scene, axis, frame, place, MARGINS), Canvas::default());
    let (area, language) = (plot.area, scene.language);
    let shown =
        samples(scene.side).iter().filter(|sample| plot.visible(sample.at..sample.at).is_some());
    let curve = |read: fn(&LagSample) -> u64, peak: u64| -> Vec<Point> {
        let place = |sample: &LagSample| {
            point(plot.x(sample.at), area.at(0.0, 1.0 - read(sample) as f32 / peak as f32).y)
        };
        shown.clone().map(place).collect()
    };
    canvas.begin("lag", 0);
    canvas.rect("lane-track", Tone::Soft, area, 2.0);
    let mut records = curve(|sample| sample.records, peaks.records);
    records.extend([
        point(records.last().map_or(area.x, |last| last.x), area.bottom()),
        area.at(0.0, 1.0),
    ]);
    canvas.line("lag-area", Tone::Accent, &records);
    canvas.line("stroke dashed", Tone::Ink, &curve(|sample| sample.time.0, peaks.time.0));
    if peaks.pooled {
        canvas.line("link", Tone::Backlog, &curve(|sample| sample.backlog, peaks.records));
    }
    let scales = [
        (0.0, 6.0, number(peaks.records), language.duration(peaks.time)),
        (1.0, -6.0, "0".to_owned(), "0".to_owned()),
    ];
    for (down, inward, records, time) in
        scales.into_iter().take(if place.last && area.height >= 26.0 { 2 } else { 1 })
    {
        canvas.text(
            Tone::Accent,
            area.at(0.0, down).shifted(-5.0, inward),
            Label::new(records).ending().fit(MARGINS.0 - 5.0),
        );
        canvas.text(
            Tone::Ink,
            area.at(1.0, down).shifted(5.0, inward),
            Label::new(time).fit(MARGINS.1 - 5.0),
        );
    }
    plot.overlay(&mut canvas);
    let (records, time) = shown
        .rev()
        .find(|sample| sample.at <= scene.at)
        .map_or((0, Time::ZERO), |now| (now.records, now.time));
    let values = [
        ("records", &language.count("count.records", records)[..]),
        ("time", &language.duration(time)),
    ];
    canvas.finish(language.fill("lag.described", &values))
}
