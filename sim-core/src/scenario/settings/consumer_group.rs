//! The settings that KIP-848 brings, on both sides.

use alloc::format;
use alloc::vec::Vec;

use super::{SettingValue, Settings};
use crate::assignor::ServerAssignor;
use crate::document::Error;
use crate::scenario::{Bounded, ConsumerGroupConfig, GroupProtocol, MigrationPolicy};

const PREFIX: &str = "group.consumer.";

/// Whether the client refuses a setting under this protocol (`checkUnsupportedConfigsPostProcess`).
pub(super) fn refuses(protocol: GroupProtocol, name: &str) -> bool {
    match protocol {
        GroupProtocol::Classic => name == "group.remote.assignor",
        GroupProtocol::Consumer => {
            matches!(
                name,
                "session.timeout.ms" | "heartbeat.interval.ms" | "partition.assignment.strategy"
            )
        }
    }
}

impl Settings {
    pub(super) fn protocol(&self) -> Result<GroupProtocol, Error> {
        let (protocol, advice) = match self.word("group.protocol") {
            Some("consumer") => {
                (GroupProtocol::Consumer, "the broker's `group.consumer.*` settings decide that")
            }
            _ => (GroupProtocol::Classic, "set `group.protocol` to `consumer`, or remove it"),
        };
        let Some(entry) = self.0.iter().find(|entry| entry.given && refuses(protocol, entry.name))
        else {
            return Ok(protocol);
        };
        let (name, protocol) = (entry.name, protocol.name());
        Err(Error::new(
            entry.line,
            format!("Kafka refuses `{name}` with the {protocol} protocol; {advice}"),
        ))
    }

    pub(super) fn server_assignors(&self, name: &str) -> Vec<ServerAssignor> {
        let named = |name: &str| ServerAssignor::ALL.into_iter().find(|each| each.name() == name);
        self.names(name).iter().filter_map(|name| named(name)).collect()
    }

    pub(super) fn consumer_group_config(&self) -> Result<ConsumerGroupConfig, Error> {
        let policy = self.word("group.consumer.migration.policy");
        let policy = MigrationPolicy::NAMES.iter().position(|&name| Some(name) == policy);
        let config = ConsumerGroupConfig {
            session_timeout: self.bounded(PREFIX, "session.timeout.ms")?,
            heartbeat_interval: self.bounded(PREFIX, "heartbeat.interval.ms")?,
            assignment_interval: self.bounded(PREFIX, "assignment.interval.ms")?,
            max_size: self.number("group.consumer.max.size"),
            assignors: self.server_assignors("group.consumer.assignors"),
            migration_policy: MigrationPolicy::ALL[policy.unwrap_or_default()],
        };
        if config.heartbeat_interval.value >= config.session_timeout.value {
            let heartbeat = "group.consumer.heartbeat.interval.ms";
            return Err(self.out_of_order(
                heartbeat,
                "be below",
                "group.consumer.session.timeout.ms",
            ));
        }
        Ok(config)
    }

    pub(super) fn bounded(&self, prefix: &str, name: &str) -> Result<Bounded, Error> {
        let [min, value, max] = ["min.", "", "max."].map(|bound| format!("{prefix}{bound}{name}"));
        if self.time(&value) < self.time(&min) {
            return Err(self.out_of_order(&value, "not be below", &min));
        }
        if self.time(&value) > self.time(&max) {
            return Err(self.out_of_order(&value, "not be above", &max));
        }
        Ok(Bounded { min: self.time(&min), value: self.time(&value), max: self.time(&max) })
    }
}

impl ConsumerGroupConfig {
    pub(super) fn get(&self, name: &str) -> Option<SettingValue> {
        let name = name.strip_prefix(PREFIX)?;
        let (bound, plain) = match name.split_once('.') {
            Some((bound @ ("min" | "max"), plain)) => (bound, plain),
            _ => ("", name),
        };
        let time = |bounded: Bounded| match bound {
            "min" => SettingValue::Time(bounded.min),
            "max" => SettingValue::Time(bounded.max),
            _ => SettingValue::Time(bounded.value),
        };
        Some(match (bound, plain) {
            (_, "session.timeout.ms") => time(self.session_timeout),
            (_, "heartbeat.interval.ms") => time(self.heartbeat_interval),
            (_, "assignment.interval.ms") => time(self.assignment_interval),
            ("max", "size") => SettingValue::Number(self.max_size.into()),
            ("", "assignors") => {
                SettingValue::Names(self.assignors.iter().map(|each| each.name().into()).collect())
            }
            ("", "migration.policy") => SettingValue::Names(
                [MigrationPolicy::NAMES[self.migration_policy as usize].into()].into(),
            ),
            _ => return None,
        })
    }
}
