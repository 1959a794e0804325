//! `partiscope compare`: a scenario's group in five modes, against four incidents.

use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow};
use clap::Args;
use clap::builder::PossibleValuesParser;
use partiscope_story::compare::{
    Assumptions, Baseline, Cell, Comparison, FIGURES, Incident, Mode, Rollout, SEEDS,
};
use partiscope_story::text::Language;
use serde_json::{Map, Value, json};

use crate::console::print;
use crate::{LanguageOption, play, table};

#[derive(Args)]
pub struct CompareOptions {
    /// A scenario in TOML, or - for standard input
    file: PathBuf,
    /// The group to compare, instead of the first
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// The variant to start from, instead of the first
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// Change what the incidents assume: down, gap, batch, stall, added, new-names, crash-returns
    #[arg(long, value_name = "NAME=VALUE")]
    assume: Vec<String>,
    /// How many seeds to run each cell with
    #[arg(long, default_value_t = SEEDS as u16, value_parser = clap::value_parser!(u16).range(1..=100))]
    seeds: u16,
    /// Also print the settings and the rollout order that lead to this mode
    #[arg(long, value_name = "MODE", conflicts_with = "json")]
    #[arg(value_parser = PossibleValuesParser::new(Mode::ALL.map(Mode::name)))]
    to: Option<String>,
    /// Print every run's figures and every rollout as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    language: LanguageOption,
}

pub fn compare(options: &CompareOptions) -> Result<()> {
    let language = options.language.load();
    let comparison = play::with_text(&options.file, |_, text| run(text, options, &language))?;
    if options.json {
        return print(&serde_json::to_string_pretty(&as_json(&comparison, &language))?);
    }
    for incident in Incident::ALL {
        print(&grid(&comparison, incident, &language))?;
    }
    if comparison.seeds > 1 {
        print(&language.count("compare.seeds", comparison.seeds as u64))?;
    }
    print(&language.say("compare.rank"))?;
    let target = Mode::ALL.into_iter().find(|mode| options.to.as_deref() == Some(mode.name()));
    target.map_or(Ok(()), |mode| print(&rollout(&comparison, mode, &language)))
}

fn run(text: &str, options: &CompareOptions, language: &Language) -> Result<Comparison> {
    let baseline = Baseline::read(text, options.variant.as_deref(), options.group.as_deref())
        .map_err(|unfit| anyhow!(unfit.say(language)))?;
    let mut assumptions = Assumptions::suited_to(&baseline);
    for pair in &options.assume {
        let (name, value) =
            pair.split_once('=').with_context(|| format!("write `{pair}` as NAME=VALUE"))?;
        assumptions.set(name, value)?;
    }
    let mut comparison = Comparison::new(Rc::new(baseline), assumptions, options.seeds.into());
    while !comparison.advance(50_000)? {}
    Ok(comparison)
}

fn grid(comparison: &Comparison, incident: Incident, language: &Language) -> String {
    let Comparison { baseline, assumptions, .. } = comparison;
    let heads = FIGURES.map(|figure| language.say(&format!("compare.figure.{figure}")));
    let mut rows = vec![[&[String::new()][..], &heads].concat()];
    let mut notes = String::new();
    for mode in Mode::ALL {
        let (cell, mut label) = (comparison.cell(incident, mode), mode.label(language));
        if cell.unsettled {
            notes += &format!("{label}: {}\n", language.say("compare.unsettled"));
        }
        if baseline.mode() == Some(mode) {
            label += &format!(" ({})", language.say("compare.yours"));
        }
        let figures = FIGURES.map(|figure| match cell.words(figure) {
            (value, Some(spread)) => format!("{value} ({spread})"),
            (value, None) => value,
        });
        rows.push([&[label][..], &figures].concat());
    }
    let (label, story) =
        (incident.label(language), incident.describe(baseline, assumptions, language));
    format!("{label}\n{story}\n\n{}\n{notes}", table::aligned(&rows))
}

fn rollout(comparison: &Comparison, mode: Mode, language: &Language) -> String {
    let rollout = Rollout::to(mode, &comparison.baseline, &comparison.assumptions);
    let mut parts = vec![format!("\n{}: {}", language.say("compare.switch"), mode.label(language))];
    parts.extend(rollout.preface(language));
    for (nth, stage) in (1..).zip(&rollout.stages) {
        parts.push(format!("{nth}. {}\n\n{}", stage.purpose(language), stage.properties(language)));
    }
    parts.extend(rollout.cautions(language).iter().map(ToString::to_string));
    parts.join("\n\n")
}

fn as_json(comparison: &Comparison, language: &Language) -> Value {
    let Comparison { baseline, assumptions, .. } = comparison;
    let by_mode = |value: &dyn Fn(Mode) -> Value| {
        Map::from_iter(Mode::ALL.map(|mode| (mode.name().to_owned(), value(mode))))
    };
    let incidents = Incident::ALL.map(|incident| {
        let cells = by_mode(&|mode| cell_json(comparison.cell(incident, mode)));
        (incident.name().to_owned(), cells.into())
    });
    let rollouts = by_mode(&|mode| {
        let rollout = Rollout::to(mode, baseline, assumptions);
        let steps = rollout.stages.iter().map(|stage| {
            json!({ "purpose": stage.purpose(language), "properties": stage.properties(language) })
        });
        let cautions =
            rollout.cautions(language).iter().map(ToString::to_string).collect::<Value>();
        json!({ "steps": steps.collect::<Value>(), "cautions": cautions })
    });
    let assumed = Assumptions::NAMES.map(|name| (name.to_owned(), assumptions.get(name).into()));
    json!({
        "group": baseline.group(),
        "mode": baseline.mode().map(Mode::name),
        "assumptions": Map::from_iter(assumed),
        "incidents": Map::from_iter(incidents),
        "rollouts": rollouts,
    })
}

fn cell_json(cell: &Cell) -> Value {
    let trees: Vec<_> = cell.runs.iter().map(|run| run.tree()).collect();
    let by_seed =
        |figure: &str| json!(trees.iter().map(|tree| tree.get(figure)).collect::<Vec<_>>());
    let mut figures = Map::from_iter(FIGURES.map(|figure| (figure.to_owned(), by_seed(figure))));
    figures.insert("settled".to_owned(), (!cell.unsettled).into());
    figures.into()
}
