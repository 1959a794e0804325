//! The commands that print pictures.

mod support;

use roxmltree::Document;
use support::{Outcome, partiscope};

const SCENARIO: &str = r#"
version = 1
title = "Billing"
duration = "30s"
topics.orders.partitions = 2
groups.billing.members = ["ann", "bob"]
actions = [{ at = "5s", stop = "bob" }]
"#;

fn on_lesson(command: &str, options: &[&str]) -> Outcome {
    partiscope(&[&[command, "--lesson", "eager-vs-cooperative"], options].concat(), "")
}

fn printed(Outcome { status, out, err }: Outcome) -> String {
    assert_eq!((status, err.as_str()), (0, ""));
    out
}

/// The numbers of the steps that a picture shows, and whether it moves.
fn steps_of(svg: &str) -> (Vec<u32>, bool) {
    let document = Document::parse(svg).unwrap();
    let number = |text: &str| text.split_once(" · step ")?.1.split(' ').next()?.parse().ok();
    let texts = document.descendants().filter(|node| node.is_text());
    let numbers = texts.filter_map(|node| number(node.text()?));
    let numbers = Vec::from_iter(std::collections::BTreeSet::from_iter(numbers));
    (numbers, document.descendants().any(|node| node.has_tag_name("animate")))
}

#[test]
fn svg_plays_every_step_or_a_range_or_shows_one() {
    let steps = |options| steps_of(&printed(on_lesson("svg", options)));
    assert_eq!(steps(&[]), ((1..=8).collect(), true));
    assert_eq!(steps(&["--steps", "3-5"]), (vec![3, 4, 5], true));
    assert_eq!(steps(&["--step", "4"]), (vec![4], false));
}

#[test]
fn svg_takes_a_language_a_theme_and_what_if_values() {
    let still = |options: &[&str]| printed(on_lesson("svg", &[&["--step", "8"], options].concat()));
    assert!(still(&["--lang", "ko"]).contains("코디네이터"));
    let grounds = |theme| ["#f7f6f2", "#12161f"].map(|it| still(&["--theme", theme]).contains(it));
    assert_eq!(
        ["light", "dark", "auto"].map(grounds),
        [[true, false], [false, true], [true, true]]
    );
    assert_ne!(still(&["--set", "callback=0ms"]), still(&[]));
}

#[test]
fn a_scenario_narrates_its_own_pictures() {
    let svg = printed(partiscope(&["svg", "-"], SCENARIO));
    assert!(svg.contains("<title>Billing</title>") && steps_of(&svg).1);
    let mermaid = printed(partiscope(&["mermaid", "-"], SCENARIO));
    assert!(mermaid.contains("participant m1 as bob"), "{mermaid}");
    assert!(mermaid.lines().any(|it| it.contains("m1->>coordinator") && it.contains("LeaveGroup")));
}

#[test]
fn mermaid_draws_one_variant_and_only_the_chosen_steps() {
    let text = |options| printed(on_lesson("mermaid", options));
    assert!(text(&[]).starts_with("sequenceDiagram\n    title Eager vs Cooperative · Eager\n"));
    assert!(text(&["--variant", "cooperative"]).contains("· Cooperative\n"));
    assert!(text(&[]).contains("LeaveGroup") && !text(&["--steps", "5-8"]).contains("LeaveGroup"));
}

#[test]
fn what_is_not_there_is_named() {
    for (command, option, value, complaint) in [
        ("svg", "--step", "9", "there is no step `9`: the steps go from 1 to 8"),
        ("svg", "--steps", "6-3", "there is no range `6-3`"),
        ("svg", "--steps", "0-3", "there is no range `0-3`"),
        ("svg", "--theme", "sepia", "auto, light, dark"),
        ("mermaid", "--variant", "lazy", "no variant `lazy`, only eager, cooperative"),
    ] {
        let Outcome { status, out, err } = on_lesson(command, &[option, value]);
        assert!((status, out.as_str()) == (2, "") && err.contains(complaint), "{err}");
    }
}

#[test]
fn mermaid_draws_a_clusters_nodes() {
    let text = printed(partiscope(&["mermaid", "--lesson", "broker-failover"], ""));
    assert!(
        text.contains("participant n0 as shop") && text.contains("n4 as controller-1"),
        "{text}"
    );
    assert!(text.lines().any(|it| it.contains("n2->>n4") && it.contains("BrokerRegistration")));
}
