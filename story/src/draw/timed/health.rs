//! One lane for each partition of a cluster on a time axis: who leads it, and how it fares.

use std::ops::Range;

use partiscope_sim::cluster::event::{Condition, Health};
use partiscope_sim::partition::Partition;
use partiscope_sim::scenario::cluster::Node;
use partiscope_sim::sort;
use partiscope_sim::time::Time;

use super::lanes::{self, MOST_LANES};
use super::{Place, Plot};
use crate::chronicle::Chronicle;
use crate::draw::canvas::Canvas;
use crate::draw::{Area, Axis, Drawing, Label, LegendEntry, Scene, Tone};
use crate::timeline::Timeline;

/// A lone lane has room for the words and the pattern, one above the other.
const SOLE_LANE: f32 = 10.0;
/// A change of leader takes less. It shows as a thin line, and does not set the axis's scale.
const HANDOVER: Time = Time::from_millis(300);
const WIDER_THAN_A_PAUSE: u64 = 3;

/// The height that the lanes would like, and the margins left and right of the axis.
pub fn size(sides: &[&Timeline], side: &Timeline, axis: &Axis) -> [f32; 3] {
    let most = sides.iter().map(|side| side.cluster_partitions.len()).max().unwrap_or(0);
    let (left, right) = margins(side);
    [lanes::height(most, axis) + if most == 1 { SOLE_LANE } else { 0.0 }, left, right]
}

fn margins(side: &Timeline) -> (f32, f32) {
    lanes::margins_for(side, &side.cluster_partitions)
}

/// The axis that these sides share. It folds what lies between their changes and incidents.
pub fn axis(sides: &[&Timeline], end: Time, fold: bool) -> Axis {
    let mut stretches = Vec::new();
    for side in sides {
        let spans = side.chronicle.get().into_iter().flat_map(Chronicle::all_spans);
        stretches.extend(spans.map(|(time, health)| {
            let is_trouble =
                health.condition > Condition::InSync && time.end - time.start > HANDOVER;
            (time, is_trouble)
        }));
        let incidents = side.incidents.iter().map(|&event| side.events()[event].at);
        stretches.extend(incidents.map(|at| (at..at, false)));
    }
    // Where nothing ever fails, the short gaps between changes are what must stay visible.
    if stretches.iter().all(|&(_, is_trouble)| !is_trouble) {
        let changes = sort::distinct(stretches.iter().map(|(time, _)| time.start).collect());
        let gaps = changes.windows(2).map(|pair| pair[0]..pair[1]);
        stretches.extend(gaps.filter(|gap| gap.end - gap.start > HANDOVER).map(|gap| (gap, true)));
    }
    // A cluster has few troubles, so each may be wider than one of a group's many pauses.
    for (time, _) in &mut stretches {
        time.end = time.start + Time((time.end - time.start).0 / WIDER_THAN_A_PAUSE);
    }
    Axis::of_stretches(&stretches, end, fold)
}

/// The class that fills a condition, and its tone.
fn look(condition: Condition) -> (&'static str, Tone) {
    match condition {
        Condition::InSync => ("lane-read", Tone::Soft),
        Condition::UnderReplicated => ("gap gap-short", Tone::Soft),
        Condition::UnderMinIsr => ("gap gap-undiscovered", Tone::Pause),
        Condition::Unreachable => ("gap gap-undetected", Tone::Pause),
        Condition::Offline => ("gap gap-offline", Tone::Pause),
    }
}

fn meaning(condition: Condition) -> String {
    format!("brokers.condition.{}", condition.name())
}

/// The conditions that these sides' lanes have shown before `until`.
pub fn legend(sides: &[&Timeline], until: Time) -> Vec<LegendEntry> {
    let spans =
        || sides.iter().filter_map(|side| side.chronicle.get()).flat_map(|it| it.all_spans());
    let used = |&condition: &Condition| {
        spans().any(|(time, health)| time.start < until && health.condition == condition)
    };
    let conditions = Condition::ALL.into_iter().skip(1).filter(used);
    conditions.map(|condition| (look(condition).0, meaning(condition))).collect()
}

