//! The assignors that a classic group's leader runs (`ConsumerPartitionAssignor`), and those that
//! the coordinator runs under KIP-848 (`ConsumerGroupPartitionAssignor`).

mod range;
mod round_robin;
mod sticky;
mod uniform;

use alloc::vec;
use alloc::vec::Vec;

use crate::partition::{Partition, PerPartition, TopicIndex};
use crate::sort;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Assignor {
    Range,
    #[serde(rename = "roundrobin")]
    RoundRobin,
    Sticky,
    CooperativeSticky,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ServerAssignor {
    Uniform,
    Range,
}

/// What an assignor knows of one member.
#[derive(Clone, Copy, Debug)]
pub struct Subscriber<'a> {
    pub instance_id: Option<&'a str>,
    /// Sorted.
    pub topics: &'a [TopicIndex],
    /// Sorted. What the member owns or, for [`Assignor::Sticky`], remembers owning.
    /// For a [`ServerAssignor`], its last target, which overlaps with no other.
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

impl ServerAssignor {
    pub const ALL: [Self; 2] = [Self::Uniform, Self::Range];

    pub fn name(self) -> &'static str {
        match self {
            Self::Uniform => "uniform",
            Self::Range => "range",
        }
    }

    /// As [`Assignor::assign`].
    pub fn assign(self, partition_counts: &[u32], members: &[Subscriber]) -> Vec<Vec<Partition>> {
        match self {
            Self::Uniform => uniform::assign(partition_counts, members),
            Self::Range => range::assign(partition_counts, members),
        }
    }
}

/// A place in the list of members.
type Member = usize;

/// Who is to have each partition.
type Owners = PerPartition<Option<Member>>;

/// Static members by instance id, then dynamic ones by member id (`MemberInfo`).
fn static_first(members: &[Subscriber]) -> Vec<Member> {
    let mut order: Vec<Member> = (0..members.len()).collect();
    sort::by_key(&mut order, |&member| {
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

fn subscribe_alike(members: &[Subscriber]) -> bool {
    members.windows(2).all(|pair| pair[0].topics == pair[1].topics)
}

fn by_member(
    owners: &Owners,
    members: usize,
    grant: impl Fn(Partition, Member) -> bool,
) -> Vec<Vec<Partition>> {
    let mut assignment = vec![Vec::new(); members];
    for (partition, &owner) in owners.iter() {
        if let Some(member) = owner.filter(|&member| grant(partition, member)) {
            assignment[member].push(partition);
        }
    }
    assignment
}

fn for_each_partition<T: Default>(partition_counts: &[u32]) -> PerPartition<T> {
    let mut values = PerPartition::new(partition_counts.len());
    for (topic, &count) in partition_counts.iter().enumerate() {
        values.grow(topic, count, T::default);
    }
    values
}
