//! Single records, and what is worth saying about each.

use partiscope_sim::cluster::event::{ClusterEvent, ReplicaEvent};
use partiscope_sim::cluster::{Chunk, Content, Outcome};
use partiscope_sim::trace::What;

use super::strip::Strip;
use super::worded;
use crate::draw::canvas::Canvas;
use crate::draw::cluster::fitting::{age, first_fitting};
use crate::draw::{Area, Label, Tone};
use crate::records::{is_tombstone, outcome};
use crate::text::number;
use crate::within::Within;

/// Narrower records run together.
const NARROWEST: f32 = 6.0;

/// One offset of a chunk.
#[derive(Clone, Copy)]
struct Cell<'a> {
    strip: &'a Strip<'a>,
    chunk: &'a Chunk,
    offset: u64,
}

/// Gives a sentence for each record that is drawn in detail.
pub(super) fn draw(strip: &Strip, canvas: &mut Canvas) -> Vec<String> {
    let (log, first) = (strip.log, strip.window.start.max(strip.log.start()));
    if strip.over(strip.cells, first..first + 1).width < NARROWEST {
        for segment in log.segments.iter().filter(|segment| segment.end() > first) {
            let run = strip.over(strip.cells, segment.base..segment.end());
            canvas.rect("record-done", Tone::Soft, run.inset((run.width / 3.0).min(5.0), 4.0), 2.0);
        }
        return Vec::new();
    }
    let cells = log.chunks_from(first).flat_map(|chunk| {
        (chunk.offset.max(first)..chunk.end()).map(move |offset| Cell { strip, chunk, offset })
    });
    let cells: Vec<_> = cells.collect();
    cells.iter().for_each(|cell| cell.draw(canvas));
    link(strip, &cells, canvas);
    cells.iter().filter(|_| strip.shelf.uses.records()).map(Cell::describe).collect()
}

/// Joins each closed record to the next closed one with its key, which will replace it.
fn link(strip: &Strip, cells: &[Cell], canvas: &mut Canvas) {
    let Some(line) = strip.links else { return };
    let closed = |cell: &&Cell| cell.offset < strip.log.active().base && !cell.chunk.removed;
    let keyed = cells.iter().filter(closed).filter_map(|it| Some((it, &it.chunk.record()?.key)));
    for (older, key) in keyed.clone() {
        let mut later = keyed.clone().filter(|(it, _)| it.offset > older.offset);
        let Some((newer, _)) = later.find(|(_, other)| *other == key) else { continue };
        let (from, to) = (older.place(line).at(0.6, 0.0), newer.place(line).at(0.4, 0.0));
        let depth =
            (line.height - 3.0) * (0.55 + 0.2 * (newer.offset - older.offset) as f32).min(1.3);
        let tone = strip.shelf.key_tone(key);
        let end = to.shifted(0.0, 3.0);
        let bow = format!("M{from}C{} {} {end}", from.shifted(0.0, depth), to.shifted(0.0, depth));
        canvas.path("link", tone, bow);
        let head = [to.shifted(0.0, -2.0), to.shifted(-4.0, 5.0), to.shifted(4.0, 5.0)];
        canvas.line("solid", tone, &head);
    }
}

