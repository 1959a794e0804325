//! Brokers, controllers and producers. They share the world's clock, agenda and trace with the
//! groups, and `publish` is where the two meet.

pub mod acl;
pub mod event;
pub mod message;
pub mod metadata;
pub mod quota;
pub mod summary;
pub mod upgrade;
pub mod view;

mod access;
mod broker;
mod context;
mod controller;
mod faults;
mod founding;
mod links;
mod meter;
mod observe;
mod operator;
mod producer;
mod publish;
mod traffic;
mod transactions;
mod weight;

use alloc::rc::Rc;
use alloc::vec::Vec;

use self::broker::Broker;
pub(crate) use self::context::{Alarm, LOOKS_PER_STEP};
use self::context::{Commons, Cx};
use self::controller::Controller;
use self::event::ProducerEvent;
use self::message::{Body, Envelope, QuorumBody};
use self::operator::Operator;
use self::producer::Producer;
pub(crate) use self::publish::News;
use self::traffic::Traffic;
pub use self::transactions::Outcome;
use self::upgrade::Upgrade;
use crate::env::Env;
pub use crate::log::{
    Chunk, Cleaning, Content, Expiry, Origin, ReplicaLog, Segment, Sequence, TransactionId,
};
use crate::scenario::Verb;
use crate::scenario::cluster::{BrokerIndex, ClusterSetup, ClusterVerb, Node, ProducerIndex};

#[derive(Clone, Debug)]
pub(crate) struct Cluster {
    setup: Rc<ClusterSetup>,
    commons: Commons,
    actors: Actors,
    /// For each group, the broker that serves it.
    coordinators: Vec<Option<BrokerIndex>>,
    /// How many ACLs the groups have been held to.
    acls_shown: Option<usize>,
    /// What the groups have yet to be told.
    pub news: Vec<News>,
}

/// Everything that acts.
#[derive(Clone, Debug)]
struct Actors {
    brokers: Vec<Broker>,
    controllers: Vec<Controller>,
    producers: Vec<Producer>,
    operator: Operator,
    upgrade: Upgrade,
    traffic: Traffic,
    /// What came for nodes while they were frozen.
    held: Vec<(Node, Alarm)>,
    stopping: Vec<Node>,
}

impl Cluster {
    /// Does something, and then whatever follows from it at once.
    fn step(&mut self, env: &mut Env, first: &mut dyn FnMut(&mut Actors, &mut Cx)) {
        let mut cx = Cx { env, setup: &self.setup, commons: &mut self.commons };
        cx.spend_steps(1);
        first(&mut self.actors, &mut cx);
        self.actors.let_stopping_nodes_exit(&mut cx);
        if cx.commons.stirred {
            self.actors.upgrade.settle(&mut cx);
            self.actors.submit_requests(&mut cx);
        }
        self.actors.land_waiting_records(&mut cx);
        self.publish(env);
    }

    pub fn wake(&mut self, env: &mut Env, alarm: Alarm) {
        self.step(env, &mut |actors, cx| actors.wake(cx, alarm));
    }

    /// Takes the records that consumers' applications have written.
    pub fn collect_records(&mut self, env: &mut Env) {
        self.step(env, &mut |_, _| {});
    }

    /// Carries out an action if it is the cluster's to do, and says so.
    pub fn act(&mut self, env: &mut Env, verb: &Verb) -> bool {
        let own = matches!(
            verb,
            Verb::Cluster(_) | Verb::Grow { .. } | Verb::Produce(_) | Verb::Rate { .. }
        );
        if own {
            self.step(env, &mut |actors, cx| match verb.cluster() {
                Some(verb) => actors.act(cx, verb),
                None => actors.act_on_topic(cx, verb),
            });
        }
        own
    }

    /// A producer goes on with what was too much for one wake-up.
    pub fn resume(&mut self, env: &mut Env, producer: ProducerIndex) {
        self.step(env, &mut |actors, cx| actors.producers[producer].work(cx));
    }

