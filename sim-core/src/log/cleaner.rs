//! Compaction (`LogCleanerManager`, `Cleaner`).

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::vec::Vec;

use super::{Chunk, Content, ReplicaLog, Segment, TransactionId};
use crate::scenario::cluster::TopicConfig;
use crate::time::Time;

/// What one pass of the cleaner did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cleaning {
    /// It went over everything below this offset.
    pub end: u64,
    /// Records that a newer one with their key, or an abort, made needless.
    pub superseded: u64,
    pub tombstones_kept: u64,
    pub tombstones_removed: u64,
}

impl ReplicaLog {
    /// Whether a closed segment has yet to be cleaned.
    pub(crate) fn is_dirty(&self) -> bool {
        self.active().base > self.cleaned.max(self.start())
    }

    /// The closed segments up to the last stable offset, or the first that is too young.
    fn cleanable(&self, config: &TopicConfig, now: Time) -> &[Rc<Segment>] {
        let (closed, stable) = (&self.segments[..self.segments.len() - 1], self.last_stable());
        let ripe = |segment: &&Rc<Segment>| {
            let young = |newest| now - newest < config.min_compaction_lag;
            segment.end() <= stable && !segment.newest().is_some_and(young)
        };
        &closed[..closed.iter().take_while(ripe).count()]
    }

    /// The bytes that the cleaner may go over now: those that it has not seen, and all of them.
    pub fn dirty_bytes(&self, config: &TopicConfig, now: Time) -> (u64, u64) {
        self.cleanable(config, now).iter().fold((0, 0), |(dirty, all), segment| {
            let unseen = if segment.end() > self.cleaned { segment.bytes } else { 0 };
            (dirty.saturating_add(unseen), all.saturating_add(segment.bytes))
        })
    }

    pub(crate) fn needs_cleaning(&self, config: &TopicConfig, now: Time) -> bool {
        let (dirty, all) = self.dirty_bytes(config, now);
        let oldest = self.chunks_from(self.cleaned).next().map_or(now, |chunk| chunk.since);
        let overdue = config.max_compaction_lag.is_some_and(|lag| now - oldest > lag);
        u128::from(dirty) * 1_000 > u128::from(all) * u128::from(config.dirty_thousandths)
            || dirty > 0 && overdue
    }

    /// Offsets and order stay. Only a newer record within the cleanable range supersedes one.
    pub(crate) fn clean(
        &mut self,
        config: &TopicConfig,
        now: Time,
        is_aborted: &dyn Fn(TransactionId) -> bool,
    ) -> Cleaning {
        let aborted = |chunk: &Chunk| {
            !matches!(chunk.content, Content::Marker { .. })
                && chunk.transaction.is_some_and(is_aborted)
        };
        let range = self.cleanable(config, now);
        let live = range.iter().filter(|segment| segment.bytes > 0).flat_map(|it| &it.chunks);
        let mut newest = BTreeMap::new();
        for chunk in live.filter(|it| !it.removed && !aborted(it)) {
            newest.extend(chunk.record().map(|record| (record.key.as_str(), chunk.offset)));
        }
        let newest: Vec<u64> = crate::sort::distinct(newest.into_values().collect());
        let end = range.last().map_or(self.cleaned, |last| last.end());
        let (mut cleaning, segments) = (Cleaning { end, ..Cleaning::default() }, range.len());
        for segment in self.segments[..segments].iter_mut().filter(|segment| segment.bytes > 0) {
            let segment = Rc::make_mut(segment);
            for chunk in segment.chunks.iter_mut().filter(|chunk| !chunk.removed) {
                let record = chunk.record();
                if aborted(chunk)
                    || record.is_some() && newest.binary_search(&chunk.offset).is_err()
                {
                    cleaning.superseded += chunk.count;
                    chunk.removed = true;
                } else if record.is_some_and(|record| record.value.is_none()) {
                    chunk.removed = chunk.delete_horizon.is_some_and(|horizon| now >= horizon);
                    chunk.delete_horizon.get_or_insert(now + config.delete_retention);
                    cleaning.tombstones_removed += u64::from(chunk.removed);
                    cleaning.tombstones_kept += u64::from(!chunk.removed);
                }
            }
            segment.weigh();
        }
        self.cleaned = end;
        cleaning
    }
}
