//! Neighbouring records that are alike, stored as one.

use alloc::rc::Rc;
use core::ops::Range;

use super::Flaw;
use crate::scenario::KeyedRecord;
use crate::scenario::cluster::ProducerIndex;
use crate::time::Time;

/// The memory of a keyed record, beyond its key's length.
const KEYED: usize = 144;

/// Counts the transactions of all producers.
pub type TransactionId = usize;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chunk {
    pub offset: u64,
    pub count: u64,
    /// Stays as it was when the chunk is removed.
    pub bytes: u64,
    /// The leader epoch in which it was appended.
    pub epoch: u32,
    /// The timestamps of its first record and of its last.
    pub since: Time,
    pub at: Time,
    pub content: Content,
    /// `None` for a background or produced record, and for a marker.
    pub origin: Option<Origin>,
    pub transaction: Option<TransactionId>,
    pub(crate) flaw: Flaw,
    /// Compaction has taken it. It is kept to be drawn, and so that it is not counted as lost.
    pub removed: bool,
    /// When a later pass of the cleaner may remove this tombstone.
    pub delete_horizon: Option<Time>,
    /// It began a segment on the leader. Timestamps and sizes make every replica roll there too.
    pub opens_segment: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Content {
    #[default]
    Anonymous,
    /// One record, which the scenario `listed` or a producer made up from its `keys`.
    Keyed { record: Rc<KeyedRecord>, listed: bool },
    /// Ends a transaction, and takes an offset.
    Marker { commit: bool },
}

/// Which of a producer's records a chunk begins with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Origin {
    pub producer: ProducerIndex,
    /// Counts the application's records for this partition. Only the instruments read it.
    pub serial: u64,
    pub sequence: Option<Sequence>,
}

/// What an idempotent producer writes on a batch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sequence {
    pub producer_id: u32,
    pub epoch: u32,
    pub number: u64,
}

/// The bytes of `part` out of `whole` records. The product alone may not fit 64 bits.
pub(crate) fn share(bytes: u64, part: u64, whole: u64) -> u64 {
    (u128::from(bytes) * u128::from(part) / u128::from(whole)) as u64
}

impl Origin {
    fn plus(self, records: u64) -> Self {
        let sequence = self.sequence.map(|it| Sequence { number: it.number + records, ..it });
        Self { serial: self.serial + records, sequence, ..self }
    }
}

impl Chunk {
    pub fn end(&self) -> u64 {
        self.offset + self.count
    }

    pub fn offsets(&self) -> Range<u64> {
        self.offset..self.end()
    }

    pub fn record(&self) -> Option<&KeyedRecord> {
        if let Content::Keyed { record, .. } = &self.content { Some(record) } else { None }
    }

    /// About the memory that these take. A record's text is shared by all who hold it.
    pub(crate) fn weigh(chunks: &[Self]) -> usize {
        let text = |chunk: &Self| match &chunk.content {
            Content::Keyed { record, .. } => (KEYED + record.key.len()) / Rc::strong_count(record),
            _ => 0,
        };
        size_of_val(chunks) + chunks.iter().map(text).sum::<usize>()
    }

    pub(crate) fn sequence(&self) -> Option<Sequence> {
        self.origin?.sequence
    }

    pub(crate) fn stored_bytes(&self) -> u64 {
        if self.removed { 0 } else { self.bytes }
    }

    /// The part of it within `offsets`, which must overlap it.
    pub(crate) fn within(&self, offsets: Range<u64>) -> Self {
        let (from, to) = (offsets.start.max(self.offset), offsets.end.min(self.end()));
        let bytes_below = |offset: u64| share(self.bytes, offset - self.offset, self.count);
        Self {
            offset: from,
            count: to - from,
            bytes: bytes_below(to) - bytes_below(from),
            origin: self.origin.map(|origin| origin.plus(from - self.offset)),
            opens_segment: self.opens_segment && from == self.offset,
            ..self.clone()
        }
    }

    /// Takes in the chunk that follows it, if nothing tells them apart.
    pub(crate) fn absorb(&mut self, next: &Self) -> bool {
        let alike = (&self.content, &next.content) == (&Content::Anonymous, &Content::Anonymous)
            && (self.epoch, self.transaction, self.flaw, self.removed)
                == (next.epoch, next.transaction, next.flaw, next.removed)
            && self.origin.map(|origin| origin.plus(self.count)) == next.origin;
        if alike {
            self.count += next.count;
            self.bytes = self.bytes.saturating_add(next.bytes);
            self.at = self.at.max(next.at);
        }
        alike
    }
}
