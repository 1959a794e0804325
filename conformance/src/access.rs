//! Puts seeded ACLs and quotas to Kafka's own classes, and records the answers in `access/`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use partiscope_sim::cluster::acl::{Acl, Operation, Resource, ResourceType, WILDCARD};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde::Serialize;

use crate::tools::catalogue;
use crate::tools::oracle::{self, Report};

const ACL_PROBLEMS: u64 = 400;
const ATTEMPTS: usize = 50;
const QUOTA_PROBLEMS: u64 = 100;
const REQUESTS: usize = 60;
/// Few, so that rules and attempts often meet. The last of each is only for rules.
const USERS: [&str; 4] = ["ann", "bob", "ANONYMOUS", WILDCARD];
const HOSTS: [&str; 3] = ["127.0.0.1", "127.0.0.2", WILDCARD];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AclProblem {
    pub super_users: Vec<String>,
    pub allow_everyone: bool,
    pub acls: Vec<Acl>,
    pub attempts: Vec<Attempt>,
}

#[derive(Serialize)]
pub struct Attempt {
    pub user: &'static str,
    pub host: &'static str,
    pub operation: Operation,
    pub resource: Resource,
}

#[derive(Serialize)]
pub struct QuotaProblem {
    pub quota: u64,
    pub requests: Vec<Request>,
}

#[derive(Serialize)]
pub struct Request {
    pub millis: u64,
    pub bytes: u64,
}

fn pick<T: Copy>(random: &mut Xoshiro256PlusPlus, options: &[T]) -> T {
    *options.choose(random).expect("there are options")
}

/// Short names of few letters are often each other's prefixes. `*` is a letter like any other.
fn resource(random: &mut Xoshiro256PlusPlus, kinds: usize) -> Resource {
    let length = random.random_range(1..=3);
    let name = (0..length).map(|_| pick(random, &['a', 'a', 'a', 'b', 'b', '*'])).collect();
    Resource { kind: pick(random, &ResourceType::ALL[..kinds]), name }
}

fn acl_problem(seed: u64) -> AclProblem {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let kinds = random.random_range(1..=ResourceType::ALL.len());
    let acl = |_| Acl {
        allows: random.random_ratio(7, 10),
        user: pick(random, &USERS).into(),
        host: if random.random_bool(0.5) { WILDCARD } else { pick(random, &HOSTS) }.into(),
        operation: if random.random_bool(0.2) {
            Operation::All
        } else {
            pick(random, &Operation::ALL).0
        },
        resource: resource(random, kinds),
        prefixed: random.random_bool(0.5),
    };
    let acls = (0..seed % 40).map(acl).collect();
    let attempt = |_| Attempt {
        user: pick(random, &USERS[..USERS.len() - 1]),
        host: pick(random, &HOSTS[..HOSTS.len() - 1]),
        operation: pick(random, &Operation::ALL[1..]).0,
        resource: resource(random, kinds),
    };
    let attempts = (0..ATTEMPTS).map(attempt).collect();
    let super_users =
        USERS.iter().filter(|_| random.random_ratio(1, 10)).map(|&it| it.into()).collect();
    AclProblem { super_users, allow_everyone: random.random_bool(0.5), acls, attempts }
}

/// Gaps from none to more than the window, so that samples are shared, reused and forgotten.
fn quota_problem(seed: u64) -> QuotaProblem {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let (quota, mut millis) = (random.random_range(1_000..10_000_000), 0);
    let request = |_| {
        let longest =
            pick(random, &[1, 100, 1_000, 1_000, 1_000, 1_500, 3_000, 500 * (seed % 30 + 1)]);
        millis += pick(random, &[longest, longest / 2]);
        millis += random.random_range(0..=seed % 2 * longest);
        Request { millis, bytes: random.random_range(0..quota * 3) }
    };
    QuotaProblem { quota, requests: (0..REQUESTS).map(request).collect() }
}

pub fn acl_problems() -> Vec<AclProblem> {
    (0..ACL_PROBLEMS).map(acl_problem).collect()
}

pub fn quota_problems() -> Vec<QuotaProblem> {
    (0..QUOTA_PROBLEMS).map(quota_problem).collect()
}

pub fn recording_path(name: &str) -> PathBuf {
    catalogue::root().join(format!("conformance/access/{name}.txt"))
}

pub fn acl_line(verdicts: Vec<bool>) -> String {
    verdicts.into_iter().map(|allowed| if allowed { 'A' } else { 'd' }).collect()
}

pub fn quota_line(delays: Vec<u64>) -> String {
    delays.iter().map(u64::to_string).collect::<Vec<_>>().join(" ")
}

pub fn record() -> Result<()> {
    let acls = oracle::ask("partiscope.access.AclOracle", &acl_problems())?;
    save("acls", "whether each attempt is Allowed or denied", acls, acl_line)?;
    let quotas = oracle::ask("partiscope.access.QuotaOracle", &quota_problems())?;
    save("quotas", "each request's delay in milliseconds", quotas, quota_line)
}

fn save<V>(name: &str, meaning: &str, report: Report<V>, line: fn(V) -> String) -> Result<()> {
    let mut text = format!(
        "# Apache Kafka {}. Written by `cargo xtask record access`: do not edit.\n\
         # A line for each seed: {meaning}.\n",
        report.kafka
    );
    for verdict in report.verdicts {
        writeln!(text, "{}", line(verdict))?;
    }
    Ok(std::fs::write(recording_path(name), text)?)
}
