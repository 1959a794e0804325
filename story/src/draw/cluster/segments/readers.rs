//! How far each group has got in a partition, and what it was given on the way.

use partiscope_sim::cluster::{Chunk, Content, Outcome};
use partiscope_sim::scenario::GroupIndex;
use partiscope_sim::snapshot::PartitionView;

use super::strip::Strip;
use crate::draw::canvas::Canvas;
use crate::draw::cluster::fitting::first_fitting;
use crate::draw::geometry::point;
use crate::draw::{Area, Tone};
use crate::records::outcome;
use crate::text::number;

const TRACK: f32 = 5.0;

/// Gives a sentence for each group that has a place in the partition.
pub(super) fn draw(strip: &Strip, canvas: &mut Canvas) -> Vec<String> {
    let (groups, mut sentences) = (&strip.shelf.snapshot.groups, Vec::new());
    for (index, group) in groups.iter().enumerate() {
        let view = group.partitions.iter().find(|view| view.partition == strip.partition);
        // A stopped group's trail would show gaps where it read records that are gone now.
        let rests_at =
            |view: &PartitionView| view.committed.filter(|_| !strip.shelf.uses.compaction);
        let Some((view, next)) = view.and_then(|it| Some((it, it.next.or(rests_at(it))?))) else {
            continue;
        };
        let texts = wordings(strip, index, next);
        sentences.push(format!("{}.", texts[0]));
        let Some(lines) = strip.readers else { continue };
        let mut line = lines.row(index, strip.plan.uses.groups);
        let named = line.height >= strip.plan.text + 10.0;
        line.cut_top(if named {
            line.height - strip.plan.text - 9.0
        } else {
            (line.height - TRACK).min(4.0)
        });
        let track = line.cut_top(TRACK);
        trail(strip, canvas, track, index, view, next);
        let x = strip.x(next);
        canvas.circle("disc", Tone::Accent, point(x.max(track.x + 2.0), track.centre().y), 4.5);
        if named {
            let label = first_fitting(&strip.label().bold(), line.width, texts);
            let start = (x - label.width() / 2.0).min(line.right() - label.width()).max(line.x);
            canvas.text(Tone::Accent, point(start, line.centre().y + 1.5), label);
        }
    }
    sentences
}

/// From the longest to the shortest.
fn wordings(strip: &Strip, group: GroupIndex, next: u64) -> [String; 2] {
    let (shelf, summary) = (strip.shelf, &strip.shelf.snapshot.summary.groups[group]);
    let place = shelf.say("group", &[("name", &summary.name), ("n", &number(next))]);
    let counts = [("group-read", summary.processed, 0), ("group-lost", summary.lost, 1)];
    // The counts are the whole group's.
    let counts = counts.into_iter().filter(|it| it.1 >= it.2 && shelf.uses.partitions == 1);
    let counts = counts.map(|(phrase, count, _)| shelf.say(phrase, &[("n", &number(count))]));
    [[place.clone()].into_iter().chain(counts).collect::<Vec<_>>().join(" · "), place]
}

/// A bar under what the group has passed, with breaks at what a fetch would not return.
fn trail(
    strip: &Strip,
    canvas: &mut Canvas,
    track: Area,
    group: GroupIndex,
    view: &PartitionView,
    next: u64,
) {
    let (shelf, first) = (strip.shelf, strip.window.start);
    let scenario = &shelf.scene.side.scenario;
    let launch = scenario.launches().find(|it| scenario.members[it.member].group == group);
    let read_committed = launch.is_some_and(|launch| launch.config.read_committed);
    let replays = scenario.groups[group].founders.is_empty();
    let withheld = |chunk: &&Chunk| {
        chunk.removed && replays
            || matches!(chunk.content, Content::Marker { .. })
            || read_committed && outcome(shelf.cluster, chunk) == Some(Outcome::Aborted)
    };
    canvas.rect("lane-track", Tone::Soft, strip.over(track, first..strip.log.end()), 2.5);
    let passed = strip.log.chunks_from(first).take_while(|chunk| chunk.offset < next);
    let breaks = passed.filter(|_| shelf.uses.records()).filter(withheld).map(Chunk::offsets);
    let mut from = first;
    for gap in breaks.chain(std::iter::once(next..next)) {
        if gap.start > from {
            canvas.rect("record-done", Tone::Accent, strip.over(track, from..gap.start), 2.5);
        }
        from = from.max(gap.end);
    }
    for lost in &view.lost {
        canvas.rect("record-lost", Tone::Pause, strip.over(track, lost.clone()), 2.5);
    }
}
