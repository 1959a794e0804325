//! The choice of group protocol, and what a broker is told about KIP-848.

use alloc::vec::Vec;

use serde::Serialize;

use crate::assignor::ServerAssignor;
use crate::time::Time;

/// The broker's `group.consumer.*` settings.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ConsumerGroupConfig {
    pub session_timeout: Bounded,
    pub heartbeat_interval: Bounded,
    pub assignment_interval: Bounded,
    pub max_size: u32,
    /// The first is the default. Never empty.
    pub assignors: Vec<ServerAssignor>,
    pub migration_policy: MigrationPolicy,
}

impl Default for ConsumerGroupConfig {
    fn default() -> Self {
        let seconds = |seconds: [u64; 3]| {
            let [min, value, max] = seconds.map(Time::from_secs);
            Bounded { min, value, max }
        };
        Self {
            session_timeout: seconds([45, 45, 60]),
            heartbeat_interval: seconds([5, 5, 15]),
            assignment_interval: seconds([0, 1, 15]),
            max_size: i32::MAX as u32,
            assignors: ServerAssignor::ALL.into(),
            migration_policy: MigrationPolicy::Bidirectional,
        }
    }
}

/// A setting, and the two that it must lie between.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bounded {
    pub min: Time,
    pub value: Time,
    pub max: Time,
}

/// Which way a group with members may change its protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum MigrationPolicy {
    Bidirectional,
    Upgrade,
    Downgrade,
    Disabled,
}

impl MigrationPolicy {
    pub const ALL: [Self; 4] =
        [Self::Bidirectional, Self::Upgrade, Self::Downgrade, Self::Disabled];
    /// In the order of [`Self::ALL`].
    pub const NAMES: [&str; 4] = ["bidirectional", "upgrade", "downgrade", "disabled"];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum GroupProtocol {
    #[default]
    Classic,
    /// KIP-848.
    Consumer,
}

impl GroupProtocol {
    pub fn name(self) -> &'static str {
        match self {
            Self::Classic => "classic",
            Self::Consumer => "consumer",
        }
    }
}
