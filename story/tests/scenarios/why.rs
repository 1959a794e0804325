use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use partiscope_sim::run::{Options, Run};
use partiscope_sim::scenario;
use partiscope_sim::time::Time;
use partiscope_story::explain::sentence;
use partiscope_story::side::Side;
use partiscope_story::text::Language;
use partiscope_story::why::{self, Subject, Wait};

use crate::{languages, random_scenario, readable};

fn play(text: &str, trace_routine: bool) -> Side {
    let scenario = scenario::read(text).unwrap().variants.remove(0).scenario;
    let run = Run::new(scenario, Options { trace_routine, ..Options::default() }).unwrap();
    Side::new(String::new(), run)
}

fn group(settings: &str, actions: &str) -> Side {
    let shape = "version = 1\nduration = '7m'\ntopics.orders.partitions = 2";
    play(
        &format!("{shape}\nactions = [{actions}]\n[groups.g]\nmembers = ['A', 'B']\n{settings}"),
        true,
    )
}

fn pause(side: &Side, partition: usize) -> Subject {
    why::pauses(side, side.partitions[partition]).remove(0)
}

/// Holds each part but the network's against a phrase and a range of milliseconds.
#[track_caller]
fn assert_chain(side: &Side, subject: &Subject, expected: &[(&str, RangeInclusive<u64>)]) {
    let (trips, parts): (Vec<_>, Vec<_>) =
        why::why(side, subject).parts().into_iter().partition(|part| part.wait == Wait::Network);
    let english = Language::default();
    let found: Vec<_> =
        parts.iter().map(|part| (part.wait.phrase(side, &english), part.takes.millis())).collect();
    let agree =
        |((phrase, millis), (wanted, range)): (&(String, u64), &(&str, RangeInclusive<u64>))| {
            phrase == wanted && range.contains(millis)
        };
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(agree), "{found:#?}");
    assert!(trips.iter().all(|trips| trips.takes < Time::from_millis(25)), "{trips:?}");
}

#[test]
fn a_crash_waits_for_the_session_a_heartbeat_and_the_callbacks() {
    let side = group("on_revoke = '200ms'\non_assign = '300ms'", "{ at = '10s', crash = 'B' }");
    // B's last heartbeat was up to 3 s old. A revokes its one partition, and takes on both.
    let chain = [
        ("until B's session expired", 42_000..=45_001),
        ("waiting for A's next heartbeat", 1..=3_000),
        ("in A's onPartitionsRevoked", 200..=200),
        ("in A's onPartitionsAssigned", 600..=600),
    ];
    assert_chain(&side, &pause(&side, 1), &chain);
    assert_chain(&side, &pause(&side, 0), &chain[2..]);
    assert_chain(&side, &why::rebalances(&side)[0], &chain[1..3]);
    let origins = why::why(&side, &pause(&side, 0)).origins;
    let told = origins.iter().map(|&event| sentence(&side, event, &Language::default()));
    assert_eq!(Vec::from_iter(told), ["B dies without a word.", "A revokes P0."]);
}

#[test]
fn an_eager_member_waits_for_another_members_batch() {
    // B is at work from 9 s to 29 s. It hears of the rebalance within 3 s of 10 s, and so does A.
    let produce = "{ at = '9s', produce = 'orders', partition = 1, count = 20 }";
    let side = group("process = '1s'", &format!("{produce}, {{ at = '10s', start = 'C' }}"));
    let parts = why::why(&side, &why::rebalances(&side)[0]).parts();
    let batch = parts.iter().find(|part| part.wait == Wait::Batch(1)).unwrap();
    assert_eq!(batch.at + batch.takes, Time::from_secs(29));
    let chain =
        [("waiting for B's next heartbeat", 1..=3_000), ("waiting for B's batch", 16_000..=19_000)];
    assert_chain(&side, &why::rebalances(&side)[0], &chain);
}

#[test]
fn a_stall_waits_for_the_poll_deadline() {
    let side = group("", "{ at = '10s', stall = 'B' }");
    let chain = [
        ("until B's poll deadline passed", 300_000..=300_000),
        ("waiting for A's next heartbeat", 1..=3_000),
    ];
    assert_chain(&side, &pause(&side, 1), &chain);
}

