//! One broker's copy of a partition's log (`UnifiedLog`, `LeaderEpochFileCache`).

use alloc::rc::Rc;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::Chunk;
use super::producers::ProducerStates;
use crate::scenario::cluster::TopicConfig;
use crate::time::Time;

/// One append is cut into no more segments than this, however large it is.
pub(crate) const MOST_SEGMENTS_AT_ONCE: u64 = 1_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Segment {
    pub base: u64,
    pub chunks: Vec<Chunk>,
    pub bytes: u64,
}

impl Segment {
    fn at(base: u64) -> Rc<Self> {
        Rc::new(Self { base, ..Self::default() })
    }

    pub fn end(&self) -> u64 {
        self.chunks.last().map_or(self.base, Chunk::end)
    }

    /// The timestamp of its first record.
    pub fn oldest(&self) -> Option<Time> {
        Some(self.chunks.first()?.since)
    }

    pub fn newest(&self) -> Option<Time> {
        Some(self.chunks.last()?.at)
    }

    pub(super) fn weigh(&mut self) {
        self.bytes = self.chunks.iter().map(Chunk::stored_bytes).fold(0, u64::saturating_add);
    }
}

/// Copies share their segments, so a checkpoint or a view of a log is cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct ReplicaLog {
    /// Never empty. The last is the active one.
    pub segments: Vec<Rc<Segment>>,
    pub high_watermark: u64,
    /// Each leader epoch, and its first offset.
    pub epochs: Vec<(u32, u64)>,
    /// The cleaner has been over everything below this.
    pub cleaned: u64,
    /// What retention has deleted, which is not lost.
    pub expired: Rc<Vec<Rc<Segment>>>,
    pub(crate) producers: ProducerStates,
}

impl ReplicaLog {
    pub(crate) fn starting_at(start: u64, expired: Rc<Vec<Rc<Segment>>>) -> Self {
        let (segments, producers) = (vec![Segment::at(start)], ProducerStates::default());
        Self {
            segments,
            high_watermark: start,
            epochs: Vec::new(),
            cleaned: start,
            expired,
            producers,
        }
    }

    pub fn start(&self) -> u64 {
        self.segments[0].base
    }

    pub fn end(&self) -> u64 {
        self.active().end()
    }

    pub fn active(&self) -> &Segment {
        &self.segments[self.segments.len() - 1]
    }

    pub fn bytes(&self) -> u64 {
        self.segments.iter().map(|segment| segment.bytes).fold(0, u64::saturating_add)
    }

    /// About the memory that it takes, without the segments that a copy shares.
    pub(crate) fn weight(&self) -> usize {
        let segment = |it: &Rc<Segment>| match Rc::strong_count(it) {
            1 => size_of::<Rc<Segment>>() + 2 * size_of::<Segment>() + Chunk::weigh(&it.chunks),
            _ => size_of::<Rc<Segment>>(),
        };
        let expired = if Rc::strong_count(&self.expired) == 1 { &self.expired[..] } else { &[] };
        self.segments.iter().chain(expired).map(segment).sum::<usize>()
            + size_of_val(&self.epochs[..])
    }

    /// Where a `read_committed` consumer stops.
    pub fn last_stable(&self) -> u64 {
        self.producers.first_unstable(self.high_watermark)
    }

    /// From the chunk that holds `offset` on.
    pub fn chunks_from(&self, offset: u64) -> impl Iterator<Item = &Chunk> + Clone {
        let first = self.segments.partition_point(|segment| segment.end() <= offset);
        self.segments[first..].iter().flat_map(move |segment| {
            &segment.chunks[segment.chunks.partition_point(|chunk| chunk.end() <= offset)..]
        })
    }

    /// Everything that it has ever held and not truncated.
    pub fn history(&self) -> impl DoubleEndedIterator<Item = &Chunk> {
        self.expired.iter().chain(&self.segments).flat_map(|segment| &segment.chunks)
    }

    /// At least one record if there is one, and otherwise no more than `bytes`.
    pub(crate) fn read(&self, from: u64, mut bytes: u64) -> Vec<Chunk> {
        let mut read = Vec::new();
        for chunk in self.chunks_from(from) {
            let rest = chunk.within(from..u64::MAX);
            if rest.stored_bytes() > bytes {
                let fits =
                    (u128::from(rest.count) * u128::from(bytes) / u128::from(rest.bytes)) as u64;
                let count = fits.max(read.is_empty().into());
                read.extend((count > 0).then(|| rest.within(0..rest.offset + count)));
                break;
            }
            bytes -= rest.stored_bytes();
            read.push(rest);
        }
        read
    }

