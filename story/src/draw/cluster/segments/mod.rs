//! Partitions' logs as they lie on disk: segments, and the records in them.

mod ages;
mod cells;
mod plan;
mod readers;
mod replay;
mod strip;

use partiscope_sim::cluster::ReplicaLog;
use partiscope_sim::cluster::view::ClusterView;
use partiscope_sim::partition::Partition;
use partiscope_sim::scenario::cluster::TopicConfig;
use partiscope_sim::snapshot::Snapshot;

use self::plan::{Part, Plan, Uses};
use self::strip::Strip;
use super::fitting::{age, first_fitting};
use crate::draw::canvas::Canvas;
use crate::draw::geometry::point;
use crate::draw::panel::named;
use crate::draw::{Area, Drawing, Label, LegendEntry, Scene, Tone};
use crate::records::{self, KeyTable};
use crate::side::Side;
use crate::text::number;

/// Keys beyond these share their colours.
const COLOURED_KEYS: usize = 64;

/// What every part of the picture looks at.
struct Shelf<'a> {
    scene: &'a Scene<'a>,
    snapshot: &'a Snapshot,
    cluster: &'a ClusterView,
    config: &'a TopicConfig,
    uses: Uses,
    /// The furthest end of its logs now, so that they share one scale.
    furthest: u64,
    keys: Vec<&'a str>,
    /// Empty unless the topic is compacted.
    table: KeyTable<'a>,
}

impl Shelf<'_> {
    fn key_tone(&self, key: &str) -> Tone {
        Tone::Member(self.keys.iter().position(|known| *known == key).unwrap_or(key.len()))
    }

    fn say(&self, phrase: &str, values: &[(&str, &str)]) -> String {
        self.scene.language.fill(&format!("segments.{phrase}"), values)
    }
}

pub fn legend(sides: &[&Side]) -> Vec<LegendEntry> {
    let any = |used: fn(&Uses) -> bool| sides.iter().any(|side| used(&Uses::of(side)));
    let entries = [
        (any(|uses| uses.compaction), ("segment-dirty soft", "dirty")),
        (any(|uses| uses.compaction), ("segment-cleaned soft", "cleaned")),
        (any(|uses| uses.compaction), ("record-gap soft", "gap")),
        (any(|uses| uses.compaction && uses.partitions > 1), ("record-flagged ink", "stale")),
        (any(|uses| uses.retention), ("age-slope soft", "age")),
        (any(|uses| uses.retention), ("age-overdue member-2", "overdue")),
        (any(|uses| uses.retention), ("record-gap soft", "expired")),
        (any(|uses| uses.transactions), ("record-open soft", "open")),
        (any(|uses| uses.transactions), ("record-aborted pause", "aborted")),
        (any(|uses| uses.transactions), ("solid ink", "marker")),
        (any(|uses| uses.groups > 0), ("record-done accent", "read")),
        (any(|uses| uses.groups > 0 && uses.retention), ("record-lost", "lost")),
    ];
    let used: Vec<_> = entries.into_iter().filter(|it| it.0).map(|it| it.1).collect();
    named("segments.legend", &used)
}

