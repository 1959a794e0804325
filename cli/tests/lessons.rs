//! The commands that list, play and check lessons.

mod support;

use std::fs;

use partiscope_story::audit::Edition;
use partiscope_story::course::Course;
use serde_json::{Value, json};
use support::{Outcome, partiscope};

const LESSON: &str = "eager-vs-cooperative";
const FOLDER: &str = "../lessons/eager-vs-cooperative";

fn printed(arguments: &[&str]) -> String {
    let Outcome { status, out, err } = partiscope(arguments, "");
    assert_eq!((status, err.as_str()), (0, ""));
    out
}

fn run(options: &[&str]) -> String {
    printed(&[&["run", "--lesson", LESSON], options].concat())
}

fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

/// A copy of the lesson's folder, with one change to its `lesson.toml`.
fn edited(name: &str, from: &str, to: &str) -> String {
    let folder = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
    fs::create_dir_all(&folder).unwrap();
    for entry in fs::read_dir(FOLDER).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), format!("{folder}/{}", entry.file_name().display())).unwrap();
    }
    let script = format!("{folder}/lesson.toml");
    fs::write(&script, fs::read_to_string(&script).unwrap().replacen(from, to, 1)).unwrap();
    folder
}

#[test]
fn lessons_lists_the_course_in_order_in_each_language() {
    let course = Course::built_in().unwrap();
    let editions: Vec<_> =
        course.lessons().map(|id| (id, Edition::built_in(id).unwrap())).collect();
    for (index, (language, _)) in editions[0].1.translations.iter().enumerate() {
        let (mut rows, mut lines) = (Vec::new(), Vec::new());
        for (id, Edition { lesson, translations }) in &editions {
            let title = translations[index].1.title.as_str();
            rows.push(json!({ "id": id, "title": title, "steps": lesson.steps.len() }));
            lines.push((*id, title));
        }
        assert_eq!(parsed(&printed(&["lessons", "--json", "--lang", language.code])), json!(rows));
        let out = printed(&["lessons", "--lang", language.code]);
        let listed = out.lines().map(|line| line.split_once(' ').unwrap());
        assert_eq!(Vec::from_iter(listed.map(|(id, title)| (id, title.trim()))), lines);
    }
}

#[test]
fn a_lesson_plays_the_same_by_id_by_folder_and_as_a_scenario() {
    assert!(run(&[]).starts_with("Eager vs Cooperative\n"));
    assert_eq!(run(&[]), printed(&["run", "--lesson", FOLDER]));
    assert_eq!(run(&["--json"]), printed(&["run", &format!("{FOLDER}/scenario.toml"), "--json"]));
}

#[test]
fn set_moves_each_control_that_it_names() {
    let eager = |options: &[&str]| {
        parsed(&run(&[&["--json"], options].concat()))["variants"]["eager"]["groups"]["billing"]
            .take()
    };
    let (usual, changed) = (eager(&[]), eager(&["--set", "callback=0ms", "--set", "partitions=6"]));
    assert_eq!([&usual["paused_partitions"], &changed["paused_partitions"]], [3, 6]);
    let stop = |summary: &Value| summary["stop_the_world_ms"].as_u64().unwrap();
    assert!(stop(&changed) < stop(&usual));
}

#[test]
fn steps_prints_every_caption_and_the_right_answer_before_the_summary() {
    for (language, prose) in Edition::built_in(LESSON).unwrap().translations {
        let out = run(&["--steps", "--lang", language.code]);
        for (number, passage) in (1..).zip(&prose.passages) {
            let heading = format!("{number}. {} [", passage.heading.replace('`', ""));
            assert!(out.contains(&heading), "{heading} is not in {out}");
        }
        let questions = prose.passages.iter().filter(|passage| passage.asks()).count();
        assert_eq!(out.matches("[x]").count(), questions);
        assert!(!out.contains('{') && out.ends_with(&run(&["--lang", language.code])), "{out}");
    }
    let captions = |out: String| out.split_once("\n\n").unwrap().0.to_owned();
    assert_ne!(captions(run(&["--steps"])), captions(run(&["--steps", "--set", "callback=0ms"])));
}

