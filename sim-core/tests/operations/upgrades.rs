//! Steps in and out of order.

use partiscope_sim::cluster::event::OperationsEvent;
use partiscope_sim::cluster::upgrade::Phase;
use partiscope_sim::run::Run;
use partiscope_sim::scenario::cluster::Mode;
use partiscope_sim::time::Time;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::{events, run};

const PROVISION: &str = "migration = 'provision'";
const DEPROVISION: &str = "migration = 'deprovision'";
const ENABLE: &str = "roll = 'brokers', mode = 'migrating'";
const CONVERT: &str = "roll = 'brokers', mode = 'kraft'";
const DISABLE: &str = "roll = 'brokers', mode = 'zookeeper'";
const FINALIZE: &str = "roll = 'controllers', mode = 'kraft'";
const ON_ZOOKEEPER: &str = "zookeeper = true";

fn play_at(cluster: &str, steps: impl Iterator<Item = (u64, String)>) -> Run {
    let actions: String = steps.map(|(at, step)| format!("{{ at = '{at}s', {step} }},")).collect();
    run(&format!(
        "version = 1\nduration = '20m'\ncluster = {{ brokers = 3, {cluster} }}\n\
         topics.orders = {{ partitions = 3, replicas = 3 }}\nactions = [{actions}]"
    ))
}

/// The phases and refusals, when each step has a minute.
fn story(cluster: &str, steps: &[&str]) -> String {
    let run = play_at(cluster, (1..).zip(steps).map(|(nth, step)| (60 * nth, step.to_string())));
    let words = events(&run).filter_map(|event| match event {
        OperationsEvent::Entered(phase) => Some(phase.name().to_owned()),
        OperationsEvent::Refused(refusal) => Some(format!("!{}", refusal.name())),
        _ => None,
    });
    let end = run.snapshot(run.scenario.duration);
    let version = end.cluster.get().unwrap().metadata.image.version.name();
    words.chain([version.to_owned()]).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_migration_goes_through_every_phase_and_then_cannot_go_back() {
    let upgrade = ["roll = 'brokers', version = '4.0'", "roll = 'controllers', version = '4.0'"];
    let rest = [ENABLE, DEPROVISION, upgrade[0], upgrade[1], "metadata_version = '4.0'"];
    assert_eq!(
        story(ON_ZOOKEEPER, &[&[PROVISION, ENABLE, CONVERT, FINALIZE][..], &rest].concat()),
        "pre-migration hybrid dual-write finalized !finalized !finalized 4.0"
    );
}

#[test]
fn a_step_that_comes_too_early_is_refused_with_its_reason() {
    let too_new = ["roll = 'brokers', version = '4.0'", "metadata_version = '4.0'"];
    let steps = [too_new[0], too_new[1], ENABLE, PROVISION, PROVISION, CONVERT, ENABLE, FINALIZE];
    assert_eq!(
        story(ON_ZOOKEEPER, &steps),
        "!needs-kraft !migrating !no-quorum pre-migration !has-quorum !not-copied hybrid \
         !needs-zookeeper 3.9"
    );
}

#[test]
fn a_dual_write_is_rolled_back_with_two_rolls_and_can_be_tried_again() {
    let back = [DEPROVISION, DISABLE, ENABLE, DEPROVISION, DISABLE, PROVISION, ENABLE];
    assert_eq!(
        story(ON_ZOOKEEPER, &[&[PROVISION, ENABLE, CONVERT][..], &back].concat()),
        "pre-migration hybrid dual-write !needs-quorum !quorum-in-control hybrid zookeeper \
         pre-migration hybrid 3.9"
    );
}

#[test]
fn the_metadata_version_waits_for_every_node_even_one_that_is_down() {
    let [brokers, controllers] =
        ["brokers", "controllers"].map(|it| format!("roll = '{it}', version = '4.2'"));
    let raise = "metadata_version = '4.2'";
    assert_eq!(story("version = '4.1'", &[&brokers, raise]), "!unsupported 4.1");
    assert_eq!(story("version = '4.1'", &[&brokers, &controllers, raise]), "4.2");
    let [one, other] = [brokers, controllers].map(|roll| roll + ", wait = false, gap = '15s'");
    let steps = ["stop = 'broker-3'", &one, &other, raise];
    assert_eq!(story("version = '4.1'", &steps), "!unsupported 4.1");
}

#[test]
fn a_downgrade_cannot_cross_a_change_of_format() {
    let [to_40, to_42] = ["metadata_version = '4.0'", "metadata_version = '4.2'"];
    let old_binaries = "roll = 'brokers', version = '4.0'";
    assert_eq!(
        story("version = '4.2'", &[old_binaries, to_40, old_binaries]),
        "!below-metadata 4.0"
    );
    assert_eq!(story("version = '4.3'", &[to_42]), "!format-changed 4.3");
}

#[test]
fn no_order_of_steps_leaves_a_node_without_its_metadata() {
    let steps = [PROVISION, ENABLE, CONVERT, FINALIZE, DEPROVISION, DISABLE];
    let mut reached = Vec::new();
    for seed in 0..30 {
        let (mut random, mut at) = (Xoshiro256PlusPlus::seed_from_u64(seed), 0);
        let timed = (0..24).map(|nth| {
            at += random.random_range(0..30);
            let wild = random.random_bool(0.4);
            (
                at,
                (*if wild { steps.choose(&mut random).unwrap() } else { &steps[nth / 6] })
                    .to_owned(),
            )
        });
        let run = play_at(ON_ZOOKEEPER, timed);
        for at in (0..600).step_by(20) {
            let snapshot = run.snapshot(Time::from_secs(at));
            let view = &snapshot.cluster.get().unwrap().upgrade;
            let is_served = |mode| match mode {
                Mode::Kraft => view.phase >= Phase::Hybrid,
                Mode::Migrating => view.phase < Phase::Finalized,
                Mode::ZooKeeper => view.phase < Phase::Hybrid,
            };
            assert!(
                view.software[..3].iter().all(|it| is_served(it.mode)),
                "seed {seed}: {view:?}"
            );
            reached.push(view.phase);
        }
    }
    assert!(Phase::ALL.iter().all(|phase| reached.contains(phase)));
}
