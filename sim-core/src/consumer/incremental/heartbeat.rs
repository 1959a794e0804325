//! The background thread's part (`ConsumerHeartbeatRequestManager`). One heartbeat is out at a time.

use alloc::rc::Rc;

use super::{Stage, Standing};
use crate::consumer::Consumer;
use crate::env::Env;
use crate::protocol::{
    Directions, ErrorCode, Header, LEAVE_EPOCH, Report, Request, Response, STATIC_LEAVE_EPOCH,
    Terms,
};
use crate::scenario::{GroupProtocol, Source};

impl Consumer {
    /// `None` unless it subscribes under the consumer protocol.
    pub fn terms(&self) -> Option<Rc<Terms>> {
        let config = &self.launch.config;
        let (Source::Subscribe(topics), GroupProtocol::Consumer) =
            (&self.launch.app.source, config.protocol)
        else {
            return None;
        };
        let (rebalance_timeout, assignor) = (config.max_poll_interval, config.remote_assignor);
        Some(Rc::new(Terms { rebalance_timeout, topics: topics.clone(), assignor }))
    }

    pub(super) fn join(&mut self, env: &mut Env) {
        let reconciler = &mut self.reconciler;
        reconciler
            .member_id
            .get_or_insert_with(|| env.new_member_id(self.group, self.launch.member));
        reconciler.standing = Standing::Member;
        (reconciler.owes_terms, reconciler.owes_owned) = (true, true);
        self.beat_soon(env);
    }

    pub(super) fn acknowledge(&mut self, env: &mut Env) {
        self.reconciler.owes_owned = true;
        if self.reconciler.in_flight.is_none() {
            self.beat_soon(env);
        }
    }

    /// Sends a heartbeat now, or once the last has been answered.
    pub(super) fn beat_soon(&mut self, env: &mut Env) {
        let reconciler = &mut self.reconciler;
        reconciler.due = reconciler.in_flight.is_some();
        if reconciler.due || reconciler.standing != Standing::Member {
            return;
        }
        let owned = core::mem::take(&mut reconciler.owes_owned)
            .then(|| reconciler.current.clone().unwrap_or_default());
        let terms = core::mem::take(&mut reconciler.owes_terms).then(|| self.terms()).flatten();
        let sent = self.send_report(env, self.reconciler.epoch, Report { terms, owned });
        self.reconciler.in_flight = Some(sent);
        if let Some(interval) = self.reconciler.interval {
            self.heartbeat_timer.set(&mut env.agenda, env.now + interval);
        }
    }

    /// A static member says that it will be back.
    pub(super) fn send_leave(&mut self, env: &mut Env) {
        if self.reconciler.standing == Standing::Member {
            let epoch =
                if self.launch.instance_id.is_some() { STATIC_LEAVE_EPOCH } else { LEAVE_EPOCH };
            self.send_report(env, epoch, Report { terms: None, owned: Some(Rc::default()) });
        }
    }

    fn send_report(&mut self, env: &mut Env, epoch: i32, report: Report) -> u32 {
        let header = Header { generation: epoch, ..self.header(report.owned.is_none()) };
        self.send_as(env, header, Request::ConsumerGroupHeartbeat(report))
    }

    pub(super) fn handle_directions(&mut self, env: &mut Env, header: &Header, response: Response) {
        if self.reconciler.in_flight.take_if(|sent| *sent == header.correlation).is_none() {
            return;
        }
        match response {
            Response::Directed(directions) => self.follow(env, directions),
            Response::Error(_, error) => self.handle_refusal(env, error),
            _ => {}
        }
    }

    fn follow(&mut self, env: &mut Env, directions: Directions) {
        let Directions { member_epoch, heartbeat_interval, assignment } = directions;
        let reconciler = &mut self.reconciler;
        reconciler.epoch = member_epoch;
        if reconciler.interval.replace(heartbeat_interval).is_none() {
            self.heartbeat_timer.set(&mut env.agenda, env.now + heartbeat_interval);
        }
        let mut acknowledges = reconciler.owes_owned;
        if assignment.is_some() && assignment != reconciler.target {
            // Told to go back to what it has, it has nothing to do but to say so.
            let unchanged = reconciler.stage == Stage::Idle && assignment == reconciler.current;
            (reconciler.target, reconciler.cause) = (assignment, env.tracer.cause);
            reconciler.target_is_new = !unchanged;
            reconciler.owes_owned |= unchanged;
            // New work puts off an acknowledgement that was waiting for this answer.
            acknowledges = unchanged;
        }
        if reconciler.due || acknowledges {
            self.beat_soon(env);
        }
    }

    fn handle_refusal(&mut self, env: &mut Env, error: ErrorCode) {
        let fenced = matches!(error, ErrorCode::FencedMemberEpoch | ErrorCode::UnknownMemberId);
        let standing = if fenced { Standing::Out } else { Standing::Fatal(error) };
        self.reconciler.forget(standing, env.tracer.cause);
        let owned = self.owned();
        self.release(env, &owned, false);
        // With nothing to tell the application, it need not wait for `poll()`.
        if fenced && owned.is_empty() {
            self.join(env);
        }
    }
}
