//! What a consumer meets only in a cluster: offsets that are gone, a coordinator that moves, and ACLs.

use super::Consumer;
use super::fetch::Holding;
use crate::env::Env;
use crate::partition::Partition;
use crate::protocol::Exception;
use crate::trace::{Exit, MemberEvent};

impl Consumer {
    /// Moves each position over whatever would give it nothing, before it fetches.
    pub(super) fn check_positions(&mut self, env: &mut Env) {
        for index in 0..self.holdings.held.len() {
            let Holding { partition, position: Some(mut position), parting: false } =
                self.holdings.held[index]
            else {
                continue;
            };
            let Some(window) = env.logs.window(partition).filter(|window| !window.offline) else {
                continue;
            };
            if position < window.start {
                env.meters[self.group].count_error(Exception::OffsetOutOfRange.name());
                self.record(env, MemberEvent::Overtaken { partition, offset: position });
                let Some(offset) = self.reset_offset(env, partition) else {
                    return self.fail(env, Exit::Raised(Exception::OffsetOutOfRange));
                };
                self.record(env, MemberEvent::Positioned { partition, offset, from_commit: false });
                position = offset;
            }
            let (end, read_committed) =
                (env.logs.end(partition, env.now), self.launch.config.read_committed);
            position = position.min(end);
            let next_hole =
                |position| env.logs.window(partition)?.next_hole(position, read_committed);
            while let Some(hole) = next_hole(position).filter(|hole| hole.start <= position) {
                env.meters[self.group].ledger.cover(partition, position..hole.end);
                position = hole.end;
            }
            self.holdings.held[index].position = Some(position);
        }
    }

    /// The client sees from the leader epoch that the log has been cut, and goes back (KIP-320).
    pub fn rewind(&mut self, partition: Partition, end: u64) {
        let held = self.holdings.held.iter_mut().filter(|held| held.partition == partition);
        held.for_each(|held| held.position = held.position.map(|position| position.min(end)));
    }

    /// Its next `poll()` throws, and the application gives up.
    pub fn be_barred(&mut self, env: &mut Env, exception: Exception) {
        if self.fatal.is_none() {
            self.raise(env, exception);
            self.fail(env, Exit::Raised(exception));
            self.nudge(env);
        }
    }

    pub fn find_coordinator(&mut self, env: &mut Env) {
        if !self.faults.isolated() {
            self.reconnect(env);
            self.nudge(env);
        }
    }
}
