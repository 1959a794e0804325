//! The user's code: it calls `send()`, and ends transactions.

use alloc::collections::VecDeque;
use alloc::rc::Rc;
use alloc::string::ToString;
use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::Producer;
use super::accumulator::Batch;
use crate::cluster::context::Cx;
use crate::cluster::event::{ProducerEvent, TransactionStep};
use crate::cluster::message::ErrorCode;
use crate::cluster::transactions::{self, Outcome};
use crate::cluster::view::Life;
use crate::log::Content;
use crate::scenario::{KeyedRecord, Records, cluster};
use crate::time::Time;

const KILOSECOND: Time = Time::from_secs(1_000);
/// A blocked `send()` is traced no more often than this.
const BLOCKS_APART: Time = Time::from_secs(1);

#[derive(Clone, Debug, Default)]
pub(super) struct Application {
    rate: u64,
    /// When its next steady record is due. They slip while `send()` blocks.
    next_record: Option<Time>,
    made: u64,
    /// What it has to send before that.
    parcels: VecDeque<Parcel>,
    /// How many of those records the last process sent, and never heard about.
    orphans: u64,
    /// For each partition, how many records it has sent there.
    pub serials: Vec<u64>,
    pub blocked_since: Option<Time>,
    last_block: Option<Time>,
    /// When it commits the open transaction.
    commit_at: Option<Time>,
    /// It waits for the last transaction's markers until then.
    resumes_at: Time,
}

/// Records that the application is about to send.
#[derive(Clone, Debug)]
pub(super) struct Parcel {
    pub number: Option<u32>,
    /// `None` takes the producer's own keys in turn.
    pub content: Option<Content>,
    pub count: u64,
    /// Present if they were sent before.
    pub serial: Option<u64>,
}

impl Parcel {
    pub fn again(batch: &Batch) -> impl Iterator<Item = Self> {
        batch.chunks.iter().map(|chunk| Self {
            number: Some(batch.number),
            content: Some(chunk.content.clone()),
            count: chunk.count,
            serial: chunk.origin.map(|origin| origin.serial),
        })
    }
}

impl Application {
    pub fn new(setup: &cluster::Producer) -> Self {
        Self { rate: setup.records_per_kilosecond, ..Self::default() }
    }

    pub fn weight(&self) -> usize {
        self.parcels.len() * size_of::<Parcel>() + size_of_val(&self.serials[..])
    }

    fn gap(&self) -> Option<Time> {
        KILOSECOND.0.checked_div(self.rate).map(Time)
    }

    /// Half a gap keeps the records off the round times at which actions happen.
    pub fn resume(&mut self, now: Time) {
        self.next_record = self.gap().map(|gap| now + Time(gap.0 / 2));
    }

    pub fn halt(&mut self, unanswered: impl Iterator<Item = Parcel>) {
        let unanswered: VecDeque<_> = unanswered.collect();
        self.orphans += unanswered.iter().map(|parcel| parcel.count).sum::<u64>();
        let unsent = core::mem::replace(&mut self.parcels, unanswered);
        self.parcels.extend(unsent);
        (self.next_record, self.blocked_since, self.commit_at) = (None, None, None);
    }

    pub fn take_orphans(&mut self) -> u64 {
        core::mem::take(&mut self.orphans)
    }

    pub fn send_again(&mut self, batch: &Batch) {
        self.parcels.extend(Parcel::again(batch));
    }
}

impl Producer {
    pub fn set_rate(&mut self, cx: &mut Cx, rate: Option<u64>) {
        self.app.rate = rate.unwrap_or(self.setup(cx).records_per_kilosecond);
        self.note(cx, ProducerEvent::RateChanged { records_per_kilosecond: self.app.rate });
        if cx.commons.links.of(self.node()).life.is_up() {
            self.app.resume(cx.now());
            self.work(cx);
        }
    }

    pub fn send(&mut self, cx: &mut Cx, number: Option<u32>, records: &Records) {
        let parcel = |content, count| Parcel { number, content, count, serial: None };
        let listed =
            |record: &KeyedRecord| Content::Keyed { record: Rc::new(record.clone()), listed: true };
        let parcels: Vec<_> = match records {
            Records::Count(0) => Vec::new(),
            Records::Count(count) => Vec::from([parcel(None, *count)]),
            Records::Keyed(records) => {
                records.iter().map(|it| parcel(Some(listed(it)), 1)).collect()
            }
        };
        self.note(cx, ProducerEvent::Sends { records: parcels.iter().map(|it| it.count).sum() });
        self.app.parcels.extend(parcels);
        self.work(cx);
    }

    /// Whether the application's thread waits for something other than memory.
    fn is_held(&self, cx: &Cx) -> bool {
        self.client.ending.is_some()
            || self.client.queues.is_empty()
            || self.setup(cx).blocking && self.client.buffered > 0
    }

