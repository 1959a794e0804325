//! Spells out `roll` and `for` as single steps.
//!
//! It walks the actions in time order, because whom a roll covers and how a member is configured
//! depend on what came before.

use alloc::collections::BinaryHeap;
use alloc::format;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cmp::Reverse;

use litemap::LiteMap;

use super::actions::{Change, Deed, Roll, Written};
use super::cluster::{ClusterDeed, ClusterVerb};
use super::roster::{Place, Roster};
use super::{Action, GroupIndex, Topic, Verb, limits, not_simulated, topics};
use crate::document::{Error, format_duration};
use crate::partition::{Partition, TopicIndex};
use crate::sort;
use crate::time::Time;

#[derive(Clone, Copy)]
enum Step<'a> {
    Change(Change, Place),
    /// A roll starts a member's new process.
    Relaunch(&'a Roll, Place),
    /// A roll stops a member's old process, while the new one runs under the same name.
    Retire(Place),
    Rate(TopicIndex, u64),
    Cluster(&'a Rc<ClusterVerb>),
}

struct Schedule<'a> {
    end: Time,
    topics: &'a [Topic],
    roster: &'a mut Roster,
    partition_counts: Vec<u32>,
    rates: Vec<u64>,
    /// When each group's latest roll takes its last step, and whether it renames.
    rolls: LiteMap<GroupIndex, (Time, bool)>,
    planned: Vec<Step<'a>>,
    /// When each step yet to be taken is due, and its place in `planned`.
    pending: BinaryHeap<Reverse<(Time, usize)>>,
    actions: Vec<Action>,
}

pub(super) fn spell_out(
    written: &[Written],
    end: Time,
    topics: &[Topic],
    roster: &mut Roster,
) -> Result<Vec<Action>, Error> {
    let mut schedule = Schedule {
        end,
        topics,
        roster,
        partition_counts: topics.iter().map(|topic| topic.partitions).collect(),
        rates: topics.iter().map(|topic| topic.records_per_kilosecond).collect(),
        rolls: LiteMap::new(),
        planned: Vec::new(),
        pending: BinaryHeap::new(),
        actions: Vec::new(),
    };
    for action in written {
        // A newcomer may be named before it starts. A bad name is reported when its time comes.
        if matches!(action.deed, Deed::Member { change: Change::Start, .. }) {
            schedule.roster.find(action.target, true).ok();
        }
    }
    for place in sort::places(written.len(), &|one, other| written[one].at.cmp(&written[other].at))
    {
        let action = &written[place];
        let at = action.at;
        schedule.catch_up(at)?;
        let verb = schedule.begin(action)?;
        schedule.actions.extend(verb.map(|verb| Action { at, verb }));
        let count = schedule.actions.len() + schedule.pending.len();
        limits::at_most(action.target, count, limits::ACTIONS, "single actions")?;
    }
    schedule.catch_up(end)?;
    Ok(schedule.actions)
}

impl<'a> Schedule<'a> {
    /// Takes the steps that earlier actions planned, up to and including `until`.
    fn catch_up(&mut self, until: Time) -> Result<(), Error> {
        while let Some(&Reverse((at, place))) = self.pending.peek()
            && at <= until
        {
            self.pending.pop();
            let verb = match self.planned[place] {
                Step::Change(change, member) => self.change(change, member),
                Step::Rate(topic, rate) => self.rate(topic, rate),
                Step::Cluster(verb) => Verb::Cluster(verb.clone()),
                Step::Retire(member) => {
                    self.roster.stop(member);
                    Verb::Retire(member)
                }
                Step::Relaunch(roll, member) => {
                    self.roster.reconfigure(member, &roll.config)?;
                    Verb::Start { launch: self.roster.start(member, roll.surge), surge: roll.surge }
                }
            };
            self.actions.push(Action { at, verb });
        }
        Ok(())
    }

    fn plan(&mut self, at: Time, step: Step<'a>) {
        if at <= self.end {
            self.pending.push(Reverse((at, self.planned.len())));
            self.planned.push(step);
        }
    }

