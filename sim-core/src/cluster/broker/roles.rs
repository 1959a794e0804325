//! Makes each replica a leader or a follower, as new metadata says (`ReplicaManager.applyDelta`).

use alloc::rc::Rc;
use alloc::vec::Vec;

use super::{Broker, Follower, Leadership, Replica, Role};
use crate::cluster::context::Cx;
use crate::cluster::event::ReplicaEvent;
use crate::cluster::metadata::{Entry, PartitionState};
use crate::log::ReplicaLog;
use crate::partition::Partition;
use crate::scenario::cluster::BrokerIndex;
use crate::time::Time;

impl Broker {
    pub(super) fn found_roles(&mut self, cx: &Cx, entry: &Entry) {
        self.memory.metadata = Some(entry.clone());
        let index = self.index;
        for (partition, state) in
            entry.image.partitions.iter().filter(|(_, it)| it.replicas.contains(&index))
        {
            let mut replica = new_replica(state);
            if state.leader == Some(self.index) {
                let level = |broker| Follower {
                    broker,
                    end: Some(0),
                    waiting: true,
                    ..Follower::default()
                };
                let followers = followers_of(state, self.index).map(level).collect();
                followers_of(state, self.index).for_each(|follower| self.found_session(follower));
                replica.log.begin_epoch(0);
                replica.role = Role::Leader(Leadership { followers, ..Leadership::default() });
            } else {
                state.leader.into_iter().for_each(|leader| self.found_fetcher(cx, leader));
                replica.role = Role::Follower { not_before: Time::ZERO };
            }
            self.replicas.insert(partition, Rc::new(replica));
        }
    }

    pub(super) fn take_roles(&mut self, cx: &mut Cx, entry: &Entry) {
        let before = self.memory.metadata.replace(entry.clone());
        cx.spend_looks(entry.image.partitions.total() + self.replicas.len());
        for (partition, state) in entry.image.partitions.iter() {
            let known = before.as_ref().and_then(|before| before.image.partitions.get(partition));
            if known.is_some_and(|known| Rc::ptr_eq(known, state)) {
                continue;
            }
            if state.replicas.contains(&self.index) {
                self.take_role(cx, partition, state);
            } else if self.replicas.remove(&partition).is_some() {
                cx.note_replica(self.index, partition, ReplicaEvent::Deleted);
            }
        }
        // A follower that was fenced may have become eligible, and one that held things up is gone.
        for partition in self.led_partitions() {
            self.expand_isr(cx, partition);
            self.advance_high_watermark(cx, partition);
        }
        self.watch_logs(cx);
        cx.commons.stirred = true;
    }

    fn take_role(&mut self, cx: &mut Cx, partition: Partition, state: &Rc<PartitionState>) {
        let replica = Rc::make_mut(
            self.replicas.entry(partition).or_insert_with(|| Rc::new(new_replica(state))),
        );
        let before = core::mem::replace(&mut replica.state, state.clone());
        let same_epoch = before.leader_epoch == state.leader_epoch;
        match (state.leader, &mut replica.role) {
            (None, role) => *role = Role::Idle,
            (Some(leader), Role::Leader(leadership)) if leader == self.index && same_epoch => {
                leadership.proposal = None;
                let known = core::mem::take(&mut leadership.followers);
                let kept = |broker| known.iter().copied().find(|it| it.broker == broker);
                let follower =
                    |broker| kept(broker).unwrap_or(Follower { broker, ..Follower::default() });
                leadership.followers = followers_of(state, leader).map(follower).collect();
            }
            (Some(leader), role) if leader == self.index => {
                // It keeps its whole log, and must hear from each follower before it knows more.
                let caught_up = |broker| state.isr.contains(&broker).then_some(cx.now());
                let unheard = |broker| Follower {
                    broker,
                    caught_up: caught_up(broker),
                    ..Follower::default()
                };
                let followers: Vec<_> = followers_of(state, leader).map(unheard).collect();
                *role = Role::Leader(Leadership {
                    epoch_start: replica.log.end(),
                    followers,
                    ..Leadership::default()
                });
                replica.log.begin_epoch(state.leader_epoch);
                cx.note_replica(
                    leader,
                    partition,
                    ReplicaEvent::Leads { leader_epoch: state.leader_epoch },
                );
            }
            (Some(_), Role::Follower { .. }) if same_epoch => {}
            (Some(leader), role) => {
                *role = Role::Follower { not_before: Time::ZERO };
                self.begin_following(cx, leader, partition);
            }
        }
        if state.leader == Some(self.index) {
            self.watch_isrs(cx);
        }
    }
}

fn new_replica(state: &Rc<PartitionState>) -> Replica {
    Replica {
        log: ReplicaLog::starting_at(0, Rc::default()),
        state: state.clone(),
        role: Role::Idle,
    }
}

fn followers_of(state: &PartitionState, leader: BrokerIndex) -> impl Iterator<Item = BrokerIndex> {
    state.replicas.iter().copied().filter(move |&broker| broker != leader)
}
