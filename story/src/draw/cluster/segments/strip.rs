//! One partition's row: its segments, their timers, and the offsets that bound it.

use std::ops::Range;

use partiscope_sim::cluster::{ReplicaLog, Segment};
use partiscope_sim::partition::Partition;
use partiscope_sim::time::Time;

use super::plan::{Part, Plan};
use super::{Shelf, ages, cells, readers, worded};
use crate::draw::canvas::Canvas;
use crate::draw::cluster::fitting::age;
use crate::draw::geometry::point;
use crate::draw::{Area, Label, Tone};
use crate::text::number;

/// A record's width at most, while its log may still grow, and at least.
const WIDEST_CELL: f32 = 104.0;
const AMPLE_CELL: f32 = 46.0;
const NARROWEST_CELL: f32 = 17.0;
/// Older segments than these are left out.
const MOST_SEGMENTS: usize = 40;

pub(super) struct Strip<'a> {
    pub shelf: &'a Shelf<'a>,
    pub plan: &'a Plan,
    pub partition: Partition,
    pub log: &'a ReplicaLog,
    /// The offsets that its width stands for.
    pub window: Range<u64>,
    ages: Option<Area>,
    titles: Option<Area>,
    pub offsets: Option<Area>,
    pub cells: Area,
    pub sequences: Option<Area>,
    pub notes: Option<Area>,
    pub links: Option<Area>,
    timers: Option<Area>,
    pointers: Option<Area>,
    pub readers: Option<Area>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Expired,
    Closed,
    Cleaned,
    Dirty,
    Active,
}

impl State {
    fn look(self) -> (&'static str, &'static str, Tone) {
        match self {
            Self::Expired => ("expired", "record-gap", Tone::Soft),
            Self::Closed => ("closed", "segment-cleaned", Tone::Soft),
            Self::Cleaned => ("cleaned", "segment-cleaned", Tone::Soft),
            Self::Dirty => ("dirty", "segment-dirty", Tone::Soft),
            Self::Active => ("active", "segment-active", Tone::Accent),
        }
    }
}

impl<'a> Strip<'a> {
    pub fn new(
        shelf: &'a Shelf,
        plan: &'a Plan,
        partition: Partition,
        log: &'a ReplicaLog,
        mut area: Area,
    ) -> Self {
        let (window, row) = (window(shelf, plan, log, area.width), &mut area);
        Self {
            shelf,
            plan,
            partition,
            log,
            window,
            ages: plan.cut(row, Part::Ages),
            titles: plan.cut(row, Part::Titles),
            offsets: plan.cut(row, Part::Offsets),
            cells: row.cut_top(plan.of(Part::Cells)),
            sequences: plan.cut(row, Part::Sequences),
            notes: plan.cut(row, Part::Notes),
            links: plan.cut(row, Part::Links),
            timers: plan.cut(row, Part::Timers),
            pointers: plan.cut(row, Part::Pointers),
            readers: plan.cut(row, Part::Readers),
        }
    }

    pub fn x(&self, offset: u64) -> f32 {
        let Range { start, end } = self.window;
        let share = (offset.clamp(start, end) - start) as f32 / (end - start) as f32;
        self.cells.x + self.cells.width * share
    }

    /// The part of one of its lines that lies over these offsets.
    pub fn over(&self, line: Area, offsets: Range<u64>) -> Area {
        let x = self.x(offsets.start);
        Area { x, width: self.x(offsets.end) - x, ..line }
    }

    pub fn label(&self) -> Label {
        Label::new("").size(self.plan.text)
    }

    fn segments(&self) -> impl Iterator<Item = (&'a Segment, State)> {
        let (log, compacted) = (self.log, self.shelf.uses.compaction);
        let state = move |segment: &Segment| match segment.base {
            base if base == log.active().base => State::Active,
            _ if !compacted => State::Closed,
            _ if segment.end() <= log.cleaned => State::Cleaned,
            _ => State::Dirty,
        };
        let expired = log.expired.iter().map(|segment| (&**segment, State::Expired));
        let all = expired.chain(log.segments.iter().map(move |it| (&**it, state(it))));
        let first = self.window.start;
        all.filter(move |(segment, state)| segment.end() > first || *state == State::Active)
    }

    pub fn describe(&self) -> String {
        let segment = |(segment, state): (&Segment, State)| {
            let [base, end] = [segment.base, segment.end()].map(number);
            let state = self.shelf.say(&format!("state.{}-tiny", state.look().0), &[]);
            self.shelf.say("segment", &[("base", &base), ("end", &end), ("state", &state)])
        };
        self.segments().map(segment).collect::<Vec<_>>().join(" ")
    }

    /// Gives sentences about what it drew.
    pub fn draw(&self, canvas: &mut Canvas) -> Vec<String> {
        self.ages.into_iter().for_each(|area| ages::draw(self, canvas, area));
        self.segments().for_each(|(segment, state)| self.segment(canvas, segment, state));
        let mut sentences = cells::draw(self, canvas);
        sentences.push(self.point(canvas));
        sentences.extend(readers::draw(self, canvas));
        sentences
    }

