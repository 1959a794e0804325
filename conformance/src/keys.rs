//! Asks Kafka's own partitioner where seeded keys go, and records the answers in `keys/`.

use std::fmt::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Result;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde::Serialize;

use crate::tools::catalogue;
use crate::tools::oracle::{self, Report};

const PROBLEMS: u64 = 1_000;
/// One to four bytes a character. Java's bytes are signed, so those above 127 matter.
const ALPHABETS: [RangeInclusive<char>; 4] = ['!'..='~', 'À'..='ÿ', '가'..='힣', '😀'..='🙏'];

#[derive(Serialize)]
pub struct Problem {
    pub key: String,
    pub partitions: u32,
}

impl Problem {
    fn from_seed(seed: u64) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let alphabets = &ALPHABETS[..random.random_range(1..=ALPHABETS.len())];
        let character = |_| {
            let alphabet = alphabets[random.random_range(0..alphabets.len())].clone();
            random.random_range(alphabet)
        };
        let key = (0..seed % 25).map(character).collect();
        // The largest count leaves all 31 bits of the hash in the answer.
        let largest = random.random_bool(0.5);
        let partitions = if largest { i32::MAX as u32 } else { random.random_range(1..=100) };
        Self { key, partitions }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "<{}> of {} =>", self.key, self.partitions)
    }
}

pub fn problems() -> Vec<Problem> {
    (0..PROBLEMS).map(Problem::from_seed).collect()
}

pub fn recording_path() -> PathBuf {
    catalogue::root().join("conformance/keys/partitions.txt")
}

pub fn record() -> Result<()> {
    let problems = problems();
    let Report::<u32> { kafka, verdicts } = oracle::ask("partiscope.keys.Oracle", &problems)?;
    let mut text = format!(
        "# Apache Kafka {kafka}. Written by `cargo xtask record keys`: do not edit.\n\
         # A key, a number of partitions, and the one that the producer chooses.\n"
    );
    for (problem, partition) in problems.iter().zip(verdicts) {
        writeln!(text, "{problem} {partition}")?;
    }
    Ok(std::fs::write(recording_path(), text)?)
}
