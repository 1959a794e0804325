//! Sets one key of a scenario to a value at the edge of its range. Changing bytes at random mostly
//! breaks the TOML, and so seldom reaches the simulator.

use partiscope_sim::document::Table;
use partiscope_sim::scenario::settings::{BROKER, CLUSTER, CONSUMER, Catalogue, PRODUCER, TOPIC};
use partiscope_story::edit;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

const NUMBERS: &str =
    "-1 0 0.001 1 2 9 100 1000000 100000000 1000000000 2147483647 9223372036854775807";
const DURATIONS: &str = "'0s' '1us' '1ms' '10s' '1h' '30d'";

/// A table of named things, the keys of each that take numbers and durations, and its settings.
struct Section(&'static str, [&'static str; 2], &'static Catalogue);

const SECTIONS: [Section; 3] = [
    Section("topics", ["partitions rate hot_share replicas record_bytes", ""], &TOPIC),
    Section("producers", ["rate record_bytes keys ratio", "commit_every"], &PRODUCER),
    Section(
        "groups",
        ["members workers queue downstream max_retries", "process on_revoke on_assign retry_delay"],
        &CONSUMER,
    ),
];

/// `None` if the text is not TOML, or lacks the section that the seed picks.
pub fn change(text: &str, seed: u32) -> Option<String> {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed.into());
    let (path, values) = match random.random_range(0..8) {
        0 => (word("duration latency", random)?.to_owned(), DURATIONS),
        1 => (format!("cluster.{}", word("brokers controllers", random)?), NUMBERS),
        2 => {
            let catalogue = *[&BROKER, &CLUSTER].choose(random)?;
            (format!("cluster.{}", setting(catalogue, random)?), NUMBERS)
        }
        _ => {
            let Section(section, keys, catalogue) = SECTIONS.choose(random)?;
            let root = Table::parse(text).ok()?;
            let owner = edit::path(&[section, &root.entries(section).ok()?.choose(random)?.key]);
            let (key, values) = match random.random_range(0..5) {
                0 | 1 => (word(keys[0], random)?.to_owned(), NUMBERS),
                2 => (word(keys[1], random)?.to_owned(), DURATIONS),
                _ => (setting(catalogue, random)?, NUMBERS),
            };
            (format!("{owner}.{key}"), values)
        }
    };
    edit::set(text, &path, word(values, random)?).ok()
}

fn word<'a>(words: &'a str, random: &mut Xoshiro256PlusPlus) -> Option<&'a str> {
    words.split_whitespace().choose(random)
}

fn setting(catalogue: &Catalogue, random: &mut Xoshiro256PlusPlus) -> Option<String> {
    Some(edit::path(&["config", catalogue.modelled.choose(random)?.name]))
}