/// The first topic's partitions. `sides` are all those on screen, which share one scale.
pub fn draw(scene: &Scene, frame: Area, sides: &[&Side]) -> Drawing {
    let (snapshot, mut canvas) = (scene.side.snapshot(scene.at), Canvas::default());
    let Some((cluster, setup)) = snapshot.cluster.get().zip(scene.side.scenario.cluster.get())
    else {
        return Drawing::default();
    };
    let uses = Uses::of(scene.side);
    let logs: Vec<_> = records::logs(cluster).filter(|(it, _)| it.topic == 0).collect();
    let shelf = Shelf {
        scene,
        snapshot: &snapshot,
        cluster,
        config: setup.topic_config(0),
        uses,
        furthest: logs.iter().map(|(_, log)| log.end()).max().unwrap_or(0),
        keys: records::keys(&scene.side.scenario).take(COLOURED_KEYS).collect(),
        table: if uses.compaction { records::replay(cluster, 0) } else { KeyTable::new() },
    };
    let mut area = frame.inset(4.0, 2.0);
    let plan = Plan::new(sides.iter().map(|side| Uses::of(side)).fold(uses, Uses::with), area);
    area = area.at_most(area.width, plan.height());

    let status = status(&shelf, &logs);
    let mut description = vec![format!("{status}.")];
    canvas.begin("status", 0);
    if let Some(line) = plan.cut(&mut area, Part::Status) {
        let label = Label::new(status).size(plan.text).fit(line.width);
        canvas.text(Tone::Soft, point(line.x, line.y + 8.0), label);
    }
    let gutter =
        if plan.rows > 1 { 14.0 + 8.0 * plan.rows.to_string().len() as f32 + 6.0 } else { 0.0 };
    for (index, &(partition, log)) in logs.iter().take(plan.rows).enumerate() {
        let mut row = plan.row(area, index);
        let name = Label::new(format!("P{}", partition.number)).size(13.0).bold();
        let left = row.cut_left(gutter).x;
        let strip = Strip::new(&shelf, &plan, partition, log, row);
        description.push(format!("{}: {}", name.text, strip.describe()));
        canvas.begin("segments", index);
        if plan.rows > 1 {
            let tone = if scene.focuses_on(&name.text) { Tone::Accent } else { Tone::Ink };
            canvas.text(tone, point(left, strip.cells.centre().y), name.fit(gutter));
        }
        description.extend(strip.draw(&mut canvas));
    }
    area.cut_top(plan.row_height() * plan.rows as f32);
    if uses.compaction {
        description.push(replay::draw(
            &shelf,
            &plan,
            plan.cut(&mut area, Part::Table),
            &mut canvas,
        ));
    }
    canvas.finish(description.join(" "))
}

/// The measures that decide what happens next, the weightiest first.
fn status(shelf: &Shelf, logs: &[(Partition, &ReplicaLog)]) -> String {
    let (Shelf { scene, config, uses, .. }, mut parts) = (shelf, Vec::new());
    if let (true, [(_, log)]) = (uses.compaction, logs) {
        let bytes = log.dirty_bytes(config, scene.at);
        let [ratio, least] =
            [records::dirty_percent(bytes), config.dirty_thousandths / 10].map(number);
        let phrase = if bytes.1 == 0 { "nothing-closed" } else { "dirty-ratio" };
        let said = shelf.say(phrase, &[("n", &ratio), ("least", &least)]);
        parts.extend((!scene.hide_future).then_some(said));
    }
    let oldest = logs.iter().filter_map(|(_, log)| log.segments[0].oldest()).min();
    if let Some(oldest) = oldest.filter(|_| uses.retention) {
        parts.push(shelf.say("oldest", &[("age", &age(scene.language, scene.at - oldest))]));
    }
    if let Some(limit) = config.retention.filter(|_| uses.retention) {
        parts.push(format!("retention.ms {}", scene.language.duration(limit)));
    }
    if uses.retention || uses.compaction {
        parts.push(format!("segment.ms {}", scene.language.duration(config.segment_time)));
    }
    let topic = scene.side.scenario.topics.first();
    parts.extend(topic.map(|topic| shelf.say("topic", &[("name", &topic.name)])));
    parts.join(" · ")
}

/// The longest of a phrase's wordings that fits: `<phrase>`, `<phrase>-short` or `<phrase>-tiny`.
fn worded(shelf: &Shelf, phrase: &str, values: &[(&str, &str)], like: &Label, width: f32) -> Label {
    let known = |key: &String| shelf.scene.language.get(&format!("segments.{key}")).is_some();
    let keys = ["", "-short", "-tiny"].map(|ending| format!("{phrase}{ending}"));
    first_fitting(like, width, keys.into_iter().filter(known).map(|key| shelf.say(&key, values)))
}
