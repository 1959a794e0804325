//! The phrases in `story/text/<code>/`.

use partiscope_sim::document::{Error, Table, Value};

use super::number;

const NAMES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/languages.rs"));
const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/phrases.rs"));

#[derive(Debug, PartialEq)]
pub struct Language {
    pub code: &'static str,
    /// Sorted by key.
    phrases: Vec<(String, String)>,
}

impl Language {
    pub const DEFAULT: &str = "en";

    pub fn codes() -> impl Iterator<Item = &'static str> {
        NAMES.iter().map(|&(code, _)| code)
    }

    /// What its speakers call a language.
    pub fn own_name(code: &str) -> &str {
        NAMES.iter().find(|(known, _)| *known == code).map_or(code, |(_, name)| name)
    }

    /// Joins the files of a language, one for each part of the product.
    pub fn read(code: &'static str, parts: &[&str]) -> Result<Self, Error> {
        let mut phrases = Vec::new();
        for part in parts {
            flatten(&Table::parse(part)?, "", &mut phrases);
        }
        Ok(Self { code, phrases })
    }

    /// From the files built into the program.
    pub fn built_in(code: &'static str) -> Result<Self, Error> {
        let parts = SOURCES.iter().filter(|(known, _)| *known == code).map(|&(_, part)| part);
        Self::read(code, &parts.collect::<Vec<_>>())
    }

    pub fn named(code: &str) -> Option<Self> {
        Self::built_in(Self::codes().find(|known| *known == code)?).ok()
    }

    pub fn phrases(&self) -> impl Iterator<Item = (&str, &str)> {
        self.phrases.iter().map(|(key, phrase)| (key.as_str(), phrase.as_str()))
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        let place = self.phrases.binary_search_by(|(known, _)| known.as_str().cmp(key)).ok()?;
        Some(&self.phrases[place].1)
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
        Self::named(Self::DEFAULT).unwrap_or(Self { code: Self::DEFAULT, phrases: Vec::new() })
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

fn flatten(table: &Table, prefix: &str, phrases: &mut Vec<(String, String)>) {
    for item in &table.items {
        match &item.value {
            Value::Table(inner) => flatten(inner, &format!("{prefix}{}.", item.key), phrases),
            Value::Text(phrase) => {
                let key = format!("{prefix}{}", item.key);
                phrases.insert(
                    phrases.partition_point(|(known, _)| *known < key),
                    (key, phrase.clone()),
                );
            }
            _ => {}
        }
    }
}
