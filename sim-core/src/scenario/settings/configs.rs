//! Between Kafka's names and the fields of [`ConsumerConfig`] and [`BrokerConfig`].

use alloc::format;
use alloc::string::String;

use super::consumer_group::refuses;
use super::{SettingValue, Settings};
use crate::assignor::Assignor;
use crate::document::Error;
use crate::scenario::{BrokerConfig, ConsumerConfig, GroupProtocol, OffsetReset, OffsetStorage};
use crate::time::Time;

const MINUTE: Time = Time::from_secs(60);

impl Settings {
    pub fn consumer_config(&self) -> Result<ConsumerConfig, Error> {
        let protocol = self.protocol()?;
        let (heartbeat, session) = ("heartbeat.interval.ms", "session.timeout.ms");
        if self.time(heartbeat) >= self.time(session) {
            return Err(self.out_of_order(heartbeat, "be below", session));
        }
        let assignor = |name: &String| Assignor::ALL.into_iter().find(|each| each.name() == name);
        let assignors = self.names("partition.assignment.strategy").iter().filter_map(assignor);
        Ok(ConsumerConfig {
            protocol,
            remote_assignor: self
                .server_assignors("group.remote.assignor")
                .pop()
                .filter(|_| protocol == GroupProtocol::Consumer),
            session_timeout: self.time(session),
            heartbeat_interval: self.time(heartbeat),
            max_poll_interval: self.time("max.poll.interval.ms"),
            max_poll_records: self.number("max.poll.records"),
            assignors: assignors.collect(),
            auto_commit: self.flag("enable.auto.commit"),
            auto_commit_interval: self.time("auto.commit.interval.ms"),
            offset_reset: match self.word("auto.offset.reset") {
                Some("earliest") => OffsetReset::Earliest,
                Some("none") => OffsetReset::None,
                Some(_) => OffsetReset::Latest,
                None => OffsetReset::ByDuration(self.time("auto.offset.reset")),
            },
            metadata_max_age: self.time("metadata.max.age.ms"),
            read_committed: self.word("isolation.level") == Some("read_committed"),
        })
    }

    pub fn broker_config(&self) -> Result<BrokerConfig, Error> {
        let (min, max) = ("group.min.session.timeout.ms", "group.max.session.timeout.ms");
        if self.time(min) > self.time(max) {
            return Err(self.out_of_order(min, "not be above", max));
        }
        Ok(BrokerConfig {
            initial_rebalance_delay: self.time("group.initial.rebalance.delay.ms"),
            min_session_timeout: self.time(min),
            max_session_timeout: self.time(max),
            max_group_size: self.number("group.max.size"),
            consumer: self.consumer_group_config()?,
            share: self.share_config()?,
            offsets: OffsetStorage {
                retention: MINUTE * self.number("offsets.retention.minutes").into(),
                check_interval: self.time("offsets.retention.check.interval.ms"),
                partitions: self.number("offsets.topic.num.partitions"),
            },
        })
    }

    pub fn instance_id(&self) -> Option<&str> {
        self.word("group.instance.id")
    }

    pub(super) fn out_of_order(&self, low: &str, relation: &str, high: &str) -> Error {
        let (low_ms, high_ms) = (self.time(low).millis(), self.time(high).millis());
        let message = format!("`{low}` ({low_ms}) must {relation} `{high}` ({high_ms})");
        Error::new(self.line(low).max(self.line(high)), message)
    }

    pub(super) fn time(&self, name: &str) -> Time {
        match self.get(name) {
            Some(&SettingValue::Time(time)) => time,
            _ => Time::ZERO,
        }
    }

    pub(super) fn number(&self, name: &str) -> u32 {
        self.long(name) as u32
    }

    pub(super) fn long(&self, name: &str) -> u64 {
        match self.get(name) {
            Some(&SettingValue::Number(number)) => number,
            _ => 0,
        }
    }

    pub(super) fn flag(&self, name: &str) -> bool {
        self.get(name) == Some(&SettingValue::Bool(true))
    }

    pub(super) fn names(&self, name: &str) -> &[String] {
        match self.get(name) {
            Some(SettingValue::Names(names)) => names,
            _ => &[],
        }
    }

    pub(super) fn word(&self, name: &str) -> Option<&str> {
        self.names(name).first().map(String::as_str)
    }
}

impl ConsumerConfig {
    /// A modelled setting, by Kafka's name. `group.instance.id` is on the `Launch` instead.
    pub fn get(&self, name: &str) -> Option<SettingValue> {
        let word = |word: &str| SettingValue::Names([word.into()].into());
        Some(match name {
            _ if refuses(self.protocol, name) => return None,
            "group.protocol" => word(self.protocol.name()),
            "group.remote.assignor" => word(self.remote_assignor?.name()),
            "session.timeout.ms" => SettingValue::Time(self.session_timeout),
            "heartbeat.interval.ms" => SettingValue::Time(self.heartbeat_interval),
            "max.poll.interval.ms" => SettingValue::Time(self.max_poll_interval),
            "max.poll.records" => SettingValue::Number(self.max_poll_records.into()),
            "partition.assignment.strategy" => {
                SettingValue::Names(self.assignors.iter().map(|each| each.name().into()).collect())
            }
            "enable.auto.commit" => SettingValue::Bool(self.auto_commit),
            "auto.commit.interval.ms" => SettingValue::Time(self.auto_commit_interval),
            "auto.offset.reset" => word(match self.offset_reset {
                OffsetReset::Latest => "latest",
                OffsetReset::Earliest => "earliest",
                OffsetReset::None => "none",
                OffsetReset::ByDuration(time) => return Some(SettingValue::Time(time)),
            }),
            "isolation.level" => {
                word(if self.read_committed { "read_committed" } else { "read_uncommitted" })
            }
            "metadata.max.age.ms" => SettingValue::Time(self.metadata_max_age),
            _ => return None,
        })
    }
}

impl BrokerConfig {
    /// A modelled setting, by Kafka's name.
    pub fn get(&self, name: &str) -> Option<SettingValue> {
        Some(match name {
            "group.initial.rebalance.delay.ms" => SettingValue::Time(self.initial_rebalance_delay),
            "group.min.session.timeout.ms" => SettingValue::Time(self.min_session_timeout),
            "group.max.session.timeout.ms" => SettingValue::Time(self.max_session_timeout),
            "group.max.size" => SettingValue::Number(self.max_group_size.into()),
            "offsets.retention.minutes" => {
                SettingValue::Number(self.offsets.retention.0 / MINUTE.0)
            }
            "offsets.retention.check.interval.ms" => {
                SettingValue::Time(self.offsets.check_interval)
            }
            "offsets.topic.num.partitions" => SettingValue::Number(self.offsets.partitions.into()),
            _ => return self.consumer.get(name).or_else(|| self.share.get(name)),
        })
    }
}
