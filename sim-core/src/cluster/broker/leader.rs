//! A leader's appends, and its answers to followers' fetches (`Partition`, `DelayedFetch`).

use alloc::vec::Vec;
use core::cmp::Ordering;

use super::{Broker, Follower, Led, led};
use crate::cluster::context::{BrokerTimer, Cx};
use crate::cluster::event::ReplicaEvent;
use crate::cluster::message::{Body, ErrorCode, FetchPart, FetchedPart, Yield};
use crate::log::{Chunk, ReplicaLog};
use crate::partition::Partition;
use crate::scenario::cluster::{BrokerIndex, Node};
use crate::time::Time;

/// One follower's fetches, for all the partitions that it has from this leader.
#[derive(Clone, Debug, Default)]
pub(super) struct Session {
    /// The fetch that waits. It stands for the run of empty fetches that Kafka would answer.
    parked: Option<u32>,
    /// When that came, or when the follower was last heard.
    since: Time,
    pub broker_epoch: u64,
    /// Partitions that may have records or a higher high watermark for it.
    news: Vec<Partition>,
    /// Whether any of those has records.
    urgent: bool,
    refusals: Vec<FetchedPart>,
    /// Partitions whose ISR it could join, if its next fetch shows that it is still there.
    candidacies: Vec<Partition>,
}

impl Session {
    pub fn is_parked(&self) -> bool {
        self.parked.is_some()
    }

    pub fn vouches_for(&mut self, partition: Partition) -> bool {
        self.candidacies.extend(self.parked.is_none().then_some(partition));
        self.is_parked()
    }

    pub fn list(&mut self, partition: Partition, follower: &mut Follower, urgent: bool) {
        if follower.waiting && !core::mem::replace(&mut follower.listed, true) {
            self.news.push(partition);
        }
        self.urgent |= urgent && follower.waiting;
    }
}

/// The first instant from `now` on at which a run of empty fetches that began at `since` has a gap.
pub(super) fn between_fetches(cx: &Cx, since: Time) -> Time {
    let wait = cx.setup.config.fetch_wait;
    since + wait * (cx.now() - since).0.div_ceil(wait.0).max(1)
}

impl Broker {
    pub(super) fn found_session(&mut self, follower: BrokerIndex) {
        self.memory.sessions.entry(follower).or_default().parked = Some(0);
    }

    pub(super) fn close_session(&mut self, cx: &Cx, follower: BrokerIndex) {
        if let Some(session) = self.memory.sessions.get_mut(&follower).filter(|it| it.is_parked()) {
            (session.parked, session.since) = (None, cx.now());
        }
    }

    /// Appends one batch, and gives the offset after it. `None` if it does not lead.
    pub fn append(
        &mut self,
        cx: &mut Cx,
        partition: Partition,
        mut batch: Vec<Chunk>,
    ) -> Option<u64> {
        let Led { log, state, leadership } = led(&mut self.replicas, partition)?;
        let from = log.end();
        batch.iter_mut().for_each(|chunk| chunk.epoch = state.leader_epoch);
        let segments = log.segments.len();
        let rolled = log.append(batch, cx.config(partition.topic));
        cx.spend_steps(1 + log.segments.len() - segments);
        let end = log.end();
        for follower in &mut leadership.followers {
            let session = self.memory.sessions.entry(follower.broker).or_default();
            if follower.waiting && follower.end == Some(from) {
                let heard = if session.is_parked() { cx.now() } else { session.since };
                (follower.caught_up, follower.last_fetch) = (Some(heard), Some((heard, from)));
            }
            session.list(partition, follower, true);
        }
        if rolled {
            cx.note_replica(self.index, partition, ReplicaEvent::Rolled(log.active().base));
        }
        cx.note_replica(self.index, partition, ReplicaEvent::Appended(from..end));
        self.watch_log(cx, partition);
        self.watch_isrs(cx);
        self.advance_high_watermark(cx, partition);
        Some(end)
    }

    pub(super) fn handle_fetch(
        &mut self,
        cx: &mut Cx,
        follower: BrokerIndex,
        correlation: u32,
        broker_epoch: u64,
        parts: &[FetchPart],
    ) {
        let session = self.memory.sessions.entry(follower).or_default();
        (session.parked, session.since, session.broker_epoch) =
            (Some(correlation), cx.now(), broker_epoch);
        let candidacies = core::mem::take(&mut session.candidacies);
        cx.spend_steps(2 * parts.len());
        cx.clear(self.alarm(BrokerTimer::FetchWait(follower)));
        for part in parts {
            if let Err(yields) = self.note_progress(cx, follower, part) {
                let refusal = FetchedPart {
                    partition: part.partition,
                    leader_epoch: part.leader_epoch,
                    yields,
                };
                self.memory.sessions.entry(follower).or_default().refusals.push(refusal);
                continue;
            }
            self.expand_isr(cx, part.partition);
            self.advance_high_watermark(cx, part.partition);
        }
        candidacies.into_iter().for_each(|partition| self.expand_isr(cx, partition));
    }

