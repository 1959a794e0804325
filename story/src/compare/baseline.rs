//! The user's group as it stands at 0:00, and the text of its scenario in each mode.

use std::rc::Rc;

use partiscope_sim::document::{Error, Table, format_duration, suggest};
use partiscope_sim::scenario::{self, GroupProtocol, Launch, Scenario, Source};

use super::{Assumptions, Incident, Mode};
use crate::edit;
use crate::text::Language;

pub(super) const PROTOCOL: &str = "group.protocol";
pub(super) const STRATEGY: &str = "partition.assignment.strategy";
pub(super) const INSTANCE_ID: &str = "group.instance.id";
/// Each protocol refuses the other's settings.
pub(super) const CLASSIC_ONLY: [&str; 3] =
    ["session.timeout.ms", "heartbeat.interval.ms", STRATEGY];
pub(super) const CONSUMER_ONLY: [&str; 1] = ["group.remote.assignor"];

#[derive(Clone, Debug, PartialEq)]
pub struct Baseline {
    /// One variant with one settled group, and no actions.
    text: String,
    pub scenario: Rc<Scenario>,
    /// The members that have settings of their own.
    special: Vec<String>,
}

/// Why a scenario has no modes to compare.
#[derive(Clone, Debug, PartialEq)]
pub enum Unfit {
    Invalid(Error),
    NoMembers,
    /// It is a share group, or a member uses `assign()`.
    NoRebalances,
}

impl From<Error> for Unfit {
    fn from(error: Error) -> Self {
        Self::Invalid(error)
    }
}

impl Unfit {
    pub fn say(&self, language: &Language) -> String {
        match self {
            Self::Invalid(error) => error.to_string(),
            Self::NoMembers => language.say("compare.no-members"),
            Self::NoRebalances => language.say("compare.no-rebalances"),
        }
    }
}

impl Baseline {
    /// Without a name, the variant or the group is the first.
    pub fn read(text: &str, variant: Option<&str>, group: Option<&str>) -> Result<Self, Unfit> {
        let variants = scenario::read(text)?.variants;
        let variant_names: Vec<_> = variants.iter().map(|variant| variant.name.as_str()).collect();
        let variant = &variants[choose("variant", variant, &variant_names)?];
        let groups = &variant.scenario.groups;
        let group_names: Vec<_> = groups.iter().map(|group| group.name.as_str()).collect();
        let group = groups.get(choose("group", group, &group_names)?);
        let group = group.filter(|group| !group.founders.is_empty()).ok_or(Unfit::NoMembers)?;
        let assigns = |launch: &Launch| matches!(launch.app.source, Source::Assign(_));
        if group.share || group.founders.iter().any(assigns) {
            return Err(Unfit::NoRebalances);
        }

        let others = |table, names: &[&str], own: &str| -> Vec<_> {
            names
                .iter()
                .filter(|&&name| name != own)
                .map(|name| edit::path(&[table, name]))
                .collect()
        };
        let unwanted = [
            others("variants", &variant_names, &variant.name),
            others("groups", &group_names, &group.name),
            ["actions", "captions", "expect"].map(str::to_owned).into(),
            vec![edit::path(&["groups", &group.name, "cold"])],
        ];
        let mut text = text.to_owned();
        for path in unwanted.concat() {
            text = edit::unset(&text, &path)?;
        }
        let scenario = read_derived(&text)?;
        Ok(Self { special: special_members(&text, &group.name)?, text, scenario })
    }

    pub fn group(&self) -> &str {
        &self.scenario.groups[0].name
    }

    /// Never empty.
    pub fn founders(&self) -> &[Launch] {
        &self.scenario.groups[0].founders
    }

    /// `None` if the members differ, or are static under KIP-848.
    pub fn mode(&self) -> Option<Mode> {
        Mode::ALL.into_iter().find(|mode| self.founders().iter().all(|one| mode.describes(one)))
    }

    /// Changes only what the mode needs. An eager group keeps its own assignors.
    pub fn text_in(&self, mode: Mode) -> Result<String, Error> {
        let was_eager = self.founders().iter().all(|launch| {
            launch.protocol() == GroupProtocol::Classic && !launch.config.is_cooperative()
        });
        let mut dropped = vec![PROTOCOL, INSTANCE_ID];
        match mode.protocol() {
            GroupProtocol::Consumer => dropped.extend(CLASSIC_ONLY),
            GroupProtocol::Classic => {
                dropped.extend(CONSUMER_ONLY);
                dropped.extend((mode.is_cooperative() || !was_eager).then_some(STRATEGY));
            }
        }
        let group = edit::path(&["groups", self.group()]);
        let members =
            self.special.iter().map(|name| format!("{group}.member.{}", edit::path(&[name])));
        let mut text = self.text.clone();
        for owner in [group.clone()].into_iter().chain(members) {
            text = edit::unset(&text, &format!("{owner}.static"))?;
            for setting in &dropped {
                text = edit::unset(&text, &format!("{owner}.config.{setting}"))?;
            }
        }
        let wanted = [
            (mode.is_static(), "static".to_owned(), "true"),
            (mode.is_cooperative(), format!("config.{STRATEGY}"), "[\"cooperative-sticky\"]"),
            (mode == Mode::Kip848, format!("config.{PROTOCOL}"), "\"consumer\""),
        ];
        for (_, key, value) in wanted.into_iter().filter(|(wanted, ..)| *wanted) {
            text = edit::set(&text, &format!("{group}.{key}"), value)?;
        }
        Ok(text)
    }

    /// Adds an incident to a text from [`Self::text_in`], and time for the group to settle.
    pub(super) fn with_incident(
        &self,
        text: &str,
        incident: Incident,
        assumptions: &Assumptions,
    ) -> Result<String, Error> {
        let (actions, duration) = incident.script(self, assumptions);
        let text = edit::set(text, "duration", &edit::quote(&format_duration(duration)))?;
        let lines: String = actions.iter().map(|action| format!("    {{ {action} }},\n")).collect();
        edit::set(&text, "actions", &format!("[\n{lines}]"))
    }

    /// The scenario behind one cell, with a title, to be played or kept.
    pub fn cell_text(
        &self,
        (incident, mode): (Incident, Mode),
        assumptions: &Assumptions,
        language: &Language,
    ) -> Result<String, Error> {
        let text = self.with_incident(&self.text_in(mode)?, incident, assumptions)?;
        edit::set(&text, "title", &edit::quote(&incident.title(mode, language)))
    }
}

/// The user never sees this text, so its lines would only mislead.
pub(super) fn read_derived(text: &str) -> Result<Rc<Scenario>, Error> {
    let file = scenario::read(text).map_err(|error| Error::new(None, error.message.clone()))?;
    Ok(file.variants[0].scenario.clone())
}

fn choose(what: &str, wanted: Option<&str>, names: &[&str]) -> Result<usize, Error> {
    let Some(wanted) = wanted else { return Ok(0) };
    names.iter().position(|&name| name == wanted).ok_or_else(|| {
        Error::new(None, format!("there is no {what} `{wanted}`{}", suggest(wanted, names)))
    })
}

fn special_members(text: &str, group: &str) -> Result<Vec<String>, Error> {
    let root = Table::parse(text)?;
    let mut layers = vec![&root];
    for variant in root.entries("variants")? {
        layers.push(variant.table()?);
    }
    let mut names = Vec::new();
    for layer in layers {
        for own in layer.entries("groups")?.iter().filter(|item| item.key == group) {
            names.extend(own.table()?.entries("member")?.iter().map(|member| member.key.clone()));
        }
    }
    Ok(names)
}
