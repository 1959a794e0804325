//! Variants and overrides, which are both laid over the scenario.

use partiscope_sim::scenario::{self, Scenario};

use crate::{BASE, read, refused, with};

const FILE: &str = r#"version = 1
duration = "10m"
topics.orders.partitions = 3
topics."orders.retry".partitions = 1
actions = [{ id = "stall", at = "10s", stall = "B", for = "1m" }]
groups.billing.members = ["A", "B"]
groups.billing.config = { session.timeout.ms = 20000, "max.poll.records" = 7 }

[variants.quiet.groups.billing.config]
"session.timeout.ms" = 30000

[variants.as-written]

[variants.quiet]
actions = []
"#;

/// One figure of each variant.
fn each<T>(overrides: &[(&str, &str)], figure: impl Fn(&Scenario) -> T) -> Vec<T> {
    let file = scenario::read_with(FILE, overrides).unwrap();
    file.variants.iter().map(|variant| figure(&variant.scenario)).collect()
}

fn session(scenario: &Scenario) -> u64 {
    scenario.groups[0].founders[0].config.session_timeout.millis()
}

#[test]
fn variants_keep_their_order() {
    let names = |text| scenario::read(text).unwrap().variants.into_iter().map(|each| each.name);
    assert!(names(FILE).eq(["quiet", "as-written"]));
    assert!(names(BASE).eq(["default"]));
}

#[test]
fn tables_merge_and_anything_else_replaces() {
    assert_eq!(each(&[], session), [30_000, 20_000]);
    assert_eq!(each(&[], |each| each.groups[0].founders[0].config.max_poll_records), [7, 7]);
    assert_eq!(each(&[], |each| each.actions.len()), [0, 2]);
}

#[test]
fn only_the_merged_result_is_validated() {
    let text = with("process = 'quick'\n[variants.a]\ngroups.billing.process = '2ms'");
    assert_eq!(read(&text).groups[0].founders[0].app.process.millis(), 2);
    refused(&format!("{text}[variants.b]"), 6, "not \"quick\" (in variant `b`)");
    refused(&with("[variants.a]\nduraton = '1m'"), 7, "did you mean `duration`?");
    refused(&with("[variants.a.variants.b]"), 6, "cannot have `variants`");
}

#[test]
fn an_error_names_its_variant_unless_all_have_it() {
    let message = |rest| scenario::read(&with(rest)).unwrap_err().message.clone();
    assert!(message("cold = 1\n[variants.a]\n[variants.b]").ends_with("not 1"));
    let in_first = "[variants.a]\ngroups.billing.cold = 1\n[variants.b]";
    assert!(message(in_first).ends_with("not 1 (in variant `a`)"));
}

#[test]
fn an_override_reaches_every_variant_or_the_one_that_it_names() {
    let path = "groups.billing.config.session.timeout.ms";
    assert_eq!(each(&[(path, "10000")], session), [10_000, 10_000]);
    assert_eq!(each(&[(&format!("variants.as-written.{path}"), "9000")], session), [30_000, 9_000]);

    let counts = [("topics.orders.partitions", "6"), ("topics.\"orders.retry\".partitions", " 2 ")];
    let partitions = |each: &Scenario| (each.topics[0].partitions, each.topics[1].partitions);
    assert_eq!(each(&counts, partitions), [(6, 2), (6, 2)]);

    let process = |each: &Scenario| each.groups[0].founders[1].app.process.millis();
    assert_eq!(each(&[("groups.billing.member.B.process", "\"5ms\"")], process), [5, 5]);
}

#[test]
fn an_override_finds_an_action_by_its_id() {
    let last = |each: &Scenario| each.actions.last().map(|action| action.at.millis());
    assert_eq!(each(&[("actions.stall.for", "\"90s\"")], last), [None, Some(100_000)]);
}

#[test]
fn bad_overrides_are_refused() {
    for (path, value, cause) in [
        ("actions.stal.for", "'1s'", "there is no action `stal`; did you mean `stall`?"),
        ("variants.quiet.actions.stall.for", "'1s'", "there is no action `stall`"),
        ("variants.quite.seed", "2", "did you mean `quiet`?"),
        ("variants.quiet", "2", "must go on to a key"),
        ("topics.order.partitions", "6", "there is no topic `order`"),
        ("topics.orders.partitons", "6", "did you mean `partitions`?"),
        ("topics.orders.partitions", "0", "from 1 to"),
        ("topics.orders", "6", "must be a table"),
        ("duration", "1m", "not valid TOML"),
        ("seed", "1\nlatency = '1s'", "not valid TOML"),
        ("", "1", "not a path"),
    ] {
        let error = scenario::read_with(FILE, &[(path, value)]).unwrap_err();
        assert!(error.message.contains(cause) && error.line.is_none(), "{path}: {error}");
    }
}
