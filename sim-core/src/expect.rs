//! Claims about a summary: how lessons state their facts and tests their answers.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use litemap::LiteMap;

use crate::OnlyFull;
use crate::cluster::summary::ClusterSummary;
use crate::document::{Error, Item, Table, Value, each, suggest};
use crate::protocol::{ErrorCode, Exception};
use crate::scenario::{Scenario, Verb, find_partition};
use crate::sort;
use crate::summary::{GroupSummary, Node, Summary};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Expect {
    claims: Vec<Claim>,
}

#[derive(Clone, Debug, PartialEq)]
struct Claim {
    path: Vec<String>,
    wanted: Wanted,
    line: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
enum Wanted {
    Within {
        min: u64,
        max: u64,
    },
    /// A list, or a broker.
    Exactly(Node),
}

/// A claim that a run did not bear out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unmet {
    /// Such as `groups.billing.rebalances`.
    pub path: String,
    pub expected: String,
    pub actual: String,
    pub line: Option<usize>,
}

impl Expect {
    /// Reads a table that mirrors the summary, refusing whatever a run of `scenario` cannot have.
    pub fn read(table: &Table, scenario: &Scenario) -> Result<Self, Error> {
        let mut partition_counts: Vec<u32> = scenario.topics.iter().map(|t| t.partitions).collect();
        for action in &scenario.actions {
            if let Verb::Grow { topic, partitions } = action.verb {
                partition_counts[topic] = partitions;
            }
        }
        let shape = shape(scenario, &partition_counts);
        let mut reader =
            Reader { scenario, partition_counts, path: Vec::new(), claims: Vec::new() };
        reader.table(table, &shape)?;
        Ok(Self { claims: reader.claims })
    }

    pub fn is_empty(&self) -> bool {
        self.claims.is_empty()
    }

    /// How many values are checked.
    pub fn len(&self) -> usize {
        self.claims.len()
    }

    pub fn check(&self, summary: &Node) -> Vec<Unmet> {
        self.claims.iter().filter_map(|claim| claim.check(summary)).collect()
    }
}

impl Claim {
    fn check(&self, summary: &Node) -> Option<Unmet> {
        let found = self.path.iter().try_fold(summary, |node, key| node.get(key));
        let actual = match (found, &self.wanted) {
            (Some(Node::Number(n)), Wanted::Within { min, max }) if min <= n && n <= max => {
                return None;
            }
            (Some(&Node::Broker(Some(n))), &Wanted::Within { min, max })
                if (min..=max).contains(&n) =>
            {
                return None;
            }
            (Some(found), Wanted::Exactly(wanted)) if found == wanted => return None,
            (found, _) => found.map_or("nothing".into(), Node::to_string),
        };
        let expected = match self.wanted {
            Wanted::Within { min, max } if min == max => min.to_string(),
            Wanted::Within { min, max: u64::MAX } => format!("at least {min}"),
            Wanted::Within { min: 0, max } => format!("at most {max}"),
            Wanted::Within { min, max } => format!("{min} to {max}"),
            Wanted::Exactly(ref wanted) => wanted.to_string(),
        };
        Some(Unmet { path: self.path.join("."), expected, actual, line: self.line })
    }
}

impl fmt::Display for Unmet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { path, expected, actual, line } = self;
        Error::new(*line, format!("{path}: expected {expected}, got {actual}")).fmt(f)
    }
}

/// Whether `table` is `{ min = …, max = … }`, and not a table with a member or group so named.
pub(crate) fn is_range(table: &Table) -> bool {
    let is_bound = |item: &Item| {
        ["min", "max"].contains(&item.key.as_str()) && matches!(item.value, Value::Integer(_))
    };
    table.items.iter().any(is_bound)
}

/// A summary with every key that a run of `scenario` could have.
fn shape(scenario: &Scenario, partition_counts: &[u32]) -> Node {
    let errors = [&ErrorCode::ALL.map(ErrorCode::name)[..], &Exception::ALL.map(Exception::name)];
    let errors = errors.concat();
    // Collecting would compile another sort into the page.
    let mut counts = LiteMap::new();
    for &name in errors.iter() {
        counts.insert(name, 0);
    }
    let groups = scenario.groups.iter().map(|group| GroupSummary {
        name: group.name.clone(),
        errors: counts.clone(),
        ..GroupSummary::default()
    });
    let mut groups: Vec<GroupSummary> = groups.collect();
    for member in &scenario.members {
        groups[member.group].assignment.push((member.name.clone(), Vec::new()));
    }
    Summary {
        groups,
        cluster: OnlyFull::new(|| Some(ClusterSummary::shape(scenario, partition_counts))),
    }
    .tree()
}

struct Reader<'a> {
    scenario: &'a Scenario,
    /// At the end of the run.
    partition_counts: Vec<u32>,
    path: Vec<String>,
    claims: Vec<Claim>,
}

impl Reader<'_> {
    fn table(&mut self, table: &Table, shape: &Node) -> Result<(), Error> {
        let (Node::Table(entries) | Node::Tally(entries)) = shape else { return Ok(()) };
        for item in &table.items {
            self.path.push(item.key.clone());
            let Some((_, shape)) = entries.iter().find(|(key, _)| *key == item.key) else {
                let known: Vec<&str> = entries.iter().map(|(key, _)| key.as_str()).collect();
                let (path, advice) = (self.path.join("."), suggest(&item.key, &known));
                return Err(item.error(format!("the summary has no `{path}`{advice}")));
            };
            match shape {
                Node::Number(_) => self.claim(item, bounds(item)?),
                Node::Names(_) => self.claim(item, self.partitions(item)?),
                Node::Numbers(_) => {
                    let numbers = each(item.list()?, |number| number.number(0..=u64::MAX))?;
                    let numbers =
                        if item.key == "replicas" { numbers } else { sort::distinct(numbers) };
                    self.claim(item, Wanted::Exactly(Node::Numbers(numbers)));
                }
                Node::Broker(_) if item.value == Value::Integer(-1) => {
                    self.claim(item, Wanted::Exactly(Node::Broker(None)))
                }
                Node::Broker(_) => self.claim(item, bounds(item)?),
                Node::Table(_) | Node::Tally(_) => self.table(item.table()?, shape)?,
            }
            self.path.pop();
        }
        Ok(())
    }

    fn claim(&mut self, item: &Item, wanted: Wanted) {
        self.claims.push(Claim { path: self.path.clone(), wanted, line: item.line });
    }

    /// In the summary's order, whatever order they are written in.
    fn partitions(&self, item: &Item) -> Result<Wanted, Error> {
        let count = |topic: usize| self.partition_counts[topic];
        let mut found =
            each(item.list()?, |name| find_partition(&self.scenario.topics, name, &count))?;
        sort::ascending(&mut found);
        Ok(Wanted::Exactly(Node::Names(
            found.into_iter().map(|each| self.scenario.partition_name(each)).collect(),
        )))
    }
}

fn bounds(item: &Item) -> Result<Wanted, Error> {
    let number = |item: &Item| item.number(0..=u64::MAX);
    let (min, max) = match &item.value {
        Value::Integer(_) => (number(item)?, number(item)?),
        Value::Table(range) if !range.items.is_empty() => {
            range.allow_only(&["min", "max"])?;
            let min = range.optional("min", number)?.unwrap_or(0);
            (min, range.optional("max", number)?.unwrap_or(u64::MAX))
        }
        _ => return Err(item.must_be("a whole number, or a range with `min` or `max`")),
    };
    if min > max {
        return Err(item.error(format!("`{}` has its `min` above its `max`", item.key)));
    }
    Ok(Wanted::Within { min, max })
}
