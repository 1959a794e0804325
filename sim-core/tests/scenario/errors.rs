//! Each kind of mistake is reported with its line and its cause.

use partiscope_sim::scenario;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::{BASE, after, read, refused, with};

#[test]
fn text_that_is_not_toml() {
    refused(&with("process = 5ms"), 6, "not valid TOML");
    refused(&with("process =\u{a0}'5ms'"), 6, "U+00A0, which is not a plain space or quote");
    refused(&with("process = “5ms”"), 6, "U+201C");
    refused(&with("members = 2"), 6, "duplicate key");
    refused(&with("[groups.결제]"), 6, "put any other name in quotes");
    refused(&with("\n\nprocess = 00:00:05").replace('\n', "\r\n"), 8, "a time of day");
    refused(&after("seed = 99999999999999999999"), 1, "too large");
}

#[test]
fn the_top_level() {
    refused(&BASE.replace("version = 1", "version = 2\nnovelty = 1"), 1, "`version` must be 1");
    refused(
        &after("latancy = '1ms'"),
        1,
        "unknown key `latancy` in the file; did you mean `latency`?",
    );
    refused(&after("latency = '0ms'"), 1, "`latency` must be at least 1us");
    refused(&after("seed = -1"), 1, "`seed` must be a whole number, 0 or more, not -1");
    refused(&after("title = 3"), 1, "`title` must be text in quotes, not 3");
    refused(&BASE.replace("\"10m\"", "600"), 2, "`duration` must be a duration such as");
    refused(&with("[actions]"), 6, "`actions` must be a list, not a table");
    for (text, missing) in [("", "version"), ("version = 1", "duration")] {
        assert_eq!(
            scenario::read(text).unwrap_err().to_string(),
            format!("the file needs `{missing}`")
        );
    }
}

#[test]
fn topics() {
    for (topic, cause) in [
        ("t = { rate = 1 }", "`t` needs `partitions`"),
        ("t = { partition = 1 }", "did you mean `partitions`?"),
        ("t = { partitions = 0 }", "from 1 to 50,000, not 0"),
        ("t = { partitions = 1.5 }", "not 1.5"),
        ("t = { partitions = 1, rate = -1 }", "`rate` must be 0, or a number from 0.001"),
        ("t = { partitions = 1, rate = 0.0001 }", "not 0.0001"),
        ("t = { partitions = 1, rate = nan }", "not nan"),
        ("t = { partitions = 1, rate = inf }", "not inf"),
        ("'a b' = { partitions = 1 }", "\"a b\" cannot be a name"),
        ("t = 3", "`t` must be a table"),
    ] {
        refused(&after(&format!("topics.{topic}")), 1, cause);
    }
    refused(&BASE.replace("topics.orders.partitions = 3", ""), 4, "has no topic to read");
}

