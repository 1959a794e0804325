//! Lag in records and in time, under bursts, skew and a slow downstream.

use partiscope_sim::time::Time;

use crate::{figures, group_at, play};

const COMMITS_AT_ONCE: &str = "config.enable.auto.commit = false\nconfig.max.poll.records = 10";

#[test]
fn lag_in_time_is_the_age_of_the_first_record_beyond_the_commit() {
    let group = format!("members = ['A']\n{COMMITS_AT_ONCE}");
    let run = play(
        "30s",
        "partitions = 1, rate = 10",
        &group,
        "actions = [{ at = '10.05s', stall = 'A' }]",
    );
    let age = Time::from_millis(19_900);
    assert_eq!((figures(&run).end_lag, figures(&run).end_lag_time), (200, age));
    assert_eq!(figures(&run).peak_lag_time, age);

    let series = &run.trace.lag[0];
    assert_eq!(series.len(), 241);
    let points =
        [0, 160, 240].map(|n| (series[n].at.millis(), series[n].records, series[n].time.millis()));
    assert_eq!(points, [(0, 0, 0), (20_000, 100, 9_900), (30_000, 200, 19_900)]);
}

#[test]
fn a_burst_drains_and_a_trend_does_not() {
    let with = |lasts| {
        let actions =
            format!("actions = [{{ at = '10s', rate = 't', to = 300, for = '{lasts}' }}]");
        let group = format!("members = 1\nprocess = '10ms'\n{COMMITS_AT_ONCE}");
        play("70.09s", "partitions = 1, rate = 20", &group, &actions)
    };
    // The member takes 10 records in 102 ms, with its commit.
    let (burst, trend) = (with("10s"), with("1h"));
    assert_eq!((figures(&burst).processed, figures(&burst).end_lag), (200 + 3_000 + 1_000, 0));
    assert!((2_010..2_060).contains(&figures(&burst).peak_lag), "{:?}", figures(&burst));
    assert!((12_100..12_140).contains(&figures(&trend).end_lag), "{:?}", figures(&trend));
}

#[test]
fn more_members_do_not_help_a_hot_partition() {
    // Kafka's hash puts "K1" in the same partition however many members there are.
    let topic = "partitions = 4, rate = 200, hot_share = 0.8, hot_key = 'K1'";
    for members in [4, 8] {
        let group = format!("members = {members}\nprocess = '10ms'");
        let keyed = "actions = [{ at = '0s', produce = 't', records = ['K1=a'] }]";
        let run = play("60s", topic, &group, keyed);
        let mut partitions = group_at(&run, 60_000).partitions;
        partitions.sort_by_key(|view| view.log_end);
        let ends: Vec<_> = partitions.iter().map(|view| view.log_end).collect();
        assert_eq!(ends, [600, 600, 600, 10_201]);
        assert_eq!(partitions[3].processed, 5_991);
    }
}

#[test]
fn more_members_do_not_help_a_slow_downstream() {
    let processed = |members, downstream| {
        let group = format!(
            "members = {members}\nprocess = '10ms'\ndownstream = {downstream}\nconfig.max.poll.records = 10"
        );
        let flood = "actions = [{ at = '0s', produce = 't', count = 100000 }]";
        figures(&play("60s", "partitions = 8", &group, flood)).processed
    };
    assert_eq!([1, 4, 8].map(|members| processed(members, 0)), [6_000, 24_000, 48_000]);
    assert_eq!([1, 4, 8].map(|members| processed(members, 200)), [6_000, 12_000, 12_000]);
}
