//! A range of steps, as addresses and the command write it.

use std::ops::RangeInclusive;

use super::Lesson;

impl Lesson {
    pub fn all_steps(&self) -> RangeInclusive<usize> {
        0..=self.steps.len() - 1
    }

    /// Finds the steps of `3-6`, or of one step's name. Either end is a number or an id.
    pub fn step_range(&self, name: &str) -> Option<RangeInclusive<usize>> {
        let between = |(dash, _)| Some(self.step(&name[..dash])?..=self.step(&name[dash + 1..])?);
        let range = self.step(name).map(|step| step..=step);
        range.or_else(|| name.match_indices('-').find_map(between)).filter(|it| !it.is_empty())
    }
}
