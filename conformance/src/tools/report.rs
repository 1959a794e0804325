//! Compares a run with its recording, and puts the result into words.

use std::fs;

use anyhow::{Context, Result, anyhow, ensure};

use super::catalogue::Run;
use crate::compare::{Check, Comparison, SEEDS};
use crate::recording::{Recording, UNSEEN};
use crate::view::Subject;

/// Reads the run's recording, and refuses one that was made from another scenario.
pub fn load(run: &Run) -> Result<Recording> {
    let remedy = || format!("{}: run `cargo xtask record {}`", run.recording().display(), run.name);
    let text = fs::read_to_string(run.recording()).with_context(remedy)?;
    let fresh = text.lines().any(|line| line.strip_prefix("scenario ") == Some(&run.fingerprint()));
    ensure!(fresh, "the scenario has changed since {}", remedy());
    Recording::parse(&text, &run.scenario).with_context(remedy)
}

pub fn compare(run: &Run, recording: &Recording) -> Result<Comparison> {
    Comparison::new(&run.scenario, recording).map_err(|error| anyhow!("{}: {error}", run.name))
}

/// One line for the run, and one for each mismatch or, if `in_full`, for each check.
pub fn describe(run: &Run, comparison: &Comparison, in_full: bool) -> String {
    let (checks, failed) = (comparison.checks.len(), comparison.mismatches().count());
    let verdict = match failed {
        0 => format!("matches in all {checks} checks"),
        _ => format!("DIFFERS in {failed} of {checks} checks"),
    };
    let against = match comparison.kafka_varies {
        true => format!(" (Kafka varies, so against {SEEDS} seeds)"),
        false => format!(" (seed {})", comparison.run.scenario.seed),
    };
    let shown = comparison.checks.iter().filter(|check| in_full || !check.matches);
    let lines: String = shown.map(|check| describe_check(run, check)).collect();
    format!("{}: {verdict}{against}\n{lines}", run.name)
}

fn describe_check(run: &Run, check: &Check) -> String {
    let tolerance = match check.tolerance.millis() {
        0 => String::new(),
        millis => format!(" (± {millis} ms)"),
    };
    format!(
        "  {} take {}, {}, {}: Kafka {}, simulator {}{tolerance}\n",
        if check.matches { "ok     " } else { "DIFFERS" },
        check.take + 1,
        run.scenario.groups[check.group].name,
        check.subject.describe(&run.scenario),
        check.real,
        check.simulated_text(),
    )
}

/// Figures over several runs.
#[derive(Default)]
pub struct Totals {
    runs: usize,
    varying: usize,
    checks: usize,
    mismatches: usize,
    /// For each pause, how far it lies from the simulator's, in percent of its tolerance.
    gaps: Vec<u64>,
}

impl Totals {
    pub fn add(&mut self, comparison: &Comparison) {
        self.runs += 1;
        self.varying += usize::from(comparison.kafka_varies);
        self.checks += comparison.checks.len();
        self.mismatches += comparison.mismatches().count();
        let share = |check: &Check| (check.gap()?.0 * 100).checked_div(check.tolerance.0);
        let pauses = comparison.checks.iter().filter(|it| matches!(it.subject, Subject::Pause(..)));
        self.gaps.extend(pauses.filter_map(share));
    }

    pub fn describe(mut self) -> String {
        let Self { runs, varying, checks, mismatches, .. } = self;
        let mut text = format!(
            "Runs: {runs}, Kafka varying in {varying}. Checks: {checks}, failing {mismatches}."
        );
        self.gaps.sort_unstable();
        if let Some(worst) = self.gaps.last() {
            let (count, median) = (self.gaps.len(), self.gaps[self.gaps.len() / 2]);
            text += &format!(" Pauses: {count}, the median off by {median}% of its tolerance");
            text += &format!(" and the worst by {worst}%.");
        }
        text
    }
}

/// The claims of the scenario's `expect` that a take does not bear out.
pub fn unmet(run: &Run, recording: &Recording) -> Vec<String> {
    let takes = recording.takes.iter().zip(1..);
    let unmet = takes.flat_map(|(take, number)| {
        let claims = run.expect.check(&take.summary.tree()).into_iter();
        let is_seen =
            |path: &str| !UNSEEN.iter().any(|figure| path.ends_with(&format!(".{figure}")));
        claims.filter(move |claim| is_seen(&claim.path)).map(move |claim| {
            let (name, path) = (&run.name, claim.path);
            format!("{name}, take {number}: {path} is {}, not {}", claim.actual, claim.expected)
        })
    });
    unmet.collect()
}
