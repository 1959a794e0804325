//! The simulator's ACL decision and quota delay against the recorded answers of Kafka's.

use std::collections::BTreeMap;

use partiscope_conformance::access::{
    self, acl_line, acl_problems, quota_line, quota_problems, recording_path,
};
use partiscope_sim::cluster::acl::{Attempt, Authorizer};
use partiscope_sim::cluster::quota::SampledRate;
use partiscope_sim::time::Time;

fn assert_recorded(name: &str, ours: &[String]) {
    let recording = std::fs::read_to_string(recording_path(name)).unwrap();
    let lines: Vec<_> = recording.lines().filter(|line| !line.starts_with('#')).collect();
    assert_eq!(lines.len(), ours.len(), "run `cargo xtask record access`");
    for (seed, (ours, kafkas)) in ours.iter().zip(lines).enumerate() {
        assert_eq!(ours, kafkas, "seed {seed}");
    }
}

#[test]
fn every_attempt_is_decided_as_kafka_decides_it() {
    let (mut lines, mut reasons) = (Vec::new(), BTreeMap::new());
    for problem in acl_problems() {
        let authorizer =
            Authorizer { super_users: problem.super_users, allow_everyone: problem.allow_everyone };
        let decide = |&access::Attempt { user, host, operation, ref resource }| {
            let attempt = Attempt { user, host, operation, resource };
            let ruling = authorizer.decide(problem.acls.iter().enumerate(), &attempt);
            *reasons.entry((ruling.name(), ruling.allows())).or_insert(0) += 1;
            ruling.allows()
        };
        lines.push(acl_line(problem.attempts.iter().map(decide).collect()));
    }
    assert_recorded("acls", &lines);
    assert!(reasons.len() == 6 && reasons.values().all(|&times| times >= 500), "{reasons:?}");
}

#[test]
fn every_request_is_delayed_as_kafka_delays_it() {
    let (mut lines, mut outcomes) = (Vec::new(), [0; 2]);
    for problem in quota_problems() {
        let mut rate = SampledRate::default();
        let charge = |request: &access::Request| {
            let delay =
                rate.charge(request.bytes, Time::from_millis(request.millis), problem.quota);
            outcomes[usize::from(delay > Time::ZERO)] += 1;
            delay.millis()
        };
        lines.push(quota_line(problem.requests.iter().map(charge).collect()));
    }
    assert_recorded("quotas", &lines);
    assert!(outcomes.iter().all(|&times| times >= 1_000), "{outcomes:?}");
}