    /// The steps of work since the last call.
    pub fn take_steps(&mut self) -> u64 {
        let effort = self.commons.effort;
        self.commons.effort %= LOOKS_PER_STEP;
        effort / LOOKS_PER_STEP
    }
}

impl Actors {
    fn wake(&mut self, cx: &mut Cx, alarm: Alarm) {
        let node = match alarm {
            Alarm::Delivery(number) => {
                cx.commons.links.flights.get(&number).map(|flight| flight.envelope.to)
            }
            _ if cx
                .commons
                .timers
                .get_mut(&alarm)
                .is_some_and(|it| it.fire(&mut cx.env.agenda, cx.env.now)) =>
            {
                alarm.node()
            }
            _ => return,
        };
        if let Some(node) = node.filter(|&node| cx.commons.links.of(node).is_frozen()) {
            return self.held.push((node, alarm));
        }
        match alarm {
            Alarm::Delivery(number) => self.deliver(cx, number),
            Alarm::Controller(index, timer) => self.controllers[index].handle_timer(cx, timer),
            Alarm::Broker(index, timer) => self.brokers[index].handle_timer(cx, timer),
            Alarm::Producer(index) => self.producers[index].work(cx),
            Alarm::Traffic(topic) => self.traffic.tick(cx, topic),
            Alarm::Transactions => transactions::time_out(cx),
            Alarm::Markers => {
                let awake = |cx: &Cx, index| !cx.commons.links.of(Node::Broker(index)).is_frozen();
                for (index, broker) in self.brokers.iter_mut().enumerate() {
                    if awake(cx, index) {
                        broker.write_markers(cx);
                    }
                }
            }
            Alarm::Roll => self.advance_roll(cx),
        }
    }

    /// A message is lost with its link, but for a stopping controller's farewell.
    fn deliver(&mut self, cx: &mut Cx, number: u64) {
        let links = &mut cx.commons.links;
        let Some(flight) = links.flights.remove(&number) else { return };
        let Envelope { from, to, ref body } = *flight.envelope;
        let last_words = matches!(body, Body::Quorum { says: QuorumBody::End { .. }, .. });
        let arrives = links.connects(from, to) || last_words && links.of(to).life.is_up();
        if !arrives || links.of(to).incarnation != flight.incarnation {
            return;
        }
        cx.env.tracer.cause = flight.event;
        match to {
            Node::Broker(index) => self.brokers[index].handle_message(cx, from, body),
            Node::Controller(index) => self.controllers[index].handle_message(cx, from, body),
            Node::Producer(index) => self.producers[index].handle_message(cx, from, body),
        }
    }

    fn act(&mut self, cx: &mut Cx, verb: &ClusterVerb) {
        let runs = |producer| cx.commons.links.of(Node::Producer(producer)).life.is_up();
        match *verb {
            ClusterVerb::Start(node) => self.start(cx, node),
            ClusterVerb::Stop(node) => self.stop(cx, node),
            ClusterVerb::Crash(node) => self.crash(cx, node),
            ClusterVerb::Begin(fault, node) => self.begin_fault(cx, node, fault),
            ClusterVerb::End(fault, node) => self.end_fault(cx, node, fault),
            ClusterVerb::Roll(roll) => self.begin_roll(cx, roll),
            ClusterVerb::Provision(wanted) => self.upgrade.provision(cx, wanted),
            ClusterVerb::Admin(ref request) => self.ask(cx, request.clone()),
            ClusterVerb::Rate { producer, records_per_kilosecond } => {
                self.producers[producer].set_rate(cx, records_per_kilosecond)
            }
            ClusterVerb::Send { producer, partition, ref records } if runs(producer) => {
                self.producers[producer].send(cx, partition, records);
            }
            ClusterVerb::EndTransaction { producer, commit } if runs(producer) => {
                self.producers[producer].end_transaction(cx, commit);
            }
            ClusterVerb::Spoil(producer, mishap) => {
                cx.note_producer(producer, ProducerEvent::Spoiled(mishap));
                self.producers[producer].mishaps.push_back(mishap);
            }
            ClusterVerb::Send { .. } | ClusterVerb::EndTransaction { .. } => {}
        }
    }
}
