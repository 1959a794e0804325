//! Diagrams, as pure functions from a run, an instant and a size to keyed shapes.
//!
//! Sizes are in CSS pixels. A diagram rearranges itself to fit, and never shrinks its text.

mod axis;
mod canvas;
mod cluster;
mod epochs;
mod geometry;
mod label;
mod log;
pub mod overlay;
mod panel;
pub mod poster;
pub mod sequence;
mod shape;
pub mod stage;
mod tables;
mod timed;

pub use axis::Axis;
pub(crate) use geometry::Px;
pub use geometry::{Area, Point};
pub use label::Label;
pub use panel::{Arrangement, LegendEntry};
use partiscope_sim::time::Time;
pub use shape::{Drawing, Form, Key, Shape, Tone};
pub use timed::{Place, health, lanes, pick};

use crate::side::Side;
use crate::text::Language;
use crate::timeline::Timeline;

/// Everything that a diagram depends on, apart from its size.
pub struct Scene<'a, Subject = Side> {
    /// The lanes need only a timeline, so they can draw a recording too.
    pub side: &'a Subject,
    pub at: Time,
    pub language: &'a Language,
    /// The names of what to highlight.
    pub focus: &'a [String],
    /// Seconds of animation so far. It moves the records along their links.
    pub motion: f32,
    /// An open question must not be given away.
    pub hide_future: bool,
}

impl<'a> Scene<'a> {
    pub fn of_timeline(&self) -> Scene<'a, Timeline> {
        let &Self { side, at, language, focus, motion, hide_future } = self;
        Scene { side, at, language, focus, motion, hide_future }
    }
}

impl<Subject> Scene<'_, Subject> {
    fn focuses_on(&self, name: &str) -> bool {
        self.focus.iter().any(|focus| focus == name)
    }
}
