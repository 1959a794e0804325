//! The phrases in `story/text/<code>.toml`.

use std::collections::BTreeMap;

use partiscope_sim::document::{Table, Value};

use super::number;

const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/languages.rs"));

#[derive(Debug, PartialEq)]
pub struct Language {
    pub code: &'static str,
    phrases: BTreeMap<String, String>,
}

impl Language {
    pub const DEFAULT: &str = "en";

    pub fn codes() -> impl Iterator<Item = &'static str> {
        SOURCES.iter().map(|&(code, _)| code)
    }

    pub fn named(code: &str) -> Option<Self> {
        let &(code, source) = SOURCES.iter().find(|(known, _)| *known == code)?;
        let mut phrases = BTreeMap::new();
        flatten(&Table::parse(source).ok()?, "", &mut phrases);
        Some(Self { code, phrases })
    }

    /// What its speakers call the language, read off its first phrase without loading the rest.
    pub fn own_name(code: &str) -> String {
        let source =
            SOURCES.iter().find(|(known, _)| *known == code).map_or("", |(_, source)| source);
        let preamble =
            Table::parse(source.split("\n[").next().unwrap_or_default()).unwrap_or_default();
        preamble.get("name").and_then(|name| name.text().ok()).unwrap_or(code).to_owned()
    }

    pub fn phrases(&self) -> impl Iterator<Item = (&str, &str)> {
        self.phrases.iter().map(|(key, phrase)| (key.as_str(), phrase.as_str()))
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.phrases.get(key).map(String::as_str)
    }

    /// A missing phrase shows as its key in brackets, which the tests look for.
    pub fn say(&self, key: &str) -> String {
        self.fill(key, &[])
    }

    /// Replaces each `{name}`. The values are not searched for further names.
    pub fn fill(&self, key: &str, values: &[(&str, &str)]) -> String {
        let Some(phrase) = self.get(key) else { return format!("⟦{key}⟧") };
        fill_placeholders(phrase, &mut |name| {
            let value = values.iter().find(|(known, _)| *known == name);
            value.map_or_else(|| format!("⟦{name}⟧"), |(_, value)| (*value).to_owned())
        })
    }

    /// Fills `{n}`, using the phrase `<key>_one` for 1 where the language has it.
    pub fn count(&self, key: &str, count: u64) -> String {
        let singular = format!("{key}_one");
        let key = if count == 1 && self.get(&singular).is_some() { &singular } else { key };
        self.fill(key, &[("n", &number(count))])
    }

    /// "A, B and C".
    pub fn list(&self, names: &[String]) -> String {
        match names {
            [] => self.say("list.empty"),
            [only] => only.clone(),
            [most @ .., last] => {
                self.fill("list.and", &[("most", &most.join(", ")), ("last", last)])
            }
        }
    }
}

impl Default for Language {
    fn default() -> Self {
        Self::named(Self::DEFAULT).unwrap_or(Self { code: Self::DEFAULT, phrases: BTreeMap::new() })
    }
}

pub(super) fn fill_placeholders(mut rest: &str, value: &mut dyn FnMut(&str) -> String) -> String {
    let mut filled = String::new();
    while let Some((before, open)) = rest.split_once('{')
        && let Some((name, after)) = open.split_once('}')
    {
        filled += before;
        filled += &value(name);
        rest = after;
    }
    filled + rest
}

fn flatten(table: &Table, prefix: &str, phrases: &mut BTreeMap<String, String>) {
    for item in &table.items {
        match &item.value {
            Value::Table(inner) => flatten(inner, &format!("{prefix}{}.", item.key), phrases),
            Value::Text(phrase) => {
                drop(phrases.insert(format!("{prefix}{}", item.key), phrase.clone()))
            }
            _ => {}
        }
    }
}
