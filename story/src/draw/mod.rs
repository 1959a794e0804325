//! Diagrams, as pure functions from a run, an instant and a size to keyed shapes.
//!
//! Sizes are in CSS pixels. A diagram rearranges itself to fit, and never shrinks its text.

mod axis;
mod canvas;
mod geometry;
mod label;
pub mod lanes;
pub mod sequence;
mod shape;
pub mod stage;

pub use axis::Axis;
pub use geometry::{Area, Point};
pub use label::Label;
use partiscope_sim::time::Time;
pub use shape::{Drawing, Form, Key, Shape, Tone};

use crate::side::Side;
use crate::text::Language;

/// Everything that a diagram depends on, apart from its size.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub side: &'a Side,
    pub at: Time,
    pub language: &'a Language,
    /// The names of what to highlight.
    pub focus: &'a [String],
    /// Seconds of animation so far. It moves the records along their links.
    pub motion: f32,
    /// An open question must not be given away.
    pub hide_future: bool,
}

impl Scene<'_> {
    fn focuses_on(&self, name: &str) -> bool {
        self.focus.iter().any(|focus| focus == name)
    }
}
