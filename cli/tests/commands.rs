//! Runs the built command as a user would.

mod support;

use serde_json::{Value, json};
use support::{Outcome, finish, partiscope, spawn};
use unicode_width::UnicodeWidthStr;

const CASE: &str = "../sim-core/tests/cases/classic-crash.toml";

const SCENARIO: &str = r#"version = 1
title = "B leaves"
duration = "1m"
topics.orders = { partitions = 2, rate = 100 }
groups.billing.members = ["A", "B"]
[variants.stops]
actions = [{ at = "10s", stop = "B" }]
[variants."가만히"]
"#;

#[test]
fn run_prints_the_variants_side_by_side() {
    let Outcome { status, out, err } = partiscope(&["run", "-"], SCENARIO);
    assert_eq!((status, err.as_str()), (0, ""));
    let rows: Vec<String> =
        out.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for row in ["B leaves", "stops 가만히", "rebalances 1 0", "B - orders-1", "lost 0 0"] {
        assert!(rows.iter().any(|each| each == row), "no `{row}` in\n{out}");
    }
    assert!(!out.contains("failures"), "{out}");
    let width = |word| out.lines().find(|line| line.contains(word)).unwrap().width();
    assert_eq!(width("가만히"), width("rebalances"));
}

#[test]
fn json_has_every_figure_and_keeps_the_order_of_variants() {
    let Outcome { status, out, .. } = partiscope(&["run", "-", "--json"], SCENARIO);
    let root: Value = serde_json::from_str(&out).unwrap();
    let billing = &root["variants"]["stops"]["groups"]["billing"];
    assert_eq!(status, 0);
    assert_eq!(billing["assignment"], json!({ "A": ["orders-0", "orders-1"] }));
    assert_eq!((&billing["rebalances"], &billing["failures"]["thrown"]), (&json!(1), &json!(0)));

    let out = partiscope(&["run", "-", "--json"], &format!("{SCENARIO}[variants.another]")).out;
    assert!(out.find("가만히").unwrap() < out.find("another").unwrap());
}

#[test]
fn an_unmet_expectation_is_status_1() {
    let scenario = format!("{SCENARIO}expect.groups.billing.rebalances = 5");
    for (command, result) in [("run", "rebalances"), ("check", "FAILED, 0 of 1")] {
        let Outcome { status, out, err } = partiscope(&[command, "-"], &scenario);
        assert_eq!(status, 1);
        assert!(out.contains(result), "{out}");
        assert!(err.contains("line 9: groups.billing.rebalances: expected 5, got 0"), "{err}");
        assert!(err.contains("가만히"), "{err}");
    }
}

#[test]
fn ignored_settings_are_noted_apart_from_the_results() {
    let scenario = format!("{SCENARIO}groups.billing.config.fetch.min.bytes = 1");
    let Outcome { status, out, err } = partiscope(&["run", "--json", "-"], &scenario);
    assert_eq!((status, err.as_str()), (0, "note: standard input: ignored: fetch.min.bytes\n"));
    assert!(serde_json::from_str::<Value>(&out).is_ok());
}

#[test]
fn bad_input_is_status_2() {
    let misspelt = SCENARIO.replace("rate", "rat");
    let long = vec![b'#'; 1_000_001];
    let cases: [(&[&str], &[u8], &str); 6] = [
        (&["run", "-"], misspelt.as_bytes(), "standard input: line 4: unknown key `rat`"),
        (&["run", "-"], b"\xff\xfev\0", "must be saved as UTF-8"),
        (&["run", "-"], &long, "over the limit of 1,000,000 bytes"),
        (&["run", "missing.toml"], b"", "error: missing.toml: "),
        (&["check"], b"", "<FILE>"),
        (&["play"], b"", "unrecognized subcommand"),
    ];
    for (arguments, input, cause) in cases {
        let Outcome { status, out, err } = finish(spawn(arguments), input);
        assert_eq!((status, out.as_str()), (2, ""));
        assert!(err.contains(cause), "{err}");
    }
}

#[test]
fn check_goes_through_every_file_and_reports_the_worst() {
    assert_eq!(partiscope(&["check", CASE], "").status, 0);
    let Outcome { status, out, .. } = partiscope(&["check", "missing.toml", CASE, "-"], SCENARIO);
    assert_eq!(status, 2);
    let wanted = "ok, 9 of 9 expectations met\nstandard input: ok, with nothing in `expect`\n";
    assert_eq!(out, format!("{CASE}: {wanted}"));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let mut child = spawn(&["run", "-"]);
    drop(child.stdout.take());
    let Outcome { status, err, .. } = finish(child, SCENARIO.as_bytes());
    assert_eq!((status, err.as_str()), (0, ""));
}
