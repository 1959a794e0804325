//! What a scenario can do to a process from outside.

use alloc::vec::Vec;

use super::app::Wait;
use super::batch::Batch;
use super::{Consumer, Life};
use crate::agenda::ConsumerTimer;
use crate::env::Env;
use crate::scenario::{Fault, GroupProtocol};
use crate::time::Time;
use crate::trace::MemberEvent;

#[derive(Clone, Debug, Default)]
pub(super) struct Faults {
    /// How many of each [`Fault`] are in force.
    depth: [u32; 3],
    /// What was left of the application thread's wait when it was held.
    pub app_time_left: Option<Time>,
    frozen_at: Time,
    /// Timers that ran out during a freeze.
    pub overdue: Vec<ConsumerTimer>,
}

impl Faults {
    pub fn has(&self, fault: Fault) -> bool {
        self.depth[fault as usize] > 0
    }

    pub fn any(&self) -> bool {
        self.depth != [0; 3]
    }

    pub fn frozen(&self) -> bool {
        self.has(Fault::Freeze)
    }

    pub fn isolated(&self) -> bool {
        self.has(Fault::Isolate)
    }

    pub fn holds_app(&self) -> bool {
        self.has(Fault::Stall) || self.frozen()
    }
}

impl Consumer {
    pub fn ask_to_stop(&mut self, env: &mut Env) {
        self.record(env, MemberEvent::AskedToStop);
        if self.keeps_polling() {
            self.restart_poll_deadline(env);
        }
        self.life = Life::AskedToStop;
        self.nudge(env);
    }

    pub fn crash(&mut self, env: &mut Env) {
        self.record_trouble(env, MemberEvent::Crashed);
        self.book_progress(env);
        self.end(env, Life::Crashed);
        self.lose_pool(env);
    }

    pub(super) fn end(&mut self, env: &mut Env, life: Life) {
        self.life = life;
        self.abandon_partitions(env);
        self.batch = Batch::default();
        self.inbox.clear();
    }

    /// Stops reading without telling anybody.
    pub(super) fn abandon_partitions(&mut self, env: &mut Env) {
        let owned = self.owned();
        for &partition in &owned {
            env.lanes(self.group).set_dead(partition, self.process);
        }
        self.holdings.remove(&owned);
    }

    pub fn begin_fault(&mut self, env: &mut Env, fault: Fault) {
        self.record_trouble(env, MemberEvent::FaultBegan(fault));
        if fault == Fault::Isolate {
            env.network.cut(self.process);
        } else if !self.faults.holds_app() {
            if self.wait == Wait::InPoll {
                self.restart_poll_deadline(env);
            } else {
                self.faults.app_time_left = self.app_timer.deadline().map(|end| end - env.now);
            }
            self.app_timer.clear();
        }
        if !self.faults.frozen() {
            self.faults.frozen_at = env.now;
        }
        self.faults.depth[fault as usize] += 1;
        self.report_condition(env);
    }

    pub fn end_fault(&mut self, env: &mut Env, fault: Fault) {
        if !self.faults.has(fault) {
            return;
        }
        self.faults.depth[fault as usize] -= 1;
        if self.faults.has(fault) {
            return;
        }
        self.record(env, MemberEvent::FaultEnded(fault));
        self.report_condition(env);
        match fault {
            Fault::Isolate => self.reconnect(env),
            Fault::Freeze => self.thaw(env),
            Fault::Stall => {}
        }
        if !self.faults.holds_app()
            && let Some(left) = self.faults.app_time_left.take()
        {
            self.app_timer.set(&mut env.agenda, env.now + left);
        }
        self.read_network(env);
        self.nudge(env);
    }

    fn report_condition(&self, env: &mut Env) {
        for holding in self.holdings.iter() {
            env.lanes(self.group).set_stuck(holding.partition, self.process, self.faults.any());
        }
    }

    /// Both threads wake at once. An idle application may poll before the heartbeat thread sees that
    /// its deadline has passed, and always does if that thread must first find its coordinator again.
    fn thaw(&mut self, env: &mut Env) {
        // Only the classic client gives its coordinator up after a session without contact.
        let still_connected = self.launch.protocol() == GroupProtocol::Consumer
            || env.now - self.faults.frozen_at < self.launch.config.session_timeout;
        if still_connected
            && self.keeps_polling()
            && self.faults.overdue.contains(&ConsumerTimer::PollDeadline)
            && env.network.toss(self.process)
        {
            self.miss_poll_deadline(env);
        }
        for timer in core::mem::take(&mut self.faults.overdue) {
            self.timer(timer).set(&mut env.agenda, env.now);
        }
    }

    /// Whatever was unanswered has failed with the old connection, and is tried again.
    pub(super) fn reconnect(&mut self, env: &mut Env) {
        env.network.reconnect(self.process, self.next_correlation);
        self.unanswered = 0;
        self.holdings.lookup = None;
        self.protocol().reconnected(self, env);
        self.retry_commits();
        self.heartbeat_timer.set(&mut env.agenda, env.now);
    }
}
