//! Plays a scenario once, and lets any instant of it be looked at afterwards.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::fmt;

use crate::scenario::Scenario;
use crate::snapshot::Snapshot;
use crate::summary::Summary;
use crate::time::Time;
use crate::trace::Trace;
use crate::world::World;

/// Bounds both the memory that a run keeps and the replay that one seek needs.
const CHECKPOINTS: u64 = 32;
/// These two stop a loop that no reading of the scenario could have foreseen.
const MAX_STEPS: u64 = 500_000_000;
/// What a browser tab can bear.
const MAX_BYTES: u64 = 300_000_000;
/// Checkpoints may take this much in all. A world too heavy for that gets fewer, and slower seeks.
const CHECKPOINT_BYTES: u64 = MAX_BYTES / 3;
/// Weighing the world is work too, so it is done no more often than this.
const STEPS_PER_SLICE: u64 = 50_000;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Trace successful heartbeats, commits and lookups too. Meant for small scenarios.
    pub trace_routine: bool,
    /// Work out steady consumption by arithmetic. The results are the same either way.
    pub skip_ahead: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { trace_routine: false, skip_ahead: true }
    }
}

/// The scenario keeps the simulator busy past its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooMuchWork {
    pub reached: Time,
}

impl fmt::Display for TooMuchWork {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "too much happens in this scenario: the limit was reached after {} simulated seconds. \
             Lower `duration`, `members`, `partitions`, `rate` or `count`, or cap retries with `max_retries`",
            self.reached.0 / 1_000_000
        )
    }
}

/// A run in progress. It advances in slices, so that a page can show progress and cancel.
pub struct Runner {
    scenario: Rc<Scenario>,
    world: World,
    checkpoints: Vec<World>,
    /// How many of the instants for a checkpoint it has passed.
    passed: u64,
    weighed_at: u64,
    checkpoint_bytes: u64,
}

impl Runner {
    pub fn new(scenario: Rc<Scenario>, options: Options) -> Self {
        let world = World::new(scenario.clone(), options);
        Self {
            scenario,
            world,
            checkpoints: Vec::new(),
            passed: 0,
            weighed_at: 0,
            checkpoint_bytes: 0,
        }
    }

    pub fn now(&self) -> Time {
        self.world.env.now
    }

    /// Does a bounded amount of work, and says whether the run has reached its end.
    pub fn advance(&mut self, mut steps: u64) -> Result<bool, TooMuchWork> {
        while self.passed <= CHECKPOINTS {
            let next = Time(self.scenario.duration.0 * self.passed / CHECKPOINTS);
            let arrived = self.world.advance(next, &mut steps);
            if !arrived && self.world.steps - self.weighed_at < STEPS_PER_SLICE {
                return Ok(false);
            }
            self.weighed_at = self.world.steps;
            let kept = self.checkpoint_bytes + self.world.bytes();
            if self.world.steps > MAX_STEPS || kept + self.world.env.tracer.bytes() > MAX_BYTES {
                return Err(TooMuchWork { reached: self.now() });
            }
            if !arrived {
                return Ok(false);
            }
            self.passed += 1;
            if self.passed == 1 || kept <= CHECKPOINT_BYTES * self.passed / CHECKPOINTS {
                self.checkpoint_bytes = kept;
                self.checkpoints.push(self.world.clone());
            }
        }
        Ok(true)
    }

    pub fn finish(mut self) -> Result<Run, TooMuchWork> {
        while !self.advance(STEPS_PER_SLICE)? {}
        Ok(Run {
            scenario: self.scenario,
            summary: self.world.summary(),
            trace: Rc::new(self.world.env.tracer.trace.unwrap_or_default()),
            checkpoints: self.checkpoints,
        })
    }
}

/// A finished run.
#[derive(Debug)]
pub struct Run {
    pub scenario: Rc<Scenario>,
    pub summary: Summary,
    pub trace: Rc<Trace>,
    /// In order of time, from 0:00 on.
    checkpoints: Vec<World>,
}

/// A place in one run. Moving it forward a little replays only that little.
#[derive(Debug, Default)]
pub struct Cursor(Option<World>);

impl Run {
    pub fn new(scenario: Rc<Scenario>, options: Options) -> Result<Self, TooMuchWork> {
        Runner::new(scenario, options).finish()
    }

    /// The world once everything up to and including `at` has happened.
    pub fn seek(&self, cursor: &mut Cursor, at: Time) -> Snapshot {
        let at = at.min(self.scenario.duration);
        let checkpoint =
            &self.checkpoints[self.checkpoints.partition_point(|world| world.env.now <= at) - 1];
        let usable =
            cursor.0.take().filter(|world| (checkpoint.env.now..=at).contains(&world.env.now));
        let world = cursor.0.insert(usable.unwrap_or_else(|| checkpoint.clone()));
        world.advance(at, &mut { u64::MAX });
        world.snapshot()
    }

    pub fn snapshot(&self, at: Time) -> Snapshot {
        self.seek(&mut Cursor::default(), at)
    }
}
