//! The key metrics, as a dashboard would show them: each with its value and its history.

use partiscope_sim::cluster::event::{ClusterEvent, Gauges};
use partiscope_sim::time::Time;
use partiscope_sim::trace::What;

use crate::draw::canvas::Canvas;
use crate::draw::geometry::point;
use crate::draw::{Area, Drawing, Label, Scene, Tone};
use crate::text::number;
use crate::within::Within;

struct Metric {
    /// Kafka's name, and the key of a shorter one.
    name: &'static str,
    key: &'static str,
    healthy: u64,
    read: fn(&Gauges) -> u64,
}

const METRICS: [Metric; 4] = [
    Metric {
        name: "UnderReplicatedPartitions",
        key: "gauges.under-replicated",
        healthy: 0,
        read: |it| it.under_replicated,
    },
    Metric {
        name: "UnderMinIsrPartitionCount",
        key: "gauges.under-min-isr",
        healthy: 0,
        read: |it| it.under_min_isr,
    },
    Metric {
        name: "OfflinePartitionsCount",
        key: "gauges.offline",
        healthy: 0,
        read: |it| it.offline_partitions,
    },
    Metric {
        name: "ActiveControllerCount",
        key: "gauges.controllers",
        healthy: 1,
        read: |it| it.active_controllers,
    },
];

pub(super) fn draw(scene: &Scene, frame: Area) -> Drawing {
    let side = scene.side;
    let changes =
        side.events()[..side.events_until(scene.at)].iter().filter_map(|event| match &event.what {
            What::Cluster(cluster) if let ClusterEvent::Gauges(gauges) = **cluster => {
                Some((event.at, gauges))
            }
            _ => None,
        });
    let history: Vec<_> = changes.collect();
    let across = match frame.width / frame.height {
        ..0.9 => 1,
        ratio if ratio > 4.0 => 4,
        _ => 2,
    };
    let mut canvas = Canvas::default();
    let said = METRICS.iter().enumerate().map(|(index, metric)| {
        canvas.begin("gauge", index);
        let tile = frame.row(index / across, METRICS.len() / across).column(index % across, across);
        gauge(&mut canvas, scene, tile.inset(3.0, 3.0), metric, &history)
    });
    let description = said.collect::<Vec<_>>().join(". ");
    canvas.finish(description)
}

fn gauge(
    canvas: &mut Canvas,
    scene: &Scene,
    tile: Area,
    metric: &Metric,
    history: &[(Time, Gauges)],
) -> String {
    let value = history.last().map_or(metric.healthy, |(_, gauges)| (metric.read)(gauges));
    let tone = if value == metric.healthy { Tone::Soft } else { Tone::Pause };
    canvas.rect(if value == metric.healthy { "card" } else { "tile" }, tone, tile, 8.0);
    let mut area = tile.inset(8.0, (tile.height / 12.0).within(2.0, 7.0));
    let size = (tile.height / 3.5).within(13.0, 28.0);
    let figure = Label::new(number(value)).size(size).bold().ending();
    let mut head = area.cut_top(size.max(if area.height >= 50.0 { 30.0 } else { 0.0 }));
    canvas.text(
        if tone == Tone::Pause { tone } else { Tone::Ink },
        head.cut_right(figure.width() + 4.0).at(1.0, 0.5),
        figure,
    );
    let (plain, exact) = (
        Label::new(scene.language.say(metric.key)).size(12.0).bold(),
        Label::new(metric.name).mono(),
    );
    let both = head.height >= 28.0 && exact.width() <= head.width;
    canvas.text(Tone::Ink, head.at(0.0, if both { 0.25 } else { 0.5 }), plain.fit(head.width));
    if both {
        canvas.text(Tone::Soft, head.at(0.0, 0.75), exact);
    }
    area.cut_top(4.0);
    if area.height >= 8.0 {
        chart(canvas, scene, area, metric, history);
    }
    format!("{} {value}", metric.name)
}

/// The whole run is the width, so that the line grows as the clock does.
fn chart(
    canvas: &mut Canvas,
    scene: &Scene,
    area: Area,
    metric: &Metric,
    history: &[(Time, Gauges)],
) {
    let most =
        if metric.healthy == 0 { scene.side.cluster_partitions.len().max(1) as f32 } else { 2.0 };
    let x = |at: Time| area.x + area.width * (at.secs() / scene.side.duration().secs()) as f32;
    let y = |value: u64| area.bottom() - area.height * (value as f32 / most).min(1.0);
    let ends = history.iter().skip(1).map(|(at, _)| *at).chain([scene.at]);
    let steps = history.iter().zip(ends).flat_map(|((from, gauges), to)| {
        let level = y((metric.read)(gauges));
        [point(x(*from), level), point(x(to), level)]
    });
    canvas.line("lifeline", Tone::Soft, &[area.at(0.0, 1.0), area.at(1.0, 1.0)]);
    let points: Vec<_> = steps.collect();
    canvas.line("stroke", Tone::Accent, &points);
    points.last().into_iter().for_each(|&now| canvas.circle("disc", Tone::Accent, now, 2.5));
}
