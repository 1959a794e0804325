//! `partiscope import`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use partiscope_import::{Choices, Found, Input, Level, Note, Rate, Remark, parse_process};
use partiscope_sim::time::Time;
use partiscope_story::text::Language;

use crate::console::{note, print};
use crate::{LanguageOption, Status, play};

#[derive(Args)]
pub struct Options {
    /// Settings, a start-up log or the output of --describe, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print what was read as JSON, instead of a scenario
    #[arg(long)]
    json: bool,
    /// Decide what the files leave open: `group`, `profile`, or a setting
    #[arg(long, value_name = "SUBJECT=VALUE", value_parser = answer)]
    choose: Vec<(String, String)>,
    /// Records a second, over all topics
    #[arg(long, default_value_t = Choices::default().rate)]
    rate: Rate,
    /// The time that each record takes [default: 5ms]
    #[arg(long, value_name = "DURATION", value_parser = parse_process)]
    process: Option<Time>,
    #[command(flatten)]
    language: LanguageOption,
}

fn answer(text: &str) -> Result<(String, String), &'static str> {
    let (subject, value) = text.split_once('=').ok_or("write it as in `group=billing`")?;
    Ok((subject.trim().to_owned(), value.trim().to_owned()))
}

pub fn run(options: &Options) -> Result<Status> {
    let language = options.language.load();
    let input = |name: &str, bytes: &[u8]| {
        Ok(Input { name: name.to_owned(), text: String::from_utf8_lossy(bytes).into_owned() })
    };
    let inputs = options.files.iter().map(|file| play::with_bytes(file, input));
    let inputs = inputs.collect::<Result<Vec<_>>>()?;
    let plan = Found::read(&inputs).plan(&Choices {
        answers: options.choose.iter().cloned().collect(),
        rate: options.rate,
        process: options.process.unwrap_or(Choices::default().process),
    });
    let tell = |remark: &Remark| tell(remark, &inputs, &language);
    plan.remarks.iter().filter(|remark| remark.note.level() != Level::Error).for_each(tell);
    let output = match options.json {
        true => plan.json().map(|json| format!("{json:#}")),
        false => plan.scenario(&language),
    };
    match output {
        Ok(text) => print(text.trim_end()).map(|()| Status::Met),
        Err(obstacle) => {
            tell(&obstacle);
            Ok(Status::BadInput)
        }
    }
}

fn tell(remark: &Remark, inputs: &[Input], language: &Language) {
    let mut line = format!("{}: ", language.say(remark.note.level().phrase()));
    if let Some(origin) = remark.origin {
        line += &format!("{}: ", origin.say(&inputs[origin.input].name, language));
    }
    line += &remark.say(language).to_string();
    if let Note::Open(question) = &remark.note {
        line += &format!(
            " {}",
            language.fill("import.how-to-choose", &[("subject", question.subject)])
        );
    }
    note(&line);
}
