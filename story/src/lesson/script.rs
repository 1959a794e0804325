//! Reads `lesson.toml`.

use partiscope_sim::document::{Error, Item, Table, each};

use super::{Anchor, Condition, Control, LessonError, Panel, SCRIPT_FILE};
use crate::figures;

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub id: String,
    /// Members, partitions and `coordinator`, to be highlighted.
    pub focus: Vec<String>,
    /// The variants on screen. Empty means all.
    pub sides: Vec<String>,
    pub panels: Vec<Panel>,
    /// The panel to show where only one fits.
    pub lead: Panel,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Lesson {
    pub scenario: String,
    pub figures: Vec<&'static str>,
    /// Whether the lanes fold long quiet stretches.
    pub fold: bool,
    /// Whether it was written for a scenario that has no lesson.
    pub narrated: bool,
    pub controls: Vec<Control>,
    pub steps: Vec<Step>,
    /// One for each step, in order, and then the marks.
    pub anchors: Vec<Anchor>,
    pub conditions: Vec<(String, Condition)>,
    /// What the lesson must show, in words, and the condition that proves it.
    pub claims: Vec<(String, Condition)>,
}

impl Lesson {
    pub fn read(script: &str, scenario: &str) -> Result<Self, LessonError> {
        Self::read_script(script, scenario).map_err(LessonError::in_file(SCRIPT_FILE))
    }

    fn read_script(script: &str, scenario: &str) -> Result<Self, Error> {
        let table = Table::parse(script)?;
        table.allow_only(&[
            "show", "figures", "fold", "what_if", "steps", "marks", "when", "proves",
        ])?;
        let figures = figures::all();
        let mut lesson = Self {
            scenario: scenario.to_owned(),
            figures: each(table.list("figures")?, |item| Ok(figures[item.choice(&figures)?]))?,
            fold: table.optional("fold", Item::bool)?.unwrap_or(true),
            narrated: false,
            controls: each(table.list("what_if")?, Control::read)?,
            steps: Vec::new(),
            anchors: Vec::new(),
            conditions: each(table.entries("when")?, named_condition)?,
            claims: each(table.entries("proves")?, named_condition)?,
        };
        let panels = Panel::read_list(table.require("show")?)?;
        for item in table.require("steps")?.list()? {
            lesson.read_step(item.table()?, &panels)?;
        }
        if lesson.steps.is_empty() {
            return Err(Error::new(None, "a lesson needs a step"));
        }
        for mark in table.entries("marks")? {
            lesson.add_anchor(Anchor::read(&mark.key, mark, None)?)?;
        }
        Ok(lesson)
    }

    fn read_step(&mut self, table: &Table, usual: &[Panel]) -> Result<(), Error> {
        table.allow_only(&["id", "at", "focus", "sides", "show", "lead"])?;
        let id = table.require("id")?.text()?;
        let previous = self.steps.last().map(|step| step.id.as_str());
        self.add_anchor(Anchor::read(id, table.require("at")?, previous)?)?;
        let names = |key| each(table.list(key)?, |item| Ok(item.text()?.to_owned()));
        let panels = table.optional("show", Panel::read_list)?.unwrap_or_else(|| usual.to_vec());
        let lead = table.optional("lead", Panel::read)?.unwrap_or(panels[0]);
        if !panels.contains(&lead) {
            return Err(Error::new(
                table.line,
                format!("`show` does not list \"{}\"", lead.name()),
            ));
        }
        self.steps.push(Step {
            id: id.to_owned(),
            focus: names("focus")?,
            sides: names("sides")?,
            panels,
            lead,
        });
        Ok(())
    }

    fn add_anchor(&mut self, anchor: Anchor) -> Result<(), Error> {
        let reserved = ["start", "now", "end", "at", "between", "config", "set"];
        if self.anchor(&anchor.id).is_some() || reserved.contains(&anchor.id.as_str()) {
            return Err(Error::new(anchor.line, format!("the id `{}` is taken", anchor.id)));
        }
        self.anchors.push(anchor);
        Ok(())
    }

    pub fn anchor(&self, id: &str) -> Option<usize> {
        self.anchors.iter().position(|anchor| anchor.id == id)
    }

    /// Finds a step by its id, or by its number from 1.
    pub fn step(&self, name: &str) -> Option<usize> {
        let by_number = name.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        by_number.or(self.anchor(name)).filter(|&index| index < self.steps.len())
    }
}

fn named_condition(item: &Item) -> Result<(String, Condition), Error> {
    Ok((item.key.clone(), Condition::read(item)?))
}
