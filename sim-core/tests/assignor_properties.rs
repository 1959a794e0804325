//! What must hold of every assignment, over seeded groups whose members come, go and fall behind.

use std::collections::BTreeSet;

use partiscope_sim::assignor::{Assignor, Subscriber};
use partiscope_sim::partition::{Partition, TopicIndex};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

type Assignment = Vec<Vec<Partition>>;

#[derive(Clone, Debug)]
struct Member {
    topics: Vec<TopicIndex>,
    owned: Vec<Partition>,
    generation: i32,
}

#[derive(Clone, Debug)]
struct Group {
    partition_counts: Vec<u32>,
    members: Vec<Member>,
}

impl Group {
    fn assign(&self, assignor: Assignor) -> Assignment {
        let subscribers: Vec<_> = (self.members.iter())
            .map(|Member { topics, owned, generation }| Subscriber {
                instance_id: None,
                topics,
                owned,
                generation: *generation,
            })
            .collect();
        assignor.assign(&self.partition_counts, &subscribers)
    }

    fn after(&self, assignment: &Assignment) -> Self {
        let latest = self.members.iter().map(|member| member.generation).max().unwrap_or(0);
        let mut next = self.clone();
        for (member, owned) in next.members.iter_mut().zip(assignment) {
            member.owned.clone_from(owned);
            member.generation = latest + 1;
        }
        next
    }

    fn subscribes_alike(&self) -> bool {
        self.members.iter().all(|member| member.topics == self.members[0].topics)
    }

    fn has_rival_claims(&self) -> bool {
        let claims: Vec<_> = self.members.iter().flat_map(|member| &member.owned).collect();
        claims.iter().collect::<BTreeSet<_>>().len() < claims.len()
    }

    /// Every subscribed partition is given exactly once, to a subscriber, in order.
    fn is_covered_by(&self, assignment: &Assignment) -> bool {
        let topics: BTreeSet<_> = self.members.iter().flat_map(|member| &member.topics).collect();
        let wanted = topics.into_iter().flat_map(|&topic| {
            (0..self.partition_counts[topic]).map(move |number| Partition { topic, number })
        });
        let mut given = assignment.concat();
        given.sort();
        given.into_iter().eq(wanted)
            && self.members.iter().zip(assignment).all(|(member, given)| {
                given.is_sorted() && given.iter().all(|p| member.topics.contains(&p.topic))
            })
    }

    /// Nobody holds two more than someone who could take one of them.
    fn is_balanced_by(&self, assignment: &Assignment) -> bool {
        self.members.iter().zip(assignment).all(|(taker, held)| {
            let mut richer = assignment.iter().filter(|other| other.len() > held.len() + 1);
            richer.all(|other| other.iter().all(|p| !taker.topics.contains(&p.topic)))
        })
    }
}

/// Each group as its leader finds it, through a history of changes.
fn groups() -> impl Iterator<Item = Group> {
    (0..300).flat_map(history)
}

fn history(seed: u64) -> Vec<Group> {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let topics = random.random_range(1..=4);
    let alike = random.random_bool(0.5);
    let partition_counts = (0..topics).map(|_| random.random_range(1..=12)).collect();
    let mut group = Group { partition_counts, members: Vec::new() };
    let mut away: Vec<Member> = Vec::new();
    let mut history = Vec::new();
    for _ in 0..20 {
        let place = random.random_range(0..=group.members.len() as u32) as usize;
        match random.random_range(0..6) {
            0 if place < group.members.len() => away.push(group.members.remove(place)),
            1 if !away.is_empty() => group.members.insert(place, away.remove(0)),
            2 => group.partition_counts[random.random_range(0..topics) as usize] += 2,
            _ => {
                let certain = random.random_range(0..topics);
                let chosen = (0..topics).filter(|&t| alike || t == certain || random.random());
                let topics = chosen.map(|topic| topic as usize).collect();
                group.members.insert(place, Member { topics, owned: Vec::new(), generation: -1 });
            }
        }
        history.push(group.clone());
        group = group.after(&group.assign(Assignor::Sticky));
    }
    history
}

