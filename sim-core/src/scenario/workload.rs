//! Estimates a run's work, so that a scenario that would take hours is refused before it starts.

use alloc::format;
use alloc::string::String;
use alloc::vec;

use super::{Launch, Scenario, Verb, limits};
use crate::document::Thousands;
use crate::time::Time;

pub(super) fn check(scenario: &Scenario) -> Result<(), String> {
    let founders = scenario.groups.iter().flat_map(|group| &group.founders);
    let later = scenario.actions.iter().filter_map(|action| match &action.verb {
        Verb::Start { launch, .. } => Some(launch),
        _ => None,
    });
    let mut busiest = vec![0; scenario.members.len()];
    for launch in founders.chain(later) {
        busiest[launch.member] = timers(scenario.duration, launch).max(busiest[launch.member]);
    }
    let work = busiest.into_iter().fold(0, u64::saturating_add);
    if work <= limits::WORK {
        return Ok(());
    }
    Err(format!(
        "this run needs about {} steps, and the limit is {}: lower `duration` or `members`",
        Thousands(work),
        Thousands(limits::WORK)
    ))
}

fn timers(duration: Time, launch: &Launch) -> u64 {
    let config = &launch.config;
    let intervals =
        [config.heartbeat_interval, config.auto_commit_interval, config.metadata_max_age];
    intervals.iter().map(|interval| duration.0 / interval.0.max(1_000)).sum()
}
