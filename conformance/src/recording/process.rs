//! Follows the lines of one consumer process.

use std::collections::BTreeSet;
use std::rc::Rc;

use partiscope_sim::partition::Partition;
use partiscope_sim::protocol::{
    Api, Body, ErrorCode, Exception, Header, Message, NO_GENERATION, Response,
};
use partiscope_sim::scenario::{Fault, GroupIndex, GroupProtocol, Launch};
use partiscope_sim::summary::PauseCause;
use partiscope_sim::trace::{Callback, MemberEvent, What};

use super::line::Line;
use super::replay::Replay;

const ANSWERED: [Api; 6] = [
    Api::JoinGroup,
    Api::SyncGroup,
    Api::Heartbeat,
    Api::LeaveGroup,
    Api::ConsumerGroupHeartbeat,
    Api::OffsetCommit,
];

pub(super) struct Process<'a> {
    pub label: &'a str,
    pub launch: &'a Launch,
    pub group: GroupIndex,
    pub running: bool,
    pub owned: BTreeSet<Partition>,
    /// The records that its workers have not finished.
    pub pool: BTreeSet<(Partition, u64)>,
    faults: u32,
    /// Whether it is going away, as opposed to giving way in a rebalance.
    leaving: bool,
}

impl<'a> Replay<'a> {
    pub(super) fn follow_process(&mut self, line: &Line<'a>) -> Option<()> {
        if line.verb == "start" {
            return self.start(line.actor);
        }
        let index = self.find_process(line.actor)?;
        match line.verb {
            "stop" => self.record_member(index, MemberEvent::AskedToStop),
            "closing" => self.processes[index].leaving = true,
            "crash" | "exit" | "unsubscribed" => {
                if line.verb == "crash" {
                    self.record_member(index, MemberEvent::Crashed);
                }
                self.abandon(index);
                self.processes[index].running &= line.verb == "unsubscribed";
            }
            "begin" | "end" => self.change_fault(index, line)?,
            "overdue" => {
                self.record_member(index, MemberEvent::MissedPollDeadline);
                let owned: Vec<_> = self.processes[index].owned.iter().copied().collect();
                self.release(index, &owned, true);
                // Only a classic member tells the coordinator why it leaves.
                let Process { launch, group, .. } = self.processes[index];
                let is_classic =
                    launch.protocol() == GroupProtocol::Classic && launch.app.share.is_none();
                self.meters[group].evictions +=
                    u64::from(!is_classic && launch.instance_id.is_none());
            }
            "takes" => self.grant(index, &self.partitions(&line.words)?),
            "assigned" | "revoked" | "lost" => self.call_back(index, line)?,
            "shares" => {
                let partitions = self.partitions(&line.words)?;
                let before = std::mem::take(&mut self.processes[index].owned).into_iter();
                let gone: Vec<_> = before.filter(|old| !partitions.contains(old)).collect();
                self.release(index, &gone, false);
                self.grant(index, &partitions);
            }
            "delivered" | "verdict" => self.follow_share(index, line)?,
            "error" => self.meet_error(index, line)?,
            "fatal" if line.word(0)? == Exception::NoOffsetForPartition.name() => {
                self.meet_error(index, line)?;
            }
            "fatal" | "leads" | "committed" | "commit-withheld" | "sought" => {}
            _ => self.handle_record(index, line)?,
        }
        Some(())
    }

    fn start(&mut self, label: &'a str) -> Option<()> {
        let scenario = self.scenario;
        let (group, name) = label.split('#').next()?.split_once('/')?;
        let group = scenario.groups.iter().position(|known| known.name == group)?;
        let mut members = scenario.members.iter();
        let member = members.position(|known| known.group == group && known.name == name)?;
        let earlier = self.processes.iter().filter(|old| old.launch.member == member).count();
        let launch = scenario.launches().filter(|launch| launch.member == member).nth(earlier)?;
        let (index, owned) = (self.processes.len(), BTreeSet::new());
        let (running, pool, faults, leaving) = (true, BTreeSet::new(), 0, false);
        self.processes.push(Process {
            label,
            launch,
            group,
            running,
            owned,
            pool,
            faults,
            leaving,
        });
        self.record_member(index, MemberEvent::Started);
        self.open_lanes(index, PauseCause::Rebalance);
        Some(())
    }

    fn change_fault(&mut self, index: usize, line: &Line) -> Option<()> {
        let fault = match line.word(0)? {
            "stall" => Fault::Stall,
            "freeze" => Fault::Freeze,
            "isolate" => Fault::Isolate,
            _ => return None,
        };
        let faults = self.processes[index].faults;
        let (faults, event) = match line.verb {
            "begin" => (faults + 1, MemberEvent::FaultBegan(fault)),
            _ => (faults.checked_sub(1)?, MemberEvent::FaultEnded(fault)),
        };
        self.processes[index].faults = faults;
        self.record_member(index, event);
        for partition in self.processes[index].owned.clone() {
            self.lanes(self.processes[index].group).set_stuck(partition, index, faults > 0);
        }
        Some(())
    }

