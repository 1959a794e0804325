//! The sender thread: it turns batches that are ready into one request for each broker (`Sender`),
//! and keeps its metadata fresh.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use rand::RngExt;

use super::Producer;
use super::accumulator::{Batch, Queue, compressed_bytes};
use crate::cluster::context::Cx;
use crate::cluster::event::ProducerEvent;
use crate::cluster::message::{Body, ProduceRequest};
use crate::cluster::metadata::Entry;
use crate::cluster::view::Life;
use crate::log::Sequence;
use crate::scenario::cluster::{Acks, BrokerIndex, Node};
use crate::sort;
use crate::time::Time;

/// `reconnect.backoff.ms`, and its `max`.
const RECONNECT_BACKOFF: (Time, Time) = (Time::from_millis(50), Time::from_secs(1));
/// No loop of retries is tighter than this.
const SHORTEST_BACKOFF: Time = Time::from_millis(1);

impl Producer {
    /// Doubles with each failure, give or take a fifth (`ExponentialBackoff`).
    pub(super) fn backoff(&mut self, (first, longest): (Time, Time), failures: u32) -> Time {
        let Time(middle) = (first * (1 << failures.min(20))).min(longest);
        Time(self.chance.random_range(middle - middle / 5..=middle + middle / 5))
            .min(longest)
            .max(SHORTEST_BACKOFF)
    }

    /// The broker that a queue's first batch may go to, once it is ready and a request is free.
    fn destination(&self, cx: &Cx, queue: &Queue) -> Option<BrokerIndex> {
        let (config, first) = (self.config(cx), queue.batches.front()?);
        let singly = config.max_in_flight == 1 || queue.has_gap || first.sequence.is_some();
        let connection = self.client.connections.get(&queue.leader?);
        let free = connection.is_none_or(|it| it.requests.len() < config.max_in_flight);
        queue.leader.filter(|_| free && (!singly || queue.in_flight.is_empty()))
    }

    /// A batch is ready when it is full, when it has lingered, or when the application waits for it.
    fn ready_at(&self, cx: &Cx, queue: &Queue) -> Option<(Time, BrokerIndex)> {
        let (broker, first) = (self.destination(cx, queue)?, queue.batches.front()?);
        let closing = cx.commons.links.of(self.node()).life == Life::Stopping;
        let hurried = first.closed
            || closing
            || self.client.ending.is_some()
            || self.app.blocked_since.is_some();
        let ripe = if hurried { first.retry_at } else { first.created + self.config(cx).linger };
        let connection = self.client.connections.get(&broker);
        Some((connection.map_or(ripe, |it| ripe.max(it.retry_at).max(it.throttled_until)), broker))
    }

    fn readiness(&self, cx: &Cx) -> impl Iterator<Item = (Time, BrokerIndex)> {
        self.client
            .busy
            .iter()
            .filter_map(|&number| self.ready_at(cx, &self.client.queues[number as usize]))
    }

    /// Breaks off once the effort has reached `tired`.
    pub(super) fn send_batches(&mut self, cx: &mut Cx, tired: u64) -> ControlFlow<()> {
        loop {
            cx.spend_looks(self.client.busy.len());
            let ready = self.readiness(cx).filter(|&(at, _)| at <= cx.now());
            let brokers = sort::distinct(ready.map(|(_, broker)| broker).collect());
            if brokers.is_empty() {
                break;
            }
            for broker in brokers {
                if let Some(connection) = self.connect(cx, broker) {
                    self.send_request(cx, broker, connection);
                }
            }
            if cx.commons.effort >= tired {
                return ControlFlow::Break(());
            }
        }
        if self
            .client
            .busy
            .iter()
            .any(|&number| self.client.queues[number as usize].leader.is_none())
        {
            self.want_metadata(cx);
        }
        ControlFlow::Continue(())
    }

    fn can_connect(&self, cx: &Cx, broker: BrokerIndex) -> bool {
        let (links, broker) = (&cx.commons.links, Node::Broker(broker));
        links.connects(self.node(), broker) && links.of(broker).listening
    }

    fn connect(&mut self, cx: &mut Cx, broker: BrokerIndex) -> Option<u32> {
        let reachable = self.can_connect(cx, broker);
        let connection = self.client.connections.entry(broker).or_default();
        if connection.id.is_none() && reachable {
            self.connections_made += 1;
            (connection.id, connection.failures) = (Some(self.connections_made), 0);
        }
        let id = connection.id;
        if id.is_none() {
            self.back_off_from(cx, broker);
        }
        id
    }

    pub(super) fn back_off_from(&mut self, cx: &Cx, broker: BrokerIndex) {
        let failures = self.client.connections.get(&broker).map_or(0, |it| it.failures);
        let retry_at = cx.now() + self.backoff(RECONNECT_BACKOFF, failures);
        let connection = self.client.connections.entry(broker).or_default();
        (connection.failures, connection.retry_at) = (failures + 1, retry_at);
        self.want_metadata(cx);
    }

