//! The sticky rule when subscriptions differ (`GeneralAssignmentBuilder`).
//!
//! Members keep what they may, free partitions go to the least loaded, and then partitions move
//! until no owner holds two more than someone who could take one.

use alloc::collections::BinaryHeap;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::{Claims, Owners};
use crate::assignor::{
    Member, Subscriber, for_each_partition, partitions_of, subscribers_by_topic,
};
use crate::partition::{Partition, TopicIndex};
use crate::sort;

pub(super) fn share_out(
    partition_counts: &[u32],
    members: &[Subscriber],
    claims: &Claims,
) -> Owners {
    let subscribers = subscribers_by_topic(partition_counts.len(), members.iter());
    let mut topics: Vec<TopicIndex> =
        (0..subscribers.len()).filter(|&topic| !subscribers[topic].is_empty()).collect();
    sort::by_key(&mut topics, |&topic| (subscribers[topic].len(), topic));
    let all: Vec<Partition> =
        topics.iter().flat_map(|&topic| partitions_of(topic, partition_counts[topic])).collect();

    let mut loads = Loads::new(subscribers, members.len());
    let mut owners: Owners = for_each_partition(partition_counts);
    let mut free = Vec::new();
    let mut someone_unsubscribed = false;
    for &partition in &all {
        let winner = claims.on(partition).winner;
        owners[partition] = winner.filter(|&member| loads.subscribes(member, partition.topic));
        if let Some(member) = owners[partition] {
            loads.add(member, 1);
        } else {
            someone_unsubscribed |= winner.is_some();
            free.push(partition);
        }
    }
    for &partition in &free {
        let member = loads.lightest(partition.topic);
        owners[partition] = Some(member);
        loads.add(member, 1);
    }

    let mut balancer = Balancer {
        claims,
        homes: owners.clone(),
        owners,
        loads,
        sent_away: vec![Vec::new(); members.len()],
        returns_left: all.len(),
    };
    // Moving a partition that was free revokes nothing, so that is tried first.
    if !someone_unsubscribed {
        balancer.balance(&free);
    }
    balancer.balance(&all);
    balancer.owners
}

struct Balancer<'a> {
    claims: &'a Claims,
    /// The owners before balancing.
    homes: Owners,
    owners: Owners,
    loads: Loads,
    /// For each member, the partitions that are away from it, their home.
    sent_away: Vec<Vec<Partition>>,
    /// A return need not improve the balance, so without a limit it could be undone for ever.
    returns_left: usize,
}

impl Balancer<'_> {
    fn balance(&mut self, partitions: &[Partition]) {
        let mut moved = true;
        while moved {
            moved = false;
            for &partition in partitions {
                if let Some(taker) = self.taker(partition) {
                    let partition = self.return_instead(partition, taker).unwrap_or(partition);
                    self.hand_over(partition, taker);
                    moved = true;
                }
            }
        }
    }

    /// Someone who holds at least two fewer than the owner: for choice, one who had it before.
    fn taker(&mut self, partition: Partition) -> Option<Member> {
        let owner = self.owners[partition]?;
        let lightest = self.loads.lightest(partition.topic);
        let straggler = self.claims.on(partition).straggler;
        straggler
            .filter(|&member| self.loads.subscribes(member, partition.topic))
            .into_iter()
            .chain([lightest])
            .find(|&member| self.loads.held[member] + 1 < self.loads.held[owner])
    }

    /// Two members never trade partitions of one topic: the taker gets its own back instead.
    fn return_instead(&mut self, partition: Partition, taker: Member) -> Option<Partition> {
        let traded = |other: &Partition| {
            other.topic == partition.topic && self.owners[*other] == self.homes[partition]
        };
        let returned = self.sent_away[taker].iter().copied().filter(traded).min()?;
        self.returns_left = self.returns_left.checked_sub(1)?;
        Some(returned)
    }

    fn hand_over(&mut self, partition: Partition, taker: Member) {
        let giver = self.owners[partition].replace(taker);
        let (Some(giver), Some(home)) = (giver, self.homes[partition]) else { return };
        self.loads.add(giver, -1);
        self.loads.add(taker, 1);
        if giver == home {
            self.sent_away[home].push(partition);
        } else if taker == home {
            self.sent_away[home].retain(|&other| other != partition);
        }
    }
}

/// How many partitions each member holds.
struct Loads {
    held: Vec<i32>,
    subscribers: Vec<Vec<Member>>,
    /// The topic last asked about. Partitions come topic by topic, so one queue is enough.
    queued_topic: Option<TopicIndex>,
    /// That topic's subscribers, lightest first. Outdated entries are dropped as they surface.
    queue: BinaryHeap<Reverse<(i32, Member)>>,
}

impl Loads {
    fn new(subscribers: Vec<Vec<Member>>, members: usize) -> Self {
        Self { held: vec![0; members], subscribers, queued_topic: None, queue: BinaryHeap::new() }
    }

    fn subscribes(&self, member: Member, topic: TopicIndex) -> bool {
        self.subscribers[topic].binary_search(&member).is_ok()
    }

    fn add(&mut self, member: Member, change: i32) {
        self.held[member] += change;
        if self.queued_topic.is_some_and(|topic| self.subscribes(member, topic)) {
            self.queue.push(Reverse((self.held[member], member)));
        }
    }

    /// The subscriber of `topic` who holds least, the first by member id among equals.
    fn lightest(&mut self, topic: TopicIndex) -> Member {
        if self.queued_topic.replace(topic) != Some(topic) {
            let entry = |&member: &Member| Reverse((self.held[member], member));
            self.queue = self.subscribers[topic].iter().map(entry).collect();
        }
        loop {
            let &Reverse((held, member)) = self.queue.peek().expect("the topic has a subscriber");
            if held == self.held[member] {
                return member;
            }
            self.queue.pop();
        }
    }
}
