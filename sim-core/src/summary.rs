//! What a run measured, as a tree that `expect`, JSON and captions all read by the same names.

use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use serde::Serialize;

use litemap::LiteMap;

use crate::OnlyFull;
use crate::cluster::summary::ClusterSummary;
use crate::time::Time;
use crate::trace::ShareStep;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    pub groups: Vec<GroupSummary>,
    /// Of a scenario without a cluster, it has just the partitions.
    pub cluster: OnlyFull<ClusterSummary>,
}

/// `docs/scenarios.md` defines each figure.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GroupSummary {
    pub name: String,
    pub rebalances: u64,
    pub evictions: u64,
    /// Each running member's name and partitions.
    pub assignment: Vec<(String, Vec<String>)>,
    pub moved: u64,
    pub paused_partitions: u64,
    /// In the order of [`PauseCause::ALL`].
    pub paused_by_cause: [Time; PauseCause::ALL.len()],
    pub longest_pause: Time,
    pub stop_the_world: Time,
    pub processed: u64,
    pub duplicates: u64,
    pub lost: u64,
    pub peak_lag: u64,
    pub end_lag: u64,
    pub peak_lag_time: Time,
    pub end_lag_time: Time,
    pub backlog: u64,
    pub failures: Failures,
    pub share: ShareCounts,
    pub errors: LiteMap<&'static str, u64>,
}

/// Attempts to process a record that threw, and what the application did about them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Failures {
    pub thrown: u64,
    pub resubscribed: u64,
    pub resent: u64,
    pub dropped: u64,
    pub parked: u64,
    pub dead_lettered: u64,
}

/// What became of a share group's records.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ShareCounts {
    /// How many records took each [`ShareStep`].
    pub steps: [u64; ShareStep::NAMES.len()],
    pub out_of_order: u64,
}

impl ShareCounts {
    fn tree(&self) -> Node {
        let steps = ShareStep::NAMES.into_iter().zip(self.steps);
        let counts = steps.chain([("out_of_order", self.out_of_order)]);
        table(counts.map(|(name, count)| (name, Node::Number(count))).collect())
    }
}

/// Why nobody reads a partition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PauseCause {
    /// Its holder is gone or stuck, and the group has not acted.
    Undetected,
    /// It is kept for an absent static member.
    Reserved,
    Rebalance,
    /// It is new, and the leader has not heard of it.
    Undiscovered,
    /// It has no reachable leader.
    Offline,
}

impl PauseCause {
    pub const ALL: [Self; 5] =
        [Self::Undetected, Self::Reserved, Self::Rebalance, Self::Undiscovered, Self::Offline];

    pub fn name(self) -> &'static str {
        match self {
            Self::Undetected => "undetected",
            Self::Reserved => "reserved",
            Self::Rebalance => "rebalance",
            Self::Undiscovered => "undiscovered",
            Self::Offline => "offline",
        }
    }
}

/// A part of a summary.
#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Number(u64),
    Names(Vec<String>),
    Numbers(Vec<u64>),
    /// A broker's number, written -1 for none.
    Broker(Option<u64>),
    Table(Vec<(String, Node)>),
    /// A table in which a missing key counts 0.
    Tally(Vec<(String, Node)>),
}

impl Node {
    pub fn get(&self, key: &str) -> Option<&Self> {
        let (entries, missing) = match self {
            Self::Table(entries) => (entries, None),
            Self::Tally(entries) => (entries, Some(&Self::Number(0))),
            _ => return None,
        };
        entries.iter().find(|(name, _)| name == key).map(|(_, node)| node).or(missing)
    }
}

/// A table shows as nothing.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) | Self::Broker(Some(number)) => number.fmt(f),
            Self::Broker(None) => f.write_str("-1"),
            Self::Names(names) => write!(f, "[{}]", names.join(", ")),
            Self::Numbers(numbers) => {
                Self::Names(numbers.iter().map(u64::to_string).collect()).fmt(f)
            }
            Self::Table(_) | Self::Tally(_) => Ok(()),
        }
    }
}

impl Serialize for Node {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(number) => number.serialize(serializer),
            Self::Names(names) => names.serialize(serializer),
            Self::Numbers(numbers) => numbers.serialize(serializer),
            Self::Broker(number) => number.map_or(-1, |number| number as i64).serialize(serializer),
            Self::Table(entries) | Self::Tally(entries) => {
                serializer.collect_map(entries.iter().map(|(key, node)| (key, node)))
            }
        }
    }
}

pub(crate) fn table(entries: Vec<(&str, Node)>) -> Node {
    Node::Table(entries.into_iter().map(|(key, node)| (key.to_string(), node)).collect())
}

impl Summary {
    pub fn tree(&self) -> Node {
        let groups = self.groups.iter().map(|group| (group.name.as_str(), group.tree()));
        let mut sections = vec![("groups", table(groups.collect()))];
        if let Some(cluster) = self.cluster.get() {
            sections.extend(cluster.sections());
        }
        table(sections)
    }
}

impl GroupSummary {
    pub fn paused_ms(&self) -> u64 {
        self.paused_by_cause.iter().map(|paused| paused.millis()).sum()
    }

    pub fn tree(&self) -> Node {
        use Node::Number;
        let assignment = self.assignment.iter();
        let assignment =
            assignment.map(|(name, owned)| (name.as_str(), Node::Names(owned.clone())));
        let causes = PauseCause::ALL.iter().zip(self.paused_by_cause);
        let causes = causes.map(|(cause, paused)| (cause.name(), Number(paused.millis())));
        let errors = self.errors.iter().map(|(name, &count)| (name.to_string(), Number(count)));
        let failures = vec![
            ("thrown", Number(self.failures.thrown)),
            ("resubscribed", Number(self.failures.resubscribed)),
            ("resent", Number(self.failures.resent)),
            ("dropped", Number(self.failures.dropped)),
            ("parked", Number(self.failures.parked)),
            ("dead_lettered", Number(self.failures.dead_lettered)),
        ];
        table(vec![
            ("rebalances", Number(self.rebalances)),
            ("evictions", Number(self.evictions)),
            ("assignment", table(assignment.collect())),
            ("moved", Number(self.moved)),
            ("paused_partitions", Number(self.paused_partitions)),
            ("paused_ms", Number(self.paused_ms())),
            ("paused_ms_by_cause", table(causes.collect())),
            ("longest_pause_ms", Number(self.longest_pause.millis())),
            ("stop_the_world_ms", Number(self.stop_the_world.millis())),
            ("processed", Number(self.processed)),
            ("duplicates", Number(self.duplicates)),
            ("lost", Number(self.lost)),
            ("peak_lag", Number(self.peak_lag)),
            ("end_lag", Number(self.end_lag)),
            ("peak_lag_ms", Number(self.peak_lag_time.millis())),
            ("end_lag_ms", Number(self.end_lag_time.millis())),
            ("backlog", Number(self.backlog)),
            ("failures", table(failures)),
            ("share", self.share.tree()),
            ("errors", Node::Tally(errors.collect())),
        ])
    }
}
