//! The migration from ZooKeeper: its phase, both stores, and which of them each broker uses.

use partiscope_sim::cluster::event::{ClusterEvent, OperationsEvent};
use partiscope_sim::cluster::upgrade::Phase;
use partiscope_sim::cluster::view::ClusterView;
use partiscope_sim::scenario::cluster::{ClusterSetup, Mode, Node};

use super::{past, refusal, stack, text_size};
use crate::draw::canvas::Canvas;
use crate::draw::cluster::card;
use crate::draw::geometry::{Bend, point};
use crate::draw::{Area, Drawing, Label, Scene, Tone};
use crate::within::Within;

/// Narrower brokers than this are left out.
const LEAST_BROKER: f32 = 52.0;

struct Migration<'a> {
    scene: &'a Scene<'a>,
    setup: &'a ClusterSetup,
    view: &'a ClusterView,
    phase: Phase,
    size: f32,
    /// ZooKeeper, and the quorum.
    stores: [Area; 2],
}

pub(in crate::draw::cluster) fn draw(scene: &Scene, frame: Area) -> Drawing {
    let snapshot = scene.side.snapshot(scene.at);
    let Some((setup, view)) = scene.side.scenario.cluster.get().zip(snapshot.cluster.get()) else {
        return Drawing::default();
    };
    let (mut canvas, mut area, size) = (Canvas::default(), frame.inset(3.0, 3.0), text_size(frame));
    let refused = refusal(&mut canvas, scene, &mut area, size);
    let track = area.cut_top(if area.height >= 190.0 { 2.0 * size + 17.0 } else { size + 9.0 });
    area.cut_top(area.height / 22.0);
    let mut row = area.cut_top((area.height * 0.46).min(120.0));
    let width = (row.width * 0.44).min(300.0);
    row = row.at_most(2.0 * width + 150.0, row.height);
    let stores = [row.cut_left(width), row.cut_right(width)];
    let brokers = area.cut_bottom((area.height * 0.68).min(76.0));
    let migration = Migration { scene, setup, view, phase: view.upgrade.phase, size, stores };
    let mut said = vec![migration.track(&mut canvas, track)];
    let count = setup.all_brokers.min((brokers.width / LEAST_BROKER) as usize);
    let brokers = brokers.at_most(190.0 * count as f32, brokers.height);
    for index in 0..count {
        said.push(migration.broker(
            &mut canvas,
            index,
            brokers.column(index, count).inset(3.0, 0.0),
        ));
    }
    said.extend([migration.zookeeper(&mut canvas), migration.quorum(&mut canvas)]);
    said.extend(refused);
    canvas.finish(said.join(". "))
}

