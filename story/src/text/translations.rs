//! An author's text: either plain, or a table of texts by language.

use partiscope_sim::document::{Error, Item, Value, each};

use super::Language;

/// Each text with its language. Never empty.
pub struct Translations(Vec<(String, String)>);

impl Translations {
    pub fn read(item: &Item) -> Result<Self, Error> {
        let Value::Table(table) = &item.value else {
            return Ok(Self(vec![(Language::DEFAULT.to_owned(), item.text()?.to_owned())]));
        };
        table.allow_only(&Language::codes().collect::<Vec<_>>())?;
        if table.items.is_empty() {
            return Err(item.must_be("text, or a table of texts by language"));
        }
        Ok(Self(each(&table.items, |item| Ok((item.key.clone(), item.text()?.to_owned())))?))
    }

    pub fn best(&self, language: &Language) -> &str {
        let written = |code| self.0.iter().find(|(known, _)| known == code);
        &written(language.code).or(written(Language::DEFAULT)).unwrap_or(&self.0[0]).1
    }
}
