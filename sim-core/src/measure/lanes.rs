//! Follows who can deliver each partition's records, or why nobody can.

use alloc::vec::Vec;

use super::pauses::{Pauses, Stopwatch};
use crate::FULL;
use crate::partition::{Partition, PerPartition};
use crate::protocol::ProcessIndex;
use crate::scenario::{GroupIndex, MemberIndex};
use crate::summary::{GroupSummary, PauseCause};
use crate::time::Time;
use crate::trace::{LaneState, Tracer};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Condition {
    Working,
    Stuck,
    Dead,
}

#[derive(Clone, Copy, Debug)]
struct Holder {
    process: ProcessIndex,
    member: MemberIndex,
    condition: Condition,
}

#[derive(Clone, Debug)]
struct Lane {
    /// Several only with `assign()`, or until a fenced process hears of it.
    holders: Vec<Holder>,
    /// Why the lane is paused while it has no holder.
    vacancy: PauseCause,
    reserved_for: Option<MemberIndex>,
    last_holder: Option<MemberIndex>,
    stopwatch: Stopwatch,
}

impl Lane {
    fn state(&self) -> LaneState {
        match self.holders.iter().rfind(|holder| holder.condition == Condition::Working) {
            Some(holder) => LaneState::Read(holder.member),
            None if self.holders.is_empty() => LaneState::Paused(self.vacancy),
            None => LaneState::Paused(PauseCause::Undetected),
        }
    }

    fn vacate(&mut self, reserved_for: Option<MemberIndex>) {
        self.vacancy = reserved_for.map_or(PauseCause::Rebalance, |_| PauseCause::Reserved);
        self.reserved_for = reserved_for;
    }
}

#[derive(Clone, Debug)]
pub struct Lanes {
    /// `None` for a partition that the group does not want.
    lanes: PerPartition<Option<Lane>>,
    pauses: Pauses,
    moved: u64,
    /// The partitions without a reachable leader, in order.
    offline: Vec<Partition>,
}

impl Lanes {
    pub fn new(topics: usize) -> Self {
        Self {
            lanes: PerPartition::new(topics),
            pauses: Pauses::default(),
            moved: 0,
            offline: Vec::new(),
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.lanes.total()
    }

    pub fn edit<'a>(
        &'a mut self,
        group: GroupIndex,
        now: Time,
        tracer: &'a mut Tracer,
    ) -> LaneEditor<'a> {
        LaneEditor { lanes: self, group, now, tracer }
    }

    pub fn states(&self) -> impl Iterator<Item = (Partition, LaneState)> {
        let lanes = self.lanes.iter();
        lanes.filter_map(|(partition, lane)| Some((partition, lane.as_ref()?.stopwatch.state)))
    }

    pub fn is_read_by_another(&self, partition: Partition, member: MemberIndex) -> bool {
        let state = self.lanes.get(partition).and_then(|lane| Some(lane.as_ref()?.stopwatch.state));
        matches!(state, Some(LaneState::Read(reader)) if reader != member)
    }

    pub fn report(&self, now: Time, summary: &mut GroupSummary) {
        let lanes = self.lanes.iter().filter_map(|(_, lane)| Some(lane.as_ref()?.stopwatch));
        self.pauses.report(lanes, now, summary);
        summary.moved = self.moved;
    }
}

/// Takes reports of one group at one instant.
pub struct LaneEditor<'a> {
    lanes: &'a mut Lanes,
    group: GroupIndex,
    now: Time,
    tracer: &'a mut Tracer,
}

