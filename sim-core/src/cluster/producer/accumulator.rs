//! Gathers records into a queue of batches for each partition (`RecordAccumulator`,
//! `BuiltInPartitioner`).

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use rand::RngExt;

use super::Producer;
use crate::cluster::context::Cx;
use crate::cluster::message::{ErrorCode, RecordBatch};
use crate::log::{Chunk, Content, Origin, Sequence, partition_for_key};
use crate::partition::Partition;
use crate::scenario::cluster::{self, BrokerIndex, Codec};
use crate::time::Time;

const HEADER_BYTES: u64 = 61;
/// For each [`Codec`], what a large batch shrinks to, in thousandths. They are assumptions, typical
/// of JSON: real ratios depend on the data.
const USUAL_RATIOS: [u64; Codec::ALL.len()] = [1_000, 250, 450, 400, 220];

/// A codec finds nothing repeated in a batch's first record, and its full ratio in the others.
pub(in crate::cluster) fn compressed_bytes(
    setup: &cluster::Producer,
    codec: Codec,
    records: u64,
) -> u64 {
    let ratio =
        setup.ratio.filter(|_| codec != Codec::None).unwrap_or(USUAL_RATIOS[codec as usize]);
    HEADER_BYTES + setup.record_bytes * (1_000 + records.saturating_sub(1) * ratio) / 1_000
}

#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    pub leader: Option<BrokerIndex>,
    pub leader_epoch: u32,
    /// Those that are not in flight, in the order made.
    pub batches: VecDeque<Batch>,
    pub in_flight: Vec<u64>,
    /// The producer epoch, and the next sequence number in it.
    pub epoch: u32,
    pub next_sequence: u64,
    /// A batch has failed for good and left a gap, so the rest need new numbers.
    pub has_gap: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Batch {
    pub id: u64,
    pub number: u32,
    /// Their offsets count from the start of the batch.
    pub chunks: Vec<Chunk>,
    pub records: u64,
    pub sent_sum: u128,
    pub created: Time,
    /// It takes no more records.
    pub closed: bool,
    pub attempts: u32,
    pub retry_at: Time,
    /// Given at the first attempt, and kept.
    pub sequence: Option<Sequence>,
}

impl Batch {
    pub fn on_the_wire(&self, setup: &cluster::Producer) -> RecordBatch {
        let bytes = compressed_bytes(setup, setup.config.codec, self.records);
        let stamp = |chunk: &Chunk| {
            let sequence =
                self.sequence.map(|it| Sequence { number: it.number + chunk.offset, ..it });
            let bytes = bytes * chunk.end() / self.records - bytes * chunk.offset / self.records;
            Chunk {
                bytes,
                origin: chunk.origin.map(|it| Origin { sequence, ..it }),
                ..chunk.clone()
            }
        };
        let (partition, chunks) = (
            Partition { topic: setup.topic, number: self.number },
            self.chunks.iter().map(stamp).collect(),
        );
        RecordBatch { partition, chunks, records: self.records, bytes, sent_sum: self.sent_sum }
    }
}

/// What each batch takes of `buffer.memory`.
pub(super) fn reserved_bytes(setup: &cluster::Producer) -> u64 {
    setup.config.batch_bytes.max(compressed_bytes(setup, Codec::None, 1))
}

