//! The client-side assignors, which the group's leader runs (`ConsumerPartitionAssignor`).

mod range;
mod round_robin;
mod sticky;

use alloc::vec;
use alloc::vec::Vec;

use crate::partition::{Partition, TopicIndex};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Assignor {
    Range,
    #[serde(rename = "roundrobin")]
    RoundRobin,
    Sticky,
    CooperativeSticky,
}

/// What the leader knows of one member.
#[derive(Clone, Copy, Debug)]
pub struct Subscriber<'a> {
    pub instance_id: Option<&'a str>,
    /// Sorted.
    pub topics: &'a [TopicIndex],
    /// Sorted. What the member owns or, for [`Assignor::Sticky`], remembers owning.
    pub owned: &'a [Partition],
    /// The generation in which it got `owned`, or -1.
    pub generation: i32,
}

impl Assignor {
    pub const ALL: [Self; 4] =
        [Self::Range, Self::RoundRobin, Self::Sticky, Self::CooperativeSticky];

    /// The name that travels in JoinGroup.
    pub fn name(self) -> &'static str {
        match self {
            Self::Range => "range",
            Self::RoundRobin => "roundrobin",
            Self::Sticky => "sticky",
            Self::CooperativeSticky => "cooperative-sticky",
        }
    }

    /// Gives each of `members`, who come in member-id order, its sorted partitions.
    ///
    /// `partition_counts` has an entry for every topic, subscribed or not.
    pub fn assign(self, partition_counts: &[u32], members: &[Subscriber]) -> Vec<Vec<Partition>> {
        match self {
            Self::Range => range::assign(partition_counts, members),
            Self::RoundRobin => round_robin::assign(partition_counts, members),
            Self::Sticky => sticky::assign(partition_counts, members),
            Self::CooperativeSticky => sticky::assign_cooperatively(partition_counts, members),
        }
    }
}

/// A place in the list of members.
type Member = usize;

/// Static members by instance id, then dynamic ones by member id (`MemberInfo`).
fn static_first(members: &[Subscriber]) -> Vec<Member> {
    let mut order: Vec<Member> = (0..members.len()).collect();
    order.sort_unstable_by_key(|&member| {
        let instance_id = members[member].instance_id;
        (instance_id.is_none(), instance_id, member)
    });
    order
}

/// For each topic, the places in `members` of those who subscribe to it, in rising order.
fn subscribers_by_topic<'a>(
    topics: usize,
    members: impl Iterator<Item = &'a Subscriber<'a>>,
) -> Vec<Vec<usize>> {
    let mut subscribers = vec![Vec::new(); topics];
    for (place, member) in members.enumerate() {
        for &topic in member.topics {
            subscribers[topic].push(place);
        }
    }
    subscribers
}

fn partitions_of(topic: TopicIndex, count: u32) -> impl Iterator<Item = Partition> {
    (0..count).map(move |number| Partition { topic, number })
}
