//! Prints a lesson or a scenario as an SVG picture, or as Mermaid text.

use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use partiscope_story::draw::sequence;
use partiscope_story::lesson::{Lesson, Prose};
use partiscope_story::narrate;
use partiscope_story::svg::{self, Subject, Theme};
use partiscope_story::telling::Telling;
use partiscope_story::text::Language;

use crate::console::print;
use crate::{InputOptions, LanguageOption, lesson, play};

#[derive(Args)]
struct Source {
    #[command(flatten)]
    input: InputOptions,
    /// Only these steps, such as 3-6
    #[arg(long, value_name = "FIRST-LAST")]
    steps: Option<String>,
    #[command(flatten)]
    language: LanguageOption,
}

#[derive(Args)]
pub struct SvgOptions {
    #[command(flatten)]
    source: Source,
    /// Print a still of this step: its number from 1, or its id
    #[arg(long, value_name = "N", conflicts_with = "steps")]
    step: Option<String>,
    /// The colours; auto follows the viewer
    #[arg(long, default_value = Theme::Auto.name())]
    #[arg(value_parser = PossibleValuesParser::new(Theme::ALL.map(Theme::name))
        .map(|name| Theme::named(&name).unwrap_or_default()))]
    theme: Theme,
}

#[derive(Args)]
pub struct MermaidOptions {
    #[command(flatten)]
    source: Source,
    /// The variant to draw, if not the first
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
}

pub fn svg(SvgOptions { source, step, theme }: &SvgOptions) -> Result<()> {
    source.with_subject(|subject, steps| {
        let lesson = &subject.telling.lesson;
        print(&match step {
            Some(name) => {
                let step = lesson.step(name).with_context(|| no_such("step", name, lesson))?;
                svg::still(subject, step, *theme)
            }
            None => svg::animated(subject, steps, *theme),
        })
    })
}

pub fn mermaid(MermaidOptions { source, variant }: &MermaidOptions) -> Result<()> {
    source.with_subject(|subject, steps| {
        let diagrams = sequence::mermaid(subject, steps);
        let names: Vec<_> =
            diagrams.iter().map(|&(side, _)| subject.telling.sides[side].name.as_str()).collect();
        let wanted = variant.as_deref().unwrap_or(names[0]);
        let place = names.iter().position(|&name| name == wanted).with_context(|| {
            format!("these steps show no variant `{wanted}`, only {}", names.join(", "))
        })?;
        print(&diagrams[place].1)
    })
}

impl Source {
    fn with_subject(
        &self,
        work: impl FnOnce(&Subject, RangeInclusive<usize>) -> Result<()>,
    ) -> Result<()> {
        let language = self.language.load();
        let (telling, prose) = self.tell(&language)?;
        let lesson = &telling.lesson;
        let steps = match &self.steps {
            Some(name) => {
                lesson.step_range(name).with_context(|| no_such("range", name, lesson))?
            }
            None => lesson.all_steps(),
        };
        work(&Subject { telling: &telling, prose: &prose, language: &language }, steps)
    }

    fn tell(&self, language: &Language) -> Result<(Telling, Prose)> {
        let Some(file) = &self.input.file else {
            return lesson::tell(
                self.input.lesson.as_deref().unwrap_or_default(),
                &self.input.set,
                language,
            );
        };
        let telling = play::with_text(file, |_, text| Ok(narrate::tell(text)?))?;
        let prose = narrate::prose(&telling, language);
        Ok((telling, prose))
    }
}

fn no_such(kind: &str, name: &str, lesson: &Lesson) -> String {
    format!("there is no {kind} `{name}`: the steps go from 1 to {}", lesson.steps.len())
}
