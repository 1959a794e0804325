//! Each listener with its clients: whom it takes them for, and how they have fared.

use std::collections::BTreeMap;

use partiscope_sim::scenario::cluster::{Access, ClientIndex};

use super::{checks, text_size, verdict};
use crate::draw::canvas::Canvas;
use crate::draw::{Area, Drawing, Label, Scene, Tone};

const GAP: f32 = 5.0;

struct Door<'a> {
    scene: &'a Scene<'a>,
    access: &'a Access,
    listener: usize,
    clients: Vec<ClientIndex>,
}

pub(in crate::draw::cluster) fn draw(scene: &Scene, frame: Area) -> Drawing {
    let Some(access) = scene.side.scenario.cluster.get().map(|setup| &setup.access) else {
        return Drawing::default();
    };
    let door = |listener| {
        let clients =
            (0..access.clients.len()).filter(|&it| access.clients[it].listener == listener);
        Door { scene, access, listener, clients: clients.collect() }
    };
    let doors: Vec<_> =
        (0..access.listeners.len()).map(door).filter(|it| !it.clients.is_empty()).collect();
    let (mut canvas, mut area) = (Canvas::default(), frame.inset(2.0, 2.0));
    let (rows, count) = (doors.iter().map(Door::rows).sum::<f32>(), doors.len() as f32);
    let side_by_side = area.width >= 190.0 * count;
    let pitch = ((area.height - GAP * (count - 1.0)) / rows).min(40.0);
    let size = text_size(frame).max(if pitch >= 30.0 && area.width >= 300.0 { 12.0 } else { 0.0 });
    let mut said = Vec::new();
    for (index, door) in doors.iter().enumerate() {
        let own = if side_by_side {
            area.column(index, doors.len()).inset(GAP / 2.0, 0.0)
        } else {
            let own = area.cut_top(pitch * door.rows());
            area.cut_top(GAP);
            own
        };
        said.extend(door.draw(&mut canvas, own, size));
    }
    canvas.finish(said.join(". "))
}

impl Door<'_> {
    fn rows(&self) -> f32 {
        1.0 + self.clients.len() as f32
    }

    /// Gives its description. Clients for which there is no room are only in that.
    fn draw(&self, canvas: &mut Canvas, area: Area, size: f32) -> Vec<String> {
        let listener = &self.access.listeners[self.listener];
        canvas.begin("listener", self.listener);
        canvas.rect("band", Tone::Soft, area, 8.0);
        let pitch = (area.height / self.rows()).min(40.0).max(size + 2.0);
        let mut inner = area.inset(4.0, 0.0);
        if inner.height >= pitch {
            let mut head = inner.cut_top(pitch).inset(5.0, 0.0);
            let protocol = Label::new(listener.protocol).mono().ending().fit(head.width * 0.6);
            canvas.text(Tone::Soft, head.cut_right(protocol.width() + 4.0).at(1.0, 0.5), protocol);
            let name = Label::new(&listener.name).size(size).bold();
            canvas.text(Tone::Ink, head.at(0.0, 0.5), name.fit(head.width));
        }
        let mut said = vec![format!("{} {}", listener.name, listener.protocol)];
        for &client in &self.clients {
            let line = (inner.height + 0.1 >= pitch).then(|| inner.cut_top(pitch));
            said.push(self.client(canvas, client, line, size));
        }
        said
    }

    fn client(
        &self,
        canvas: &mut Canvas,
        index: ClientIndex,
        line: Option<Area>,
        size: f32,
    ) -> String {
        let (scene, client) = (self.scene, &self.access.clients[index]);
        let mut latest = BTreeMap::new();
        for check in checks(scene).filter(|check| check.client == index) {
            latest.entry(check.resource).or_insert(check.ruling.allows());
        }
        let standing = (!latest.is_empty()).then(|| verdict(scene, latest.values().all(|&it| it)));
        let (word, tone) = standing.unwrap_or((String::new(), Tone::Soft));
        let principal = format!("User:{}", client.user);
        let said = format!("{}: {principal} {word}", client.name);
        let Some(line) = line else { return said };
        let card = Area { height: line.height - (line.height / 8.0).min(4.0), ..line };
        let is_latest = checks(scene).next().is_some_and(|check| check.client == index);
        canvas.begin("client", index);
        if scene.focuses_on(&client.name) {
            canvas.rect("halo", Tone::Accent, card.inset(-1.0, -1.0), 7.0);
        }
        canvas.rect(if is_latest { "deciding" } else { "card" }, tone, card, 6.0);
        let mut inner = card.inset(5.0, 0.0);
        let longest = |words: &mut dyn Iterator<Item = &str>| {
            words.map(|word| Label::new(word).size(size).bold().width()).fold(0.0, f32::max)
        };
        let status = inner.cut_right(longest(&mut [&word[..]].into_iter()));
        canvas.text(tone, status.at(0.0, 0.5), Label::new(word).size(size).bold());
        let names = longest(&mut self.access.clients.iter().map(|it| it.name.as_str()));
        let name = inner.cut_left((names + 6.0).min(card.width * 0.36));
        canvas.text(
            Tone::Ink,
            name.at(0.0, 0.5),
            Label::new(&client.name).size(size).bold().fit(name.width),
        );
        let who =
            Label::new(if card.width >= 300.0 { &principal } else { &client.user }).size(size);
        canvas.text(Tone::Soft, inner.at(0.0, 0.5), who.fit(inner.width - 2.0));
        said
    }
}
