//! Subscriptions differ (`UniformHeterogeneousAssignmentBuilder`). Free partitions go to the least
//! loaded subscribers, and then each topic in turn moves partitions from the most loaded to them.

use alloc::vec;
use alloc::vec::Vec;

use crate::assignor::{Member, Owners, Subscriber, partitions_of, subscribers_by_topic};
use crate::partition::TopicIndex;
use crate::sort;

/// Kafka stops here, balanced or not.
const MAX_PASSES: usize = 16;

pub(super) fn even_out(partition_counts: &[u32], owners: &mut Owners, members: &[Subscriber]) {
    let subscribers = subscribers_by_topic(partition_counts.len(), members.iter());
    let mut loads = vec![0; members.len()];
    owners.iter().filter_map(|(_, owner)| *owner).for_each(|owner| loads[owner] += 1);

    // First the topics with most partitions for each subscriber, then those with fewest subscribers.
    let mut topics: Vec<TopicIndex> = Vec::new();
    for topic in (0..subscribers.len()).filter(|&topic| !subscribers[topic].is_empty()) {
        let size =
            |topic: usize| (u64::from(partition_counts[topic]), subscribers[topic].len() as u64);
        let (count, readers) = size(topic);
        let place = topics.partition_point(|&other| {
            let (other_count, other_readers) = size(other);
            (count * other_readers, other_readers) <= (other_count * readers, readers)
        });
        topics.insert(place, topic);
    }

    for &topic in &topics {
        let mut ranking = Ranking::new(&subscribers[topic], &loads);
        for partition in partitions_of(topic, partition_counts[topic]) {
            if owners[partition].is_none() {
                let taker = ranking.next_taker(&loads);
                owners[partition] = Some(taker);
                loads[taker] += 1;
            }
        }
    }

    let mut last_changed = None;
    for &topic in topics.iter().cycle().take(topics.len() * MAX_PASSES) {
        if last_changed == Some(topic) {
            break;
        }
        if level(topic, &subscribers[topic], owners, &mut loads) || last_changed.is_none() {
            last_changed = Some(topic);
        }
    }
}

/// Says whether it moved anything.
fn level(
    topic: TopicIndex,
    subscribers: &[Member],
    owners: &mut Owners,
    loads: &mut [i64],
) -> bool {
    let mut held = vec![Vec::new(); loads.len()];
    for partition in partitions_of(topic, owners.count(topic)) {
        if let Some(owner) = owners[partition] {
            held[owner].push(partition);
        }
    }
    let mut ranking = Ranking::new(subscribers, loads);
    let mut moved = false;
    while let Some(giver) = ranking.next_giver(loads) {
        let Some(partition) = held[giver].pop() else {
            ranking.retire_giver();
            continue;
        };
        let taker = ranking.next_taker(loads);
        if ranking.ceiling - ranking.floor <= 1 {
            break;
        }
        owners[partition] = Some(taker);
        loads[giver] -= 1;
        loads[taker] += 1;
        moved = true;
    }
    moved
}

/// One topic's subscribers, least loaded first. Takers come from the front and givers from the
/// back, one load level at a time: each round takes in those whom the level has reached.
struct Ranking {
    order: Vec<Member>,
    /// The load of the takers, who are `order[..takers]`, and how many have had their turn.
    floor: i64,
    takers: usize,
    taken: usize,
    /// The load of the givers, who are `order[givers_from..givers_to]`.
    ceiling: i64,
    givers_from: usize,
    givers_to: usize,
    /// The place of the latest giver.
    giver: usize,
}

impl Ranking {
    fn new(subscribers: &[Member], loads: &[i64]) -> Self {
        let mut order = subscribers.to_vec();
        sort::by_key(&mut order, |&member| (loads[member], member));
        let (floor, end) = (loads[order[0]] - 1, order.len());
        Self {
            order,
            floor,
            takers: 0,
            taken: 0,
            ceiling: 0,
            givers_from: end,
            givers_to: end,
            giver: end,
        }
    }

    fn next_taker(&mut self, loads: &[i64]) -> Member {
        if self.taken == self.takers {
            self.floor += 1;
            let waiting = self.order[self.takers..].iter();
            self.takers += waiting.take_while(|&&member| loads[member] == self.floor).count();
            self.taken = 0;
        }
        self.taken += 1;
        self.order[self.taken - 1]
    }

    fn next_giver(&mut self, loads: &[i64]) -> Option<Member> {
        if self.giver <= self.givers_from {
            let waiting = self.order[..self.givers_from].iter().rev();
            self.ceiling = match waiting.clone().next() {
                Some(&next) if self.givers_to <= self.givers_from => loads[next],
                _ => self.ceiling - 1,
            };
            self.givers_from -=
                waiting.take_while(|&&member| loads[member] == self.ceiling).count();
            self.giver = self.givers_to;
        }
        self.giver = self.giver.checked_sub(1)?;
        Some(self.order[self.giver])
    }

    /// The latest giver has nothing more of this topic.
    fn retire_giver(&mut self) {
        self.givers_to -= 1;
        self.order.swap(self.giver, self.givers_to);
    }
}
