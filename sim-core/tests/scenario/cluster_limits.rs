//! A cluster at its extremes is refused with advice, or is played in short slices.

use partiscope_sim::run::{Options, Run, Runner};
use partiscope_sim::time::Time;

use crate::{read, refused};

/// The duration is on line 2, and `rest` begins on line 5.
fn cluster(duration: &str, topic: &str, rest: &str) -> String {
    format!(
        "version = 1\nduration = '{duration}'\ncluster.brokers = 30\n\
         topics.t = {{ {topic} }}\n{rest}"
    )
}

fn producer(keys: &str) -> String {
    format!("producers.p = {{ {keys}, topic = 't' }}\n")
}

fn send(count: u64) -> String {
    format!("actions = [{{ at = '1s', send = 'p', count = {count} }}]")
}

fn play(text: &str) -> Run {
    Run::new(read(text), Options::default()).unwrap()
}

const ONE: &str = "partitions = 1";
const WIDE: &str = "partitions = 10000, replicas = 3";

#[test]
fn too_much_work_is_refused_with_its_main_cause() {
    let huge = "partitions = 50000, record_bytes = 100000000";
    let flood = "actions = [{ at = '0s', produce = 't', count = 1000000000 }]";
    let compacted = "partitions = 1, rate = 0.01, config.cleanup.policy = 'compact'";
    let unbatched = producer("config.batch.size = 0") + &send(1_000_000);
    let transactions = producer("rate = 50, commit_every = '1ms', config.transactional.id = 'x'");
    let curious = producer("config = { metadata.max.age.ms = 0, retry.backoff.ms = 0 }");
    for (text, cause) in [
        (cluster("30d", "partitions = 9, replicas = 3, rate = 90", ""), "replicated appends"),
        (cluster("1m", huge, flood), "segments"),
        (cluster("1d", "partitions = 9, rate = 90, config.segment.ms = 1", ""), "segments"),
        (cluster("30d", compacted, "cluster.config.log.cleaner.backoff.ms = 1"), "rounds of"),
        (
            cluster("1m", ONE, &(producer("rate = 0") + &send(1_000_000_000))),
            "records that producers",
        ),
        (cluster("1m", WIDE, &unbatched), "records that producers send"),
        (cluster("1h", ONE, &producer("rate = 1000, keys = 9")), "records with keys"),
        (cluster("1h", WIDE, &transactions), "transactions"),
        (cluster("1h", WIDE, &curious), "metadata refreshes"),
    ] {
        refused(&text, 2, &format!("the limit is 100,000,000. Most are {cause}"));
    }
}

#[test]
fn growth_and_keys_have_limits() {
    let grow = "actions = [{ at = '1s', grow = 't', partitions = 50000 }]";
    refused(&cluster("1m", "partitions = 1, replicas = 4", grow), 5, "200,000 replicas");
    let keys = producer(&format!("keys = ['{}']", "k".repeat(250)));
    refused(&cluster("1m", ONE, &keys), 5, "250 characters in a key");
}

#[test]
fn a_production_cluster_is_read() {
    let crash =
        "groups.g.members = 100\nactions = [{ at = '10s', crash = 'broker-1', for = '1m' }]";
    read(&cluster("5m", &format!("{WIDE}, rate = 10000"), crash));
    read(&cluster("1h", WIDE, "actions = [{ at = '10s', roll = 'brokers' }]"));
    read(&cluster("30d", "partitions = 12, replicas = 3, rate = 1", ""));
}

#[test]
fn a_huge_send_does_not_hold_up_one_slice() {
    for keys in ["config.acks = 0", "record_bytes = 100000000", "config.max.block.ms = 0"] {
        let text = cluster("32s", ONE, &(producer(keys) + &send(5_000_000)));
        let mut runner = Runner::new(read(&text), Options::default());
        for _ in 0..5 {
            assert_eq!((runner.advance(1_000), runner.now()), (Ok(false), Time::from_secs(1)));
        }
    }
}

#[test]
fn nothing_comes_between_the_slices_of_a_send() {
    let actions = "actions = [{ at = '1s', send = 'p', count = 30000 }, { at = '1s', stop = 'p' }]";
    let run = play(&cluster("5s", ONE, &(producer("rate = 0") + actions)));
    assert_eq!(run.summary.cluster.get().unwrap().producers[0].acknowledged, 30_000);
}

#[test]
fn a_batch_that_compresses_to_nothing_is_stored_at_its_full_size() {
    let config = "compression.type = 'gzip', request.timeout.ms = 200000000, \
                  max.request.size = 2147483647, buffer.memory = 2147483647";
    let sender = producer(&format!("record_bytes = 100000000, ratio = 0, config = {{ {config} }}"));
    let topic = "partitions = 1, config.compression.type = 'uncompressed'";

    let run = play(&cluster("2d", topic, &(sender + &send(500_000))));
    assert_eq!(run.summary.cluster.get().unwrap().partitions[0].bytes, 50_000_000_000_061);
}

#[test]
fn requests_that_pile_up_at_a_broker_count_as_memory() {
    let sender = producer("config = { acks = 0, batch.size = 0 }") + &send(3_000_000);
    let stopped = Run::new(read(&cluster("1m", ONE, &sender)), Options::default()).unwrap_err();
    assert_eq!(stopped.reached, Time::from_secs(1));
}

#[test]
fn thousands_of_waiting_rolls_end_together() {
    let idle = "{ at = '2s', roll = 'controllers' },".repeat(20_000);
    let text = format!(
        "version = 1\nduration = '1m'\ntopics.t.partitions = 1\ncluster.controllers = 1\n\
         actions = [{{ at = '1s', roll = 'controllers', down = '5s' }}, {idle}]"
    );
    assert_eq!(play(&text).summary.cluster.get().unwrap().gauges.active_controllers, 1);
}
