//! Share groups: locks, verdicts and delivery counts.

use std::collections::BTreeMap;

use partiscope_sim::invariants;
use partiscope_sim::run::{Options, Run};
use partiscope_sim::snapshot::RecordState::{Acknowledged, Acquired};
use partiscope_sim::time::Time;
use partiscope_sim::trace::ShareStep::{
    self, Accepted, Exhausted, LockExpired, Redelivered, Refused, Rejected, Released,
};
use partiscope_sim::trace::{GroupEvent, What};

use crate::properties::{SEEDS, assert_shortcuts_change_nothing, troubled};
use crate::{figures, first_partition_at, play, refused, run};

const ONE_BY_ONE: &str = "type = 'share'\nprocess = '1s'\nconfig.max.poll.records = 1";

fn count(run: &Run, step: ShareStep) -> u64 {
    figures(run).share.steps[step as usize]
}

#[test]
fn members_beyond_the_partitions_work_too() {
    let processed = |kind: &str, members| {
        let group = format!("members = {members}\n{}", ONE_BY_ONE.replace("share", kind));
        let flood = "actions = [{ at = '0s', produce = 't', count = 1000 }]";
        figures(&play("10.5s", "partitions = 2", &group, flood)).processed
    };
    assert_eq!([2, 5, 6].map(|members| processed("consumer", members)), [20, 20, 20]);
    assert_eq!([2, 5, 6].map(|members| processed("share", members)), [20, 50, 60]);
}

#[test]
fn a_frozen_members_record_comes_back_when_its_lock_ends_and_so_out_of_order() {
    let actions =
        "actions = [{ at = '1s', produce = 't', count = 4 }, { at = '1.5s', freeze = 'B' }]";
    let run =
        play("60s", "partitions = 1", &format!("members = ['A', 'B']\n{ONE_BY_ONE}"), actions);
    let waiting = first_partition_at(&run, 11_000);
    let records: Vec<_> =
        waiting.in_flight.iter().map(|it| (it.state, it.deliveries, it.lock)).collect();
    let done = (Acknowledged, 1, None);
    assert_eq!(records, [(Acquired, 1, Some((1, Time::from_secs(20)))), done, done, done]);
    assert_eq!((waiting.committed, waiting.position, waiting.lag()), (Some(0), Some(4), Some(1)));

    let again = first_partition_at(&run, 31_000).in_flight[0];
    assert_eq!((again.deliveries, again.lock), (2, Some((0, Time::from_secs(30)))));
    assert_eq!([LockExpired, Redelivered, Accepted].map(|step| count(&run, step)), [1, 1, 4]);
    let end = figures(&run);
    assert_eq!((end.share.out_of_order, end.duplicates, end.lost, end.end_lag), (1, 0, 0, 0));
    assert_eq!((end.evictions, end.paused_ms(), end.peak_lag_time.millis()), (1, 0, 31_003));
}

#[test]
fn a_crash_frees_a_record_at_once_unless_the_broker_cannot_see_the_connection_close() {
    let steps = |before: &str| {
        let actions = format!(
            "actions = [{{ at = '1s', produce = 't', count = 2 }}, {before} {{ at = '1.5s', crash = 'B' }}]"
        );
        let group = format!("members = ['A', 'B']\n{ONE_BY_ONE}");
        let run = play("5s", "partitions = 1", &group, &actions);
        [Released, Redelivered, Accepted].map(|step| count(&run, step))
    };
    assert_eq!(steps(""), [1, 1, 2]);
    assert_eq!(steps("{ at = '1.2s', isolate = 'B' },"), [0, 0, 1]);
}

#[test]
fn one_stuck_record_fills_the_window() {
    let rest = "cluster.config.group.share.partition.max.record.locks = 100\n\
                actions = [{ at = '1s', produce = 't', count = 500 }, { at = '1001ms', stall = 'B' }]";
    let group = "members = ['A', 'B']\ntype = 'share'\nconfig.max.poll.records = 1";
    let run = play("40s", "partitions = 1", group, rest);
    let stuck = first_partition_at(&run, 30_000);
    assert_eq!((stuck.committed, stuck.position, stuck.lag()), (Some(0), Some(100), Some(401)));
    assert_eq!(first_partition_at(&run, 40_000).committed, Some(500));
}