    /// A fetch's offset tells the leader how much the follower has.
    fn note_progress(
        &mut self,
        cx: &Cx,
        broker: BrokerIndex,
        part: &FetchPart,
    ) -> Result<(), Yield> {
        let not_leader = || Yield::Error(ErrorCode::NotLeaderOrFollower);
        let Led { log, state, leadership } =
            led(&mut self.replicas, part.partition).ok_or_else(not_leader)?;
        match part.leader_epoch.cmp(&state.leader_epoch) {
            Ordering::Less => return Err(Yield::Error(ErrorCode::FencedLeaderEpoch)),
            Ordering::Greater => return Err(Yield::Error(ErrorCode::UnknownLeaderEpoch)),
            Ordering::Equal => {}
        }
        let follower = leadership
            .followers
            .iter_mut()
            .find(|it| it.broker == broker)
            .ok_or_else(not_leader)?;
        follower.waiting = false;
        check_position(log, part)?;
        let reached_last_end =
            follower.last_fetch.filter(|&(_, end)| part.offset >= end).map(|(at, _)| at);
        let level = part.offset >= log.end();
        follower.caught_up =
            follower.caught_up.max(if level { Some(cx.now()) } else { reached_last_end });
        (follower.end, follower.last_fetch) = (Some(part.offset), Some((cx.now(), log.end())));
        follower.waiting = true;
        if !level || follower.told_high_watermark < log.high_watermark {
            self.memory.sessions.entry(broker).or_default().list(part.partition, follower, !level);
        }
        Ok(())
    }

    /// Records wake a waiting fetch. A higher high watermark alone waits until its time is up.
    pub(super) fn answer_fetches(&mut self, cx: &mut Cx) {
        let mut ready = Vec::new();
        for (&follower, session) in self.memory.sessions.iter().filter(|(_, it)| it.is_parked()) {
            if session.urgent || !session.refusals.is_empty() {
                ready.push(follower);
            } else if !session.news.is_empty() {
                cx.set_by(
                    self.alarm(BrokerTimer::FetchWait(follower)),
                    between_fetches(cx, session.since),
                );
            }
        }
        ready.into_iter().for_each(|follower| self.answer_fetch(cx, follower));
    }

    pub(super) fn answer_fetch(&mut self, cx: &mut Cx, broker: BrokerIndex) {
        let session = self.memory.sessions.entry(broker).or_default();
        let Some(correlation) = session.parked.take() else { return };
        let (mut parts, mut bytes) = (core::mem::take(&mut session.refusals), 0_u64);
        (session.urgent, session.since) = (false, cx.now());
        for partition in core::mem::take(&mut session.news) {
            let Some(Led { log, state, leadership }) = led(&mut self.replicas, partition) else {
                continue;
            };
            let Some(follower) = leadership.followers.iter_mut().find(|it| it.broker == broker)
            else {
                continue;
            };
            follower.listed = false;
            let Some(from) = follower.end.filter(|_| follower.waiting) else { continue };
            let yields = if from < log.start() {
                out_of_range(log)
            } else {
                let chunks = log.read(from, cx.setup.config.fetch_bytes);
                bytes = chunks.iter().map(Chunk::stored_bytes).fold(bytes, u64::saturating_add);
                Yield::Records { from, chunks, high_watermark: log.high_watermark }
            };
            (follower.waiting, follower.told_high_watermark) =
                (from == log.end(), log.high_watermark);
            parts.push(FetchedPart { partition, leader_epoch: state.leader_epoch, yields });
        }
        cx.clear(self.alarm(BrokerTimer::FetchWait(broker)));
        cx.send_bulk(
            self.node(),
            Node::Broker(broker),
            Body::Fetched { correlation, parts },
            bytes,
        );
    }
}

/// The follower's last epoch must be one of the leader's, and end no later than it does here.
fn check_position(log: &ReplicaLog, part: &FetchPart) -> Result<(), Yield> {
    let (epoch, end) = part.last_epoch.map_or((None, log.end()), |last| log.end_of_epoch(last));
    if epoch < part.last_epoch || end < part.offset {
        return Err(Yield::Diverged { epoch, end });
    }
    if part.offset < log.start() { Err(out_of_range(log)) } else { Ok(()) }
}

fn out_of_range(log: &ReplicaLog) -> Yield {
    Yield::OutOfRange { start: log.start(), expired: log.expired.clone() }
}
