//! What becomes of a batch that has been sent: success, another attempt, or failure.

use alloc::vec::Vec;

use super::Producer;
use super::accumulator::{Batch, reserved_bytes};
use crate::cluster::context::Cx;
use crate::cluster::event::{ClusterEvent, ProducerEvent};
use crate::cluster::message::{ErrorCode, ProduceResult};
use crate::scenario::cluster::{Acks, BrokerIndex, Node};
use crate::time::Time;

impl Producer {
    pub(super) fn handle_produced(
        &mut self,
        cx: &mut Cx,
        broker: BrokerIndex,
        id: u32,
        results: &[ProduceResult],
        throttle: Time,
    ) {
        let connection = self.client.connections.get_mut(&broker).filter(|it| it.id == Some(id));
        let Some(connection) = connection else { return };
        let Some((sent, batches)) = connection.requests.pop_front() else { return };
        if throttle > Time::ZERO {
            connection.throttled_until = cx.now() + throttle;
        }
        cx.commons.meter.producers[self.index].latency.add(cx.env.now, 1, sent.0.into());
        // Both are in the request's order, without the batches that have expired since.
        let mut results = results.iter();
        for batch in batches {
            let Some(result) = results.find(|it| it.partition.number == batch.number) else {
                continue;
            };
            let number = batch.number;
            self.land(&batch);
            match result.outcome {
                Ok(_) => self.succeed(cx, batch),
                Err(error) => self.retry_or_fail(cx, batch, error),
            }
            if let Some((leader, epoch)) = result.leader {
                self.learn_leader(cx, number, Some(leader), epoch, true);
            }
        }
    }

    fn land(&mut self, batch: &Batch) {
        self.client.queues[batch.number as usize].in_flight.retain(|&id| id != batch.id);
    }

    /// Every request on the connection fails with it, whatever the broker did with them.
    pub(super) fn disconnect(&mut self, cx: &mut Cx, broker: BrokerIndex, timed_out: bool) {
        let Some(connection) =
            self.client.connections.get_mut(&broker).filter(|it| it.id.is_some())
        else {
            return;
        };
        connection.id = None;
        let requests = core::mem::take(&mut connection.requests);
        let (event, error) = match timed_out {
            true => (ProducerEvent::TimedOut(broker), ErrorCode::RequestTimedOut),
            false => (ProducerEvent::Disconnected(broker), ErrorCode::NetworkException),
        };
        let cause = cx.env.tracer.cause;
        cx.record(ClusterEvent::Producer(self.index, event));
        self.back_off_from(cx, broker);
        for batch in requests.into_iter().flat_map(|(_, batches)| batches) {
            self.land(&batch);
            self.retry_or_fail(cx, batch, error);
        }
        cx.env.tracer.cause = cause;
    }

    pub(super) fn succeed(&mut self, cx: &mut Cx, batch: Batch) {
        let (setup, partition) = (self.setup(cx), self.partition(cx, batch.number));
        self.client.buffered -= reserved_bytes(setup);
        let meter = &mut cx.commons.meter.producers[self.index];
        meter.acknowledge(cx.env.now, batch.number, &batch.chunks, setup.config.acks == Acks::None);
        meter.answered.add(cx.env.now, batch.records, batch.sent_sum);
        meter.summary.longest_wait = meter.summary.longest_wait.max(cx.env.now - batch.created);
        self.note(cx, ProducerEvent::Acknowledged { partition, records: batch.records });
    }

