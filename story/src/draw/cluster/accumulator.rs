//! Inside the first producer: batches fill in its accumulator, and the sender takes them to brokers.

use partiscope_sim::cluster::summary::ProducerSummary;
use partiscope_sim::cluster::view::{BatchView, Life, ProducerView, QueueView};
use partiscope_sim::scenario::cluster::{BrokerIndex, Codec, Node, Producer};
use partiscope_sim::sort;
use partiscope_sim::time::Time;

use super::fitting::first_fitting;
use crate::draw::canvas::Canvas;
use crate::draw::geometry::point;
use crate::draw::panel::named;
use crate::draw::{Area, Drawing, Label, LegendEntry, Scene, Tone};
use crate::text::number;
use crate::within::Within;

const LOWEST_ROW: f32 = 24.0;
const HIGHEST_ROW: f32 = 92.0;
/// From this width on, the application has a card of its own.
const WIDE: f32 = 720.0;
const MOST_SLOTS: usize = 6;

pub fn legend() -> Vec<LegendEntry> {
    let entries = [
        ("record-done accent", "filled"),
        ("solid ink", "linger"),
        ("record-done member-1", "sent"),
    ];
    named("accumulator.legend", &entries)
}

struct Client<'a> {
    scene: &'a Scene<'a>,
    setup: &'a Producer,
    view: &'a ProducerView,
    summary: &'a ProducerSummary,
    life: Life,
    text: f32,
}

/// The columns, from left to right.
struct Columns {
    names: Area,
    queues: Area,
    sender: Area,
    flights: Area,
    brokers: Area,
}

pub fn draw(scene: &Scene, frame: Area) -> Drawing {
    let (snapshot, mut canvas) = (scene.side.snapshot(scene.at), Canvas::default());
    let client = || {
        let (cluster, setup) = snapshot.cluster.get().zip(scene.side.scenario.cluster.get())?;
        Some(Client {
            scene,
            setup: setup.producers.first()?,
            view: cluster.producers.first()?,
            summary: snapshot.summary.cluster.get()?.producers.first()?,
            life: cluster.nodes[setup.place(Node::Producer(0))].life,
            text: if frame.width >= WIDE { 13.0 } else { 11.0 },
        })
    };
    let Some(client) = client() else { return Drawing::default() };
    let partitions = client.view.queues.len().max(1);
    let mut area =
        frame.inset(4.0, 2.0).at_most(frame.width, 110.0 + HIGHEST_ROW * partitions as f32);
    let mut description = vec![client.application(&mut canvas, &mut area)];
    description.push(client.buffer(&mut canvas, area.cut_bottom(client.text + 15.0)));

    let heads = client.columns(area.cut_top(client.text + 7.0));
    client.headings(&mut canvas, &heads);
    let sender = Area { y: area.y, height: area.height, ..heads.sender }.at_most(8.0, area.height);
    canvas.rect("broker", Tone::Ink, sender, 4.0);
    let mut queues: Vec<_> = client.view.queues.iter().enumerate().collect();
    queues.truncate(((area.height / LOWEST_ROW) as usize).max(1));
    sort::by_key(&mut queues, |(number, queue)| (queue.leader, *number));
    let mut row = 0;
    for led in queues.chunk_by(|one, next| one.1.leader == next.1.leader) {
        let top = area.row(row, queues.len());
        let span = client.columns(Area { height: top.height * led.len() as f32, ..top });
        description.extend(led[0].1.leader.map(|it| client.broker(&mut canvas, it, span.brokers)));
        for &(number, queue) in led {
            let columns = client.columns(area.row(row, queues.len()).inset(0.0, 3.0));
            description.push(client.queue(&mut canvas, number, queue, &columns));
            row += 1;
        }
    }
    canvas.finish(description.join(" "))
}

