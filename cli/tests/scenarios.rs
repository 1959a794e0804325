//! What the command makes of any scenario: its steps, and its comparison of modes.

mod support;

use serde_json::Value;
use support::{Outcome, partiscope};

const SCENARIO: &str = "version = 1
duration = '2m'
topics.orders = { partitions = 4, rate = 10 }
groups.billing = { members = ['A', 'B'], config.max.poll.interval.ms = 20000 }
actions = [{ at = '10s', crash = 'B' }]
";

fn succeed(arguments: &[&str], input: &str) -> String {
    let Outcome { status, out, err } = partiscope(arguments, input);
    assert_eq!((status, err.as_str()), (0, ""));
    out
}

#[test]
fn steps_prints_the_narration_or_the_captions_before_the_same_summary() {
    let told = succeed(&["run", "-", "--steps"], SCENARIO);
    assert!(told.contains("2. B crashes [0:10.000]"), "{told}");
    assert!(told.ends_with(&succeed(&["run", "-"], SCENARIO)), "{told}");
    let own = format!("{SCENARIO}[[captions]]\nat = '5s'\nheading = 'Calm'\ntext = 'So far.'");
    assert!(
        succeed(&["run", "-", "--steps"], &own).starts_with("1. Calm [0:05.000]\n   So far.\n\n")
    );
    let Outcome { status, err, .. } = partiscope(&["check", "-"], &own.replace("'5s'", "'soon'"));
    assert!(status == 2 && err.contains("line 7"), "{err}");
}

#[test]
fn compare_prints_a_table_for_each_incident_and_the_way_to_a_mode() {
    let out = succeed(&["compare", "-", "--seeds", "1", "--to", "kip848"], SCENARIO);
    assert_eq!(out.matches("Eager (yours)").count(), 4, "{out}");
    assert!(out.contains("\ngroup.protocol=consumer\n"), "{out}");
}

#[test]
fn compare_gives_each_seed_as_json_and_follows_the_assumptions() {
    let out = succeed(&["compare", "-", "--json", "--seeds", "2", "--assume", "down=7s"], SCENARIO);
    let json: Value = serde_json::from_str(&out).unwrap();
    let pauses = json["incidents"]["deploy"]["static"]["paused_ms"].as_array().unwrap();
    assert!(
        pauses.len() == 2 && pauses.iter().all(|ms| ms.as_u64().unwrap().abs_diff(28_000) < 50)
    );
    assert_eq!(json["rollouts"]["both"]["steps"].as_array().unwrap().len(), 1);
    assert_eq!([&json["mode"], &json["assumptions"]["down"]], ["eager", "7s"]);
}

#[test]
fn compare_names_what_is_wrong() {
    let cases = [
        (["--assume", "down=soon"], "`down` must be a duration"),
        (["--assume", "down"], "NAME=VALUE"),
        (["--assume", "gap=30d"], "duration"),
        (["--group", "biling"], "billing"),
    ];
    for ([option, value], cause) in cases {
        let Outcome { status, err, .. } = partiscope(&["compare", "-", option, value], SCENARIO);
        assert!(status == 2 && err.contains(cause), "{value}: {err}");
    }
}
