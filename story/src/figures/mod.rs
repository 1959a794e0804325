//! The measured values that a lesson can put under its diagrams.

pub mod cluster;

use partiscope_sim::FULL;
use partiscope_sim::summary::{GroupSummary, Node, Summary};
use partiscope_sim::time::Time;

use crate::side::Side;
use crate::telling::Value;
use crate::telling::log_facts::log_fact;
use crate::text::{Language, number};

/// Names in a group's summary.
pub const FIGURES: &[&str] = &[
    "rebalances",
    "evictions",
    "moved",
    "imbalance",
    "paused_partitions",
    "paused_ms",
    "longest_pause_ms",
    "stop_the_world_ms",
    "processed",
    "duplicates",
    "lost",
    "peak_lag",
    "end_lag",
    "peak_lag_ms",
    "end_lag_ms",
    "backlog",
    "failures.thrown",
    "failures.resubscribed",
    "failures.resent",
    "failures.dropped",
    "failures.parked",
    "failures.dead_lettered",
    "share.accepted",
    "share.released",
    "share.rejected",
    "share.redelivered",
    "share.expired",
    "share.exhausted",
    "share.out_of_order",
];

/// Those, and a cluster's.
pub fn all() -> Vec<&'static str> {
    [FIGURES, if FULL { cluster::FIGURES } else { &[] }].concat()
}

/// Red means paused, failed or lost.
const ALARMING: &[&str] = &["stop_the_world_ms", "lost", "failures.dropped", "share.exhausted"];

/// One figure of one side at one instant.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub text: String,
    pub amount: u64,
    pub alarming: bool,
}

pub fn reading(side: &Side, figure: &str, at: Time, language: &Language) -> Reading {
    let path: Vec<_> = figure.split('.').collect();
    let read = |summary: &Summary| {
        let of_cluster = if FULL {
            summary.cluster.get().and_then(|it| cluster::value(it, &path))
        } else {
            None
        };
        let of_log = || match &path[..] {
            ["log", fact @ ..] if FULL => log_fact(side, &side.snapshot(at), fact),
            _ => None,
        };
        let value = of_cluster.or_else(of_log);
        let value = value.or_else(|| summary_value(summary.groups.get(side.group)?, &path));
        let value = value.unwrap_or(Value::Missing);
        let amount = value.amount().unwrap_or_default();
        let text = match (figure, &value) {
            _ if value == Value::Missing || !applies(side, figure, at) => "–".to_owned(),
            ("paused_partitions", _) => language.fill(
                "figure.of",
                &[("n", &number(amount)), ("all", &number(side.partitions.len() as u64))],
            ),
            (_, Value::Duration(Time::ZERO)) => language.fill("unit.s", &[("n", "0")]),
            _ => value.show(language).unwrap_or_default(),
        };
        let is_red = ALARMING.contains(&figure) || FULL && cluster::ALARMING.contains(&figure);
        Reading { text, amount, alarming: amount > 0 && is_red }
    };
    if at >= side.duration() { read(&side.run.summary) } else { read(&side.snapshot(at).summary) }
}

/// A consumer group has no figures of sharing, and a group without a commit has no lag.
fn applies(side: &Side, figure: &str, at: Time) -> bool {
    if figure.starts_with("share.") {
        return side.is_share_group();
    }
    let committed = || {
        side.snapshot(at).groups[side.group].partitions.iter().any(|view| view.committed.is_some())
    };
    !figure.starts_with("end_lag") || at >= side.duration() || committed()
}

pub(crate) fn summary_value(summary: &GroupSummary, path: &[&str]) -> Option<Value> {
    if path == ["imbalance"] {
        let loads = || summary.assignment.iter().map(|(_, owned)| owned.len() as u64);
        return Some(Value::Number(loads().max().unwrap_or(0) - loads().min().unwrap_or(0)));
    }
    if let ["errors", name] = path
        && !crate::explain::tags::exists(name)
    {
        return None;
    }
    let tree = summary.tree();
    let &Node::Number(number) = path.iter().try_fold(&tree, |node, key| node.get(key))? else {
        return None;
    };
    Some(match path {
        [first, ..] if first.starts_with("paused_ms") => {
            Value::PartitionSeconds(Time::from_millis(number))
        }
        [name] if name.ends_with("_ms") => Value::Duration(Time::from_millis(number)),
        _ => Value::Number(number),
    })
}

/// The settings that tell one side of a comparison from another.
pub fn settings_note(side: &Side, at: Time, all: &[Side]) -> String {
    let usual = side.founder().map(|founder| &founder.config.assignors);
    let mut launches = all.iter().flat_map(|side| side.scenario.launches());
    let about_assignors = launches.any(|launch| Some(&launch.config.assignors) != usual);
    let snapshot = side.snapshot(at);
    let Some(group) = snapshot.groups.get(side.group) else { return String::new() };
    let protocol = group.target.as_ref().map(|_| "KIP-848");
    // The side's own name may say it already.
    let assignor = group.assignor_name().filter(|&name| name != side.name && about_assignors);
    let instance_id = side.founder().and_then(|founder| founder.instance_id.as_ref());
    let share = side.is_share_group().then_some("KafkaShareConsumer");
    let settings = [share, protocol, assignor, instance_id.map(|_| "group.instance.id")];
    settings.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

/// The application's times decide how long a rebalance takes, so a comparison states them. `None`
/// for a single side, for sides whose times differ, and where no figure is about pauses.
pub fn conditions_note(sides: &[&Side], figures: &[&str], language: &Language) -> Option<String> {
    let times =
        |side: &Side| side.founder().map(|it| [it.app.process, it.app.on_revoke, it.app.on_assign]);
    let [first, others @ ..] = sides else { return None };
    let about_pauses = figures.iter().any(|name| name.contains("pause") || name.contains("stop"));
    let shared =
        about_pauses && !others.is_empty() && others.iter().all(|side| times(side) == times(first));
    let [process, revoke, assign] =
        times(first).filter(|_| shared)?.map(|time| language.duration(time));
    let values = [("process", &process[..]), ("revoke", &revoke), ("assign", &assign)];
    Some(language.fill("figure.conditions", &values))
}
