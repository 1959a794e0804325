//! Deletes whole segments, oldest first (`UnifiedLog.deleteOldSegments`).

use alloc::rc::Rc;
use core::ops::Range;

use super::{ReplicaLog, Segment};
use crate::scenario::cluster::TopicConfig;
use crate::time::Time;

#[derive(Clone, Debug, PartialEq)]
pub struct Expiry {
    pub segments: usize,
    pub offsets: Range<u64>,
    /// `retention.bytes` took the first of them, and not `retention.ms`.
    pub by_size: bool,
}

impl ReplicaLog {
    /// What a check would delete now. The active segment is not spared.
    pub(crate) fn due_to_expire(&self, config: &TopicConfig, now: Time) -> Option<Expiry> {
        let committed =
            |it: &&Rc<Segment>| !it.chunks.is_empty() && it.end() <= self.high_watermark;
        let candidates = || self.segments.iter().take_while(committed).filter(|_| config.deletes);
        let mut excess = config.retention_bytes.and_then(|limit| self.bytes().checked_sub(limit));
        let too_many = candidates().take_while(|segment| {
            excess = excess.and_then(|excess| excess.checked_sub(segment.bytes));
            excess.is_some()
        });
        let by_size = too_many.count();
        let too_old = |segment: &&Rc<Segment>| {
            config
                .retention
                .zip(segment.newest())
                .is_some_and(|(limit, newest)| now - newest > limit)
        };
        let segments = by_size + candidates().skip(by_size).take_while(too_old).count();
        let end = self.segments[segments.checked_sub(1)?].end();
        Some(Expiry { segments, offsets: self.start()..end, by_size: by_size > 0 })
    }

    pub(crate) fn expire(&mut self, expiry: &Expiry) {
        if expiry.segments == self.segments.len() {
            self.roll();
        }
        Rc::make_mut(&mut self.expired).extend(self.segments.drain(..expiry.segments));
    }
}
