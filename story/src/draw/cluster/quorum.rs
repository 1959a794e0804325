//! The controllers: who leads, who votes for whom, and whether enough of them are left.

use partiscope_sim::cluster::event::ClusterEvent;
use partiscope_sim::cluster::message::{Body, QuorumBody};
use partiscope_sim::cluster::view::{ClusterView, ControllerView, NodeView, QuorumRole};
use partiscope_sim::scenario::cluster::{ClusterSetup, ControllerIndex, Node, NodeFault};
use partiscope_sim::trace::What;

use crate::draw::canvas::Canvas;
use crate::draw::geometry::{arc, point};
use crate::draw::{Area, Drawing, Label, Point, Scene, Tone};
use crate::telling::cluster_facts::{life_name, role_name};
use crate::within::Within;

const VERDICT_HEIGHT: f32 = 26.0;
const LINE: f32 = 14.0;

struct Quorum<'a> {
    scene: &'a Scene<'a>,
    setup: &'a ClusterSetup,
    view: &'a ClusterView,
    /// Each controller's share of the picture, and its disc there.
    cells: Vec<Area>,
    radius: f32,
}

pub(super) fn draw(scene: &Scene, frame: Area) -> Drawing {
    let snapshot = scene.side.snapshot(scene.at);
    let Some((setup, view)) = scene.side.scenario.cluster.get().zip(snapshot.cluster.get()) else {
        return Drawing::default();
    };
    let (mut canvas, mut area) = (Canvas::default(), frame.inset(2.0, 2.0));
    let verdict = area.cut_bottom(VERDICT_HEIGHT);
    let cells = cells(area.at_most(620.0, 380.0), setup.controllers);
    let radius = ((cells[0].height - 3.0 * LINE - 14.0) / 2.0)
        .min(cells[0].width / 2.0 - 8.0)
        .within(8.0, 30.0);
    let quorum = Quorum { scene, setup, view, cells, radius };
    quorum.links(&mut canvas);
    let mut said: Vec<_> =
        (0..setup.controllers).map(|index| quorum.controller(&mut canvas, index)).collect();
    quorum.messages(&mut canvas);
    said.insert(0, quorum.verdict(&mut canvas, verdict));
    canvas.finish(said.join(". "))
}

/// Two rows, so that no line between two controllers runs through a third. One where it is low.
fn cells(area: Area, count: usize) -> Vec<Area> {
    if area.height < 150.0 || count < 3 {
        return (0..count).map(|index| area.column(index, count)).collect();
    }
    let (above, widest) = (count / 2, count - count / 2);
    let cell = |index| {
        let (row, place, of) =
            if index < above { (0, index, above) } else { (1, index - above, widest) };
        let line = area.row(row, 2);
        line.at_most(line.width * of as f32 / widest as f32, line.height).column(place, of)
    };
    (0..count).map(cell).collect()
}

