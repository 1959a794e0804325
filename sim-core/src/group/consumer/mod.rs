//! A group under the consumer protocol (KIP-848, `ConsumerGroup`). It has no leader and no barrier.
//!
//! A change raises the group epoch. The coordinator computes a target for that epoch (`target`),
//! and each member moves towards it on its own heartbeats (`reconcile`).

mod classic_members;
mod heartbeat;
mod member;
mod migration;
mod reconcile;
mod target;

use alloc::rc::Rc;
use alloc::vec::Vec;

pub(crate) use self::member::Applicant;
use self::member::{Member, granted_at, partitions};
use super::{Handover, Outcome};
use crate::agenda::CoordinatorTimer;
use crate::env::Env;
use crate::partition::{Partition, PerPartition, TopicIndex};
use crate::protocol::{ErrorCode, Header, MemberId, Request};
use crate::scenario::{BrokerConfig, GroupIndex};
use crate::snapshot::{GroupView, ProgressView, SeatView, TargetView};
use crate::time::Time;
use crate::trace::{EpochCause, EventId, GroupEvent, GroupState, Removal, What};

/// A place in the list of members, which holds until one comes or goes.
type Place = usize;

#[derive(Clone, Debug)]
pub(crate) struct ConsumerGroup {
    index: GroupIndex,
    config: Rc<BrokerConfig>,
    state: GroupState,
    epoch: i32,
    assignment_epoch: i32,
    /// The assignor may not run again before this (KIP-1263).
    next_assignment: Time,
    /// Each topic's number of partitions, when the group last looked.
    metadata: Rc<[u32]>,
    /// Sorted by id.
    members: Vec<Member>,
    /// Whether a member is assigned the partition, or has yet to revoke it.
    taken: PerPartition<bool>,
    /// The latest event that moved the group epoch, the target, or a partition into the free.
    pub changed: Option<EventId>,
    /// Set when the group is to go back to the classic protocol.
    pub downgrade: Option<Handover>,
}

impl ConsumerGroup {
    pub fn new(env: &Env, index: GroupIndex, config: Rc<BrokerConfig>) -> Self {
        let metadata = env.logs.partition_counts().clone();
        Self {
            index,
            config,
            state: GroupState::Empty,
            epoch: 1,
            assignment_epoch: 1,
            next_assignment: Time::ZERO,
            members: Vec::new(),
            taken: PerPartition::new(metadata.len()),
            metadata,
            changed: None,
            downgrade: None,
        }
    }

