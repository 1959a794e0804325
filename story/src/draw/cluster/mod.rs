//! The diagrams of a cluster.

mod accumulator;
mod brokers;
pub(super) mod card;
mod fitting;
mod gauges;
mod metadata;
mod operations;
mod quorum;
mod requests;
mod segments;
mod strip;

use partiscope_sim::time::Time;

use super::{Area, Drawing, LegendEntry, Scene, health};
use crate::lesson::ClusterPanel;
use crate::side::Side;
use crate::telling::Telling;

pub(super) fn draw(
    telling: &Telling,
    step: usize,
    panel: ClusterPanel,
    scene: &Scene,
    frame: Area,
) -> Drawing {
    match panel {
        ClusterPanel::Brokers => brokers::draw(scene, frame),
        ClusterPanel::Health => {
            let place = telling.place(step, scene.side);
            health::draw(&scene.of_timeline(), telling.axis(step), frame, place)
        }
        ClusterPanel::Acls => operations::acls::draw(scene, frame),
        ClusterPanel::Listeners => operations::listeners::draw(scene, frame),
        ClusterPanel::Quotas => operations::quotas::draw(scene, frame, &telling.timelines(step)),
        ClusterPanel::Migration => operations::migration::draw(scene, frame),
        ClusterPanel::Versions => operations::versions::draw(scene, frame),
        ClusterPanel::Quorum => quorum::draw(scene, frame),
        ClusterPanel::Metadata => metadata::draw(scene, frame),
        ClusterPanel::Gauges => gauges::draw(scene, frame),
        ClusterPanel::Segments => segments::draw(scene, frame, &cast(telling, step)),
        ClusterPanel::Accumulator => accumulator::draw(scene, frame),
        ClusterPanel::Requests => requests::draw(scene, frame, &cast(telling, step)),
    }
}

pub(super) fn legend(
    telling: &Telling,
    step: usize,
    panel: ClusterPanel,
    until: Time,
) -> Vec<LegendEntry> {
    match panel {
        ClusterPanel::Brokers => brokers::legend(&telling.timelines(step), until),
        ClusterPanel::Quotas => operations::quotas::legend(),
        ClusterPanel::Health => health::legend(&telling.timelines(step), until),
        ClusterPanel::Segments => segments::legend(&cast(telling, step)),
        ClusterPanel::Accumulator => accumulator::legend(),
        _ => Vec::new(),
    }
}

fn cast(telling: &Telling, step: usize) -> Vec<&Side> {
    telling.cast(step).iter().map(|&side| &telling.sides[side]).collect()
}
