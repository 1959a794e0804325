//! A Produce request's way through a broker (`SocketServer`, `RequestChannel`, `DelayedProduce`).
//!
//! It waits for an I/O thread, is appended, waits for the followers if `acks=all`, waits for its
//! connection's network thread, and is answered. A connection has one request on that way at a time.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;

use super::{Broker, Unseen, led};
use crate::cluster::context::{Alarm, BrokerTimer, Cx};
use crate::cluster::event::ReplicaEvent;
use crate::cluster::message::{
    Body, ErrorCode, ProduceRequest, ProduceResult, RecordBatch, RequestTimes,
};
use crate::cluster::producer::compressed_bytes;
use crate::cluster::transactions::Outcome;
use crate::log::{Chunk, Content, Verdict, share};
use crate::scenario::cluster::{Acks, Codec, Mishap, Node, Part, ProducerIndex};
use crate::time::Time;
use crate::trace::EventId;

/// These costs are assumptions of a plausible size, and not measurements.
const HANDLING: Time = Time(150);
const SENDING: Time = Time(50);
const APPENDED_PER_MICROSECOND: u64 = 500;
const DECOMPRESSED_PER_MICROSECOND: u64 = 500;
const COMPRESSED_PER_MICROSECOND: u64 = 50;

#[derive(Clone, Debug, Default)]
pub(in crate::cluster) struct Server {
    connections: BTreeMap<ProducerIndex, Connection>,
    /// When each thread has done all that it was given.
    io_threads: Vec<Time>,
    network_threads: Vec<Time>,
}

#[derive(Clone, Debug, Default)]
struct Connection {
    id: u32,
    closed: bool,
    /// Its client is over its quota, so nothing is read before this.
    muted_until: Time,
    waiting: VecDeque<(ProduceRequest, Option<EventId>)>,
    serving: Option<Serving>,
}

#[derive(Clone, Debug)]
struct Serving {
    request: ProduceRequest,
    event: Option<EventId>,
    stage: Stage,
    times: RequestTimes,
    /// For each batch: how it went, and the leader epoch whose high watermark it still waits for.
    outcomes: Vec<(Result<u64, ErrorCode>, Option<u32>)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Handling,
    Parked { since: Time },
    Sending,
}

impl Server {
    /// Requests that it has received and not answered.
    pub fn backlog(&self) -> usize {
        self.connections
            .values()
            .map(|it| it.waiting.len() + usize::from(it.serving.is_some()))
            .sum()
    }

    pub fn waiting(&self) -> impl Iterator<Item = &ProduceRequest> {
        self.connections.values().flat_map(|it| &it.waiting).map(|(request, _)| request)
    }

    pub fn muted_until(&self, producer: ProducerIndex) -> Time {
        self.connections.get(&producer).map_or(Time::ZERO, |it| it.muted_until)
    }
}

impl Broker {
    pub(super) fn receive(
        &mut self,
        cx: &mut Cx,
        producer: ProducerIndex,
        request: ProduceRequest,
    ) {
        let connection = self.memory.server.connections.entry(producer).or_default();
        if request.connection > connection.id {
            *connection = Connection { id: request.connection, ..Connection::default() };
        }
        if request.connection == connection.id && !connection.closed {
            connection.waiting.push_back((request, cx.env.tracer.cause));
            self.read_next(cx, producer);
        }
    }

    fn read_next(&mut self, cx: &mut Cx, producer: ProducerIndex) {
        let (node, alarm) = (self.node(), self.alarm(BrokerTimer::Request(producer)));
        let Server { connections, io_threads, .. } = &mut self.memory.server;
        let Some(connection) = connections.get_mut(&producer).filter(|it| it.serving.is_none())
        else {
            return;
        };
        if connection.muted_until > cx.now() {
            return cx.set(alarm, connection.muted_until);
        }
        let Some((request, event)) = connection.waiting.pop_front() else { return };
        io_threads.resize(cx.setup.config.io_threads, Time::ZERO);
        let Some(free_at) = io_threads.iter_mut().min() else { return };
        let work = request.batches.iter().map(|batch| batch_work(cx, producer, batch));
        let local = work
            .fold(HANDLING + cx.commons.links.of(node).slowness(Part::Disk), |sum, each| {
                sum + each
            });
        let times = [*free_at - cx.now(), local, Time::ZERO, Time::ZERO, Time::ZERO];
        *free_at = cx.now().max(*free_at) + local;
        cx.set(alarm, *free_at);
        connection.serving =
            Some(Serving { request, event, stage: Stage::Handling, times, outcomes: Vec::new() });
    }

    fn serving(&mut self, producer: ProducerIndex) -> Option<&mut Serving> {
        self.memory.server.connections.get_mut(&producer)?.serving.as_mut()
    }

