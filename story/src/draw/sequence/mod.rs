//! A sequence diagram of the latest messages. Routine heartbeats fold into one row.

pub(super) mod cluster;
mod mermaid;
mod rows;

use partiscope_sim::protocol::Message;
use partiscope_sim::scenario::MemberIndex;
use partiscope_sim::time::Time;
use partiscope_sim::trace::{EventId, LaneState, What};

pub use self::mermaid::mermaid;
use self::rows::{Heartbeats, Row};
use super::canvas::Canvas;
use super::geometry::{point, polyline};
use super::{Area, Drawing, Form, Label, Point, Scene, Tone};
use crate::explain::{gist, is_alarming, message_label, sentence, tags};
use crate::side::Side;
use crate::text::precise_clock;

const HEAD: f32 = 30.0;
const ROW: f32 = 25.0;

struct Lifelines {
    first_member: MemberIndex,
    first: f32,
    spacing: f32,
    coordinator: f32,
}

impl Lifelines {
    fn of(&self, member: MemberIndex) -> f32 {
        self.first + self.spacing * (member - self.first_member) as f32
    }
}

pub fn draw(scene: &Scene, frame: Area, selected: Option<EventId>) -> Drawing {
    let (side, mut canvas) = (scene.side, Canvas::default());
    let first = stamp(side.duration()).width() + 16.0;
    let coordinator = frame.right() - 8.0;
    let spacing = ((coordinator - first - 78.0) / (side.members().len() as f32 - 0.5).max(1.0))
        .min(frame.width * 0.13);
    let lines = Lifelines { first_member: side.members().start, first, spacing, coordinator };
    let mut body = frame;
    heads(&mut canvas, scene, &lines, body.cut_top(HEAD), frame.bottom());

    let rows = rows::latest(scene, (body.height / ROW) as usize);
    let mut last_stamp = String::new();
    for (index, (at, row)) in rows.iter().enumerate() {
        let area = body.cut_top(ROW);
        canvas.begin("row", index);
        stopped_members(&mut canvas, side, &lines, area, *at);
        let event = match row {
            Row::Heartbeats(run) => {
                band(&mut canvas, heartbeat_words(scene, run), area);
                continue;
            }
            Row::Message { event, message, progress, lost } => {
                arrow(&mut canvas, scene, &lines, area, message, (*progress, *lost));
                *event
            }
            Row::Note { event, text } => {
                note(&mut canvas, &lines, area, &side.events()[*event].what, text);
                *event
            }
        };
        selectable(&mut canvas, scene, (*at, event), area, selected, &mut last_stamp);
    }
    canvas.finish(scene.language.say("panel.messages"))
}

/// Gives a row its time, unless the row before has the same, and makes it a button.
fn selectable(
    canvas: &mut Canvas,
    scene: &Scene,
    (at, event): (Time, EventId),
    area: Area,
    selected: Option<EventId>,
    last_stamp: &mut String,
) {
    let time = stamp(at);
    if time.text != *last_stamp {
        last_stamp.clone_from(&time.text);
        canvas.text(Tone::Soft, area.at(0.0, 0.6), time);
    }
    if selected == Some(event) {
        canvas.rect("selection", Tone::Accent, area, 5.0);
    }
    let name = sentence(scene.side, event, scene.language);
    canvas.add("target", Tone::Accent, Form::Target { area, event, name });
}

/// To a tenth of a second.
fn stamp(at: Time) -> Label {
    let mut text = precise_clock(at);
    text.truncate(text.len() - 2);
    Label::new(text).mono()
}

fn heads(canvas: &mut Canvas, scene: &Scene, lines: &Lifelines, head: Area, bottom: f32) {
    let y = head.centre().y - 2.0;
    for member in scene.side.members() {
        let x = lines.of(member);
        canvas.begin("lifeline", member);
        canvas.line("lifeline", Tone::Soft, &[point(x, y), point(x, bottom)]);
        let radius = (lines.spacing / 2.0 - 0.5).min(11.0);
        canvas.badge(Tone::Member(member), point(x, y), radius, scene.side.initials(member), false);
    }
    canvas.begin("coordinator", 0);
    canvas.line(
        "lifeline",
        Tone::Soft,
        &[point(lines.coordinator, y + 10.0), point(lines.coordinator, bottom)],
    );
    canvas.text(
        Tone::Ink,
        point(head.right(), y),
        Label::new(scene.language.say("stage.coordinator")).bold().ending(),
    );
}

