//! `partiscope import`, as a user runs it.

mod support;

use support::partiscope;

const SETTINGS: &str = "../import/tests/samples/01-java-escapes.properties";
const TABLE: &str = "../import/tests/samples/07-describe-stable.txt";

#[test]
fn the_scenario_plays() {
    let imported = partiscope(&["import", SETTINGS, TABLE, "--rate", "8", "--process", "3s"], "");
    assert_eq!(imported.status, 0);
    assert!(imported.out.contains("partitions = 6\nrate = 6\n"), "{}", imported.out);
    assert!(imported.err.contains("properties, line 9: A full batch outlasts"), "{}", imported.err);
    assert!(imported.err.contains("The group cannot keep up"), "{}", imported.err);
    let played = partiscope(&["run", "-"], &imported.out);
    assert_eq!((played.status, played.err.as_str()), (0, ""));
    assert!(played.out.contains("parcel-sorter"));
}

#[test]
fn a_choice_is_asked_for_and_taken() {
    let arguments = ["import", "--json", "-", SETTINGS];
    let open = partiscope(&arguments, "max.poll.records=7");
    assert!(open.err.contains("7 | 50") && open.err.contains("--choose max.poll.records="));
    assert!(!open.out.contains("max.poll.records"));
    let chosen = [&arguments[..], &["--choose", "max.poll.records=7"]].concat();
    assert!(partiscope(&chosen, "max.poll.records=7").out.contains("\"max.poll.records\": 7"));
}

#[test]
fn text_with_nothing_to_import_is_bad_input_in_the_users_language() {
    let outcome = partiscope(&["import", "-", "--lang", "ko"], "password=hunter2");
    assert_eq!((outcome.status, outcome.out.as_str()), (2, ""));
    assert!(outcome.err.contains("찾지 못했습니다") && !outcome.err.contains("hunter2"));
}
