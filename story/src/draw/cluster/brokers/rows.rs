//! A card for each broker: who it is and how it fares, above the logs of its replicas.

use partiscope_sim::cluster::view::{Life, ReplicasView};
use partiscope_sim::scenario::cluster::{BrokerIndex, Node};

use super::cast::{Cast, Role};
use super::floor::Floor;
use crate::draw::canvas::Canvas;
use crate::draw::cluster::card::{self, put_left};
use crate::draw::cluster::strip::{self, Scale};
use crate::draw::geometry::point;
use crate::draw::{Area, Label, Tone};
use crate::within::Within;

const PADDING: f32 = 8.0;
const MARK: f32 = 15.0;
/// A narrower column has room only for each replica's mark.
const NARROWEST_STRIP: f32 = 42.0;
/// A narrower strip shows its whole log, and not its newest records.
const NARROWEST_NUMBERED: f32 = 130.0;

pub(super) fn draw(canvas: &mut Canvas, cast: &Cast, floor: &Floor) {
    if floor.heading.height > 0.0 {
        canvas.begin("heading", 0);
        heading(canvas, cast, floor.heading.inset(PADDING, 0.0));
    }
    for broker in 0..cast.setup.all_brokers {
        let Some(area) = floor.broker(broker) else { continue };
        let node = Node::Broker(broker);
        canvas.begin("broker", broker);
        let (life, focused) = (cast.node(node).life, cast.is_focused(node));
        let tone = if life == Life::Absent { Tone::Soft } else { card::tone(node) };
        card::ground(canvas, area, tone, life.is_up(), focused);
        let mut inside = area.inset(PADDING, (area.height * 0.13 - 3.0).within(1.5, 9.0));
        header(canvas, cast, broker, inside.cut_top((inside.height * 0.52).min(32.0)));
        let logs = inside.inset(0.0, 1.5).at_most(inside.width, 30.0);
        match cast.sole_partition() {
            Some(view) => log(canvas, cast, (view, broker), logs, &newest(view, logs)),
            None => replicas(canvas, cast, broker, logs),
        }
    }
}

/// A scale on which records are wide enough for their offsets.
fn newest(view: &ReplicasView, strip: Area) -> Scale {
    Scale::of(view, strip.width, (strip.width / 17.0).within(18.0, 32.0))
}

/// Names each column or, above a single partition, its high watermark.
fn heading(canvas: &mut Canvas, cast: &Cast, mut line: Area) {
    let (side, y) = (cast.scene.side, line.y + 7.0);
    if let Some(view) = cast.sole_partition() {
        let committed = view.foremost().map_or(0, |it| it.log.high_watermark);
        let x = newest(view, line).x(line, committed);
        let tip = point(x, line.bottom());
        canvas.line("solid", Tone::Ink, &[tip, tip.shifted(-4.5, -8.0), tip.shifted(4.5, -8.0)]);
        let label = Label::new(cast.count("watermark", committed)).bold();
        let fits = label.width() + 8.0 <= (x - line.x).max(line.right() - x);
        let label = if fits { label } else { Label::new(format!("HW {committed}")).bold() };
        let name = Label::new(side.scenario.partition_name(view.partition)).bold();
        if x - line.x >= label.width() + 8.0 {
            line.width = x - line.x - label.width() - 16.0;
            canvas.text(Tone::Ink, point(x - 8.0, y), label.ending());
            put_left(canvas, &mut Area { y: y - 7.0, height: 14.0, ..line }, Tone::Soft, name);
        } else {
            canvas.text(Tone::Ink, point(x + 8.0, y), label.fit(line.right() - x - 8.0));
        }
        return;
    }
    let partitions = cast.chronicle.partitions();
    let count = partitions.len();
    for (index, partition) in partitions.enumerate() {
        let (column, name) = (line.column(index, count), side.partition_label(partition));
        let tone = if cast.scene.focuses_on(&name) { Tone::Accent } else { Tone::Soft };
        let mut names = [name, partition.number.to_string()].map(|it| Label::new(it).bold());
        if let Some(label) = names.iter_mut().find(|label| label.width() + 1.0 <= column.width) {
            canvas.text(tone, point(column.x, y), label.clone());
        }
    }
}

