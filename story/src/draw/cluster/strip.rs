//! One replica's records, on a scale of offsets that several replicas can share.

use std::ops::Range;

use partiscope_sim::cluster::view::{ReplicaView, ReplicasView};

use crate::chronicle::Chronicle;
use crate::draw::canvas::Canvas;
use crate::draw::geometry::point;
use crate::draw::{Area, Label, Tone};

/// Narrower records run together into bars.
const NARROWEST_RECORD: f32 = 5.0;
/// So many records stay in view before the first on which the replicas differ.
const CONTEXT: u64 = 2;

/// The offsets that fill a strip's width.
#[derive(Clone)]
pub struct Scale(Range<u64>);

impl Scale {
    /// The newest records at `pitch` pixels each, or narrower if the replicas are further apart.
    /// A replica that is being added copies the whole log, so then all of it shows.
    pub fn of(view: &ReplicasView, width: f32, pitch: f32) -> Self {
        let ends = view.replicas.iter().map(|replica| replica.log.end());
        let shared = view.replicas.iter().map(|replica| view.diverges_at(replica));
        let (low, high) = (shared.min().unwrap_or(0), ends.max().unwrap_or(0).saturating_add(1));
        let count = ((width / pitch) as u64).max(1);
        let start =
            low.saturating_sub(CONTEXT.max((high - low) / 8)).min(high.saturating_sub(count));
        let start = if view.state.adding.is_empty() { start } else { first_offset(view) };
        Self(start..high.max(start.saturating_add(count)))
    }

    /// Whole logs, however long they are.
    pub fn whole(view: &ReplicasView, width: f32, pitch: f32) -> Self {
        Self(first_offset(view)..Self::of(view, width, pitch).0.end)
    }

    fn pitch(&self, area: Area) -> f32 {
        area.width / (self.0.end - self.0.start) as f32
    }

    pub fn x(&self, area: Area, offset: u64) -> f32 {
        area.x + self.pitch(area) * (offset.clamp(self.0.start, self.0.end) - self.0.start) as f32
    }
}

fn first_offset(view: &ReplicasView) -> u64 {
    view.replicas.iter().map(|replica| replica.log.start()).min().unwrap_or(0)
}

/// Each record has the colour of the leader that wrote it, and is filled once it is committed.
pub fn draw(
    canvas: &mut Canvas,
    chronicle: &Chronicle,
    (view, replica): (&ReplicasView, &ReplicaView),
    scale: &Scale,
    area: Area,
) {
    let log = &replica.log;
    let committed = view.foremost().map_or(0, |foremost| foremost.log.high_watermark);
    let diverged = view.diverges_at(replica);
    let first = log.start().max(scale.0.start);
    canvas.rect("lane-track", Tone::Soft, area, 3.0);
    let ends = log.epochs.iter().skip(1).map(|next| next.1).chain([log.end()]);
    for (&(epoch, start), end) in log.epochs.iter().zip(ends) {
        let writer = chronicle.leader_in(view.partition, epoch).map_or(Tone::Soft, Tone::Broker);
        let kinds = [
            (0..committed.min(diverged), "solid", "label-inverse", writer),
            (committed..diverged, "uncommitted", "label", writer),
            (diverged..end, "diverged", "label", Tone::Pause),
        ];
        for (kind, class, ink, tone) in kinds {
            let offsets = kind.start.max(start).max(first)..kind.end.min(end);
            if !offsets.is_empty() {
                records(canvas, scale, area, offsets, (class, ink, tone));
            }
        }
    }
    let x = scale.x(area, committed);
    canvas.line("watermark", Tone::Ink, &[point(x, area.y - 2.5), point(x, area.bottom() + 2.5)]);
}

fn records(
    canvas: &mut Canvas,
    scale: &Scale,
    area: Area,
    offsets: Range<u64>,
    (class, ink, tone): (&'static str, &'static str, Tone),
) {
    let pitch = scale.pitch(area);
    let between = |from, to| {
        let x = scale.x(area, from);
        Area { x, width: (scale.x(area, to) - x).max(1.5), ..area }
    };
    if pitch < NARROWEST_RECORD {
        return canvas.rect(class, tone, between(offsets.start, offsets.end), 1.5);
    }
    let number = |offset: u64| Label::new(offset.to_string()).mono().centred();
    let numbered = area.height >= 12.0 && number(scale.0.end - 1).width() + 3.5 <= pitch;
    for offset in offsets {
        let cell = between(offset, offset + 1).inset((pitch * 0.09).min(1.8), 0.5);
        canvas.rect(class, tone, cell, (pitch / 6.0).min(3.0));
        if numbered {
            canvas.styled_text(ink, tone, cell.centre(), number(offset));
        }
    }
}