    /// Takes the first batch of each partition that the broker leads, ripe or not.
    fn send_request(&mut self, cx: &mut Cx, broker: BrokerIndex, connection: u32) {
        let (setup, now) = (self.setup(cx), cx.now());
        let (mut batches, mut bytes) = (Vec::new(), 0);
        let mut numbers = self.client.busy.clone();
        cx.spend_steps(1 + numbers.len() / 2);
        // The oldest go first, so that a full request starves no partition.
        sort::by_key(&mut numbers, |&number| {
            self.client.queues[number as usize].batches.front().map(|it| it.id)
        });
        for number in numbers {
            let queue = &self.client.queues[number as usize];
            let due = queue.batches.front().filter(|first| first.retry_at <= now);
            let Some(first) = due.filter(|_| self.destination(cx, queue) == Some(broker)) else {
                continue;
            };
            let size = compressed_bytes(setup, setup.config.codec, first.records);
            if bytes > 0 && bytes + size > setup.config.request_bytes {
                break;
            }
            bytes += size;
            batches.extend(self.drain(cx, number));
        }
        self.forget_idle_queues();
        cx.commons.meter.producers[self.index]
            .count_request(bytes, batches.iter().map(|it| now - it.created));
        let (acks, mishap) = (setup.config.acks, self.mishaps.pop_front());
        let request = ProduceRequest {
            connection,
            acks,
            batches: batches.iter().map(|it| it.on_the_wire(setup)).collect(),
            mishap,
        };
        cx.send_bulk(self.node(), Node::Broker(broker), Body::Produce(request), bytes);
        if acks == Acks::None {
            return batches.into_iter().for_each(|batch| self.succeed(cx, batch));
        }
        batches
            .iter()
            .for_each(|batch| self.client.queues[batch.number as usize].in_flight.push(batch.id));
        self.client.connections.entry(broker).or_default().requests.push_back((now, batches));
    }

    fn drain(&mut self, cx: &mut Cx, number: u32) -> Option<Batch> {
        let (idempotent, partition) = (self.config(cx).idempotent, self.partition(cx, number));
        let queue = &mut self.client.queues[number as usize];
        if core::mem::take(&mut queue.has_gap) {
            (queue.epoch, queue.next_sequence) = (queue.epoch + 1, 0);
            queue.batches.iter_mut().for_each(|batch| batch.sequence = None);
            cx.note_producer(self.index, ProducerEvent::RaisedEpoch(partition));
        }
        let mut batch = queue.batches.pop_front()?;
        if idempotent && batch.sequence.is_none() {
            let (producer_id, epoch) = (self.client.producer_id, queue.epoch);
            batch.sequence = Some(Sequence { producer_id, epoch, number: queue.next_sequence });
            queue.next_sequence += batch.records;
        }
        (batch.closed, batch.attempts) = (true, batch.attempts.saturating_add(1));
        Some(batch)
    }

    pub(super) fn next_sender_step(&self, cx: &Cx) -> Time {
        let ready = self.readiness(cx).map(|(at, _)| at);
        ready.chain(self.next_timeout(cx)).fold(self.client.refresh_at, Time::min)
    }

    /// Asks soon, but no more often than its backoff allows.
    pub(super) fn want_metadata(&mut self, cx: &Cx) {
        let config = self.config(cx);
        if !self.client.refreshing {
            let doubled = config.backoff * (1 << self.client.refreshes_in_vain.min(20));
            let allowed =
                self.client.last_refresh + doubled.min(config.max_backoff).max(SHORTEST_BACKOFF);
            self.client.refresh_at = self.client.refresh_at.min(allowed);
        }
    }

    /// Any broker may be asked, and one that is cut off from the controllers tells old news.
    pub(super) fn refresh_if_due(&mut self, cx: &mut Cx) {
        if self.client.refresh_at > cx.now() {
            return;
        }
        let brokers: Vec<_> =
            (0..cx.setup.all_brokers).filter(|&broker| self.can_connect(cx, broker)).collect();
        let idle = |broker: &&BrokerIndex| !cx.commons.links.of(Node::Broker(**broker)).is_frozen();
        let brokers: Vec<_> = brokers.iter().filter(idle).collect();
        let client = &mut self.client;
        (client.last_refresh, client.refreshing) = (cx.now(), !brokers.is_empty());
        client.refresh_at = cx.now() + RECONNECT_BACKOFF.1 + cx.env.network.round_trip() * 2;
        if !brokers.is_empty() {
            let broker = *brokers[self.chance.random_range(0..brokers.len() as u32) as usize];
            cx.send(self.node(), Node::Broker(broker), Body::Metadata);
        }
    }

    pub(super) fn learn(&mut self, cx: &mut Cx, entry: &Entry, traced: bool) {
        let (setup, known) = (self.setup(cx), self.client.queues.len());
        let count = entry.image.partitions.count(setup.topic);
        self.client.queues.resize_with(known.max(count as usize), Queue::default);
        if traced && count as usize > known && known > 0 {
            self.note(cx, ProducerEvent::FoundPartitions(count));
        }
        self.client.refreshes_in_vain += 1;
        cx.spend_looks(count as usize);
        for number in 0..count {
            let state = &entry.image.partitions[self.partition(cx, number)];
            self.learn_leader(
                cx,
                number,
                state.leader,
                state.leader_epoch,
                traced && (number as usize) < known,
            );
        }
        self.client.refreshing = false;
        self.client.refresh_at = cx.now()
            + setup.config.metadata_max_age.max(setup.config.backoff).max(SHORTEST_BACKOFF);
    }

    /// News from an older leader epoch is ignored. A new leader ends a batch's backoff.
    pub(super) fn learn_leader(
        &mut self,
        cx: &mut Cx,
        number: u32,
        leader: Option<BrokerIndex>,
        epoch: u32,
        traced: bool,
    ) {
        let partition = self.partition(cx, number);
        let queue = &mut self.client.queues[number as usize];
        if epoch < queue.leader_epoch || (leader, epoch) == (queue.leader, queue.leader_epoch) {
            return;
        }
        let moved = leader.filter(|_| traced && leader != queue.leader);
        (queue.leader, queue.leader_epoch, self.client.refreshes_in_vain) = (leader, epoch, 0);
        queue.batches.iter_mut().for_each(|batch| batch.retry_at = batch.retry_at.min(cx.now()));
        moved
            .into_iter()
            .for_each(|leader| self.note(cx, ProducerEvent::FoundLeader { partition, leader }));
    }
}