    pub(super) fn advance_request(&mut self, cx: &mut Cx, producer: ProducerIndex) {
        let Some(serving) = self.serving(producer) else { return self.read_next(cx, producer) };
        cx.env.tracer.cause = serving.event;
        match serving.stage {
            Stage::Handling => {
                let request = serving.request.clone();
                let outcomes = request
                    .batches
                    .iter()
                    .map(|batch| self.take_batch(cx, producer, &request, batch));
                let (outcomes, since) = (outcomes.collect(), cx.now());
                let Some(serving) = self.serving(producer) else { return };
                (serving.outcomes, serving.stage) = (outcomes, Stage::Parked { since });
                let timeout = cx.setup.producers[producer].config.request_timeout;
                cx.set(self.alarm(BrokerTimer::Request(producer)), since + timeout);
            }
            Stage::Parked { .. } => {
                let waiting = serving.outcomes.iter_mut().filter(|(_, epoch)| epoch.is_some());
                waiting.for_each(|outcome| *outcome = (Err(ErrorCode::RequestTimedOut), None));
            }
            Stage::Sending => self.finish_request(cx, producer),
        }
    }

    fn take_batch(
        &mut self,
        cx: &mut Cx,
        producer: ProducerIndex,
        request: &ProduceRequest,
        batch: &RecordBatch,
    ) -> (Result<u64, ErrorCode>, Option<u32>) {
        if let Some(error) = self.refusal(cx, producer) {
            return (Err(error), None);
        }
        if request.mishap == Some(Mishap::Refuse) {
            return (Err(ErrorCode::KafkaStorageError), None);
        }
        let outcome = self.validate_and_append(cx, producer, request.acks, batch);
        let waits = outcome.is_ok() && request.acks == Acks::All;
        (outcome, waits.then(|| self.replicas[&batch.partition].state.leader_epoch))
    }

    fn validate_and_append(
        &mut self,
        cx: &mut Cx,
        producer: ProducerIndex,
        acks: Acks,
        batch: &RecordBatch,
    ) -> Result<u64, ErrorCode> {
        let (partition, first) = (batch.partition, &batch.chunks[0]);
        let config = cx.config(partition.topic);
        let replica = self.replicas.get(&partition).filter(|it| it.leadership().is_some());
        let replica = replica.ok_or(ErrorCode::NotLeaderOrFollower)?;
        if acks == Acks::All && replica.state.is_under_min_isr(config.min_isr) {
            return Err(ErrorCode::NotEnoughReplicas);
        }
        if config.compacts && batch.chunks.iter().any(|chunk| chunk.content == Content::Anonymous) {
            return Err(ErrorCode::InvalidRecord);
        }
        if first.transaction.is_some_and(|id| cx.commons.transactions.outcome(id) != Outcome::Open)
        {
            return Err(ErrorCode::InvalidProducerEpoch);
        }
        let known =
            match first.sequence().map(|sequence| replica.log.judge(sequence, batch.records)) {
                None => 0,
                Some(Verdict::New { known }) => known,
                Some(Verdict::OutOfOrder) => return Err(ErrorCode::OutOfOrderSequenceNumber),
                Some(Verdict::OldEpoch) => return Err(ErrorCode::InvalidProducerEpoch),
                Some(Verdict::Duplicate { end }) => {
                    cx.note_replica(
                        self.index,
                        partition,
                        ReplicaEvent::Deduplicated(end - batch.records..end),
                    );
                    return Ok(end);
                }
            };
        let new = batch.chunks.iter().filter(|chunk| chunk.end() > known);
        let mut chunks: Vec<Chunk> = new.map(|chunk| chunk.within(known..u64::MAX)).collect();
        if let Some(codec) = recompression(cx, producer, batch) {
            let bytes = compressed_bytes(&cx.setup.producers[producer], codec, batch.records);
            chunks
                .iter_mut()
                .for_each(|chunk| chunk.bytes = share(bytes, chunk.count, batch.records));
            cx.commons.meter.summary.recompressed += 1;
        }
        let (end, records, sent_sum) =
            (replica.log.end() + batch.records - known, batch.records, batch.sent_sum);
        if let Some(led) = led(&mut self.replicas, partition) {
            led.leadership.unseen.push_back(Unseen { end, producer, records, sent_sum });
        }
        self.append(cx, partition, chunks).ok_or(ErrorCode::NotLeaderOrFollower)
    }

