//! Where the first producer's time goes, and what that says about the bottleneck.

use partiscope_sim::time::Time;

use crate::diagnosis::{Bottleneck, Timings};
use crate::draw::canvas::Canvas;
use crate::draw::geometry::point;
use crate::draw::{Area, Drawing, Label, Scene, Tone};
use crate::side::Side;
use crate::within::Within;

const ROWS: usize = 7;
/// From this width on, each metric has its meaning beside it.
const WIDE: f32 = 760.0;

/// One metric of the tree.
struct Row {
    name: &'static str,
    /// What a high value points to.
    points_to: Bottleneck,
    /// When it begins, counted from the making of a batch, and how long it lasts.
    from: Time,
    time: Time,
    tone: Tone,
    nested: bool,
}

/// `sides` are all those on screen, which share one scale.
pub fn draw(scene: &Scene, frame: Area, sides: &[&Side]) -> Drawing {
    let Some(timings) = Timings::at(scene.side, scene.at) else { return Drawing::default() };
    let everyone = sides.iter().filter_map(|side| Timings::at(side, scene.at));
    let longest = everyone.map(|it| it.span()).fold(timings.span(), Time::max).max(Time(1));
    let (verdict, language) = (timings.bottleneck(), scene.language);
    let text = if frame.width >= WIDE && frame.height >= 290.0 { 13.0 } else { 11.0 };
    let chart = Chart { scene, verdict, longest, text, wide: frame.width >= WIDE };

    let mut canvas = Canvas::default();
    let mut area = frame.inset(4.0, 2.0).at_most(frame.width, 400.0);
    let roomy = area.height >= 225.0;
    let banner = area.cut_bottom(if roomy { 2.0 * text + 22.0 } else { 21.0 });
    let rows = rows(&timings);
    chart.bar(&mut canvas, &mut area, &timings, &rows, roomy);
    chart.branches(&mut canvas, area, &rows);
    for (index, row) in rows.iter().enumerate() {
        canvas.begin("metric", index);
        chart.row(&mut canvas, row, area.row(index, ROWS));
    }
    let mut description: Vec<_> =
        rows.iter().map(|row| format!("{}: {}.", row.name, language.latency(row.time))).collect();
    description.push(chart.conclude(&mut canvas, banner));
    canvas.finish(description.join(" "))
}

/// The broker's parts begin when the request has crossed the network and waited its turn.
fn rows(timings: &Timings) -> Vec<Row> {
    let Timings { queue, latency, .. } = *timings;
    let row = |name, points_to, from, time, tone| Row {
        name,
        points_to,
        from,
        time,
        tone,
        nested: false,
    };
    let mut rows = vec![
        row("record-queue-time-avg", Bottleneck::Producer, Time::ZERO, queue, Tone::Accent),
        row("request-latency-avg", Bottleneck::Network, queue, latency, Tone::Soft),
    ];
    let names = [
        "RequestQueueTimeMs",
        "LocalTimeMs",
        "RemoteTimeMs",
        "ResponseQueueTimeMs",
        "ResponseSendTimeMs",
    ];
    let mut from = queue + (latency - timings.total() - timings.one_way);
    for (index, (name, time)) in names.into_iter().zip(timings.parts).enumerate() {
        let part = row(name, Bottleneck::IN_BROKER[index], from, time, Tone::Member(index));
        rows.push(Row { nested: true, ..part });
        from += time;
    }
    rows
}

struct Chart<'a> {
    scene: &'a Scene<'a>,
    verdict: Option<Bottleneck>,
    /// The time that the full width stands for.
    longest: Time,
    text: f32,
    wide: bool,
}

