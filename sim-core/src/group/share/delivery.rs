//! The broker hands out records, takes acknowledgements, and ends locks (`SharePartitionManager`).

use alloc::vec::Vec;
use core::ops::Range;

use super::process::Phase;
use super::{Place, ShareGroup};
use crate::consumer::Life;
use crate::env::Env;
use crate::partition::Partition;
use crate::snapshot::RecordState;
use crate::time::Time;
use crate::trace::{EventId, GroupEvent, ShareEvent, ShareStep, What};

#[derive(Clone, Debug)]
pub(super) struct Lock {
    holder: Place,
    until: Time,
    partition: Partition,
    offsets: Range<u64>,
    acquired: Option<EventId>,
}

/// What happened to records in one go. Neighbours that fared alike make one event.
#[derive(Default)]
struct Report(Vec<ShareEvent>);

impl Report {
    fn add(&mut self, event: ShareEvent) {
        let key = |event: &ShareEvent| (event.step, event.partition, event.deliveries);
        match self.0.last_mut() {
            Some(last) if key(last) == key(&event) && last.offsets.end == event.offsets.start => {
                last.offsets.end = event.offsets.end;
            }
            _ => self.0.push(event),
        }
    }
}

impl ShareGroup {
    /// A member's next fetch arrives, with the verdicts on its last batch.
    pub(super) fn handle_fetch(&mut self, env: &mut Env, place: Place) {
        self.note_peak_lag(env);
        let mut report = Report::default();
        for (partition, offset, verdict) in core::mem::take(&mut self.processes[place].verdicts) {
            self.end_lock(place, partition, offset, verdict, &mut report);
        }
        self.publish_all(env, report, None);
        if self.processes[place].life == Life::AskedToStop {
            self.close(env, place);
        } else {
            self.processes[place].phase = Phase::Parked;
            self.parked.push_back(place);
        }
        self.serve(env);
    }

    /// The broker gives up a member's records as soon as its connection closes (`ShareSessionCache`).
    pub(super) fn disconnect(&mut self, env: &mut Env, place: Place) {
        self.note_peak_lag(env);
        let mut report = Report::default();
        let own: Vec<_> = self.locks.iter().filter(|lock| lock.holder == place).cloned().collect();
        own.iter().for_each(|lock| self.end_locks(lock, ShareStep::Released, &mut report));
        self.publish_all(env, report, self.processes[place].trouble);
    }

    pub(super) fn expire_locks(&mut self, env: &mut Env) {
        self.note_peak_lag(env);
        while let Some(lock) = self.locks.pop_front_if(|lock| lock.until <= env.now) {
            let mut report = Report::default();
            self.end_locks(&lock, ShareStep::LockExpired, &mut report);
            self.publish_all(env, report, self.processes[lock.holder].trouble.max(lock.acquired));
        }
        self.serve(env);
    }

    /// Lag falls only when a lock ends, so it peaks just before.
    fn note_peak_lag(&self, env: &mut Env) {
        let (records, time) = self.lag(&env.logs, env.now);
        let meter = &mut env.meters[self.index];
        meter.peak_lag = meter.peak_lag.max(records);
        meter.peak_lag_time = meter.peak_lag_time.max(time);
    }

    /// Frees the records that are still under this lock.
    fn end_locks(&mut self, lock: &Lock, why: ShareStep, report: &mut Report) {
        for offset in lock.offsets.clone() {
            let record = self.windows[lock.partition].as_ref().and_then(|it| it.get(offset));
            if record.is_some_and(|it| {
                it.state == RecordState::Acquired && it.lock == (lock.holder, lock.until)
            }) {
                self.end_lock(lock.holder, lock.partition, offset, why, report);
            }
        }
    }

    fn end_lock(
        &mut self,
        place: Place,
        partition: Partition,
        offset: u64,
        why: ShareStep,
        report: &mut Report,
    ) {
        let Some(window) = &mut self.windows[partition] else { return };
        // The broker passes over an acknowledgement from before the start offset.
        let Some(&record) = window.get(offset) else { return };
        let holds = record.state == RecordState::Acquired && record.lock.0 == place;
        let (step, state) = match why {
            _ if !holds => (ShareStep::Refused, None),
            ShareStep::Accepted => (why, Some(RecordState::Acknowledged)),
            ShareStep::Rejected => (why, Some(RecordState::Archived)),
            _ if record.deliveries < self.config.delivery_limit => {
                (why, Some(RecordState::Available))
            }
            _ => (ShareStep::Exhausted, Some(RecordState::Archived)),
        };
        state.into_iter().for_each(|state| window.unlock(offset, state));
        report.add(self.event(place, step, partition, offset, record.deliveries));
    }

    /// Answers every parked fetch for which there are records, and waits for what comes next.
    pub fn serve(&mut self, env: &mut Env) {
        for place in core::mem::take(&mut self.parked) {
            let process = &self.processes[place];
            if process.is_running() && (process.is_faulty() || !self.deliver(env, place)) {
                self.parked.push_back(place);
            }
        }
        if let Some(lock) = self.locks.front() {
            self.lock_timer.set(&mut env.agenda, lock.until);
        }
        let arrival = |topic| env.logs.next_arrival(topic, 0..self.windows.count(topic), env.now);
        let next = (0..env.logs.partition_counts().len()).filter_map(arrival).min();
        if let Some(next) = next.filter(|_| !self.parked.is_empty()) {
            self.arrival_timer.set(&mut env.agenda, next);
        }
    }

    /// Acquires a batch for a member, if there is anything to acquire.
    fn deliver(&mut self, env: &mut Env, place: Place) -> bool {
        let until = env.now + self.config.lock_duration.value;
        let mut report = Report::default();
        let mut room = self.processes[place].launch.config.max_poll_records;
        for partition in self.processes[place].partitions_in_turn() {
            let Some(mut window) = self.windows[partition].take() else { continue };
            let limit = env.logs.end(partition, env.now).min(window.start + self.config.max_locks);
            let mut from = window.start;
            while room > 0
                && let Some((offset, deliveries)) = window.acquire(from, limit, (place, until))
            {
                (from, room) = (offset + 1, room - 1);
                let step =
                    if deliveries == 1 { ShareStep::Acquired } else { ShareStep::Redelivered };
                report.add(self.event(place, step, partition, offset, deliveries));
            }
            self.windows[partition] = Some(window);
        }
        if report.0.is_empty() {
            return false;
        }
        self.processes[place].receive(env, &report.0);
        for event in report.0 {
            let (partition, offsets) = (event.partition, event.offsets.clone());
            let acquired = self.publish(env, event, None);
            self.locks.push_back(Lock { holder: place, until, partition, offsets, acquired });
        }
        true
    }

    fn event(
        &self,
        place: Place,
        step: ShareStep,
        partition: Partition,
        offset: u64,
        deliveries: u32,
    ) -> ShareEvent {
        let member = self.processes[place].launch.member;
        ShareEvent { step, member, partition, offsets: offset..offset + 1, deliveries }
    }

    fn publish_all(&self, env: &mut Env, report: Report, cause: Option<EventId>) {
        for event in report.0 {
            self.publish(env, event, cause);
        }
    }

    fn publish(&self, env: &mut Env, event: ShareEvent, cause: Option<EventId>) -> Option<EventId> {
        env.meters[self.index].share.steps[event.step as usize] +=
            event.offsets.end - event.offsets.start;
        env.tracer.cause = cause;
        let traced = env.trace_routine || !event.step.is_routine();
        traced.then(|| env.record(What::Group(self.index, GroupEvent::Share(event))))
    }
}
