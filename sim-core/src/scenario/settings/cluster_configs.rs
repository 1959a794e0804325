//! From Kafka's names to the settings of nodes, topics and producers.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::cluster_catalogue::TOPIC_DEFAULTS;
use super::kind::UNLIMITED;
use super::{Entry, SettingValue, Settings, TOPIC};
use crate::document::Error;
use crate::scenario::cluster::{Acks, Codec, NodeConfig, ProducerConfig, TopicConfig};
use crate::time::Time;

/// A broker remembers this many batches of each producer (`ProducerStateEntry`).
const IDEMPOTENT_WINDOW: u32 = 5;
/// More threads than this are never all busy.
const MOST_THREADS: u32 = 1_000;

/// Every modelled setting in force, and whether the file gives it. Only those are serialised.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Properties(Vec<(&'static str, SettingValue, bool)>);

impl Properties {
    pub fn get(&self, name: &str) -> Option<&SettingValue> {
        self.0.iter().find(|(known, ..)| *known == name).map(|(_, value, _)| value)
    }

    /// As a properties file would have them.
    pub fn given(&self) -> impl Iterator<Item = (&'static str, String)> {
        self.0.iter().filter(|(.., given)| *given).map(|(name, value, _)| {
            let text = match *value {
                SettingValue::Time(Time(UNLIMITED)) if name.contains("lag") => i64::MAX.to_string(),
                SettingValue::Time(Time(UNLIMITED)) | SettingValue::Number(UNLIMITED) => {
                    "-1".into()
                }
                SettingValue::Time(time) => time.millis().to_string(),
                SettingValue::Number(n) if name.ends_with("ratio") => {
                    format!("{}.{:03}", n / 1_000, n % 1_000)
                }
                SettingValue::Number(number) => number.to_string(),
                SettingValue::Bool(flag) => flag.to_string(),
                SettingValue::Names(ref names) => names.join(","),
            };
            (*name, text)
        })
    }
}

impl serde::Serialize for Properties {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.given())
    }
}

impl Settings {
    pub fn properties(&self) -> Properties {
        Properties(
            self.0.iter().map(|entry| (entry.name, entry.value.clone(), entry.given)).collect(),
        )
    }

    pub fn node_config(&self) -> Result<NodeConfig, Error> {
        let (heartbeat, session) = ("broker.heartbeat.interval.ms", "broker.session.timeout.ms");
        if self.time(heartbeat) >= self.time(session) {
            return Err(self.out_of_order(heartbeat, "be below", session));
        }
        let (wait, lag) = ("replica.fetch.wait.max.ms", "replica.lag.time.max.ms");
        if self.time(wait) > self.time(lag) {
            return Err(self.out_of_order(wait, "not be above", lag));
        }
        let imbalance_check = Time::from_secs(self.long("leader.imbalance.check.interval.seconds"));
        Ok(NodeConfig {
            heartbeat_interval: self.time(heartbeat),
            session_timeout: self.time(session),
            controlled_shutdown: self.flag("controlled.shutdown.enable"),
            leader_rebalance: self.flag("auto.leader.rebalance.enable").then_some(imbalance_check),
            quorum_fetch_timeout: self.time("controller.quorum.fetch.timeout.ms"),
            election_timeout: self.time("controller.quorum.election.timeout.ms"),
            replica_lag: self.time(lag),
            fetch_wait: self.time(wait),
            fetch_bytes: self.long("replica.fetch.max.bytes"),
            retention_check: self.time("log.retention.check.interval.ms"),
            cleaner_backoff: self.time("log.cleaner.backoff.ms"),
            io_threads: self.number("num.io.threads").min(MOST_THREADS) as usize,
            network_threads: self.number("num.network.threads").min(MOST_THREADS) as usize,
        })
    }

    pub fn replication_factor(&self) -> usize {
        self.number("default.replication.factor") as usize
    }

    /// What a broker's settings say about every topic, under a topic's names.
    pub fn topic_defaults(&self) -> Self {
        let scaled = |name, seconds: u64| {
            let time = Time::from_secs(seconds) * self.long(name);
            Some(Entry { value: SettingValue::Time(time), ..self.entry(name)?.clone() })
        };
        let entries =
            TOPIC.modelled.iter().zip(TOPIC_DEFAULTS).filter_map(|(setting, own_name)| {
                let entry = self.entry(own_name).cloned().or_else(|| match own_name {
                    "log.retention.ms" => {
                        scaled("log.retention.minutes", 60).or(scaled("log.retention.hours", 3_600))
                    }
                    "log.roll.ms" => scaled("log.roll.hours", 3_600),
                    _ => None,
                })?;
                Some(Entry { name: setting.name, given: false, ..entry })
            });
        Self(entries.collect())
    }

