//! Reads and writes a playlist's TOML.

use partiscope_sim::document::{self, Error, Table, each, suggest};

use super::{Activity, Item, Playlist, Selection};
use crate::challenge;
use crate::course::Course;
use crate::edit::quote;
use crate::text::{Language, Translations, number};

const VERSION: u64 = 1;
pub const MOST_ITEMS: usize = 60;
/// For one item.
pub const MOST_MINUTES: u32 = 240;
/// In one title, question or note.
pub const MOST_CHARACTERS: usize = 2_000;
const KINDS: [&str; 4] = ["lesson", "challenge", "discuss", "break"];

impl Playlist {
    pub fn read(text: &str, language: &Language) -> Result<Self, Error> {
        let table = Table::parse(text)?;
        let version = table.require("version")?;
        if version.number(1..=u32::MAX.into())? > VERSION {
            return Err(version.error("this playlist needs a newer Partiscope"));
        }
        table.allow_only(&["version", "title", "summary", "items"])?;
        let items = table.list("items")?;
        if let Some(extra) = items.get(MOST_ITEMS) {
            return Err(extra.error(format!("a playlist has at most {MOST_ITEMS} items")));
        }
        let course = Course::built_in()?;
        let lessons: Vec<_> = course.lessons().collect();
        Ok(Self {
            title: words(&table, "title", language)?,
            summary: words(&table, "summary", language)?,
            items: each(items, |item| read_item(item.table()?, &lessons, language))?,
        })
    }

    pub fn to_toml(&self) -> String {
        let mut lines = vec![format!("version = {VERSION}")];
        lines.extend(line("title", &self.title));
        lines.extend(line("summary", &self.summary));
        for Item { activity, minutes, note } in &self.items {
            lines.push("\n[[items]]".to_owned());
            match activity {
                Activity::Lesson(Selection { id, steps, what_if }) => {
                    lines.extend(line("lesson", id));
                    lines.extend(steps.as_deref().and_then(|steps| line("steps", steps)));
                    lines.extend(what_if.iter().map(|(control, stop)| {
                        format!("what_if.{} = {}", crate::edit::path(&[control]), quote(stop))
                    }));
                }
                Activity::Challenge(id) => lines.extend(line("challenge", id)),
                Activity::Discussion(question) => {
                    lines.push(format!("discuss = {}", quote(question)));
                }
                Activity::Break => lines.push("break = true".to_owned()),
            }
            lines.push(format!("minutes = {minutes}"));
            lines.extend(line("note", note));
        }
        lines.join("\n") + "\n"
    }
}

fn line(key: &str, text: &str) -> Option<String> {
    (!text.is_empty()).then(|| format!("{key} = {}", quote(text)))
}

/// Empty where the key is missing.
fn words(table: &Table, key: &str, language: &Language) -> Result<String, Error> {
    let Some(item) = table.get(key) else { return Ok(String::new()) };
    let text = Translations::read(item)?.best(language).to_owned();
    if text.chars().count() > MOST_CHARACTERS {
        let most = number(MOST_CHARACTERS as u64);
        return Err(item.error(format!("`{key}` has at most {most} characters")));
    }
    Ok(text)
}

fn read_item(table: &Table, lessons: &[&str], language: &Language) -> Result<Item, Error> {
    let kinds: Vec<_> = KINDS.into_iter().filter(|kind| table.get(kind).is_some()).collect();
    let [kind] = kinds[..] else {
        let message = "an item has exactly one of `lesson`, `challenge`, `discuss` and `break`";
        return Err(Error::new(table.line, message));
    };
    let own_keys: &[&str] = if kind == "lesson" { &["steps", "what_if"] } else { &[] };
    table.allow_only(&[&[kind, "minutes", "note"], own_keys].concat())?;
    let named = table.require(kind)?;
    let activity = match kind {
        "lesson" => Activity::Lesson(Selection {
            id: one_of(named, lessons)?,
            steps: table.optional("steps", document::Item::text)?.map(str::to_owned),
            what_if: each(table.entries("what_if")?, |stop| {
                Ok((stop.key.clone(), stop.text()?.to_owned()))
            })?,
        }),
        "challenge" => Activity::Challenge(one_of(named, &Vec::from_iter(challenge::folders()))?),
        "discuss" => Activity::Discussion(words(table, kind, language)?),
        _ if named.bool()? => Activity::Break,
        _ => return Err(named.must_be("true")),
    };
    let minutes = table.require("minutes")?.number(1..=MOST_MINUTES.into())? as u32;
    Ok(Item { activity, minutes, note: words(table, "note", language)? })
}

fn one_of(item: &document::Item, known: &[&str]) -> Result<String, Error> {
    let id = item.text()?;
    if known.contains(&id) {
        return Ok(id.to_owned());
    }
    Err(item.error(format!("there is no {} `{id}`{}", item.key, suggest(id, known))))
}
