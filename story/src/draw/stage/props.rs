//! The pieces that every arrangement of the stage is built from.

use partiscope_sim::scenario::MemberIndex;
use partiscope_sim::trace::GroupState;

use super::cast::{Actor, Cast, Flight, Slot, Wire};
use crate::draw::canvas::Canvas;
use crate::draw::geometry::{Bend, arc, point};
use crate::draw::{Area, Label, Point, Tone};
use crate::explain::{gist, message_label};
use crate::text::number;
use crate::within::Within;

const PILL_LINE: f32 = 13.0;
/// The share of a flight that is spent leaving, and again arriving.
const TUCKING: f32 = 0.15;

pub(super) fn highlight(canvas: &mut Canvas, focused: bool, area: Area, radius: f32) {
    if focused {
        canvas.rect("halo", Tone::Accent, area.inset(-3.5, -3.5), radius + 3.5);
    }
}

/// A member's disc inside its two timeouts: the poll deadline outside, and the session inside.
pub(super) fn avatar(canvas: &mut Canvas, actor: &Actor, centre: Point, radius: f32) {
    let tone = Tone::Member(actor.member);
    let pitch = (radius * 0.2).max(3.4);
    canvas.circle("cutout", tone, centre, radius);
    for (radius, share, tone) in
        [(radius - 1.5, actor.poll, tone), (radius - 1.5 - pitch, actor.session, Tone::Ink)]
    {
        canvas.circle("ring-track", Tone::Soft, centre, radius);
        if let Some(share) = share.filter(|&share| share > 0.002) {
            canvas.path("ring", tone, arc(centre, radius, share.min(1.0)));
        }
    }
    canvas.badge(tone, centre, radius - 1.0 - 2.0 * pitch, actor.initials.clone(), !actor.running);
}

/// Records travel down a link while its partition is read. A held but paused one shows a break.
pub(super) fn link(canvas: &mut Canvas, cast: &Cast, slot: &Slot, holder: MemberIndex, bend: Bend) {
    if slot.view.state.is_paused() {
        canvas.path("link dashed", Tone::Pause, bend.path());
        let middle = bend.at(0.5);
        canvas.circle("cutout", Tone::Pause, middle, 8.0);
        for aside in [-2.6, 2.6] {
            canvas.rect(
                "solid",
                Tone::Pause,
                Area::around(middle.shifted(aside, 0.0), 3.0, 10.0),
                1.0,
            );
        }
        return;
    }
    canvas.path("link", Tone::Member(holder), bend.path());
    for head_start in [0.3, 0.8].into_iter().filter(|_| slot.has_records) {
        let along = (cast.scene.motion * 0.9 + head_start).rem_euclid(1.0);
        canvas.rect("solid", Tone::Member(holder), Area::around(bend.at(along), 7.0, 7.0), 2.0);
    }
}

pub(super) fn wire(canvas: &mut Canvas, actor: &Actor, from: Point, to: Point) {
    canvas.begin("wire", actor.member);
    match actor.wire {
        Wire::None => {}
        Wire::Live => canvas.line("wire", Tone::Soft, &[from, to]),
        Wire::Silent => canvas.line("wire dotted", Tone::Soft, &[from, to]),
    }
}

/// A message on the wire from `member` to `coordinator`, kept inside `room`.
pub(super) fn flight(
    canvas: &mut Canvas,
    cast: &Cast,
    actor: &Actor,
    ends: [Point; 2],
    room: Area,
) {
    let Some(Flight { message, progress, lost }) = actor.flight else { return };
    let [from, to] = if message.is_request() { ends } else { [ends[1], ends[0]] };
    let tone =
        if lost || message.error().is_some() { Tone::Pause } else { Tone::Member(actor.member) };
    let mut lines = wrap(message_label(message), room.width - 12.0);
    let gist = if lost {
        Some(cast.say("gist.lost"))
    } else {
        gist(cast.scene.side, message, cast.scene.language)
    };
    lines.extend(gist.map(|gist| Label::new(gist).fit(room.width - 12.0)));
    lines.truncate((((room.height - 6.0) / PILL_LINE) as usize).max(1));
    let width = lines.iter().map(Label::width).fold(0.0, f32::max) + 12.0;
    let height = lines.len() as f32 * PILL_LINE + 7.0;
    let progress = if lost { progress.min(0.5) } else { progress };
    let wanted = from.towards(to, progress);
    let centres =
        room.inset((width / 2.0).min(room.width / 2.0), (height / 2.0).min(room.height / 2.0));
    let centre = point(
        wanted.x.max(centres.x).min(centres.right()),
        wanted.y.max(centres.y).min(centres.bottom()),
    );
    let (ahead_x, ahead_y) = ((to.x - from.x).within(-1.0, 1.0), (to.y - from.y).within(-1.0, 1.0));
    // A level wire is hardly longer than a pill, which therefore slides out from under one card
    // and in under the other.
    let tucked =
        (progress - progress.within(TUCKING, 1.0 - TUCKING)) / TUCKING * ahead_x * width.min(110.0);
    let centre = centre.shifted(tucked, 0.0);
    let pill = Area::around(centre, width, height);
    if tucked.abs() > 3.0 {
        lines.clear();
    }

    canvas.begin("flight", actor.member);
    // A pill that had to move aside still points along its wire.
    let on_wire = if ahead_x == 0.0 { point(from.x, centre.y) } else { centre };
    let nose = on_wire.shifted(ahead_x * (width / 2.0 - 1.0), ahead_y * (height / 2.0 - 1.0));
    let corners = [
        nose.shifted(ahead_y * 5.0, ahead_x * 5.0),
        nose.shifted(ahead_x * 7.0, ahead_y * 7.0),
        nose.shifted(-ahead_y * 5.0, -ahead_x * 5.0),
    ];
    canvas.line("solid", tone, &corners);
    let (body, ink) =
        if message.is_request() { ("solid", "label-inverse") } else { ("outline", "label") };
    canvas.rect(body, tone, pill, 9.0);
    let (count, inside) = (lines.len(), pill.inset(0.0, 3.5));
    for (index, line) in lines.into_iter().enumerate() {
        canvas.styled_text(ink, tone, inside.row(index, count).centre(), line.centred());
    }
}

