//! Each take on a real cluster, laid over the simulated run that it was held against.

use leptos::prelude::*;
use partiscope_conformance::cluster::{History, Mark, Track, looks};
use partiscope_sim::cluster::metadata::PartitionState;
use partiscope_sim::partition::Partition;
use partiscope_sim::scenario::Scenario;
use partiscope_sim::time::Time;
use partiscope_story::draw::Tone;
use partiscope_story::draw::overlay::{Curve, Overlay, Strip};
use partiscope_story::text::{Language, number};

use super::case::ClusterCase;
use crate::diagram::diagram;
use crate::site::Site;

/// From back to front, each with its tone and that tone's class.
const MARKS: [(Mark, Tone, &str); 4] = [
    (Mark::LogStart, Tone::Member(1), "member-1"),
    (Mark::LastStable, Tone::Backlog, "backlog"),
    (Mark::LogEnd, Tone::Soft, "soft"),
    (Mark::HighWatermark, Tone::Accent, "accent"),
];

pub fn overlays(site: Site, case: &ClusterCase) -> AnyView {
    let language = site.words.language();
    let takes = case.recording.takes.iter().zip(&case.comparison.takes);
    let sides: Vec<_> = takes.map(|(take, found)| [&take.history, &*found.simulated]).collect();
    let mut marks = MARKS.to_vec();
    marks.retain(|&(mark, ..)| sides.iter().flatten().any(|history| stands_out(history, mark)));

    let mut views = Vec::new();
    for ((sides, found), n) in sides.into_iter().zip(&case.comparison.takes).zip(1..) {
        let values =
            [("version", &*case.recording.kafka), ("n", &number(n)), ("seed", &number(found.seed))];
        views.push(view! { <h3>{language.fill("checked-cluster.take", &values)}</h3> }.into_any());
        for &partition in found.simulated.states.keys() {
            let painter = Painter { scenario: &case.scenario, language: &language, partition };
            let overlay = painter.overlay(sides, &marks);
            let picture = diagram("img", Box::new(move |frame| overlay.draw(frame)));
            views.push(view! { <div class="overlay">{picture}</div> }.into_any());
        }
    }
    let lines = marks.iter().rev().map(|&(mark, _, tone)| (mark.name(), format!("stroke {tone}")));
    let kinds = [("real", "stroke ink".to_owned()), ("simulated", "simulated ink".to_owned())];
    let legend = lines.chain(kinds).map(|(key, class)| {
        let name = language.say(&format!("checked-cluster.{key}"));
        view! { <li><svg viewBox="0 0 22 14" aria-hidden="true"><path class=class d="M0 7H22" /></svg>{name}</li> }.into_any()
    });
    view! { {views}<ul class="legend">{legend.collect::<Vec<_>>()}</ul> }.into_any()
}

/// The log start mostly stays at 0, and the last stable offset at the high watermark.
fn stands_out(history: &History, mark: Mark) -> bool {
    history.offsets.values().flatten().any(|&(_, [start, stable, high_watermark, _])| match mark {
        Mark::LogStart => start > 0,
        // A real broker's two are read one after the other.
        Mark::LastStable => stable + 1 < high_watermark,
        Mark::HighWatermark | Mark::LogEnd => true,
    })
}

struct Painter<'a> {
    scenario: &'a Scenario,
    language: &'a Language,
    partition: Partition,
}

impl Painter<'_> {
    fn overlay(&self, sides: [&History; 2], marks: &[(Mark, Tone, &str)]) -> Overlay {
        let end = self.scenario.duration;
        let values =
            |mark: Mark, at| sides.map(|it| it.offsets_at(self.partition, at)[mark as usize]);
        let curves = marks.iter().map(|&(mark, tone, _)| {
            let point = |at| (at, values(mark, at)[0], values(mark, at)[1]);
            Curve { tone, points: looks(end).map(point).collect() }
        });
        let compacts = sides.iter().any(|it| it.changes.contains_key(&Track::Gaps(self.partition)));
        let strips = sides.iter().zip(["checked-cluster.kafka", "checked.simulator"]);
        let strips = strips.map(|(history, name)| Strip {
            name: self.language.say(name),
            stretches: if compacts { self.gaps(history) } else { self.states(history) },
        });
        let [real, simulated] = values(Mark::LogEnd, end).map(number);
        let partition = self.scenario.partition_name(self.partition);
        let facts = [("partition", &*partition), ("real", &real), ("simulated", &simulated)];
        let description = self.language.fill("checked-cluster.picture", &facts);
        Overlay { end, curves: curves.collect(), strips: strips.collect(), description }
    }

    fn states(&self, history: &History) -> Vec<(Time, String, Tone)> {
        let stretch = |(at, state): &(Time, PartitionState)| {
            let [leader, isr] = [state.leader.as_slice(), &state.isr].map(History::brokers);
            let led =
                self.language.fill("checked-cluster.led", &[("leader", &leader), ("isr", &isr)]);
            match state.leader {
                None => (*at, self.language.say("checked-cluster.offline"), Tone::Pause),
                Some(_) if state.is_under_replicated() => (*at, led, Tone::Soft),
                Some(_) => (*at, led, Tone::Accent),
            }
        };
        history.states.get(&self.partition).into_iter().flatten().map(stretch).collect()
    }

    fn gaps(&self, history: &History) -> Vec<(Time, String, Tone)> {
        let passes = history.changes.get(&Track::Gaps(self.partition)).into_iter().flatten();
        let passes = passes.map(|(at, offsets)| {
            (
                *at,
                self.language.fill("checked-cluster.removed", &[("offsets", offsets)]),
                Tone::Accent,
            )
        });
        let before = (Time::ZERO, self.language.say("checked-cluster.whole"), Tone::Soft);
        [before].into_iter().chain(passes).collect()
    }
}
