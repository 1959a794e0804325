//! The groups and topics that Kafka's tools describe.

use std::collections::{BTreeMap, BTreeSet};

use crate::found::Origin;

#[derive(Clone, Debug, PartialEq)]
pub struct Topic {
    pub partitions: u32,
    pub replicas: Option<u32>,
    pub origin: Origin,
}

/// A group, from all of the tables that show it.
#[derive(Clone, Debug, PartialEq)]
pub struct Described {
    /// Old versions do not print it.
    pub name: Option<String>,
    pub members: u64,
    /// False when only the owners of partitions are listed.
    pub counts_idle: bool,
    /// Each with its highest partition number plus one.
    pub topics: BTreeMap<String, u32>,
    /// The sum of the lags that are known, if any is.
    pub total_lag: Option<u64>,
    /// How many partitions the members own, where their topics are not named.
    pub owned: u64,
    pub is_static: bool,
    pub assignor: Option<&'static str>,
    pub origin: Origin,
}

/// In rising order of how well they count members.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum View {
    Offsets,
    Members,
    State,
}

/// One group's rows in one table.
pub(crate) struct Table {
    pub view: View,
    pub origin: Origin,
    pub ids: BTreeSet<String>,
    pub count: Option<u64>,
    /// Each with its lag.
    pub partitions: BTreeMap<(String, u32), Option<u64>>,
    pub owned: u64,
    pub is_static: bool,
    pub assignor: Option<&'static str>,
}

impl Table {
    pub fn new(view: View, origin: Origin) -> Self {
        let (ids, partitions) = Default::default();
        Self {
            view,
            origin,
            ids,
            partitions,
            count: None,
            owned: 0,
            is_static: false,
            assignor: None,
        }
    }

    pub fn absorb(&mut self, row: Self) {
        self.ids.extend(row.ids);
        self.partitions.extend(row.partitions);
        self.owned += row.owned;
        self.is_static |= row.is_static;
        (self.count, self.assignor) = (row.count, row.assignor);
    }
}

#[derive(Default)]
pub(crate) struct Tables {
    /// Each with its place in the order of appearance.
    groups: BTreeMap<Option<String>, (usize, BTreeMap<View, Table>)>,
    pub topics: BTreeMap<String, Topic>,
}

impl Tables {
    /// Whether it replaces an earlier table of its kind.
    pub fn add(&mut self, group: Option<String>, table: Table) -> bool {
        let place = self.groups.len();
        let (_, views) = self.groups.entry(group).or_insert((place, BTreeMap::new()));
        views.insert(table.view, table).is_some()
    }

    pub fn described(&self) -> Vec<Described> {
        let placed = self.groups.iter().map(|(name, (place, views))| (place, (name, views)));
        let ordered = BTreeMap::from_iter(placed).into_values();
        ordered.filter_map(|(name, views)| describe(name.clone(), views)).collect()
    }
}

fn describe(name: Option<String>, views: &BTreeMap<View, Table>) -> Option<Described> {
    let best = views.values().next_back()?;
    let mut topics = BTreeMap::new();
    let partitions = views.values().flat_map(|table| &table.partitions);
    for ((topic, number), _) in partitions.clone() {
        let count: &mut u32 = topics.entry(topic.clone()).or_default();
        *count = number.saturating_add(1).max(*count);
    }
    Some(Described {
        name,
        members: best.count.unwrap_or(best.ids.len() as u64),
        counts_idle: best.view != View::Offsets,
        topics,
        total_lag: partitions.filter_map(|(_, lag)| *lag).reduce(u64::saturating_add),
        owned: views.values().map(|table| table.owned).sum(),
        is_static: views.values().any(|table| table.is_static),
        assignor: best.assignor,
        origin: best.origin,
    })
}
