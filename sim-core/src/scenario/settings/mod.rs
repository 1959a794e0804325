//! Kafka's settings, by Kafka's names. One catalogue drives validation and the reference page.

mod catalogue;
mod cluster_catalogue;
mod cluster_configs;
mod configs;
mod consumer_group;
mod kind;
mod producer_catalogue;
mod share;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::FULL;
use crate::document::{Error, Item, Table, Value, suggest};
use crate::time::Time;

pub use catalogue::{BROKER, CONSUMER};
pub use cluster_catalogue::{CLUSTER, TOPIC};
pub use cluster_configs::Properties;
pub use kind::{Kind, UNLIMITED};
pub use producer_catalogue::PRODUCER;

/// The settings of `[cluster.authorizer]`.
pub const AUTHORIZER: [&str; 2] = ["super.users", "allow.everyone.if.no.acl.found"];

/// The settings of one of Kafka's programs.
#[derive(Debug)]
pub struct Catalogue {
    owner: &'static str,
    pub modelled: &'static [Setting],
    /// Real settings that the model does not use. A name that ends in a dot is a whole family.
    pub others: &'static [(&'static str, Kind)],
}

#[derive(Debug)]
pub struct Setting {
    pub name: &'static str,
    pub kind: Kind,
    /// As in a properties file. Empty when there is none.
    pub default: &'static str,
    pub help: &'static str,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SettingValue {
    Time(Time),
    Number(u64),
    Bool(bool),
    /// A list, or the one word of a choice.
    Names(Vec<String>),
}

/// Valid values for some modelled settings.
#[derive(Clone, Default)]
pub(super) struct Settings(Vec<Entry>);

#[derive(Clone)]
struct Entry {
    name: &'static str,
    value: SettingValue,
    line: Option<usize>,
    /// Whether the client would find it among its properties, as opposed to defaulting to it.
    given: bool,
}

impl Catalogue {
    pub fn find(&self, name: &str) -> Option<&'static Setting> {
        self.modelled.iter().find(|setting| setting.name == name)
    }

    pub(super) fn defaults(&self) -> Result<Settings, Error> {
        let mut values = Vec::new();
        for setting in self.modelled.iter().filter(|setting| !setting.default.is_empty()) {
            let value = Value::Text(setting.default.into());
            let item = Item { key: setting.name.into(), line: None, value };
            values.push(Entry {
                name: setting.name,
                value: setting.kind.read(&item)?,
                line: None,
                given: false,
            });
        }
        Ok(Settings(values))
    }

    /// Reads the `config` of `owner`, and adds the names that have no effect to `ignored`.
    pub(super) fn read(&self, owner: &Table, ignored: &mut Vec<String>) -> Result<Settings, Error> {
        self.read_beside(None, owner, ignored)
    }

    /// The same, where the `config` also holds the settings of `partner`.
    pub(super) fn read_beside(
        &self,
        partner: Option<&Self>,
        owner: &Table,
        ignored: &mut Vec<String>,
    ) -> Result<Settings, Error> {
        let both = || [self].into_iter().chain(partner);
        for item in owner
            .entries("config")?
            .iter()
            .filter(|item| both().all(|it| it.find(&item.key).is_none()))
        {
            both()
                .find_map(|it| it.other(&item.key))
                .ok_or_else(|| self.unknown(partner, item))?
                .read(item)?;
            ignored.push(item.key.clone());
        }
        self.read_own(owner)
    }

    /// Reads the modelled settings alone.
    pub(super) fn read_own(&self, owner: &Table) -> Result<Settings, Error> {
        let mut values = Vec::new();
        for item in owner.entries("config")? {
            if let Some(&Setting { name, kind, .. }) = self.find(&item.key) {
                values.push(Entry { name, value: kind.read(item)?, line: item.line, given: true });
            }
        }
        Ok(Settings(values))
    }

    fn other(&self, key: &str) -> Option<Kind> {
        let covers = |name: &str| key == name || name.ends_with('.') && key.starts_with(name);
        self.others.iter().find(|(name, _)| covers(name)).map(|&(_, kind)| kind)
    }

    fn unknown(&self, partner: Option<&Self>, item: &Item) -> Error {
        let Item { key, .. } = item;
        let homes = [(&BROKER, "`[cluster.config]`"), (&CONSUMER, "a group's `config`")];
        let others = [
            (&TOPIC, "a topic's `config`"),
            (&PRODUCER, "a producer's `config`"),
            (&CLUSTER, homes[0].1),
        ];
        let mut homes = homes.into_iter().chain(FULL.then_some(others).into_iter().flatten());
        let advice =
            if let Some((_, home)) = homes.find(|(catalogue, _)| catalogue.find(key).is_some()) {
                format!("; it belongs in {home}")
            } else {
                let mut names = Vec::new();
                for catalogue in [self].into_iter().chain(partner) {
                    names.extend(catalogue.modelled.iter().map(|setting| setting.name));
                    names.extend(catalogue.others.iter().map(|other| other.0));
                }
                suggest(key, &names)
            };
        item.error(format!("unknown {} setting `{key}`{advice}", self.owner))
    }
}

impl Settings {
    /// These settings, with `changes` laid over them. Changing `group.protocol` takes the old
    /// protocol's own settings out of the properties, as whoever deploys that change has to.
    pub fn with(&self, changes: &Self) -> Self {
        let switches = changes
            .get("group.protocol")
            .is_some_and(|new| Some(new) != self.get("group.protocol"));
        let kept = self.0.iter().filter(|entry| changes.get(entry.name).is_none());
        let kept = kept.map(|entry| Entry { given: entry.given && !switches, ..entry.clone() });
        Self(kept.chain(changes.0.iter().cloned()).collect())
    }

    pub fn line(&self, name: &str) -> Option<usize> {
        self.entry(name)?.line
    }

    fn get(&self, name: &str) -> Option<&SettingValue> {
        self.entry(name).map(|entry| &entry.value)
    }

    fn entry(&self, name: &str) -> Option<&Entry> {
        self.0.iter().find(|entry| entry.name == name)
    }
}
