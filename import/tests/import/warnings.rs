//! Each warning appears when it is due, and the scenario plays or the import says why not.

use partiscope_story::text::Language;

use crate::support::{plan, sample, scenario, troubles, words};

#[test]
fn settings_that_imply_trouble_are_warned_of() {
    let classes = "partition.assignment.strategy=CooperativeStickyAssignor";
    let (eight, two_topics) = (sample("07"), sample("12"));
    let cases: [(&[&str], &[&str]); 15] = [
        (&["max.poll.interval.ms=2500"], &["batch-outlasts-deadline"]),
        (&["max.poll.interval.ms=2501"], &[]),
        (&[classes], &[]),
        (&[&format!("{classes},RangeAssignor")], &["looks-cooperative"]),
        (
            &["partition.assignment.strategy=range,cooperative-sticky"],
            &["librdkafka-commits", "librdkafka-refuses-mix"],
        ),
        (&[classes, "replicas: 6", &two_topics], &[]),
        (&[classes, "replicas: 7", &two_topics], &["more-members"]),
        (&["replicas: 5", &two_topics], &["range-leaves-idle"]),
        (&["replicas: 5", &eight], &["members-differ"]),
        (&["session.timeout.ms=8000"], &["few-heartbeats"]),
        (&["session.timeout.ms=5000\nheartbeat.interval.ms=1000"], &["session-out-of-bounds"]),
        (&["session.timeout.ms=3600000"], &["session-out-of-bounds"]),
        (&["group.protocol=consumer\nsession.timeout.ms=1000"], &["refused"]),
        (&["group.instance.id=one", "replicas: 2"], &["shared-instance-id"]),
        (&[&sample("14")], &["fresh-pod-name"]),
    ];
    for (texts, expected) in cases {
        let plan = plan(texts);
        assert_eq!(troubles(&plan), expected, "{}", words(&plan));
        scenario(&plan);
    }
}

#[test]
fn a_group_that_cannot_be_played_is_refused_with_the_cause() {
    for (text, cause) in [
        ("session.timeout.ms=3000", "heartbeat.interval.ms (3\u{a0}s) must be below"),
        ("Topic: big PartitionCount: 60000", "50,000"),
        ("Dear diary", "No consumer setting"),
        ("g\0r\0o\0u\0p\0", "not UTF-8"),
    ] {
        let english = Language::default();
        let said = plan(&[text]).scenario(&english).unwrap_err().say(&english).to_string();
        assert!(said.contains(cause), "{said}");
    }
}
