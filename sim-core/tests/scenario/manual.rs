//! Keeps `docs/scenarios.md` true.

use partiscope_sim::assignor::{Assignor, ServerAssignor};
use partiscope_sim::cluster::summary::{
    BrokerSummary, ClusterSummary, PartitionSummary, ProducerSummary,
};
use partiscope_sim::document::{MAX_BYTES, Thousands, format_duration};
use partiscope_sim::protocol::{ErrorCode, Exception};
use partiscope_sim::run::{Options, Run};
use partiscope_sim::scenario::settings::{
    BROKER, CLUSTER, CONSUMER, Kind, PRODUCER, Setting, TOPIC,
};
use partiscope_sim::scenario::{self, limits};
use partiscope_sim::summary::{GroupSummary, Node};

const PAGE: &str = concat!(
    include_str!("../../../docs/scenarios.md"),
    include_str!("../../../docs/cluster.md"),
    include_str!("../../../docs/operations.md")
);

fn row(&Setting { name, kind, default, help }: &Setting) -> String {
    let values = match kind {
        Kind::Millis(min) | Kind::Number(min) => format!("{min} or more"),
        Kind::LongMillis(0) | Kind::LongNumber => "0 or more, or -1 for no limit".into(),
        Kind::LongMillis(min) => format!("{min} or more"),
        Kind::Ratio => "0 to 1".into(),
        Kind::Bool => "`true`, `false`".into(),
        Kind::Choice(options) => format!("`{}`", options.join("`, `")),
        Kind::Assignors => format!("`{}`", Assignor::ALL.map(Assignor::name).join("`, `")),
        Kind::ServerAssignors => {
            format!("`{}`", ServerAssignor::ALL.map(ServerAssignor::name).join("`, `"))
        }
        Kind::OffsetReset => "`latest`, `earliest`, `none`, or such as `by_duration:PT5M`".into(),
        _ => "A name".into(),
    };
    let default = if default.is_empty() { "none".into() } else { format!("`{default}`") };
    format!("| `{name}` | {default} | {values} | {help} |\n")
}

#[test]
fn the_settings_tables_are_the_catalogue() {
    for catalogue in [CONSUMER, BROKER, CLUSTER, TOPIC, PRODUCER] {
        let rows: String = catalogue.modelled.iter().map(row).collect();
        let table = format!("|---|\n{rows}\n");
        assert!(
            PAGE.replace('\r', "").contains(&table),
            "the page should have these rows:\n{rows}"
        );
    }
}

#[test]
fn the_limits_are_stated() {
    let counts = [
        ("Text", MAX_BYTES as u64),
        ("Variants", limits::VARIANTS as u64),
        ("Repeated values", limits::REPEATED_VALUES as u64),
        ("Topics", limits::TOPICS as u64),
        ("Partitions", limits::PARTITIONS as u64),
        ("Groups", limits::GROUPS as u64),
        ("Members", limits::MEMBERS as u64),
        ("Brokers", limits::BROKERS as u64),
        ("Controllers", limits::CONTROLLERS as u64),
        ("Replicas", limits::REPLICAS as u64),
        ("Producers", limits::PRODUCERS as u64),
        ("Listeners", limits::LISTENERS as u64),
        ("ACLs, quotas, super users", limits::RULES as u64),
        ("A producer's `rate`", limits::PRODUCER_RATE),
        ("`keys`", limits::KEYS),
        ("`record_bytes`", limits::RECORD_BYTES),
        ("Actions", limits::ACTIONS as u64),
        ("`rate`", limits::RATE),
        ("`count`, `fails`, `max_retries`", limits::COUNT),
        ("`workers`, `queue`", limits::POOL),
        ("Work", limits::WORK),
    ];
    let times = [("Durations", limits::DURATION), ("`latency`", limits::LATENCY)];
    let counts = counts.map(|(what, limit)| format!("| {what} | {} ", Thousands(limit)));
    let times = times.map(|(what, limit)| format!("| {what} | `{}` ", format_duration(limit)));
    for row in counts.iter().chain(&times) {
        assert!(PAGE.contains(row), "the page lacks `{row}`");
    }
}

#[test]
fn every_figure_and_error_is_defined() {
    fn check(node: &Node) {
        let Node::Table(entries) = node else { return };
        for (key, node) in entries {
            assert!(PAGE.contains(&format!("{key}`")), "the page lacks `{key}`");
            check(node);
        }
    }
    check(&GroupSummary::default().tree());
    check(&ClusterSummary::default().tree());
    check(&BrokerSummary::default().tree());
    check(&PartitionSummary::default().tree());
    check(&ProducerSummary::default().tree());
    for name in
        ErrorCode::ALL.map(ErrorCode::name).iter().chain(&Exception::ALL.map(Exception::name))
    {
        assert!(PAGE.contains(name), "the page lacks `{name}`");
    }
}

#[test]
fn the_examples_run_and_meet_their_expectations() {
    let examples = PAGE.split("```toml").skip(1).filter_map(|rest| rest.split("```").next());
    let examples: Vec<_> = examples.collect();
    assert!(!examples.is_empty());
    for variant in examples.iter().flat_map(|text| scenario::read(text).unwrap().variants) {
        let run = Run::new(variant.scenario, Options::default()).unwrap();
        assert!(!variant.expect.is_empty());
        assert_eq!(variant.expect.check(&run.summary.tree()), [], "{}", variant.name);
    }
}
