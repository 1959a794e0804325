//! Seeded assignment problems, and the one-line notation in which they are recorded.

use std::fmt;

use partiscope_sim::assignor::{Assignor, ServerAssignor, Subscriber};
use partiscope_sim::partition::{Partition, TopicIndex};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use serde::Serialize;

const LATEST_GENERATION: i32 = 5;

/// An assignor of either kind.
#[derive(Clone, Copy, Serialize)]
#[serde(into = "String")]
pub enum Solver {
    Client(Assignor),
    Server(ServerAssignor),
}

impl Solver {
    pub fn all() -> impl Iterator<Item = Self> {
        Assignor::ALL.map(Self::Client).into_iter().chain(ServerAssignor::ALL.map(Self::Server))
    }
}

impl From<Solver> for String {
    fn from(solver: Solver) -> Self {
        match solver {
            Solver::Client(assignor) => assignor.name().into(),
            Solver::Server(assignor) => format!("server-{}", assignor.name()),
        }
    }
}

/// What an assignor is given.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    pub assignor: Solver,
    pub partition_counts: Vec<u32>,
    pub members: Vec<Member>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Member {
    pub instance_id: Option<String>,
    pub topics: Vec<TopicIndex>,
    pub owned: Vec<Partition>,
    pub generation: i32,
}

impl Problem {
    pub fn from_seed(assignor: Solver, seed: u64) -> Self {
        let stream = match assignor {
            Solver::Client(assignor) => seed * 4 + assignor as u64,
            Solver::Server(assignor) => !(seed * 4 + assignor as u64),
        };
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(stream);
        let topics = random.random_range(1..=4u32);
        let partition_counts: Vec<u32> =
            (0..topics).map(|_| random.random_range(1..=4 + 12 / topics)).collect();

        // Instance ids are shuffled and reach two digits, so their order as text matters.
        let mut instances: Vec<u32> = (7..15).collect();
        instances.shuffle(random);
        let static_quarters = random.random_range(0..=4);
        let alike = random.random_ratio(1, 3).then(|| some_topics(topics, random));
        let members = instances[..random.random_range(1..=8u32) as usize]
            .iter()
            .map(|instance| Member {
                instance_id: random
                    .random_ratio(static_quarters, 4)
                    .then(|| format!("i{instance}")),
                topics: alike.clone().unwrap_or_else(|| some_topics(topics, random)),
                owned: Vec::new(),
                generation: -1,
            })
            .collect();

        let mut problem = Self { assignor, partition_counts, members };
        if random.random_ratio(9, 10) {
            problem.add_history(random);
        }
        problem
    }

    /// Hands out the partitions as an earlier generation might have. In a troubled group, members
    /// also miss generations, claim one another's partitions and hold topics that they have left.
    fn add_history(&mut self, random: &mut Xoshiro256PlusPlus) {
        let troubled = random.random_ratio(1, 2);
        // A coordinator keeps the last target itself, so nothing in it is disputed.
        let disputes = troubled && matches!(self.assignor, Solver::Client(_));
        for member in &mut self.members {
            member.generation = match random.random_range(0..8u32) {
                0 | 1 => continue,
                2 | 3 if disputes => random.random_range(LATEST_GENERATION - 2..LATEST_GENERATION),
                _ => LATEST_GENERATION,
            };
        }
        for (topic, &count) in self.partition_counts.iter().enumerate() {
            let mut claimants: Vec<&mut Member> = (self.members.iter_mut())
                .filter(|member| member.generation >= 0)
                .filter(|member| {
                    member.topics.contains(&topic) || troubled && random.random_ratio(1, 6)
                })
                .collect();
            for number in 0..count {
                let claims = match random.random_range(0..16u32) {
                    0..=2 => 0,
                    3..=5 if disputes => 2,
                    6 if disputes => 3,
                    _ => 1,
                };
                claimants.shuffle(random);
                for member in claimants.iter_mut().take(claims) {
                    member.owned.push(Partition { topic, number });
                }
            }
        }
    }

    /// The simulator's answer.
    pub fn solve(&self) -> Vec<Vec<Partition>> {
        let subscribers: Vec<_> = (self.members.iter())
            .map(|member| Subscriber {
                instance_id: member.instance_id.as_deref(),
                topics: &member.topics,
                owned: &member.owned,
                generation: member.generation,
            })
            .collect();
        match self.assignor {
            Solver::Client(assignor) => assignor.assign(&self.partition_counts, &subscribers),
            Solver::Server(assignor) => assignor.assign(&self.partition_counts, &subscribers),
        }
    }
}

fn some_topics(topics: u32, random: &mut Xoshiro256PlusPlus) -> Vec<TopicIndex> {
    let certain = random.random_range(0..topics);
    let chosen = (0..topics).filter(|&topic| topic == certain || random.random_ratio(1, 2));
    chosen.map(|topic| topic as usize).collect()
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (topic, count) in self.partition_counts.iter().enumerate() {
            write!(f, "{}:{count} ", topic_name(topic))?;
        }
        for member in &self.members {
            write!(f, "| {} ", member.topics.iter().copied().map(topic_name).collect::<String>())?;
            if let Some(instance_id) = &member.instance_id {
                write!(f, "{instance_id} ")?;
            }
            if member.generation >= 0 {
                write!(f, "{}@{} ", write_partitions(&member.owned), member.generation)?;
            }
        }
        write!(f, "=>")
    }
}

/// As in `t0,2u1 | - | t1`.
pub fn write_assignment(assignment: &[Vec<Partition>]) -> String {
    assignment.iter().map(|owned| write_partitions(owned)).collect::<Vec<_>>().join(" | ")
}

fn write_partitions(partitions: &[Partition]) -> String {
    if partitions.is_empty() {
        return "-".to_owned();
    }
    let write_topic = |partitions: &[Partition]| {
        let numbers: Vec<_> = partitions.iter().map(|p| p.number.to_string()).collect();
        format!("{}{}", topic_name(partitions[0].topic), numbers.join(","))
    };
    partitions.chunk_by(|a, b| a.topic == b.topic).map(write_topic).collect()
}

fn topic_name(topic: TopicIndex) -> char {
    ['t', 'u', 'v', 'w'][topic]
}