impl Producer {
    /// Adds one record, unless it needs a new batch for which there is no memory now.
    pub(super) fn accumulate(
        &mut self,
        cx: &mut Cx,
        number: Option<u32>,
        content: Content,
        serial: Option<u64>,
    ) -> Result<(), ErrorCode> {
        let (setup, now, count) = (self.setup(cx), cx.now(), self.client.queues.len() as u32);
        let (config, reserved) = (&setup.config, reserved_bytes(setup));
        if compressed_bytes(setup, Codec::None, 1) > config.request_bytes
            || reserved > config.buffer_bytes
        {
            return Err(ErrorCode::RecordTooLarge);
        }
        let mut chunk = Chunk {
            count: 1,
            since: now,
            at: now,
            content,
            transaction: self.client.transaction,
            ..Chunk::default()
        };
        let chosen = number.or(chunk.record().map(|record| partition_for_key(&record.key, count)));
        let number = chosen.unwrap_or_else(|| self.sticky_partition(cx, config.batch_bytes));
        let queue = self.client.queues.get_mut(number as usize).ok_or(ErrorCode::Timeout)?;
        if queue.batches.back().is_none_or(|last| last.closed) {
            if self.client.buffered + reserved > config.buffer_bytes {
                return Err(ErrorCode::BufferExhausted);
            }
            self.client.buffered += reserved;
            self.batches_made += 1;
            let (id, chunks, retry_at) = (self.batches_made, Vec::with_capacity(1), now);
            let batch = Batch {
                id,
                number,
                chunks,
                records: 0,
                sent_sum: 0,
                created: now,
                closed: false,
                attempts: 0,
                retry_at,
                sequence: None,
            };
            self.enqueue(batch);
        }
        self.app.serials.resize(self.app.serials.len().max(count as usize), 0);
        let next = &mut self.app.serials[number as usize];
        chunk.origin =
            Some(Origin { producer: self.index, serial: serial.unwrap_or(*next), sequence: None });
        *next += u64::from(serial.is_none());
        let Some(batch) = self.client.queues[number as usize].batches.back_mut() else {
            return Ok(());
        };
        chunk.offset = batch.records;
        if !batch.chunks.last_mut().is_some_and(|last| last.absorb(&chunk)) {
            batch.chunks.push(chunk);
        }
        (batch.records, batch.sent_sum) = (batch.records + 1, batch.sent_sum + u128::from(now.0));
        let size = |records| compressed_bytes(setup, config.codec, records);
        batch.closed = size(batch.records + 1) > reserved;
        if let Some((_, bytes)) = self.client.sticky.as_mut().filter(|_| chosen.is_none()) {
            *bytes +=
                size(batch.records) - if batch.records == 1 { 0 } else { size(batch.records - 1) };
        }
        Ok(())
    }

    /// Puts a batch in its place by age, which for a retry is before newer ones.
    pub(super) fn enqueue(&mut self, batch: Batch) {
        if let Err(place) = self.client.busy.binary_search(&batch.number) {
            self.client.busy.insert(place, batch.number);
        }
        let batches = &mut self.client.queues[batch.number as usize].batches;
        batches.insert(batches.partition_point(|other| other.id < batch.id), batch);
    }

    /// Takes out the queued batches that are `wanted`.
    pub(super) fn take_queued(&mut self, wanted: &dyn Fn(&Batch) -> bool) -> Vec<Batch> {
        let mut taken = Vec::new();
        for &number in &self.client.busy {
            let batches = &mut self.client.queues[number as usize].batches;
            let (leaving, kept): (VecDeque<_>, _) =
                batches.drain(..).partition(|batch| wanted(batch));
            taken.extend(leaving);
            *batches = kept;
        }
        self.forget_idle_queues();
        taken
    }

    pub(super) fn forget_idle_queues(&mut self) {
        self.client.busy.retain(|&number| !self.client.queues[number as usize].batches.is_empty());
    }

    /// Stays for `batch.size` bytes, and up to twice that while a batch is open. The next is drawn
    /// among the partitions with a leader, and shorter queues are likelier.
    fn sticky_partition(&mut self, cx: &mut Cx, batch_bytes: u64) -> u32 {
        let queues = &self.client.queues;
        if let Some((number, bytes)) = self.client.sticky {
            let open = queues[number as usize].batches.back().is_some_and(|last| !last.closed);
            if bytes < batch_bytes.max(1) * if open { 2 } else { 1 } {
                return number;
            }
        }
        cx.spend_looks(queues.len());
        let any_leader = queues.iter().any(|queue| queue.leader.is_some());
        let longest = queues.iter().map(|queue| queue.batches.len()).max().unwrap_or(0);
        let weight = |queue: &Queue| {
            if any_leader && queue.leader.is_none() {
                0
            } else {
                (longest + 1 - queue.batches.len()) as u64
            }
        };
        let mut draw = self.chance.random_range(0..queues.iter().map(weight).sum::<u64>());
        let number = queues
            .iter()
            .take_while(|queue| draw.checked_sub(weight(queue)).map(|rest| draw = rest).is_some())
            .count();
        self.client.sticky.insert((number as u32, 0)).0
    }
}
