//! The cluster's stage: a row for each broker and a column for each partition, so that the replicas
//! of a partition lie one above the other on one scale. Clients and the controller stand beside
//! them, or above them where the frame is narrow. A large cluster becomes a grid of brokers.

mod cast;
mod floor;
mod grid;
mod outsiders;
mod rows;
mod traffic;

use partiscope_sim::time::Time;

use self::cast::Cast;
use self::floor::Floor;
use crate::draw::canvas::Canvas;
use crate::draw::panel::named;
use crate::draw::{Area, Drawing, LegendEntry, Scene};
use crate::timeline::Timeline;

pub fn draw(scene: &Scene, frame: Area) -> Drawing {
    let (snapshot, mut canvas) = (scene.side.snapshot(scene.at), Canvas::default());
    let Some(cast) = Cast::new(scene, &snapshot) else { return Drawing::default() };
    let outsiders = outsiders::all(&cast);
    // The margin leaves room for a highlight.
    let floor = Floor::new(&cast, &outsiders, frame.inset(4.0, 4.0));
    traffic::wires(&mut canvas, &cast, &floor);
    for (index, (outsider, &(_, area))) in outsiders.iter().zip(&floor.outsiders).enumerate() {
        canvas.begin("outsider", index);
        outsider.draw(&mut canvas, area);
    }
    match floor.row_height {
        Some(_) => rows::draw(&mut canvas, &cast, &floor),
        None => grid::draw(&mut canvas, &cast, floor.brokers),
    }
    traffic::flights(&mut canvas, &cast, &floor);
    let others = outsiders.iter().map(outsiders::Outsider::describe);
    canvas.finish(cast.describe().chain(others).collect::<Vec<_>>().join(" "))
}

pub fn legend(sides: &[&Timeline], until: Time) -> Vec<LegendEntry> {
    let mut entries =
        vec![("solid member-0", "committed"), ("uncommitted member-0", "uncommitted")];
    if sides.iter().any(|side| cast::truncates(side, until)) {
        entries.push(("diverged", "diverged"));
    }
    named("brokers.legend", &entries)
}
