//! The transaction coordinator (`TransactionCoordinator`). Here it is always available, and its own
//! log is not modelled: it decides, and then has a marker written to each partition.

use alloc::vec::Vec;

use super::context::{Alarm, Cx};
use super::event::{ClusterEvent, ProducerEvent, TransactionStep};
use crate::log::TransactionId;
use crate::scenario::cluster::{Node, ProducerIndex};
use crate::time::Time;

/// `transaction.abort.timed.out.transaction.cleanup.interval.ms`.
const TIMEOUT_CHECK: Time = Time::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Open,
    Committed,
    Aborted,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Transactions {
    pub outcomes: Vec<Outcome>,
    /// Each with its producer, and the check that would find it too old.
    open: Vec<(TransactionId, ProducerIndex, Time)>,
}

impl Transactions {
    pub fn outcome(&self, id: TransactionId) -> Outcome {
        self.outcomes[id]
    }
}

pub(super) fn begin(cx: &mut Cx, producer: ProducerIndex, timeout: Time) -> TransactionId {
    let check = cx.commons.links.of(Node::Broker(0)).next_tick(TIMEOUT_CHECK, cx.now() + timeout);
    let Transactions { outcomes, open } = &mut cx.commons.transactions;
    let id = outcomes.len();
    outcomes.push(Outcome::Open);
    open.push((id, producer, check));
    cx.set_by(Alarm::Transactions, check);
    cx.note_producer(producer, ProducerEvent::Transaction(TransactionStep::Began));
    id
}

/// Decides a producer's open transaction, if it has one.
pub(super) fn end(cx: &mut Cx, producer: ProducerIndex, step: TransactionStep) {
    let Transactions { outcomes, open } = &mut cx.commons.transactions;
    let Some((id, ..)) = open.extract_if(.., |open| open.1 == producer).next() else { return };
    let figures = &mut cx.commons.meter.producers[producer].summary;
    if step == TransactionStep::Committed {
        (outcomes[id], figures.committed) = (Outcome::Committed, figures.committed + 1);
    } else {
        (outcomes[id], figures.aborted) = (Outcome::Aborted, figures.aborted + 1);
    }
    cx.record(ClusterEvent::Producer(producer, ProducerEvent::Transaction(step)));
    cx.set_by(Alarm::Markers, cx.now() + cx.env.network.round_trip());
}

pub(super) fn time_out(cx: &mut Cx) {
    for (_, producer, check) in cx.commons.transactions.open.clone() {
        if check > cx.now() {
            cx.set_by(Alarm::Transactions, check);
        } else {
            cx.blame(Node::Producer(producer));
            end(cx, producer, TransactionStep::TimedOut);
        }
    }
}
