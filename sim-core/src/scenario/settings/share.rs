//! The settings of share groups, and what Kafka refuses of them.

use alloc::format;

use super::{SettingValue, Settings};
use crate::document::{Error, Thousands};
use crate::scenario::ShareConfig;

const DELIVERIES: &str = "group.share.delivery.count.limit";
const LOCKS: &str = "group.share.partition.max.record.locks";

/// From `ShareConsumerConfig`.
const UNSUPPORTED: [&str; 8] = [
    "auto.offset.reset",
    "enable.auto.commit",
    "group.instance.id",
    "group.protocol",
    "group.remote.assignor",
    "heartbeat.interval.ms",
    "partition.assignment.strategy",
    "session.timeout.ms",
];

impl Settings {
    pub(super) fn share_config(&self) -> Result<ShareConfig, Error> {
        for (name, most) in [(DELIVERIES, 10), (LOCKS, 10_000)] {
            if self.number(name) > most {
                let message = format!("`{name}` must be at most {}", Thousands(most.into()));
                return Err(Error::new(self.line(name), message));
            }
        }
        Ok(ShareConfig {
            lock_duration: self.bounded("group.share.", "record.lock.duration.ms")?,
            delivery_limit: self.number(DELIVERIES),
            max_locks: self.number(LOCKS).into(),
        })
    }

    pub fn check_share_consumer(&self) -> Result<(), Error> {
        let Some(entry) = self.0.iter().find(|it| it.given && UNSUPPORTED.contains(&it.name))
        else {
            return Ok(());
        };
        Err(Error::new(entry.line, format!("Kafka refuses `{}` for a share consumer", entry.name)))
    }
}

impl ShareConfig {
    pub(super) fn get(&self, name: &str) -> Option<SettingValue> {
        Some(match name {
            "group.share.record.lock.duration.ms" => SettingValue::Time(self.lock_duration.value),
            "group.share.min.record.lock.duration.ms" => SettingValue::Time(self.lock_duration.min),
            "group.share.max.record.lock.duration.ms" => SettingValue::Time(self.lock_duration.max),
            DELIVERIES => SettingValue::Number(self.delivery_limit.into()),
            LOCKS => SettingValue::Number(self.max_locks),
            _ => return None,
        })
    }
}
