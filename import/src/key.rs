//! Recognises a setting under any spelling: `session.timeout.ms`, `KAFKA_SESSION_TIMEOUT_MS`,
//! `SessionTimeoutMs`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use partiscope_sim::scenario::settings::CONSUMER;

use crate::setting::{self, AUTO_COMMIT, CONCURRENCY, GROUP, HEARTBEAT, REPLICAS, SESSION};

/// No setting has a longer key, whatever its prefix.
pub const LONGEST: usize = 256;
/// Words in a setting's own name.
const MOST_WORDS: usize = 6;

/// Settings that the Java consumer does not have.
const LIBRDKAFKA_ONLY: [&str; 16] = [
    "api.version.request",
    "enable.auto.offset.store",
    "enable.partition.eof",
    "fetch.message.max.bytes",
    "fetch.wait.max.ms",
    "go.application.rebalance.enable",
    "metadata.broker.list",
    "queued.max.messages.kbytes",
    "queued.min.messages",
    "sasl.mechanisms",
    "sasl.password",
    "sasl.username",
    "socket.keepalive.enable",
    "ssl.ca.location",
    "statistics.interval.ms",
    "topic.metadata.refresh.interval.ms",
];
/// A prefix with one of these belongs to something that is not a consumer.
const FOREIGN: [&str; 13] = [
    "admin",
    "broker",
    "controller",
    "http",
    "outgoing",
    "producer",
    "producers",
    "registry",
    "servlet",
    "share",
    "streams",
    "websocket",
    "zookeeper",
];
const KAFKA: [&str; 5] = ["kafka", "rdkafka", "librdkafka", "consumer", "consumers"];
/// These do not tell one consumer's prefix from another's.
const FILLER: [&str; 7] =
    ["cfg", "config", "configuration", "default", "properties", "props", "settings"];
/// Spring Boot's own keys under `spring.kafka.consumer`.
const SPRING_TYPED: [&str; 7] = [
    "autocommitinterval",
    "autooffsetreset",
    "enableautocommit",
    "groupid",
    "heartbeatinterval",
    "maxpollinterval",
    "maxpollrecords",
];

/// Where Spring Boot finds a setting, in rising precedence.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spring {
    /// Under `spring.kafka`, but not where Spring Boot looks.
    Unbound,
    Shared,
    Typed,
    Properties,
}

pub struct Key {
    pub setting: &'static str,
    /// What tells this consumer from others in the file: `orders` in `KAFKA_ORDERS_GROUP_ID`.
    pub scope: String,
    /// Whether it has no prefix.
    pub bare: bool,
    /// False where other programs use the same words, as with `GROUP_ID`.
    pub certain: bool,
    /// A time whose key does not say `ms`.
    pub unitless: bool,
    pub spring: Option<Spring>,
}

static KEPT: LazyLock<BTreeMap<String, &str>> = LazyLock::new(|| {
    let kafkas = setting::all().filter(|name| name.contains('.'));
    let spellings =
        kafkas.flat_map(|name| [(name, name), (name.trim_end_matches(".ms"), name)]).chain([
            ("auto.commit", AUTO_COMMIT),
            ("auto.commit.enable", AUTO_COMMIT),
            ("consumer.group", GROUP),
            ("kafka.group", GROUP),
        ]);
    spellings.map(|(spelling, name)| (squash(spelling), name)).collect()
});

static IGNORED: LazyLock<BTreeMap<String, &str>> = LazyLock::new(|| {
    let names = CONSUMER
        .others
        .iter()
        .map(|(name, _)| *name)
        .chain([setting::ISOLATION])
        .chain(LIBRDKAFKA_ONLY);
    names.filter(|name| !name.ends_with('.')).map(|name| (squash(name), name)).collect()
});

/// Lower-case words, split at punctuation and at the humps of camel case.
pub fn words(key: &str) -> Vec<String> {
    let (mut words, mut last) = (Vec::<String>::new(), '.');
    for c in key.chars() {
        if c.is_alphanumeric() {
            let begins = !last.is_alphanumeric() || last.is_lowercase() && c.is_uppercase();
            match words.last_mut() {
                Some(word) if !begins => word.push(c.to_ascii_lowercase()),
                _ => words.push(c.to_ascii_lowercase().into()),
            }
        }
        last = c;
    }
    words
}

/// The form in which relaxed names are equal.
pub fn squash(key: &str) -> String {
    key.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect()
}

pub fn is_variable(key: &str) -> bool {
    key.starts_with(|c: char| c.is_ascii_uppercase())
        && key.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
}

