//! The rules of a KIP-848 group. Ownership is followed from what travels on the wire, and not from
//! what the coordinator says that it thinks.

use alloc::collections::{BTreeMap, BTreeSet};

use super::{Rule, Verdict, require};
use crate::partition::Partition;
use crate::protocol::{Assignments, Header, MemberId, Request, Response};
use crate::scenario::{GroupIndex, MemberIndex};
use crate::time::Time;
use crate::trace::{GroupEvent, LaneState, Trace};

/// Somebody who may be reading a partition.
#[derive(Clone, Copy)]
struct Owner {
    member: MemberIndex,
    /// The trace does not give a founder's id.
    id: Option<MemberId>,
    /// Whether the partition was in the last assignment that it was sent.
    entitled: bool,
}

impl Owner {
    fn new(id: MemberId) -> Self {
        Self { member: id.member, id: Some(id), entitled: true }
    }
}

pub(super) struct Epochs {
    group_epoch: i32,
    assignment_epoch: i32,
    owners: BTreeMap<Partition, Owner>,
    /// Ids that the trace has introduced, and which are therefore no founder's.
    newcomers: BTreeSet<MemberId>,
    gone: BTreeSet<MemberId>,
}

impl Epochs {
    fn new(epoch: i32, owners: BTreeMap<Partition, Owner>) -> Self {
        let (newcomers, gone) = (BTreeSet::new(), BTreeSet::new());
        Self { group_epoch: epoch, assignment_epoch: epoch, owners, newcomers, gone }
    }

    /// The founders own what they read at 0:00.
    pub fn founded(
        epoch: i32,
        group: GroupIndex,
        trace: &Trace,
        subscribes: impl Fn(MemberIndex) -> bool,
    ) -> Self {
        let lanes = trace.lanes.iter().filter(|((index, _), _)| *index == group);
        let owners = lanes.filter_map(|(&(_, partition), spans)| {
            let first = spans.first().filter(|span| span.from == Time::ZERO)?;
            let LaneState::Read(member) = first.state else { return None };
            subscribes(member).then_some((partition, Owner { member, id: None, entitled: true }))
        });
        Self::new(epoch, owners.collect())
    }

    pub fn converted(epoch: i32, members: &Assignments) -> Self {
        let owners = members
            .iter()
            .flat_map(|(id, share)| share.iter().map(|&each| (each, Owner::new(*id))));
        Self::new(epoch, owners.collect())
    }

    pub fn see(&mut self, event: &GroupEvent) -> Verdict {
        match *event {
            GroupEvent::Admitted(id) => self.introduce(id),
            GroupEvent::Removed(id, _) => self.dismiss(id)?,
            GroupEvent::Replaced { old, new } => {
                self.dismiss(old)?;
                self.introduce(new);
            }
            GroupEvent::SteppedOut(id) => self.release(id, |_, _| true),
            GroupEvent::EpochRose { epoch, .. } => {
                self.group_epoch += 1;
                require(epoch == self.group_epoch, Rule::EpochsInOrder)?;
            }
            GroupEvent::Targeted { epoch, ref targets, .. } => {
                require(
                    self.assignment_epoch < epoch && epoch == self.group_epoch,
                    Rule::EpochsInOrder,
                )?;
                self.assignment_epoch = epoch;
                let mut given = BTreeSet::new();
                let mut partitions = targets.iter().flat_map(|(_, target)| target.iter());
                require(partitions.all(|each| given.insert(each)), Rule::OneOwner)?;
            }
            GroupEvent::Reconciled { epoch, .. } => {
                require(epoch <= self.assignment_epoch, Rule::EpochsInOrder)?
            }
            GroupEvent::Became { epoch, .. } => {
                require(epoch == self.group_epoch, Rule::EpochsInOrder)?
            }
            GroupEvent::Offsets(_) | GroupEvent::Share(_) => {}
            GroupEvent::Entered { .. } | GroupEvent::Converted { .. } => {
                return Err(Rule::LegalTransitions);
            }
        }
        Ok(())
    }

    pub fn see_answer(
        &mut self,
        header: &Header,
        request: Option<&Request>,
        response: &Response,
    ) -> Verdict {
        let (id, assignment) = match response {
            Response::Directed(directions) if directions.member_epoch >= 0 => {
                (header.member_id, directions.assignment.as_ref())
            }
            Response::Joined(joined) => (Some(joined.member_id), None),
            Response::Synced(share) => (header.member_id, Some(share)),
            _ => return Ok(()),
        };
        let id = id.filter(|id| !self.gone.contains(id)).ok_or(Rule::GoneForGood)?;
        if let Some(assignment) = assignment {
            self.entitle(id, assignment)?;
        }
        match request {
            Some(Request::ConsumerGroupHeartbeat(report)) => {
                if let Some(owned) = &report.owned {
                    self.release(id, |partition, owner| {
                        !owner.entitled && !owned.contains(partition)
                    });
                }
            }
            // A classic member holds only what it lists, until its SyncGroup is answered.
            Some(Request::JoinGroup(join)) => {
                self.release(id, |partition, _| !join.subscription.owned.contains(partition))
            }
            _ => {}
        }
        Ok(())
    }

    fn entitle(&mut self, id: MemberId, assignment: &[Partition]) -> Verdict {
        let is = self.recogniser(id);
        self.owners.values_mut().filter(|owner| is(owner)).for_each(|owner| owner.entitled = false);
        for &partition in assignment {
            let before = self.owners.insert(partition, Owner::new(id));
            require(before.is_none_or(|owner| is(&owner)), Rule::OneOwner)?;
        }
        Ok(())
    }

    fn introduce(&mut self, id: MemberId) {
        self.gone.remove(&id);
        self.newcomers.insert(id);
    }

    fn dismiss(&mut self, id: MemberId) -> Verdict {
        self.release(id, |_, _| true);
        require(self.gone.insert(id), Rule::GoneForGood)
    }

    fn release(&mut self, id: MemberId, lets_go: impl Fn(&Partition, &Owner) -> bool) {
        let is = self.recogniser(id);
        self.owners.retain(|partition, owner| !(is(owner) && lets_go(partition, owner)));
    }

    fn recogniser(&self, id: MemberId) -> impl Fn(&Owner) -> bool + use<> {
        let founder = !self.newcomers.contains(&id);
        move |owner| owner.id.map_or(founder && owner.member == id.member, |own| own == id)
    }
}