#[test]
fn steps_as_json_has_the_same_captions_and_the_figures_of_each_side() {
    let (text, steps) = (run(&["--steps"]), run(&["--steps", "--json"]));
    let steps: Vec<Value> = serde_json::from_str(&steps).unwrap();
    for step in &steps {
        let [heading, at, caption] =
            ["heading", "at", "caption"].map(|key| step[key].as_str().unwrap());
        assert!(text.contains(&format!("{heading} [{at}]\n   {caption}\n")), "{step}");
    }
    let last = steps.last().unwrap();
    assert_eq!(last["sides"], json!(["eager", "cooperative"]));
    let summaries: Value = serde_json::from_str(&run(&["--json"])).unwrap();
    let moved = ["eager", "cooperative"].map(|side| {
        let groups = summaries["variants"][side]["groups"].as_object().unwrap();
        groups.values().next().unwrap()["moved"].to_string()
    });
    assert_eq!(last["figures"]["moved"], json!(moved));
}

#[test]
fn trace_narrates_each_variant_in_the_chosen_language() {
    let (english, korean) = (run(&["--trace"]), run(&["--trace", "--lang", "ko"]));
    assert!(english.starts_with("[eager]\n") && english.contains("\n[cooperative]\n"));
    let leaving = "C tells the coordinator that it is leaving.";
    assert_eq!([&english, &korean].map(|out| out.matches(leaving).count()), [2, 0]);
    assert_eq!(english.lines().count(), korean.lines().count());
}

#[test]
fn check_passes_a_sound_lesson_and_lists_the_faults_of_another() {
    assert_eq!(printed(&["check", "--lesson", LESSON]), format!("{LESSON}: ok\n"));
    let claim = "[proves]\n\"Nothing moves\" = \"end.moved == 0\"";
    let folder = edited("false-claim", "[proves]", claim);
    let Outcome { status, out, err } = partiscope(&["check", "--lesson", &folder], "");
    assert_eq!((status, out), (1, format!("{folder}: FAILED\n")));
    assert!(err.starts_with(&format!("unmet: {folder}: \"Nothing moves\" is false")), "{err}");
}

#[test]
fn bad_input_exits_with_2_and_names_the_cause() {
    let broken = edited("misspelt-key", "show", "shwo");
    let cases: [(&[&str], &str); 11] = [
        (&["run", "--lesson", "eager-protocl"], "`eager-protocol`"),
        (&["check", "--lesson", "nope"], "there is no lesson `nope`"),
        (&["run", "--lesson", "no/folder"], "no/folder: lesson.toml: "),
        (&["check", "--lesson", &broken], "lesson.toml: line 1: "),
        (&["run", "--lesson", LESSON, "--set", "callback=7s"], "takes callback=0ms|"),
        (&["run", "--lesson", LESSON, "--set", "colour=red"], "cannot set `colour=red`"),
        (&["run", "--lesson", LESSON, "--set", "callback"], "cannot set `callback`"),
        (&["run", "--lesson", LESSON, "--json", "--trace"], "cannot be used with"),
        (&["run", "--lesson", LESSON, "file.toml"], "cannot be used with"),
        (&["run", "file.toml", "--set", "callback=0ms"], "cannot be used with"),
        (&["lessons", "--lang", "xx"], "possible values: en"),
    ];
    for (arguments, cause) in cases {
        let Outcome { status, out, err } = partiscope(arguments, "");
        assert_eq!((status, out.as_str()), (2, ""), "{arguments:?}");
        assert!(err.contains(cause), "{arguments:?}: {err}");
    }
}

#[test]
fn a_challenge_is_checked_from_its_folder() {
    let folder = "../challenges/notice-the-crash";
    assert_eq!(printed(&["check", folder]), format!("{folder}: ok\n"));
}
