//! Shows a process to an observer.

use super::app::{Step, Wait};
use super::{Consumer, Life};
use crate::protocol::NO_GENERATION;
use crate::scenario::Fault;
use crate::snapshot::{Activity, ProcessView};
use crate::time::Time;
use crate::trace::Callback;

impl Consumer {
    pub fn view(&self, now: Time) -> ProcessView {
        let (member_id, generation) = self.protocol().identity(self);
        let in_group = self.is_running() && member_id.is_some();
        let poll_time_left = if self.keeps_polling() || !self.protocol().heartbeats(self) {
            self.launch.config.max_poll_interval
        } else {
            self.poll_deadline.deadline().unwrap_or(now) - now
        };
        ProcessView {
            launch: self.launch.clone(),
            activity: self.activity(),
            member_id: member_id.filter(|_| in_group),
            generation: if in_group { generation } else { NO_GENERATION },
            owned: self.owned(),
            poll_time_left: in_group.then_some(poll_time_left),
            batch_left: self.batch.left().map(|(_, offsets)| offsets.end - offsets.start).sum(),
            backlog: self.pool.backlog,
        }
    }

    fn activity(&self) -> Activity {
        let fault = [Fault::Freeze, Fault::Stall, Fault::Isolate]
            .into_iter()
            .find(|&fault| self.faults.has(fault));
        match (self.life, fault, &self.wait) {
            (Life::Crashed, ..) => Activity::Crashed,
            (Life::Exited(exit), ..) => Activity::Exited(exit),
            (_, Some(fault), _) => Activity::Faulty(fault),
            (_, _, Wait::Callback(callback, _)) => Activity::InCallback(*callback),
            _ if matches!(self.plan.front(), Some(Step::RunCallback(..))) => {
                Activity::InCallback(Callback::Revoked)
            }
            _ if self.plan.contains(&Step::Resubscribe) => Activity::Resubscribing,
            (Life::AskedToStop, ..) => Activity::Closing,
            _ if !self.subscribes() => Activity::Reading,
            _ => self.protocol().activity(self),
        }
    }
}
