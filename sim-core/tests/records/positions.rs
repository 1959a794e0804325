//! Where a member starts: seeking, the reset tool, expiry and `auto.offset.reset`.

use partiscope_sim::run::Run;
use partiscope_sim::time::Time;
use partiscope_sim::trace::{GroupEvent, OffsetEvent, What};

use crate::{bounds, figures, first_partition_at, group_at, play, refused};

/// Record `n` lands at `n + 1` tenths of a second.
const STEADY: &str = "partitions = 1, rate = 10";

fn offset_events(run: &Run) -> Vec<(Time, &OffsetEvent)> {
    let events = run.trace.events.iter().filter_map(|event| match &event.what {
        What::Group(_, GroupEvent::Offsets(what)) => Some((event.at, what)),
        _ => None,
    });
    events.collect()
}

#[test]
fn seeking_back_repeats_records() {
    for (target, from) in [
        ("to = 'earliest'", 0),
        ("to = 70", 70),
        ("to = '4s'", 39),
        ("by = -25", 75),
        ("by = -500", 0),
    ] {
        let actions = format!("actions = [{{ at = '10.05s', seek = 'A', {target} }}]");
        let run = play("20s", STEADY, "members = ['A']", &actions);
        assert_eq!(bounds(&first_partition_at(&run, 20_000).repeated), [(from, 100)], "{target}");
        assert_eq!((figures(&run).duplicates, figures(&run).rebalances), (100 - from, 0));
    }
}

#[test]
fn seeking_waits_for_the_batch_and_skips_only_the_named_partition() {
    let actions = "actions = [{ at = '1s', produce = 't', count = 20 },\
                   { at = '1.5s', seek = 'A', to = 'latest', topic = 't', partition = 0 }]";
    let group = "members = ['A']\nprocess = '1s'\nconfig.max.poll.records = 3";
    let run = play("30s", "partitions = 2", group, actions);
    assert_eq!(bounds(&first_partition_at(&run, 30_000).lost), [(3, 10)]);
    assert_eq!((figures(&run).processed, figures(&run).lost), (13, 7));
}

#[test]
fn the_reset_tool_needs_an_empty_group() {
    let actions = "actions = [{ at = '5s', reset = 'g', to = 0 }, { at = '10.05s', stop = 'A', for = '5s' },\
                   { at = '12s', reset = 'g', by = -40 }]";
    let run = play("30s", STEADY, "members = ['A']", actions);
    let events = offset_events(&run);
    assert!(matches!(events[..], [(_, OffsetEvent::ResetRefused), (_, OffsetEvent::Reset(_))]));
    assert_eq!(first_partition_at(&run, 12_000).committed, Some(60));
    assert_eq!(bounds(&first_partition_at(&run, 30_000).repeated), [(60, 100)]);
}

const SHORT_RETENTION: &str =
    "cluster.config.offsets = { retention.minutes = 1, retention.check.interval.ms = 20000 }";

#[test]
fn commits_expire_at_the_first_check_after_the_group_has_been_empty_long_enough() {
    let away = |time| {
        let rest = format!(
            "{SHORT_RETENTION}\nactions = [{{ at = '70.05s', stop = 'A', for = '{time}' }}]"
        );
        play("4m", STEADY, "members = ['A']", &rest)
    };
    assert_eq!(offset_events(&away("60s")), []);
    let run = away("80s");
    assert!(
        matches!(offset_events(&run)[..], [(at, OffsetEvent::Expired(_))] if at.millis() == 140_000)
    );
    let expired = group_at(&run, 140_000);
    assert_eq!(
        (expired.commit_records.last().unwrap().offset, expired.described().count()),
        (None, 0)
    );
    // It is back after the initial delay of 3 s, and starts at the end.
    assert_eq!(bounds(&first_partition_at(&run, 240_000).lost), [(700, 1_530)]);
}

#[test]
fn without_a_subscription_retention_counts_from_the_commit() {
    let expiries = |source| {
        let group = format!("members = 1\n{source}\nconfig.enable.auto.commit = false");
        let rest =
            format!("{SHORT_RETENTION}\nactions = [{{ at = '30s', produce = 't', count = 1 }}]");
        let run = play("4m", "partitions = 1", &group, &rest);
        offset_events(&run).iter().map(|(at, _)| at.millis()).collect::<Vec<_>>()
    };
    assert_eq!(expiries("assign = ['t-0']"), [100_000]);
    assert_eq!(expiries("subscribe = ['t']"), []);
}

#[test]
fn a_new_group_starts_where_its_reset_policy_says() {
    for (policy, skipped) in
        [("earliest", 0), ("latest", 230), ("by_duration:PT10S", 130), ("by_duration:P1DT1M", 0)]
    {
        let group = format!("config.auto.offset.reset = '{policy}'");
        let run = play("30s", STEADY, &group, "actions = [{ at = '20s', start = 'A' }]");
        assert_eq!(figures(&run).lost, skipped, "{policy}");
    }
}

#[test]
fn bad_positions_are_refused() {
    let seek = |keys| format!("actions = [{{ at = '1s', seek = 'A', {keys} }}]");
    refused("members = ['A']", &seek("to = 'start'"), "an offset, or a time");
    refused("members = ['A']", &seek("to = 1, by = 1"), "either `to` or `by`");
    refused("members = ['A']", &seek("to = 1, partition = 0"), "needs `topic`");
    refused("members = ['A']", &seek("to = 1, topic = 't', partition = 2"), "no `t-2`");
    for period in ["5m", "P1M", "PT"] {
        refused(
            &format!("config.auto.offset.reset = 'by_duration:{period}'"),
            "",
            "a period such as",
        );
    }
}
