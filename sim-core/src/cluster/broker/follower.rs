//! A follower pulls from each of its leaders, one request at a time (`ReplicaFetcherThread`).

use alloc::rc::Rc;
use alloc::vec::Vec;

use super::leader::between_fetches;
use super::{Broker, Replica, Role};
use crate::cluster::context::{BrokerTimer, Cx};
use crate::cluster::event::ReplicaEvent;
use crate::cluster::message::{Body, FetchPart, FetchedPart, Yield};
use crate::log::{Chunk, ReplicaLog};
use crate::partition::Partition;
use crate::scenario::cluster::{BrokerIndex, Node, Part};
use crate::sort;
use crate::time::Time;

/// `replica.fetch.backoff.ms`.
const BACKOFF: Time = Time::from_secs(1);

#[derive(Clone, Debug, Default)]
pub(super) struct Fetcher {
    correlation: u32,
    /// When the fetch that is unanswered was sent.
    outstanding: Option<Time>,
    /// Partitions that the leader has yet to hear about.
    changed: Vec<Partition>,
}

impl Replica {
    fn follows(&self, leader: BrokerIndex) -> Option<Time> {
        match self.role {
            Role::Follower { not_before } if self.state.leader == Some(leader) => Some(not_before),
            _ => None,
        }
    }
}

impl Broker {
    pub(super) fn found_fetcher(&mut self, cx: &Cx, leader: BrokerIndex) {
        self.memory.fetchers.entry(leader).or_default().outstanding = Some(cx.now());
    }

    /// A fetch that is out must come back first.
    pub(super) fn begin_following(
        &mut self,
        cx: &mut Cx,
        leader: BrokerIndex,
        partition: Partition,
    ) {
        let fetcher = self.memory.fetchers.entry(leader).or_default();
        fetcher.changed.push(partition);
        let at = fetcher.outstanding.map_or(cx.now(), |sent| between_fetches(cx, sent));
        let slow = cx.commons.links.of(self.node()).slowness(Part::Fetcher);
        cx.set_by(self.alarm(BrokerTimer::Fetch(leader)), at + slow);
    }

    /// A new connection names every partition again.
    pub(super) fn reconnect_fetcher(&mut self, cx: &mut Cx, leader: BrokerIndex) {
        let Some(fetcher) = self.memory.fetchers.get_mut(&leader) else { return };
        let followed =
            self.replicas.iter().filter(|(_, replica)| replica.follows(leader).is_some());
        (fetcher.changed, fetcher.outstanding) =
            (followed.map(|(&partition, _)| partition).collect(), None);
        cx.set_by(self.alarm(BrokerTimer::Fetch(leader)), cx.now());
    }

    /// A fetcher that was slow need not wait its delay out.
    pub fn hurry_fetchers(&self, cx: &mut Cx) {
        for (&leader, _) in self.memory.fetchers.iter().filter(|(_, it)| it.outstanding.is_none()) {
            cx.set_by(self.alarm(BrokerTimer::Fetch(leader)), cx.now());
        }
    }

    pub(super) fn fetch(&mut self, cx: &mut Cx, leader: BrokerIndex) {
        let (node, alarm) = (self.node(), self.alarm(BrokerTimer::Fetch(leader)));
        let fetcher = self.memory.fetchers.entry(leader).or_default();
        let mut parts = Vec::new();
        for partition in sort::distinct(core::mem::take(&mut fetcher.changed)) {
            let Some(replica) = self.replicas.get(&partition) else { continue };
            match replica.follows(leader) {
                Some(not_before) if not_before > cx.now() => {
                    fetcher.changed.push(partition);
                    cx.set_by(alarm, not_before);
                }
                Some(_) => parts.push(FetchPart {
                    partition,
                    leader_epoch: replica.state.leader_epoch,
                    offset: replica.log.end(),
                    last_epoch: replica.log.last_epoch(),
                }),
                None => {}
            }
        }
        if parts.is_empty() && fetcher.outstanding.is_some() {
            return;
        }
        (fetcher.correlation, fetcher.outstanding) = (fetcher.correlation + 1, Some(cx.now()));
        let (correlation, broker_epoch) =
            (fetcher.correlation, self.memory.lease.epoch.unwrap_or(0));
        cx.send(node, Node::Broker(leader), Body::Fetch { correlation, broker_epoch, parts });
    }

