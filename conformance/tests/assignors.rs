//! The simulator's assignors against the recorded answers of Kafka's.

use partiscope_conformance::assignors::{Solver, problems, recording_path, write_assignment};
use partiscope_sim::assignor::{Assignor, ServerAssignor};

/// How the problems fell out. `docs/fidelity.md` quotes these figures.
#[derive(Debug, Default, PartialEq)]
struct Matches {
    /// Kafka has one answer, and the simulator gives it.
    only_answer: u32,
    /// Kafka's answer hangs on hash order, and the simulator gives the one for id order.
    in_id_order: u32,
    /// Kafka throws, or assigns to a member who does not subscribe.
    kafka_faults: u32,
}

fn compare(assignor: Solver) -> Matches {
    let recording = std::fs::read_to_string(recording_path(assignor)).unwrap();
    let lines: Vec<_> = recording.lines().filter(|line| !line.starts_with('#')).collect();
    let problems = problems(assignor);
    let outdated = "the problems have changed: run `cargo xtask record assignors`";
    assert_eq!(lines.len(), problems.len(), "{outdated}");

    let mut matches = Matches::default();
    let mut mismatches = Vec::new();
    for (problem, line) in problems.iter().zip(lines) {
        let verdict = line.strip_prefix(&format!("{problem} ")).expect(outdated);
        let (answers, hash_dependent) =
            verdict.split_once(" ~").map_or((verdict, false), |(answers, _)| (answers, true));
        let ours = write_assignment(&problem.solve());
        match (answers.split(" or ").any(|answer| answer == ours), hash_dependent) {
            (true, false) => matches.only_answer += 1,
            (true, true) => matches.in_id_order += 1,
            _ if answers.split(" or ").all(|a| a.starts_with('!')) => matches.kafka_faults += 1,
            _ => mismatches.push(format!("{line}\n  but the simulator gives {ours}")),
        }
    }
    assert!(mismatches.is_empty(), "{} differ:\n{}", mismatches.len(), mismatches.join("\n"));
    matches
}

#[test]
fn range_matches_kafka() {
    assert_eq!(
        compare(Solver::Client(Assignor::Range)),
        Matches { only_answer: 250, ..Matches::default() }
    );
}

#[test]
fn round_robin_matches_kafka() {
    assert_eq!(
        compare(Solver::Client(Assignor::RoundRobin)),
        Matches { only_answer: 250, ..Matches::default() }
    );
}

#[test]
fn sticky_matches_kafka() {
    let expected = Matches { only_answer: 719, in_id_order: 25, kafka_faults: 6 };
    assert_eq!(compare(Solver::Client(Assignor::Sticky)), expected);
}

#[test]
fn cooperative_sticky_matches_kafka() {
    let expected = Matches { only_answer: 731, in_id_order: 17, kafka_faults: 2 };
    assert_eq!(compare(Solver::Client(Assignor::CooperativeSticky)), expected);
}

#[test]
fn the_servers_range_matches_kafka() {
    let expected = Matches { only_answer: 250, ..Matches::default() };
    assert_eq!(compare(Solver::Server(ServerAssignor::Range)), expected);
}

#[test]
fn uniform_matches_kafka() {
    let expected = Matches { only_answer: 274, in_id_order: 476, kafka_faults: 0 };
    assert_eq!(compare(Solver::Server(ServerAssignor::Uniform)), expected);
}
