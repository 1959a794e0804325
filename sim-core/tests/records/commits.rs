//! When the commit is made decides whether a crash repeats records or loses them.

use partiscope_sim::run::Run;
use partiscope_sim::time::Time;
use partiscope_sim::trace::{MemberEvent, What};

use crate::{bounds, figures, first_partition_at, group_at, play, refused};

/// Ten records land at 1 s and take 1 s each. The member goes at 5.5 s, and is back at 6.5 s.
fn interrupted(verb: &str, keys: &str) -> Run {
    let actions = format!(
        "actions = [{{ at = '1s', produce = 't', count = 10 }}, {{ at = '5.5s', {verb} = 'A', for = '1s' }}]"
    );
    let group =
        format!("members = ['A']\nprocess = '1s'\nconfig.enable.auto.commit = false\n{keys}");
    play("90s", "partitions = 1", &group, &actions)
}

#[test]
fn committing_afterwards_repeats_the_finished_part_of_a_batch() {
    for style in ["commit = 'sync'", "commit = 'async'"] {
        let run = interrupted("crash", style);
        let (figures, end) = (figures(&run), first_partition_at(&run, 90_000));
        assert_eq!((figures.processed, figures.duplicates, figures.lost), (14, 4, 0));
        assert_eq!((bounds(&end.repeated), bounds(&end.lost)), (vec![(0, 4)], vec![]));
        let busy = first_partition_at(&run, 5_400);
        assert_eq!((busy.committed, busy.processed, busy.position), (Some(0), 4, Some(10)));
    }
}

#[test]
fn committing_first_loses_the_rest_of_the_batch() {
    let run = interrupted("crash", "commit = 'before'");
    assert_eq!((figures(&run).processed, figures(&run).duplicates, figures(&run).lost), (4, 0, 6));
    assert_eq!(bounds(&first_partition_at(&run, 90_000).lost), [(4, 10)]);
}

#[test]
fn a_pool_hides_its_backlog_from_lag_and_a_crash_loses_it() {
    let run = interrupted("crash", "workers = 2");
    let busy = first_partition_at(&run, 3_500);
    assert_eq!((busy.lag(), busy.processed, busy.backlog), (Some(0), 4, 6));
    assert_eq!(run.snapshot(Time::from_millis(3_500)).summary.groups[0].lost, 0);
    assert_eq!((figures(&run).processed, figures(&run).lost, figures(&run).backlog), (8, 2, 0));
    let lost = What::Member(0, MemberEvent::PoolLost(2));
    assert!(run.trace.events.iter().any(|event| event.what == lost));
}

#[test]
fn a_clean_stop_waits_for_the_pool() {
    let run = interrupted("stop", "workers = 1");
    assert_eq!((figures(&run).processed, figures(&run).lost), (10, 0));
    let mut events = run.trace.events.iter();
    let exit = events.find(|event| matches!(event.what, What::Member(_, MemberEvent::Exited(_))));
    assert_eq!(exit.unwrap().at, Time::from_secs(11));
}

#[test]
fn a_full_queue_holds_back_the_commit() {
    let run = interrupted("stop", "workers = 2\nqueue = 4");
    let commits = [2_900, 3_100].map(|at| first_partition_at(&run, at).committed);
    assert_eq!(commits, [Some(0), Some(10)]);
}

#[test]
fn what_a_worker_throws_is_dropped_or_handed_on() {
    let actions = "actions = [{ at = '1s', produce = 't', count = 3, fails = 1 }]";
    for (keys, processed, lost) in
        [("", 0, 3), ("on_error = 'park'", 0, 0), ("on_error = 'resend'", 3, 0)]
    {
        let run =
            play("9s", "partitions = 1", &format!("members = 1\nworkers = 2\n{keys}"), actions);
        assert_eq!((figures(&run).processed, figures(&run).lost), (processed, lost), "{keys}");
    }
    refused("workers = 2\non_error = 'resubscribe'", "", "leaves the consumer alone");
}

/// A cooperative member reads on during the first round, and auto-commit does not cover that.
#[test]
fn committing_on_revoke_saves_the_repeats_of_a_hand_over() {
    let duplicates = |on_revoke: bool| {
        let group = format!(
            "members = ['A', 'B']\ncommit_on_revoke = {on_revoke}\n\
             config.partition.assignment.strategy = ['cooperative-sticky']"
        );
        let run = play(
            "30s",
            "partitions = 6, rate = 60",
            &group,
            "actions = [{ at = '9s', start = 'C' }]",
        );
        assert_eq!((figures(&run).moved, figures(&run).lost), (2, 0));
        figures(&run).duplicates
    };
    assert!(duplicates(false) > 0);
    assert_eq!(duplicates(true), 0);
}

#[test]
fn commits_are_keyed_records_in_the_partition_of_the_group_id() {
    let run = interrupted("crash", "commit = 'before'\nconfig.max.poll.records = 3");
    let group = group_at(&run, 5_000);
    let records = group.commit_records.iter().map(|record| (record.serial, record.offset));
    assert_eq!(records.collect::<Vec<_>>(), [(0, Some(3)), (1, Some(6))]);
    // Java's hash of "g" is 103, of "billing" -109,829,509, and of the last Integer.MIN_VALUE.
    let others = "groups.billing = {}\ngroups.polygenelubricants = {}";
    let groups = play("1s", "partitions = 1", "", others).snapshot(Time::ZERO).groups;
    assert_eq!(groups.iter().map(|group| group.offsets_partition).collect::<Vec<_>>(), [9, 0, 3]);
}

#[test]
fn groups_on_one_topic_do_not_affect_each_other() {
    let rest = "groups.audit.members = ['X']\nactions = [{ at = '0s', crash = 'X' }]";
    let run = play("60.05s", "partitions = 2, rate = 10", "members = 2", rest);
    let audit = &run.summary.groups[0];
    assert_eq!((audit.processed, audit.end_lag, audit.evictions), (0, 600, 1));
    assert_eq!((figures(&run).processed, figures(&run).rebalances), (600, 0));
    // The coordinator names a dead member until its session ends.
    let named = |secs| {
        run.snapshot(Time::from_secs(secs)).groups[0]
            .described()
            .filter(|row| row.assigned_to.is_some())
            .count()
    };
    assert_eq!((named(30), named(50)), (2, 0));
}
