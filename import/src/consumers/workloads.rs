//! Picks the services and pods that run a consumer.

use std::collections::BTreeSet;

use crate::found::{Entry, Found, Raw, Workload};
use crate::key::{self, squash};
use crate::note::{Note, Remark};
use crate::placeholder;

/// Entries looked at, over all workloads.
const MOST_WORK: usize = 1_000_000;
const BROKER_VARIABLES: [&str; 4] =
    ["LISTENERS", "_BROKER_ID", "_PROCESS_ROLES", "ZOOKEEPER_CONNECT"];

/// A workload with its ConfigMaps spelled out.
#[derive(Default)]
pub struct Deployed {
    pub environment: Vec<Entry>,
    pub replicas: Option<Entry>,
    pub remarks: Vec<Remark>,
}

/// Never empty: files alone are read as a workload with no environment.
pub fn running_consumers(found: &Found) -> Result<Vec<Deployed>, Note> {
    let maps = found.workloads.iter().flat_map(|workload| &workload.maps);
    let mapped: usize = maps.filter_map(|(map, ..)| Some(found.config_maps.get(map)?.len())).sum();
    if mapped > MOST_WORK {
        return Err(Note::TooManyServices);
    }
    let entries = || found.sheets.iter().flat_map(|sheet| &sheet.entries).chain(unclaimed(found));
    let mut wanted = BTreeSet::from([squash(super::ACTIVE_PROFILES)]);
    for entry in entries() {
        if let Raw::Text(text) = &entry.raw
            && text.contains("${")
            && key::setting(&entry.key).is_some()
        {
            wanted.extend(placeholder::names(text));
        }
    }
    let matters = |entry: &Entry| {
        key::setting(&entry.key).is_some_and(|key| key.certain || key.bare)
            || wanted.contains(&squash(&entry.key))
    };
    let is_brokers = |entry: &Entry| BROKER_VARIABLES.iter().any(|end| entry.key.ends_with(end));
    let deployed = found.workloads.iter().map(|workload| deploy(found, workload));
    let (mut running, mut others): (Vec<_>, Vec<_>) = deployed
        .filter(|each| !each.environment.iter().any(is_brokers))
        .partition(|each| each.environment.iter().any(matters));
    if running.is_empty() {
        // Its settings may all be in a file.
        others.retain(|each| each.replicas.is_some() || !each.remarks.is_empty());
        running.push(others.pop().filter(|_| others.is_empty()).unwrap_or_default());
    }
    let too_many = (running.len() - 1).saturating_mul(entries().count()) > MOST_WORK;
    if too_many { Err(Note::TooManyServices) } else { Ok(running) }
}

fn deploy(found: &Found, workload: &Workload) -> Deployed {
    let mut deployed = Deployed { replicas: workload.replicas.clone(), ..Deployed::default() };
    for (name, prefix, origin) in &workload.maps {
        let Some(map) = found.config_maps.get(name) else {
            deployed.remarks.push(Note::MissingConfigMap.at(*origin));
            continue;
        };
        let prefix = prefix.get(..key::LONGEST).unwrap_or(prefix);
        let prefixed = |(key, entry): (&String, &Entry)| Entry {
            key: format!("{prefix}{key}"),
            raw: Raw::Mapped { map: name.clone(), key: key.clone() },
            origin: entry.origin,
        };
        deployed.environment.extend(map.iter().map(prefixed));
    }
    deployed.environment.extend(workload.environment.iter().cloned());
    deployed
}

/// The entries of the ConfigMaps that no workload refers to.
pub fn unclaimed(found: &Found) -> impl Iterator<Item = &Entry> {
    let mut claimed = BTreeSet::new();
    for workload in &found.workloads {
        claimed.extend(workload.maps.iter().map(|(map, ..)| map));
        claimed.extend(workload.environment.iter().filter_map(|entry| match &entry.raw {
            Raw::Mapped { map, .. } => Some(map),
            _ => None,
        }));
    }
    let maps = found.config_maps.iter().filter(move |(name, _)| !claimed.contains(name));
    maps.flat_map(|(_, entries)| entries.values())
}
