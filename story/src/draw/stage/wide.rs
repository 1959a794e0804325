//! Three columns: the topic, the group and the broker.

use partiscope_sim::trace::GroupState;

use super::cast::{Actor, Cast, Slot};
use super::{log_strip, props};
use crate::draw::canvas::Canvas;
use crate::draw::geometry::{Bend, point};
use crate::draw::{Area, Label, Tone};
use crate::text::number;

const HEADINGS: f32 = 22.0;
const CARD: f32 = 100.0;

pub(super) fn fits(cast: &Cast, area: Area) -> bool {
    let rows = area.height - HEADINGS;
    area.width >= 570.0
        && rows >= 50.0 * cast.actors.len() as f32
        && rows >= 30.0 * cast.slots.len() as f32
}

pub(super) fn draw(canvas: &mut Canvas, cast: &Cast, area: Area) {
    let tallest =
        ((CARD + 40.0) * cast.actors.len().max(cast.slots.len()) as f32).max(200.0) + HEADINGS;
    let mut area = area.at_most(1_060.0, tallest);
    let (headings, spare) = (area.cut_top(HEADINGS), area.width - 570.0);
    let topic = area.cut_left(134.0 + spare * 0.33);
    area.cut_left(34.0 + spare * 0.2);
    let group = area.cut_left(148.0 + spare * 0.17);
    let broker = area.cut_right(146.0 + spare * 0.08);
    let wires = area;

    let card = |column: Area, index, of| {
        let row = column.row(index, of);
        row.at_most(column.width, (row.height - (row.height * 0.16 - 4.0).max(5.0)).min(CARD))
    };
    let actor_card = |member| card(group, cast.place(member), cast.actors.len());
    head(canvas, cast, headings.y + 7.0, [topic, group, broker]);
    for (index, slot) in cast.slots.iter().enumerate() {
        let Some(slot) = slot else { continue };
        let area = card(topic, index, cast.slots.len());
        canvas.begin("partition", index);
        for &holder in &slot.holders {
            let bend = Bend::across(area.at(1.0, 0.5), actor_card(holder).at(0.0, 0.5));
            props::link(canvas, cast, slot, holder, bend);
        }
        partition(canvas, cast, slot, area);
    }
    let ends = |actor: &Actor| {
        let from = actor_card(actor.member).at(1.0, 0.5);
        [from, point(broker.x, from.y)]
    };
    for actor in &cast.actors {
        let room = wires.row(cast.place(actor.member), cast.actors.len()).inset(3.0, 1.0);
        props::wire(canvas, actor, ends(actor)[0], ends(actor)[1]);
        props::flight(canvas, cast, actor, ends(actor), room);
        member(canvas, cast, actor, actor_card(actor.member));
    }
    let top = card(group, 0, cast.actors.len()).y.min(card(topic, 0, cast.slots.len().max(1)).y);
    coordinator(canvas, cast, broker.inset(0.0, (top - broker.y).min(20.0)));
}

fn head(canvas: &mut Canvas, cast: &Cast, y: f32, columns: [Area; 3]) {
    let (side, language) = (cast.scene.side, cast.scene.language);
    let scenario = &side.run.scenario;
    let topic = match side.partitions.first().filter(|_| side.has_one_topic()) {
        Some(first) => {
            language.fill("stage.topic", &[("name", &scenario.topics[first.topic].name)])
        }
        None => language.say("stage.topics"),
    };
    let group = language.fill("stage.group", &[("name", &scenario.groups[side.group].name)]);
    canvas.begin("headings", 0);
    for (text, column) in [topic, group, language.say("stage.broker")].into_iter().zip(columns) {
        canvas.text(Tone::Soft, point(column.x, y), Label::new(text).bold().fit(column.width));
    }
}

fn partition(canvas: &mut Canvas, cast: &Cast, slot: &Slot, area: Area) {
    props::highlight(canvas, slot.focused, area, 9.0);
    canvas.rect(
        if slot.view.state.is_paused() { "tile vacant" } else { "card" },
        slot.tone(),
        area,
        9.0,
    );
    let mut inside = area.inset(10.0, (area.height * 0.06).min(8.0));
    let lines = if area.height >= 52.0 {
        3.0
    } else if area.height >= 33.0 {
        2.0
    } else {
        1.0
    };
    let line = inside.height / lines;
    let title = inside.cut_top(line);
    let name = Label::new(slot.label.as_str()).size(13.0).bold().fit(title.width * 0.6);
    let status =
        Label::new(cast.slot_status(slot)).bold().ending().fit(title.width - name.width() - 6.0);
    canvas.text(Tone::Ink, title.at(0.0, 0.5), name);
    canvas.text(slot.tone(), title.at(1.0, 0.5), status);
    if lines >= 2.0 {
        log_strip::draw(
            canvas,
            cast,
            slot,
            inside.cut_top(line).at_most(title.width + 3.0, (line - 5.0).min(20.0)),
        );
    }
    if lines >= 3.0 {
        let language = cast.scene.language;
        let (committed, lag) = match slot.view.committed {
            Some(committed) => (
                language.fill("stage.committed", &[("n", &number(committed))]),
                language.count("stage.lag", slot.view.log_end - committed),
            ),
            None => (language.say("stage.no-commit"), String::new()),
        };
        let (committed, lag) = (Label::new(committed), Label::new(lag).bold().ending());
        if committed.width() + lag.width() + 4.0 <= inside.width {
            canvas.text(Tone::Soft, inside.at(0.0, 0.5), committed);
        }
        canvas.text(Tone::Ink, inside.at(1.0, 0.5), lag.fit(inside.width));
    }
}

