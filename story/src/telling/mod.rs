//! A lesson, run with the reader's choices.

mod caption;
pub(crate) mod cluster_facts;
mod epoch_facts;
mod facts;
mod glide;
mod locate;
pub(crate) mod log_facts;
mod operations_facts;
mod value;

use std::rc::Rc;

pub use caption::{Caption, Choice, Question};
pub use facts::Facts;
pub use glide::Glide;
pub use locate::Instant;
use partiscope_sim::FULL;
use partiscope_sim::document::Error;
use partiscope_sim::expect::Unmet;
use partiscope_sim::run::{Options, Run};
use partiscope_sim::time::Time;
pub use value::Value;

use crate::draw::{Axis, health};
use crate::lesson::{Choices, Lesson, LessonError, SCENARIO_FILE, SCRIPT_FILE};
use crate::side::Side;

/// What the scenario expects and the runs do not give, each with its variant.
pub type Misses = Vec<(String, Unmet)>;

#[derive(Debug)]
pub struct Telling {
    pub lesson: Rc<Lesson>,
    pub choices: Choices,
    pub sides: Vec<Side>,
    /// Where each of the lesson's anchors lies, if its event happens.
    pub instants: Vec<Option<Instant>>,
    pub unmet: Misses,
    /// For each step, the sides on screen.
    casts: Vec<Vec<usize>>,
    /// For each step, the axis that those sides share.
    axes: Vec<Rc<Axis>>,
}

impl Telling {
    pub fn new(lesson: Rc<Lesson>, choices: Choices) -> Result<Self, LessonError> {
        let (sides, unmet) =
            Self::run(&lesson, &choices).map_err(LessonError::in_file(SCENARIO_FILE))?;
        let telling =
            Self::of_sides(lesson, sides, unmet).map_err(LessonError::in_file(SCRIPT_FILE))?;
        Ok(Self { choices, ..telling })
    }

    fn run(lesson: &Lesson, choices: &Choices) -> Result<(Vec<Side>, Misses), Error> {
        let (mut sides, mut unmet) = (Vec::new(), Vec::new());
        for variant in lesson.scenario_with(choices)?.variants {
            if variant.scenario.groups.is_empty() && variant.scenario.cluster.is_none() {
                return Err(Error::new(None, "a lesson needs a group or a cluster"));
            }
            let run =
                Run::new(variant.scenario, Options { trace_routine: true, ..Options::default() });
            let run = run.map_err(|error| Error::new(None, error.to_string()))?;
            let failures = variant.expect.check(&run.summary.tree());
            unmet.extend(failures.into_iter().map(|failure| (variant.name.clone(), failure)));
            sides.push(Side::new(variant.name, run));
        }
        Ok((sides, unmet))
    }

    /// Finds a lesson's steps in runs that have been played already.
    pub(crate) fn of_sides(
        lesson: Rc<Lesson>,
        sides: Vec<Side>,
        unmet: Misses,
    ) -> Result<Self, Error> {
        let mut telling = Self {
            lesson,
            choices: Choices::new(),
            sides,
            instants: Vec::new(),
            unmet,
            casts: Vec::new(),
            axes: Vec::new(),
        };
        telling.stage()?;
        Ok(telling)
    }

    fn stage(&mut self) -> Result<(), Error> {
        for (step, anchor) in self.lesson.steps.iter().zip(&self.lesson.anchors) {
            let named = step.sides.iter().map(|name| self.side_named(name, anchor.line));
            let mut cast = named.collect::<Result<Vec<_>, _>>()?;
            if cast.is_empty() {
                cast.extend(0..self.sides.len());
            }
            let lacks_group = |&side: &usize| self.sides[side].scenario.groups.is_empty();
            if let Some(panel) = step.panels.iter().find(|panel| panel.needs_group())
                && FULL
                && cast.iter().any(lacks_group)
            {
                let message =
                    format!("`{}` shows a group, and the scenario has none", panel.name());
                return Err(Error::new(anchor.line, message));
            }
            self.casts.push(cast);
        }
        for step in 0..self.casts.len() {
            let alike = (0..step).find(|&earlier| {
                self.casts[earlier] == self.casts[step]
                    && self.shows_health(earlier) == self.shows_health(step)
            });
            let axis =
                alike.map_or_else(|| Rc::new(self.new_axis(step)), |it| self.axes[it].clone());
            self.axes.push(axis);
        }
        self.instants = self.locate_all()?;
        Ok(())
    }

    fn new_axis(&self, step: usize) -> Axis {
        let sides = self.timelines(step);
        let end = sides.iter().map(|side| side.duration()).max().unwrap_or_default();
        if self.shows_health(step) {
            return health::axis(&sides, end, self.lesson.fold);
        }
        let lanes = sides.iter().flat_map(|side| side.trace.lanes.values());
        Axis::new(&lanes.map(Vec::as_slice).collect::<Vec<_>>(), end, self.lesson.fold)
    }

    fn side_named(&self, name: &str, line: Option<usize>) -> Result<usize, Error> {
        let side = self.sides.iter().position(|side| side.name == name);
        side.ok_or_else(|| Error::new(line, format!("the scenario has no variant `{name}`")))
    }

    pub fn cast(&self, step: usize) -> &[usize] {
        &self.casts[step]
    }

    pub fn axis(&self, step: usize) -> &Rc<Axis> {
        &self.axes[step]
    }

    /// A step whose event does not happen stays where the one before it was.
    pub fn step_time(&self, step: usize) -> Time {
        self.instants[..=step]
            .iter()
            .rev()
            .flatten()
            .next()
            .map_or(Time::ZERO, |instant| instant.at)
    }

    /// The step that narrates `at`, among those that show the same sides as `near`.
    pub fn step_at(&self, at: Time, near: usize) -> usize {
        if self.step_time(near) == at {
            return near;
        }
        let alike = || {
            (0..self.casts.len()).filter(|&step| {
                self.casts[step] == self.casts[near] && self.instants[step].is_some()
            })
        };
        let begun = alike()
            .filter(|&step| self.step_time(step) <= at)
            .max_by_key(|&step| self.step_time(step));
        begun.or(alike().next()).unwrap_or(near)
    }

    /// The way from `from` to a step's instant.
    pub fn glide(&self, from: Time, step: usize) -> Glide {
        let sides: Vec<_> = self.cast(step).iter().map(|&side| &self.sides[side]).collect();
        Glide::new(&sides, from, self.step_time(step))
    }
}
