//! The `partiscope` command: a thin shell around the simulator.

mod compare;
mod console;
mod import;
mod lesson;
mod narrate;
mod picture;
mod play;
mod table;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Error, Result};
use clap::{Args, Parser};
use partiscope_sim::scenario;
use partiscope_sim::summary::Node;
use partiscope_story::challenge::{Challenge, RULES_FILE};
use partiscope_story::narrate::check_captions;
use partiscope_story::text::Language;

use console::{note, print};
use play::Played;

/// Simulates Apache Kafka's consumer groups from a scenario file or a lesson.
#[derive(Parser)]
#[command(name = "partiscope", version)]
#[command(after_help = "Exit status: 0, 1 for an unmet `expect`, or 2 for bad input.")]
enum Command {
    /// Play a scenario or a lesson, and print its variants side by side
    Run(RunOptions),
    /// Validate scenarios, lessons or challenges, play them and test what they expect
    Check {
        /// Scenarios in TOML, - for standard input, or the folders of challenges
        #[arg(required_unless_present = "lesson", value_name = "FILE")]
        files: Vec<PathBuf>,
        /// A lesson's id, or the path of its folder
        #[arg(long, value_name = "ID")]
        lesson: Vec<String>,
    },
    /// Print a scenario or a lesson as an animated SVG, or one step as a still
    Svg(picture::SvgOptions),
    /// Print the messages of a scenario or a lesson as a Mermaid sequence diagram
    Mermaid(picture::MermaidOptions),
    /// Run a scenario's group in five modes against a deploy, a crash, a stall and a scale-out
    Compare(compare::CompareOptions),
    /// Print a scenario made from consumer settings and the output of Kafka's tools
    Import(import::Options),
    /// List the lessons
    Lessons {
        /// Print their ids, titles and numbers of steps as JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        language: LanguageOption,
    },
}

#[derive(Args)]
struct InputOptions {
    /// A scenario in TOML, or - for standard input
    #[arg(required_unless_present = "lesson", conflicts_with_all = ["lesson", "set"])]
    file: Option<PathBuf>,
    /// A lesson's id, or the path of its folder
    #[arg(long, value_name = "ID")]
    lesson: Option<String>,
    /// Move one of the lesson's "what if" controls
    #[arg(long, value_name = "CONTROL=VALUE")]
    set: Vec<String>,
}

#[derive(Args)]
struct RunOptions {
    #[command(flatten)]
    input: InputOptions,
    /// Print the summaries as JSON, or with --steps the steps and their figures
    #[arg(long)]
    json: bool,
    /// Narrate the events before the summaries
    #[arg(long, conflicts_with_all = ["json", "steps"])]
    trace: bool,
    /// Print the steps and their captions before the summaries
    #[arg(long)]
    steps: bool,
    #[command(flatten)]
    language: LanguageOption,
}

#[derive(Args)]
struct LanguageOption {
    /// The language of titles and narration
    #[arg(long, default_value = Language::DEFAULT)]
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(Language::codes()))]
    lang: String,
}

impl LanguageOption {
    fn load(&self) -> Language {
        Language::named(&self.lang).unwrap_or_default()
    }
}

/// The exit status. With several files, the worst one counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Met = 0,
    Unmet = 1,
    BadInput = 2,
}

fn main() -> ExitCode {
    let status = match Command::parse() {
        Command::Run(options) => report(run(&options)),
        Command::Check { files, lesson } => {
            let outcomes = files.iter().map(|file| check(file));
            let outcomes = outcomes.chain(lesson.iter().map(|name| check_lesson(name)));
            outcomes.map(report).fold(Status::Met, Status::max)
        }
        Command::Svg(options) => report(picture::svg(&options).map(|()| Status::Met)),
        Command::Mermaid(options) => report(picture::mermaid(&options).map(|()| Status::Met)),
        Command::Compare(options) => report(compare::compare(&options).map(|()| Status::Met)),
        Command::Import(options) => report(import::run(&options)),
        Command::Lessons { json, language } => {
            report(lesson::list(&language.load(), json).map(|()| Status::Met))
        }
    };
    ExitCode::from(status as u8)
}

fn report(outcome: Result<Status>) -> Status {
    outcome.unwrap_or_else(|error| {
        note(&format!("error: {error:#}"));
        Status::BadInput
    })
}

fn run(options: &RunOptions) -> Result<Status> {
    let language = options.language.load();
    let watch = |variant, run| {
        if options.trace { narrate::events(variant, run, &language) } else { Ok(()) }
    };
    let played = match &options.input.file {
        Some(file) if options.steps => narrate::file(file, &language, options.json)?,
        Some(file) => play::file(file, &watch)?,
        None => lesson::play(options, &language, &watch)?,
    };
    if !options.json {
        if let Some(title) = &played.title {
            print(&format!("{title}\n"))?;
        }
        print(&table::side_by_side(&played.summaries))?;
    } else if !options.steps {
        let root = Node::Table(vec![("variants".into(), Node::Table(played.summaries.clone()))]);
        print(&serde_json::to_string_pretty(&root)?)?;
    }
    Ok(verdict(&played))
}

fn check(file: &Path) -> Result<Status> {
    if file.join(RULES_FILE).is_file() {
        let name = file.display().to_string();
        let challenge = Challenge::read(&lesson::files_in(file)).map_err(Error::msg);
        return audited(&name, &challenge.context(name.clone())?.audit());
    }
    let played = play::with_text(file, |name, text| {
        let played = play::variants(name, scenario::read(text)?, &|_, _| Ok(()))?;
        check_captions(text)?;
        Ok(played)
    })?;
    let status = verdict(&played);
    let Played { name, expectations, unmet, .. } = played;
    print(&match (expectations, unmet.len()) {
        (0, _) => format!("{name}: ok, with nothing in `expect`"),
        (all, 0) => format!("{name}: ok, {all} of {all} expectations met"),
        (all, unmet) => format!("{name}: FAILED, {} of {all} expectations met", all - unmet),
    })?;
    Ok(status)
}

fn check_lesson(name: &str) -> Result<Status> {
    audited(name, &lesson::read(name)?.audit())
}

fn audited(name: &str, faults: &[String]) -> Result<Status> {
    faults.iter().for_each(|fault| note(&format!("unmet: {name}: {fault}")));
    print(&format!("{name}: {}", if faults.is_empty() { "ok" } else { "FAILED" }))?;
    Ok(if faults.is_empty() { Status::Met } else { Status::Unmet })
}

/// Notes what was ignored and what was not met.
fn verdict(played: &Played) -> Status {
    let Played { name, ignored, unmet, .. } = played;
    if !ignored.is_empty() {
        note(&format!("note: {name}: ignored: {}", ignored.join(", ")));
    }
    for (variant, unmet) in unmet {
        note(&format!("unmet: {name}: {unmet} (in variant `{variant}`)"));
    }
    if unmet.is_empty() { Status::Met } else { Status::Unmet }
}