#[test]
fn the_groups_include_every_kind() {
    let kinds: BTreeSet<_> =
        groups().map(|group| (group.subscribes_alike(), group.has_rival_claims())).collect();
    assert_eq!(kinds.len(), 4);
}

#[test]
fn eager_assignors_give_every_partition_one_owner() {
    for group in groups() {
        for assignor in [Assignor::Range, Assignor::RoundRobin, Assignor::Sticky] {
            assert!(group.is_covered_by(&group.assign(assignor)), "{assignor:?} {group:?}");
        }
    }
}

#[test]
fn range_balances_each_topic() {
    for group in groups() {
        let assignment = group.assign(Assignor::Range);
        for topic in 0..group.partition_counts.len() {
            let of_topic = |given: &Vec<Partition>| {
                given.iter().copied().filter(|partition| partition.topic == topic).collect()
            };
            let assignment = assignment.iter().map(of_topic).collect();
            assert!(group.is_balanced_by(&assignment), "{group:?}");
        }
    }
}

#[test]
fn round_robin_balances_identical_subscriptions() {
    for group in groups().filter(Group::subscribes_alike) {
        assert!(group.is_balanced_by(&group.assign(Assignor::RoundRobin)), "{group:?}");
    }
}

#[test]
fn sticky_balances_and_then_moves_nothing() {
    for group in groups() {
        let assignment = group.assign(Assignor::Sticky);
        assert!(group.is_balanced_by(&assignment), "{group:?}");
        assert_eq!(group.after(&assignment).assign(Assignor::Sticky), assignment, "{group:?}");
    }
}

#[test]
fn sticky_moves_no_more_than_balance_needs() {
    for group in groups().filter(|group| group.subscribes_alike() && !group.has_rival_claims()) {
        let assignment = group.assign(Assignor::Sticky);
        let (total, members) = (assignment.concat().len(), group.members.len().max(1));
        let share = total / members;
        let owned = group.members.iter().map(|member| member.owned.len());
        let keepable = owned.clone().map(|count| count.min(share)).sum::<usize>()
            + owned.filter(|&count| count > share).count().min(total % members);
        let kept = (group.members.iter().zip(&assignment))
            .map(|(member, given)| given.iter().filter(|p| member.owned.contains(p)).count());
        assert_eq!(kept.sum::<usize>(), keepable, "{group:?}");
    }
}

#[test]
fn cooperative_never_hands_over_a_partition_that_someone_still_claims() {
    for group in groups() {
        let assignment = group.assign(Assignor::CooperativeSticky);
        let claimed: BTreeSet<_> = group.members.iter().flat_map(|member| &member.owned).collect();
        for (member, given) in group.members.iter().zip(&assignment) {
            let mut gained = given.iter().filter(|partition| !member.owned.contains(partition));
            assert!(gained.all(|partition| !claimed.contains(partition)), "{group:?}");
        }
    }
}

/// How many cooperative rebalances pass before every partition has an owner.
fn cooperative_rounds(mut group: Group) -> usize {
    for round in 1..10 {
        let assignment = group.assign(Assignor::CooperativeSticky);
        if group.is_covered_by(&assignment) {
            assert!(group.is_balanced_by(&assignment), "{group:?}");
            return round;
        }
        group = group.after(&assignment);
    }
    panic!("never finishes: {group:?}");
}

#[test]
fn cooperative_finishes_in_the_second_round_when_subscriptions_are_identical() {
    let rounds: BTreeSet<_> =
        groups().filter(Group::subscribes_alike).map(cooperative_rounds).collect();
    assert_eq!(rounds, [1, 2].into());
}

/// As in Kafka, the second round deals the revoked partitions afresh, and may then move others.
#[test]
fn cooperative_can_need_a_third_round_when_subscriptions_differ() {
    let rounds: BTreeSet<_> = groups().map(cooperative_rounds).collect();
    assert_eq!(rounds, [1, 2, 3].into());
}
