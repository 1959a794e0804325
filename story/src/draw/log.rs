//! Each partition's log around its readers, with the four offsets that are easily confused.

use std::ops::Range;

use partiscope_sim::snapshot::{PartitionView, RecordState, ShareRecord};
use partiscope_sim::time::Time;

use super::canvas::Canvas;
use super::geometry::point;
use super::panel::named;
use super::{Area, Drawing, Label, LegendEntry, Scene, Tone};
use crate::text::number;
use crate::timeline::Timeline;
use crate::within::Within;

/// A record's width at most, at least in a log that is shown whole, and as a cell of its own at all.
const ROOMY_CELL: f32 = 38.0;
const WHOLE_LOG_CELL: f32 = 10.0;
const NARROWEST_CELL: f32 = 7.0;
const POINTERS: f32 = 19.0;
const LOWEST_ROW: f32 = 34.0;

pub(super) fn legend(sides: &[&Timeline]) -> Vec<LegendEntry> {
    let consumer = [
        ("record-done soft", "done"),
        ("record-done accent", "uncommitted"),
        ("record-in-hand accent", "in-hand"),
        ("record-repeated", "repeated"),
        ("record-lost", "lost"),
    ];
    let share = [
        ("solid member-0", "acquired"),
        ("record-unread soft", "available"),
        ("record-done soft", "acknowledged"),
        ("record-lost", "archived"),
    ];
    let any = |shares: bool| sides.iter().any(|side| side.is_share_group() == shares);
    let kinds = [(any(false), &consumer[..]), (any(true), &share[..])];
    kinds
        .into_iter()
        .filter(|(shown, _)| *shown)
        .flat_map(|(_, entries)| named("log", entries))
        .collect()
}

/// `longest` is the most records that a log of any side on screen comes to hold.
pub fn draw(scene: &Scene, frame: Area, longest: u64) -> Drawing {
    let (snapshot, mut canvas) = (scene.side.snapshot(scene.at), Canvas::default());
    let views = &snapshot.groups[scene.side.group].partitions;
    let rows = scene.side.partitions.len().min((frame.height / LOWEST_ROW) as usize).max(1);
    let area = frame.inset(4.0, 2.0).at_most(frame.width, 130.0 * rows as f32);
    let mut description = Vec::new();
    for (index, view) in views.iter().take(rows).enumerate() {
        let mut row = area.row(index, rows);
        let label = scene.side.partition_label(view.partition);
        let tone = if scene.focuses_on(&label) { Tone::Accent } else { Tone::Ink };
        let pointers = pointers(scene, view);
        description.push(format!(
            "{label}: {}.",
            pointers.concat().into_iter().map(|(_, text)| text).collect::<Vec<_>>().join(", ")
        ));

        let name = Label::new(label).size(13.0).bold().fit(80.0);
        let gutter = row.cut_left(name.width().max(20.0) + 8.0);
        let above = row.height >= 2.0 * POINTERS + 20.0;
        let mut strip = row
            .at_most(row.width, 2.0 * POINTERS + (row.width * 0.12).within(36.0, 56.0))
            .inset(1.0, 1.5);
        strip.cut_top(if above { POINTERS } else { 0.0 });
        strip.cut_bottom(POINTERS);
        let strip = Strip::new(scene, view, strip, longest);
        canvas.begin("log", index);
        canvas.text(tone, point(gutter.x, strip.area.centre().y), name);
        strip.records(&mut canvas);
        strip.point(&mut canvas, &pointers[1], false);
        if above {
            strip.point(&mut canvas, &pointers[0], true);
        }
    }
    canvas.finish(description.join(" "))
}

/// The offsets named above the strip, and below it.
fn pointers(scene: &Scene, view: &PartitionView) -> [Vec<(u64, String)>; 2] {
    let named = |offsets: &[(&str, Option<u64>)]| {
        let text = |name, offset| {
            scene.language.fill(&format!("log.at-{name}"), &[("n", &number(offset))])
        };
        offsets.iter().filter_map(|&(name, offset)| Some((offset?, text(name, offset?)))).collect()
    };
    let end = ("end", Some(view.log_end));
    if scene.side.is_share_group() {
        [Vec::new(), named(&[("start", view.committed), end])]
    } else {
        [
            named(&[("processed", Some(view.processed)), ("position", view.position)]),
            named(&[("committed", view.committed), end]),
        ]
    }
}

