//! One producer: an application (`application`) that calls `send()`, the Java client's batches
//! (`accumulator`), and its sender thread (`sender`, `answers`).

mod accumulator;
mod answers;
mod application;
mod sender;

use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;

use rand::rngs::Xoshiro256PlusPlus;

pub(super) use self::accumulator::compressed_bytes;
use self::accumulator::{Batch, Queue};
use self::application::{Application, Parcel};
use super::context::{Alarm, Cx};
use super::event::{ProducerEvent, TransactionStep};
use super::message::Body;
use super::metadata::Entry;
use super::transactions;
use super::view::{BatchView, Life, ProducerView, QueueView};
use crate::agenda::Wakeup;
use crate::log::{Chunk, TransactionId};
use crate::partition::Partition;
use crate::scenario::cluster::{self, BrokerIndex, Mishap, Node, ProducerConfig, ProducerIndex};
use crate::time::Time;

/// After this much work it lets the run see to its limits, and goes on in another wake-up.
const LOOKS_AT_ONCE: u64 = 100_000;

#[derive(Clone, Debug)]
pub(super) struct Producer {
    index: ProducerIndex,
    chance: Xoshiro256PlusPlus,
    /// It outlives a process, as a table of things to send would.
    app: Application,
    /// How many connections and batches there have been.
    connections_made: u32,
    batches_made: u64,
    pub mishaps: VecDeque<Mishap>,
    client: Client,
}

/// What ends with the process.
#[derive(Clone, Debug, Default)]
struct Client {
    producer_id: u32,
    /// For each partition that it knows of.
    queues: Vec<Queue>,
    /// The numbers of those that hold a batch, in order.
    busy: Vec<u32>,
    /// Where records without a key go, and how many bytes have gone there.
    sticky: Option<(u32, u64)>,
    /// Each batch takes its full size of `buffer.memory` until it is done.
    buffered: u64,
    connections: BTreeMap<BrokerIndex, Connection>,
    /// When it next asks for metadata, or gives up on the answer.
    refresh_at: Time,
    refreshing: bool,
    last_refresh: Time,
    refreshes_in_vain: u32,
    transaction: Option<TransactionId>,
    /// `commitTransaction()` or `abortTransaction()` waits for the batches. True is a commit.
    ending: Option<bool>,
    /// A batch of the open transaction has failed.
    doomed: bool,
}

#[derive(Clone, Debug, Default)]
struct Connection {
    id: Option<u32>,
    /// Oldest first, each with when it was sent.
    requests: VecDeque<(Time, Vec<Batch>)>,
    failures: u32,
    retry_at: Time,
    /// The broker has asked it to send nothing before this, and requests do not age meanwhile.
    throttled_until: Time,
}

impl Producer {
    pub fn new(
        index: ProducerIndex,
        setup: &cluster::Producer,
        chance: Xoshiro256PlusPlus,
    ) -> Self {
        let (app, mishaps, client) = (Application::new(setup), VecDeque::new(), Client::default());
        Self { index, chance, app, connections_made: 0, batches_made: 0, mishaps, client }
    }

    fn node(&self) -> Node {
        Node::Producer(self.index)
    }

