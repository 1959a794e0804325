//! The heartbeat thread. It proves that the process lives, and watches the poll deadline. It can
//! ask for a rejoin, but only `poll()` carries one out.

use super::membership::MemberState;
use crate::consumer::Consumer;
use crate::env::Env;
use crate::protocol::{ErrorCode, Header, Request, Response};
use crate::time::Time;

impl Consumer {
    pub(super) fn restart_heartbeats(&mut self, env: &mut Env) {
        self.schedule_heartbeat(env);
        self.restart_poll_deadline(env);
    }

    fn schedule_heartbeat(&mut self, env: &mut Env) {
        let interval = self.launch.config.heartbeat_interval.max(Time::from_millis(1));
        self.heartbeat_timer.set(&mut env.agenda, env.now + interval);
    }

    pub(super) fn handle_heartbeat_timer(&mut self, env: &mut Env) {
        if self.membership.heartbeats() {
            self.send(env, Request::Heartbeat, true);
            self.schedule_heartbeat(env);
        }
    }

    pub(super) fn handle_heartbeat_answer(
        &mut self,
        env: &mut Env,
        header: &Header,
        response: &Response,
    ) {
        match response.error() {
            Some(ErrorCode::RebalanceInProgress)
                if self.membership.state == MemberState::Stable =>
            {
                self.membership.request_rejoin(env.tracer.cause);
            }
            Some(ErrorCode::RebalanceInProgress) | None => {}
            Some(error) if self.membership.still_is(header) => self.lose_place(env, error),
            Some(_) => {}
        }
    }
}
