//! Every challenge is one, and the audit notices a challenge that is not.

use std::collections::BTreeSet;
use std::fs;

use partiscope_story::challenge::{self, Challenge};
use partiscope_story::text::Language;

fn all() -> impl Iterator<Item = (&'static str, Challenge)> {
    let read = |id| Challenge::built_in(id).unwrap_or_else(|error| panic!("{id}: {error}"));
    challenge::folders().map(move |id| (id, read(id)))
}

/// "Notice the crash", with one of its files changed.
fn spoilt(file: &str, old: &str, new: &str) -> Result<Challenge, String> {
    Challenge::read(&|name| {
        let text = fs::read_to_string(format!("../challenges/notice-the-crash/{name}")).unwrap();
        assert!(name != file || text.contains(old), "{file} has no `{old}`");
        Ok(if name == file { text.replace(old, new) } else { text })
    })
}

#[test]
fn the_list_has_every_folder_once() {
    let mut listed = challenge::ids();
    listed.sort();
    assert_eq!(listed, challenge::folders().collect::<Vec<_>>());
    assert!(listed.len() >= 8);
}

#[test]
fn each_starts_unsolved_has_a_solution_and_is_not_solved_by_longer_timeouts() {
    let faults = all().flat_map(|(id, it)| it.audit().into_iter().map(move |fault| (id, fault)));
    assert_eq!(faults.collect::<Vec<_>>(), []);
}

#[test]
fn every_goal_has_words_in_every_language() {
    for (id, challenge) in all() {
        let outcomes = challenge.play(&challenge.attempt(&challenge.start()).unwrap()).unwrap();
        for language in Language::codes().filter_map(Language::named) {
            let mut names = BTreeSet::new();
            for (goal, &outcome) in challenge.goals.iter().zip(&outcomes) {
                let words = [goal.target(&language), goal.complaint(outcome, &language)];
                assert!(
                    words.iter().all(|it| !it.is_empty() && !it.contains('⟦')),
                    "{id}: {words:?}"
                );
                assert!(names.insert(goal.name(&language)), "{id}: two goals have one name");
            }
        }
    }
}

#[test]
fn an_attempt_is_judged_goal_by_goal() {
    let (challenge, english) =
        (Challenge::built_in("notice-the-crash").unwrap(), Language::default());
    // A session of 10 s notices the crash in time, and evicts the frozen member too.
    let outcomes = challenge.play(&challenge.attempt(&vec![2, 1, 2]).unwrap()).unwrap();
    let ([pause, evictions], [first, second]) = (&challenge.goals[..], &outcomes[..]) else {
        panic!("there are two goals");
    };
    assert!(first.met && (10_000..15_000).contains(&first.measured));
    assert_eq!(pause.target(&english).replace('\u{a0}', " "), "goal: at most 25 s");
    assert_eq!((second.met, second.measured), (false, 2));
    assert!(evictions.complaint(*second, &english).starts_with("Too many members were removed"));
}

#[test]
fn settings_that_kafka_refuses_are_refused_until_one_is_unset() {
    let challenge = Challenge::built_in("deploy-without-stopping").unwrap();
    let play = |choices: [usize; 4]| challenge.play(&challenge.attempt(&choices.into()).unwrap());
    let refusal = play([4, 0, 0, 1]).unwrap_err();
    assert!(refusal.message.contains("Kafka refuses `partition.assignment.strategy`"), "{refusal}");
    assert!(challenge::is_solved(&play([0, 0, 0, 1]).unwrap()));
}

#[test]
fn the_audit_notices_each_kind_of_fault() {
    let (scenario, rules) = ("scenario.toml", "challenge.toml");
    let faults = [
        (scenario, "max = 25000", "max = 50000", "the incident: every goal is met"),
        (
            rules,
            "session = 20000",
            "session = 10000",
            "the solution: `groups.billing.evictions` is 2",
        ),
        (
            rules,
            "start = 45000",
            "start = 6000",
            "longer timeouts: every goal is met at session=20000",
        ),
        (
            scenario,
            "longest_pause_ms.max = 25000\nevictions.max = 1",
            "evictions = 0",
            "half an hour",
        ),
        (rules, "[1000, 3000, 15000]", "[3000, 500000]", "`heartbeat` has no second value"),
        (rules, "session-timeout", "sessions", "there is no lesson `sessions`"),
        ("ko.md", "## solved", "- 하나 더\n## solved", "ko.md and en.md differ"),
    ];
    for (file, old, new, wanted) in faults {
        let found = spoilt(file, old, new).unwrap().audit();
        assert!(found.iter().any(|fault| fault.contains(wanted)), "`{wanted}` is not in {found:?}");
    }
}

#[test]
fn a_mistake_in_a_file_is_refused_by_name() {
    let mistakes = [
        ("challenge.toml", "session = 20000", "sesion = 20000", "unknown key `sesion`"),
        ("challenge.toml", "session = 20000", "session = 7", "one of `values`"),
        ("scenario.toml", "evictions.max", "eviction.max", "the summary has no"),
        ("scenario.toml", "[expect.", "[variants.one.expect.", "no `variants`"),
        ("en.md", "## hints", "## tips", "`## hints: …` needs a list"),
    ];
    for (file, old, new, wanted) in mistakes {
        let error = spoilt(file, old, new).unwrap_err();
        assert!(error.starts_with(file) && error.contains(wanted), "{error}");
    }
}
