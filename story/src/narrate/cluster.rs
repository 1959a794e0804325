//! What a run that is about its cluster shows and says of itself.

use partiscope_sim::cluster::event::{ClusterEvent, Condition};
use partiscope_sim::scenario::cluster::ClusterVerb;
use partiscope_sim::scenario::{Scenario, Verb};
use partiscope_sim::time::Time;
use partiscope_sim::trace::{Event, What};

use super::beats::Kind;
use crate::explain::cluster::{is_alarming, is_incident, tag};
use crate::figures;
use crate::lesson::{ClusterPanel, Panel};
use crate::side::Side;
use crate::telling::Value;
use crate::text::Language;

/// The sequence diagram has room for this many nodes.
const FEW_NODES: usize = 8;
/// Each write to a replica is about four events.
const MOST_ROUTINE_WRITES: u64 = 5_000;

/// Turns of events that are neither incidents nor failures.
const TURNS: [&str; 10] = [
    "elected-clean",
    "elected-preferred",
    "elected-eligible",
    "elected-last-known",
    "isr-shrank",
    "reassigned",
    "activated",
    "expired",
    "compacted",
    "roll-ended",
];
/// Shown where some side has any, the most important first.
const FIGURES: [&str; 12] = [
    "producer.acknowledged_lost",
    "cluster.unreadable_ms",
    "producer.failed",
    "producer.duplicated",
    "cluster.no_controller_ms",
    "cluster.unwritable_ms",
    "cluster.truncated",
    "cluster.elections",
    "cluster.isr_shrinks",
    "producer.acknowledged",
    "producer.acknowledged_us",
    "cluster.records",
];
const QUIET_FIGURES: [&str; 2] = ["cluster.unreadable_ms", "cluster.records"];

/// A run with a cluster is, unless it has a group and only that group's members have incidents.
pub fn is_the_subject(sides: &[Side]) -> bool {
    sides.iter().any(|side| {
        let mut incidents = side.incidents.iter().map(|&event| &side.events()[event].what);
        side.scenario.cluster.get().is_some()
            && (side.scenario.groups.is_empty()
                || side.incidents.is_empty()
                || incidents.any(|what| matches!(what, What::Cluster(_))))
    })
}

/// Whether a scenario writes little enough to show each Produce and Fetch.
pub fn traces_routine(scenario: &Scenario) -> bool {
    let Some(setup) = scenario.cluster.get() else { return true };
    let background = scenario.topics.iter().map(|topic| topic.records_per_kilosecond);
    let rates = setup.producers.iter().map(|it| it.records_per_kilosecond).chain(background);
    let records = rates.fold(0, u64::saturating_add).saturating_mul(scenario.duration.millis());
    let replicas = setup.topics.iter().map(|topic| topic.replicas).max().unwrap_or(1);
    // A later rate, or a burst from a producer, may be any size.
    let is_unbounded = |verb: &Verb| match verb {
        Verb::Cluster(verb) => {
            matches!(**verb, ClusterVerb::Rate { .. } | ClusterVerb::Send { .. })
        }
        verb => matches!(verb, Verb::Rate { .. }),
    };
    !scenario.actions.iter().any(|action| is_unbounded(&action.verb))
        && records / 1_000_000 * replicas as u64 <= MOST_ROUTINE_WRITES
}

pub fn panels(sides: &[Side]) -> Vec<Panel> {
    let is_small = |side: &Side| {
        side.chronicle.get().is_some_and(|it| (1..=FEW_NODES).contains(&it.speakers.len()))
    };
    let aside = matches!(sides, [side] if is_small(side)).then_some(Panel::Messages);
    let segments = sides.iter().any(is_about_its_log).then_some(ClusterPanel::Segments);
    let aside = segments.map(Panel::Cluster).or(aside);
    let [main, timed] = [ClusterPanel::Brokers, ClusterPanel::Health].map(Panel::Cluster);
    [Some(main), aside, Some(timed)].into_iter().flatten().collect()
}

/// Whether the first topic is compacted, loses segments or takes transactions.
fn is_about_its_log(side: &Side) -> bool {
    let setup = side.scenario.cluster.get().filter(|setup| !setup.topics.is_empty());
    setup.is_some_and(|setup| {
        setup.topic_config(0).compacts
            || total(side, "partition.log_start").is_some()
            || setup.producers.iter().any(|it| it.topic == 0 && it.config.transactions.is_some())
    })
}

fn total(side: &Side, figure: &str) -> Option<Value> {
    let path: Vec<_> = figure.split('.').collect();
    figures::cluster::value(side.run.summary.cluster.get()?, &path)
        .filter(|it| it.amount() > Some(0))
}

pub fn figures(sides: &[Side]) -> impl Iterator<Item = &'static str> {
    FIGURES.into_iter().filter(|figure| {
        QUIET_FIGURES.contains(figure) || sides.iter().any(|side| total(side, figure).is_some())
    })
}

pub fn kind(event: &Event, what: &ClusterEvent) -> Option<Kind> {
    match what {
        // Refusals and retries repeat for as long as their cause lasts.
        ClusterEvent::Message { .. } => None,
        _ if tag(what) == "retries" => None,
        ClusterEvent::Health(_, health) => (health.condition == Condition::InSync
            && event.at > Time::ZERO)
            .then_some(Kind::Settled),
        _ if is_incident(what) => Some(Kind::Incident),
        _ => (is_alarming(what) || TURNS.contains(&tag(what))).then_some(Kind::Turn),
    }
}

pub fn opening(side: &Side, language: &Language) -> Vec<String> {
    let Some(setup) = side.scenario.cluster.get() else { return Vec::new() };
    let partitions = side.scenario.topics.iter().map(|topic| u64::from(topic.partitions)).sum();
    let values = [
        ("brokers", &language.count("narrate.cluster.brokers", setup.brokers as u64)[..]),
        ("partitions", &language.count("count.partitions", partitions)),
    ];
    let writes = setup.producers.first().map(|producer| {
        let topic = &side.scenario.topics[producer.topic].name;
        let values =
            [("name", &producer.name[..]), ("topic", topic), ("acks", producer.config.acks.name())];
        language.fill("narrate.cluster.writes", &values)
    });
    [language.fill("narrate.cluster.opening", &values)].into_iter().chain(writes).collect()
}

pub fn outcome(side: &Side, language: &Language) -> Vec<String> {
    let say = |key: &str, figure| {
        let amount = total(side, figure)?.show(language)?;
        Some(language.fill(&format!("narrate.cluster.{key}"), &[("amount", &amount)]))
    };
    let outage = say("outage", "cluster.unreadable_ms");
    let harms = [
        ("lost", "producer.acknowledged_lost"),
        ("failed", "producer.failed"),
        ("duplicated", "producer.duplicated"),
    ];
    let harms = harms.into_iter().filter_map(|(key, figure)| say(key, figure));
    [outage.unwrap_or_else(|| language.say("narrate.cluster.no-outage"))]
        .into_iter()
        .chain(harms)
        .collect()
}
