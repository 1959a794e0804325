//! Up to a limit a scenario is read, and past it the error says what to lower.

use partiscope_sim::document::MAX_BYTES;
use partiscope_sim::run::{Options, Run};
use partiscope_sim::scenario;

use crate::{BASE, after, read, refused, with};

/// `top` is line 1, the duration line 3, the topic line 4, and the members line 6.
fn sized(top: &str, duration: &str, topic: &str, members: usize, rest: &str) -> String {
    format!(
        "{top}\nversion = 1\nduration = '{duration}'\ntopics.t = {{ {topic} }}\n\
         [groups.g]\nmembers = {members}\n{rest}"
    )
}

fn numbered(count: usize, line: &str) -> String {
    (0..count).map(|number| line.replace('#', &number.to_string()) + "\n").collect()
}

#[test]
fn the_largest_scenarios_are_read() {
    assert_eq!(read(&sized("", "10m", "partitions = 50000", 5_000, "")).members.len(), 5_000);
    assert_eq!(read(&sized("", "30d", "partitions = 9, rate = 900", 9, "")).members.len(), 9);
    let roll = "actions = [{ at = '10s', roll = 'g', down = '5s', gap = '10s' }]";
    let static_roll = sized(roll, "5h", "partitions = 10000, rate = 10000", 1_000, "static = true");
    assert_eq!(read(&static_roll).actions.len(), 2_000);
}

#[test]
fn each_size_has_a_limit() {
    let one = "partitions = 1";
    refused(&sized("", "31d", one, 1, ""), 3, "`duration` must be at most 30d");
    refused(
        &sized("", "1m", one, 5_001, ""),
        6,
        "`members` must be a whole number from 0 to 5,000",
    );
    refused(&sized("", "1m", one, 5_000, "member.extra = {}"), 6, "5,001 members");
    refused(&sized("", "1m", "partitions = 1, rate = 1e8", 1, ""), 4, "to 10,000,000");
    refused(&sized("topics.a.partitions = 50000", "1m", one, 1, ""), 4, "50,001 partitions");
    refused(&after(&numbered(1_001, "topics.t#.partitions = 1")), 1_001, "1,001 topics");
    refused(&with(&numbered(100, "[groups.g#]")), 105, "101 groups");
    refused(&with(&numbered(33, "[variants.v#]")), 38, "33 variants");
    let long = format!("title = [{}]\n{}", "1,".repeat(100_000), numbered(3, "variants.v# = {}"));
    refused(&after(&long), 4, "200,000 values that variants repeat: use fewer");

    let batch = "process = '1h'\nconfig.max.poll.records = 2147483647";
    refused(&sized("", "1m", one, 1, batch), 8, "lower `max.poll.records` or `process`");
    let grow = "actions = [{ at = '1s', grow = 't', partitions = 50000 }]\ntopics.a.partitions = 1";
    refused(&sized(grow, "1m", one, 1, ""), 1, "50,001 partitions");
    let rolls = numbered(6, "[[actions]]\nat = '#s'\nroll = 'g'");
    refused(&sized("", "1m", one, 5_000, &rolls), 24, "60,000 single actions");

    let padded =
        |bytes: usize| scenario::read(&(BASE.to_owned() + &"#".repeat(bytes - BASE.len())));
    assert!(padded(MAX_BYTES).is_ok());
    assert!(padded(MAX_BYTES + 1).unwrap_err().message.contains("limit of 1,000,000 bytes"));
}

#[test]
fn deep_nesting_is_refused() {
    for text in [format!("a = {}", "[".repeat(100_000)), format!("{}a = 1", "a.".repeat(100_000))] {
        assert!(scenario::read(&text).unwrap_err().message.starts_with("not valid TOML"));
    }
}

#[test]
fn too_much_work_is_refused_with_its_main_cause() {
    let (one, busy) = ("partitions = 1", "partitions = 1, rate = 1e7");
    let roll = "actions = [{ at = '1s', roll = 'g', down = '5s', gap = '5s' }]";
    let groups = numbered(9, "[groups.g#]\nmembers = 1");
    for (text, cause) in [
        (sized("", "30d", one, 1_000, ""), "heartbeats"),
        (sized("", "30d", one, 1, "config.auto.commit.interval.ms = 0"), "commits"),
        (sized("", "30d", "partitions = 50000", 1, ""), "commits"),
        (sized("", "30d", one, 9, "config.metadata.max.age.ms = 0"), "metadata refreshes"),
        (sized("", "30d", busy, 1, "process = '0s'\nconfig.max.poll.records = 1"), "polls"),
        (sized(roll, "3h", one, 1_000, ""), "rebalances"),
        (sized("", "1s", "partitions = 50000", 1, &groups), "partitions that each group follows"),
    ] {
        refused(&text, 3, &format!("the limit is 100,000,000. Most are {cause}: lower"));
    }
}

#[test]
fn the_smallest_and_largest_values_play_to_the_end() {
    let zeros = "process = '0s'\nconfig = { auto.commit.interval.ms = 0, metadata.max.age.ms = 0 }";
    let slowest = "process = '30d'\non_assign = '30d'\nconfig.max.poll.records = 12000";
    let flood = "actions = [{ at = '0s', produce = 't', count = 1000000000 }]";
    for (text, processes) in [
        (sized("", "2s", "partitions = 2, rate = 10", 2, zeros), true),
        (sized(flood, "1h", "partitions = 2, rate = 1e7", 2, slowest), false),
    ] {
        let run = Run::new(read(&text), Options::default()).unwrap();
        assert_eq!(run.summary.groups[0].processed > 0, processes);
    }
}

#[test]
fn an_endless_retry_ends_before_it_fills_the_memory() {
    let poison = "actions = [{ at = '0s', produce = 't', count = 1, fails = 'always' }]";
    let text = sized(poison, "1d", "partitions = 1", 1, "on_error = 'resend'");
    let stopped = Run::new(read(&text), Options::default()).unwrap_err();
    // Each attempt takes 3 ms, and leaves about 300 bytes behind.
    assert_eq!(stopped.reached.0 / 3_600_000_000, 0);
}
