//! The simulator's murmur2 partitioning against the recorded answers of Kafka's.

use partiscope_conformance::keys::{problems, recording_path};
use partiscope_sim::partition_for_key;

#[test]
fn every_key_goes_where_kafka_sends_it() {
    let recording = std::fs::read_to_string(recording_path()).unwrap();
    let lines: Vec<_> = recording.lines().filter(|line| !line.starts_with('#')).collect();
    let problems = problems();
    assert_eq!(lines.len(), problems.len(), "run `cargo xtask record keys`");
    for (problem, line) in problems.iter().zip(lines) {
        let partition = partition_for_key(&problem.key, problem.partitions);
        assert_eq!(format!("{problem} {partition}"), line);
    }
}