    pub fn topic_config(&self) -> Result<TopicConfig, Error> {
        let (min_lag, max_lag) = ("min.compaction.lag.ms", "max.compaction.lag.ms");
        if self.time(min_lag) > self.time(max_lag) {
            return Err(self.out_of_order(min_lag, "not be above", max_lag));
        }
        let policy = self.word("cleanup.policy").unwrap_or_default();
        let limit = |name| Some(self.time(name)).filter(|time| time.0 != UNLIMITED);
        let (compacts, max_compaction_lag) = (policy.contains("compact"), limit(max_lag));
        let rolls_sooner = max_compaction_lag.filter(|_| compacts);
        Ok(TopicConfig {
            min_isr: self.number("min.insync.replicas") as usize,
            unclean_election: self.flag("unclean.leader.election.enable"),
            deletes: policy.contains("delete"),
            compacts,
            segment_bytes: self.long("segment.bytes"),
            segment_time: rolls_sooner.into_iter().fold(self.time("segment.ms"), Time::min),
            retention: limit("retention.ms"),
            retention_bytes: Some(self.long("retention.bytes")).filter(|&bytes| bytes != UNLIMITED),
            dirty_thousandths: self.long("min.cleanable.dirty.ratio"),
            min_compaction_lag: self.time(min_lag),
            max_compaction_lag,
            delete_retention: self.time("delete.retention.ms"),
            codec: (self.word("compression.type") != Some("producer")).then(|| self.codec()),
        })
    }

    pub fn producer_config(&self) -> Result<ProducerConfig, Error> {
        let acks = match self.word("acks") {
            Some("0") => Acks::None,
            Some("1") => Acks::Leader,
            _ => Acks::All,
        };
        let (delivery, request) = ("delivery.timeout.ms", "request.timeout.ms");
        let shortest_delivery = self.time("linger.ms") + self.time(request);
        if self.time(delivery) < shortest_delivery && self.is_given(delivery) {
            return Err(self.out_of_order(delivery, "be at least `linger.ms` plus", request));
        }
        let transactional = self.word("transactional.id").is_some();
        Ok(ProducerConfig {
            acks,
            idempotent: self.idempotence(acks, transactional)?,
            transactions: transactional.then(|| self.time("transaction.timeout.ms")),
            batch_bytes: self.long("batch.size"),
            linger: self.time("linger.ms"),
            codec: self.codec(),
            buffer_bytes: self.long("buffer.memory"),
            max_block: self.time("max.block.ms"),
            request_bytes: self.long("max.request.size"),
            max_in_flight: self.number("max.in.flight.requests.per.connection") as usize,
            retries: self.number("retries"),
            backoff: self.time("retry.backoff.ms"),
            max_backoff: self.time("retry.backoff.max.ms"),
            request_timeout: self.time(request),
            delivery_timeout: self.time(delivery).max(shortest_delivery),
            metadata_max_age: self.time("metadata.max.age.ms"),
        })
    }

    /// Weaker `acks` or no retries switch it off silently, unless it was asked for.
    fn idempotence(&self, acks: Acks, transactional: bool) -> Result<bool, Error> {
        let (enable, in_flight) = ("enable.idempotence", "max.in.flight.requests.per.connection");
        let refuse = |name: &str, message: &str| Err(Error::new(self.line(name), message));
        let obstacle = match acks {
            Acks::All if self.number("retries") == 0 => {
                Some(("retries", "idempotence needs `retries` above 0"))
            }
            Acks::All => None,
            _ => Some(("acks", "idempotence needs `acks` to be all")),
        };
        let idempotent = match obstacle {
            Some((name, why)) if self.flag(enable) && self.is_given(enable) => {
                return refuse(name, why);
            }
            obstacle => self.flag(enable) && obstacle.is_none(),
        };
        if idempotent && self.number(in_flight) > IDEMPOTENT_WINDOW {
            let why = format!("idempotence needs `{in_flight}` to be at most {IDEMPOTENT_WINDOW}");
            return refuse(in_flight, &why);
        }
        if transactional && !idempotent {
            return refuse(
                "transactional.id",
                "a `transactional.id` needs idempotence, and so `acks=all`",
            );
        }
        Ok(idempotent)
    }

    fn codec(&self) -> Codec {
        let named = |codec: &Codec| Some(codec.name()) == self.word("compression.type");
        Codec::ALL.into_iter().find(named).unwrap_or(Codec::None)
    }

    fn is_given(&self, name: &str) -> bool {
        self.entry(name).is_some_and(|entry| entry.given)
    }
}