fn member(canvas: &mut Canvas, cast: &Cast, actor: &Actor, area: Area) {
    canvas.begin("member", actor.member);
    props::highlight(canvas, actor.focused, area, 10.0);
    canvas.rect(
        if actor.in_group { "tile" } else { "tile vacant" },
        Tone::Member(actor.member),
        area,
        10.0,
    );
    let mut inside = area.inset(7.0, 4.0);
    let status = Label::new(actor.status.as_str()).bold();
    let second_line = if area.height >= 58.0 {
        let foot = inside.cut_bottom(inside.height * 0.3).inset(3.0, 0.0);
        canvas.text(actor.status_tone, foot.at(0.0, 0.45), status.fit(foot.width));
        (Tone::Soft, Label::new(actor.detail.as_str()))
    } else {
        let detail =
            if actor.detail.is_empty() { String::new() } else { format!(" · {}", actor.detail) };
        (actor.status_tone, Label { text: status.text + &detail, ..status })
    };
    let radius = (inside.height / 2.0).min(inside.width * 0.155).min(26.0);
    props::avatar(
        canvas,
        actor,
        inside.cut_left(2.0 * radius + 5.0).at(0.0, 0.5).shifted(radius, 0.0),
        radius,
    );
    let name = Label::new(cast.scene.language.fill("stage.consumer", &[("name", actor.name)]))
        .size(13.0)
        .bold();
    let name = if name.width() <= inside.width {
        name
    } else {
        Label { text: actor.name.to_owned(), ..name }
    };
    canvas.text(Tone::Ink, inside.at(0.0, 0.5).shifted(0.0, -8.0), name.fit(inside.width));
    canvas.text(
        second_line.0,
        inside.at(0.0, 0.5).shifted(0.0, 9.0),
        second_line.1.fit(inside.width + 4.0),
    );
}

fn coordinator(canvas: &mut Canvas, cast: &Cast, area: Area) {
    use GroupState::{Assigning, CompletingRebalance, PreparingRebalance, Reconciling, Stable};
    let (group, language) = (cast.group(), cast.scene.language);
    canvas.begin("coordinator", 0);
    props::highlight(canvas, cast.scene.focuses_on("coordinator"), area, 10.0);
    canvas.rect("broker", Tone::Accent, area, 10.0);
    let mut inside = area.inset(6.0, 8.0);
    let line = |canvas: &mut Canvas, inside: &mut Area, height, tone, label: Label| {
        let row = inside.cut_top(height).inset(5.0, 0.0);
        canvas.text(tone, row.at(0.0, 0.5), label.fit(row.width));
    };
    line(
        canvas,
        &mut inside,
        20.0,
        Tone::Ink,
        Label::new(cast.say("stage.coordinator")).size(14.0).bold(),
    );
    let (counter, first, second) = match group.target {
        None => ("stage.generation", PreparingRebalance, CompletingRebalance),
        Some(_) => ("stage.epoch", Assigning, Reconciling),
    };
    let generation = Label::new(language.count(counter, group.generation as u64));
    line(canvas, &mut inside, 16.0, Tone::Soft, generation);
    line(
        canvas,
        &mut inside,
        15.0,
        Tone::Soft,
        Label::new(group.assignor_name().unwrap_or("")).mono(),
    );
    inside.cut_top(7.0);

    let resting = if group.state == GroupState::Empty { GroupState::Empty } else { Stable };
    let states =
        if inside.height >= 140.0 { &[resting, first, second][..] } else { &[group.state] };
    for &state in states {
        let row = inside.cut_top(26.0).inset(0.0, 2.0);
        if state == group.state {
            props::state_pill(canvas, state, row);
        } else {
            canvas.text(Tone::Soft, row.centre(), Label::new(state.name()).centred());
        }
    }
    if inside.height < 52.0 {
        return;
    }
    let rule = inside.cut_top(10.0).inset(5.0, 0.0);
    canvas.line("lifeline", Tone::Soft, &[rule.at(0.0, 0.7), rule.at(1.0, 0.7)]);
    let (awaited, seated) =
        (group.seats.iter().filter(|seat| seat.awaited).count() as u64, group.seats.len() as u64);
    let roll = match awaited {
        0 => language.count("count.members", seated),
        _ => language.fill(
            if group.target.is_some() { "stage.reconciling" } else { "stage.waiting" },
            &[("n", &number(awaited)), ("all", &number(seated))],
        ),
    };
    line(canvas, &mut inside, 19.0, Tone::Ink, Label::new(roll).bold());
    props::seats(canvas, cast, inside.inset(3.0, 0.0));
}
