//! The sequence diagram of a cluster's nodes. Routine traffic folds, once it is no longer news.

use partiscope_sim::cluster::message::{Body, Envelope};
use partiscope_sim::scenario::cluster::{ClusterSetup, Node};
use partiscope_sim::sort;
use partiscope_sim::time::Time;
use partiscope_sim::trace::{EventId, What};

use super::{HEAD, ROW, band, chip, selectable, shaft, stamp};
use crate::draw::canvas::Canvas;
use crate::draw::cluster::card;
use crate::draw::geometry::point;
use crate::draw::{Area, Drawing, Label, Scene, Tone};
use crate::explain::{self, envelope, is_alarming};

/// A routine message keeps a row of its own for so many latencies: one write, from end to end.
const LATENCIES_OF_NEWS: u64 = 25;
/// A shorter run of routine requests between two other rows is not worth one of its own.
const FEWEST_FOLDED: u64 = 4;

pub(super) enum Row<'a> {
    Message { event: EventId, envelope: &'a Envelope, progress: f32, lost: bool },
    Note { event: EventId, text: String },
    Routine(String),
}

/// The latest rows, oldest first, each with its time.
pub(super) fn rows<'a>(scene: &Scene<'a>, most: usize) -> Vec<(Time, Row<'a>)> {
    let side = scene.side;
    let news = scene.at - side.scenario.latency * LATENCIES_OF_NEWS;
    let (mut rows, mut folded, mut until) = (Vec::new(), Vec::new(), scene.at);
    for (id, event) in side.events()[..side.events_until(scene.at)].iter().enumerate().rev() {
        let row = match envelope::of(&event.what) {
            Some((envelope, _)) if envelope.body.api() == "QuorumFetch" => continue,
            Some((envelope, _)) if envelope::is_internal(&side.scenario, envelope) => continue,
            Some((envelope, _)) if is_routine(&envelope.body) && event.at < news => {
                tally(&mut folded, &envelope.body);
                continue;
            }
            Some((envelope, arrives)) => {
                let progress = side.flight_progress(event, scene.at);
                Row::Message { event: id, envelope, progress, lost: arrives.is_none() }
            }
            None if !matches!(event.what, What::Cluster(_)) => continue,
            None => match explain::note(side, id, scene.language) {
                Some(text) => Row::Note { event: id, text },
                None => continue,
            },
        };
        rows.extend(fold(scene, &mut folded, until - event.at).map(|row| (event.at, row)));
        rows.push((event.at, row));
        until = event.at;
        if rows.len() >= most {
            break;
        }
    }
    rows.extend(fold(scene, &mut folded, until).map(|row| (Time::ZERO, row)));
    rows.truncate(most);
    rows.reverse();
    rows
}

/// Each broker is sent every change in the metadata, which its note has told already.
fn is_routine(body: &Body) -> bool {
    body.is_routine() || matches!(body, Body::Observe | Body::Observed(_))
}

fn tally(counts: &mut Vec<(&'static str, u64)>, body: &Body) {
    match counts.iter_mut().find(|(api, _)| *api == body.api()) {
        _ if !body.is_request() => {}
        Some((_, count)) => *count += 1,
        None => counts.push((body.api(), 1)),
    }
}

fn fold<'a>(scene: &Scene, counts: &mut Vec<(&'static str, u64)>, lasts: Time) -> Option<Row<'a>> {
    let mut counts = std::mem::take(counts);
    if counts.iter().map(|&(_, count)| count).sum::<u64>() < FEWEST_FOLDED {
        return None;
    }
    sort::by_key(&mut counts, |&(api, count)| (api != "Produce", std::cmp::Reverse(count)));
    let counts =
        counts.iter().map(|(api, count)| format!("{api} ×{}", crate::text::number(*count)));
    let parts: Vec<_> = counts.chain([scene.language.duration(lasts)]).collect();
    Some(Row::Routine(parts.join(" · ")))
}

/// The node on whose lifeline a note stands. What the controllers decide has none.
pub(super) fn subject(what: &What) -> Option<Node> {
    if let What::Cluster(event) = what { explain::cluster::node(event) } else { None }
}

