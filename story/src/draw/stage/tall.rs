//! Three rows: partitions, members and the coordinator. It suits a comparison, and a phone.

use super::cast::{Actor, Cast, Slot};
use super::{log_strip, props};
use crate::draw::canvas::Canvas;
use crate::draw::geometry::{Bend, point};
use crate::draw::{Area, Label, Point, Tone};
use crate::within::Within;

/// From this width on, a member's words stand beside it instead of under it.
const ROOMY_COLUMN: f32 = 136.0;

pub(super) fn fits(cast: &Cast, area: Area) -> bool {
    let (members, partitions) = (cast.actors.len(), cast.slots.len());
    members <= 8
        && partitions <= 16
        && area.height >= 150.0
        && area.width >= 54.0 * members as f32
        && area.width >= 26.0 * partitions as f32
}

pub(super) fn draw(canvas: &mut Canvas, cast: &Cast, area: Area) {
    let mut area = area.at_most(area.width, 380.0);
    if !cast.scene.side.has_one_topic() {
        topic_names(canvas, cast, area.cut_top(15.0));
    }
    // From 0 in the lowest frame to 1 in a generous one.
    let room = ((area.height - 150.0) / 170.0).within(0.0, 1.0);
    let beside = area.width / cast.actors.len() as f32 >= ROOMY_COLUMN;
    let radius = 17.0 + 9.0 * room;
    let tiles = area.cut_top(26.0 + 38.0 * room);
    let bar = area.cut_bottom(27.0 + 11.0 * room);
    let words = if beside {
        0.0
    } else if room > 0.3 {
        30.0
    } else {
        15.0
    };
    let between = area.height - 2.0 * radius - words;
    let wires = area.cut_bottom((between * 0.55).max(between.min(36.0)));
    let members = area.cut_bottom(2.0 * radius + words);

    let column = |member| members.column(cast.place(member), cast.actors.len());
    let centre = |member| {
        // A member moves left of centre only as far as its words need.
        let half = column(member).width / 2.0;
        let shift =
            if beside { (radius + 120.0 - half).min(half - radius - 4.0).max(0.0) } else { 0.0 };
        column(member).at(0.5, 0.0).shifted(-shift, radius)
    };
    for (index, slot) in cast.slots.iter().enumerate() {
        let Some(slot) = slot else { continue };
        let place = tiles.column(index, cast.slots.len());
        let tile = place.inset((place.width * 0.05).min(5.0), 0.0).at_most(170.0, place.height);
        canvas.begin("partition", index);
        for &holder in &slot.holders {
            let bend = Bend::down(tile.at(0.5, 1.0), centre(holder).shifted(0.0, -radius));
            props::link(canvas, cast, slot, holder, bend);
        }
        partition(canvas, cast, slot, tile);
    }
    let ends = |actor: &Actor| [wires.y, wires.bottom()].map(|y| point(centre(actor.member).x, y));
    for actor in &cast.actors {
        props::wire(canvas, actor, ends(actor)[0], ends(actor)[1]);
        member(canvas, actor, centre(actor.member), radius, column(actor.member));
    }
    props::coordinator_bar(canvas, cast, bar);
    for actor in &cast.actors {
        props::flight(
            canvas,
            cast,
            actor,
            ends(actor),
            wires.column(cast.place(actor.member), cast.actors.len()).inset(1.0, 1.0),
        );
    }
}

fn topic_names(canvas: &mut Canvas, cast: &Cast, mut row: Area) {
    let side = cast.scene.side;
    let each = row.width / side.partitions.len() as f32;
    canvas.begin("topics", 0);
    for partitions in side.partitions.chunk_by(|one, next| one.topic == next.topic) {
        let place = row.cut_left(each * partitions.len() as f32).inset(3.0, 0.0);
        let name = side.run.scenario.topics[partitions[0].topic].name.as_str();
        canvas.text(Tone::Soft, place.at(0.0, 0.3), Label::new(name).bold().fit(place.width));
    }
}

fn partition(canvas: &mut Canvas, cast: &Cast, slot: &Slot, area: Area) {
    let paused = slot.view.state.is_paused();
    props::highlight(canvas, slot.focused, area, 8.0);
    canvas.rect(if paused { "tile vacant" } else { "tile" }, slot.tone(), area, 8.0);
    let name = Label::new(format!("P{}", slot.view.partition.number))
        .size(if area.width < 34.0 { 11.0 } else { 13.0 })
        .bold();
    let status = Label::new(cast.say(if paused { "stage.paused" } else { "stage.flowing" })).bold();
    let mut inside = area.inset(9.0, 4.0);
    if name.width() + status.width() + 8.0 <= inside.width {
        if area.height >= 42.0 {
            let strip = inside.cut_bottom(inside.height / 2.0);
            log_strip::draw(
                canvas,
                cast,
                slot,
                strip.at_most(strip.width, (strip.height - 7.0).min(16.0)),
            );
        }
        canvas.text(Tone::Ink, inside.at(0.0, 0.5), name);
        canvas.text(slot.tone(), inside.at(1.0, 0.5), status.ending());
    } else if area.height >= 34.0 && status.width() + 4.0 <= area.width {
        canvas.text(Tone::Ink, area.centre().shifted(0.0, -7.5), name.centred());
        canvas.text(slot.tone(), area.centre().shifted(0.0, 8.0), status.centred());
    } else {
        canvas.text(if paused { Tone::Pause } else { Tone::Ink }, area.centre(), name.centred());
    }
}

fn member(canvas: &mut Canvas, actor: &Actor, centre: Point, radius: f32, column: Area) {
    canvas.begin("member", actor.member);
    props::highlight(
        canvas,
        actor.focused,
        Area::around(centre, 2.0 * radius, 2.0 * radius),
        radius,
    );
    props::avatar(canvas, actor, centre, radius);
    let (status, detail) =
        (Label::new(actor.status.as_str()).bold(), Label::new(actor.detail.as_str()));
    if column.width >= ROOMY_COLUMN {
        let start = centre.shifted(radius + 7.0, 0.0);
        let (width, raised) =
            (column.right() - start.x, if actor.detail.is_empty() { 0.0 } else { 7.5 });
        canvas.text(actor.status_tone, start.shifted(0.0, -raised), status.fit(width));
        canvas.text(Tone::Soft, start.shifted(0.0, 7.5), detail.fit(width));
    } else {
        let under = centre.shifted(0.0, radius + 9.0);
        canvas.text(actor.status_tone, under, status.centred().fit(column.width - 2.0));
        if column.bottom() - under.y >= 20.0 {
            canvas.text(
                Tone::Soft,
                under.shifted(0.0, 14.0),
                detail.centred().fit(column.width - 2.0),
            );
        }
    }
}