    fn retry_or_fail(&mut self, cx: &mut Cx, mut batch: Batch, error: ErrorCode) {
        let (config, partition) = (self.config(cx), self.partition(cx, batch.number));
        if error.stales_metadata() {
            self.want_metadata(cx);
        }
        if !error.is_retriable() || batch.attempts > config.retries {
            return self.fail(cx, batch, error);
        }
        // With nothing before it left to fill the gap, the gap is for good.
        let queue = &mut self.client.queues[batch.number as usize];
        let mut others = queue
            .batches
            .front()
            .map(|first| first.id)
            .into_iter()
            .chain(queue.in_flight.iter().copied());
        queue.has_gap |=
            error == ErrorCode::OutOfOrderSequenceNumber && others.all(|id| id > batch.id);
        let meter = &mut cx.commons.meter.producers[self.index];
        meter.count_error(error);
        meter.summary.retries += 1;
        self.note(cx, ProducerEvent::Retries { partition, records: batch.records, error });
        batch.retry_at =
            cx.now() + self.backoff((config.backoff, config.max_backoff), batch.attempts - 1);
        self.enqueue(batch);
    }

    /// A failure does not prove that nothing was written.
    pub(super) fn fail(&mut self, cx: &mut Cx, batch: Batch, error: ErrorCode) {
        let setup = self.setup(cx);
        self.client.buffered -= reserved_bytes(setup);
        self.report_failure(cx, batch.records, error);
        if setup.resend && (error.is_retriable() || error == ErrorCode::Timeout) {
            self.note(cx, ProducerEvent::Resends { records: batch.records });
            self.app.send_again(&batch);
        }
    }

    pub(super) fn report_failure(&mut self, cx: &mut Cx, records: u64, error: ErrorCode) {
        let meter = &mut cx.commons.meter.producers[self.index];
        meter.summary.failed += records;
        meter.count_error(error);
        self.client.doomed = self.client.transaction.is_some();
        self.note(cx, ProducerEvent::Failed { records, error });
    }

    pub(super) fn in_flight(&self) -> impl Iterator<Item = &Batch> {
        self.client
            .connections
            .values()
            .flat_map(|it| &it.requests)
            .flat_map(|(_, batches)| batches)
    }

    /// When the oldest batch reaches `delivery.timeout.ms`.
    fn next_expiry(&self, cx: &Cx) -> Option<Time> {
        let queued = self
            .client
            .busy
            .iter()
            .filter_map(|&number| self.client.queues[number as usize].batches.front());
        Some(
            queued.chain(self.in_flight()).map(|batch| batch.created).min()?
                + self.config(cx).delivery_timeout,
        )
    }

    fn request_deadlines(&self, cx: &Cx) -> impl Iterator<Item = (Time, BrokerIndex)> {
        let (connections, timeout) =
            (self.client.connections.iter(), self.config(cx).request_timeout);
        connections.filter_map(move |(&broker, it)| {
            Some((it.requests.front()?.0.max(it.throttled_until) + timeout, broker))
        })
    }

    pub(super) fn next_timeout(&self, cx: &Cx) -> Option<Time> {
        self.request_deadlines(cx).map(|(at, _)| at).chain(self.next_expiry(cx)).min()
    }

    pub(super) fn time_out(&mut self, cx: &mut Cx) {
        let now = cx.now();
        let requests = self.client.connections.values().flat_map(|it| &it.requests);
        cx.spend_looks(requests.map(|(_, batches)| 1 + batches.len()).sum());
        for (_, broker) in
            self.request_deadlines(cx).filter(|&(at, _)| at <= now).collect::<Vec<_>>()
        {
            cx.blame(Node::Broker(broker));
            self.disconnect(cx, broker, true);
        }
        if self.next_expiry(cx).is_none_or(|at| at > now) {
            return;
        }
        let timeout = self.config(cx).delivery_timeout;
        let is_late = |batch: &Batch| batch.created + timeout <= now;
        let mut late = Vec::new();
        for (_, batches) in self.client.connections.values_mut().flat_map(|it| &mut it.requests) {
            late.extend(batches.extract_if(.., |batch| is_late(batch)));
        }
        late.iter().for_each(|batch| self.land(batch));
        for number in self.client.busy.clone() {
            let batches = &mut self.client.queues[number as usize].batches;
            late.extend(core::iter::from_fn(|| batches.pop_front_if(|batch| is_late(batch))));
        }
        self.forget_idle_queues();
        late.into_iter().for_each(|batch| self.fail(cx, batch, ErrorCode::Timeout));
    }
}
