//! What a replica knows of producers and their transactions (`ProducerStateManager`). It follows
//! from the log, so it survives a change of leader.

use alloc::vec::Vec;

use super::{Chunk, Content, ReplicaLog, Sequence, TransactionId};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ProducerStates {
    /// What each producer id sends next.
    expected: Vec<Sequence>,
    /// Transactions whose marker is not below the high watermark.
    unstable: Vec<Unstable>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Unstable {
    id: TransactionId,
    first: u64,
    marker: Option<u64>,
}

/// What the leader makes of an idempotent batch (`ProducerAppendInfo`).
pub(crate) enum Verdict {
    /// All but its first so many records are new.
    New {
        known: u64,
    },
    /// The log has it, and it ends at this offset.
    Duplicate {
        end: u64,
    },
    OutOfOrder,
    OldEpoch,
}

impl ProducerStates {
    pub fn note(&mut self, chunk: &Chunk) {
        if let Some(first) = chunk.sequence() {
            self.expected.retain(|known| known.producer_id != first.producer_id);
            self.expected.push(Sequence { number: first.number + chunk.count, ..first });
        }
        let Some(id) = chunk.transaction else { return };
        let marker = matches!(chunk.content, Content::Marker { .. }).then_some(chunk.offset);
        match self.unstable.iter_mut().find(|known| known.id == id) {
            Some(known) => known.marker = marker,
            None => self.unstable.push(Unstable { id, first: chunk.offset, marker }),
        }
    }

    pub fn forget_ended(&mut self, high_watermark: u64) {
        self.unstable.retain(|it| it.marker.is_none_or(|marker| marker >= high_watermark));
    }

    pub fn first_unstable(&self, high_watermark: u64) -> u64 {
        self.unstable.iter().map(|it| it.first).fold(high_watermark, u64::min)
    }

    pub fn unmarked(&self) -> impl Iterator<Item = TransactionId> {
        self.unstable.iter().filter(|it| it.marker.is_none()).map(|it| it.id)
    }
}

impl ReplicaLog {
    /// With at most five batches in flight, a retry is always among the five that Kafka remembers.
    pub(crate) fn judge(&self, first: Sequence, count: u64) -> Verdict {
        let mut known = self.producers.expected.iter();
        let Some(expected) = known.find(|it| it.producer_id == first.producer_id) else {
            return Verdict::New { known: 0 };
        };
        if first.epoch < expected.epoch {
            return Verdict::OldEpoch;
        }
        let next = if first.epoch > expected.epoch { 0 } else { expected.number };
        match next.checked_sub(first.number) {
            None => Verdict::OutOfOrder,
            Some(known) if known < count => Verdict::New { known },
            Some(_) => self
                .offset_of(Sequence { number: first.number + count - 1, ..first })
                .map_or(Verdict::OutOfOrder, |last| Verdict::Duplicate { end: last + 1 }),
        }
    }

    fn offset_of(&self, wanted: Sequence) -> Option<u64> {
        self.history().rev().find_map(|chunk| {
            let first = chunk
                .sequence()
                .filter(|it| Sequence { number: wanted.number, ..*it } == wanted)?;
            let place =
                wanted.number.checked_sub(first.number).filter(|&place| place < chunk.count)?;
            Some(chunk.offset + place)
        })
    }
}