impl Cell<'_> {
    fn place(&self, line: Area) -> Area {
        self.strip.over(line, self.offset..self.offset + 1)
    }

    fn look(&self) -> (&'static str, Tone) {
        let (shelf, record) = (self.strip.shelf, self.chunk.record());
        let tone = record.map_or(Tone::Soft, |record| shelf.key_tone(&record.key));
        match (&self.chunk.content, outcome(shelf.cluster, self.chunk)) {
            _ if self.chunk.removed => ("record-gap", Tone::Soft),
            (Content::Marker { .. }, _) => ("solid", Tone::Ink),
            (_, Some(Outcome::Open)) => ("record-open", tone),
            (_, Some(Outcome::Aborted)) => ("record-aborted", Tone::Pause),
            (Content::Anonymous, _) => ("record-done", tone),
            _ if is_tombstone(self.chunk) => ("tombstone", tone),
            _ => ("tile", tone),
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        let (strip, (class, tone)) = (self.strip, self.look());
        let whole = self.place(strip.cells);
        let sides = (whole.width * 0.09).within(1.5, 7.0);
        let ends = if strip.offsets.is_none() && whole.height > 20.0 { 4.0 } else { 1.5 };
        let area = whole.inset(sides, ends);
        canvas.rect(class, tone, area, (area.width / 5.0).min(6.0));
        match self.chunk.content {
            Content::Marker { commit } => marker(canvas, area, commit),
            Content::Anonymous if strip.offsets.is_none() => {
                let like = Label::new("").mono().centred();
                let label = first_fitting(&like, area.width, [self.offset.to_string()]);
                canvas.text(Tone::Ink, area.centre(), label);
            }
            _ => self.contents(canvas, area, class, tone),
        }
        let small = strip.label().centred();
        if let Some(line) = strip.offsets {
            let label =
                first_fitting(&small.clone().mono(), whole.width, [self.offset.to_string()]);
            canvas.text(Tone::Soft, self.place(line).centre().shifted(0.0, 1.0), label);
        }
        if let Some(line) = strip.sequences {
            for (row, texts) in self.sequence().into_iter().flatten().enumerate() {
                let label = first_fitting(&small, whole.width - 1.0, texts);
                canvas.text(Tone::Soft, self.place(line).row(row, 2).centre(), label);
            }
        }
        if let Some((line, (phrase, tone, time))) = strip.notes.zip(self.note()) {
            let (phrase, values) = (format!("note.{phrase}"), [("time", &time[..])]);
            let label = worded(strip.shelf, &phrase, &values, &small.bold(), whole.width - 1.0);
            canvas.text(tone, self.place(line).centre(), label);
        }
        if self.is_stale() || self.note().is_some_and(|note| note.1 == Tone::Accent) {
            canvas.rect("record-flagged", Tone::Ink, area.inset(-1.5, -1.5), 7.0);
        }
    }

    /// The key over the value, or both on one line. What is gone or aborted is struck out.
    fn contents(&self, canvas: &mut Canvas, area: Area, class: &str, tone: Tone) {
        let Some(record) = self.chunk.record() else { return };
        let value = record.value.as_deref().unwrap_or("null");
        let (room, struck) = (area.width - 1.0, matches!(class, "record-gap" | "record-aborted"));
        let size = (area.height / 3.0).min(area.width / 2.9).within(11.0, 20.0);
        let like = Label::new("").size(size).mono().centred();
        let ink = if class == "tombstone" { "label-inverse" } else { "label" };
        let mut write = |at, tone, label: Label| {
            if struck && !label.text.is_empty() {
                let bounds = label.bounds(at);
                canvas.line("hairline", tone, &[bounds.at(0.0, 0.5), bounds.at(1.0, 0.5)]);
            }
            canvas.styled_text(ink, tone, at, label);
        };
        let key = Label { text: record.key.clone(), bold: !struck, ..like.clone() }.fit(room);
        if area.height < 28.0 {
            let both = [format!("{}={value}", record.key), key.text.clone()];
            return write(area.centre(), tone, first_fitting(&key, room, both));
        }
        let lines = area.at_most(area.width, 2.5 * size);
        write(lines.row(0, 2).centre(), tone, key);
        let mut value = Label { text: value.to_owned(), ..like };
        if record.value.is_none() && value.width() > room {
            value.text = "∅".to_owned();
        }
        write(lines.row(1, 2).centre(), if struck { tone } else { Tone::Ink }, value.fit(room));
    }

    /// The producer id and the sequence number, each in a long and a short form.
    fn sequence(&self) -> Option<[[String; 2]; 2]> {
        let sequence = self.chunk.origin?.sequence?;
        let (id, number) =
            (sequence.producer_id, sequence.number + self.offset - self.chunk.offset);
        Some([
            [format!("PID {id}"), format!("p{id}")],
            [format!("seq {number}"), format!("#{number}")],
        ])
    }

    /// Whether its key has moved on to another partition, where the newer values are.
    fn is_stale(&self) -> bool {
        let places = self.chunk.record().and_then(|it| self.strip.shelf.table.get(&it.key[..]));
        let mut left_behind = places.into_iter().flat_map(|places| places.iter().rev().skip(1));
        left_behind.any(|it| it.partition == self.strip.partition && it.chunk.offset == self.offset)
    }

    /// A phrase, its tone, and the time that it mentions.
    fn note(&self) -> Option<(&'static str, Tone, String)> {
        let (shelf, chunk) = (self.strip.shelf, self.chunk);
        let plain = |phrase, tone| Some((phrase, tone, String::new()));
        match (&chunk.content, outcome(shelf.cluster, chunk), chunk.delete_horizon) {
            _ if chunk.removed => None,
            (Content::Marker { commit: true }, ..) => plain("commit", Tone::Ink),
            (Content::Marker { commit: false }, ..) => plain("abort", Tone::Ink),
            (_, Some(Outcome::Open), _) => plain("open", Tone::Ink),
            (_, Some(Outcome::Aborted), _) => plain("aborted", Tone::Pause),
            (.., Some(horizon)) if horizon > shelf.scene.at => {
                Some(("horizon", Tone::Ink, age(shelf.scene.language, horizon - shelf.scene.at)))
            }
            (.., Some(_)) => plain("past-horizon", Tone::Ink),
            _ if is_tombstone(chunk) => plain("tombstone", Tone::Ink),
            _ if shelf.uses.sequences => self.mishap().and_then(|(it, tone)| plain(it, tone)),
            _ => None,
        }
    }

    /// How a producer's retry shows in the log.
    fn mishap(&self) -> Option<(&'static str, Tone)> {
        let (strip, origin) = (self.strip, self.chunk.origin?);
        let serial = origin.serial + self.offset - self.chunk.offset;
        let earlier = strip.log.history().take_while(|chunk| chunk.offset < self.chunk.offset);
        let own = earlier.filter_map(|chunk| {
            let first = chunk.origin.filter(|it| it.producer == origin.producer)?.serial;
            Some(first..first + chunk.count)
        });
        let (again, late) = own.fold((false, false), |(again, late), serials| {
            (again || serials.contains(&serial), late || serials.end > serial)
        });
        let side = strip.shelf.scene.side;
        let past = &side.events()[..side.events_until(strip.shelf.scene.at)];
        let spared = past.iter().any(|event| match &event.what {
            What::Cluster(event) => matches!(&**event,
                ClusterEvent::Replica(_, partition, ReplicaEvent::Deduplicated(offsets))
                    if *partition == strip.partition && offsets.contains(&self.offset)),
            _ => false,
        });
        match (again, late, spared) {
            (true, ..) => Some(("duplicate", Tone::Accent)),
            (_, true, _) => Some(("late", Tone::Accent)),
            (.., true) => Some(("deduplicated", Tone::Soft)),
            _ => None,
        }
    }

    fn describe(&self) -> String {
        let shelf = self.strip.shelf;
        let record = self.chunk.record();
        let contents =
            record.map(|it| format!("{}={}", it.key, it.value.as_deref().unwrap_or("null")));
        let sequence = self.sequence().filter(|_| shelf.uses.sequences);
        let note = self.note().map(|it| shelf.say(&format!("note.{}", it.0), &[("time", &it.2)]));
        let removed = self.chunk.removed.then(|| shelf.say("legend.gap", &[]));
        let parts =
            contents.into_iter().chain(sequence.into_iter().flatten().map(|[long, _]| long));
        let parts: Vec<_> = parts.chain(note).chain(removed).collect();
        shelf.say("record", &[("offset", &number(self.offset)), ("what", &parts.join(", "))])
    }
}

/// A tick for a commit, and a cross for an abort.
fn marker(canvas: &mut Canvas, area: Area, commit: bool) {
    let reach = (area.width.min(area.height) / 4.0).min(9.0);
    let at = |across: f32, down: f32| area.centre().shifted(across * reach, down * reach);
    if commit {
        canvas.line("marker-sign", Tone::Ink, &[at(-1.0, 0.0), at(-0.3, 0.8), at(1.0, -0.8)]);
    } else {
        canvas.line("marker-sign", Tone::Ink, &[at(-0.8, -0.8), at(0.8, 0.8)]);
        canvas.line("marker-sign", Tone::Ink, &[at(-0.8, 0.8), at(0.8, -0.8)]);
    }
}
