//! Each node's release, and the metadata version that they all must support.

use partiscope_sim::cluster::view::ClusterView;
use partiscope_sim::scenario::cluster::{ClusterSetup, Node, Release};

use super::{refusal, stack, text_size};
use crate::draw::canvas::Canvas;
use crate::draw::cluster::card;
use crate::draw::geometry::point;
use crate::draw::{Area, Drawing, Label, Scene, Tone};
use crate::within::Within;

/// Narrower nodes than this are left out.
const LEAST_NODE: f32 = 44.0;

struct Versions<'a> {
    scene: &'a Scene<'a>,
    setup: &'a ClusterSetup,
    view: &'a ClusterView,
    size: f32,
}

pub(in crate::draw::cluster) fn draw(scene: &Scene, frame: Area) -> Drawing {
    let snapshot = scene.side.snapshot(scene.at);
    let Some((setup, view)) = scene.side.scenario.cluster.get().zip(snapshot.cluster.get()) else {
        return Drawing::default();
    };
    let (mut canvas, mut area, size) = (Canvas::default(), frame.inset(3.0, 3.0), text_size(frame));
    let versions = Versions { scene, setup, view, size };
    let refused = refusal(&mut canvas, scene, &mut area, size);
    let mut area = area.at_most(760.0, 380.0);
    let ladder = area.cut_bottom(3.0 * size + 22.0);
    area.cut_bottom((area.height / 16.0).min(14.0));
    let nodes: Vec<_> = setup.nodes().take(view.upgrade.software.len()).collect();
    let rows = match area.height {
        ..90.0 => vec![&nodes[..]],
        _ => <[_; 2]>::from(nodes.split_at(setup.all_brokers)).to_vec(),
    };
    let mut said = Vec::new();
    for (place, row) in rows.iter().enumerate() {
        let (line, count) =
            (area.row(place, rows.len()), row.len().min((area.width / LEAST_NODE) as usize));
        for (nth, &node) in row[..count].iter().enumerate() {
            said.push(versions.node(&mut canvas, node, line.column(nth, count).inset(3.0, 3.0)));
        }
    }
    said.push(versions.ladder(&mut canvas, ladder.inset(3.0, 0.0)));
    said.extend(refused);
    canvas.finish(said.join(". "))
}

impl Versions<'_> {
    fn node(&self, canvas: &mut Canvas, node: Node, area: Area) -> String {
        let place = self.setup.place(node);
        let (state, release) = (&self.view.nodes[place], self.view.upgrade.software[place].release);
        let (name, is_new) =
            (self.scene.side.node_name(node), release != self.setup.versions.release);
        let tone = if is_new { card::tone(node) } else { Tone::Soft };
        canvas.begin("node", place);
        card::ground(canvas, area, tone, state.life.is_up(), self.scene.focuses_on(&name));
        let label = |text: &str| Label::new(text).size(self.size);
        let figure = label(release.name()).size((area.height / 3.6).within(self.size, 26.0)).bold();
        let ailment = card::ailment(state, self.scene.language);
        let lines = [
            (card::tone(node), label(&name).bold()),
            (if is_new { Tone::Ink } else { tone }, figure),
        ];
        let status = ailment.iter().map(|(words, tone)| (*tone, label(words)));
        stack(canvas, area, lines.into_iter().chain(status).collect());
        format!("{name}: {} {}", release.name(), ailment.map(|it| it.0).unwrap_or_default())
    }

    /// A wall stands before each version that changed the format, and no downgrade gets past it.
    fn ladder(&self, canvas: &mut Canvas, mut area: Area) -> String {
        let (current, size) = (self.view.metadata.image.version, self.size);
        let (head, foot) = (area.cut_top(size + 6.0), area.cut_bottom(size + 6.0));
        canvas.begin("ladder", 0);
        canvas.text(
            Tone::Ink,
            head.at(0.0, 0.4),
            Label::new("metadata.version").size(size).mono().bold(),
        );
        let key =
            Label::new(self.scene.language.say("versions.format")).ending().fit(foot.width - 10.0);
        wall(canvas, Area { x: foot.right() - key.width() - 7.0, ..foot }.inset(0.0, 3.0));
        canvas.text(Tone::Soft, foot.at(1.0, 0.55), key);
        let floor = Release::all().filter(|&it| it <= current && it.changes_format()).max();
        for (index, release) in Release::all().enumerate() {
            let cell = area.column(index, Release::all().count());
            let (ground, text, tone) = match release {
                _ if release == current => ("solid", "label-inverse", Tone::Accent),
                _ if Some(release) < floor => ("band", "label", Tone::Soft),
                _ => ("card", "label", Tone::Ink),
            };
            canvas.begin("release", index);
            canvas.rect(ground, tone, cell.inset(4.0, 0.0), 6.0);
            canvas.styled_text(
                text,
                tone,
                cell.centre(),
                Label::new(release.name()).size(size).bold().centred(),
            );
            if release.changes_format() {
                wall(canvas, cell.inset(0.0, -1.0));
            }
        }
        format!("metadata.version: {}", current.name())
    }
}

/// At the left edge of `area`.
fn wall(canvas: &mut Canvas, area: Area) {
    canvas.line("wall", Tone::Ink, &[point(area.x, area.y), point(area.x, area.bottom())]);
}
