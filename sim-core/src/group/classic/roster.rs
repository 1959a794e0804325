//! Who is in a classic group (`ClassicGroup`, `ClassicGroupMember`).

use alloc::rc::Rc;
use alloc::vec::Vec;

use litemap::LiteMap;

use crate::agenda::Timer;
use crate::assignor::Assignor;
use crate::partition::Partition;
use crate::protocol::{Enrolment, ErrorCode, Header, JoinRequest, MemberId, ProcessIndex};
use crate::time::Time;

#[derive(Clone, Debug)]
pub(crate) struct Seat {
    pub process: ProcessIndex,
    pub instance_id: Option<Rc<str>>,
    pub join: Rc<JoinRequest>,
    pub assignment: Rc<[Partition]>,
    pub held_join: Option<Header>,
    pub held_sync: Option<Header>,
    /// Has not sent SyncGroup in this generation.
    pub owes_sync: bool,
    /// Did not join this generation, and was kept because it is static.
    pub absent: bool,
    /// Has yet to complete its first join.
    pub new: bool,
    pub session: Timer,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Roster {
    pub seats: LiteMap<MemberId, Seat>,
    /// Ids handed out with MEMBER_ID_REQUIRED and not used yet.
    pub pending: LiteMap<MemberId, Timer>,
    pub instances: LiteMap<Rc<str>, MemberId>,
    /// Static members' old ids that owed a SyncGroup when they were replaced. Kafka goes on waiting
    /// for them (`ClassicGroup.replaceStaticMember`), so the sync deadline rebalances the group.
    pub orphaned_syncs: Vec<MemberId>,
    pub leader: Option<MemberId>,
}

impl Roster {
    pub fn insert(&mut self, id: MemberId, seat: Seat) {
        if let Some(instance_id) = &seat.instance_id {
            self.instances.insert(instance_id.clone(), id);
        }
        self.pending.remove(&id);
        self.seats.insert(id, seat);
        self.leader.get_or_insert(id);
    }

    /// Kafka picks the next leader in hash order. The model takes the lowest id.
    pub fn remove(&mut self, id: MemberId) -> Option<Seat> {
        let seat = self.seats.remove(&id)?;
        if let Some(instance_id) = &seat.instance_id {
            self.instances.remove(instance_id);
        }
        if self.leader == Some(id) {
            self.leader = self.seats.keys().next().copied();
        }
        Some(seat)
    }

    /// Checks the instance id, and then the member id.
    pub fn identify(
        &self,
        header: &Header,
        instance_id: Option<&str>,
    ) -> Result<MemberId, ErrorCode> {
        if let Some(instance_id) = instance_id {
            let current = self.instances.get(instance_id).ok_or(ErrorCode::UnknownMemberId)?;
            if Some(*current) != header.member_id {
                return Err(ErrorCode::FencedInstanceId);
            }
        }
        header.member_id.filter(|id| self.seats.contains_key(id)).ok_or(ErrorCode::UnknownMemberId)
    }

    pub fn all_joined(&self) -> bool {
        self.pending.is_empty() && self.seats.values().all(|seat| seat.held_join.is_some())
    }

    pub fn ids_where(&self, test: impl Fn(&Seat) -> bool) -> Vec<MemberId> {
        self.seats.iter().filter(|(_, seat)| test(seat)).map(|(&id, _)| id).collect()
    }

    pub fn rebalance_timeout(&self) -> Time {
        self.seats.values().map(|seat| seat.join.rebalance_timeout).max().unwrap_or_default()
    }

    pub fn all_list(&self, assignor: Assignor) -> bool {
        self.seats.values().all(|seat| seat.join.subscription.assignors.contains(&assignor))
    }

    /// Each member votes for the first assignor on its list that everyone lists.
    pub fn vote(&self) -> Option<Assignor> {
        let shared: Vec<_> =
            Assignor::ALL.into_iter().filter(|&each| self.all_list(each)).collect();
        let choice = |seat: &Seat| {
            seat.join.subscription.assignors.iter().copied().find(|each| shared.contains(each))
        };
        let mut votes = [0_u32; Assignor::ALL.len()];
        for assignor in self.seats.values().filter_map(choice) {
            votes[assignor as usize] += 1;
        }
        // Of equal maxima the last counts, so a tie goes to the lowest id's choice.
        self.seats.values().rev().filter_map(choice).max_by_key(|&choice| votes[choice as usize])
    }

    pub fn member_list(&self) -> Vec<Enrolment> {
        let enrolment = |(&id, seat): (&MemberId, &Seat)| Enrolment {
            id,
            instance_id: seat.instance_id.clone(),
            join: seat.join.clone(),
        };
        self.seats.iter().map(enrolment).collect()
    }
}