#[test]
fn a_short_fault_or_a_static_restart_takes_as_long_as_it_was_told_to() {
    let side = group("", "{ at = '10s', freeze = 'B', for = '7s' }");
    assert_chain(&side, &pause(&side, 1), &[("while B was frozen", 7_000..=7_000)]);
    let side = group("static = true", "{ at = '10s', stop = 'B', for = '20s' }");
    assert_chain(&side, &pause(&side, 1), &[("until B started", 19_990..=20_000)]);
    assert_eq!(why::rebalances(&side), []);
}

#[test]
fn a_new_group_waits_out_the_initial_delay_twice_when_a_second_member_comes() {
    let side = group("cold = true", "");
    let chain = [("while the empty group waited for more members", 6_000..=6_000)];
    assert_chain(&side, &why::rebalances(&side)[0], &chain);
}

#[test]
fn under_kip_848_a_crash_waits_for_the_session_and_then_for_a_heartbeat() {
    let side = group(
        "on_assign = '300ms'\nconfig.group.protocol = 'consumer'",
        "{ at = '10s', crash = 'B' }",
    );
    // An idle poll() looks up within 100 ms at each of two stages.
    let chain = [
        ("until B's session expired", 40_000..=45_001),
        ("until a heartbeat made the coordinator compute the target", 1..=5_000),
        ("waiting for A's next poll()", 1..=200),
        ("in A's onPartitionsAssigned", 300..=300),
    ];
    assert_chain(&side, &pause(&side, 1), &chain);
    let session = why::why(&side, &pause(&side, 1)).links[0].wait;
    assert_eq!(session.setting(&side), Some("group.consumer.session.timeout.ms"));
}

#[test]
fn a_pause_that_outlasts_the_run_says_so() {
    let side = group("", "{ at = '6m50s', crash = 'B' }");
    let (pause, english) = (pause(&side, 1), Language::default());
    assert_eq!(
        readable(&pause.headline(&side, &english)),
        "P1 is still paused at the end, after 10 s"
    );
    assert_chain(
        &side,
        &pause,
        &[("with its owner stuck or gone, and nobody aware of it", 10_000..=10_000)],
    );
}

fn subjects(side: &Side) -> Vec<Subject> {
    let pauses = side.partitions.iter().flat_map(|&partition| why::pauses(side, partition));
    pauses.chain(why::rebalances(side)).collect()
}

#[test]
fn the_parts_add_up_to_every_pause_and_rebalance_exactly() {
    let (languages, mut waits) = (Vec::from_iter(languages()), BTreeSet::new());
    for seed in 0..300 {
        let side = play(&random_scenario::text(seed, seed % 2 == 1), false);
        let mut paused = Time::ZERO;
        for subject in subjects(&side) {
            let answer = why::why(&side, &subject);
            let mut reached = subject.time.start;
            for link in &answer.links {
                assert!(link.time.start == reached && !link.time.is_empty(), "seed {seed}");
                reached = link.time.end;
                if waits.insert(link.wait.name()) {
                    languages.iter().for_each(|it| drop(readable(&link.wait.phrase(&side, it))));
                }
            }
            let sum = answer.parts().iter().fold(Time::ZERO, |sum, part| sum + part.takes);
            assert_eq!((reached, sum), (subject.time.end, subject.length()), "seed {seed}");
            if matches!(subject.topic, why::Topic::Pause(_)) {
                paused += sum;
            }
        }
        let measured = side.summary().paused_by_cause.iter().fold(Time::ZERO, |sum, &it| sum + it);
        assert_eq!(paused, measured, "seed {seed}");
    }
    assert!(waits.len() >= 22, "too few kinds of wait were met: {waits:?}");
}

#[test]
fn tracing_routine_messages_does_not_change_the_answer() {
    for seed in 0..100 {
        let text = random_scenario::text(seed, seed % 8 < 4);
        let (brief, full) = (play(&text, false), play(&text, true));
        for (subject, same) in subjects(&brief).iter().zip(subjects(&full)) {
            assert_eq!(
                why::why(&brief, subject).links,
                why::why(&full, &same).links,
                "seed {seed}"
            );
        }
    }
}