impl Migration<'_> {
    fn say(&self, name: &str) -> String {
        self.scene.language.say(&format!("migration.{name}"))
    }

    fn track(&self, canvas: &mut Canvas, mut area: Area) -> String {
        let (pills, size) = (area.cut_top(self.size + 9.0), self.size);
        for (index, phase) in Phase::ALL.into_iter().enumerate() {
            let pill = pills
                .column(index, Phase::ALL.len())
                .inset((pills.width / 160.0 - 1.0).within(1.0, 5.0), 0.0);
            let (ground, text, tone) = match phase.cmp(&self.phase) {
                std::cmp::Ordering::Less => ("chip", "label", Tone::Accent),
                std::cmp::Ordering::Equal => ("solid", "label-inverse", Tone::Accent),
                std::cmp::Ordering::Greater => ("card", "label", Tone::Soft),
            };
            canvas.begin("phase", index);
            canvas.rect(ground, tone, pill, 6.0);
            let label = Label::new(self.say(phase.name())).size(size).centred();
            canvas.styled_text(text, tone, pill.centre(), label.fit(pill.width));
        }
        // It would give away a question about how far one can go back.
        let dual_write = ClusterEvent::Operations(OperationsEvent::Entered(Phase::DualWrite));
        if self.scene.hide_future || past(self.scene).all(|(_, event)| *event != dual_write) {
            return self.say(self.phase.name());
        }
        canvas.begin("point-of-no-return", 0);
        let x = pills.column(Phase::Finalized as usize, Phase::ALL.len()).x;
        canvas.line("stroke", Tone::Ink, &[point(x, pills.y - 2.0), point(x, area.bottom() + 2.0)]);
        if area.height >= size {
            let y = area.at(0.0, 0.6).y;
            let [before, after] = ["way-back", "no-return"].map(|name| Label::new(self.say(name)));
            canvas.text(Tone::Soft, point(x - 6.0, y), before.ending());
            canvas.text(Tone::Soft, point(x + 4.0, y), after.fit(area.right() - x - 1.0));
        }
        self.say(self.phase.name())
    }

    /// Draws a store's card, and gives its words and what is left under them.
    fn store(
        &self,
        canvas: &mut Canvas,
        index: usize,
        [name, state]: [&str; 2],
        changes: Option<u64>,
    ) -> (String, Area) {
        let (area, size) = (self.stores[index], self.size);
        let (ground, tone) = match state {
            "source" | "in-control" => ("tile", Tone::Accent),
            "absent" | "abandoned" => ("tile vacant", Tone::Soft),
            _ => ("broker", Tone::Soft),
        };
        canvas.begin("store", index);
        canvas.rect(ground, tone, area, 9.0);
        let count =
            |n: u64| self.scene.language.fill("migration.changes", &[("n", &n.to_string())]);
        let words: Vec<_> =
            [self.say(name), self.say(state)].into_iter().chain(changes.map(count)).collect();
        let tones = [if ground == "tile vacant" { tone } else { Tone::Ink }, tone, Tone::Soft];
        let mut lines: Vec<_> =
            tones.into_iter().zip(words.iter().map(|it| Label::new(it).size(size))).collect();
        lines[0].1 = lines[0].1.clone().size(size + 1.0).bold();
        let mut inner = area.inset(0.0, 1.0);
        let has_members = index == 1 && state != "absent" && area.height >= 2.0 * size + 34.0;
        let rest = inner.cut_bottom(if has_members { size + 11.0 } else { 0.0 });
        stack(canvas, inner, lines);
        (words.join(", "), rest)
    }

    fn zookeeper(&self, canvas: &mut Canvas) -> String {
        let state = match self.phase {
            Phase::ZooKeeper | Phase::PreMigration => "source",
            Phase::Hybrid | Phase::DualWrite => "kept",
            Phase::Finalized => "abandoned",
        };
        if state == "kept" {
            let (from, to) =
                (self.stores[1].at(0.0, 0.5), self.stores[0].at(1.0, 0.5).shifted(3.0, 0.0));
            canvas.begin("dual-write", 0);
            canvas.line("link", Tone::Accent, &[from, to]);
            canvas.line("link", Tone::Accent, &[to.shifted(7.0, -6.0), to, to.shifted(7.0, 6.0)]);
        }
        self.store(canvas, 0, ["zookeeper", state], self.view.upgrade.in_zookeeper).0
    }

    fn quorum(&self, canvas: &mut Canvas) -> String {
        let state = match self.phase {
            Phase::ZooKeeper => "absent",
            Phase::PreMigration => "waiting",
            _ => "in-control",
        };
        let (said, strip) = self.store(canvas, 1, ["quorum", state], self.view.upgrade.in_kraft);
        let (strip, count) = (strip.inset(4.0, 0.0), self.setup.controllers);
        for index in (0..count).filter(|_| strip.height > 0.0) {
            let node = Node::Controller(index);
            let place = self.setup.place(node);
            let mut chip = strip.column(index, count).inset(2.0, 0.0);
            chip.cut_bottom(5.0);
            let flagged = self.view.upgrade.software[place].mode == Mode::Migrating;
            let (ground, text) = match (self.view.nodes[place].life.is_up(), flagged) {
                (false, _) => ("tile vacant", "label"),
                (true, true) => ("card", "label"),
                (true, false) => ("solid", "label-inverse"),
            };
            let name = card::initials(self.setup, node);
            let label = Label::new(format!(
                "{name} · {}",
                self.say(if flagged { "flag" } else { "no-flag" })
            ));
            canvas.begin("controller", index);
            canvas.rect(ground, Tone::Accent, chip, 5.0);
            canvas.styled_text(
                text,
                Tone::Accent,
                chip.centre(),
                label.centred().fit(chip.width - 2.0),
            );
        }
        said
    }

    fn broker(&self, canvas: &mut Canvas, index: usize, area: Area) -> String {
        let (node, language) = (Node::Broker(index), self.scene.language);
        let (state, software) = (&self.view.nodes[index], self.view.upgrade.software[index]);
        let (name, tone) = (self.scene.side.node_name(node), card::tone(node));
        let uses = [
            software.mode != Mode::Kraft,
            software.mode != Mode::ZooKeeper && self.phase > Phase::ZooKeeper,
        ];
        canvas.begin("broker", index);
        for store in (0..2).filter(|&store| uses[store] && state.life.is_up()) {
            let bend =
                Bend::down(self.stores[store].at(0.5, 1.0), area.at(0.4 + 0.2 * store as f32, 0.0));
            let waits = store == 1 && self.phase == Phase::PreMigration;
            canvas.path(if waits { "stroke dashed" } else { "stroke" }, tone, bend.path());
        }
        card::ground(canvas, area, tone, state.life.is_up(), self.scene.focuses_on(&name));
        let mode = language.say(&format!("mode.{}", software.mode.name()));
        let (status, status_tone) = card::ailment(state, language).unwrap_or((mode, Tone::Ink));
        let release = format!("Kafka {}", software.release.name());
        let label = |text: &str| Label::new(text).size(self.size);
        let lines = vec![
            (tone, label(&name).bold()),
            (status_tone, label(&status)),
            (Tone::Soft, label(&release)),
        ];
        stack(canvas, area, lines);
        format!("{name}: {status}, {release}")
    }
}
