//! Works out a partition's next state (`PartitionChangeBuilder`).

use alloc::rc::Rc;
use alloc::vec::Vec;

use crate::cluster::metadata::{Election, Image, PartitionChange, PartitionState};
use crate::partition::Partition;
use crate::scenario::cluster::{BrokerIndex, ClusterSetup};
use crate::sort;

/// Whom an election may choose, beyond replacing a leader that cannot go on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wish {
    Online,
    Preferred,
    Unclean,
}

/// `edit` says what the ISR and the replicas should be. `None` if nothing comes of it.
pub(super) fn change(
    image: &Image,
    setup: &ClusterSetup,
    partition: Partition,
    wish: Wish,
    edit: &dyn Fn(&mut PartitionState),
) -> Option<PartitionChange> {
    let (before, config) = (&image.partitions[partition], setup.topic_config(partition.topic));
    let mut next = PartitionState::clone(before);
    edit(&mut next);
    let shed = complete_reassignment(&mut next);
    if setup.elr {
        update_eligible(&mut next, before, config.min_isr);
    }
    let unclean = wish == Wish::Unclean || config.unclean_election;
    let (leader, how) = elect(&next, wish, unclean, &|broker| image.is_active(broker)).unzip();
    match (leader, how) {
        (Some(leader), Some(Election::Eligible)) => {
            next.isr = Vec::from([leader]);
            next.elr.retain(|&broker| broker != leader);
        }
        (Some(leader), Some(Election::LastKnown | Election::Unclean)) => {
            (next.isr, next.elr) = (Vec::from([leader]), Vec::new());
        }
        // Without eligible replicas, the last one in sync stays listed and must return.
        (None, _) if next.isr.is_empty() && !setup.elr => next.isr.clone_from(&before.isr),
        _ => {}
    }
    next.leader = leader;
    next.last_leader =
        before.leader.or(before.last_leader).filter(|_| setup.elr && leader.is_none());
    if next == **before {
        return None;
    }
    next.epoch += 1;
    next.leader_epoch += u32::from(shed || leader != before.leader);
    let election = how.filter(|_| leader != before.leader);
    Some(PartitionChange { partition, before: before.clone(), after: Rc::new(next), election })
}

/// Replicas that leave an ISR that is then too small hold all that is committed, because the high
/// watermark stands still from then on.
fn update_eligible(next: &mut PartitionState, before: &PartitionState, min_isr: usize) {
    if !next.is_under_min_isr(min_isr) {
        return next.elr.clear();
    }
    let candidates = next.elr.iter().chain(&before.isr).copied();
    let eligible = candidates.filter(|it| !next.isr.contains(it) && next.replicas.contains(it));
    next.elr = sort::distinct(eligible.collect());
}

/// Looks in assignment order, and never at the lengths of the logs.
fn elect(
    state: &PartitionState,
    wish: Wish,
    unclean: bool,
    is_active: &dyn Fn(BrokerIndex) -> bool,
) -> Option<(BrokerIndex, Election)> {
    let active = || state.replicas.iter().copied().filter(|&broker| is_active(broker));
    let in_sync = |broker: &BrokerIndex| state.isr.contains(broker) && is_active(*broker);
    let preferred =
        state.replicas.first().copied().filter(|it| wish == Wish::Preferred && in_sync(it));
    let clean = state.leader.filter(in_sync).or_else(|| active().find(in_sync));
    let eligible = active().find(|it| state.isr.is_empty() && state.elr.contains(it));
    let nobody_left = state.isr.is_empty() && state.elr.is_empty();
    let last_known = active().find(|&it| nobody_left && state.last_leader == Some(it));
    let choices = [
        (preferred, Election::Preferred),
        (clean, Election::Clean),
        (eligible, Election::Eligible),
        (last_known, Election::LastKnown),
        (active().next().filter(|_| unclean), Election::Unclean),
    ];
    choices.into_iter().find_map(|(broker, how)| Some((broker?, how)))
}

/// The replicas become the target followed by those that go (`PartitionReassignmentReplicas`).
pub(super) fn reassign(state: &mut PartitionState, target: &[BrokerIndex], throttle: Option<u64>) {
    let settled: Vec<_> =
        state.replicas.iter().copied().filter(|it| !state.adding.contains(it)).collect();
    state.adding = target.iter().copied().filter(|it| !settled.contains(it)).collect();
    state.removing = state.replicas.iter().copied().filter(|it| !target.contains(it)).collect();
    state.replicas = [target, &state.removing].concat();
    state.throttle = throttle.filter(|_| !state.adding.is_empty());
}

/// Says whether replicas were dropped.
fn complete_reassignment(state: &mut PartitionState) -> bool {
    let PartitionState { replicas, isr, adding, removing, .. } = state;
    let mut staying = replicas.iter().filter(|it| !removing.contains(it));
    let in_sync = |broker: &BrokerIndex| isr.contains(broker);
    let enough =
        if removing.len() > adding.len() { staying.all(in_sync) } else { staying.any(in_sync) };
    if !enough || !adding.iter().all(in_sync) {
        return false;
    }
    let removed = core::mem::take(removing);
    replicas.retain(|it| !removed.contains(it));
    isr.retain(|it| !removed.contains(it));
    adding.clear();
    state.throttle = None;
    !removed.is_empty()
}
