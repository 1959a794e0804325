//! What must hold under random crashes and cuts.

use std::collections::BTreeMap;

use partiscope_sim::cluster::event::{ClusterEvent, Condition, ReplicaEvent};
use partiscope_sim::cluster::summary::{ClusterSummary, ProducerSummary};
use partiscope_sim::cluster::view::ClusterView;
use partiscope_sim::cluster::{Chunk, ReplicaLog};
use partiscope_sim::run::{Cursor, Run};
use partiscope_sim::time::Time;
use partiscope_sim::trace::What;

use crate::random_cluster;
use crate::seeds::{assert_invariants, check_each, seeds};

const DURABLE: &str = "min.insync.replicas = 2";
const COMPACTED: &str = "min.insync.replicas = 2\ncleanup.policy = 'compact'\nsegment.ms = 7000";

fn for_each_run(topic: &str, producer: &str, check: impl FnMut(&Run)) {
    check_each(seeds(100).map(|seed| random_cluster::text(seed, topic, producer)), check);
}

fn cluster(run: &Run) -> &ClusterSummary {
    run.summary.cluster.get().unwrap()
}

fn shop(run: &Run) -> &ProducerSummary {
    &cluster(run).producers[0]
}

fn view(run: &Run, at: Time) -> ClusterView {
    run.snapshot(at).cluster.get().unwrap().clone()
}

pub fn events(run: &Run) -> impl Iterator<Item = &ClusterEvent> {
    run.trace.events.iter().filter_map(|event| match &event.what {
        What::Cluster(event) => Some(&**event),
        _ => None,
    })
}

/// Each record's offset, and its value, which counts the producer's records.
fn records(log: &ReplicaLog) -> Vec<(u64, u64)> {
    let value = |chunk: &Chunk| chunk.record().unwrap().value.as_ref().unwrap().parse().unwrap();
    log.history().map(|chunk| (chunk.offset, value(chunk))).collect()
}

/// Everything is back, level and answered.
fn assert_settled(run: &Run) {
    assert_invariants(run);
    let (summary, shop) = (cluster(run), shop(run));
    assert_eq!(shop.sent, shop.acknowledged + shop.failed);
    assert_eq!(summary.gauges.active_controllers, 1);
    for partition in view(run, run.scenario.duration).partitions {
        assert_eq!(partition.health.condition, Condition::InSync, "{:?}", partition.state);
        let leader = &partition.foremost().unwrap().log;
        for replica in &partition.replicas {
            assert_eq!(records(&replica.log), records(leader));
            assert_eq!(replica.log.high_watermark, leader.end());
        }
    }
}

#[test]
fn three_replicas_a_minimum_of_two_and_acks_all_lose_nothing_acknowledged() {
    let (mut elections, mut truncated, mut duplicated, mut reordered) = (0, 0, 0, 0);
    for_each_run(DURABLE, "enable.idempotence = false", |run| {
        let mut cursor = Cursor::default();
        for second in (10..160).step_by(10) {
            let so_far = run.seek(&mut cursor, Time::from_secs(second)).summary;
            assert_eq!(so_far.cluster.get().unwrap().producers[0].acknowledged_lost, 0);
        }
        assert_eq!(shop(run).acknowledged_lost, 0);
        assert_settled(run);
        elections += cluster(run).elections;
        truncated += cluster(run).partitions.iter().map(|it| it.truncated).sum::<u64>();
        (duplicated, reordered) =
            (duplicated + shop(run).duplicated, reordered + shop(run).reordered);
    });
    assert!(elections > 0 && truncated > 0, "the faults are too mild");
    assert!(duplicated > 0 && reordered > 0, "retries without idempotence do harm");
}

#[test]
fn idempotence_never_duplicates_or_reorders() {
    let mut deduplicated = 0;
    for_each_run(DURABLE, "", |run| {
        let shop = shop(run);
        assert_eq!((shop.duplicated, shop.reordered, shop.acknowledged_lost), (0, 0, 0));
        // The same again from the records themselves, without the instruments.
        let mut stored = 0;
        for partition in view(run, run.scenario.duration).partitions {
            let records = records(&partition.foremost().unwrap().log);
            assert!(records.is_sorted_by(|one, next| one.1 < next.1));
            stored += records.len() as u64;
        }
        assert!((shop.acknowledged..=shop.sent).contains(&stored));
        assert_settled(run);
        let saved = |event: &&ClusterEvent| {
            matches!(event, ClusterEvent::Replica(.., ReplicaEvent::Deduplicated(_)))
        };
        deduplicated += events(run).filter(saved).count();
    });
    assert!(deduplicated > 0);
}

#[test]
fn acks_1_does_lose_acknowledged_records() {
    let mut losing_runs = 0;
    for_each_run(DURABLE, "acks = 1", |run| {
        assert_settled(run);
        losing_runs += u32::from(shop(run).acknowledged_lost > 0);
    });
    assert!(losing_runs > 0);
}

#[test]
fn unclean_elections_lose_records_and_the_replicas_still_agree() {
    let mut losing_runs = 0;
    for_each_run("unclean.leader.election.enable = true", "", |run| {
        assert_settled(run);
        assert!(shop(run).acknowledged_lost == 0 || cluster(run).unclean_elections > 0);
        losing_runs += u32::from(shop(run).acknowledged_lost > 0);
    });
    assert!(losing_runs > 0);
}

#[test]
fn compaction_keeps_each_keys_newest_value_and_every_survivors_offset() {
    let mut removed = 0;
    let plain = |run: &Run| random_cluster::text(run.scenario.seed, DURABLE, "");
    for_each_run(COMPACTED, "", |run| {
        let end = run.scenario.duration;
        // Cleaning takes no time, so the same seed without it writes the same log.
        check_each([plain(run)].into_iter(), |uncompacted| {
            for (partition, whole) in
                view(run, end).partitions.iter().zip(view(uncompacted, end).partitions)
            {
                let whole = &whole.foremost().unwrap().log;
                let entry = |chunk: &Chunk| (chunk.offset, chunk.record().unwrap().clone());
                let written: BTreeMap<_, _> = whole.chunks_from(0).map(entry).collect();
                let newest: BTreeMap<_, _> =
                    written.iter().map(|(offset, it)| (&it.key, offset)).collect();
                for replica in &partition.replicas {
                    let kept = replica.log.chunks_from(0).filter(|chunk| !chunk.removed);
                    let kept: BTreeMap<_, _> = kept.map(entry).collect();
                    assert!(kept.iter().all(|(offset, record)| written[offset] == *record));
                    assert!(newest.values().all(|offset| kept.contains_key(offset)));
                    removed += written.len() - kept.len();
                }
            }
        });
    });
    assert!(removed > 0);
}

#[test]
fn a_replay_from_a_checkpoint_gives_the_same_cluster() {
    check_each(seeds(10).map(|seed| random_cluster::text(seed, DURABLE, "")), |run| {
        let mut cursor = Cursor::default();
        for at in (1..40).map(|step| Time::from_millis(step * 3_777)) {
            assert!(run.seek(&mut cursor, at) == run.snapshot(at), "at {at:?}");
        }
    });
}