pub(super) fn arrow_words(scene: &Scene, envelope: &Envelope) -> String {
    let gist = envelope::gist(envelope, scene.language);
    let name = envelope::label(envelope);
    gist.map_or(name.to_owned(), |gist| format!("{name} · {gist}"))
}

/// Producers, then brokers, then controllers, so that most arrows are short.
pub(super) fn participants(scene: &Scene) -> Vec<Node> {
    let mut nodes = scene.side.chronicle.get().map(|it| it.speakers.clone()).unwrap_or_default();
    if nodes.is_empty() {
        nodes.push(Node::Broker(0));
    }
    sort::by_key(&mut nodes, |&node| (!matches!(node, Node::Producer(_)), node));
    nodes
}

pub fn draw(scene: &Scene, frame: Area, selected: Option<EventId>) -> Drawing {
    let (side, mut canvas) = (scene.side, Canvas::default());
    let Some(setup) = side.scenario.cluster.get() else { return Drawing::default() };
    let (mut body, nodes) = (frame, participants(scene));
    let head = body.cut_top(HEAD);
    let left = stamp(side.duration()).width() + 5.0;
    let lines = Area { x: left, width: frame.width - left, ..frame };
    let x = |node| {
        let place = nodes.iter().position(|&known| known == node).unwrap_or(0);
        lines.column(place, nodes.len()).centre().x
    };
    for (index, &node) in nodes.iter().enumerate() {
        canvas.begin("lifeline", index);
        let column = lines.column(index, nodes.len());
        lifeline(&mut canvas, setup, node, column, head.centre().y - 2.0);
    }
    let mut last_stamp = String::new();
    for (index, (at, row)) in rows(scene, (body.height / ROW) as usize).into_iter().enumerate() {
        let area = body.cut_top(ROW);
        canvas.begin("row", index);
        // Words are centred on what they are about, as far as the frame allows.
        let centre = |x: f32, width: f32| x.max(left + width / 2.0).min(area.right() - width / 2.0);
        let event = match row {
            Row::Routine(words) => {
                band(&mut canvas, words, area);
                continue;
            }
            Row::Message { event, envelope, progress, lost } => {
                let tone = if lost { Tone::Pause } else { card::message_tone(envelope) };
                let ends = [envelope.from, envelope.to].map(|it| point(x(it), area.bottom() - 5.0));
                shaft(&mut canvas, tone, ends, envelope.body.is_request(), (progress, lost));
                let label = Label::new(arrow_words(scene, envelope)).mono().fit(lines.width);
                let middle = ends[0].towards(ends[1], 0.5);
                let at = point(centre(middle.x, label.width()), middle.y - 9.0);
                canvas.styled_text("label haloed", tone, at, label.centred());
                event
            }
            Row::Note { event, text } => {
                let what = &side.events()[event].what;
                let node = subject(what).filter(|node| nodes.contains(node));
                let tone = node.map_or(Tone::Accent, card::tone);
                let tone = if is_alarming(what) { Tone::Pause } else { tone };
                let label = Label::new(text).fit(lines.width - 13.0);
                let width = label.width() + 12.0;
                chip(
                    &mut canvas,
                    tone,
                    label,
                    area,
                    centre(node.map_or(area.right(), x), width) - width / 2.0,
                );
                event
            }
        };
        selectable(&mut canvas, scene, (at, event), area, selected, &mut last_stamp);
    }
    canvas.finish(scene.language.say("panel.messages"))
}

fn lifeline(canvas: &mut Canvas, setup: &ClusterSetup, node: Node, column: Area, y: f32) {
    let (centre, tone) = (point(column.centre().x, y), card::tone(node));
    canvas.line("lifeline", Tone::Soft, &[centre, column.at(0.5, 1.0)]);
    let names = [setup.node_name(node), card::initials(setup, node)];
    let mut names = names.into_iter().map(|name| Label::new(name).bold().centred());
    let Some(name) = names.find(|name| name.width() + 11.0 <= column.width) else {
        return canvas.circle("disc", tone, centre, (column.width * 0.4).min(7.0));
    };
    let width = (name.width() + 10.0).max(column.width.min(22.0) - 1.0);
    canvas.rect("solid", tone, Area::around(centre, width, 21.0), 10.5);
    canvas.styled_text("label-inverse", tone, centre, name);
}
