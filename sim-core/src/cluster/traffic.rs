//! Records that come from no modelled producer: a topic's `rate`, `produce` actions, and what
//! consumers' applications write. They land on a partition's leader, or wait until it has one.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::vec::Vec;

use super::Actors;
use super::context::{Alarm, Cx};
use crate::log::{Chunk, Content, Feed, Flaw};
use crate::partition::{Partition, TopicIndex};
use crate::scenario::cluster::{Admin, Node};
use crate::scenario::{Produce, Skew, Topic, Verb};
use crate::time::Time;
use crate::trace::{TopicEvent, What};

#[derive(Clone, Debug)]
pub(super) struct Traffic {
    flows: Vec<Flow>,
    waiting: BTreeMap<Partition, Vec<Chunk>>,
    /// Whether anything has been added since they were last tried.
    fresh: bool,
}

#[derive(Clone, Debug)]
struct Flow {
    feed: Feed,
    skew: Option<Skew>,
    /// Everything up to this instant has been dealt.
    dealt_at: Time,
}

impl Traffic {
    pub fn new(topics: &[Topic]) -> Self {
        let flow = |topic: &Topic| Flow {
            feed: Feed::new(
                topic.records_per_kilosecond,
                topic.skew.as_ref(),
                topic.partitions,
                Time::ZERO,
            ),
            skew: topic.skew.clone(),
            dealt_at: Time::ZERO,
        };
        Self { flows: topics.iter().map(flow).collect(), waiting: BTreeMap::new(), fresh: false }
    }

    pub fn weight(&self) -> usize {
        self.waiting.values().map(|chunks| Chunk::weigh(chunks)).sum()
    }

    fn add(&mut self, cx: &Cx, partition: Partition, count: u64, content: Content, flaw: Flaw) {
        let (bytes, at) =
            (count.saturating_mul(cx.setup.topics[partition.topic].record_bytes), cx.now());
        let chunk = Chunk { count, bytes, since: at, at, content, flaw, ..Chunk::default() };
        if count > 0 {
            let waiting = self.waiting.entry(partition).or_default();
            if !waiting.last_mut().is_some_and(|last| last.absorb(&chunk)) {
                waiting.push(chunk);
            }
            self.fresh = true;
        }
    }

    pub fn tick(&mut self, cx: &mut Cx, topic: TopicIndex) {
        let Flow { feed, dealt_at, .. } = &mut self.flows[topic];
        let (feed, since) = (*feed, core::mem::replace(dealt_at, cx.now()));
        let (before, after) = (feed.dealt(since), feed.dealt(cx.now()));
        for number in feed.reached(since, cx.now()) {
            let count = after.to(number) - before.to(number);
            self.add(cx, Partition { topic, number }, count, Content::Anonymous, Flaw::default());
        }
        match feed.next_landing(cx.now()) {
            Some(at) => cx.set(Alarm::Traffic(topic), at),
            None => cx.clear(Alarm::Traffic(topic)),
        }
    }

    /// Changes a topic's rate or its number of partitions.
    pub fn restart(
        &mut self,
        cx: &mut Cx,
        topic: TopicIndex,
        rate: Option<u64>,
        partitions: Option<u32>,
    ) {
        self.tick(cx, topic);
        let Flow { feed, skew, .. } = &mut self.flows[topic];
        *feed = Feed::new(
            rate.unwrap_or(feed.rate()),
            skew.as_ref(),
            partitions.unwrap_or(feed.partitions),
            cx.now(),
        );
        self.tick(cx, topic);
    }

    fn produce(&mut self, cx: &mut Cx, produce: &Produce) {
        let shares = produce.shares(self.flows[produce.topic].feed.partitions);
        let records = shares.iter().map(|share| share.1).sum();
        cx.env.record(What::Topic(produce.topic, TopicEvent::Produced { records }));
        for (number, count, record) in shares {
            let content = record.map_or(Content::Anonymous, |it| Content::Keyed {
                record: Rc::new(it.clone()),
                listed: true,
            });
            let flaw = Flaw { fails: produce.fails, retries: 0 };
            self.add(cx, Partition { topic: produce.topic, number }, count, content, flaw);
        }
    }
}

impl Actors {
    pub(super) fn act_on_topic(&mut self, cx: &mut Cx, verb: &Verb) {
        match *verb {
            Verb::Grow { topic, partitions } => self.ask(cx, Admin::Grow { topic, partitions }),
            Verb::Produce(ref produce) => self.traffic.produce(cx, produce),
            Verb::Rate { topic, records_per_kilosecond } => {
                cx.env
                    .record(What::Topic(topic, TopicEvent::RateChanged { records_per_kilosecond }));
                self.traffic.restart(cx, topic, Some(records_per_kilosecond), None);
            }
            _ => {}
        }
    }

    pub(super) fn land_waiting_records(&mut self, cx: &mut Cx) {
        for (partition, count, flaw) in cx.env.logs.take_outbox() {
            self.traffic.add(cx, partition, count, Content::Anonymous, flaw);
        }
        if !core::mem::take(&mut self.traffic.fresh) && !cx.commons.stirred {
            return;
        }
        let mut woken = Vec::new();
        cx.spend_steps(self.traffic.waiting.len());
        for (partition, chunks) in core::mem::take(&mut self.traffic.waiting) {
            let leader =
                cx.commons.committed.image.partitions.get(partition).and_then(|state| state.leader);
            let serves =
                |&leader: &usize| cx.commons.links.of(Node::Broker(leader)).serves_clients();
            match leader.filter(serves).filter(|&leader| self.brokers[leader].leads(partition)) {
                Some(leader) => {
                    self.brokers[leader].append(cx, partition, chunks);
                    woken.push(leader);
                }
                None => drop(self.traffic.waiting.insert(partition, chunks)),
            }
        }
        crate::sort::distinct(woken)
            .into_iter()
            .for_each(|leader| self.brokers[leader].carry_on(cx));
    }
}
