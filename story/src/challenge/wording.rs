//! A challenge's text in one language.

use partiscope_sim::document::Error;

use super::UNSET;
use crate::lesson::{Control, Prose, Role};
use crate::text::Language;

#[derive(Clone, Debug, PartialEq)]
pub struct Wording {
    /// The title, the summary and the labels.
    pub prose: Prose,
    pub incident: String,
    pub symptoms: Vec<String>,
    pub hints: Vec<String>,
    /// Why the solution works.
    pub explanation: String,
}

impl Wording {
    pub(super) fn read(markdown: &str) -> Result<Self, Error> {
        let prose = Prose::read(markdown)?;
        if prose.title.is_empty() || prose.summary.is_empty() {
            return Err(Error::new(None, "the file must begin with a `# Title` and a summary"));
        }
        let lines = |section: &str, role| {
            let all = prose.passage(section).into_iter().flat_map(|passage| &passage.lines);
            let found: Vec<_> =
                all.filter(|line| line.role == role).map(|line| line.text.clone()).collect();
            let form = if role == Role::Choice { "a list" } else { "text" };
            let missing = || Error::new(None, format!("`## {section}: …` needs {form}"));
            if found.is_empty() { Err(missing()) } else { Ok(found) }
        };
        Ok(Self {
            incident: lines("incident", Role::Caption)?.join(" "),
            symptoms: lines("incident", Role::Choice)?,
            hints: lines("hints", Role::Choice)?,
            explanation: lines("solved", Role::Caption)?.join(" "),
            prose,
        })
    }

    /// Its label, or else Kafka's name for it.
    pub fn setting(&self, setting: &Control) -> String {
        let path = setting.paths.first().map_or("", String::as_str);
        let own_name = path.split_once("config.").map_or(path, |(_, name)| name);
        self.prose.label(&setting.id).map_or_else(|| format!("`{own_name}`"), str::to_owned)
    }

    pub fn value(&self, setting: &Control, stop: usize, language: &Language) -> String {
        match setting.stops[stop].name.as_str() {
            UNSET => language.say("challenge.unset"),
            _ => setting.label(stop, &self.prose, language),
        }
    }
}
