//! Shows a share group to an observer.

use alloc::vec::Vec;

use super::ShareGroup;
use super::process::Process;
use super::window::{InFlight, Window};
use crate::consumer::Life;
use crate::log::Logs;
use crate::measure::Ledger;
use crate::partition::Partition;
use crate::scenario::{Fault, MemberIndex, ShareConfig};
use crate::snapshot::{Activity, GroupView, ProcessView, RecordState, SeatView, ShareRecord};
use crate::time::Time;
use crate::trace::GroupState;

impl ShareGroup {
    /// Unfinished records, and the age of the oldest (KIP-1226).
    pub fn lag(&self, logs: &Logs, now: Time) -> (u64, Time) {
        self.open_windows().fold((0, Time::ZERO), |(records, oldest), (partition, window)| {
            let unfinished = logs.end(partition, now) - window.start - window.finished;
            (records + unfinished, oldest.max(logs.age(partition, window.start, now)))
        })
    }

    /// From the start offset to the first record that was never delivered.
    pub fn window(&self, partition: Partition) -> Option<(u64, u64)> {
        self.windows.get(partition)?.as_ref().map(|window| (window.start, window.end()))
    }

    pub fn in_flight(&self, partition: Partition, now: Time) -> Vec<ShareRecord> {
        let Some(Some(window)) = self.windows.get(partition) else { return Vec::new() };
        let record = |(offset, &InFlight { state, deliveries, lock: (place, until) })| {
            let lock = (self.processes[place].launch.member, until - now);
            let lock = Some(lock).filter(|_| state == RecordState::Acquired);
            ShareRecord { offset, state, deliveries, lock }
        };
        (window.start..).zip(&window.records).map(record).collect()
    }

    /// Covers the records that may still be processed.
    pub fn cover_pending(&self, ledger: &mut Ledger) {
        for (partition, window) in self.open_windows() {
            for (offset, record) in (window.start..).zip(&window.records) {
                if record.state != RecordState::Archived {
                    ledger.cover(partition, offset..offset + 1);
                }
            }
        }
        for &(partition, offset) in self.processes.iter().flat_map(|process| &process.todo) {
            ledger.cover(partition, offset..offset + 1);
        }
    }

    /// About how much memory the group's records take.
    pub fn bytes(&self) -> u64 {
        let records: usize = self.open_windows().map(|(_, window)| window.records.len()).sum();
        (records + self.locks.len()) as u64 * 64
    }

    /// Fills in the coordinator's part of a view.
    pub fn show(&self, view: &mut GroupView, now: Time) {
        for process in &self.processes {
            let Some(id) = process.id else { continue };
            let session_time_left = process.session_timer.deadline().unwrap_or(now) - now;
            let session_timeout = ShareConfig::SESSION_TIMEOUT;
            let seat =
                SeatView { id, awaited: false, session_timeout, session_time_left, progress: None };
            view.seats.insert(view.seats.partition_point(|other| other.id < id), seat);
            view.state = GroupState::Stable;
        }
        view.generation = self.epoch;
    }

    pub fn process_view(&self, member: MemberIndex, now: Time) -> Option<ProcessView> {
        let processes = self.processes.iter().filter(|process| process.launch.member == member);
        let process = processes.max_by_key(|process| process.is_running())?;
        let member_id = process.id.filter(|_| process.is_running());
        Some(ProcessView {
            launch: process.launch.clone(),
            activity: activity(process),
            member_id,
            generation: process.epoch,
            owned: process.assignment.clone(),
            poll_time_left: member_id
                .map(|_| process.launch.config.max_poll_interval - process.away(now)),
            batch_left: process.todo.len() as u64,
            backlog: 0,
        })
    }

    fn open_windows(&self) -> impl Iterator<Item = (Partition, &Window)> {
        self.windows.iter().filter_map(|(partition, window)| Some((partition, window.as_ref()?)))
    }
}

fn activity(process: &Process) -> Activity {
    let fault =
        [Fault::Freeze, Fault::Stall, Fault::Isolate].into_iter().find(|&it| process.has(it));
    match (process.life, fault) {
        (Life::Crashed, _) => Activity::Crashed,
        (Life::Exited(exit), _) => Activity::Exited(exit),
        (_, Some(fault)) => Activity::Faulty(fault),
        (Life::AskedToStop, _) => Activity::Closing,
        _ if process.id.is_some() => Activity::Reading,
        _ if process.todo.is_empty() => Activity::Joining,
        _ => Activity::Outside,
    }
}
