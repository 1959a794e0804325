//! How `for` and `roll` are spelled out.

use partiscope_sim::document::format_duration;
use partiscope_sim::scenario::{KeyedRecord, Produce, Records, Scenario, Verb};

use crate::{after, read, refused};

fn text(actions: &str) -> String {
    after(&format!("actions = [{actions}]"))
}

/// One entry for each single action, such as `10s stop A`.
fn steps(scenario: &Scenario) -> String {
    let name = |member: usize| &scenario.members[member].name;
    let steps = scenario.actions.iter().map(|action| {
        let step = match &action.verb {
            Verb::Start { launch, surge } => {
                let verb = if *surge { "surge" } else { "start" };
                let id = launch.instance_id.as_ref().map(|id| format!(" as {id}"));
                format!("{verb} {}{}", name(launch.member), id.unwrap_or_default())
            }
            Verb::Stop(member) | Verb::Retire(member) => format!("stop {}", name(*member)),
            Verb::Crash(member) => format!("crash {}", name(*member)),
            Verb::Begin(fault, member) => format!("{fault:?} {}", name(*member)),
            Verb::End(fault, member) => format!("end {fault:?} {}", name(*member)),
            other => format!("{other:?}"),
        };
        format!("{} {step}", format_duration(action.at))
    });
    steps.collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn spells(actions: &str, wanted: &str) {
    assert_eq!(steps(&read(&text(actions))), wanted);
}

#[test]
fn for_undoes_an_action() {
    spells("{ at = '1s', stop = 'A', for = '2s' }", "1s stop A, 3s start A");
    spells("{ at = '1s', crash = 'A', for = '0s' }", "1s crash A, 1s start A");
    spells("{ at = '1s', start = 'D', for = '2s' }", "1s start D, 3s stop D");
    spells("{ at = '1s', stall = 'B', for = '2s' }", "1s Stall B, 3s end Stall B");
    spells("{ at = '1s', isolate = 'B', from = 'cluster' }", "1s Isolate B");
    spells("{ at = '1s', freeze = 'B', for = '1h' }", "1s Freeze B");
}

#[test]
fn at_one_instant_older_actions_finish_before_new_ones_begin() {
    spells(
        "{ at = '3s', crash = 'A' }, { at = '3s', stop = 'B' }, { at = '1s', stop = 'A', for = '2s' }",
        "1s stop A, 3s start A, 3s crash A, 3s stop B",
    );
}

#[test]
fn a_newcomer_may_be_named_before_it_starts() {
    spells("{ at = '1s', stall = 'D' }, { at = '2s', start = 'D' }", "1s Stall D, 2s start D");
}

#[test]
fn a_roll_goes_in_name_order() {
    spells(
        "{ at = '10s', roll = 'billing', down = '2s', gap = '5s' }",
        "10s stop A, 12s start A, 17s stop B, 19s start B, 24s stop C, 26s start C",
    );
    spells(
        "{ at = '10s', roll = 'billing', down = '2s', gap = '5s', batch = 2 }",
        "10s stop A, 10s stop B, 12s start A, 12s start B, 17s stop C, 19s start C",
    );
    spells(
        "{ at = '10s', roll = 'billing', down = '2s', gap = '5s', surge = true }",
        "10s surge A, 12s stop A, 17s surge B, 19s stop B, 24s surge C, 26s stop C",
    );
    spells("{ at = '9m', roll = 'billing', down = '1m', gap = '1s' }", "9m stop A, 10m start A");
}

#[test]
fn a_roll_covers_those_meant_to_be_running() {
    spells(
        "{ at = '9s', roll = 'billing', down = '1s' }, { at = '1s', start = 'D' },
         { at = '2s', stop = 'A' }, { at = '3s', crash = 'B' }",
        "1s start D, 2s stop A, 3s crash B, 9s stop C, 10s start C, 10s stop D, 11s start D",
    );
}

#[test]
fn new_names_count_up_and_carry_the_instance_id() {
    let roll = "roll = 'billing', down = '1s', new_names = true";
    let actions = format!(
        "{{ at = '1s', {roll} }}, {{ at = '5s', {roll} }}, {{ at = '9s', stop = 'A-3', for = '1s' }}"
    );
    let text = text(&actions).replace(r#", "B", "C""#, "") + "static = true";
    assert_eq!(
        steps(&read(&text)),
        "1s stop A, 2s start A-2 as A-2, 5s stop A-2, 6s start A-3 as A-3, \
         9s stop A-3, 10s start A-3 as A-3"
    );
}

#[test]
fn a_later_start_uses_the_latest_config() {
    let scenario = read(
        &(text(
            "{ at = '1s', stop = 'A', for = '1s' }, { at = '1m', crash = 'A', for = '1s' },
             { at = '9s', roll = 'billing', config = { max.poll.records = 9 } },
             { at = '2m', roll = 'billing', config = { session.timeout.ms = 9000 } }",
        ) + "member.A.config.heartbeat.interval.ms = 1000"),
    );
    let configs = scenario.actions.iter().filter_map(|action| match &action.verb {
        Verb::Start { launch, .. } if launch.member == 0 => Some(&launch.config),
        _ => None,
    });
    let configs = configs.map(|config| {
        assert_eq!(config.heartbeat_interval.millis(), 1_000);
        (config.max_poll_records, config.session_timeout.millis())
    });
    assert_eq!(configs.collect::<Vec<_>>(), [(500, 45_000), (9, 45_000), (9, 45_000), (9, 9_000)]);
}

#[test]
fn produce_takes_a_count_or_records() {
    let scenario = read(&text(
        "{ at = '2s', produce = 'orders', count = 5, partition = 3, fails = 2 },
         { at = '1s', grow = 'orders', partitions = 4 },
         { at = '3s', produce = 'orders', records = ['K1=a=b', 'K2=null'], fails = 'always' }",
    ));
    let record = |key: &str, value: Option<&str>| KeyedRecord {
        key: key.into(),
        value: value.map(String::from),
    };
    let keyed = Records::Keyed(vec![record("K1", Some("a=b")), record("K2", None)]);
    let wanted = [
        Verb::Grow { topic: 0, partitions: 4 },
        Verb::Produce(Produce {
            topic: 0,
            partition: Some(3),
            records: Records::Count(5),
            fails: 2,
        }),
        Verb::Produce(Produce { topic: 0, partition: None, records: keyed, fails: u32::MAX }),
    ];
    assert!(scenario.actions.iter().map(|action| &action.verb).eq(&wanted));
}

#[test]
fn bad_actions_are_refused() {
    for (action, cause) in [
        ("crash = 'A'", "an action needs `at`"),
        ("at = '1s'", "an action needs a verb; choose from `start`"),
        ("at = '1s', carsh = 'A'", "`carsh` is not a verb; did you mean `crash`?"),
        ("at = '1s', stop = 'A', crash = 'B'", "this has `stop` and `crash`"),
        ("at = '11m', stop = 'A'", "within the scenario's `duration` of 10m"),
        ("at = '1s', stop = 'a'", "there is no member `a`; did you mean `A`?"),
        ("at = '1s', stop = 'biling/A'", "there is no group `biling`; did you mean `billing`?"),
        ("at = '1s', stop = 'A', down = '1s'", "unknown key `down`"),
        ("at = '1s', crash = 'broker-2'", "there is no `broker-2`: `cluster.brokers` is 1"),
        ("at = '1s', stall = 'broker-1'", "only a member can `stall`"),
        ("at = '1s', send = 'shop', count = 1", "there is no producer `shop`"),
        ("at = '1s', isolate = 'A', from = 'clients'", "cluster"),
        ("at = '1s', roll = 'billing', batch = 0", "`batch` must be a whole number from 1"),
        ("at = '1s', roll = 'billing', config.session.timeout.ms = 10", "must be below"),
        ("at = '1s', grow = 'orders', partitions = 3", "above the 3 that the topic has"),
        ("at = '1s', grow = 'order', partitions = 4", "did you mean `orders`?"),
        ("at = '1s', produce = 'orders'", "either `count` or `records`"),
        ("at = '1s', produce = 'orders', count = 1, partition = 3", "there is no `orders-3`"),
        ("at = '1s', produce = 'orders', records = ['a']", "such as \"key=value\""),
        ("at = '1s', produce = 'orders', count = 1, fails = true", "attempts or \"always\""),
        ("at = '1s', id = 'first', stop = 'A'", "another action has the id `first`"),
        ("at = '1s', roll = 'billing', new_names = true", "the one before lasts until 30s"),
    ] {
        let first = "{ at = '0s', id = 'first', roll = 'billing', down = '10s' }";
        refused(&text(&format!("{first},\n{{ {action} }}")), 2, cause);
    }
}

#[test]
fn a_name_needs_its_group_where_there_is_doubt() {
    let two_groups = |action: &str| text(action) + "[groups.audit]\nmembers = ['A']";
    refused(&two_groups("{ at = '1s', stop = 'A' }"), 1, "ambiguous: name its group");
    refused(&two_groups("{ at = '1s', start = 'D' }"), 1, "is new: name its group");
    let scenario = read(&two_groups("{ at = '1s', stop = 'audit/A' }, { at = '1s', stop = 'B' }"));
    assert!(scenario.actions.iter().map(|action| &action.verb).eq(&[Verb::Stop(3), Verb::Stop(1)]));
}