    pub(super) fn handle_fetched(
        &mut self,
        cx: &mut Cx,
        leader: BrokerIndex,
        correlation: u32,
        parts: &[FetchedPart],
    ) {
        let mut wrote = false;
        for part in parts {
            let Some(replica) = self.replicas.get_mut(&part.partition) else { continue };
            if replica.follows(leader).is_none() || replica.state.leader_epoch != part.leader_epoch
            {
                continue;
            }
            let (replica, before) = (Rc::make_mut(replica), cx.now());
            let end = replica.log.end();
            let pause = apply(cx, self.index, part, replica);
            replica.role = Role::Follower { not_before: before + pause };
            wrote |= replica.log.end() > end;
            if !matches!(&part.yields, Yield::Records { chunks, .. } if chunks.is_empty()) {
                self.memory.fetchers.entry(leader).or_default().changed.push(part.partition);
            }
            self.watch_log(cx, part.partition);
        }
        let fetcher = self.memory.fetchers.entry(leader).or_default();
        fetcher.outstanding.take_if(|_| correlation == fetcher.correlation);
        let presence = cx.commons.links.of(self.node());
        let delay = presence.slowness(Part::Fetcher) + presence.slowness(Part::Disk) * wrote.into();
        match delay {
            Time::ZERO => self.fetch(cx, leader),
            delay => cx.set(self.alarm(BrokerTimer::Fetch(leader)), cx.now() + delay),
        }
    }
}

/// Gives how long the partition then stays out of fetches.
fn apply(cx: &mut Cx, broker: BrokerIndex, part: &FetchedPart, replica: &mut Replica) -> Time {
    let (log, mut note) = (&mut replica.log, Vec::new());
    let mut pause = Time::ZERO;
    match &part.yields {
        Yield::Records { from, chunks, high_watermark } if *from == log.end() => {
            let active = log.active().base;
            chunks.iter().for_each(|chunk| log.push(chunk.clone()));
            log.raise_high_watermark(*high_watermark);
            note.extend(
                (log.active().base != active).then(|| ReplicaEvent::Rolled(log.active().base)),
            );
            note.extend((!chunks.is_empty()).then(|| ReplicaEvent::Copied(*from..log.end())));
            if let Some(rate) =
                replica.state.throttle.filter(|_| replica.state.adding.contains(&broker))
            {
                let bytes = chunks.iter().map(Chunk::stored_bytes).fold(0, u64::saturating_add);
                pause = Time((Time::from_secs(1) * bytes).0 / rate);
            }
        }
        Yield::Records { .. } => {}
        Yield::Diverged { epoch, end } => {
            let own_end = epoch.map_or(u64::MAX, |epoch| log.end_of_epoch(epoch).1);
            let cut = log.truncate(own_end.min(*end));
            log.epochs.retain(|&(known, _)| Some(known) <= *epoch);
            cx.commons.meter.count_truncation(part.partition, cut.end - cut.start);
            note.extend((!cut.is_empty()).then_some(ReplicaEvent::Truncated(cut)));
        }
        Yield::OutOfRange { start, expired } if *start > log.end() => {
            *log = ReplicaLog::starting_at(*start, expired.clone());
            note.push(ReplicaEvent::StartedOver(*start));
        }
        Yield::OutOfRange { .. } => {}
        Yield::Error(_) => pause = BACKOFF,
    }
    note.into_iter().for_each(|event| cx.note_replica(broker, part.partition, event));
    pause
}
