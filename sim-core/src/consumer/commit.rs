//! Committing offsets. Auto-commit has no thread of its own: it runs inside `poll()`.

use alloc::rc::Rc;

use super::Consumer;
use super::app::{Step, Wait};
use crate::env::Env;
use crate::protocol::{ErrorCode, Exception, Header, Request};
use crate::time::Time;
use crate::trace::MemberEvent;

/// `default.api.timeout.ms`.
const COMMIT_TIMEOUT: Time = Time::from_secs(60);
const CLOSE_TIMEOUT: Time = Time::from_secs(30);

impl Consumer {
    /// Commits the positions, which lie past every record that `poll()` has returned. Gives the
    /// request's correlation number, if there was anything to commit.
    fn send_commit(&mut self, env: &mut Env, routine: bool) -> Result<Option<u32>, Exception> {
        let offsets: Rc<[_]> = self.holdings.positions().collect();
        if offsets.is_empty() {
            return Ok(None);
        }
        self.protocol().may_commit(self)?;
        Ok(Some(self.send(env, Request::OffsetCommit(offsets), routine)))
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

    pub(super) fn commit_on_revoke(&mut self, env: &mut Env) {
        match self.send_commit(env, false) {
            Ok(Some(commit)) => self.wait_for(env, Wait::Commit(commit), COMMIT_TIMEOUT),
            Ok(None) => {}
            Err(exception) => self.raise(env, exception),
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
        let thrown = self.protocol().handle_commit_answer(self, env, header, error);
        let Some(exception) = thrown else { return };
        if !self.launch.config.auto_commit && self.fatal.is_none() {
            self.raise(env, exception);
        }
    }

    /// A blocked commit is sent again over the new connection. Others are simply lost.
    pub(super) fn retry_commits(&mut self) {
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
