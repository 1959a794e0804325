//! An edit means what it says and keeps the comments, however the file is written.

use partiscope_sim::time::Time;
use partiscope_story::edit::Written;
use partiscope_story::lesson::{Lesson, SCENARIO_FILE, SCRIPT_FILE};
use partiscope_story::{course, edit};
use rand::seq::IndexedRandom;

use crate::spellings::Writer;
use crate::support::{comments, meaning};

const SEEDS: u64 = 200;
const CHANGES: [(&str, &str); 14] = [
    ("seed", "7"),
    ("duration", "'3m'"),
    ("topics.orders.partitions", "12"),
    ("topics.\"주문.retry\".hot_share", "0.5"),
    ("groups.billing.process", "'3ms'"),
    ("groups.billing.members", "['A', 'B', 'C']"),
    ("groups.billing.config.session.timeout.ms", "20000"),
    ("groups.billing.config.\"max.poll.records\"", "50"),
    ("groups.billing.member.A.config.max.poll.interval.ms", "9000"),
    ("cluster.config.group.max.size", "9"),
    ("actions.stall.at", "'15s'"),
    ("actions.stall.for", "'5s'"),
    ("variants.quick.actions.stall.for", "'8s'"),
    ("variants.late.groups.billing.config.heartbeat.interval.ms", "1000"),
];

#[test]
fn setting_a_path_is_the_same_as_overriding_it() {
    for seed in 0..SEEDS {
        let mut writer = Writer::new(seed);
        let original = writer.scenario();
        let mut changes: Vec<_> = CHANGES.sample_array::<_, 5>(&mut writer.random).unwrap().into();
        changes.retain(|(path, _)| original.contains("variants") || !path.starts_with("variants"));
        let edited = changes
            .iter()
            .fold(original.clone(), |text, (path, value)| edit::set(&text, path, value).unwrap());
        assert!(meaning(&edited, &[]) == meaning(&original, &changes), "{changes:?}\n{edited}");
        assert_eq!(comments(&edited), comments(&original), "{edited}");
    }
}

#[test]
fn unsetting_a_setting_brings_back_its_default() {
    let path = "groups.billing.config.session.timeout.ms";
    for seed in 0..SEEDS {
        let original = Writer::new(seed).scenario();
        let edited = edit::unset(&original, path).unwrap();
        assert!(!edited.contains("session"), "{edited}");
        assert!(meaning(&edited, &[]) == meaning(&original, &[(path, "45000")]), "{edited}");
    }
}

#[test]
fn a_new_action_reaches_every_variant() {
    for seed in 0..SEEDS {
        let original = Writer::new(seed).scenario();
        let edited = edit::add_action(&original, &[("at", "'77s'"), ("crash", "'A'")]).unwrap();
        assert_eq!(comments(&edited), comments(&original), "{edited}");
        for ((_, before), (_, after)) in meaning(&original, &[]).iter().zip(meaning(&edited, &[])) {
            let (last, rest) = after.actions.split_last().unwrap();
            assert_eq!((last.at, rest), (Time::from_millis(77_000), &before.actions[..]));
        }
    }
}

#[test]
fn what_is_new_is_written_like_what_is_there() {
    let set = |text, path| edit::set(text, path, "2").unwrap();
    assert_eq!(set("a = { b = 1 }\n", "a.c"), "a = { b = 1, c = 2 }\n");
    assert_eq!(set("a.b = 1\n", "a.c"), "a.b = 1\na.c = 2\n");
    assert_eq!(set("[a.b]\nc = 1\n", "a.d.c"), "[a.b]\nc = 1\n\n[a.d]\nc = 2\n");
    assert_eq!(
        set("[groups.g]\nmembers = 1\n", "groups.g.config.max.poll.records"),
        "[groups.g]\nmembers = 1\nconfig.\"max.poll.records\" = 2\n"
    );
    let add = |text| edit::add_action(text, &[("at", "'1s'")]).unwrap();
    assert_eq!(add("version = 1\n"), "version = 1\n\n[[actions]]\nat = '1s'\n");
    assert_eq!(
        add("actions = [{ at = '0s' }]\n"),
        "actions = [\n    { at = '0s' },\n    { at = '1s' },\n]\n"
    );
}

#[test]
fn an_action_moves_in_every_variant_that_has_it() {
    for seed in 0..SEEDS {
        let original = Writer::new(seed).scenario();
        let add = |at| edit::add_action(&original, &[("at", at), ("crash", "'A'")]).unwrap();
        let added = add("'77s'");
        let crash =
            Written::new(&added).unwrap().actions().iter().position(|it| it.verb == "crash");
        let moved = edit::move_action(&added, crash.unwrap(), Time::from_secs(5)).unwrap();
        assert!(meaning(&moved, &[]) == meaning(&add("'5s'"), &[]), "{moved}");
        assert_eq!(comments(&moved), comments(&original), "{moved}");
        let removed = edit::remove_action(&moved, crash.unwrap()).unwrap();
        assert!(meaning(&removed, &[]) == meaning(&original, &[]), "{removed}");
        assert_eq!(comments(&removed), comments(&original), "{removed}");
    }
}

#[test]
fn removing_every_action_leaves_none_in_any_variant() {
    for seed in 0..SEEDS {
        let mut text = Writer::new(seed).scenario();
        for left in (0..Written::new(&text).unwrap().actions().len()).rev() {
            text = edit::remove_action(&text, seed as usize % (left + 1)).unwrap();
            assert_eq!(Written::new(&text).unwrap().actions().len(), left, "{text}");
        }
        assert!(meaning(&text, &[]).iter().all(|(_, it)| it.actions.is_empty()), "{text}");
    }
}

#[test]
fn a_removed_action_takes_only_its_own_comment_along() {
    let line = |name: &str| format!("  {{ at = '1s', stop = '{name}' }}, # {name}\n");
    let text = |names: &[&str]| {
        format!("actions = [\n{}]\n", names.iter().map(|&name| line(name)).collect::<String>())
    };
    for (place, left) in [["B", "C"], ["A", "C"], ["A", "B"]].iter().enumerate() {
        assert_eq!(edit::remove_action(&text(&["A", "B", "C"]), place).unwrap(), text(left));
    }
}

#[test]
fn a_lesson_opens_with_any_of_its_what_if_values() {
    for id in course::folders() {
        let [script, scenario] =
            [SCRIPT_FILE, SCENARIO_FILE].map(|it| course::file(id, it).unwrap());
        let lesson = Lesson::read(script, scenario).unwrap();
        for choices in lesson.every_choice() {
            let text = edit::lesson_scenario(&lesson, &choices).unwrap();
            let played = lesson.scenario_with(&choices).unwrap().variants.into_iter();
            let played: Vec<_> = played.map(|variant| (variant.name, variant.scenario)).collect();
            assert!(meaning(&text, &[]) == played, "{id} at {choices:?}:\n{text}");
        }
    }
}