struct Strip<'a> {
    scene: &'a Scene<'a>,
    view: &'a PartitionView,
    area: Area,
    window: Range<u64>,
}

impl<'a> Strip<'a> {
    /// Shows the whole log, at the length that it will reach, if that fits. Otherwise the window
    /// takes in the offsets, and the latest repeats and losses.
    fn new(scene: &'a Scene, view: &'a PartitionView, area: Area, longest: u64) -> Self {
        let fewest = (area.width / ROOMY_CELL) as u64;
        if longest as f32 * WHOLE_LOG_CELL <= area.width {
            return Self { scene, view, area, window: 0..longest.max(fewest) };
        }
        let marked = [&view.repeated, &view.lost].map(|ranges| Some(ranges.last()?.start));
        let oldest =
            [view.committed, view.position, view.next].into_iter().chain(marked).flatten().min();
        let records = (view.log_end + 1 - oldest.unwrap_or(0).min(view.log_end)).max(fewest);
        let first = view.log_end.saturating_sub(records);
        Self { scene, view, area, window: first..first + records }
    }

    fn x(&self, offset: u64) -> f32 {
        let Range { start, end } = self.window;
        self.area.x
            + self.area.width * (offset.clamp(start, end) - start) as f32 / (end - start) as f32
    }

    fn stretch(&self, offsets: Range<u64>) -> Area {
        Area {
            x: self.x(offsets.start),
            width: self.x(offsets.end) - self.x(offsets.start),
            ..self.area
        }
    }

    fn look(&self, offset: u64) -> (&'static str, Tone) {
        let view = self.view;
        let within = |ranges: &[Range<u64>]| ranges.iter().any(|range| range.contains(&offset));
        let finished = offset < view.processed && !within(&view.skipped);
        let handed_on = view.backlog > 0 && !finished;
        let in_hand = (handed_on || Some(offset) >= view.next) && Some(offset) < view.position;
        if let Some(record) = self.shared(offset) {
            match (record.state, record.lock) {
                (_, Some((holder, _))) => ("solid", Tone::Member(holder)),
                (RecordState::Acknowledged, _) => ("record-done", Tone::Soft),
                (RecordState::Archived, _) => ("record-lost", Tone::Pause),
                _ => ("record-unread", Tone::Soft),
            }
        } else if within(&view.lost) {
            ("record-lost", Tone::Pause)
        } else if within(&view.repeated) {
            ("record-repeated", Tone::Ink)
        } else if in_hand && !self.scene.side.is_share_group() {
            ("record-in-hand", Tone::Accent)
        } else if Some(offset) < view.committed {
            ("record-done", Tone::Soft)
        } else if finished && !self.scene.side.is_share_group() {
            ("record-done", Tone::Accent)
        } else {
            ("record-unread", Tone::Soft)
        }
    }

    fn shared(&self, offset: u64) -> Option<&ShareRecord> {
        let records = &self.view.in_flight;
        records.get(offset.checked_sub(records.first()?.offset)? as usize)
    }

    fn records(&self, canvas: &mut Canvas) {
        let (first, end) = (self.window.start, self.view.log_end);
        canvas.rect("lane-track", Tone::Soft, self.area, 4.0);
        if self.stretch(first..first + 1).width >= NARROWEST_CELL {
            return (first..end).for_each(|offset| self.record(canvas, offset));
        }
        // Too many to tell apart, so records that look alike run together.
        let view = self.view;
        let edges = view
            .lost
            .iter()
            .chain(&view.repeated)
            .chain(&view.skipped)
            .flat_map(|range| [range.start, range.end]);
        let edges = edges.chain(
            [view.committed, view.position, view.next, Some(view.processed)].into_iter().flatten(),
        );
        let edges = edges.chain(view.in_flight.iter().map(|record| record.offset).take(200));
        let mut from = first;
        while from < end {
            let to = edges.clone().filter(|&edge| edge > from).fold(end, u64::min);
            let ((class, tone), area) = (self.look(from), self.stretch(from..to));
            canvas.rect(class, tone, Area { width: area.width.max(1.5), ..area }, 1.5);
            from = to;
        }
    }

