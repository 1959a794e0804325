//! What surrounds the cluster's nodes, and the handle through which they reach it.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::vec::Vec;

use super::event::{ClusterEvent, ProducerEvent, ReplicaEvent};
use super::links::{Flight, Links};
use super::message::{Body, Envelope};
use super::metadata::Entry;
use super::meter::Meter;
use super::transactions::Transactions;
use crate::agenda::{Timer, Wakeup};
use crate::env::Env;
use crate::partition::{Partition, TopicIndex};
use crate::scenario::cluster::{
    BrokerIndex, ClusterSetup, ControllerIndex, Node, ProducerIndex, TopicConfig,
};
use crate::time::Time;
use crate::trace::{EventId, What};

/// A gigabit link.
const BYTES_PER_MICROSECOND: u64 = 125;
/// So many replicas, partitions or batches can be looked over in one step of work.
pub(crate) const LOOKS_PER_STEP: u64 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Alarm {
    Delivery(u64),
    Controller(ControllerIndex, ControllerTimer),
    Broker(BrokerIndex, BrokerTimer),
    Producer(ProducerIndex),
    /// A topic's background records land.
    Traffic(TopicIndex),
    Transactions,
    Markers,
    Roll,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ControllerTimer {
    /// A leader resigns, and anyone else seeks votes.
    Election,
    Sessions,
    Imbalance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum BrokerTimer {
    /// It finds the active controller.
    Discovery,
    Heartbeat,
    GiveUpShutdown,
    /// It fetches from this leader.
    Fetch(BrokerIndex),
    /// This follower's fetch has waited long enough.
    FetchWait(BrokerIndex),
    /// This producer's request reaches its next stage.
    Request(ProducerIndex),
    IsrCheck,
    Retention,
    Cleaner,
}

impl Alarm {
    pub fn node(self) -> Option<Node> {
        match self {
            Self::Controller(index, _) => Some(Node::Controller(index)),
            Self::Broker(index, _) => Some(Node::Broker(index)),
            Self::Producer(index) => Some(Node::Producer(index)),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Commons {
    pub links: Links,
    pub timers: BTreeMap<Alarm, Timer>,
    /// The controller that the voters would name to a broker who asks, and its epoch.
    pub active: Option<(ControllerIndex, u32)>,
    pub transactions: Transactions,
    pub producer_ids: u32,
    /// The rest is for the instruments: nodes write it, and never read it.
    pub meter: Meter,
    pub committed: Entry,
    /// Partitions of which a leader may now show consumers something else.
    pub touched: Vec<Partition>,
    /// Something has changed that the gauges or a partition's health depend on.
    pub stirred: bool,
    /// The work that the world has yet to hear of, in looks.
    pub effort: u64,
}

pub(super) struct Cx<'a> {
    pub env: &'a mut Env,
    pub setup: &'a ClusterSetup,
    pub commons: &'a mut Commons,
}

impl<'a> Cx<'a> {
    pub fn now(&self) -> Time {
        self.env.now
    }

    /// Counts work that grows with the scenario, so that slices stay short and the limit holds.
    pub fn spend_looks(&mut self, looks: usize) {
        self.commons.effort += looks as u64;
    }

    pub fn spend_steps(&mut self, steps: usize) {
        self.commons.effort += steps as u64 * LOOKS_PER_STEP;
    }

    pub fn config(&self, topic: TopicIndex) -> &'a TopicConfig {
        self.setup.topic_config(topic)
    }

    pub fn set(&mut self, alarm: Alarm, at: Time) {
        let timer =
            self.commons.timers.entry(alarm).or_insert_with(|| Timer::new(Wakeup::Cluster(alarm)));
        timer.set(&mut self.env.agenda, at);
    }

    /// Sets a timer, unless it is due sooner already.
    pub fn set_by(&mut self, alarm: Alarm, at: Time) {
        if self.deadline(alarm).is_none_or(|deadline| at < deadline) {
            self.set(alarm, at);
        }
    }

    /// Has a node's periodic task run at its next tick. Ticks with nothing to do are not played.
    pub fn set_tick(&mut self, alarm: Alarm, period: Time) {
        if let Some(node) = alarm.node().filter(|_| self.deadline(alarm).is_none()) {
            self.set(alarm, self.commons.links.of(node).next_tick(period, self.now()));
        }
    }

    pub fn deadline(&self, alarm: Alarm) -> Option<Time> {
        self.commons.timers.get(&alarm)?.deadline()
    }

    pub fn clear(&mut self, alarm: Alarm) {
        self.commons.timers.get_mut(&alarm).into_iter().for_each(Timer::clear);
    }

    pub fn send(&mut self, from: Node, to: Node, body: Body) {
        self.send_bulk(from, to, body, 0);
    }

    /// Sends a message whose records take time on the wire.
    pub fn send_bulk(&mut self, from: Node, to: Node, body: Body, bytes: u64) {
        let (links, now) = (&mut self.commons.links, self.env.now);
        let written = now + Time(bytes / BYTES_PER_MICROSECOND);
        let arrives = links.connects(from, to).then(|| links.arrival(from, to, written));
        let traced = self.env.trace_routine || !body.is_routine();
        let envelope = Rc::new(Envelope { from, to, body });
        let message = || {
            What::Cluster(Rc::new(ClusterEvent::Message { envelope: envelope.clone(), arrives }))
        };
        let event = traced.then(|| {
            self.env.tracer.attached += envelope.body.weight() as u64;
            self.env.tracer.add(now, message())
        });
        if let Some(arrives) = arrives {
            let (number, incarnation) = (links.sent, links.of(to).incarnation);
            let event = event.or(self.env.tracer.cause);
            links.flights.insert(number, Flight { envelope, incarnation, event });
            links.sent += 1;
            self.env.agenda.push(arrives, Wakeup::Cluster(Alarm::Delivery(number)));
        }
    }

    /// Traces an event, and makes it the cause of what follows.
    pub fn record(&mut self, event: ClusterEvent) -> EventId {
        self.env.record(What::Cluster(Rc::new(event)))
    }

    /// Traces one of several things that follow from the same cause.
    pub fn note(&mut self, event: ClusterEvent) -> EventId {
        self.env.tracer.add(self.env.now, What::Cluster(Rc::new(event)))
    }

    pub fn note_replica(&mut self, broker: BrokerIndex, partition: Partition, event: ReplicaEvent) {
        let routine = matches!(
            event,
            ReplicaEvent::Appended(_) | ReplicaEvent::HighWatermark(_) | ReplicaEvent::Copied(_)
        );
        if (self.env.trace_routine || !routine) && !self.setup.is_internal(partition) {
            self.note(ClusterEvent::Replica(broker, partition, event));
        }
    }

    pub fn note_producer(&mut self, producer: ProducerIndex, event: ProducerEvent) {
        if self.env.trace_routine || !matches!(event, ProducerEvent::Acknowledged { .. }) {
            self.note(ClusterEvent::Producer(producer, event));
        }
    }

    /// What follows is due to whatever last ailed this node.
    pub fn blame(&mut self, node: Node) {
        self.env.tracer.cause = self.commons.links.of(node).trouble;
    }
}
