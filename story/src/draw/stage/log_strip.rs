//! A few records of one partition, around its reader's place.

use partiscope_sim::trace::{MemberEvent, What};

use super::cast::{Cast, Slot};
use crate::draw::canvas::Canvas;
use crate::draw::geometry::point;
use crate::draw::{Area, Label, Tone};

/// Grey records are committed, coloured ones processed but not committed, and hollow ones unread.
pub(super) fn draw(canvas: &mut Canvas, cast: &Cast, slot: &Slot, area: Area) {
    let view = &slot.view;
    // Offsets are worth printing where records come slowly enough to be followed.
    let topic = &cast.scene.side.scenario.topics[view.partition.topic];
    let slow = topic.records_per_kilosecond <= 1_500 * u64::from(topic.partitions);
    let cells = (area.width
        / if slow && area.width >= 120.0 && area.height >= 12.0 { 24.0 } else { 14.0 })
    .max(1.0) as u64;
    let next = view.next.or(view.committed).unwrap_or(0);
    let first = view.log_end.min(next + cells * 2 / 3).saturating_sub(cells);
    let cell = |offset: u64| area.column((offset - first) as usize, cells as usize);
    let failed = failed_offsets(cast, slot);
    for offset in first..view.log_end.min(first + cells) {
        let (class, tone) = if failed.contains(&offset) {
            ("record-done", Tone::Pause)
        } else if offset >= next {
            ("record-unread", Tone::Soft)
        } else if Some(offset) < view.committed {
            ("record-done", Tone::Soft)
        } else {
            ("record-done", slot.holders.first().map_or(Tone::Soft, |&holder| Tone::Member(holder)))
        };
        let record = cell(offset).inset(1.5, 0.0);
        canvas.rect(class, tone, record, 2.5);
        let number = Label::new(offset.to_string()).mono().centred();
        if record.width >= number.width().max(18.0) && record.height >= 12.0 {
            canvas.text(Tone::Ink, record.centre(), number);
        }
    }
    let x = cell(next).x;
    canvas.line("stroke", Tone::Ink, &[point(x, area.y - 3.0), point(x, area.bottom() + 3.0)]);
}

fn failed_offsets(cast: &Cast, slot: &Slot) -> Vec<u64> {
    let side = cast.scene.side;
    let past = side
        .incidents
        .iter()
        .map(|&event| &side.events()[event])
        .take_while(|event| event.at <= cast.scene.at);
    let failed = past.filter_map(|event| match event.what {
        What::Member(_, MemberEvent::RecordFailed { partition, offset, .. })
            if partition == slot.view.partition =>
        {
            Some(offset)
        }
        _ => None,
    });
    failed.collect()
}