impl Client<'_> {
    fn say(&self, phrase: &str, values: &[(&str, &str)]) -> String {
        self.scene.language.fill(&format!("accumulator.{phrase}"), values)
    }

    fn label(&self, text: impl Into<String>) -> Label {
        Label::new(text).size(self.text)
    }

    fn columns(&self, mut area: Area) -> Columns {
        let (names, brokers) =
            (area.cut_left(26.0), area.cut_right((area.width * 0.2).within(62.0, 120.0)));
        let flights = area.cut_right(area.width * 0.42);
        let sender = area.cut_right(18.0);
        Columns { names, queues: area, sender, flights, brokers }
    }

    /// A card on the left where there is room, and otherwise a line on top.
    fn application(&self, canvas: &mut Canvas, area: &mut Area) -> String {
        let waits = self.setup.blocking && self.view.buffered_bytes > 0;
        let (state, tone) = match self.view.blocked_since {
            _ if !self.life.is_up() => ("down", Tone::Pause),
            Some(_) => ("blocked", Tone::Pause),
            None if waits => ("waits", Tone::Pause),
            None => ("free", Tone::Ink),
        };
        let count = |phrase, count| self.say(phrase, &[("n", &number(count))]);
        let lines = [
            self.say(state, &[]),
            count("sent", self.summary.sent),
            count("acknowledged", self.summary.acknowledged),
            count("retries", self.summary.retries),
        ];
        let lines = &lines[..if self.summary.retries > 0 { 4 } else { 3 }];
        canvas.begin("application", 0);
        if area.width < WIDE - 8.0 {
            let line = area.cut_top(22.0).inset(0.0, 1.5);
            canvas.rect("chip", tone, line, 6.0);
            let label = self.label(lines.join(" · ")).bold().fit(line.width - 14.0);
            canvas.text(tone, point(line.x + 7.0, line.centre().y), label);
            return lines.join(", ") + ".";
        }
        let column = area.cut_left(196.0);
        let card = Area { width: 168.0, ..column }.at_most(168.0, 132.0);
        canvas.rect("chip", tone, card, 10.0);
        let (inner, tip) = (card.inset(10.0, 8.0), point(column.right() - 6.0, card.centre().y));
        let title = self.label(self.say("application", &[])).size(15.0).bold();
        canvas.text(Tone::Ink, inner.row(0, 5).at(0.0, 0.5), title.fit(inner.width));
        for (index, line) in lines.iter().enumerate() {
            let label = Label { bold: index == 0, ..self.label(line).size(12.0) }.fit(inner.width);
            let tone = if index == 0 { tone } else { Tone::Soft };
            canvas.text(tone, inner.row(index + 1, 5).at(0.0, 0.5), label);
        }
        canvas.line("stroke", tone, &[card.at(1.0, 0.5), tip]);
        canvas.line("stroke", tone, &[tip.shifted(-6.0, -5.0), tip, tip.shifted(-6.0, 5.0)]);
        lines.join(", ") + "."
    }

    fn buffer(&self, canvas: &mut Canvas, mut area: Area) -> String {
        let (config, language) = (&self.setup.config, self.scene.language);
        let [used, all] =
            [self.view.buffered_bytes, config.buffer_bytes].map(|it| language.bytes(it));
        let parts = [
            self.say("buffer", &[("used", &used), ("all", &all)]),
            format!("batch.size {}", language.bytes(config.batch_bytes)),
            format!("linger.ms {}", config.linger.millis()),
        ];
        canvas.begin("buffer", 0);
        area.cut_top(5.0);
        let (track, text) = (area.cut_top(5.0), parts.join(" · "));
        let share = (self.view.buffered_bytes as f32 / config.buffer_bytes.max(1) as f32).min(1.0);
        let tone = if self.view.blocked_since.is_some() { Tone::Pause } else { Tone::Soft };
        let least = if share > 0.0 { 3.0 } else { 0.0 };
        canvas.rect("band", Tone::Soft, track, 2.5);
        canvas.rect("solid", tone, Area { width: (track.width * share).max(least), ..track }, 2.5);
        canvas.text(tone, area.at(0.0, 0.55), self.label(&text).fit(area.width));
        text + "."
    }

    fn headings(&self, canvas: &mut Canvas, heads: &Columns) {
        canvas.begin("headings", 0);
        let sender = self.label(self.say("sender", &[])).bold().centred();
        let taken = sender.bounds(heads.sender.centre()).inset(-6.0, 0.0);
        let like = self.label("").bold();
        let queues = first_fitting(&like, taken.x - heads.names.x, [self.say("title", &[])]);
        canvas.text(Tone::Soft, heads.names.at(0.0, 0.5), queues);
        canvas.text(Tone::Soft, heads.sender.centre(), sender);
        let (room, flights) = (heads.brokers.right() - taken.right(), [self.say("in-flight", &[])]);
        let flights = first_fitting(&like.centred(), room, flights);
        let x = heads.flights.centre().x.max(taken.right() + flights.width() / 2.0);
        canvas.text(Tone::Soft, point(x, taken.centre().y), flights);
    }

    /// One slot for each request that may be in flight to it.
    fn broker(&self, canvas: &mut Canvas, broker: BrokerIndex, area: Area) -> String {
        let used = self.view.in_flight.iter().find(|it| it.0 == broker).map_or(0, |it| it.1);
        let (most, card) = (self.setup.config.max_in_flight, area.inset(0.0, 3.0));
        let name = format!("broker-{}", broker + 1);
        canvas.begin("leader", broker);
        canvas.rect("broker", Tone::Accent, card, 7.0);
        let lines = if card.height >= 26.0 && most <= MOST_SLOTS { 2 } else { 1 };
        let inner = card.at_most(card.width, 2.0 * self.text + 10.0);
        let title = self.label(&name).bold().centred().fit(card.width - 2.0);
        canvas.text(Tone::Ink, inner.row(0, lines).centre(), title);
        let slots = inner.row(1, 2).at_most(10.0 * most as f32, 10.0);
        for slot in (0..most).filter(|_| lines == 2) {
            let class = if slot < used { "disc" } else { "record-unread" };
            canvas.circle(class, Tone::Member(1), slots.column(slot, most).centre(), 3.3);
        }
        let [used, most] = [used, most].map(|count| count.to_string());
        self.say("broker", &[("name", &name), ("n", &used), ("most", &most)])
    }

    /// The oldest batch is nearest to its broker.
    fn queue(&self, canvas: &mut Canvas, number: usize, queue: &QueueView, at: &Columns) -> String {
        canvas.begin("queue", number);
        let name = self.label(format!("P{number}")).bold().fit(at.names.width);
        canvas.text(Tone::Ink, at.names.at(0.0, 0.5), name);
        canvas.rect("lane-track", Tone::Soft, at.queues, 6.0);
        canvas.line("wire", Tone::Soft, &[at.flights.at(0.0, 0.5), at.flights.at(1.0, 0.5)]);
        let (sent, waiting): (Vec<&BatchView>, Vec<_>) =
            queue.batches.iter().partition(|batch| batch.sent_to.is_some());
        let widest = at.queues.width.min(if self.text > 11.0 { 230.0 } else { 170.0 });
        for (batches, area) in [(&waiting, at.queues), (&sent, at.flights.inset(3.0, 0.0))] {
            let fits = ((area.width / 14.0) as usize).max(1);
            let (hidden, shown) = (batches.len() > fits, batches.len().min(fits));
            let room = area.width - if hidden { 34.0 } else { 0.0 };
            let width = (room / shown.max(1) as f32).min(widest);
            for (place, batch) in batches.iter().take(shown).enumerate() {
                let x = area.right() - width * (place + 1) as f32;
                self.batch(canvas, batch, Area { x, width, ..area }.inset(1.5, 1.0));
            }
            if hidden {
                let rest = Label::new(format!("+{}", batches.len() - shown)).fit(34.0);
                canvas.text(Tone::Ink, area.at(0.0, 0.5), rest);
            }
        }
        let records = |batches: &[&BatchView]| batches.iter().map(|it| it.records).sum::<u64>();
        let [waiting, sent] = [records(&waiting), records(&sent)].map(crate::text::number);
        self.say(
            "queue",
            &[("name", &format!("P{number}")), ("waiting", &waiting), ("sent", &sent)],
        )
    }

    /// Its fill is its share of `batch.size`, and the line under it its share of `linger.ms`.
    fn batch(&self, canvas: &mut Canvas, batch: &BatchView, area: Area) {
        let (config, language) = (&self.setup.config, self.scene.language);
        let retried = batch.attempts > u32::from(batch.sent_to.is_some());
        let tone = match batch.sent_to {
            Some(_) => Tone::Member(1),
            None if retried => Tone::Pause,
            None => Tone::Accent,
        };
        let share = (batch.bytes as f32 / config.batch_bytes.max(1) as f32).min(1.0);
        let inner = area.inset(1.0, 1.0);
        canvas.rect("outline", tone, area, 5.0);
        canvas.rect(
            "record-done",
            tone,
            Area { width: (inner.width * share).max(2.0), ..inner },
            4.0,
        );
        let lingers = !batch.closed && config.linger > Time::ZERO;
        if lingers {
            let share = (batch.age.secs() / config.linger.secs()).min(1.0) as f32;
            let line =
                Area::new(inner.x + 2.0, inner.bottom() - 4.0, (inner.width - 4.0) * share, 3.0);
            canvas.rect("solid", Tone::Ink, line, 1.5);
        }
        let (count, size) = (number(batch.records), language.bytes(batch.bytes));
        let records = language.count("count.records", batch.records);
        let plain = language.bytes(batch.records * self.setup.record_bytes);
        let shrunk = (config.codec != Codec::None).then(|| format!("{plain} → {size}"));
        let sequence =
            batch.sequence.filter(|_| self.summary.retries > 0).map(|it| format!("seq {it}"));
        let state = match (retried, lingers) {
            (true, _) => vec![self.say("retry", &[])],
            (_, true) => {
                let [age, limit] = [batch.age, config.linger].map(|it| (it.0 / 1_000).to_string());
                vec![
                    self.say("lingers", &[("n", &age), ("limit", &limit)]),
                    format!("{age}/{limit} ms"),
                ]
            }
            _ => Vec::new(),
        };
        let mut lines =
            vec![vec![records, count], sequence.into_iter().chain(shrunk).chain([size]).collect()];
        lines.insert(if retried { 0 } else { 2 }, state);
        lines.retain(|texts| !texts.is_empty());
        lines.truncate(((area.height - 3.0) / (self.text + 1.0)) as usize);
        let (count, text) =
            (lines.len(), area.at_most(area.width, (self.text + 3.0) * lines.len() as f32));
        for (index, texts) in lines.into_iter().enumerate() {
            let like = Label { bold: index == 0, ..self.label("").centred() };
            let label = first_fitting(&like, area.width - 3.0, texts);
            canvas.text(Tone::Ink, text.row(index, count).centre(), label);
        }
    }
}
