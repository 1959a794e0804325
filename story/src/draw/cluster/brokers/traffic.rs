//! The wires between the cards, and the messages on them.

use partiscope_sim::cluster::message::{Body, Envelope};
use partiscope_sim::scenario::cluster::{BrokerIndex, Node, NodeFault};
use partiscope_sim::sort;

use super::cast::Cast;
use super::floor::{Floor, Route};
use super::outsiders::Part;
use crate::draw::canvas::Canvas;
use crate::draw::cluster::card;
use crate::draw::geometry::point;
use crate::draw::stage::wrap;
use crate::draw::{Area, Label, Point, Tone};
use crate::explain::envelope;

const PILL_LINE: f32 = 13.0;
const MOST_FLIGHTS: usize = 12;

/// Who talks to whom. A wire is dotted while nothing gets through.
pub(super) fn wires(canvas: &mut Canvas, cast: &Cast, floor: &Floor) {
    canvas.begin("wires", 0);
    let mut wire = |route: Option<Route>, is_live| {
        let (class, tone) =
            if is_live { ("wire", Tone::Soft) } else { ("stroke dotted", Tone::Pause) };
        route.into_iter().for_each(|route| canvas.path(class, tone, route.path()));
    };
    for (broker, view) in cast.view.brokers.iter().enumerate() {
        if view.session_left.is_some() && !view.is_heard {
            wire(floor.to_broker(Part::Controller, broker), false);
        }
    }
    for (index, producer) in cast.view.producers.iter().enumerate() {
        for leader in sort::distinct(producer.queues.iter().filter_map(|it| it.leader).collect()) {
            let is_live = hears(cast, leader, Node::Producer(index));
            wire(floor.to_broker(Part::Producer(index), leader), is_live);
        }
    }
    let Some(view) = cast.sole_partition() else { return };
    let Some(leader) = view.state.leader else { return };
    wire(floor.to_broker(Part::Group, leader), view.health.condition.is_served());
    for &follower in view.state.replicas.iter().filter(|&&broker| broker != leader) {
        let (from, to) = (Node::Broker(follower), Node::Broker(leader));
        if cast.node(from).life.is_up() {
            let is_live = hears(cast, leader, from) && hears(cast, follower, to);
            wire(floor.between(from, to).map(|(route, _)| route), is_live);
        }
    }
}

fn hears(cast: &Cast, broker: BrokerIndex, peer: Node) -> bool {
    let node = cast.node(Node::Broker(broker));
    let deafens = |fault: &NodeFault| match fault {
        NodeFault::Freeze => true,
        NodeFault::Isolate(peers) => peers.includes(peer),
        NodeFault::Slow(..) => false,
    };
    node.life.is_up() && !node.faults.iter().any(deafens)
}

/// Each message is an arrowhead on its wire. As many as have room show their names in the gutter.
pub(super) fn flights(canvas: &mut Canvas, cast: &Cast, floor: &Floor) {
    let (side, at) = (cast.scene.side, cast.scene.at);
    let flying = side.events_around(at, at).iter().filter_map(|event| {
        let (envelope, arrives) = envelope::of(&event.what)?;
        let progress = side.flight_progress(event, at);
        let is_shown = progress < 1.0
            && !matches!(envelope.body, Body::Quorum { .. })
            && !envelope::is_internal(&side.scenario, envelope);
        is_shown.then_some((envelope, progress, arrives.is_none()))
    });
    let mut flying: Vec<_> = flying.collect();
    // A step catches its own message half-way.
    sort::by_key(&mut flying, |&(envelope, progress, _)| {
        (envelope.body.is_routine(), ((progress - 0.5).abs() * 1_000.0) as u32)
    });
    flying.truncate(MOST_FLIGHTS);
    let mut pills = Vec::new();
    for (index, &(envelope, progress, lost)) in flying.iter().enumerate() {
        let tone = if lost { Tone::Pause } else { card::message_tone(envelope) };
        let progress = if lost { progress.min(0.5) } else { progress };
        let mut wanted = floor.gutter.centre();
        if let Some((route, backwards)) = floor.between(envelope.from, envelope.to) {
            let on_route = |share: f32| route.at(if backwards { 1.0 - share } else { share });
            canvas.begin("route", index);
            canvas.path("stroke", tone, route.path());
            // Beside the brokers, the pill covers its own place on the wire.
            let ahead = if floor.is_wide { 1.0 } else { progress.max(0.01) };
            arrowhead(canvas, tone, on_route(ahead - 0.01), on_route(ahead));
            wanted = on_route(progress);
        }
        let lines = words(cast, floor, envelope, lost);
        let pill = pill_area(&lines, wanted, floor.gutter);
        if !pills.iter().any(|(other, ..): &(Area, _, _, _)| other.overlaps(pill)) {
            pills.push((pill, lines, tone, envelope.body.is_request()));
        }
    }
    for (index, (pill, lines, tone, is_request)) in pills.into_iter().enumerate() {
        canvas.begin("flight", index);
        let (body, ink) =
            if is_request { ("solid", "label-inverse") } else { ("outline", "label") };
        canvas.rect(body, tone, pill, 9.0);
        let (count, inside) = (lines.len(), pill.inset(0.0, 2.5));
        for (index, line) in lines.into_iter().enumerate() {
            canvas.styled_text(ink, tone, inside.row(index, count).centre(), line.centred());
        }
    }
}

fn words(cast: &Cast, floor: &Floor, envelope: &Envelope, lost: bool) -> Vec<Label> {
    let (language, width) = (cast.scene.language, floor.gutter.width - 14.0);
    let gist = if lost { Some(language.say("gist.lost")) } else { None };
    let gist = gist.or_else(|| envelope::gist(envelope, language));
    let name = envelope::label(envelope);
    if !floor.is_wide {
        let text = gist.map_or(name.to_owned(), |gist| format!("{name} · {gist}"));
        return vec![Label::new(text).mono().fit(width)];
    }
    let mut lines = wrap(name, width);
    let parts = gist.iter().flat_map(|gist| gist.split(" · "));
    lines.extend(parts.map(|part| Label::new(part).fit(width)));
    lines
}

/// As near to `wanted` as the gutter allows.
fn pill_area(lines: &[Label], wanted: Point, gutter: Area) -> Area {
    let width = lines.iter().map(Label::width).fold(0.0, f32::max) + 12.0;
    let height = lines.len() as f32 * PILL_LINE + 5.0;
    let centres = gutter.inset(width / 2.0, height / 2.0);
    let centre = point(
        wanted.x.max(centres.x).min(centres.right()),
        wanted.y.max(centres.y).min(centres.bottom()),
    );
    Area::around(centre, width, height)
}

fn arrowhead(canvas: &mut Canvas, tone: Tone, from: Point, tip: Point) {
    let (across, down) = (tip.x - from.x, tip.y - from.y);
    let length = (across * across + down * down).sqrt().max(0.001);
    let (across, down) = (across / length, down / length);
    let base = tip.shifted(-across * 9.0, -down * 9.0);
    let corners =
        [tip, base.shifted(down * 4.5, -across * 4.5), base.shifted(-down * 4.5, across * 4.5)];
    canvas.line("solid", tone, &corners);
}
