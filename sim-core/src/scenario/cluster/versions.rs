//! Kafka's releases, and reading what the nodes run and are rolled to.

use alloc::format;

use serde::Serialize;

use super::ClusterSetup;
use crate::document::{Error, Item, Table};

const RELEASES: [&str; 6] = ["3.9", "4.0", "4.1", "4.2", "4.3", "4.4"];
/// Their `MetadataVersion`s changed the format of the metadata log.
const FORMAT_CHANGES: [&str; 3] = ["4.0", "4.3", "4.4"];

/// A version of the binaries, or the newest metadata version that they support.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "&str")]
pub struct Release(usize);

impl Release {
    /// The last that can use ZooKeeper.
    pub const BRIDGE: Self = Self(0);
    const LATEST: Self = Self(RELEASES.len() - 1);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..RELEASES.len()).map(Self)
    }

    pub fn name(self) -> &'static str {
        RELEASES[self.0]
    }

    pub fn changes_format(self) -> bool {
        FORMAT_CHANGES.contains(&self.name())
    }

    pub(super) fn read(item: &Item) -> Result<Self, Error> {
        item.text().map_err(|_| item.must_be("a version in quotes, such as \"4.4\""))?;
        item.choice(&RELEASES).map(Self)
    }
}

impl From<Release> for &str {
    fn from(release: Release) -> Self {
        release.name()
    }
}

/// Where a node looks for the metadata.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    ZooKeeper,
    /// With `zookeeper.metadata.migration.enable`.
    Migrating,
    Kraft,
}

impl Mode {
    const ALL: [Self; 3] = [Self::ZooKeeper, Self::Migrating, Self::Kraft];

    pub fn name(self) -> &'static str {
        ["zookeeper", "migrating", "kraft"][self as usize]
    }

    /// A KRaft controller has no ZooKeeper mode.
    pub(super) fn read(item: &Item, controllers: bool) -> Result<Self, Error> {
        let first = usize::from(controllers);
        Ok(Self::ALL[first + item.choice(&Self::ALL.map(Self::name)[first..])?])
    }
}

/// What every node runs at 0:00.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Versions {
    pub release: Release,
    pub metadata: Release,
    pub zookeeper: bool,
}

impl Default for Versions {
    fn default() -> Self {
        Self { release: Release::LATEST, metadata: Release::LATEST, zookeeper: false }
    }
}

impl Versions {
    pub(super) fn is_default(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn read(table: &Table, cluster: &ClusterSetup) -> Result<Self, Error> {
        let zookeeper = table.optional("zookeeper", Item::bool)?.unwrap_or(false);
        let usual = if zookeeper { Release::BRIDGE } else { Release::LATEST };
        let release = table.optional("version", Release::read)?.unwrap_or(usual);
        let metadata = table.optional("metadata_version", Release::read)?.unwrap_or(release);
        if zookeeper && release > Release::BRIDGE {
            return Err(table.require("version")?.must_be("\"3.9\", the last to run on ZooKeeper"));
        }
        if zookeeper && cluster.combined {
            let why = "a cluster on ZooKeeper migrates to dedicated controllers, not combined ones";
            return Err(table.require("combined")?.error(why));
        }
        if metadata > release {
            let wanted = format!("at most the nodes' `version`, which is {}", release.name());
            return Err(table.require("metadata_version")?.must_be(&wanted));
        }
        Ok(Self { release, metadata, zookeeper })
    }
}