    /// Appends one batch as the leader, and says whether it rolled a segment.
    pub(crate) fn append(&mut self, batch: Vec<Chunk>, config: &TopicConfig) -> bool {
        let segments = self.segments.len();
        let bytes = batch.iter().map(|chunk| chunk.bytes).fold(0, u64::saturating_add);
        let mut check = Some(bytes).filter(|&bytes| bytes <= config.segment_bytes);
        let whole = check.is_some();
        for mut chunk in batch {
            chunk.offset = self.end();
            // What is larger than a segment came in several batches.
            let fits = config.segment_bytes / chunk.bytes.div_ceil(chunk.count).max(1);
            let step = if whole {
                chunk.count
            } else {
                fits.max(chunk.count.div_ceil(MOST_SEGMENTS_AT_ONCE))
            };
            while self.end() < chunk.end() {
                let mut piece = chunk.within(self.end()..self.end() + step);
                let bytes = if whole { check.take() } else { Some(piece.bytes) };
                piece.opens_segment =
                    bytes.is_some_and(|bytes| self.must_roll(bytes, piece.at, config));
                self.push(piece);
            }
        }
        self.segments.len() > segments
    }

    fn must_roll(&self, bytes: u64, timestamp: Time, config: &TopicConfig) -> bool {
        let active = self.active();
        active.bytes.saturating_add(bytes) > config.segment_bytes
            || active.oldest().is_none_or(|oldest| timestamp - oldest > config.segment_time)
    }

    /// Appends a chunk that has its offset and epoch.
    pub(crate) fn push(&mut self, chunk: Chunk) {
        if chunk.opens_segment {
            self.roll();
        }
        self.begin_epoch(chunk.epoch);
        self.producers.note(&chunk);
        let Some(active) = self.segments.last_mut().map(Rc::make_mut) else { return };
        active.bytes = active.bytes.saturating_add(chunk.stored_bytes());
        if !active.chunks.last_mut().is_some_and(|last| last.absorb(&chunk)) {
            // Most segments never get a second chunk.
            active.chunks.reserve_exact(active.chunks.is_empty().into());
            active.chunks.push(chunk);
        }
    }

    pub(super) fn roll(&mut self) {
        if !self.active().chunks.is_empty() {
            self.segments.push(Segment::at(self.end()));
        }
    }

    pub(crate) fn begin_epoch(&mut self, epoch: u32) {
        if self.last_epoch() != Some(epoch) {
            let end = self.end();
            self.epochs.retain(|&(known, start)| known < epoch && start < end);
            self.epochs.push((epoch, end));
        }
    }

    pub(crate) fn last_epoch(&self) -> Option<u32> {
        Some(self.epochs.last()?.0)
    }

    /// Its newest epoch that is not above `epoch`, if any, and where the next one begins.
    pub(crate) fn end_of_epoch(&self, epoch: u32) -> (Option<u32>, u64) {
        let later = self.epochs.partition_point(|&(known, _)| known <= epoch);
        let end = self.epochs.get(later).map_or(self.end(), |&(_, start)| start);
        (self.epochs[..later].last().map(|&(known, _)| known), end)
    }

    /// The offset from which its records are not those of `leader`, or else its end.
    pub(crate) fn diverges_from(&self, leader: &Self) -> u64 {
        let ends = self.epochs.iter().skip(1).map(|next| next.1).chain([self.end()]);
        let mut epochs = self.epochs.iter().zip(ends).filter(|&(_, end)| end > leader.start());
        let parting = epochs.find_map(|(&(epoch, start), end)| match leader.end_of_epoch(epoch) {
            (known, shared) if known == Some(epoch) => (shared < end).then_some(shared),
            _ => Some(start),
        });
        parting.unwrap_or(self.end())
    }

    pub(crate) fn raise_high_watermark(&mut self, offset: u64) {
        self.high_watermark = self.high_watermark.max(offset.min(self.end()));
        self.producers.forget_ended(self.high_watermark);
    }

    /// Drops everything from `end` on, and gives those offsets.
    pub(crate) fn truncate(&mut self, end: u64) -> Range<u64> {
        let cut = end.min(self.end())..self.end();
        self.epochs.retain(|&(_, start)| start < cut.start);
        if cut.is_empty() {
            return cut;
        }
        let kept = |segments: &[Rc<Segment>]| {
            let mut segments = segments[..segments.partition_point(|it| it.base < end)].to_vec();
            if let Some(last) = segments.last_mut().map(Rc::make_mut) {
                last.chunks.retain(|chunk| chunk.offset < end);
                last.chunks.last_mut().into_iter().for_each(|chunk| *chunk = chunk.within(0..end));
                last.weigh();
            }
            segments
        };
        (self.segments, self.expired) = (kept(&self.segments), Rc::new(kept(&self.expired)));
        if self.segments.is_empty() {
            self.segments.push(Segment::at(end));
        }
        (self.high_watermark, self.cleaned) = (self.high_watermark.min(end), self.cleaned.min(end));
        let mut producers = ProducerStates::default();
        for chunk in self.history() {
            producers.note(chunk);
            producers.forget_ended(self.high_watermark);
        }
        self.producers = producers;
        cut
    }
}
