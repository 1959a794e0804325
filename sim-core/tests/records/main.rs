//! What becomes of records: commits, rewinds, lag and loss. Each value is worked out by hand.

mod commits;
mod lag;
mod positions;
mod properties;
mod share;

use partiscope_sim::run::{Options, Run};
use partiscope_sim::scenario;
use partiscope_sim::snapshot::{GroupView, PartitionView};
use partiscope_sim::summary::GroupSummary;
use partiscope_sim::time::Time;

/// Topic `t` and group `g`. `rest` is the top level's other keys.
fn text(duration: &str, topic: &str, group: &str, rest: &str) -> String {
    format!(
        "version = 1\nduration = '{duration}'\ntopics.t = {{ {topic} }}\n{rest}\n[groups.g]\n{group}"
    )
}

fn run(text: &str, options: Options) -> Run {
    let file = scenario::read(text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    Run::new(file.variants[0].scenario.clone(), options).unwrap()
}

fn play(duration: &str, topic: &str, group: &str, rest: &str) -> Run {
    run(&text(duration, topic, group, rest), Options::default())
}

#[track_caller]
fn refused(group: &str, rest: &str, cause: &str) {
    let error = scenario::read(&text("1m", "partitions = 2", group, rest)).unwrap_err();
    assert!(error.message.contains(cause), "{error}");
    assert!(error.line.is_some(), "{error}");
}

fn figures(run: &Run) -> &GroupSummary {
    run.summary.groups.last().unwrap()
}

fn group_at(run: &Run, millis: u64) -> GroupView {
    run.snapshot(Time::from_millis(millis)).groups.pop().unwrap()
}

fn first_partition_at(run: &Run, millis: u64) -> PartitionView {
    group_at(run, millis).partitions.swap_remove(0)
}

fn bounds(ranges: &[std::ops::Range<u64>]) -> Vec<(u64, u64)> {
    ranges.iter().map(|range| (range.start, range.end)).collect()
}
