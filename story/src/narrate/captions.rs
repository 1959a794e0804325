//! An author's own steps: the `[[captions]]` of a scenario file.

use partiscope_sim::document::{Error, Item, Table, each, suggest};

use crate::lesson::{Anchor, Moment};
use crate::side::Side;
use crate::text::{Language, Rich, Translations};

const MOST_CAPTIONS: usize = 200;

pub struct OwnCaption {
    pub anchor: Anchor,
    pub focus: Vec<String>,
    heading: Translations,
    text: Translations,
}

pub fn read(scenario: &str) -> Result<Vec<OwnCaption>, Error> {
    let mut captions = Vec::new();
    for item in Table::parse(scenario)?.list("captions")? {
        if captions.len() == MOST_CAPTIONS {
            return Err(item.error(format!("a scenario has at most {MOST_CAPTIONS} captions")));
        }
        captions.push(OwnCaption::read(item.table()?, &captions)?);
    }
    Ok(captions)
}

impl OwnCaption {
    fn read(table: &Table, earlier: &[Self]) -> Result<Self, Error> {
        table.allow_only(&["at", "heading", "text", "id", "focus"])?;
        let id = table.optional("id", Item::text)?;
        let id = id.map_or_else(|| step_id(earlier.len()), str::to_owned);
        if id == "start" || earlier.iter().any(|caption| caption.anchor.id == id) {
            return Err(Error::new(table.line, format!("the id `{id}` is taken")));
        }
        let previous = earlier.last().map(|caption| caption.anchor.id.as_str());
        Ok(Self {
            anchor: Anchor::read(&id, table.require("at")?, previous)?,
            focus: each(table.list("focus")?, |item| Ok(item.text()?.to_owned()))?,
            heading: Translations::read(table.require("heading")?)?,
            text: Translations::read(table.require("text")?)?,
        })
    }

    /// A misspelt member would otherwise pass for an event that does not happen.
    pub fn check_member(&self, sides: &[Side]) -> Result<(), Error> {
        let Moment::Event { member: Some(name), .. } = &self.anchor.moment else { return Ok(()) };
        let members = sides.iter().flat_map(|side| &side.scenario.members);
        let known: Vec<_> = members.map(|member| member.name.as_str()).collect();
        if known.contains(&name.as_str()) {
            return Ok(());
        }
        let message = format!("no member is called `{name}`{}", suggest(name, &known));
        Err(Error::new(self.anchor.line, message))
    }

    /// The heading and the text.
    pub fn words(&self, language: &Language) -> (String, Rich) {
        (self.heading.best(language).to_owned(), Rich::parse(self.text.best(language).trim()))
    }
}

pub fn step_id(index: usize) -> String {
    format!("step-{}", index + 1)
}
