//! Writes a plan as a scenario, with its sources and remarks as comments.

use std::collections::BTreeMap;

use partiscope_sim::document::format_duration;
use partiscope_sim::scenario;
use partiscope_story::text::Language;

use crate::found::Origin;
use crate::group::Group;
use crate::note::{Level, Note, Remark};
use crate::plan::Plan;
use crate::setting::{self, METADATA_AGE, SESSION, Value};
use crate::warnings::session_bound;

/// Of a comment, in characters.
const WIDTH: usize = 88;

/// Names and words have passed `setting::name`, so they need no escapes.
fn literal(value: &Value) -> String {
    match value {
        Value::Word(word) => format!("\"{word}\""),
        Value::List(names) => format!("[\"{}\"]", names.join("\", \"")),
        _ => value.to_string(),
    }
}

fn key(name: &str) -> String {
    let bare = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    if bare { name.to_owned() } else { format!("\"{name}\"") }
}

fn comment(text: &str) -> String {
    let mut lines = vec![String::from("#")];
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < WIDTH => {
                line.extend([" ", word]);
            }
            _ => lines.push(format!("#   {word}")),
        }
    }
    lines.join("\n")
}

/// A file's name may be a host's, so a scenario knows its inputs only by number.
fn source(origin: Origin, language: &Language) -> String {
    let input = language.fill("import.input", &[("n", &(origin.input + 1).to_string())]);
    origin.say(&input, language)
}

impl Plan {
    /// Text that `scenario::read` accepts, or the reason why there can be none.
    pub fn scenario(&self, language: &Language) -> Result<String, Remark> {
        if let Some(obstacle) = self.obstacles().next() {
            return Err(obstacle.clone());
        }
        let mut lines = Vec::new();
        for remark in self.remarks.iter().filter(|remark| remark.note.level() < Level::Ignored) {
            let source = remark.origin.map(|origin| format!(" ({})", source(origin, language)));
            let (level, words) = (language.say(remark.note.level().phrase()), remark.say(language));
            lines.push(comment(&format!("{level}: {words}{}", source.unwrap_or_default())));
        }
        lines.push("\nversion = 1\nduration = \"2m\"".to_owned());
        let bounds = self
            .groups
            .iter()
            .filter_map(|group| Some((session_bound(group)?.0, group.number(SESSION))));
        let mut widened = BTreeMap::new();
        for (bound, session) in bounds {
            let widest = widened.entry(bound).or_insert(session);
            *widest =
                if bound.contains("min") { session.min(*widest) } else { session.max(*widest) };
        }
        if !widened.is_empty() {
            lines.push("\n[cluster.config]".to_owned());
            lines.extend(widened.iter().map(|(bound, value)| format!("\"{bound}\" = {value}")));
        }
        let traffic = self.traffic();
        for (name, (partitions, rate)) in &traffic {
            lines.push(format!(
                "\n[topics.{}]\npartitions = {partitions}\nrate = {rate}",
                key(name)
            ));
        }
        for group in &self.groups {
            self.write_group(group, group.topics.len() < traffic.len(), language, &mut lines);
        }
        lines.push(format!("\n{}", comment(&language.say("import.incident"))));
        lines.extend(self.groups.iter().map(|group| self.restart(group)));
        let text = lines.join("\n").trim_end().to_owned() + "\n";
        let refused =
            |error: scenario::Error| Note::Unplayable { cause: error.message.clone() }.into();
        scenario::read(&text).map(|_| text).map_err(refused)
    }

    fn write_group(
        &self,
        group: &Group,
        reads_some: bool,
        language: &Language,
        lines: &mut Vec<String>,
    ) {
        let (name, process) = (key(&group.name), format_duration(self.choices.process));
        lines.push(format!(
            "\n[groups.{name}]\nmembers = {}\nprocess = \"{process}\"",
            group.members
        ));
        if reads_some {
            let topics: Vec<&str> = group.topics.keys().map(String::as_str).collect();
            lines.push(format!("subscribe = [\"{}\"]", topics.join("\", \"")));
        }
        if group.is_static {
            lines.push("static = true".to_owned());
        }
        let settings = setting::all().filter_map(|setting| {
            let value = group.config.get(setting)?;
            let origin = group.find(setting).and_then(|stated| stated.origin);
            let source = origin.map(|origin| format!("  # {}", source(origin, language)));
            let is_noise =
                setting == METADATA_AGE && Some(value) == setting::default(setting).as_ref();
            (!is_noise).then(|| {
                format!("\"{setting}\" = {}{}", literal(value), source.unwrap_or_default())
            })
        });
        let settings: Vec<String> = settings.collect();
        if !settings.is_empty() {
            lines.push(format!("\n[groups.{name}.config]"));
            lines.extend(settings);
        }
    }

    /// Something to watch: the first member goes away for a while.
    fn restart(&self, group: &Group) -> String {
        let width = group.members.max(10).ilog10() as usize + 1;
        let owner = if self.groups.len() > 1 { format!("{}/", group.name) } else { String::new() };
        format!("[[actions]]\nat = \"20s\"\nstop = \"{owner}c{:0width$}\"\nfor = \"10s\"\n", 1)
    }
}