    /// Breaks off once the effort has reached `tired`.
    pub(super) fn run_application(&mut self, cx: &mut Cx, tired: u64) -> ControlFlow<()> {
        if self.app.commit_at.take_if(|at| *at <= cx.now()).is_some() {
            self.client.ending.get_or_insert(true);
            self.finish_transaction(cx);
        }
        let running = cx.commons.links.of(self.node()).life == Life::Running;
        while running && !self.is_held(cx) && self.app.resumes_at <= cx.now() {
            if self.app.parcels.is_empty() && self.app.next_record.is_some_and(|at| at <= cx.now())
            {
                self.app.next_record = self.app.gap().map(|gap| cx.now() + gap);
                self.app.parcels.push_back(Parcel {
                    number: None,
                    content: None,
                    count: 1,
                    serial: None,
                });
            }
            let Some(parcel) = self.app.parcels.front().cloned() else { break };
            if !self.send_one(cx, &parcel) {
                break;
            }
            self.app.made += u64::from(parcel.content.is_none());
            self.app.parcels[0] = Parcel {
                count: parcel.count - 1,
                serial: parcel.serial.map(|it| it + 1),
                ..parcel
            };
            self.app.parcels.pop_front_if(|parcel| parcel.count == 0);
            cx.spend_steps(1);
            if cx.commons.effort >= tired {
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }

    /// One call of `send()`. Says whether it has returned.
    fn send_one(&mut self, cx: &mut Cx, parcel: &Parcel) -> bool {
        let (setup, now) = (self.setup(cx), cx.now());
        if let (Some(timeout), None) = (setup.config.transactions, self.client.transaction) {
            self.client.transaction = Some(transactions::begin(cx, self.index, timeout));
            self.app.commit_at = setup.commit_every.map(|every| now + every);
        }
        let content = parcel.content.clone().unwrap_or_else(|| {
            let Some(turn) = self.app.made.checked_rem(setup.keys.len() as u64) else {
                return Content::Anonymous;
            };
            let (key, value) =
                (setup.keys[turn as usize].clone(), Some((self.app.made + 1).to_string()));
            Content::Keyed { record: Rc::new(KeyedRecord { key, value }), listed: false }
        });
        let outcome = self.accumulate(cx, parcel.number, content, parcel.serial);
        let since = *self.app.blocked_since.get_or_insert(now);
        if outcome == Err(ErrorCode::BufferExhausted) && now - since < setup.config.max_block {
            if since == now && self.app.last_block.is_none_or(|last| now - last >= BLOCKS_APART) {
                self.app.last_block = Some(now);
                self.note(cx, ProducerEvent::Blocked);
            }
            return false;
        }
        self.app.blocked_since = None;
        let figures = &mut cx.commons.meter.producers[self.index].summary;
        figures.sent += u64::from(parcel.serial.is_none());
        figures.blocked += now - since;
        if let Err(error) = outcome {
            self.report_failure(cx, 1, error);
        }
        true
    }

    pub(super) fn next_application_step(&self, cx: &Cx) -> Option<Time> {
        let next_send = match self.app.blocked_since {
            _ if self.is_held(cx) => None,
            Some(since) => Some(since + self.config(cx).max_block),
            None if self.app.parcels.is_empty() => self.app.next_record,
            None => Some(cx.now()),
        };
        next_send.map(|at| at.max(self.app.resumes_at)).into_iter().chain(self.app.commit_at).min()
    }

    pub fn end_transaction(&mut self, cx: &mut Cx, commit: bool) {
        if self.client.transaction.is_some() {
            self.client.ending = Some(commit);
        }
        self.work(cx);
    }

    /// A commit first waits for every batch. An abort drops those that have not been sent.
    pub(super) fn finish_transaction(&mut self, cx: &mut Cx) {
        let Some(id) = self.client.transaction else { return };
        if self.client.doomed || self.client.ending == Some(false) {
            self.client.ending = Some(false);
            for batch in self.take_queued(&|batch| batch.attempts == 0) {
                self.fail(cx, batch, ErrorCode::TransactionAborted);
            }
        }
        let Some(commit) = self.client.ending.take_if(|_| self.client.buffered == 0) else {
            return;
        };
        if commit && cx.commons.transactions.outcome(id) == Outcome::Aborted {
            cx.commons.meter.producers[self.index].count_error(ErrorCode::InvalidProducerEpoch);
        }
        transactions::end(
            cx,
            self.index,
            if commit { TransactionStep::Committed } else { TransactionStep::Aborted },
        );
        (self.client.transaction, self.client.doomed) = (None, false);
        (self.app.commit_at, self.app.resumes_at) =
            (None, cx.now() + cx.env.network.round_trip() * 2);
    }
}