/// The name that ends `words`, and how many words come before it.
fn ending(
    words: &[String],
    names: &BTreeMap<String, &'static str>,
) -> Option<(usize, &'static str)> {
    let mut starts = words.len().saturating_sub(MOST_WORDS)..words.len();
    starts.find_map(|start| Some((start, *names.get(&words[start..].concat())?)))
}

pub fn setting(key: &str) -> Option<Key> {
    if key.len() > LONGEST {
        return None;
    }
    let words = words(key);
    if let Some(key) = headcount(key, &words) {
        return Some(key);
    }
    let (start, setting) = ending(&words, &KEPT)?;
    let prefix: Vec<&str> = words[..start].iter().map(String::as_str).collect();
    let brokers = matches!(prefix[..], [.., "min" | "max"] | [.., "group", "consumer"]);
    if brokers || prefix.iter().any(|word| FOREIGN.contains(word)) {
        return None;
    }
    let own = words[start..].concat();
    let common = [GROUP, SESSION, HEARTBEAT].contains(&setting) || own == "autocommit";
    let named = words.iter().any(|word| KAFKA.contains(&word.as_str()));
    let scope = prefix.iter().filter(|word| !KAFKA.contains(word) && !FILLER.contains(word));
    Some(Key {
        setting,
        scope: scope.copied().collect(),
        bare: start == 0,
        certain: !common || named || key == setting,
        unitless: setting.ends_with(".ms") && !own.ends_with("ms"),
        spring: match prefix[..] {
            ["spring", "kafka", "properties"] => Some(Spring::Shared),
            ["spring", "kafka", "consumer", "properties"] => Some(Spring::Properties),
            ["spring", "kafka", "consumer"]
                if SPRING_TYPED.contains(&own.as_str()) && key.matches('.').count() <= 3 =>
            {
                Some(Spring::Typed)
            }
            ["spring", "kafka"] | ["spring", "kafka", "consumer"] => Some(Spring::Unbound),
            _ => None,
        },
    })
}

/// The keys that say how many consumers there are.
fn headcount(key: &str, words: &[String]) -> Option<Key> {
    let (setting, spring) = match words.concat().as_str() {
        "springkafkalistenerconcurrency" => (CONCURRENCY, Some(Spring::Typed)),
        "kafkaconcurrency" | "kafkaconsumerconcurrency" | "kafkalistenerconcurrency" => {
            (CONCURRENCY, None)
        }
        "replicas" | "replicacount" | "specreplicas" | "deployreplicas" if !is_variable(key) => {
            (REPLICAS, None)
        }
        _ => return None,
    };
    Some(Key { setting, scope: String::new(), bare: false, certain: true, unitless: false, spring })
}

/// This crate's own name for a real setting that is not kept. The key itself is never shown,
/// because a stray line of a secret reads as a key.
pub fn ignored(key: &str) -> Option<&'static str> {
    let words = words(key.get(..LONGEST).unwrap_or(key));
    let has = |wanted: &str| words.iter().any(|word| word == wanted);
    let family = [("sasl", "sasl.*"), ("ssl", "ssl.*")].into_iter().find(|(word, _)| has(word));
    let known = ending(&words, &IGNORED);
    let kafkas = has("kafka")
        || known.is_some_and(|(start, _)| start == 0)
        || family.is_some_and(|(word, _)| words[0] == word);
    family.map(|(_, name)| name).or(known.map(|(_, name)| name)).filter(|_| kafkas)
}

pub fn only_librdkafka_has(key: &str) -> bool {
    LIBRDKAFKA_ONLY.contains(&key)
}

/// Whether a variable of this name may hold a secret or an address. Its value is never looked at.
pub fn is_sensitive(name: &str) -> bool {
    const PARTS: [&str; 14] = [
        "password",
        "passwd",
        "passphrase",
        "secret",
        "token",
        "credential",
        "jaas",
        "sasl",
        "apikey",
        "bootstrap",
        "hostname",
        "endpoint",
        "username",
        "private",
    ];
    const WORDS: [&str; 18] = [
        "addr", "address", "broker", "brokers", "cert", "dsn", "host", "hosts", "ip", "key",
        "pass", "pin", "pw", "pwd", "server", "servers", "uri", "url",
    ];
    let words = words(name);
    let whole = words.concat();
    PARTS.iter().any(|part| whole.contains(part))
        || words.iter().any(|word| WORDS.contains(&word.as_str()))
}