impl Quorum<'_> {
    fn node(&self, index: ControllerIndex) -> &NodeView {
        &self.view.nodes[self.setup.place(Node::Controller(index))]
    }

    /// What keeps it from taking part, if anything.
    fn ailment(&self, index: ControllerIndex) -> Option<&'static str> {
        let node = self.node(index);
        let fault = node.faults.iter().find_map(|fault| match fault {
            NodeFault::Freeze => Some("frozen"),
            NodeFault::Isolate(peers) if peers.includes(Node::Controller(0)) => Some("isolated"),
            _ => None,
        });
        (!node.life.is_up()).then(|| life_name(node.life)).or(fault)
    }

    /// The upper row has its words above its discs, which leaves the middle to the messages.
    fn words_above(&self, index: ControllerIndex) -> bool {
        self.cells.last().is_some_and(|last| self.cells[index].y < last.y)
    }

    fn centre(&self, index: ControllerIndex) -> Point {
        let block = self.cells[index].at_most(f32::MAX, 2.0 * self.radius + 3.0 * LINE + 14.0);
        let (cell, reach) = (self.cells[index], self.radius + 6.0);
        match (self.words_above(index), self.words_above(0)) {
            (true, _) => point(cell.centre().x, cell.y + block.height - reach),
            (false, true) => point(cell.centre().x, cell.bottom() - block.height + reach),
            (false, false) => point(cell.centre().x, block.y + reach),
        }
    }

    fn links(&self, canvas: &mut Canvas) {
        for (index, controller) in self.view.controllers.iter().enumerate() {
            if let QuorumRole::Follower(leader) = controller.role {
                canvas.begin("link", index);
                let (class, tone) = if controller.timer_left.is_some() {
                    ("stroke dashed", Tone::Soft)
                } else {
                    ("wire", Tone::Accent)
                };
                let (from, to) = (self.centre(index), self.centre(leader));
                // A line along a row bows around whoever stands in between.
                let passes = from.y == to.y && index.abs_diff(leader) > 1;
                let bow = from
                    .towards(to, 0.5)
                    .shifted(0.0, if passes { -3.0 * self.radius } else { 0.0 });
                canvas.path(class, tone, format!("M{from}Q{bow} {to}"));
            }
        }
    }

    /// Gives its description.
    fn controller(&self, canvas: &mut Canvas, index: ControllerIndex) -> String {
        let (controller, language) = (&self.view.controllers[index], self.scene.language);
        let (centre, name) =
            (self.centre(index), self.scene.side.node_name(Node::Controller(index)));
        let ailment = self.ailment(index);
        let leads = matches!(controller.role, QuorumRole::Leader { .. });
        let tone = match controller.role {
            _ if ailment.is_some() => Tone::Pause,
            QuorumRole::Follower(_) | QuorumRole::Unattached => Tone::Soft,
            _ => Tone::Accent,
        };
        canvas.begin("controller", index);
        if self.scene.focuses_on(&name) {
            canvas.circle("halo", tone, centre, self.radius + 8.0);
        }
        let class = if !self.node(index).life.is_up() {
            "disc-hollow"
        } else if leads {
            "disc"
        } else {
            "outline"
        };
        canvas.circle(class, tone, centre, self.radius);
        let digit = Label::new((index + 1).to_string())
            .size(self.radius.within(11.0, 20.0))
            .bold()
            .centred();
        canvas.styled_text(
            if class == "disc" { "label-inverse" } else { "label" },
            tone,
            centre,
            digit,
        );
        if let Some(left) = controller.timer_left {
            let longest =
                self.setup.config.quorum_fetch_timeout.secs() * if leads { 1.5 } else { 1.0 };
            canvas.path(
                "ring",
                tone,
                arc(centre, self.radius + 4.0, (left.secs() / longest).min(1.0) as f32),
            );
        }
        let twin =
            self.setup.twin(Node::Controller(index)).map(|twin| self.scene.side.node_name(twin));
        let title = twin.map_or(name.clone(), |twin| format!("{name} · {twin}"));
        let status = self.status(controller, ailment);
        let books = language.fill(
            "quorum.books",
            &[("epoch", &controller.epoch.to_string()), ("end", &controller.log_end.to_string())],
        );
        let first = if self.words_above(index) {
            centre.y - self.radius - 2.0 * LINE - 15.0
        } else {
            centre.y + self.radius + 15.0
        };
        let lines = [
            (Tone::Ink, Label::new(title).bold()),
            (tone, Label::new(&status)),
            (Tone::Soft, Label::new(&books)),
        ];
        for (row, (tone, label)) in lines.into_iter().enumerate() {
            let at = point(centre.x, first + LINE * row as f32);
            if at.y + LINE / 2.0 <= self.cells[index].bottom() + 1.0 {
                canvas.text(tone, at, label.centred().fit(self.cells[index].width - 4.0));
            }
        }
        format!("{name}: {status}, {books}")
    }

    fn status(&self, controller: &ControllerView, ailment: Option<&str>) -> String {
        let language = self.scene.language;
        let say = |name: &str| {
            let [votes, needed] =
                [controller.votes.len(), self.setup.controllers / 2 + 1].map(|n| n.to_string());
            language.fill(&format!("quorum.{name}"), &[("votes", &votes), ("needed", &needed)])
        };
        match ailment {
            Some("isolated") => {
                format!("{} · {}", say("isolated"), say(role_name(controller.role)))
            }
            Some(ailment) => say(ailment),
            None => say(role_name(controller.role)),
        }
    }

    /// Of messages that would overlap, only the first is named.
    fn messages(&self, canvas: &mut Canvas) {
        let (side, at) = (self.scene.side, self.scene.at);
        let mut taken: Vec<_> = (0..self.cells.len())
            .map(|index| Area::around(self.centre(index), self.radius, self.radius))
            .collect();
        for (nth, event) in side.events_around(at, at).iter().enumerate() {
            let What::Cluster(cluster) = &event.what else { continue };
            let ClusterEvent::Message { envelope, arrives: Some(_) } = &**cluster else { continue };
            let (Node::Controller(from), Node::Controller(to), Body::Quorum { says, .. }) =
                (envelope.from, envelope.to, &envelope.body)
            else {
                continue;
            };
            let progress = side.flight_progress(event, at);
            if progress >= 1.0 {
                continue;
            }
            let place = self.centre(from).towards(self.centre(to), progress);
            let name = match says {
                QuorumBody::Voted { granted, .. } => {
                    self.scene.language.say(if *granted { "quorum.yes" } else { "quorum.no" })
                }
                _ => envelope.body.api().replace("Quorum", ""),
            };
            let label = Label::new(name).mono().centred();
            let pill = Area::around(place, label.width() + 12.0, 18.0);
            canvas.begin("message", nth);
            if taken.iter().any(|other| other.overlaps(pill)) {
                canvas.circle("disc", Tone::Accent, place, 3.5);
                continue;
            }
            let (box_class, text_class) = if envelope.body.is_request() {
                ("solid", "label-inverse")
            } else {
                ("outline", "label")
            };
            canvas.rect(box_class, Tone::Accent, pill, 9.0);
            canvas.styled_text(text_class, Tone::Accent, place, label);
            taken.push(pill);
        }
    }

    fn verdict(&self, canvas: &mut Canvas, area: Area) -> String {
        let all = self.setup.controllers;
        let able = (0..all).filter(|&index| self.ailment(index).is_none()).count();
        let [n, of, needed] = [able, all, all / 2 + 1].map(|count| count.to_string());
        let (key, tone) = if able * 2 > all {
            ("quorum.majority", Tone::Soft)
        } else {
            ("quorum.no-majority", Tone::Pause)
        };
        let words = self.scene.language.fill(key, &[("n", &n), ("all", &of), ("needed", &needed)]);
        let label = Label::new(&words).size(12.0).bold().centred().fit(area.width - 20.0);
        canvas.begin("verdict", 0);
        canvas.rect("chip", tone, area.at_most(label.width() + 20.0, 22.0), 11.0);
        canvas.text(tone, area.centre(), label);
        words
    }
}