pub fn draw(scene: &Scene<Timeline>, axis: &Axis, frame: Area, place: Place) -> Drawing {
    let Some(chronicle) = scene.side.chronicle.get() else { return Drawing::default() };
    let count = chronicle.partitions().len();
    let (mut plot, mut canvas) =
        (Plot::new(scene, axis, frame, place, margins(scene.side)), Canvas::default());
    plot.area.height = plot.area.height.min(48.0 * count as f32);
    if count > MOST_LANES {
        band(&mut canvas, &plot, chronicle);
    } else {
        for (index, partition) in chronicle.partitions().enumerate() {
            let bar = lanes::track(&mut canvas, &plot, &scene.side.cluster_partitions, index);
            lane(&mut canvas, &plot, &chronicle.spans(partition).collect::<Vec<_>>(), bar);
        }
    }
    plot.overlay(&mut canvas);
    canvas.finish(describe(scene, chronicle))
}

fn lane(canvas: &mut Canvas, plot: &Plot, spans: &[(Range<Time>, Health)], bar: Area) {
    let stretch = |time: Range<Time>| {
        let time = plot.visible(time)?;
        Some(Area { x: plot.x(time.start), width: plot.x(time.end) - plot.x(time.start), ..bar })
    };
    let foot = (bar.height * 0.36).max(3.0);
    let serving = |health: Health| health.leader.filter(|_| health.condition.is_served());
    for reign in spans.chunk_by(|one, next| serving(one.1) == serving(next.1)) {
        let time = reign[0].0.start..reign[reign.len() - 1].0.end;
        let (Some(leader), Some(mut area)) = (serving(reign[0].1), stretch(time)) else { continue };
        let tone = Tone::Broker(leader);
        canvas.rect("lane-read", tone, area, 0.0);
        let names = [plot.scene.side.node_name(Node::Broker(leader)), (leader + 1).to_string()];
        let mut names = names.into_iter().map(|name| Label::new(name).bold());
        if let Some(name) = names.find(|name| name.width() + 9.0 <= area.width)
            && area.height >= 13.0
        {
            let y = ((area.height - foot) / 2.0).max(6.5);
            canvas.text(tone, area.at(0.0, 0.0).shifted(5.0, y), name);
        }
        canvas.rect("lane-rule", tone, area.cut_bottom((bar.height * 0.1).max(1.5)), 0.0);
    }
    for (time, health) in spans.iter().filter(|(_, it)| it.condition > Condition::InSync) {
        let Some(mut area) = stretch(time.clone()) else { continue };
        let (mut class, tone) = look(health.condition);
        if health.condition.is_served() {
            area = area.cut_bottom(foot);
        }
        // However short, an outage is never invisible.
        if area.width < 3.0 && tone == Tone::Pause {
            (class, area.width) = ("gap-thin", 2.0);
        }
        canvas.rect(class, tone, area, 0.0);
    }
}

/// Many partitions as one band, in which each condition rises to the share that is in it or worse.
fn band(canvas: &mut Canvas, plot: &Plot, chronicle: &Chronicle) {
    let count = chronicle.partitions().len();
    lanes::band_ground(canvas, plot, count);
    let width = plot.area.width.max(1.0) as usize;
    for condition in Condition::ALL.into_iter().skip(1) {
        // For each column of pixels, how many more partitions it has than the one before.
        let mut rises = vec![0_isize; width + 2];
        for partition in chronicle.partitions() {
            let spans = chronicle.spans(partition).filter(|(_, it)| it.condition >= condition);
            let mut counted = 0;
            for time in spans.filter_map(|(time, _)| plot.visible(time)) {
                let [from, to] = [time.start, time.end].map(|at| plot.x(at) - plot.area.x);
                rises[(from as usize).min(width).max(counted)] += 1;
                counted = (to as usize).min(width) + 1;
                rises[counted] -= 1;
            }
        }
        let levels = rises[..width].iter().scan(0, |level, rise| {
            *level += rise;
            Some(*level as usize)
        });
        let (class, tone) = look(condition);
        canvas.path(class, tone, lanes::skyline(plot.area, &levels.collect::<Vec<_>>(), count));
    }
}

fn describe(scene: &Scene<Timeline>, chronicle: &Chronicle) -> String {
    let (side, language) = (scene.side, scene.language);
    let lane = |partition: Partition| {
        let past = chronicle.spans(partition).take_while(|(time, _)| time.start <= scene.at);
        let (_, Health { leader, condition }) = past.last()?;
        let leader =
            leader.map_or(String::new(), |leader| side.node_name(Node::Broker(leader)) + ", ");
        let (name, condition) =
            (side.partition_label(partition), language.say(&meaning(condition)));
        Some(format!("{name}: {leader}{condition}."))
    };
    chronicle.partitions().take(MOST_LANES).filter_map(lane).collect::<Vec<_>>().join(" ")
}