    /// An `acks=all` batch is done when the high watermark has passed it, or its leader is deposed.
    pub(super) fn complete_parked(&mut self, cx: &mut Cx) {
        let (node, index) = (self.node(), self.index);
        let Server { connections, network_threads, .. } = &mut self.memory.server;
        for (&producer, connection) in connections {
            let Some(serving) = &mut connection.serving else { continue };
            let Stage::Parked { since } = serving.stage else { continue };
            cx.spend_looks(serving.outcomes.len());
            for (batch, (outcome, awaited)) in
                serving.request.batches.iter().zip(&mut serving.outcomes)
            {
                let (Ok(end), Some(epoch)) = (*outcome, *awaited) else { continue };
                let replica = self.replicas.get(&batch.partition);
                match replica
                    .filter(|it| it.leadership().is_some() && it.state.leader_epoch == epoch)
                {
                    None => *outcome = Err(ErrorCode::NotLeaderOrFollower),
                    Some(replica) if replica.log.high_watermark < end => continue,
                    Some(replica)
                        if replica
                            .state
                            .is_under_min_isr(cx.config(batch.partition.topic).min_isr) =>
                    {
                        *outcome = Err(ErrorCode::NotEnoughReplicasAfterAppend);
                    }
                    Some(_) => {}
                }
                *awaited = None;
            }
            if serving.outcomes.iter().any(|(_, awaited)| awaited.is_some()) {
                continue;
            }
            network_threads.resize(cx.setup.config.network_threads, Time::ZERO);
            let free_at = &mut network_threads[producer % cx.setup.config.network_threads];
            let answered = u64::from(serving.request.acks != Acks::None);
            let sending = (SENDING + cx.commons.links.of(node).slowness(Part::Network)) * answered;
            serving.times[2..].copy_from_slice(&[cx.now() - since, *free_at - cx.now(), sending]);
            (*free_at, serving.stage) = (cx.now().max(*free_at) + sending, Stage::Sending);
            cx.set(Alarm::Broker(index, BrokerTimer::Request(producer)), *free_at);
        }
    }

    /// With `acks=0` there is no answer, so an error can only close the connection.
    fn finish_request(&mut self, cx: &mut Cx, producer: ProducerIndex) {
        let Some(serving) = self.serving(producer) else { return };
        let bytes = serving.request.batches.iter().map(|batch| batch.bytes).sum();
        let (node, throttle) = (self.node(), self.throttle(cx, producer, bytes));
        let Some(connection) = self.memory.server.connections.get_mut(&producer) else { return };
        connection.muted_until = cx.now() + throttle;
        let Some(Serving { request, times, outcomes, .. }) = connection.serving.take() else {
            return;
        };
        cx.commons.meter.time_request(self.index, times);
        let failed = outcomes.iter().any(|(outcome, _)| outcome.is_err());
        if request.mishap == Some(Mishap::LoseAnswer) || request.acks == Acks::None && failed {
            *connection = Connection { id: connection.id, closed: true, ..Connection::default() };
            return cx.send(
                node,
                Node::Producer(producer),
                Body::Closed { connection: request.connection },
            );
        }
        if request.acks != Acks::None {
            let result = |(batch, &(outcome, _)): (&RecordBatch, &(Result<u64, ErrorCode>, _))| {
                let known = self
                    .memory
                    .metadata
                    .as_ref()
                    .and_then(|it| it.image.partitions.get(batch.partition));
                let known = known.filter(|_| outcome == Err(ErrorCode::NotLeaderOrFollower));
                let leader = known.and_then(|state| Some((state.leader?, state.leader_epoch)));
                ProduceResult { partition: batch.partition, outcome, leader }
            };
            let results = request.batches.iter().zip(&outcomes).map(result).collect();
            cx.send(
                node,
                Node::Producer(producer),
                Body::Produced { connection: request.connection, results, throttle },
            );
        }
        self.read_next(cx, producer);
    }
}

/// The codec that the topic insists on, if it is not the producer's (`LogValidator`).
fn recompression(cx: &Cx, producer: ProducerIndex, batch: &RecordBatch) -> Option<Codec> {
    cx.config(batch.partition.topic)
        .codec
        .filter(|&codec| codec != cx.setup.producers[producer].config.codec)
}

/// A compressed batch is opened to be validated, even if it is stored as it came.
fn batch_work(cx: &Cx, producer: ProducerIndex, batch: &RecordBatch) -> Time {
    let setup = &cx.setup.producers[producer];
    let plain = batch.records * setup.record_bytes;
    let opens = u64::from(setup.config.codec != Codec::None) * plain / DECOMPRESSED_PER_MICROSECOND;
    let packs = recompression(cx, producer, batch).filter(|&codec| codec != Codec::None);
    Time(
        batch.bytes / APPENDED_PER_MICROSECOND
            + opens
            + packs.map_or(0, |_| plain / COMPRESSED_PER_MICROSECOND),
    )
}
