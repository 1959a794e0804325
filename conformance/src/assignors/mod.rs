//! Puts seeded problems to Kafka's own assignors and records the answers in `assignors/`.

mod problem;

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use partiscope_sim::assignor::{Assignor, ServerAssignor};
use partiscope_sim::partition::Partition;
use serde::Deserialize;

pub use self::problem::{Problem, Solver, write_assignment};
use crate::tools::oracle::{self, Report};

/// The Java class that answers.
const ORACLE: &str = "partiscope.assignors.Oracle";

const LEGEND: &str = "\
# Written by `cargo xtask record assignors`: do not edit. One problem a line.
#
#   t:3 u:2 | tu i7 t0,2u1@5 | t => t0u0,1 | t1,2
#
# Topics t and u have 3 and 2 partitions. Members follow in member-id order. The first subscribes to
# both, has instance id i7, and got t-0, t-2 and u-1 in generation 5. The second is new. After the
# arrow come each member's partitions, when Java's hash order of the members is their id order.
# `or` separates answers that hang on the hashes of topic names. `~N` means that other member ids
# and topic names drew N different answers in all. `!` marks a fault in Kafka's assignor.
";

pub fn problems(assignor: Solver) -> Vec<Problem> {
    let count = match assignor {
        Solver::Client(Assignor::Range | Assignor::RoundRobin)
        | Solver::Server(ServerAssignor::Range) => 250,
        _ => 750,
    };
    (0..count).map(|seed| Problem::from_seed(assignor, seed)).collect()
}

pub fn recording_path(assignor: Solver) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("assignors/{}.txt", String::from(assignor)))
}

/// Rewrites every recording.
pub fn record() -> Result<()> {
    for assignor in Solver::all() {
        let problems = problems(assignor);
        let Report::<Verdict> { kafka, verdicts } = oracle::ask(ORACLE, &problems)?;
        let mut text =
            format!("# Apache Kafka {kafka}, {} assignor.\n{LEGEND}", String::from(assignor));
        for (problem, verdict) in problems.iter().zip(verdicts) {
            let mut answers: Vec<_> =
                verdict.in_id_order.iter().map(|a| a.write(problem)).collect();
            answers.sort();
            write!(text, "{problem} {}", answers.join(" or "))?;
            if verdict.distinct > 1 {
                write!(text, " ~{}", verdict.distinct)?;
            }
            text.push('\n');
        }
        let path = recording_path(assignor);
        std::fs::write(&path, text).with_context(|| format!("writing {}", path.display()))?;
    }
    Ok(())
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Verdict {
    in_id_order: Vec<Answer>,
    distinct: u32,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Answer {
    Assigned { assignment: Vec<Vec<Partition>> },
    Failed { failure: String },
}

impl Answer {
    fn write(&self, problem: &Problem) -> String {
        match self {
            Self::Failed { failure } => format!("!{failure}"),
            Self::Assigned { assignment } => {
                let subscribed = problem.members.iter().zip(assignment).all(|(member, given)| {
                    given.iter().all(|partition| member.topics.contains(&partition.topic))
                });
                let fault = if subscribed { "" } else { "!NotSubscribed " };
                format!("{fault}{}", write_assignment(assignment))
            }
        }
    }
}