/// What does not fit is left out, the least important first.
fn header(canvas: &mut Canvas, cast: &Cast, broker: BrokerIndex, mut line: Area) {
    let node = Node::Broker(broker);
    let (tone, is_up) = (card::tone(node), cast.node(node).life.is_up());
    let radius = (line.height / 2.0 - 1.0).within(7.0, 12.5);
    let centre = line.cut_left(2.0 * radius + 6.0).at(0.0, 0.5).shifted(radius, 0.0);
    let session = cast.view.brokers[broker].session_left;
    let session = session.map(|left| [left, cast.setup.config.session_timeout]);
    card::ring(canvas, Tone::Ink, centre, radius, session);
    let numbered = radius >= 11.0;
    let initials = if numbered { card::initials(cast.setup, node) } else { String::new() };
    canvas.badge(tone, centre, radius - 3.0, initials, !is_up);

    let (status, status_tone) = cast.status(broker);
    let status = Label::new(status).bold();
    let name = Label::new(cast.setup.node_name(node)).size(12.0).bold();
    let mut details = Vec::new();
    if let Some(view) = cast.sole_partition() {
        if let Some(role) = cast.role(view, broker) {
            role_chip(canvas, cast, (role, broker), &mut line, name.width() + 7.0);
        }
        details.extend(view.on(broker).map(|it| cast.count("log-end", it.log.end())));
    } else if cast.node(node).life != Life::Absent {
        details.push(cast.load(broker));
    }
    details.extend(cast.setup.racks.get(broker).cloned());
    if !numbered || name.width() + status.width() + 7.0 <= line.width {
        put_left(canvas, &mut line, Tone::Ink, name);
    }
    let status = status.fit(line.width);
    put_left(canvas, &mut line, status_tone, status);
    for detail in details {
        put_left(canvas, &mut line, Tone::Soft, Label::new(detail));
    }
}

/// Takes the right end of `line`, and leaves at least `spared` of it.
fn role_chip(
    canvas: &mut Canvas,
    cast: &Cast,
    (role, broker): (Role, BrokerIndex),
    line: &mut Area,
    spared: f32,
) {
    let (class, ink, tone) = role.look(broker);
    let timer = if matches!(role, Role::Lagging(_)) { 15.0 } else { 0.0 };
    let label = Label::new(cast.role_words(role)).bold().fit(line.width - spared - timer - 18.0);
    let width = label.width() + timer + 14.0;
    let mut chip = line.cut_right(width).at_most(width, 19.0);
    line.cut_right(4.0);
    canvas.rect(class, tone, chip, chip.height / 2.0);
    if let Role::Lagging(left) = role {
        let centre = chip.cut_left(timer).at(0.7, 0.5);
        card::ring(canvas, tone, centre, 4.5, Some([left, cast.setup.config.replica_lag]));
    }
    canvas.styled_text(ink, tone, chip.centre(), label.centred());
}

fn log(
    canvas: &mut Canvas,
    cast: &Cast,
    of: (&ReplicasView, BrokerIndex),
    area: Area,
    scale: &Scale,
) {
    let (view, broker) = of;
    if let Some(replica) = view.on(broker) {
        strip::draw(canvas, cast.chronicle, (view, replica), scale, area);
    }
}

fn replicas(canvas: &mut Canvas, cast: &Cast, broker: BrokerIndex, area: Area) {
    let count = cast.chronicle.partitions().len();
    for (index, partition) in cast.chronicle.partitions().enumerate() {
        let Some(view) = cast.view.partitions.iter().find(|it| it.partition == partition) else {
            continue;
        };
        let Some(role) = cast.role(view, broker) else { continue };
        canvas.begin("replica", broker * count + index);
        let mut cell = area.column(index, count);
        let has_strip = cell.width >= NARROWEST_STRIP;
        cell.cut_right((cell.width * 0.1).within(2.0, 10.0));
        let mark = if has_strip { cell.cut_left(MARK) } else { cell };
        let (class, ink, tone) = role.look(broker);
        canvas.rect(class, tone, mark, 3.0);
        let letter = Label::new(cast.say(&format!("mark.{}", role.name()))).bold().centred();
        if mark.height >= 11.0 {
            canvas.styled_text(ink, tone, mark.centre(), letter);
        }
        if has_strip {
            cell.cut_left(3.0);
            let strip = cell.inset(0.0, cell.height * 0.12);
            let scale = if strip.width >= NARROWEST_NUMBERED {
                newest(view, strip)
            } else {
                Scale::whole(view, strip.width, 8.0)
            };
            log(canvas, cast, (view, broker), strip, &scale);
        }
    }
}
