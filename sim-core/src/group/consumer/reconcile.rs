//! Moves one member towards its target (`CurrentAssignmentBuilder`). A partition is handed over
//! only once its holder has reported that it no longer owns it.

use alloc::vec::Vec;

use super::member::{Grant, granted_at, partitions};
use super::{ConsumerGroup, Place};
use crate::env::Env;
use crate::partition::Partition;
use crate::trace::{GroupEvent, Reconciliation};

/// What a member is to hold next.
struct Step {
    state: Reconciliation,
    epoch: i32,
    assigned: Vec<Grant>,
    revoking: Vec<Grant>,
}

impl ConsumerGroup {
    /// `owned` is what the member says that it owns, if it says. Tells whether `assigned` changed.
    pub(super) fn reconcile(
        &mut self,
        env: &mut Env,
        place: Place,
        owned: Option<&[Partition]>,
    ) -> bool {
        let member = &self.members[place];
        let unrevoked =
            member.state == Reconciliation::Unrevoked && owns_any(owned, &member.revoking);
        if unrevoked || member.is_reconciled_to(self.assignment_epoch) {
            return false;
        }
        let Step { state, epoch, assigned, revoking } = self.next_step(place, owned);
        let (reassigned, frees) = (assigned != member.assigned, !member.revoking.is_empty());
        self.mark_taken(place, false);
        let member = &mut self.members[place];
        let moved = reassigned || frees || (state, epoch) != (member.state, member.epoch);
        member.previous_epoch = core::mem::replace(&mut member.epoch, epoch);
        (member.state, member.assigned, member.revoking) = (state, assigned, revoking);
        self.mark_taken(place, true);
        if moved {
            self.announce(env, place, frees);
        }
        reassigned
    }

    fn next_step(&self, place: Place, owned: Option<&[Partition]>) -> Step {
        let member = &self.members[place];
        let subscribed =
            |partition: &Partition| member.terms.topics.binary_search(&partition.topic).is_ok();
        let (kept, revoking): (Vec<Grant>, Vec<Grant>) =
            member.assigned.iter().partition(|(partition, _)| {
                subscribed(partition) && member.target.binary_search(partition).is_ok()
            });
        if !revoking.is_empty() && owns_any(owned, &revoking) {
            return Step {
                state: Reconciliation::Unrevoked,
                epoch: member.epoch,
                assigned: kept,
                revoking,
            };
        }
        let (mut state, epoch) = (Reconciliation::Stable, self.assignment_epoch);
        let mut assigned = Vec::new();
        for partition in member.target.iter().copied().filter(subscribed) {
            let free =
                !self.is_taken(partition) || granted_at(&member.revoking, partition).is_some();
            match granted_at(&kept, partition).or(free.then_some(epoch)) {
                Some(since) => assigned.push((partition, since)),
                None => state = Reconciliation::Unreleased,
            }
        }
        Step { state, epoch, assigned, revoking: Vec::new() }
    }

    fn announce(&mut self, env: &mut Env, place: Place, frees: bool) {
        let member = &mut self.members[place];
        let (id, epoch, state, assigned) =
            (member.id, member.epoch, member.state, member.assignment());
        let pending = match state {
            Reconciliation::Unrevoked => partitions(&member.revoking),
            _ => member.lacks().collect(),
        };
        // A classic member's deadlines follow its JoinGroup and SyncGroup instead.
        if member.classic.is_none() && state == Reconciliation::Unrevoked {
            member
                .rebalance_deadline
                .set(&mut env.agenda, env.now + member.terms.rebalance_timeout);
        } else {
            member.rebalance_deadline.clear();
        }
        // The heartbeat that carries the news is too routine to be its cause.
        env.tracer.cause = env.tracer.cause.filter(|_| frees).or(self.changed).or(env.tracer.cause);
        let event = GroupEvent::Reconciled { id, epoch, state, assigned, pending: pending.into() };
        let event = self.record(env, event);
        if frees {
            self.changed = Some(event);
        }
    }
}

/// A member that does not say is taken to own all that it did.
fn owns_any(owned: Option<&[Partition]>, grants: &[Grant]) -> bool {
    owned.is_none_or(|owned| owned.iter().any(|&partition| granted_at(grants, partition).is_some()))
}
