//! A node's colour, disc and condition, which every panel of a cluster shows alike.

use partiscope_sim::cluster::message::Envelope;
use partiscope_sim::cluster::view::{Life, NodeView};
use partiscope_sim::scenario::cluster::{ClusterSetup, Node, NodeFault, Part};
use partiscope_sim::time::Time;

use crate::draw::canvas::Canvas;
use crate::draw::geometry::arc;
use crate::draw::{Area, Label, Point, Tone};
use crate::text::Language;

pub fn tone(node: Node) -> Tone {
    match node {
        Node::Broker(broker) => Tone::Broker(broker),
        Node::Controller(_) => Tone::Accent,
        Node::Producer(_) => Tone::Ink,
    }
}

/// A request and its answer have the colour of whoever asks.
pub fn message_tone(envelope: &Envelope) -> Tone {
    match envelope.body.error() {
        Some(_) => Tone::Pause,
        None if envelope.body.is_request() => tone(envelope.from),
        None => tone(envelope.to),
    }
}

/// "2" for a broker, "C2" for a controller, and a producer's first letter.
pub fn initials(setup: &ClusterSetup, node: Node) -> String {
    match node {
        Node::Broker(index) => (index + 1).to_string(),
        Node::Controller(index) => format!("C{}", index + 1),
        Node::Producer(index) => setup.producers[index].name.chars().take(1).collect(),
    }
}

/// What keeps a node from its work, if anything does.
pub fn ailment(node: &NodeView, language: &Language) -> Option<(String, Tone)> {
    let (key, tone) = match (node.life, node.faults.last()) {
        (Life::Absent, _) => ("absent", Tone::Soft),
        (Life::Crashed, _) => ("crashed", Tone::Pause),
        (Life::Stopped, _) => ("stopped", Tone::Soft),
        (Life::Stopping, _) => ("stopping", Tone::Ink),
        (Life::Running, None) => return None,
        (Life::Running, Some(NodeFault::Freeze)) => ("frozen", Tone::Pause),
        (Life::Running, Some(NodeFault::Isolate(_))) => ("isolated", Tone::Pause),
        (Life::Running, Some(NodeFault::Slow(Part::Disk, _))) => ("slow-disk", Tone::Ink),
        (Life::Running, Some(NodeFault::Slow(Part::Fetcher, _))) => ("slow-fetcher", Tone::Ink),
        (Life::Running, Some(NodeFault::Slow(Part::Network, _))) => ("slow-network", Tone::Ink),
    };
    Some((language.say(&format!("brokers.node.{key}")), tone))
}

/// A card's ground, with a halo if the step is about it. A node that is down leaves an outline.
pub fn ground(canvas: &mut Canvas, area: Area, tone: Tone, is_up: bool, focused: bool) {
    let radius = (area.height / 4.0).min(9.0);
    if focused {
        canvas.rect("halo", Tone::Accent, area.inset(-2.5, -2.5), radius + 2.5);
    }
    canvas.rect(if is_up { "broker" } else { "tile vacant" }, tone, area, radius);
}

/// A timeout as a ring that drains.
pub fn ring(canvas: &mut Canvas, tone: Tone, centre: Point, radius: f32, left: Option<[Time; 2]>) {
    canvas.circle("timer-track", Tone::Soft, centre, radius);
    let share = left.map(|[left, whole]| (left.secs() / whole.secs()) as f32);
    if let Some(share) = share.filter(|&share| share > 0.002) {
        canvas.path("timer", tone, arc(centre, radius, share.min(1.0)));
    }
}

/// Writes a label at the left of `line` and takes its room, or does neither if it does not fit.
pub fn put_left(canvas: &mut Canvas, line: &mut Area, tone: Tone, label: Label) {
    if !label.text.is_empty() && label.width() <= line.width {
        canvas.text(tone, line.cut_left(label.width() + 7.0).at(0.0, 0.5), label);
    }
}