#[test]
fn a_record_that_throws_is_released_up_to_the_limit_or_rejected() {
    for (on_error, fails, wanted) in [
        ("release", "2", [2, 0, 0, 1]),
        ("release", "'always'", [4, 1, 0, 0]),
        ("reject", "'always'", [0, 0, 1, 0]),
    ] {
        let actions =
            format!("actions = [{{ at = '1s', produce = 't', count = 1, fails = {fails} }}]");
        let run = play(
            "20s",
            "partitions = 1",
            &format!("members = 2\non_error = '{on_error}'\n{ONE_BY_ONE}"),
            &actions,
        );
        assert_eq!([Released, Exhausted, Rejected, Accepted].map(|step| count(&run, step)), wanted);
        assert_eq!((figures(&run).lost, figures(&run).end_lag), (1 - wanted[3], 0));
    }
}

#[test]
fn work_that_outlasts_the_lock_is_repeated_and_never_accepted() {
    let group = "members = 2\ntype = 'share'\nprocess = '40s'";
    let run =
        play("4m", "partitions = 1", group, "actions = [{ at = '1s', produce = 't', count = 1 }]");
    assert_eq!(
        [LockExpired, Exhausted, Refused, Accepted].map(|step| count(&run, step)),
        [4, 1, 4, 0]
    );
    assert_eq!((figures(&run).processed, figures(&run).duplicates, figures(&run).lost), (5, 4, 0));
}

#[test]
fn what_does_not_fit_a_share_group_is_refused() {
    refused(
        "type = 'share'\nconfig.enable.auto.commit = false",
        "",
        "Kafka refuses `enable.auto.commit`",
    );
    refused("type = 'share'\nstatic = true", "", "does not apply");
    refused("type = 'share'\non_error = 'park'", "", "\"release\", \"reject\"");
    refused("type = 'share'\nmembers = 201", "", "the limit is 200");
    refused("type = 'share'", "actions = [{ at = '1s', reset = 'g', to = 0 }]", "not simulated");
    refused("", "cluster.config.group.share.delivery.count.limit = 11", "at most 10");
    refused("", "cluster.config.group.share.record.lock.duration.ms = 5000", "not be below");
}

fn scenario(seed: u64) -> String {
    let keys = format!("type = 'share'\nconfig.max.poll.records = {}", 1 + seed * seed % 200);
    let extra = [
        "produce = 't', count = 2, fails = 'always'",
        "start = 'D'",
        "roll = 'g', surge = true, down = '2s'",
    ];
    troubled(seed, &keys, &extra)
}

#[derive(Default)]
struct Story {
    holder: Option<usize>,
    deliveries: u32,
    finished: bool,
}

#[test]
fn a_record_has_one_holder_at_a_time_and_five_deliveries_at_most() {
    let mut seen = [0; ShareStep::NAMES.len()];
    for text in (0..SEEDS).map(scenario) {
        let run = run(&text, Options { trace_routine: true, ..Options::default() });
        assert_eq!(invariants::check(&run.scenario, &run.trace), Ok(()));
        let mut records = BTreeMap::<_, Story>::new();
        for event in &run.trace.events {
            let What::Group(_, GroupEvent::Share(event)) = &event.what else { continue };
            seen[event.step as usize] += 1;
            for offset in event.offsets.clone().filter(|_| event.step != Refused) {
                let record = records.entry((event.partition, offset)).or_default();
                assert!(!record.finished, "{event:?} in\n{text}");
                if matches!(event.step, ShareStep::Acquired | Redelivered) {
                    assert_eq!(record.holder.replace(event.member), None, "{event:?} in\n{text}");
                    record.deliveries += 1;
                } else {
                    assert_eq!(record.holder.take(), Some(event.member), "{event:?} in\n{text}");
                    record.finished = !matches!(event.step, Released | LockExpired);
                }
                assert!(record.deliveries == event.deliveries && record.deliveries <= 5, "{text}");
            }
        }
        assert!(figures(&run).lost <= count(&run, Exhausted), "{text}");
        let end = run.snapshot(run.scenario.duration);
        assert!(end.groups[0].partitions.iter().all(|view| !view.state.is_paused()), "{text}");
        assert!(
            end.members.iter().flatten().all(|it| !it.is_running() || !it.owned.is_empty()),
            "{text}"
        );
    }
    assert!(
        [LockExpired, Exhausted, Refused, Released].iter().all(|&step| seen[step as usize] > 3),
        "{seen:?}"
    );
}

#[test]
fn seeking_in_a_share_group_equals_a_straight_run() {
    (0..SEEDS).step_by(3).for_each(|seed| assert_shortcuts_change_nothing(&scenario(seed)));
}