#[test]
fn groups() {
    for (key, cause) in [
        ("proces = '1ms'", "unknown key `proces` in `billing`; did you mean `process`?"),
        ("member.A.cold = true", "unknown key `cold` in `A`"),
        ("static = 'yes'", "`static` must be true or false, not \"yes\""),
        ("commit = 'asink'", "did you mean \"async\"?"),
        ("subscribe = ['Orders']", "there is no topic `Orders`; did you mean `orders`?"),
        ("subscribe = []", "one topic or more"),
        ("assign = ['orders']", "partitions such as \"orders-0\""),
        ("assign = ['orders-3']", "the last partition is `orders-2`"),
        ("assign = ['orders-0']\nsubscribe = ['orders']", "both `subscribe` and `assign`"),
        ("on_error = 'dead-letter'", "needs a `dead_letter_topic`"),
        ("give_up = 'resend'", "one of \"exit\", \"drop\", \"park\", \"dead-letter\", not"),
        ("retry_topic = 'again'", "there is no topic `again`"),
    ] {
        refused(&with(key), 6, cause);
    }
    refused(&BASE.replace("\"C\"", "\n\"A\""), 6, "`members` has `A` twice");
    refused(&BASE.replace("\"C\"", "\"\""), 5, "cannot be a name");
    refused(&BASE.replace(r#"["A", "B", "C"]"#, "'A'"), 5, "a list of names or a count");
}

#[test]
fn settings() {
    for (setting, cause) in [
        ("session.timeout = 1", "did you mean `session.timeout.ms`?"),
        ("MAX_POLL_RECORDS = 1", "did you mean `max.poll.records`?"),
        ("fetch.min.byte = 1", "did you mean `fetch.min.bytes`?"),
        ("group.max.size = 1", "it belongs in `[cluster.config]`"),
        ("max.poll.records = 0", "from 1 to 2,147,483,647, not 0"),
        ("session.timeout.ms = '45s'", "`session.timeout.ms` must be a whole number"),
        ("session.timeout.ms = 3000", "`heartbeat.interval.ms` (3000) must be below"),
        ("fetch.max.wait.ms = 'soon'", "must be a whole number"),
        ("enable.auto.commit = 1", "true or false"),
        ("auto.offset.reset = 'earlist'", "did you mean \"earliest\"?"),
        ("partition.assignment.strategy = ['round-robin']", "did you mean \"roundrobin\"?"),
        ("partition.assignment.strategy = []", "one assignor or more"),
        ("group.instance.id = ''", "cannot be a name"),
        ("group.remote.assignor = 'range'", "Kafka refuses `group.remote.assignor`"),
    ] {
        refused(&with(&format!("config.{setting}")), 6, cause);
    }
    refused(&with("config.max.poll.records = 1\nconfig.'max.poll.records' = 2"), 7, "set twice");
    refused(&after("cluster.config.max.poll.records = 1"), 1, "belongs in a group's `config`");
    refused(&after("cluster.config.group.max.session.timeout.ms = 5"), 1, "must not be above");
}

#[test]
fn the_consumer_protocol_refuses_classic_settings_even_at_their_defaults() {
    for (name, value) in [
        ("session.timeout.ms", "45000"),
        ("heartbeat.interval.ms", "3000"),
        ("partition.assignment.strategy", "'range'"),
    ] {
        let text = with(&format!("config.group.protocol = 'consumer'\nconfig.{name} = {value}"));
        refused(&text, 7, &format!("Kafka refuses `{name}` with the consumer protocol"));
    }
}

#[test]
fn the_brokers_consumer_group_settings_keep_their_bounds() {
    for (settings, cause) in [
        ("session.timeout.ms = 6000", "must not be below `group.consumer.min.session.timeout.ms`"),
        (
            "heartbeat.interval.ms = 20000",
            "not be above `group.consumer.max.heartbeat.interval.ms`",
        ),
        ("assignment.interval.ms = 20000", "not be above `group.consumer.max.assignment"),
        ("min.session.timeout.ms = 1, session.timeout.ms = 5000", "(5000) must be below"),
        ("assignors = 'uniform,sticky'", "sticky"),
        ("heartbeat.intervall.ms = 1", "unknown broker setting"),
    ] {
        refused(&after(&format!("cluster.config.group.consumer = {{ {settings} }}")), 1, cause);
    }
}

#[test]
fn a_cluster_that_kafka_could_not_have_is_refused() {
    for (line, cause) in [
        (
            "topics.orders.replicas = 3",
            "3 replicas need as many brokers, and `cluster.brokers` is 1",
        ),
        ("topics.orders.placement = [[1, 1]]", "two replicas on one broker"),
        ("topics.orders.placement = [[2]]", "`placement` must be"),
        ("topics.orders.config.retention.m = 1", "did you mean `retention.ms`?"),
        ("topics.orders.config.segment.bytes = 1000", "1,048,576"),
        ("topics.orders.config.acks = 1", "it belongs in a producer's `config`"),
        ("cluster.combined = true", "3 combined controllers need as many brokers"),
        ("cluster.brokers = 101", "`brokers` must be"),
        ("cluster.config.broker.session.timeout.ms = 1000", "must be below"),
        ("producers.A.topic = 'orders'", "`A` already names a member"),
        ("producers.p = { topic = 'orders', commit_every = '1s' }", "needs a `transactional.id`"),
        (
            "producers.p = { topic = 'orders', config = { acks = 1, enable.idempotence = true } }",
            "needs `acks`",
        ),
        (
            "producers.p = { topic = 'orders', config.max.in.flight.requests.per.connection = 6 }",
            "at most 5",
        ),
        (
            "producers.p = { topic = 'orders', config.delivery.timeout.ms = 100 }",
            "at least `linger.ms` plus",
        ),
    ] {
        refused(&after(line), 1, cause);
    }
}

#[test]
fn a_warm_group_must_have_been_able_to_form() {
    for (keys, line, cause) in [
        ("config.session.timeout.ms = 5000", 7, "`session.timeout.ms` from 6000 to 1800000"),
        ("member.B.config.partition.assignment.strategy = 'sticky'", 7, "shares no assignor"),
        ("config.group.instance.id = 'pod'", 7, "`A` has its instance id, `pod`"),
        ("[cluster.config]\ngroup.max.size = 2", 5, "`C` could never have joined"),
    ] {
        refused(&with(&format!("cold = false\n{keys}")), line, cause);
        assert!(read(&with(&format!("cold = true\n{keys}"))).groups[0].cold);
    }
}

#[test]
fn mangled_files_are_read_or_refused_on_a_real_line() {
    let samples = [
        include_str!("../cases/classic-stall.toml"),
        include_str!("../cases/classic-rolling-deploy.toml"),
        include_str!("../cases/classic-slow-batch.toml"),
        include_str!("../cases/classic-duplicate-instance-id.toml"),
    ];
    let extras =
        ["0", "-1", "9223372036854775807", "1e999", "[]", "{}", "\"\"", "\"가\"", "\"30d\""];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut accepted, mut rejected) = (0, 0);
    for sample in samples.repeat(500) {
        let mut words: Vec<&str> = sample.split_inclusive([' ', '\n', '.']).collect();
        let mut below = |end: usize| random.random_range(0..end as u32) as usize;
        let (place, other) = (below(words.len()), below(words.len()));
        let extra =
            format!("{}{}", extras[below(extras.len())], &words[place][words[place].len() - 1..]);
        words[place] = [words[other], &extra, &extra, ""][below(4)];
        let text = words.concat();
        match scenario::read(&text) {
            Ok(_) => accepted += 1,
            Err(error) => {
                rejected += 1;
                assert!(error.line.is_none_or(|line| line <= text.split('\n').count()), "{error}");
            }
        }
    }
    assert!(accepted > 100 && rejected > 100, "{accepted} accepted, {rejected} rejected");
}
