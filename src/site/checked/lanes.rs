//! Real and simulated lanes, one above the other on one axis.

use std::rc::Rc;

use leptos::prelude::*;
use partiscope_story::draw::{Axis, Scene, lanes};
use partiscope_story::timeline::Timeline;

use super::case::GroupCase;
use crate::diagram::{diagram, patterns, swatches};
use crate::reactive::{Text, text};
use crate::site::Site;

pub fn lanes(site: Site, case: &GroupCase) -> AnyView {
    let (run, words) = (&case.comparison.run, site.words);
    let simulated = Timeline::new(run.scenario.clone(), run.trace.clone());
    let takes = case
        .recording
        .takes
        .iter()
        .map(|take| Timeline::new(run.scenario.clone(), Rc::new(take.trace.clone())));
    let timelines: Vec<_> = [simulated].into_iter().chain(takes).collect();
    let spans: Vec<_> = timelines
        .iter()
        .flat_map(|timeline| timeline.trace.lanes.values())
        .map(Vec::as_slice)
        .collect();
    let axis = Rc::new(Axis::new(&spans, run.scenario.duration, true));
    let legend = swatches(words, lanes::legend(&timelines.iter().collect::<Vec<_>>(), axis.end));
    let rows = timelines.into_iter().enumerate().map(|(take, timeline)| {
        let version = case.recording.kafka.clone();
        let name = text(move || match take {
            0 => words.now("checked.simulator"),
            _ => words
                .language()
                .fill("checked.take", &[("version", &version), ("n", &take.to_string())]),
        });
        row(site, name, timeline, axis.clone())
    });
    view! { {rows.collect::<Vec<_>>()}<ul class="legend">{legend}</ul>{patterns()} }.into_any()
}

fn row(site: Site, name: Text, timeline: Timeline, axis: Rc<Axis>) -> AnyView {
    let height = format!("--height:{}", lanes::height(timeline.partitions.len(), &axis) as u32);
    let draw = move |frame| {
        let language = site.words.language();
        let scene = Scene {
            side: &timeline,
            at: axis.end,
            language: &language,
            focus: &[],
            motion: 0.0,
            hide_future: false,
        };
        lanes::still(&scene, &axis, frame)
    };
    view! { <h3>{name}</h3><div class="scrubbable" style=height>{diagram("img", Box::new(draw))}</div> }.into_any()
}