    fn record(&self, canvas: &mut Canvas, offset: u64) {
        let (class, tone) = self.look(offset);
        let cell = self.stretch(offset..offset + 1);
        let cell = cell.inset((cell.width * 0.06).max(1.0), 0.0);
        canvas.rect(class, tone, cell, 3.5);
        let ink = if matches!(class, "solid" | "record-lost" | "record-repeated") {
            "label-inverse"
        } else {
            "label"
        };
        let shared = self
            .shared(offset)
            .filter(|record| !record.state.is_finished() && record.deliveries > 0);
        let mark = match (class, shared) {
            (_, Some(record)) => {
                let holder =
                    record.lock.map_or("", |(holder, _)| self.scene.side.member_name(holder));
                let again = if record.deliveries > 1 || holder.is_empty() {
                    format!("×{}", record.deliveries)
                } else {
                    String::new()
                };
                Some(format!("{holder}{again}"))
            }
            ("record-repeated", _) => Some("2+".to_owned()),
            ("record-lost", _) => Some("×".to_owned()),
            _ => None,
        };
        let size = if cell.width >= 32.0 && cell.height >= 36.0 { 13.0 } else { 11.0 };
        // Where only one line fits, the mark matters more than the offset.
        let lines = [Some(offset.to_string()), mark]
            .into_iter()
            .flatten()
            .rev()
            .take(if cell.height >= 28.0 { 2 } else { 1 });
        let lines: Vec<_> = lines
            .map(|text| Label::new(text).size(size).mono().centred())
            .filter(|it| it.width() <= cell.width)
            .collect();
        let text = cell.at_most(cell.width, (size + 1.5) * lines.len() as f32);
        for (place, label) in lines.iter().rev().enumerate().filter(|_| cell.height >= 12.0) {
            canvas.styled_text(
                ink,
                Tone::Ink,
                text.row(place, lines.len()).centre(),
                label.clone(),
            );
        }
        if let Some((_, left)) = shared.and_then(|record| record.lock) {
            let lock = self.scene.side.scenario.broker.share.lock_duration.value.max(Time(1));
            let width = (cell.width - 4.0) * (left.secs() / lock.secs()).min(1.0) as f32;
            canvas.rect(
                "cutout",
                tone,
                Area::new(cell.x + 2.0, cell.bottom() - 3.5, width, 2.0),
                1.0,
            );
        }
    }

    /// Up to two offsets on one side of the strip. Their names move aside, and their ticks stay.
    fn point(&self, canvas: &mut Canvas, pointers: &[(u64, String)], above: bool) {
        let (edge, outward) = if above { (self.area.y, -1.0) } else { (self.area.bottom(), 1.0) };
        let mut labels: Vec<_> = pointers
            .iter()
            .map(|(offset, text)| (self.x(*offset), Label::new(text.as_str()).bold()))
            .collect();
        if labels.first().map(|first| first.0) > labels.last().map(|last| last.0) {
            labels.reverse();
        }
        let crowded = labels.iter().map(|(_, label)| label.width() + 10.0).sum::<f32>()
            > self.area.width + 10.0;
        let share =
            if crowded { self.area.width / labels.len() as f32 - 5.0 } else { self.area.width };
        let labels: Vec<_> = labels.into_iter().map(|(x, label)| (x, label.fit(share))).collect();
        let mut needed: f32 = labels.iter().map(|(_, label)| label.width() + 10.0).sum();
        let mut free_from = self.area.x;
        for (index, (x, label)) in labels.iter().enumerate() {
            let wanted = if index + 1 < labels.len() { x - label.width() + 4.0 } else { x - 4.0 };
            let start = wanted.min(self.area.right() + 10.0 - needed).max(free_from);
            (needed, free_from) = (needed - label.width() - 10.0, start + label.width() + 10.0);
            let tip = point(*x, edge - outward);
            canvas.line(
                "solid",
                Tone::Ink,
                &[tip, tip.shifted(-4.0, outward * 6.0), tip.shifted(4.0, outward * 6.0)],
            );
            canvas.text(Tone::Ink, point(start, edge + outward * 13.0), label.clone());
        }
    }
}
