//! Sets up the healthy, empty cluster that a run begins with.

use alloc::format;
use alloc::rc::Rc;
use alloc::vec;
use alloc::vec::Vec;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::broker::Broker;
use super::context::Commons;
use super::controller::{Controller, placement};
use super::links::{Links, Presence};
use super::metadata::{Entry, Image, Registration};
use super::meter::Meter;
use super::producer::Producer;
use super::traffic::Traffic;
use super::upgrade::Upgrade;
use super::view::Life;
use super::{Actors, Cluster};
use crate::env::Env;
use crate::group::offsets_partition;
use crate::partition::{Partition, PerPartition};
use crate::scenario::Scenario;
use crate::scenario::cluster::{ClusterSetup, Node, founding_rules};
use crate::time::Time;

/// `offsets.topic.replication.factor`, where there are that many brokers.
const OFFSETS_REPLICAS: usize = 3;
const FIRST_EPOCH: u32 = 1;
/// Each node's periodic timers began at some instant within this.
const PHASES: Time = Time::from_secs(3_600);

impl Cluster {
    pub fn found(env: &mut Env, scenario: &Scenario, setup: Rc<ClusterSetup>) -> Self {
        let stream = |node, purpose| -> Xoshiro256PlusPlus {
            scenario.stream(&format!("{}/{purpose}", setup.node_name(node)))
        };
        let presence = |node| {
            let present = !matches!(node, Node::Broker(index) if index >= setup.brokers);
            Presence {
                life: if present { Life::Running } else { Life::Absent },
                incarnation: 0,
                faults: Vec::new(),
                phase: Time(stream(node, "phase").random_range(0..PHASES.0)),
                trouble: None,
                listening: present,
                restarts: false,
            }
        };
        let image = Rc::new(first_image(scenario, &setup));
        let entry = Entry { offset: 0, epoch: FIRST_EPOCH, image, recent: Rc::new([]) };
        let controller = |index| {
            Controller::found(
                index,
                entry.clone(),
                setup.controllers,
                stream(Node::Controller(index), "raft"),
            )
        };
        let producer =
            |(index, own)| Producer::new(index, own, stream(Node::Producer(index), "client"));
        let actors = Actors {
            brokers: (0..setup.all_brokers).map(Broker::new).collect(),
            controllers: (0..setup.controllers).map(controller).collect(),
            producers: setup.producers.iter().enumerate().map(producer).collect(),
            operator: Default::default(),
            upgrade: Upgrade::new(&setup),
            traffic: Traffic::new(&scenario.topics),
            held: Vec::new(),
            stopping: Vec::new(),
        };
        let commons = Commons {
            links: Links::new(
                setup.clone(),
                scenario.seed,
                scenario.latency,
                setup.nodes().map(presence).collect(),
            ),
            timers: Default::default(),
            active: Some((0, FIRST_EPOCH)),
            transactions: Default::default(),
            producer_ids: 0,
            meter: Meter::new(&setup),
            committed: entry.clone(),
            touched: Vec::new(),
            stirred: true,
            effort: 0,
        };
        let offsets = (0..scenario.groups.len() as u32)
            .map(|number| Partition { topic: setup.topics.len(), number });
        let coordinators =
            offsets.map(|partition| entry.image.partitions[partition].leader).collect();
        let mut cluster =
            Self { setup, commons, actors, coordinators, acls_shown: None, news: Vec::new() };
        env.tracer.cause = None;
        cluster.step(env, &mut |actors, cx| {
            actors.brokers[..cx.setup.brokers]
                .iter_mut()
                .for_each(|broker| broker.found(cx, &entry));
            actors.producers.iter_mut().for_each(|producer| producer.found(cx, &entry));
            (0..cx.setup.topics.len()).for_each(|topic| actors.traffic.tick(cx, topic));
        });
        cluster
    }
}

fn first_image(scenario: &Scenario, setup: &ClusterSetup) -> Image {
    let mut brokers = vec![None; setup.all_brokers];
    brokers[..setup.brokers].fill(Some(Registration::default()));
    let mut image = Image {
        brokers,
        partitions: PerPartition::new(setup.topics.len() + 1),
        acls: founding_rules(&setup.access.acls).collect(),
        quotas: founding_rules(&setup.access.quotas).collect(),
        version: setup.versions.metadata,
    };
    let add = |image: &mut Image, topic, replicas| {
        let state = Rc::new(placement::new_partition(image, replicas).unwrap_or_default());
        image.partitions.grow(topic, image.partitions.count(topic) + 1, || state.clone());
    };
    let mut placed = 0..;
    for (index, (topic, own)) in scenario.topics.iter().zip(&setup.topics).enumerate() {
        for (number, nth) in (0..topic.partitions as usize).zip(&mut placed) {
            let given = own.placement.get(number).cloned();
            let replicas =
                given.unwrap_or_else(|| placement::place(&image, setup, nth, own.replicas));
            add(&mut image, index, replicas);
        }
    }
    for group in &scenario.groups {
        let nth = offsets_partition(&group.name, scenario.broker.offsets.partitions) as usize;
        let replicas = placement::place(&image, setup, nth, OFFSETS_REPLICAS);
        add(&mut image, setup.topics.len(), replicas);
    }
    image
}
