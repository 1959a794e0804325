//! Many brokers or partitions: a small card for each broker, with its replicas counted by role.

use partiscope_sim::scenario::cluster::{BrokerIndex, Node};

use super::cast::{Cast, Role};
use crate::draw::canvas::Canvas;
use crate::draw::cluster::card::{self, put_left};
use crate::draw::{Area, Label, Tone};

/// The shape of a card that suits its words.
const ASPECT: f32 = 2.6;
const LINE: f32 = 15.0;
const ROLES: [Role; 3] = [Role::Leader, Role::InSync, Role::OutOfSync];

pub(super) fn draw(canvas: &mut Canvas, cast: &Cast, area: Area) {
    let count = cast.setup.all_brokers;
    let across = (count as f32 * area.width / area.height.max(1.0) / ASPECT).sqrt().round();
    let across = (across as usize).clamp(1, count);
    let tallies = tallies(cast);
    let most = tallies.iter().map(|tally| tally.iter().sum()).max().unwrap_or(0).max(1);
    for (broker, tally) in tallies.into_iter().enumerate() {
        let cell =
            area.row(broker / across, count.div_ceil(across)).column(broker % across, across);
        let cell = cell.inset(2.0, 2.0).at_most(cell.width, 80.0);
        canvas.begin("broker", broker);
        let mut inside = words(canvas, cast, broker, cell);
        let unit = inside.width / most as f32;
        for (role, replicas) in ROLES.into_iter().zip(tally).filter(|&(_, replicas)| replicas > 0) {
            let (class, _, tone) = role.look(broker);
            canvas.rect(class, tone, inside.cut_left(unit * replicas as f32), 1.5);
        }
    }
}

/// For each broker, how many of its replicas have each of [`ROLES`].
fn tallies(cast: &Cast) -> Vec<[usize; 3]> {
    let mut tallies = vec![[0; 3]; cast.setup.all_brokers];
    for state in cast.view.partitions.iter().map(|view| &view.state) {
        for &broker in &state.replicas {
            let follows = usize::from(state.leader != Some(broker));
            tallies[broker][if state.isr.contains(&broker) { follows } else { 2 }] += 1;
        }
    }
    tallies
}

/// Draws a card with as many words as fit, and gives the room for its bar.
fn words(canvas: &mut Canvas, cast: &Cast, broker: BrokerIndex, cell: Area) -> Area {
    let node = Node::Broker(broker);
    let (status, status_tone) = cast.status(broker);
    let tone = if status_tone == Tone::Pause { status_tone } else { card::tone(node) };
    card::ground(canvas, cell, tone, cast.node(node).life.is_up(), cast.is_focused(node));
    let mut inside = cell.inset((cell.width * 0.07).min(8.0), (cell.height * 0.1).min(7.0));
    if inside.height >= LINE + 4.0 {
        let mut line = inside.cut_top(LINE);
        let name = Label::new(cast.setup.node_name(node)).bold();
        let short = Label::new(card::initials(cast.setup, node)).bold();
        let name = if name.width() <= line.width { name } else { short };
        put_left(canvas, &mut line, tone, name);
        let mut line = if inside.height >= LINE + 6.0 { inside.cut_top(LINE) } else { line };
        let (words, tone) =
            if status.is_empty() { (cast.load(broker), Tone::Soft) } else { (status, status_tone) };
        let label = Label::new(words).fit(line.width);
        if line.width >= 40.0 {
            put_left(canvas, &mut line, tone, label);
        }
    }
    inside.at_most(inside.width, 14.0)
}
