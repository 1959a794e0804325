//! Chooses the lines of a step that are true of this run, and fills in their facts.

use partiscope_sim::FULL;
use partiscope_sim::document::Error;

use super::{Facts, Telling, Value};
use crate::lesson::{Line, Prose, Role};
use crate::text::{Language, Rich};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Caption {
    pub heading: Rich,
    pub body: Rich,
    pub question: Option<Question>,
    /// Faults in the lesson's text. The tests see to it that no reader meets one.
    pub faults: Vec<Error>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub choices: Vec<Choice>,
    pub explanation: Rich,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub text: Rich,
    pub right: bool,
}

const OTHERWISE: &str = "otherwise";
const MISSING: &str = "missing";

struct Writer<'a> {
    facts: Facts<'a>,
    language: &'a Language,
    faults: Vec<Error>,
}

impl Telling {
    pub fn caption(&self, step: usize, prose: &Prose, language: &Language) -> Caption {
        let id = &self.lesson.steps[step].id;
        let Some(passage) = prose.passage(id) else {
            return Caption {
                faults: vec![Error::new(None, format!("no text for `{id}`"))],
                ..Caption::default()
            };
        };
        let mut writer =
            Writer { facts: Facts { telling: self, step }, language, faults: Vec::new() };
        let lines = |role, missing: bool| -> Vec<&Line> {
            let wanted = |line: &&Line| {
                line.role == role && (line.tag.as_deref() == Some(MISSING)) == missing
            };
            passage.lines.iter().filter(wanted).collect()
        };
        let happens = self.instants[step].is_some();
        let body = match (happens, &lines(Role::Caption, true)[..]) {
            (true, _) => match &passage.finished {
                Some(body) if FULL => body.clone(),
                _ => writer.paragraph(&lines(Role::Caption, false)),
            },
            (false, []) => Rich::parse(&language.say("player.missing")),
            (false, fallback) => writer.fill(fallback),
        };
        let question = (happens && passage.asks()).then(|| Question {
            choices: writer.choices(&lines(Role::Choice, false)),
            explanation: writer.paragraph(&lines(Role::Explanation, false)),
        });
        Caption { heading: Rich::parse(&passage.heading), body, question, faults: writer.faults }
    }
}

impl Writer<'_> {
    /// Of tagged lines that follow each other, up to an `[otherwise]`, the first that holds counts.
    fn paragraph(&mut self, lines: &[&Line]) -> Rich {
        let (mut chosen, mut settled) = (Vec::new(), false);
        for &line in lines {
            let holds = self.holds(line);
            if holds && (line.tag.is_none() || !settled) {
                chosen.push(line);
            }
            let ends_chain = line.tag.as_deref().is_none_or(|tag| tag == OTHERWISE);
            settled = !ends_chain && (settled || holds);
        }
        self.fill(&chosen)
    }

    /// An untagged choice is always wrong, and `[otherwise]` is right when no other one is.
    fn choices(&mut self, lines: &[&Line]) -> Vec<Choice> {
        let is_fallback = |line: &Line| line.tag.as_deref() == Some(OTHERWISE);
        let mut choices = Vec::new();
        for &line in lines {
            let right = line.tag.is_some() && !is_fallback(line) && self.holds(line);
            choices.push(Choice { text: self.fill(&[line]), right });
        }
        let none_right = !choices.iter().any(|choice| choice.right);
        for (choice, line) in choices.iter_mut().zip(lines) {
            choice.right |= none_right && is_fallback(line);
        }
        choices
    }

    fn holds(&mut self, line: &Line) -> bool {
        let Some(tag) = line.tag.as_deref().filter(|&tag| tag != OTHERWISE) else { return true };
        let condition = self.facts.telling.lesson.conditions.iter().find(|(name, _)| name == tag);
        let condition = condition.ok_or_else(|| format!("`[when]` has no condition `{tag}`"));
        condition.and_then(|(_, condition)| self.facts.holds(condition)).unwrap_or_else(|fault| {
            self.faults.push(Error::new(Some(line.number), fault));
            false
        })
    }

    fn fill(&mut self, lines: &[&Line]) -> Rich {
        let mut rich = Rich::default();
        for (index, line) in lines.iter().enumerate() {
            let gap = if index == 0 { "" } else { " " };
            let filled = Rich::parse(&format!("{gap}{}", line.text)).fill(&mut |placeholder| {
                self.placeholder(placeholder).unwrap_or_else(|fault| {
                    self.faults.push(Error::new(Some(line.number), fault));
                    "?".to_owned()
                })
            });
            rich.0.extend(filled.0);
        }
        rich
    }

    /// `fact`, or `fact|noun|nouns` for a number with its noun.
    fn placeholder(&self, placeholder: &str) -> Result<String, String> {
        let parts: Vec<_> = placeholder.split('|').collect();
        let value = self.facts.get(parts[0])?;
        let shown =
            value.show(self.language).ok_or_else(|| format!("`{}` does not happen", parts[0]))?;
        Ok(match parts[1..] {
            [] => shown,
            [one, _] if value == Value::Number(1) => format!("{shown} {one}"),
            [_, many] => format!("{shown} {many}"),
            _ => return Err(format!("write `{{{placeholder}}}` as `{{fact|noun|nouns}}`")),
        })
    }
}
