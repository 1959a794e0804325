//! What a scenario makes happen, one step at a time.

use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;

use super::cluster::ClusterVerb;
use super::{GroupIndex, Launch, MemberIndex};
use crate::log::partition_for_key;
use crate::partition::{Partition, TopicIndex};
use crate::time::Time;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Action {
    pub at: Time,
    pub verb: Verb,
}

/// An action on a member that has no running process does nothing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verb {
    /// Unless `surge` is set, does nothing while the member has a process not yet asked to stop.
    Start {
        launch: Launch,
        surge: bool,
    },
    /// Asks the member's oldest process that has not been asked yet.
    Stop(MemberIndex),
    /// Like `Stop`, but spares the member's newest process: the one that a surge has just started.
    Retire(MemberIndex),
    Crash(MemberIndex),
    Begin(Fault, MemberIndex),
    /// Undoes one `Begin`. Faults of one kind may overlap.
    End(Fault, MemberIndex),
    Grow {
        topic: TopicIndex,
        partitions: u32,
    },
    Produce(Produce),
    Rate {
        topic: TopicIndex,
        records_per_kilosecond: u64,
    },
    /// The application calls `seek()` before it next fetches.
    Seek(MemberIndex, Reposition),
    /// `kafka-consumer-groups.sh --reset-offsets --execute`.
    Reset(GroupIndex, Reposition),
    Cluster(Rc<ClusterVerb>),
}

impl Verb {
    /// Whom it acts on.
    pub fn member(&self) -> Option<MemberIndex> {
        match *self {
            Self::Start { launch: Launch { member, .. }, .. }
            | Self::Stop(member)
            | Self::Retire(member)
            | Self::Crash(member)
            | Self::Begin(_, member)
            | Self::End(_, member)
            | Self::Seek(member, _) => Some(member),
            Self::Grow { .. }
            | Self::Produce(_)
            | Self::Rate { .. }
            | Self::Reset(..)
            | Self::Cluster(_) => None,
        }
    }

    pub fn cluster(&self) -> Option<&ClusterVerb> {
        if let Self::Cluster(verb) = self { Some(verb) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Reposition {
    pub topic: Option<TopicIndex>,
    pub partition: Option<u32>,
    pub to: Target,
}

impl Reposition {
    pub fn covers(&self, partition: Partition) -> bool {
        self.topic.is_none_or(|topic| topic == partition.topic)
            && self.partition.is_none_or(|number| number == partition.number)
    }
}

/// A place in a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    Earliest,
    Latest,
    Offset(u64),
    /// So many records on from where one is.
    Shift(i64),
    /// The first record that landed at this instant or later.
    Time(Time),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    Stall,
    Freeze,
    Isolate,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Produce {
    pub topic: TopicIndex,
    /// Exists by then.
    pub partition: Option<u32>,
    pub records: Records,
    /// How many attempts to process each record throw, in each group. `u32::MAX` is all of them.
    pub fails: u32,
}

impl Produce {
    /// Where its records go among `count` partitions: a partition, how many, and the one listed.
    pub fn shares(&self, count: u32) -> Vec<(u32, u64, Option<&KeyedRecord>)> {
        match (&self.records, self.partition) {
            (&Records::Count(records), Some(number)) => Vec::from([(number, records, None)]),
            (&Records::Count(records), None) => {
                let share = |number| (records + u64::from(count - 1 - number)) / u64::from(count);
                (0..count).map(|number| (number, share(number), None)).collect()
            }
            (Records::Keyed(records), partition) => {
                let place = |key| partition.unwrap_or_else(|| partition_for_key(key, count));
                records.iter().map(|record| (place(&record.key), 1, Some(record))).collect()
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Records {
    /// Dealt over the partitions in turn, from partition 0.
    Count(u64),
    Keyed(Vec<KeyedRecord>),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct KeyedRecord {
    pub key: String,
    /// `None` is a tombstone.
    pub value: Option<String>,
}