    fn setup<'a>(&self, cx: &Cx<'a>) -> &'a cluster::Producer {
        &cx.setup.producers[self.index]
    }

    fn config<'a>(&self, cx: &Cx<'a>) -> &'a ProducerConfig {
        &self.setup(cx).config
    }

    fn partition(&self, cx: &Cx, number: u32) -> Partition {
        Partition { topic: self.setup(cx).topic, number }
    }

    fn note(&self, cx: &mut Cx, event: ProducerEvent) {
        cx.note_producer(self.index, event);
    }

    /// At 0:00 its metadata is fresh.
    pub fn found(&mut self, cx: &mut Cx, entry: &Entry) {
        self.client.producer_id = next_producer_id(cx);
        self.learn(cx, entry, false);
        self.app.resume(cx.now());
        self.work(cx);
    }

    /// A new process has a new producer id, and aborts what its predecessor left open.
    pub fn start(&mut self, cx: &mut Cx) {
        self.client.producer_id = next_producer_id(cx);
        transactions::end(cx, self.index, TransactionStep::Fenced);
        let unanswered = self.app.take_orphans();
        if unanswered > 0 {
            self.note(cx, ProducerEvent::Resends { records: unanswered });
        }
        self.app.resume(cx.now());
        self.work(cx);
    }

    /// `close()` sends what is left.
    pub fn ask_to_stop(&mut self, cx: &mut Cx) {
        self.end_transaction(cx, true);
    }

    pub fn may_exit(&self) -> bool {
        self.client.buffered == 0 && self.client.transaction.is_none()
    }

    pub fn end(&mut self, cx: &Cx) {
        let Client { queues, connections, .. } = core::mem::take(&mut self.client);
        let sent =
            connections.into_values().flat_map(|it| it.requests).flat_map(|(_, batches)| batches);
        let mut unfinished: Vec<_> =
            sent.chain(queues.into_iter().flat_map(|it| it.batches)).collect();
        crate::sort::by_key(&mut unfinished, |batch| batch.id);
        let resends = self.setup(cx).resend;
        self.app.halt(unfinished.iter().filter(|_| resends).flat_map(Parcel::again));
    }

    pub fn handle_message(&mut self, cx: &mut Cx, from: Node, body: &Body) {
        match (from, body) {
            (Node::Broker(broker), Body::Produced { connection, results, throttle }) => {
                self.handle_produced(cx, broker, *connection, results, *throttle);
            }
            (Node::Broker(broker), Body::Closed { connection })
                if self.is_connected(broker, *connection) =>
            {
                self.disconnect(cx, broker, false);
            }
            (_, Body::Described(entry)) => self.learn(cx, entry, true),
            _ => {}
        }
        self.work(cx);
    }

    fn is_connected(&self, broker: BrokerIndex, id: u32) -> bool {
        self.client.connections.get(&broker).is_some_and(|it| it.id == Some(id))
    }

    /// A broker's process closes its sockets as it dies. A connection that was cut is dead by the
    /// time that the cut ends. In between, only the request timeout tells.
    pub fn link_changed(&mut self, cx: &mut Cx, peer: Node, connects: bool) {
        let links = &cx.commons.links;
        if let Node::Broker(broker) = peer
            && (connects || !links.of(peer).life.is_up())
        {
            self.disconnect(cx, broker, false);
            cx.set_by(Alarm::Producer(self.index), cx.now());
        }
    }

    /// Lets both threads do all that is due, and sets the timer for what comes next.
    pub fn work(&mut self, cx: &mut Cx) {
        if cx.commons.links.of(self.node()).is_frozen() {
            return cx.set_by(Alarm::Producer(self.index), cx.now());
        }
        let tired = cx.commons.effort + LOOKS_AT_ONCE;
        self.time_out(cx);
        loop {
            self.finish_transaction(cx);
            let applied = self.run_application(cx, tired);
            let buffered = self.client.buffered;
            if applied.is_break() || self.send_batches(cx, tired).is_break() {
                return cx.env.agenda.push(cx.env.now, Wakeup::Resume(self.index));
            }
            // With `acks=0` sending frees memory, for which the application may be waiting.
            if self.client.buffered == buffered {
                break;
            }
        }
        self.refresh_if_due(cx);
        let running = cx.commons.links.of(self.node()).life == Life::Running;
        let application = self.next_application_step(cx).filter(|_| running);
        let next = application.into_iter().fold(self.next_sender_step(cx), Time::min);
        cx.set(Alarm::Producer(self.index), next);
    }

    /// About the memory that it takes.
    pub fn weight(&self) -> usize {
        let queued = self.client.queues.iter().flat_map(|queue| &queue.batches);
        let batches =
            queued.chain(self.in_flight()).map(|it| size_of::<Batch>() + Chunk::weigh(&it.chunks));
        batches.sum::<usize>() + size_of_val(&self.client.queues[..]) + self.app.weight()
    }

    pub fn view(&self, setup: &cluster::Producer, now: Time) -> ProducerView {
        let view = |batch: &Batch, broker| BatchView {
            id: batch.id,
            records: batch.records,
            bytes: compressed_bytes(setup, setup.config.codec, batch.records),
            age: now - batch.created,
            attempts: batch.attempts,
            sequence: batch.sequence.map(|sequence| sequence.number),
            closed: batch.closed,
            sent_to: broker,
        };
        let queue = |queue: &Queue| QueueView {
            leader: queue.leader,
            batches: queue.batches.iter().map(|batch| view(batch, None)).collect(),
        };
        let mut queues: Vec<_> = self.client.queues.iter().map(queue).collect();
        for (&broker, connection) in &self.client.connections {
            for batch in connection.requests.iter().flat_map(|(_, batches)| batches) {
                let batches = &mut queues[batch.number as usize].batches;
                batches.insert(
                    batches.partition_point(|it| it.id < batch.id),
                    view(batch, Some(broker)),
                );
            }
        }
        let in_flight =
            self.client.connections.iter().map(|(&broker, it)| (broker, it.requests.len()));
        ProducerView {
            producer_id: self.client.producer_id,
            queues,
            in_flight: in_flight.filter(|&(_, requests)| requests > 0).collect(),
            buffered_bytes: self.client.buffered,
            blocked_since: self.app.blocked_since,
            transaction: self.client.transaction,
        }
    }
}

fn next_producer_id(cx: &mut Cx) -> u32 {
    cx.commons.producer_ids += 1;
    cx.commons.producer_ids - 1
}
