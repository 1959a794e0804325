//! "Compare modes": one group, run in five modes against four incidents.
//!
//! A [`Baseline`] is the user's scenario without its own actions. With [`Assumptions`] it gives the
//! text of each cell's scenario, a [`Comparison`] runs them, and a [`Rollout`] says how to get from
//! the baseline to a mode.

mod baseline;
mod comparison;
mod incident;
mod mode;
mod rollout;

pub use baseline::{Baseline, Unfit};
pub use comparison::{Cell, Comparison, FIGURES, SEEDS};
pub use incident::{Assumption, Assumptions, Incident};
pub use mode::Mode;
pub use rollout::{Change, Rollout, Stage};