    /// A recording has the start of a revoked or lost callback, and the end of an assigned one.
    fn call_back(&mut self, index: usize, line: &Line) -> Option<()> {
        let event = if line.verb == "assigned" {
            let partitions = self.partitions(line.words.get(1..)?)?;
            self.grant(index, &partitions);
            MemberEvent::CallbackEnded { callback: Callback::Assigned, partitions }
        } else {
            let partitions = self.partitions(&line.words)?;
            self.release(index, &partitions, self.processes[index].leaving);
            self.processes[index].owned.retain(|owned| !partitions.contains(owned));
            let callback = if line.verb == "lost" { Callback::Lost } else { Callback::Revoked };
            MemberEvent::CallbackBegan { callback, partitions, generation: NO_GENERATION }
        };
        self.record_member(index, event);
        Some(())
    }

    fn meet_error(&mut self, index: usize, line: &Line) -> Option<()> {
        let (name, Process { launch, group, .. }) = (line.word(0)?, &self.processes[index]);
        let (member, group) = (launch.member, *group);
        let (name, what) = match Exception::ALL.into_iter().find(|known| known.name() == name) {
            Some(raised) => (raised.name(), What::Member(member, MemberEvent::Raised(raised))),
            None => {
                let error = ErrorCode::ALL.into_iter().find(|known| known.name() == name)?;
                let api = ANSWERED.into_iter().find(|api| Some(api.name()) == line.word(1))?;
                let header = Header {
                    process: index,
                    member,
                    correlation: 0,
                    member_id: None,
                    generation: NO_GENERATION,
                    routine: false,
                };
                let message = Message { header, body: Body::Response(Response::Error(api, error)) };
                (error.name(), What::Message { message, arrives: line.at })
            }
        };
        *self.meters[group].errors.entry(name).or_default() += line.count;
        self.record(what);
        Some(())
    }

    fn handle_record(&mut self, index: usize, line: &Line) -> Option<()> {
        let (partition, first) = (self.partition(line.word(0)?)?, u64::from(line.number(1)?));
        let (group, offsets) = (self.processes[index].group, first..first + line.count);
        let (meter, pool) = (&mut self.meters[group], &mut self.processes[index].pool);
        if line.verb == "queued" {
            pool.extend(offsets.map(|offset| (partition, offset)));
            return Some(());
        }
        pool.retain(|(held, offset)| *held != partition || !offsets.contains(offset));
        let tally = match line.verb {
            "processed" if self.scenario.groups[group].share => {
                offsets.for_each(|offset| meter.process_shared(partition, offset));
                return Some(());
            }
            "processed" => {
                meter.ledger.process(partition, offsets.clone());
                self.pass(group, partition, offsets.end);
                return Some(());
            }
            "threw" => &mut meter.failures.thrown,
            "resubscribed" => &mut meter.failures.resubscribed,
            "dropped" => &mut meter.failures.dropped,
            "resent" => &mut meter.failures.resent,
            "parked" => &mut meter.failures.parked,
            "dead-lettered" => &mut meter.failures.dead_lettered,
            _ => return None,
        };
        *tally += 1;
        if ["resent", "parked", "dead-lettered"].contains(&line.verb) {
            meter.ledger.cover(partition, offsets);
        }
        self.processes[index].leaving |= line.verb == "resubscribed";
        Some(())
    }

    fn grant(&mut self, index: usize, partitions: &[Partition]) {
        let process = &mut self.processes[index];
        process.owned.extend(partitions);
        process.leaving = false;
        let (group, member, stuck) = (process.group, process.launch.member, process.faults > 0);
        for &partition in partitions {
            let mut lanes = self.lanes(group);
            lanes.grant(partition, index, member);
            lanes.set_stuck(partition, index, stuck);
        }
    }

    fn release(&mut self, index: usize, partitions: &[Partition], leaving: bool) {
        let Process { launch, group, .. } = self.processes[index];
        let reserved_for = (leaving && launch.instance_id.is_some()).then_some(launch.member);
        for &partition in partitions {
            self.lanes(group).release(partition, index, reserved_for);
        }
    }

    fn abandon(&mut self, index: usize) {
        for partition in std::mem::take(&mut self.processes[index].owned) {
            self.lanes(self.processes[index].group).set_dead(partition, index);
        }
    }

    fn record_member(&mut self, index: usize, event: MemberEvent) {
        self.record(What::Member(self.processes[index].launch.member, event));
    }

    fn partitions(&self, names: &[&str]) -> Option<Rc<[Partition]>> {
        names.iter().map(|name| self.partition(name)).collect()
    }
}
