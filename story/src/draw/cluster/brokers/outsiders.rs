//! Those who deal with the brokers: producers, the group and the active controller.

use partiscope_sim::cluster::view::QuorumRole;
use partiscope_sim::scenario::cluster::{Node, ProducerIndex};

use super::cast::Cast;
use crate::draw::canvas::Canvas;
use crate::draw::cluster::card;
use crate::draw::{Area, Label, Tone};
use crate::explain::envelope;

const MOST_PRODUCERS: usize = 2;
const LINE: f32 = 13.5;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Producer(ProducerIndex),
    Group,
    Controller,
}

impl From<Node> for Part {
    fn from(node: Node) -> Self {
        if let Node::Producer(index) = node { Self::Producer(index) } else { Self::Controller }
    }
}

pub(super) struct Outsider {
    pub part: Part,
    title: String,
    tone: Tone,
    is_up: bool,
    focused: bool,
    /// The most important first.
    lines: Vec<(String, Tone)>,
}

pub(super) fn all(cast: &Cast) -> Vec<Outsider> {
    let producers = 0..cast.setup.producers.len().min(MOST_PRODUCERS);
    let producers = producers.filter_map(|index| producer(cast, index));
    producers.chain(group(cast)).chain([controller(cast)]).collect()
}

fn producer(cast: &Cast, index: ProducerIndex) -> Option<Outsider> {
    let (own, node) = (&cast.setup.producers[index], Node::Producer(index));
    let figures = &cast.snapshot.summary.cluster.get()?.producers[index];
    let batches = cast.view.producers[index].queues.iter().flat_map(|queue| &queue.batches);
    let waiting = batches.map(|batch| batch.records).sum();
    let counts = [
        ("lost", figures.acknowledged_lost, Tone::Pause),
        ("failed", figures.failed, Tone::Pause),
        ("acknowledged", figures.acknowledged, Tone::Ink),
        ("invisible", figures.invisible, Tone::Soft),
        ("waiting", waiting, Tone::Soft),
    ];
    let counts = counts.into_iter().filter(|&(key, count, _)| count > 0 || key == "acknowledged");
    let counts = counts.map(|(key, count, tone)| (cast.count(key, count), tone));
    let acks = (format!("acks={}", own.config.acks.name()), Tone::Soft);
    let ailment = card::ailment(cast.node(node), cast.scene.language);
    Some(Outsider {
        part: node.into(),
        title: cast.scene.language.fill("brokers.producer", &[("name", &own.name)]),
        tone: Tone::Ink,
        is_up: cast.node(node).life.is_up(),
        focused: cast.is_focused(node),
        lines: ailment.into_iter().chain(counts).chain([acks]).collect(),
    })
}

fn group(cast: &Cast) -> Option<Outsider> {
    let side = cast.scene.side;
    let (name, view) =
        (&side.scenario.groups.get(side.group)?.name, &cast.snapshot.groups[side.group]);
    let paused = view.partitions.iter().filter(|it| it.state.is_paused()).count() as u64;
    let readable = view.partitions.iter().map(|it| it.log_end).fold(0, u64::saturating_add);
    let mut lines = vec![(cast.count("readable", readable), Tone::Ink)];
    if paused > 0 {
        lines.insert(0, (cast.count("paused", paused), Tone::Pause));
    }
    lines.push((cast.scene.language.count("count.members", view.seats.len() as u64), Tone::Soft));
    Some(Outsider {
        part: Part::Group,
        title: cast.scene.language.fill("brokers.group", &[("name", name)]),
        tone: Tone::Ink,
        is_up: true,
        focused: side.members().any(|member| cast.scene.focuses_on(side.member_name(member))),
        lines,
    })
}

fn controller(cast: &Cast) -> Outsider {
    let acts = |&index: &usize| {
        cast.view.controllers[index].role == QuorumRole::Leader { active: true }
            && cast.node(Node::Controller(index)).life.is_up()
    };
    let active = (0..cast.view.controllers.len()).filter(acts);
    let active = active.max_by_key(|&index| cast.view.controllers[index].epoch);
    let active = active.map(Node::Controller);
    let mut lines = ledger(cast);
    if active.is_none() {
        lines.insert(0, (cast.say("no-controller"), Tone::Pause));
    }
    Outsider {
        part: Part::Controller,
        title: active.map_or_else(|| cast.say("controller"), |node| cast.setup.node_name(node)),
        tone: Tone::Accent,
        is_up: active.is_some(),
        focused: active.is_some_and(|node| cast.is_focused(node)),
        lines,
    }
}

/// What the metadata log says.
fn ledger(cast: &Cast) -> Vec<(String, Tone)> {
    let Some(view) = cast.sole_partition() else {
        let states = || cast.view.partitions.iter().map(|view| &view.state);
        let offline = states().filter(|it| it.leader.is_none()).count() as u64;
        let moving = states().filter(|it| !it.adding.is_empty()).count() as u64;
        let short = states().filter(|it| it.leader.is_some() && it.is_under_replicated()).count();
        let counts = [
            ("offline", offline, Tone::Pause),
            ("under-replicated", short as u64, Tone::Ink),
            ("moving", moving, Tone::Ink),
            ("partitions", states().count() as u64, Tone::Soft),
        ];
        let counts = counts.into_iter().filter(|&(_, count, _)| count > 0);
        return counts.map(|(key, count, tone)| (cast.count(key, count), tone)).collect();
    };
    let (state, min_isr) = (&view.state, cast.setup.topic_config(view.partition.topic).min_isr);
    let list = |name: &str, brokers| format!("{name} {}", envelope::brokers(brokers));
    let is_short = state.is_under_min_isr(min_isr);
    let mut lines = vec![(list("ISR", &state.isr), if is_short { Tone::Pause } else { Tone::Ink })];
    lines.extend((!state.elr.is_empty()).then(|| (list("ELR", &state.elr), Tone::Ink)));
    match state.leader {
        Some(_) => lines.push((cast.count("epoch", state.leader_epoch.into()), Tone::Soft)),
        None => lines.insert(0, (cast.say("no-leader"), Tone::Pause)),
    }
    lines.push((cast.count("min-isr", state.min_isr(min_isr) as u64), Tone::Soft));
    lines
}

impl Outsider {
    pub fn draw(&self, canvas: &mut Canvas, area: Area) {
        card::ground(canvas, area, self.tone, self.is_up, self.focused);
        let inside = area.inset((area.width * 0.06).min(9.0), 2.0);
        let title = Label::new(self.title.as_str()).size(12.0).bold();
        let mut lines = vec![(title, self.tone)];
        for (text, tone) in &self.lines {
            let label = Label::new(text.as_str());
            lines.push((if *tone == Tone::Pause { label.bold() } else { label }, *tone));
        }
        let room = ((inside.height / LINE) as usize).max(1);
        // With room for one line, what has happened matters more than to whom.
        lines.drain(..usize::from(room == 1 && lines.len() > 1));
        lines.truncate(room);
        let (count, inside) =
            (lines.len(), inside.at_most(inside.width, 17.0 * lines.len() as f32));
        for (index, (label, tone)) in lines.into_iter().enumerate() {
            canvas.text(tone, inside.row(index, count).at(0.0, 0.5), label.fit(inside.width));
        }
    }

    pub fn describe(&self) -> String {
        let lines: Vec<_> = self.lines.iter().map(|(text, _)| text.as_str()).collect();
        format!("{}: {}.", self.title, lines.join(", "))
    }
}
