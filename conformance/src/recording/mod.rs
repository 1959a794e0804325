//! Reads a recording of real Kafka into the trace and summary that a simulated run has.

pub(crate) mod line;
mod process;
mod replay;
mod share;

use partiscope_sim::scenario::Scenario;
use partiscope_sim::summary::Summary;
use partiscope_sim::time::Time;
use partiscope_sim::trace::Trace;

use self::line::Line;
use self::replay::Replay;
use crate::BadLine;

/// The figures of a summary that a recording cannot give.
pub const UNSEEN: [&str; 6] =
    ["peak_lag", "peak_lag_ms", "end_lag_ms", "share.released", "share.expired", "share.exhausted"];

#[derive(Clone, Debug, PartialEq)]
pub struct Recording<T = Take> {
    /// The version of Apache Kafka.
    pub kafka: String,
    /// Of the scenario that was played.
    pub fingerprint: String,
    /// Never empty.
    pub takes: Vec<T>,
}

/// One playing of the scenario.
#[derive(Clone, Debug, PartialEq)]
pub struct Take {
    /// The longest that the recording machine held anything up.
    pub delay: Time,
    /// Lanes, and the events that can be seen from outside. Events have no causes.
    pub trace: Trace,
    /// Everything but [`UNSEEN`].
    pub summary: Summary,
}

/// Each line of a take, after its index in the file and its text.
pub type Lines<'a> = Vec<(usize, &'a str, Line<'a>)>;

/// A take of one kind of run.
pub trait ReadTake: Sized {
    fn read(delay: Time, lines: Lines, scenario: &Scenario) -> Result<Self, BadLine>;
}

impl<T: ReadTake> Recording<T> {
    pub fn parse(text: &str, scenario: &Scenario) -> Result<Self, BadLine> {
        let lines: Vec<_> = text.lines().enumerate().filter(|(_, line)| !line.is_empty()).collect();
        let value = |place: usize, key: &str| {
            let &(index, line) = lines.get(place).unwrap_or(&(place, ""));
            line.strip_prefix(key).ok_or_else(|| BadLine::new(index, line))
        };
        let (kafka, fingerprint) = (value(0, "kafka ")?.into(), value(1, "scenario ")?.into());
        value(2, "take ")?;
        let takes = lines[2..].chunk_by(|_, (_, next)| !next.starts_with("take "));
        let takes = takes.map(|lines| take(lines, scenario)).collect::<Result<_, _>>()?;
        Ok(Self { kafka, fingerprint, takes })
    }
}

fn take<T: ReadTake>(lines: &[(usize, &str)], scenario: &Scenario) -> Result<T, BadLine> {
    let (index, heading) = lines[0];
    let delay = heading.strip_prefix("take ").and_then(line::millis);
    let delay = delay.ok_or_else(|| BadLine::new(index, heading))?;
    let mut parsed = Vec::new();
    for &(index, text) in &lines[1..] {
        parsed.push((index, text, Line::parse(text).ok_or_else(|| BadLine::new(index, text))?));
    }
    T::read(delay, parsed, scenario)
}

impl ReadTake for Take {
    fn read(delay: Time, mut parsed: Lines, scenario: &Scenario) -> Result<Self, BadLine> {
        // A thaw is stamped before its signal is sent. A process that at once misses its poll
        // deadline has not polled in between, so its pause is unbroken.
        for second in 1..parsed.len() {
            if parsed[second].2.is_overdue_at_thaw(&parsed[second - 1].2, delay) {
                parsed.swap(second - 1, second);
            }
        }
        let mut replay = Replay::new(scenario);
        for (index, text, line) in parsed {
            replay.follow(&line).ok_or_else(|| BadLine::new(index, text))?;
        }
        let (trace, summary) = replay.finish();
        Ok(Self { delay, trace, summary })
    }
}
