//! Committing offsets. Auto-commit has no thread of its own: it runs inside `poll()`.

use alloc::rc::Rc;

use super::Consumer;
use super::app::{Step, Wait};
use super::membership::{MemberState, Preparation};
use crate::env::Env;
use crate::protocol::{ErrorCode, Exception, Header, Request};
use crate::time::Time;
use crate::trace::{Exit, MemberEvent};

/// `default.api.timeout.ms`.
const COMMIT_TIMEOUT: Time = Time::from_secs(60);
const CLOSE_TIMEOUT: Time = Time::from_secs(30);

impl Consumer {
    /// Commits the positions, which lie past every record that `poll()` has returned. Gives the
    /// request's correlation number, if there was anything to commit.
    fn send_commit(&mut self, env: &mut Env, routine: bool) -> Result<Option<u32>, Exception> {
        let offsets: Rc<[_]> = self.holdings.positions().collect();
        if offsets.is_empty() {
            Ok(None)
        } else if !self.subscribes() || self.membership.state == MemberState::Stable {
            Ok(Some(self.send(env, Request::OffsetCommit(offsets), routine)))
        } else if self.membership.mid_rebalance() {
            Err(Exception::RebalanceInProgress)
        } else {
            Err(Exception::CommitFailed)
        }
    }

    /// The client only logs an auto-commit that it cannot send.
    pub(super) fn auto_commit(&mut self, env: &mut Env, routine: bool) -> Option<u32> {
        if self.launch.config.auto_commit { self.send_commit(env, routine).ok()? } else { None }
    }

    pub(super) fn auto_commit_if_due(&mut self, env: &mut Env) {
        if env.now >= self.next_auto_commit {
            // An idle application polls this often at most.
            let interval = self.launch.config.auto_commit_interval.max(Time::from_millis(1));
            self.next_auto_commit = env.now + interval;
            env.tracer.cause = None;
            self.auto_commit(env, true);
        }
    }

    pub(super) fn commit_on_close(&mut self, env: &mut Env) {
        if let Some(commit) = self.auto_commit(env, false) {
            self.wait_for(env, Wait::Commit(commit), CLOSE_TIMEOUT);
        }
    }

    pub(super) fn commit_sync(&mut self, env: &mut Env) {
        if let Some(commit) = self.commit_by_hand(env) {
            self.wait_for(env, Wait::Commit(commit), COMMIT_TIMEOUT);
        }
    }

    pub(super) fn commit_async(&mut self, env: &mut Env) {
        self.commit_by_hand(env);
    }

    fn commit_by_hand(&mut self, env: &mut Env) -> Option<u32> {
        env.tracer.cause = None;
        self.send_commit(env, true).unwrap_or_else(|exception| {
            env.tracer.cause = self.membership.cause;
            self.raise(env, exception);
            None
        })
    }

    pub(super) fn time_out_commit(&mut self, env: &mut Env) {
        if !self.launch.config.auto_commit {
            self.raise(env, Exception::Timeout);
        }
    }

    pub(super) fn handle_commit_answer(
        &mut self,
        env: &mut Env,
        header: &Header,
        error: Option<ErrorCode>,
    ) {
        if self.wait == Wait::Commit(header.correlation) {
            self.wait = Wait::Nothing;
            self.app_timer.clear();
            self.faults.app_time_left = None;
        }
        if self.membership.preparation == Preparation::AwaitCommit(header.correlation) {
            self.membership.preparation = Preparation::LetGo;
            self.membership.cause = env.tracer.cause;
        }
        let Some(error) = error else { return };
        let current = self.membership.still_is(header);
        let exception = match error {
            ErrorCode::RebalanceInProgress => {
                self.membership.request_rejoin(env.tracer.cause);
                Exception::RebalanceInProgress
            }
            _ if !current && self.membership.state == MemberState::Joining => {
                Exception::RebalanceInProgress
            }
            _ => Exception::CommitFailed,
        };
        match error {
            // Unlike a heartbeat's, this answer leaves the generation alone, so close() revokes.
            ErrorCode::FencedInstanceId if current => self.fail(env, Exit::Refused(error)),
            ErrorCode::UnknownMemberId | ErrorCode::IllegalGeneration if current => {
                self.lose_place(env, error);
            }
            _ => {}
        }
        if !self.launch.config.auto_commit && self.fatal.is_none() {
            self.raise(env, exception);
        }
    }

    /// A blocked commit is sent again over the new connection. Others are simply lost.
    pub(super) fn retry_commits(&mut self) {
        if let Preparation::AwaitCommit(_) = self.membership.preparation {
            self.membership.preparation = Preparation::Commit;
        }
        if let Wait::Commit(_) = self.wait {
            self.wait = Wait::Nothing;
            self.app_timer.clear();
            self.faults.app_time_left = None;
            let auto = self.launch.config.auto_commit;
            self.plan.push_front(if auto { Step::CommitOnClose } else { Step::CommitSync });
        }
    }

    pub(super) fn raise(&mut self, env: &mut Env, exception: Exception) {
        env.meters[self.group].count_error(exception.name());
        self.record(env, MemberEvent::Raised(exception));
    }
}
