//! Any scenario narrates itself: its runs become a lesson that the player can play.
//!
//! [`tell`] runs a scenario and chooses its steps, and [`prose`] words them in one language.

mod beats;
mod captions;
mod cluster;
mod narrator;
mod plot;
mod staging;
mod wording;

pub use narrator::Narrator;
use partiscope_sim::document::Error;
pub use plot::MOST_STEPS;
pub use wording::prose;

use crate::side::Side;
use crate::telling::Telling;

/// Runs each variant once. A page uses a [`Narrator`] instead, to stay responsive.
pub fn tell(scenario: &str) -> Result<Telling, Error> {
    Narrator::new(scenario)?.finish()
}

/// The simulator ignores captions, so this finds what is wrong with them, if there are any.
pub fn check_captions(scenario: &str) -> Result<(), Error> {
    if captions::read(scenario)?.is_empty() { Ok(()) } else { tell(scenario).map(drop) }
}

/// The names of the groups that a telling can be about.
pub fn groups(telling: &Telling) -> Vec<&str> {
    let mut names = Vec::new();
    for group in telling.sides.iter().flat_map(|side| &side.scenario.groups) {
        if !names.contains(&group.name.as_str()) {
            names.push(&group.name);
        }
    }
    names
}

/// The same runs, told about another group. A variant without that group shows its first.
pub fn about_group(telling: &Telling, name: &str) -> Result<Telling, Error> {
    let turn = |side: &Side| {
        let group = side.scenario.groups.iter().position(|group| group.name == name);
        Side::of_group(side.name.clone(), side.run.clone(), group.unwrap_or(0))
    };
    let sides = telling.sides.iter().map(turn).collect();
    staging::stage(&telling.lesson.scenario, sides, telling.unmet.clone())
}