/// Breaks a name such as REBALANCE_IN_PROGRESS or ConsumerGroupHeartbeat between its words.
pub(in crate::draw) fn wrap(name: &str, width: f32) -> Vec<Label> {
    let mut lines: Vec<Label> = Vec::new();
    let letters: Vec<_> = name.chars().collect();
    let words =
        letters.chunk_by(|one, next| *one != '_' && !(one.is_lowercase() && next.is_uppercase()));
    for word in words.map(|word| Label::new(String::from_iter(word)).mono()) {
        match lines.last_mut() {
            Some(line) if line.width() + word.width() <= width => line.text += &word.text,
            _ => lines.push(word.fit(width)),
        }
    }
    lines
}

/// The coordinator's state as a pill that fills `area`.
pub(super) fn state_pill(canvas: &mut Canvas, state: GroupState, area: Area) {
    let label = Label::new(state.name()).bold().centred().fit(area.width - 6.0);
    let calm = matches!(state, GroupState::Stable | GroupState::Empty);
    canvas.rect(if calm { "chip" } else { "solid" }, Tone::Accent, area, 6.0);
    canvas.styled_text(
        if calm { "label" } else { "label-inverse" },
        Tone::Accent,
        area.centre(),
        label,
    );
}

/// Whom the coordinator counts as members. Those that it still waits for are hollow.
pub(super) fn seats(canvas: &mut Canvas, cast: &Cast, area: Area) {
    const PITCH: f32 = 23.0;
    let (across, down) = ((area.width / PITCH) as usize, (area.height / PITCH) as usize);
    let seats = &cast.group().seats;
    if seats.len() > across * down {
        return;
    }
    for (index, seat) in seats.iter().enumerate() {
        let centre = area.at(0.0, 0.0).shifted(
            ((index % across) as f32 + 0.5) * PITCH,
            ((index / across) as f32 + 0.5) * PITCH,
        );
        canvas.badge(
            Tone::Member(seat.id.member),
            centre,
            9.5,
            cast.actors[cast.place(seat.id.member)].initials.clone(),
            seat.awaited,
        );
    }
}

/// The coordinator as one bar across the foot of the stage.
pub(super) fn coordinator_bar(canvas: &mut Canvas, cast: &Cast, area: Area) {
    canvas.begin("coordinator", 0);
    highlight(canvas, cast.scene.focuses_on("coordinator"), area, 9.0);
    canvas.rect("broker", Tone::Accent, area, 9.0);
    let mut inside = area.inset(8.0, 0.0);
    let state = cast.group().state;
    let width = (Label::new(state.name()).bold().width() + 22.0).min(inside.width);
    state_pill(canvas, state, inside.cut_right(width).at_most(width, 21.0));
    let title = Label::new(cast.say("stage.coordinator")).size(12.0).bold();
    let generation = Label::new(cast.scene.language.count(
        if cast.group().target.is_some() || cast.scene.side.is_share_group() {
            "stage.epoch"
        } else {
            "stage.gen"
        },
        cast.group().generation as u64,
    ));
    for (tone, label) in [(Tone::Ink, title), (Tone::Soft, generation)] {
        if label.width() + 4.0 <= inside.width {
            canvas.text(tone, inside.cut_left(label.width() + 8.0).at(0.0, 0.5), label);
        }
    }
    seats(canvas, cast, inside.at_most(inside.width, 23.0));
}

pub(super) fn sinks(canvas: &mut Canvas, cast: &Cast, mut area: Area) {
    area.cut_top(6.0);
    for (index, (name, count, tone)) in cast.sinks.iter().enumerate() {
        let (column, tone) =
            (area.column(index, cast.sinks.len()), if *count == 0 { Tone::Soft } else { *tone });
        let chip = column.inset(2.0, 0.0).at_most(220.0, column.height);
        let (inside, count) =
            (chip.inset(9.0, 0.0), Label::new(number(*count)).size(12.0).bold().ending());
        canvas.begin("sink", index);
        canvas.rect("chip", tone, chip, 7.0);
        canvas.text(
            tone,
            inside.at(0.0, 0.5),
            Label::new(name.as_str()).fit(inside.width - count.width() - 6.0),
        );
        canvas.text(tone, inside.at(1.0, 0.5), count);
    }
}
