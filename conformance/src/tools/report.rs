//! Compares a run with its recording, and puts the result into words.

use std::fs;

use anyhow::{Context, Result, anyhow, ensure};
use partiscope_sim::summary::Node;
use partiscope_sim::time::Time;

use super::catalogue::Run;
use super::cluster_report;
use crate::compare::{Check, Comparison, SEEDS};
use crate::recording::{Recording, UNSEEN};
use crate::view::Subject;

#[derive(Clone, Copy)]
pub struct Options {
    /// Whether to describe every check, and not only the mismatches.
    pub in_full: bool,
    /// Whether to compare what depends on timing too.
    pub timed: bool,
}

/// How a run of either kind compares.
pub struct Outcome {
    pub checks: usize,
    pub mismatches: usize,
    pub kafka_varies: bool,
    /// Which seeds the takes were held against.
    pub against: String,
    /// A line for each check that is shown.
    pub details: String,
    /// The claims of the scenario's `expect` that a take does not bear out.
    pub unmet: Vec<String>,
    /// For each pause or change, how far it lies from the simulator's, in percent of its tolerance.
    pub gaps: Vec<u64>,
    /// For each take, the longest that the machine held anything up.
    pub delays: Vec<Time>,
}

/// Reads the run's recording, and refuses one that was made from another scenario.
pub fn load(run: &Run) -> Result<String> {
    let remedy = || format!("{}: run `cargo xtask record {}`", run.recording().display(), run.name);
    let text = fs::read_to_string(run.recording()).with_context(remedy)?;
    let heading = format!("scenario {}", run.fingerprint()?);
    ensure!(
        text.lines().any(|line| line == heading),
        "the scenario has changed since {}",
        remedy()
    );
    Ok(text)
}

pub fn judge(run: &Run, recording: &str, options: Options) -> Result<Outcome> {
    let judge = if run.is_cluster() { cluster_report::judge } else { judge_groups };
    judge(run, recording, options).with_context(|| format!("the recording of {}", run.name))
}

pub fn compare(run: &Run, recording: &Recording) -> Result<Comparison> {
    Comparison::new(&run.scenario, recording).map_err(|error| anyhow!("{}: {error}", run.name))
}

fn judge_groups(run: &Run, text: &str, options: Options) -> Result<Outcome> {
    let recording = <Recording>::parse(text, &run.scenario)?;
    let mut comparison = compare(run, &recording)?;
    comparison.checks.retain(|check| options.timed || !check.subject.depends_on_timing());
    let shown = comparison.checks.iter().filter(|check| options.in_full || !check.matches);
    let pauses = comparison.checks.iter().filter(|it| matches!(it.subject, Subject::Pause(..)));
    Ok(Outcome {
        checks: comparison.checks.len(),
        mismatches: comparison.mismatches().count(),
        kafka_varies: comparison.kafka_varies,
        against: match comparison.kafka_varies {
            true => format!("Kafka varies, so against {SEEDS} seeds"),
            false => format!("seed {}", comparison.run.scenario.seed),
        },
        details: shown.map(|check| describe_check(run, check)).collect(),
        unmet: unmet(run, recording.takes.iter().map(|take| take.summary.tree())),
        gaps: pauses.filter_map(|it| (it.gap()?.0 * 100).checked_div(it.tolerance.0)).collect(),
        delays: recording.takes.iter().map(|take| take.delay).collect(),
    })
}

impl Outcome {
    /// One line for the run, and then the details.
    pub fn describe(&self, run: &Run) -> String {
        let Self { checks, mismatches, against, details, .. } = self;
        let verdict = match mismatches {
            0 => format!("matches in all {checks} checks"),
            _ => format!("DIFFERS in {mismatches} of {checks} checks"),
        };
        format!("{}: {verdict} ({against})\n{details}", run.name)
    }
}

pub(super) fn mark(matches: bool) -> &'static str {
    if matches { "ok     " } else { "DIFFERS" }
}

fn describe_check(run: &Run, check: &Check) -> String {
    let tolerance = match check.tolerance.millis() {
        0 => String::new(),
        millis => format!(" (± {millis} ms)"),
    };
    format!(
        "  {} take {}, {}, {}: Kafka {}, simulator {}{tolerance}\n",
        mark(check.matches),
        check.take + 1,
        run.scenario.groups[check.group].name,
        check.subject.describe(&run.scenario),
        check.real,
        check.simulated_text(),
    )
}

/// Figures over several runs of one kind.
pub fn totals(outcomes: &[Outcome], of_clusters: bool) -> String {
    let sum = |figure: fn(&Outcome) -> usize| outcomes.iter().map(figure).sum::<usize>();
    let (runs, varying) = (outcomes.len(), sum(|it| it.kafka_varies.into()));
    let (mut text, timed) = match of_clusters {
        true => (format!("Cluster runs: {runs}."), "Changes"),
        false => (format!("Group runs: {runs}, Kafka varying in {varying}."), "Pauses"),
    };
    text += &format!(" Checks: {}, failing {}.", sum(|it| it.checks), sum(|it| it.mismatches));
    let mut gaps: Vec<_> = outcomes.iter().flat_map(|outcome| &outcome.gaps).collect();
    gaps.sort_unstable();
    if let Some(worst) = gaps.last() {
        let (count, median) = (gaps.len(), gaps[gaps.len() / 2]);
        text += &format!(" {timed}: {count}, the median off by {median}% of its tolerance");
        text += &format!(" and the worst by {worst}%.");
    }
    text
}

pub(super) fn unmet(run: &Run, summaries: impl Iterator<Item = Node>) -> Vec<String> {
    let unmet = summaries.zip(1..).flat_map(|(summary, number)| {
        let claims = run.expect.check(&summary).into_iter();
        let is_seen =
            |path: &str| !UNSEEN.iter().any(|figure| path.ends_with(&format!(".{figure}")));
        claims.filter(move |claim| is_seen(&claim.path)).map(move |claim| {
            let (name, path) = (&run.name, claim.path);
            format!("{name}, take {number}: {path} is {}, not {}", claim.actual, claim.expected)
        })
    });
    unmet.collect()
}