impl LaneEditor<'_> {
    /// The group wants this partition from now on.
    pub fn open(&mut self, partition: Partition, vacancy: PauseCause) {
        let Lanes { lanes, pauses, .. } = self.lanes;
        lanes.grow(partition.topic, partition.number + 1, || None);
        if lanes[partition].is_none() {
            let stopwatch = pauses.add_lane(vacancy, self.now);
            self.tracer.begin_span((self.group, partition), self.now, stopwatch.state);
            let (holders, reserved_for, last_holder) = (Vec::new(), None, None);
            lanes[partition] =
                Some(Lane { holders, vacancy, reserved_for, last_holder, stopwatch });
        }
    }

    pub fn grant(&mut self, partition: Partition, process: ProcessIndex, member: MemberIndex) {
        let mut moved = false;
        self.update(partition, |lane| {
            lane.holders.retain(|old| old.condition != Condition::Dead && old.process != process);
            lane.holders.push(Holder { process, member, condition: Condition::Working });
            moved = lane.last_holder.replace(member).is_some_and(|last| last != member);
        });
        self.lanes.moved += u64::from(moved);
    }

    /// The process lets go. A static member's place is kept when it does so by going away.
    pub fn release(
        &mut self,
        partition: Partition,
        process: ProcessIndex,
        reserved_for: Option<MemberIndex>,
    ) {
        self.update(partition, |lane| {
            if lane.holders.extract_if(.., |holder| holder.process == process).count() > 0 {
                lane.vacate(reserved_for);
            }
        });
    }

    pub fn set_stuck(&mut self, partition: Partition, process: ProcessIndex, stuck: bool) {
        let condition = if stuck { Condition::Stuck } else { Condition::Working };
        self.set_condition(partition, process, condition);
    }

    pub fn set_dead(&mut self, partition: Partition, process: ProcessIndex) {
        self.set_condition(partition, process, Condition::Dead);
    }

    /// The coordinator dropped a member, whatever that member still believes.
    pub fn remove(&mut self, process: ProcessIndex, member: MemberIndex) {
        self.update_all(|_, lane| {
            let gone = |holder: &mut Holder| {
                holder.process == process
                    || (holder.member == member && holder.condition == Condition::Dead)
            };
            if lane.holders.extract_if(.., gone).count() > 0 || lane.reserved_for == Some(member) {
                lane.vacate(None);
            }
        });
    }

    /// The coordinator stored an assignment that gives the partition to a member, maybe absent.
    pub fn promise(&mut self, partition: Partition, absent: Option<MemberIndex>) {
        self.update(partition, |lane| lane.vacate(absent));
    }

    /// The leader has heard of this many partitions of each topic.
    pub fn discover(&mut self, counts: &[u32]) {
        self.update_all(|partition, lane| {
            if lane.vacancy == PauseCause::Undiscovered
                && partition.number < counts[partition.topic]
            {
                lane.vacate(None);
            }
        });
    }

    pub fn set_offline(&mut self, partition: Partition, offline: bool) {
        match self.lanes.offline.binary_search(&partition) {
            Err(place) if offline => self.lanes.offline.insert(place, partition),
            Ok(place) if !offline => drop(self.lanes.offline.remove(place)),
            _ => {}
        }
        if self.lanes.lanes.get(partition).is_some() {
            self.update(partition, |_| {});
        }
    }

    fn set_condition(&mut self, partition: Partition, process: ProcessIndex, condition: Condition) {
        self.update(partition, |lane| {
            for holder in lane.holders.iter_mut().filter(|holder| holder.process == process) {
                holder.condition = condition;
            }
        });
    }

    fn update_all(&mut self, mut change: impl FnMut(Partition, &mut Lane)) {
        let partitions: Vec<_> = self.lanes.states().map(|(partition, _)| partition).collect();
        for partition in partitions {
            self.update(partition, |lane| change(partition, lane));
        }
    }

    fn update(&mut self, partition: Partition, change: impl FnOnce(&mut Lane)) {
        let Lanes { lanes, pauses, offline, .. } = self.lanes;
        let Some(lane) = &mut lanes[partition] else { return };
        change(lane);
        let state = match lane.state() {
            LaneState::Read(_) if FULL && offline.binary_search(&partition).is_ok() => {
                LaneState::Paused(PauseCause::Offline)
            }
            state => state,
        };
        if state != lane.stopwatch.state {
            pauses.change(&mut lane.stopwatch, state, self.now);
            self.tracer.begin_span((self.group, partition), self.now, state);
        }
    }
}
