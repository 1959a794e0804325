//! Carries out a scenario's actions.

use super::World;
use crate::FULL;
use crate::consumer::{Consumer, Life};
use crate::env::Env;
use crate::log::Flaw;
use crate::partition::{Partition, TopicIndex};
use crate::protocol::ProcessIndex;
use crate::scenario::{MemberIndex, Produce, Source, Verb};
use crate::sort;
use crate::summary::PauseCause;
use crate::trace::{TopicEvent, What};

impl World {
    pub(super) fn act(&mut self, verb: &Verb) {
        if self.cluster.get_mut().is_some_and(|cluster| cluster.act(&mut self.env, verb)) {
            return;
        }
        if let Some(member) = verb.member()
            && let Some(share) = self.shares[self.scenario.members[member].group].get_mut()
        {
            return share.act(&mut self.env, member, verb);
        }
        match *verb {
            Verb::Start { ref launch, surge } => {
                if surge || self.oldest_not_stopping(launch.member).is_none() {
                    self.start(launch);
                }
            }
            Verb::Stop(member) => {
                if let Some(process) = self.oldest_not_stopping(member) {
                    self.consumers[process].ask_to_stop(&mut self.env);
                }
            }
            Verb::Retire(member) => {
                let newest = self.processes[member].last().copied();
                if let Some(old) =
                    self.oldest_not_stopping(member).filter(|&old| Some(old) != newest)
                {
                    self.consumers[old].ask_to_stop(&mut self.env);
                }
            }
            Verb::Crash(member) => self.each_process(member, &Consumer::crash),
            Verb::Begin(fault, member) => {
                self.each_process(member, &|consumer, env| consumer.begin_fault(env, fault));
            }
            Verb::End(fault, member) => {
                self.each_process(member, &|consumer, env| consumer.end_fault(env, fault));
            }
            Verb::Grow { topic, partitions } => self.grow(topic, partitions),
            Verb::Produce(ref produce) => self.produce(produce),
            Verb::Rate { topic, records_per_kilosecond } => {
                self.env
                    .record(What::Topic(topic, TopicEvent::RateChanged { records_per_kilosecond }));
                self.env.logs.set_rate(topic, records_per_kilosecond, self.env.now);
            }
            Verb::Seek(member, seek) => {
                self.each_process(member, &|consumer, env| consumer.ask_to_seek(env, seek));
            }
            Verb::Reset(group, reset) => self.reset_offsets(group, reset),
            Verb::Cluster(_) => {}
        }
    }

    fn oldest_not_stopping(&self, member: MemberIndex) -> Option<ProcessIndex> {
        let mut processes = self.processes[member].iter().copied();
        processes.find(|&process| self.consumers[process].life == Life::Running)
    }

    fn each_process(&mut self, member: MemberIndex, action: &dyn Fn(&mut Consumer, &mut Env)) {
        for &process in &self.processes[member] {
            if self.consumers[process].is_running() {
                self.env.tracer.cause = None;
                action(&mut self.consumers[process], &mut self.env);
            }
        }
    }

    fn grow(&mut self, topic: TopicIndex, partitions: u32) {
        self.env.logs.grow(topic, partitions, self.env.now);
        self.open_new_partitions(topic);
    }

    pub(super) fn open_new_partitions(&mut self, topic: TopicIndex) {
        let partitions = self.env.logs.partition_counts()[topic];
        self.env.record(What::Topic(topic, TopicEvent::Grown { partitions }));
        self.each_share(&mut |share, env| share.notice_growth(env, topic));
        let subscribes = |consumer: &&Consumer| matches!(&consumer.launch.app.source, Source::Subscribe(topics) if topics.contains(&topic));
        let groups = self.consumers.iter().filter(subscribes).map(|each| each.group).collect();
        for group in sort::distinct(groups) {
            for partition in self.env.logs.partitions(topic) {
                self.env.lanes(group).open(partition, PauseCause::Undiscovered);
            }
        }
    }

    fn produce(&mut self, produce @ &Produce { topic, fails, .. }: &Produce) {
        let shares = produce.shares(self.env.logs.partition_counts()[topic]);
        let records = shares.iter().map(|share| share.1).sum();
        self.env.record(What::Topic(topic, TopicEvent::Produced { records }));
        for (number, records, listed) in shares {
            let (partition, now) = (Partition { topic, number }, self.env.now);
            if FULL && listed.is_some() {
                self.listed.push((partition, self.env.logs.end(partition, now)));
            }
            self.env.logs.append(partition, records, Flaw { fails, retries: 0 }, now);
        }
    }
}
