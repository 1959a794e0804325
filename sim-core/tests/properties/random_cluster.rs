//! Derives a cluster, its producers and their faults from a seed. Every fault ends in time for the
//! cluster to settle.

use std::fmt::Write;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

/// The producers stop then, and no fault lasts longer.
const HEALED_S: u64 = 150;
const DURATION_S: u64 = 480;

/// `topic` and `producer` are the lines of their `config` tables.
pub fn text(seed: u64, topic: &str, producer: &str) -> String {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let brokers = rng.random_range(3..=5);
    let controllers = *[1, 3, 3, 5].choose(&mut rng).unwrap();
    let combined = controllers <= brokers && rng.random_ratio(1, 4);
    let (elr, latency) =
        (rng.random_ratio(3, 4), ["1ms", "1ms", "20ms", "150ms"].choose(&mut rng).unwrap());
    let mut text = format!(
        "version = 1\nseed = {seed}\nduration = '{DURATION_S}s'\nlatency = '{latency}'\n\
         [cluster]\nbrokers = {brokers}\ncontrollers = {controllers}\ncombined = {combined}\nelr = {elr}\n\
         config.replica.lag.time.max.ms = {}\nconfig.leader.imbalance.check.interval.seconds = {}\n\
         [topics.orders]\npartitions = {}\nreplicas = 3\n[topics.orders.config]\n{topic}\n\
         [producers.shop]\ntopic = 'orders'\nrate = {}\nkeys = 12\n[producers.shop.config]\n{producer}\n\
         request.timeout.ms = {}\ndelivery.timeout.ms = {}\n\
         [[actions]]\nat = '{HEALED_S}s'\nrate = 'shop'\nto = 0\n",
        [4_000, 30_000].choose(&mut rng).unwrap(),
        [5, 300].choose(&mut rng).unwrap(),
        rng.random_range(1..=3),
        rng.random_range(4..=8),
        [2_000, 30_000].choose(&mut rng).unwrap(),
        [31_000, 120_000].choose(&mut rng).unwrap(),
    );
    for _ in 0..rng.random_range(1..=10) {
        // Kafka takes any sequence number from a producer that a partition has never heard of.
        let at = rng.random_range(6_000..90_000);
        let lasts = *[0, 300, 3_000, 12_000, 40_000, 59_000].choose(&mut rng).unwrap();
        let deed = deed(&mut rng, "orders", brokers, controllers, lasts);
        writeln!(text, "[[actions]]\nat = '{at}ms'\n{deed}").unwrap();
    }
    text
}

/// The verb of an action, and its keys.
pub fn deed(
    rng: &mut Xoshiro256PlusPlus,
    topic: &str,
    brokers: u32,
    controllers: u32,
    millis: u32,
) -> String {
    let lasts = format!("for = '{millis}ms'");
    let broker = format!("'broker-{}'", rng.random_range(1..=brokers));
    let controller = format!("'controller-{}'", rng.random_range(1..=controllers));
    let node = if rng.random_ratio(3, 4) { &broker } else { &controller };
    let from = ["everyone", "cluster", "clients", "brokers", "controllers"].choose(rng).unwrap();
    let part = ["disk", "fetcher", "network"].choose(rng).unwrap();
    match rng.random_range(0..16) {
        0..4 => format!("crash = {node}\n{lasts}"),
        4..8 => format!("isolate = {node}\nfrom = '{from}'\n{lasts}"),
        8 => format!("stop = {node}\n{lasts}"),
        9 => format!("freeze = {node}\n{lasts}"),
        10 => format!(
            "slow = {broker}\npart = '{part}'\nby = '{}ms'\n{lasts}",
            rng.random_range(1..6_000)
        ),
        11 => "lose_answer = 'shop'".into(),
        12 => "refuse = 'shop'".into(),
        13 => format!("elect = '{topic}'"),
        14 => {
            let mut all: Vec<_> = (1..=brokers).collect();
            all.shuffle(rng);
            format!("reassign = '{topic}'\nplacement = [{:?}]", &all[..3])
        }
        _ => format!("{} = 'shop'\n{lasts}", ["isolate", "freeze"].choose(rng).unwrap()),
    }
}