    /// Plans an action's later steps, and returns the one that it takes at once.
    fn begin(&mut self, action: &'a Written) -> Result<Option<Verb>, Error> {
        let verb = match action.deed {
            Deed::Member { change, lasts } => {
                let member = self.roster.find(action.target, change == Change::Start)?;
                if let Some(lasts) = lasts {
                    self.plan(action.at + lasts, Step::Change(change.opposite(), member));
                }
                Some(self.change(change, member))
            }
            Deed::Roll(ref roll) => self.roll(action, roll).map(|()| None)?,
            Deed::Grow { topic, partitions } => {
                let item = action.table.require("partitions")?;
                let before = core::mem::replace(&mut self.partition_counts[topic], partitions);
                if partitions <= before {
                    return Err(item.must_be(&format!("above the {before} that the topic has")));
                }
                let total = self.partition_counts.iter().sum::<u32>() as usize;
                limits::at_most(item, total, limits::PARTITIONS, "partitions")?;
                Some(Verb::Grow { topic, partitions })
            }
            Deed::Produce(ref produce) => {
                self.check_partition(action, Some(produce.topic), produce.partition)?;
                Some(Verb::Produce(produce.clone()))
            }
            Deed::Rate { topic, to, lasts } => {
                if let Some(lasts) = lasts {
                    self.plan(action.at + lasts, Step::Rate(topic, self.rates[topic]));
                }
                Some(self.rate(topic, to))
            }
            Deed::Cluster(ClusterDeed { ref verb, ref undo, partition }) => {
                if let Some(Partition { topic, number }) = partition {
                    topics::check_exists(
                        action.target,
                        &self.topics[topic].name,
                        number,
                        self.partition_counts[topic],
                    )?;
                }
                undo.iter()
                    .for_each(|(lasts, verb)| self.plan(action.at + *lasts, Step::Cluster(verb)));
                Some(Verb::Cluster(verb.clone()))
            }
            Deed::Seek(seek) => {
                self.check_partition(action, seek.topic, seek.partition)?;
                let member = self.roster.find(action.target, false)?;
                self.check_has_offsets(action, self.roster.group_of(member))?;
                Some(Verb::Seek(member, seek))
            }
            Deed::Reset(reset) => {
                self.check_partition(action, reset.topic, reset.partition)?;
                let group = self.roster.find_group(action.target.text()?, action.target)?;
                self.check_has_offsets(action, group)?;
                Some(Verb::Reset(group, reset))
            }
        };
        Ok(verb)
    }

    fn check_has_offsets(&self, action: &Written, group: GroupIndex) -> Result<(), Error> {
        if self.roster.is_share(group) {
            return Err(not_simulated(action.target, "moving a share group's offsets"));
        }
        Ok(())
    }

    fn check_partition(
        &self,
        action: &Written,
        topic: Option<TopicIndex>,
        number: Option<u32>,
    ) -> Result<(), Error> {
        let Some((topic, number)) = topic.zip(number) else { return Ok(()) };
        let item = action.table.require("partition")?;
        topics::check_exists(item, &self.topics[topic].name, number, self.partition_counts[topic])
    }

    fn rate(&mut self, topic: TopicIndex, records_per_kilosecond: u64) -> Verb {
        self.rates[topic] = records_per_kilosecond;
        Verb::Rate { topic, records_per_kilosecond }
    }

    fn change(&mut self, change: Change, member: Place) -> Verb {
        match change {
            Change::Start => Verb::Start { launch: self.roster.start(member, false), surge: false },
            Change::Stop => {
                self.roster.stop(member);
                Verb::Stop(member)
            }
            Change::Crash => {
                self.roster.crash(member);
                Verb::Crash(member)
            }
            Change::Begin(fault) => Verb::Begin(fault, member),
            Change::End(fault) => Verb::End(fault, member),
        }
    }

    fn roll(&mut self, action: &Written, roll: &'a Roll) -> Result<(), Error> {
        let target = action.target;
        let group = self.roster.find_group(target.text()?, target)?;
        // Two rolls would each replace the same member, and so add one to the group.
        if let Some(&(until, renames)) = self.rolls.get(&group)
            && action.at < until
            && (renames || roll.new_names)
        {
            return Err(target.error(format!(
                "rolls with `new_names` cannot overlap, and the one before lasts until {}",
                format_duration(until)
            )));
        }

        let mut at = action.at;
        for batch in self.roster.running(group).chunks(roll.batch) {
            if at > self.end {
                break;
            }
            let later = at + roll.down;
            let mut stops = Vec::new();
            let mut starts = Vec::new();
            for &old in batch {
                let new = if roll.new_names { self.roster.successor(old, target)? } else { old };
                let overlap = roll.surge && new == old;
                stops.push(if overlap {
                    Step::Retire(old)
                } else {
                    Step::Change(Change::Stop, old)
                });
                starts.push(Step::Relaunch(roll, new));
            }
            let (first, second) = if roll.surge { (starts, stops) } else { (stops, starts) };
            first.into_iter().for_each(|step| self.plan(at, step));
            second.into_iter().for_each(|step| self.plan(later, step));
            self.rolls.insert(group, (later, roll.new_names));
            at = later + roll.gap;
        }
        Ok(())
    }
}
