//! The stage: partitions, members and the coordinator in fixed places, with links and messages
//! between them. It takes whichever of three arrangements fits.

mod cast;
mod grid;
mod log_strip;
mod props;
mod standing;
mod tall;
mod wide;

use self::cast::Cast;
pub(super) use self::props::wrap;
use super::canvas::Canvas;
use super::{Area, Drawing, Scene};

pub fn draw(scene: &Scene, frame: Area) -> Drawing {
    let (cast, mut canvas) = (Cast::new(scene), Canvas::default());
    // The margin leaves room for a highlight.
    let mut area = frame.inset(5.0, 5.0);
    if !cast.sinks.is_empty() {
        props::sinks(&mut canvas, &cast, area.cut_bottom(28.0));
    }
    if wide::fits(&cast, area) {
        wide::draw(&mut canvas, &cast, area);
    } else if tall::fits(&cast, area) {
        tall::draw(&mut canvas, &cast, area);
    } else {
        grid::draw(&mut canvas, &cast, area);
    }
    canvas.finish(cast.describe())
}
