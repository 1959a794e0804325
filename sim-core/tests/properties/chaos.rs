//! Groups, brokers, producers and faults together: safe throughout, and settled once all is healed.

use std::fmt::Write;

use partiscope_sim::cluster::event::{ClusterEvent, Condition};
use partiscope_sim::run::{Cursor, Run};
use partiscope_sim::time::Time;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::seeds::{assert_invariants, check_each, seeds};
use crate::{cluster, groups, random_cluster, random_scenario};

/// A scenario about groups, on a cluster that has troubles of its own.
fn text(seed: u64) -> String {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(!seed);
    let (brokers, controllers) = (rng.random_range(3..=4), *[1, 3].choose(&mut rng).unwrap());
    let durable = "[cluster.config]\ndefault.replication.factor = 3\nmin.insync.replicas = 2\n\
                   replica.lag.time.max.ms = 6000";
    let mut text =
        random_scenario::text(seed, rng.random()).replacen("[cluster.config]", durable, 1);
    let (combined, elr) = (rng.random_ratio(1, 4), rng.random_ratio(3, 4));
    let transactions =
        ["", "", "commit_every = '3s'\nconfig.transactional.id = 'shop'"].choose(&mut rng).unwrap();
    write!(
        text,
        "\n[cluster]\nbrokers = {brokers}\ncontrollers = {controllers}\ncombined = {combined}\nelr = {elr}\n\
         [producers.shop]\ntopic = 'u'\nrate = 8\nkeys = 24\nconfig.delivery.timeout.ms = 40000\n{transactions}\n\
         [[actions]]\nat = '60s'\nrate = 'shop'\nto = 0\n"
    )
    .unwrap();
    for _ in 0..rng.random_range(1..=5) {
        let (at, lasts) = (
            rng.random_range(6_000..30_000),
            [0, 300, 3_000, 12_000, 25_000].choose(&mut rng).unwrap(),
        );
        let deed = random_cluster::deed(&mut rng, "u", brokers, controllers, *lasts);
        writeln!(text, "[[actions]]\nat = '{at}ms'\n{deed}").unwrap();
    }
    text
}

fn assert_safe_throughout(run: &Run) {
    assert_invariants(run);
    let mut cursor = Cursor::default();
    for at in [20, 35, 50, 70, 180].map(Time::from_secs) {
        let summary = run.seek(&mut cursor, at).summary;
        let shop = &summary.cluster.get().unwrap().producers[0];
        assert_eq!(
            (shop.acknowledged_lost, shop.duplicated, shop.reordered),
            (0, 0, 0),
            "at {at:?}"
        );
    }
    groups::assert_nothing_is_lost_by_the_careful(run);
}

#[test]
fn everything_at_once_is_safe_and_settles() {
    let (mut moves, mut pauses, mut evictions) = (0, Time::ZERO, 0);
    check_each(seeds(150).map(text), |run| {
        assert_safe_throughout(run);
        if run.scenario.title.as_deref() == Some(random_scenario::HARSH) {
            return;
        }
        groups::assert_settled(run);
        let end = run.snapshot(run.scenario.duration);
        let (view, summary) = (end.cluster.get().unwrap(), end.summary.cluster.get().unwrap());
        assert!(view.partitions.iter().all(|it| it.health.condition == Condition::InSync));
        assert_eq!(summary.gauges.active_controllers, 1);
        assert_eq!(
            summary.producers[0].sent,
            summary.producers[0].acknowledged + summary.producers[0].failed
        );
        assert!(summary.partitions.iter().all(|it| it.last_stable == it.high_watermark));
        moves += cluster::events(run)
            .filter(|it| matches!(it, ClusterEvent::Coordinator(_, Some(_))))
            .count();
        pauses += *run.summary.groups[0].paused_by_cause.last().unwrap();
        evictions += run.summary.groups[0].evictions;
    });
    assert!(moves > 0 && pauses > Time::ZERO && evictions > 0, "the faults do not meet");
}
