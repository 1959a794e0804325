//! Runs the grid in bounded slices: every cell with the scenario's own seed, and then with more.

use std::rc::Rc;

use partiscope_sim::document::Error;
use partiscope_sim::run::{Options, Run, Runner, TooMuchWork};
use partiscope_sim::scenario::Scenario;
use partiscope_sim::sort;
use partiscope_sim::summary::GroupSummary;

use super::baseline::read_derived;
use super::{Assumptions, Baseline, Incident, Mode};
use crate::figures::summary_value;
use crate::telling::Value;
use crate::text::{number, tenths};

/// Pause comes first. A cooperative round costs far less than an eager one, so nothing may be
/// ranked by `rebalances`.
pub const FIGURES: [&str; 5] =
    ["paused_ms", "longest_pause_ms", "rebalances", "duplicates", "peak_lag"];
pub const SEEDS: usize = 5;
const CELLS: usize = Incident::ALL.len() * Mode::ALL.len();

/// One mode in one incident.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    /// One for each seed so far.
    pub runs: Vec<GroupSummary>,
    /// Whether some run ended with a partition still paused, so that its figures are too low.
    pub unsettled: bool,
}

/// To cancel one, drop it.
pub struct Comparison {
    pub baseline: Rc<Baseline>,
    pub assumptions: Assumptions,
    pub seeds: usize,
    /// These three fill up in the order of `Incident::ALL` and, within each, of `Mode::ALL`.
    mode_texts: Vec<String>,
    scenarios: Vec<Rc<Scenario>>,
    cells: Vec<Cell>,
    finished: usize,
    runner: Option<Runner>,
}

impl Comparison {
    pub fn new(baseline: Rc<Baseline>, assumptions: Assumptions, seeds: usize) -> Self {
        let (mode_texts, scenarios, cells) = (Vec::new(), Vec::new(), vec![Cell::default(); CELLS]);
        Self {
            baseline,
            assumptions,
            seeds,
            mode_texts,
            scenarios,
            cells,
            finished: 0,
            runner: None,
        }
    }

    pub fn cell(&self, incident: Incident, mode: Mode) -> &Cell {
        &self.cells[incident as usize * Mode::ALL.len() + mode as usize]
    }

    /// How many runs have finished, and how many there are.
    pub fn progress(&self) -> (usize, usize) {
        (self.finished, CELLS * self.seeds)
    }

    /// How many seeds every cell has been run with.
    pub fn seeds_done(&self) -> usize {
        self.finished / CELLS
    }

    /// Does a bounded amount of work, and says whether the grid is complete.
    pub fn advance(&mut self, wakeups: u64) -> Result<bool, Error> {
        if self.seeds_done() < self.seeds {
            let refuse = |error: TooMuchWork| Error::new(None, error.to_string());
            match self.runner.take() {
                None => self.runner = Some(self.begin()?),
                Some(mut runner) => match runner.advance(wakeups).map_err(refuse)? {
                    true => self.record(runner.finish().map_err(refuse)?),
                    false => self.runner = Some(runner),
                },
            }
        }
        Ok(self.seeds_done() == self.seeds)
    }

    fn begin(&mut self) -> Result<Runner, Error> {
        let cell = self.finished % CELLS;
        let (incident, mode) = (Incident::ALL[cell / Mode::ALL.len()], cell % Mode::ALL.len());
        if self.mode_texts.len() == mode {
            self.mode_texts.push(self.baseline.text_in(Mode::ALL[mode])?);
        }
        if self.scenarios.len() == cell {
            let text =
                self.baseline.with_incident(&self.mode_texts[mode], incident, &self.assumptions)?;
            self.scenarios.push(read_derived(&text)?);
        }
        let first = &self.scenarios[cell];
        let seed = first.seed.wrapping_add(self.seeds_done() as u64);
        Ok(Runner::new(Rc::new(Scenario { seed, ..Scenario::clone(first) }), Options::default()))
    }

    fn record(&mut self, mut run: Run) {
        let cell = &mut self.cells[self.finished % CELLS];
        let mut ends = run.trace.lanes.values().filter_map(|spans| spans.last());
        cell.unsettled |= ends.any(|span| span.state.is_paused());
        cell.runs.push(GroupSummary { assignment: Vec::new(), ..run.summary.groups.remove(0) });
        self.finished += 1;
    }
}

impl Cell {
    /// A figure with the scenario's own seed, which is the run that the cell opens, and its range
    /// over the seeds so far if they differ visibly. Times are in seconds.
    pub fn words(&self, figure: &str) -> (String, Option<String>) {
        let mut values: Vec<_> =
            self.runs.iter().filter_map(|run| summary_value(run, &[figure])).collect();
        let show = |value: Option<&Value>| match value {
            Some(Value::Duration(time) | Value::PartitionSeconds(time)) => tenths(*time),
            other => other.and_then(Value::amount).map(number).unwrap_or_default(),
        };
        let first = show(values.first());
        sort::by_key(&mut values, Value::amount);
        let (least, most) = (show(values.first()), show(values.last()));
        (first, (least != most).then(|| format!("{least}–{most}")))
    }
}