/// Hatches the lifeline of a member that has read before, and reads nothing while a lane is paused.
fn stopped_members(canvas: &mut Canvas, side: &Side, lines: &Lifelines, row: Area, at: Time) {
    let pasts = side.partitions.iter().take(32).map(|&partition| side.reading_at(partition, at));
    let lanes: Vec<_> = pasts.flatten().collect();
    for member in side.members() {
        let reads = lanes.iter().any(|(state, _)| *state == LaneState::Read(member));
        if !reads && lanes.iter().any(|(_, last)| *last == Some(member)) {
            let area = Area { x: lines.of(member) - 3.5, width: 7.0, ..row };
            canvas.rect("gap gap-rebalance", Tone::Pause, area, 0.0);
        }
    }
}

fn heartbeat_words(scene: &Scene, run: &Heartbeats) -> String {
    let language = scene.language;
    let mut parts = vec![language.count("count.heartbeats", run.count)];
    if run.lost > 0 {
        parts.push(language.count("count.lost", run.lost));
    }
    parts.push(language.duration(run.until - run.from));
    let senders: Vec<_> =
        run.senders.iter().map(|&member| scene.side.member_name(member).to_owned()).collect();
    parts.push(language.fill("sequence.from", &[("members", &language.list(&senders))]));
    parts.join(" · ")
}

/// Routine traffic, folded into one row.
fn band(canvas: &mut Canvas, words: String, row: Area) {
    let band = row.inset(0.0, 2.5);
    canvas.rect("band", Tone::Soft, band, 6.0);
    canvas.text(Tone::Soft, band.centre(), Label::new(words).centred().fit(band.width - 8.0));
}

fn arrow_words(scene: &Scene, message: &Message) -> String {
    let gist = gist(scene.side, message, scene.language)
        .map_or(String::new(), |gist| format!(" · {gist}"));
    format!("{}{gist}", message_label(message))
}

fn arrow(
    canvas: &mut Canvas,
    scene: &Scene,
    lines: &Lifelines,
    row: Area,
    message: &Message,
    (progress, lost): (f32, bool),
) {
    let y = row.bottom() - 5.0;
    let (member, coordinator) =
        (point(lines.of(message.header.member), y), point(lines.coordinator, y));
    let ends = if message.is_request() { [member, coordinator] } else { [coordinator, member] };
    let tone = if lost || message.error().is_some() {
        Tone::Pause
    } else {
        Tone::Member(message.header.member)
    };
    shaft(canvas, tone, ends, message.is_request(), (progress, lost));
    let label = Label::new(arrow_words(scene, message)).mono().ending();
    canvas.styled_text(
        "label haloed",
        tone,
        coordinator.shifted(-9.0, -9.0),
        label.fit(coordinator.x - lines.first),
    );
}

/// An arrow that has come so far. A lost one ends in a cross.
fn shaft(
    canvas: &mut Canvas,
    tone: Tone,
    [from, to]: [Point; 2],
    is_request: bool,
    (progress, lost): (f32, bool),
) {
    let back = if from.x < to.x { -6.0 } else { 6.0 };
    let tip = from.towards(to, if lost { progress.min(0.5) } else { progress });
    canvas.line(if is_request { "stroke" } else { "stroke dashed" }, tone, &[from, tip]);
    let head = if lost {
        polyline(&[tip.shifted(-3.5, -3.5), tip.shifted(3.5, 3.5)])
            + &polyline(&[tip.shifted(-3.5, 3.5), tip.shifted(3.5, -3.5)])
    } else {
        polyline(&[tip.shifted(back, -3.5), tip, tip.shifted(back, 3.5)])
    };
    canvas.path("stroke", tone, head);
}

fn note(canvas: &mut Canvas, lines: &Lifelines, row: Area, what: &What, text: &str) {
    let label = Label::new(text).fit(lines.coordinator - lines.first - 8.0);
    let width = label.width() + 12.0;
    let rightmost = lines.coordinator - 6.0 - width;
    let (x, tone) = match (what, tags::member(what)) {
        (What::Member(..), Some(member)) => {
            ((lines.of(member) + 7.0).min(rightmost), Tone::Member(member))
        }
        _ => (rightmost, Tone::Accent),
    };
    let tone = if is_alarming(what) { Tone::Pause } else { tone };
    chip(canvas, tone, label, row, x);
}

fn chip(canvas: &mut Canvas, tone: Tone, label: Label, row: Area, x: f32) {
    let area = Area { x, width: label.width() + 12.0, ..row.inset(0.0, 3.0) };
    canvas.rect("chip", tone, area, 5.0);
    canvas.text(tone, area.centre(), label.centred());
}
