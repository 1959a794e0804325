//! The diagrams of a cluster.

mod gauges;
mod metadata;
mod quorum;

use partiscope_sim::time::Time;

use super::{Area, Drawing, LegendEntry, Scene};
use crate::lesson::ClusterPanel;
use crate::telling::Telling;

pub(super) fn draw(
    _telling: &Telling,
    _step: usize,
    panel: ClusterPanel,
    scene: &Scene,
    frame: Area,
) -> Drawing {
    match panel {
        ClusterPanel::Quorum => quorum::draw(scene, frame),
        ClusterPanel::Metadata => metadata::draw(scene, frame),
        ClusterPanel::Gauges => gauges::draw(scene, frame),
        _ => Drawing::default(),
    }
}

pub(super) fn legend(
    _telling: &Telling,
    _step: usize,
    _panel: ClusterPanel,
    _until: Time,
) -> Vec<LegendEntry> {
    Vec::new()
}
