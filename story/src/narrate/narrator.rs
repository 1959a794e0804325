//! Plays a scenario's variants in bounded slices, so that a page can show progress and cancel.

use partiscope_sim::document::Error;
use partiscope_sim::run::{Options, Runner, TooMuchWork};
use partiscope_sim::scenario::{self, Variant};

use super::{captions, staging};
use crate::side::Side;
use crate::telling::{Misses, Telling};

/// To cancel one, drop it.
pub struct Narrator {
    text: String,
    variants: Vec<Variant>,
    /// Of the first variant that has no side yet.
    runner: Option<Runner>,
    sides: Vec<Side>,
    unmet: Misses,
}

impl Narrator {
    /// A slice of this many wake-ups takes a few milliseconds.
    const SLICE: u64 = 2_000;

    /// Reads the scenario, and plays nothing yet.
    pub fn new(text: &str) -> Result<Self, Error> {
        let variants = scenario::read(text)?.variants;
        let is_bare = |it: &Variant| it.scenario.groups.is_empty() && it.scenario.cluster.is_none();
        if variants.iter().any(is_bare) {
            return Err(Error::new(None, "there is nothing to show without a group or a cluster"));
        }
        captions::read(text)?;
        let (sides, unmet) = (Vec::new(), Vec::new());
        Ok(Self { text: text.to_owned(), variants, runner: None, sides, unmet })
    }

    /// Does a bounded amount of work, and says whether every variant has been played.
    pub fn advance(&mut self, wakeups: u64) -> Result<bool, Error> {
        let Some(Variant { name, scenario, expect }) = self.variants.get(self.sides.len()) else {
            return Ok(true);
        };
        let refuse = |error: TooMuchWork| Error::new(None, error.to_string());
        let mut runner = self.runner.take().unwrap_or_else(|| {
            let trace_routine = staging::traces_routine(scenario);
            Runner::new(scenario.clone(), Options { trace_routine, ..Options::default() })
        });
        if runner.advance(wakeups).map_err(refuse)? {
            let run = runner.finish().map_err(refuse)?;
            let failures = expect.check(&run.summary.tree());
            self.unmet.extend(failures.into_iter().map(|failure| (name.clone(), failure)));
            self.sides.push(Side::new(name.clone(), run));
        } else {
            self.runner = Some(runner);
        }
        Ok(self.sides.len() == self.variants.len())
    }

    /// From 0 to 1, by simulated time.
    pub fn progress(&self) -> f64 {
        let done = self.sides.len();
        let part = self.runner.as_ref().map_or(0.0, |runner| {
            runner.now().secs() / self.variants[done].scenario.duration.secs()
        });
        (done as f64 + part) / self.variants.len() as f64
    }

    /// Plays whatever is left, and chooses the steps.
    pub fn finish(mut self) -> Result<Telling, Error> {
        while !self.advance(Self::SLICE)? {}
        staging::stage(&self.text, self.sides, self.unmet)
    }
}