impl Chart<'_> {
    fn say(&self, phrase: &str) -> String {
        self.scene.language.say(&format!("requests.{phrase}"))
    }

    fn label(&self, text: impl Into<String>) -> Label {
        Label::new(text).size(self.text)
    }

    fn stretch(&self, track: Area, row: &Row) -> Area {
        let length = |time: Time| track.width * (time.secs() / self.longest.secs()).min(1.0) as f32;
        let least = if row.time > Time::ZERO { 1.5 } else { 0.0 };
        Area { x: track.x + length(row.from), width: length(row.time).max(least), ..track }
    }

    /// Whether the way to the verdict leads through this metric.
    fn is_lit(&self, row: &Row) -> bool {
        let round_trip = row.points_to == Bottleneck::Network;
        self.verdict
            .is_some_and(|it| it == row.points_to || round_trip && it != Bottleneck::Producer)
    }

    /// All of a batch's time in one bar.
    fn bar(
        &self,
        canvas: &mut Canvas,
        area: &mut Area,
        timings: &Timings,
        rows: &[Row],
        roomy: bool,
    ) {
        canvas.begin("bar", 0);
        if roomy {
            let (line, language) = (area.cut_top(self.text + 7.0), self.scene.language);
            let [all, broker] =
                [timings.queue + timings.latency, timings.total()].map(|it| language.latency(it));
            let count = language.count("requests.count", timings.requests);
            let values = [("all", &all[..]), ("broker", &broker), ("count", &count)];
            let label = self.label(language.fill("requests.total", &values)).bold().fit(line.width);
            canvas.text(Tone::Ink, line.at(0.0, 0.45), label);
        }
        let track =
            area.cut_top(if roomy { (area.height * 0.11).within(16.0, 34.0) } else { 11.0 });
        area.cut_top(if roomy { 8.0 } else { 3.0 });
        canvas.rect("lane-track", Tone::Soft, track, 4.0);
        for row in rows {
            let class = if row.nested { "solid" } else { "record-done" };
            canvas.rect(class, row.tone, self.stretch(track, row), 2.0);
        }
    }

    /// The tree's lines, with the lit ones on top.
    fn branches(&self, canvas: &mut Canvas, area: Area, rows: &[Row]) {
        canvas.begin("branches", 0);
        for lit in [false, true] {
            for (index, row) in rows.iter().enumerate().filter(|(_, row)| self.is_lit(row) == lit) {
                let (x, top) = match row.nested {
                    true => (area.x + 16.0, area.row(1, ROWS).centre().y + self.text / 2.0 + 2.0),
                    false => (area.x + 3.0, area.y - 3.0),
                };
                let corner = point(x, area.row(index, ROWS).centre().y);
                let (class, tone) =
                    if lit { ("branch-lit", Tone::Accent) } else { ("wire", Tone::Soft) };
                canvas.line(class, tone, &[point(x, top), corner, corner.shifted(7.0, 0.0)]);
            }
        }
    }

    fn row(&self, canvas: &mut Canvas, row: &Row, mut line: Area) {
        let (lit, indent) = (self.is_lit(row), if row.nested { 26.0 } else { 13.0 });
        line.cut_left(indent);
        if self.verdict == Some(row.points_to) {
            canvas.rect("selection", Tone::Accent, line.inset(-2.0, 0.5), 5.0);
        }
        let tone = if lit { Tone::Accent } else { Tone::Ink };
        let styled = |text: String| Label { bold: lit, ..self.label(text) };
        let name = line.cut_left(self.text * 12.9 + 26.0 - indent);
        canvas.text(tone, name.at(0.0, 0.5), styled(row.name.to_owned()).fit(name.width));
        let value = line.cut_left((self.text * 4.3).min(line.width));
        let time = styled(self.scene.language.latency(row.time)).ending();
        canvas.text(tone, value.at(1.0, 0.5), time.fit(value.width));
        line.cut_left(8.0);
        if self.wide {
            let place = line.cut_right(self.text * 14.0).inset(8.0, 0.0);
            let decides = self.verdict == Some(row.points_to);
            let cause = self.label(self.say(&format!("{}.short", row.points_to.name())));
            let tone = if decides { Tone::Accent } else { Tone::Soft };
            canvas.text(
                tone,
                place.at(0.0, 0.5),
                Label { bold: decides, ..cause }.fit(place.width),
            );
        }
        if line.width >= 12.0 {
            let track = line.at_most(line.width, (line.height - 6.0).within(4.0, 16.0));
            let class = if row.nested { "solid" } else { "record-done" };
            canvas.rect(class, row.tone, self.stretch(track, row), 2.0);
        }
    }

    fn conclude(&self, canvas: &mut Canvas, area: Area) -> String {
        let key = self.verdict.map_or("none", Bottleneck::name);
        let [name, advice] = ["name", "advice"].map(|part| self.say(&format!("{key}.{part}")));
        let tone = if self.verdict.is_some() { Tone::Accent } else { Tone::Soft };
        let card = Area { y: area.y + 3.0, height: area.height - 3.0, ..area };
        let (inner, lines) = (card.inset(8.0, 2.0), if card.height > 30.0 { 2 } else { 1 });
        canvas.begin("verdict", 0);
        canvas.rect("chip", tone, card, 7.0);
        canvas.text(
            tone,
            inner.row(0, lines).at(0.0, 0.5),
            self.label(&name).bold().fit(inner.width),
        );
        if lines == 2 {
            let label = self.label(&advice).fit(inner.width);
            canvas.text(Tone::Ink, inner.row(1, 2).at(0.0, 0.5), label);
        }
        format!("{name}: {advice}.")
    }
}