    fn segment(&self, canvas: &mut Canvas, segment: &Segment, state: State) {
        let (name, class, tone) = state.look();
        let offsets = segment.base..segment.end().max(segment.base + 1);
        let top = self.offsets.map_or(self.cells.y, |line| line.y);
        let bottom = self.links.or(self.notes).or(self.sequences).unwrap_or(self.cells).bottom();
        let line = Area { y: top, height: bottom - top, ..self.cells };
        let outline = self.over(line, offsets.clone());
        let margin = (outline.width / 4.0).min(1.5);
        if self.shelf.uses.retention || self.shelf.uses.compaction {
            canvas.rect(class, tone, outline.inset(margin, 0.0), 6.0);
        }
        // Nothing lies beyond the active segment, so its words may.
        let reach = if state == State::Active { segment.base..self.window.end } else { offsets };
        if let Some(titles) = self.titles {
            let (place, base) = (self.over(titles, reach.clone()), number(segment.base));
            let (phrase, like) = (format!("state.{name}"), self.label().bold());
            let title = worded(self.shelf, &phrase, &[("base", &base)], &like, place.width - 5.0);
            canvas.text(tone, point(place.x + 3.0, place.centre().y - 1.0), title);
        }
        if let Some((timers, timer)) = self.timers.zip(self.timer(segment, state)) {
            let (phrase, waited, limit) = timer;
            let mut place = self.over(timers, reach).inset(margin + 1.0, 0.0);
            place.cut_top(4.0);
            let track = Area { width: outline.width - 2.0 * margin - 2.0, ..place.cut_top(4.0) };
            let share = (waited.secs() / limit.max(Time(1)).secs()).min(1.0) as f32;
            canvas.rect("band", Tone::Soft, track, 2.0);
            canvas.rect("solid", tone, Area { width: track.width * share, ..track }, 2.0);
            let language = self.shelf.scene.language;
            let [age, limit_said] = [age(language, waited), language.duration(limit)];
            let over = waited > limit;
            let phrase = format!("{phrase}{}", if over { "-over" } else { "" });
            let like = if over { self.label().bold() } else { self.label() };
            let values = [("age", &age[..]), ("limit", &limit_said)];
            let label = worded(self.shelf, &phrase, &values, &like, place.width);
            canvas.text(
                if over { Tone::Ink } else { tone },
                point(place.x, place.centre().y),
                label,
            );
        }
    }

    /// The active segment's first record counts towards a roll, and a closed one's last towards
    /// its deletion.
    fn timer(&self, segment: &Segment, state: State) -> Option<(&'static str, Time, Time)> {
        let (now, config) = (self.shelf.scene.at, self.shelf.config);
        match state {
            State::Active => Some(("open", now - segment.oldest()?, config.segment_time)),
            State::Expired => None,
            _ if config.deletes => Some(("newest", now - segment.newest()?, config.retention?)),
            _ => None,
        }
    }

    /// The names move aside, and their ticks stay.
    fn point(&self, canvas: &mut Canvas) -> String {
        let (log, uses) = (self.log, self.shelf.uses);
        let pointers = [
            ("log-start", log.start(), !uses.transactions),
            ("last-stable", log.last_stable(), uses.transactions),
            ("log-end", log.end(), true),
        ];
        let pointers: Vec<_> = pointers.into_iter().filter(|pointer| pointer.2).collect();
        let said = |name, offset, width| {
            worded(self.shelf, name, &[("n", &number(offset))], &self.label().bold(), width)
        };
        if let Some(line) = self.pointers {
            let labels =
                pointers.iter().map(|it| (self.x(it.1), said(it.0, it.1, line.width / 2.0 - 6.0)));
            let labels: Vec<_> = labels.collect();
            let mut needed: f32 = labels.iter().map(|(_, label)| label.width() + 10.0).sum();
            let mut free_from = line.x;
            for (index, (x, label)) in labels.into_iter().enumerate() {
                let wanted = if index == 0 { x - label.width() + 4.0 } else { x - 4.0 };
                let start = wanted.min(line.right() + 10.0 - needed).max(free_from);
                (needed, free_from) = (needed - label.width() - 10.0, start + label.width() + 10.0);
                let tip = point(x, line.y + 1.0);
                canvas.line(
                    "solid",
                    Tone::Ink,
                    &[tip, tip.shifted(-4.0, 6.0), tip.shifted(4.0, 6.0)],
                );
                canvas.text(Tone::Ink, point(start, line.centre().y + 4.0), label);
            }
        }
        let names: Vec<_> = pointers.iter().map(|it| said(it.0, it.1, f32::MAX).text).collect();
        names.join(", ") + "."
    }
}

/// The whole log at the length that it will reach, as far as its records stay legible.
fn window(shelf: &Shelf, plan: &Plan, log: &ReplicaLog, width: f32) -> Range<u64> {
    // The active segment's title needs room beyond the last record.
    let titled = plan.of(Part::Titles) > 0.0;
    let spare = if plan.uses.records() { titled.into() } else { 1 + plan.uses.longest / 12 };
    let needed = (log.end() + spare).max(log.active().base + 1);
    let finally = plan.uses.longest + spare;
    let cells = |each: f32| ((width / each) as u64).max(2);
    if plan.uses.records() {
        let length = finally.min(cells(AMPLE_CELL)).max(cells(WIDEST_CELL));
        let length = length.max(needed).max(shelf.furthest + spare).min(cells(NARROWEST_CELL));
        let first = needed.saturating_sub(length);
        return first..first + length;
    }
    let oldest = log.expired.iter().chain(&log.segments).rev().take(MOST_SEGMENTS).last();
    oldest.map_or(0, |segment| segment.base)..finally.max(needed).max(cells(AMPLE_CELL))
}
