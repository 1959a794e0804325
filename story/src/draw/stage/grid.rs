//! For a large group or a small frame: a cell for each partition in its reader's colour, and a
//! disc for each member.

use super::cast::Cast;
use super::props;
use crate::draw::canvas::Canvas;
use crate::draw::{Area, Label, Tone};
use crate::text::number;

pub(super) fn draw(canvas: &mut Canvas, cast: &Cast, mut area: Area) {
    let language = cast.scene.language;
    props::coordinator_bar(canvas, cast, area.cut_bottom(27.0));
    area.cut_bottom(6.0);
    let members = area.cut_bottom(area.height * 0.36);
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
        cast.slots.iter().enumerate().zip(cells(area, cast.slots.len(), 44.0))
    {
        let Some(slot) = slot else { continue };
        let (tile, paused) =
            (cell.inset(cell.width * 0.06, cell.width * 0.06), slot.view.state.is_paused());
        canvas.begin("partition", index);
        canvas.rect(
            if paused { "gap gap-rebalance" } else { "tile" },
            slot.tone(),
            tile,
            cell.width * 0.14,
        );
        let reader = slot.holder.filter(|_| !paused).map_or("", |holder| cast.actors[holder].name);
        let (name, reader) =
            (Label::new(slot.label.as_str()).bold().centred(), Label::new(reader).bold().centred());
        let fits = |label: &Label| label.width().max(11.0) + 2.0 <= tile.width;
        if tile.height >= 30.0 && fits(&name) && fits(&reader) {
            canvas.styled_text("label haloed", Tone::Ink, tile.at(0.5, 0.32), name);
            canvas.text(slot.tone(), tile.at(0.5, 0.72), reader);
        } else if fits(&reader) {
            canvas.text(slot.tone(), tile.centre(), reader);
        }
    }
    for (actor, cell) in cast.actors.iter().zip(cells(members, cast.actors.len(), 36.0)) {
        let troubled = actor.status_tone == Tone::Pause;
        canvas.begin("member", actor.member);
        canvas.badge(
            Tone::Member(actor.member),
            cell.centre(),
            cell.width * 0.38,
            actor.name,
            !actor.running,
        );
        if troubled {
            canvas.circle("stroke", Tone::Pause, cell.centre(), cell.width * 0.47);
        }
    }
}

/// The largest squares, up to `largest`, of which `count` fit.
fn cells(area: Area, count: usize, largest: f32) -> impl Iterator<Item = Area> {
    let size = |across: usize| {
        (area.width / across as f32).min(area.height / count.div_ceil(across) as f32).min(largest)
    };
    let across = (1..=count).max_by(|&one, &other| size(one).total_cmp(&size(other))).unwrap_or(1);
    let side = size(across);
    (0..count).map(move |index| {
        Area::new(
            area.x + (index % across) as f32 * side,
            area.y + (index / across) as f32 * side,
            side,
            side,
        )
    })
}
