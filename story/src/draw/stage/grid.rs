//! For a large group or a small frame: a cell for each partition in its reader's colour, and a
//! disc for each member.

use super::cast::{Actor, Cast, Slot};
use super::props;
use crate::draw::canvas::Canvas;
use crate::draw::{Area, Label, Tone};
use crate::text::number;

pub(super) fn draw(canvas: &mut Canvas, cast: &Cast, mut area: Area) {
    let language = cast.scene.language;
    props::coordinator_bar(canvas, cast, area.cut_bottom(27.0));
    area.cut_bottom(6.0);
    let rows_of_members = (cast.actors.len() as f32 * 36.0 / area.width).ceil();
    let members = area.cut_bottom((area.height * 0.36).min(rows_of_members * 40.0));
    let slots = || cast.slots.iter().flatten();
    let paused = slots().filter(|slot| slot.view.state.is_paused()).count() as u64;
    let tally = language.fill(
        "stage.paused-of",
        &[("n", &number(paused)), ("all", &number(slots().count() as u64))],
    );
    canvas.begin("tally", 0);
    let tone = if paused > 0 { Tone::Pause } else { Tone::Soft };
    canvas.text(tone, area.cut_top(17.0).at(0.0, 0.4), Label::new(tally).bold().fit(area.width));

    for ((index, slot), cell) in
        cast.slots.iter().enumerate().zip(cells(area, cast.slots.len(), 52.0))
    {
        if let Some(slot) = slot {
            canvas.begin("partition", index);
            partition(canvas, cast, slot, cell.inset(cell.width * 0.06, cell.width * 0.06));
        }
    }
    // A renamed pod takes the place of the one that it replaces.
    let mut places: Vec<&Actor> = Vec::new();
    for actor in &cast.actors {
        let forebear = cast.scene.side.forebear(actor.member);
        match places.last_mut().filter(|_| forebear != actor.member) {
            Some(place) if actor.started => *place = actor,
            Some(_) => {}
            None => places.push(actor),
        }
    }
    for (actor, cell) in places.iter().zip(cells(members, places.len(), 36.0)) {
        canvas.begin("member", actor.member);
        props::highlight(
            canvas,
            actor.focused,
            cell.inset(cell.width * 0.12, cell.width * 0.12),
            cell.width,
        );
        canvas.badge(
            Tone::Member(actor.member),
            cell.centre(),
            cell.width * 0.38,
            actor.initials.clone(),
            !actor.running,
        );
        if actor.status_tone == Tone::Pause {
            canvas.circle("stroke", Tone::Pause, cell.centre(), cell.width * 0.47);
        }
    }
}

fn partition(canvas: &mut Canvas, cast: &Cast, slot: &Slot, tile: Area) {
    let paused = slot.view.state.is_paused();
    canvas.rect(
        if paused { "gap gap-rebalance" } else { "tile" },
        slot.tone(),
        tile,
        tile.width * 0.16,
    );
    let Some(&holder) = slot.holders.first().filter(|_| !paused) else { return };
    let name = Label::new(slot.label.as_str()).centred();
    let reader = Label::new(cast.actors[cast.place(holder)].initials.as_str()).bold().centred();
    let fits = |label: &Label| label.width().max(11.0) + 2.0 <= tile.width;
    if tile.height >= 30.0 && fits(&name) && fits(&reader) {
        canvas.text(Tone::Soft, tile.at(0.5, 0.3), name);
        canvas.text(slot.tone(), tile.at(0.5, 0.7), reader);
    } else if fits(&reader) {
        canvas.text(slot.tone(), tile.centre(), reader);
    }
}

/// The largest squares, up to `largest`, of which `count` fit.
fn cells(area: Area, count: usize, largest: f32) -> impl Iterator<Item = Area> {
    let size = |across: usize| {
        (area.width / across as f32).min(area.height / count.div_ceil(across) as f32).min(largest)
    };
    let across = (1..=count).max_by(|&one, &other| size(one).total_cmp(&size(other))).unwrap_or(1);
    // Rows of equal length, so that no square is left on a row of its own.
    let across = count.div_ceil(count.div_ceil(across).max(1)).max(1);
    let side = size(across);
    let left = area.centre().x - side * across as f32 / 2.0;
    (0..count).map(move |index| {
        Area::new(
            left + (index % across) as f32 * side,
            area.y + (index / across) as f32 * side,
            side,
            side,
        )
    })
}
