//! What the application loop asks of a group protocol.

use super::classic::Classic;
use super::incremental::Incremental;
use super::{Consumer, Founding};
use crate::env::Env;
use crate::protocol::{ErrorCode, Exception, Header, MemberId, Response};
use crate::scenario::GroupProtocol;
use crate::snapshot::Activity;
use crate::trace::Callback;

/// What is left for a `poll()` to do, once the membership has had its turn.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Polling {
    Steady,
    /// In a rebalance, and reading what it keeps.
    Rebalancing,
    Stopped,
}

/// The rules of one protocol. Its state lives in the [`Consumer`].
pub(super) trait Protocol {
    /// Takes the standing that joining before 0:00 gave it.
    fn settle(&self, consumer: &mut Consumer, founding: &Founding);
    /// The member id, and the generation or member epoch while the member has one.
    fn identity(&self, consumer: &Consumer) -> (Option<MemberId>, i32);
    fn activity(&self, consumer: &Consumer) -> Activity;
    /// Whether the background thread sends heartbeats and watches the poll deadline.
    fn heartbeats(&self, consumer: &Consumer) -> bool;
    /// Whether the background thread reads the network.
    fn listens(&self, consumer: &Consumer) -> bool;

    /// The membership's part of `poll()`. It may plan steps, which then come first.
    fn poll(&self, consumer: &mut Consumer, env: &mut Env) -> Polling;
    fn handle_heartbeat_timer(&self, consumer: &mut Consumer, env: &mut Env);
    fn handle_answer(
        &self,
        consumer: &mut Consumer,
        env: &mut Env,
        header: &Header,
        response: Response,
    );
    fn callback_ended(&self, consumer: &mut Consumer, env: &mut Env, callback: Callback);
    /// Whatever was unanswered has failed with the old connection.
    fn reconnected(&self, consumer: &mut Consumer, env: &mut Env);

    /// Whether the client sends a commit, or refuses it by itself.
    fn may_commit(&self, consumer: &Consumer) -> Result<(), Exception>;
    /// Gives what a commit by hand throws.
    fn handle_commit_answer(
        &self,
        consumer: &mut Consumer,
        env: &mut Env,
        header: &Header,
        error: Option<ErrorCode>,
    ) -> Option<Exception>;

    /// `close()` has committed, and is about to run its callback.
    fn begin_closing(&self, consumer: &mut Consumer);
    /// The callback with which `close()` or `unsubscribe()` gives everything up.
    fn parting_callback(&self, consumer: &Consumer) -> Callback;
    /// Leaves the group, as the application asked.
    fn leave(&self, consumer: &mut Consumer, env: &mut Env);
    /// Leaves at the poll deadline, and says whether that gives up the member's place.
    fn drop_out(&self, consumer: &mut Consumer, env: &mut Env) -> bool;
}

impl Consumer {
    pub(super) fn protocol(&self) -> &'static dyn Protocol {
        match self.launch.protocol() {
            GroupProtocol::Classic => &Classic,
            GroupProtocol::Consumer => &Incremental,
        }
    }
}