    pub fn epoch(&self) -> i32 {
        self.epoch
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn subscribes_to(&self, topic: TopicIndex) -> bool {
        self.members.iter().any(|member| member.terms.topics.contains(&topic))
    }

    pub fn assignments(&self) -> Vec<(MemberId, Rc<[Partition]>)> {
        self.members.iter().map(|member| (member.id, partitions(&member.assigned).into())).collect()
    }

    pub fn handle_request(
        &mut self,
        env: &mut Env,
        header: Header,
        instance_id: Option<Rc<str>>,
        request: Request,
    ) -> Outcome {
        let events = env.tracer.events;
        let instance = instance_id.as_deref();
        let answer = match request {
            Request::ConsumerGroupHeartbeat(report) => {
                self.handle_heartbeat(env, &header, instance_id, report)
            }
            Request::JoinGroup(join) => self.handle_classic_join(env, &header, instance_id, join),
            Request::SyncGroup(_) => self.handle_classic_sync(env, &header, instance),
            Request::Heartbeat => self.handle_classic_heartbeat(env, &header, instance),
            Request::LeaveGroup => self.handle_classic_leave(env, &header),
            _ => Err(ErrorCode::UnknownMemberId),
        };
        // Every change is an event, so most heartbeats need not look at all the members.
        if env.tracer.events != events {
            self.update_state(env);
        }
        answer.map(Some)
    }

    pub fn handle_timer(&mut self, env: &mut Env, timer: CoordinatorTimer) {
        use CoordinatorTimer::{MemberSync, Rebalance, Session};
        let (Session(id) | Rebalance(id) | MemberSync(id)) = timer else { return };
        let Ok(place) = self.find(id) else { return };
        let member = &mut self.members[place];
        let (timer, why) = match timer {
            Session(_) => (&mut member.session, Removal::SessionExpired),
            MemberSync(_) => (&mut member.sync_deadline, Removal::MissedSync),
            _ if member.classic.is_some() => (&mut member.rebalance_deadline, Removal::MissedJoin),
            _ => (&mut member.rebalance_deadline, Removal::MissedRevocation),
        };
        if timer.fire(&mut env.agenda, env.now) {
            env.tracer.cause = env.troubles[member.process];
            self.remove(env, place, why);
            self.update_state(env);
        }
    }

    /// An older epoch passes for partitions that the member has held since then (KIP-1251).
    pub fn check_commit(
        &self,
        header: &Header,
        offsets: &[(Partition, u64)],
    ) -> Result<(), ErrorCode> {
        let epoch = header.generation;
        if epoch < 0 && self.is_empty() {
            return Ok(());
        }
        let member = &self.members[self.identify(header, None)?];
        let held_then = |&(partition, _): &(Partition, u64)| {
            let since =
                granted_at(&member.assigned, partition).or(granted_at(&member.revoking, partition));
            since.is_some_and(|since| since <= epoch)
        };
        if epoch == member.epoch || (epoch < member.epoch && offsets.iter().all(held_then)) {
            Ok(())
        } else if member.classic.is_some() {
            Err(ErrorCode::IllegalGeneration)
        } else {
            Err(ErrorCode::StaleMemberEpoch)
        }
    }

    /// Where the member is, or else where it would go.
    fn find(&self, id: MemberId) -> Result<Place, Place> {
        self.members.binary_search_by_key(&id, |member| member.id)
    }

    fn find_instance(&self, instance: Option<&str>) -> Option<Place> {
        instance?;
        self.members.iter().position(|member| member.instance_id.as_deref() == instance)
    }

    fn identify(&self, header: &Header, instance: Option<&str>) -> Result<Place, ErrorCode> {
        let place = header.member_id.and_then(|id| self.find(id).ok());
        place.ok_or_else(|| match self.find_instance(instance) {
            Some(_) => ErrorCode::FencedInstanceId,
            None => ErrorCode::UnknownMemberId,
        })
    }

    fn check_room(&self, header: &Header, instance: Option<&str>) -> Result<(), ErrorCode> {
        let full = self.members.len() >= self.config.consumer.max_size as usize;
        if full && self.identify(header, instance) == Err(ErrorCode::UnknownMemberId) {
            return Err(ErrorCode::GroupMaxSizeReached);
        }
        Ok(())
    }

    /// Takes in a newcomer, a static member's successor, or one that is a member already.
    /// `succeeds` is the place of the instance id that it takes over.
    fn enrol(&mut self, env: &mut Env, applicant: Applicant, succeeds: Option<Place>) -> Place {
        let (id, assignor) = (applicant.id, self.assignor());
        let topics = applicant.terms.topics.clone();
        let before = succeeds.or(self.find(id).ok()).map(|place| self.members[place].terms.clone());
        let place = match (succeeds, self.find(id)) {
            (None, Ok(place)) => {
                let member = &mut self.members[place];
                (member.terms, member.classic) = (applicant.terms, applicant.classic);
                place
            }
            (None, Err(_)) => {
                self.record(env, GroupEvent::Admitted(id));
                self.insert(Member::new(self.index, applicant))
            }
            (Some(old), _) => {
                let Member { id: old, state, target, assigned, revoking, .. } =
                    self.members.remove(old);
                self.record(env, GroupEvent::Replaced { old, new: id });
                self.insert(Member {
                    state,
                    target,
                    assigned,
                    revoking,
                    ..Member::new(self.index, applicant)
                })
            }
        };
        match before {
            None => self.raise_epoch(env, EpochCause::Joined),
            Some(terms) if terms.topics != topics => {
                self.raise_epoch(env, EpochCause::Subscription)
            }
            Some(_) if self.members[place].classic.is_none() && assignor != self.assignor() => {
                self.raise_epoch(env, EpochCause::Assignor);
            }
            Some(_) => {}
        }
        place
    }

    fn insert(&mut self, member: Member) -> Place {
        let (Ok(place) | Err(place)) = self.find(member.id);
        self.members.insert(place, member);
        place
    }

    fn remove(&mut self, env: &mut Env, place: Place, why: Removal) {
        self.mark_taken(place, false);
        let member = self.members.remove(place);
        self.record(env, GroupEvent::Removed(member.id, why));
        env.meters[self.index].evictions += u64::from(why != Removal::Left);
        // A process that has joined again under a new id holds what it holds by that one.
        if self.members.iter().all(|other| other.process != member.process) {
            env.lanes(self.index).remove(member.process, member.id.member);
        }
        if self.may_downgrade() {
            return self.plan_downgrade(true);
        }
        self.raise_epoch(env, EpochCause::Removed);
        if self.is_empty() {
            (self.assignment_epoch, self.next_assignment) = (self.epoch, Time::ZERO);
        }
    }

    fn mark_taken(&mut self, place: Place, taken: bool) {
        let member = &self.members[place];
        for &(partition, _) in member.assigned.iter().chain(&member.revoking) {
            self.taken.grow(partition.topic, partition.number + 1, || false);
            self.taken[partition] = taken;
        }
    }

    fn is_taken(&self, partition: Partition) -> bool {
        self.taken.get(partition) == Some(&true)
    }

    fn session_timeout(&self, member: &Member) -> Time {
        let own = member.classic.as_ref().map(|join| join.session_timeout);
        own.unwrap_or(self.config.consumer.session_timeout.value)
    }

    pub fn restart_sessions(&mut self, env: &mut Env) {
        (0..self.members.len()).for_each(|place| self.restart_session(env, place));
    }

    fn restart_session(&mut self, env: &mut Env, place: Place) {
        let deadline = env.now + self.session_timeout(&self.members[place]);
        self.members[place].session.set(&mut env.agenda, deadline);
    }

    fn update_state(&mut self, env: &mut Env) {
        let state = if self.is_empty() {
            GroupState::Empty
        } else if self.epoch > self.assignment_epoch {
            GroupState::Assigning
        } else if self.members.iter().all(|member| member.is_reconciled_to(self.epoch)) {
            GroupState::Stable
        } else {
            GroupState::Reconciling
        };
        if state != self.state && self.downgrade.is_none() {
            self.state = state;
            // The state is only a reading of the epochs, so nothing follows from it.
            env.tracer.add(
                env.now,
                What::Group(self.index, GroupEvent::Became { state, epoch: self.epoch }),
            );
        }
    }

    fn record(&self, env: &mut Env, event: GroupEvent) -> EventId {
        env.record(What::Group(self.index, event))
    }

    pub fn view(&self, now: Time) -> GroupView {
        let seats = self.members.iter().map(|member| SeatView {
            id: member.id,
            awaited: !member.is_reconciled_to(self.assignment_epoch),
            session_timeout: self.session_timeout(member),
            session_time_left: member.session.deadline().unwrap_or(now) - now,
            progress: Some(ProgressView {
                epoch: member.epoch,
                state: member.state,
                classic: member.classic.is_some(),
                target: member.target.to_vec(),
                assigned: partitions(&member.assigned),
                revoking: partitions(&member.revoking),
            }),
        });
        GroupView {
            state: self.state,
            generation: self.epoch,
            assignor: None,
            leader: None,
            target: Some(TargetView { epoch: self.assignment_epoch, assignor: self.assignor() }),
            seats: seats.collect(),
            partitions: Vec::new(),
            offsets_partition: 0,
            commit_records: Vec::new(),
        }
    }
}
