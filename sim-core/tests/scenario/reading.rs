//! What valid files mean.

use partiscope_sim::assignor::Assignor;
use partiscope_sim::document::format_duration;
use partiscope_sim::partition::Partition;
use partiscope_sim::scenario::settings::{BROKER, CONSUMER};
use partiscope_sim::scenario::{self, ConsumerGroupConfig, GroupProtocol, *};
use partiscope_sim::time::Time;

use crate::{BASE, after, read, with};

fn founder(rest: &str, place: usize) -> Launch {
    read(&with(rest)).groups[0].founders[place].clone()
}

#[test]
fn defaults_are_kafkas() {
    let scenario = read(BASE);
    let launch = &scenario.groups[0].founders[0];
    let config = ConsumerConfig {
        read_committed: false,
        protocol: GroupProtocol::Classic,
        remote_assignor: None,
        session_timeout: Time::from_secs(45),
        heartbeat_interval: Time::from_secs(3),
        max_poll_interval: Time::from_secs(300),
        max_poll_records: 500,
        assignors: vec![Assignor::Range, Assignor::CooperativeSticky],
        auto_commit: true,
        auto_commit_interval: Time::from_secs(5),
        offset_reset: OffsetReset::Latest,
        metadata_max_age: Time::from_secs(300),
    };
    let broker = BrokerConfig {
        initial_rebalance_delay: Time::from_secs(3),
        min_session_timeout: Time::from_secs(6),
        max_session_timeout: Time::from_secs(1_800),
        max_group_size: i32::MAX as u32,
        consumer: ConsumerGroupConfig::default(),
        offsets: Default::default(),
        share: Default::default(),
    };
    assert_eq!((&*launch.config, &scenario.broker), (&config, &broker));
    assert_eq!(launch.instance_id, None);
    assert_eq!((launch.app.process, launch.app.commit), (Time::from_millis(1), CommitStyle::Sync));
    assert_eq!((scenario.seed, scenario.latency), (1, Time::from_millis(1)));
}

#[test]
fn durations_read_as_people_write_them() {
    let readable = [
        ("250ms", 250_000),
        ("1m30s", 90_000_000),
        (" 1.5 s ", 1_500_000),
        (".5s", 500_000),
        ("1h 30 min", 5_400_000_000),
        ("7d", 604_800_000_000),
        ("40us", 40),
        ("0.1ms", 100),
        ("0", 0),
    ];
    for (text, micros) in readable {
        assert_eq!(parse_duration(text), Ok(Time(micros)), "{text}");
        assert_eq!(parse_duration(&format_duration(Time(micros))), Ok(Time(micros)));
    }
    let huge = format!("{}d", u64::MAX);
    for text in
        ["", "10", "s", "-1s", "1m30", "1,5s", "1.2.3s", "5초", "0.1us", "1e3s", "1M", &huge]
    {
        assert!(parse_duration(text).is_err(), "{text}");
    }
}

#[test]
fn a_rate_may_have_a_fraction() {
    for (rate, per_kilosecond) in
        [("30", 30_000), ("0.5", 500), ("0.3333", 333), ("1e3", 1_000_000)]
    {
        let scenario = read(&after(&format!("topics.orders.rate = {rate}")));
        assert_eq!(scenario.topics[0].records_per_kilosecond, per_kilosecond, "{rate}");
    }
}

#[test]
fn settings_read_bare_or_quoted_and_as_kafkas_strings() {
    let typed = r#"[groups.billing.config]
        session.timeout.ms = 10000
        enable.auto.commit = false
        auto.offset.reset = "earliest"
        partition.assignment.strategy = ["cooperative-sticky", "roundrobin"]"#;
    let strings = r#"[groups.billing.config]
        "session.timeout.ms" = " 10000"
        "enable.auto.commit" = "FALSE"
        "group.protocol" = "CLASSIC"
        "auto.offset.reset" = "earliest"
        "partition.assignment.strategy" = """
            org.apache.kafka.clients.consumer.CooperativeStickyAssignor, RoundRobinAssignor""""#;
    let config = founder(typed, 0).config;
    assert_eq!(config, founder(strings, 0).config);
    assert_eq!(config.assignors, [Assignor::CooperativeSticky, Assignor::RoundRobin]);
    assert_eq!((config.session_timeout, config.auto_commit), (Time::from_secs(10), false));
}

#[test]
fn every_number_in_the_catalogue_reaches_the_model_under_its_own_name() {
    for setting in CONSUMER.modelled.iter().chain(BROKER.modelled) {
        let (name, Ok(default)) = (setting.name, setting.default.parse::<u64>()) else { continue };
        // Each moves in the direction that its bounds allow.
        let rises = name.starts_with("group.consumer.")
            && !name.contains(".min.")
            && !name.contains(".max.");
        let value = if rises || default == 0 { default + 1 } else { default - 1 };
        let of_broker = BROKER.find(name).is_some();
        let table = if of_broker { "cluster" } else { "groups.billing" };
        let scenario = read(&with(&format!("[{table}.config]\n{name} = {value}")));
        let found = scenario.broker.get(name).or(scenario.groups[0].founders[0].config.get(name));
        let wanted = match name.ends_with(".ms") {
            true => SettingValue::Time(Time::from_millis(value)),
            false => SettingValue::Number(value),
        };
        assert_eq!(found, Some(wanted), "{name}");
    }
    let config = founder("config.auto.offset.reset = 'none'", 0).config;
    assert_eq!(config.get("auto.offset.reset"), Some(SettingValue::Names(vec!["none".into()])));
    assert_eq!(config.get("enable.auto.commit"), Some(SettingValue::Bool(true)));
    assert_eq!(config.get("fetch.min.bytes"), None);
}

#[test]
fn what_has_no_effect_is_listed() {
    let text = with(
        r#"config = { fetch.min.bytes = 1, "ssl.keystore.type" = "PEM", max.poll.records = 1 }
        member.B.process = "2ms"
        member.b.process = "3ms"
        [cluster.config]
        offsets.commit.timeout.ms = 60"#,
    );
    assert_eq!(
        scenario::read(&text).unwrap().ignored,
        [
            "fetch.min.bytes",
            "groups.billing.member.b",
            "offsets.commit.timeout.ms",
            "ssl.keystore.type"
        ]
    );
}

#[test]
fn a_count_of_members_gives_names_that_sort() {
    for (count, first, last) in [(3, "c01", "c03"), (99, "c01", "c99"), (100, "c001", "c100")] {
        let scenario = read(&BASE.replace(r#"["A", "B", "C"]"#, &count.to_string()));
        let names: Vec<_> = scenario.members.iter().map(|member| &member.name).collect();
        assert_eq!((names.len(), &**names[0], &**names[count - 1]), (count, first, last));
    }
}

#[test]
fn members_sort_by_name_and_founders_keep_their_order() {
    let scenario = read(&BASE.replace(r#""A", "B", "C""#, r#""C", "A", "B""#));
    let founders = scenario.groups[0].founders.iter().map(|launch| launch.member);
    assert_eq!(founders.collect::<Vec<_>>(), [2, 0, 1]);
}

#[test]
fn a_member_table_is_laid_over_its_group() {
    let rest = r#"static = true
        process = "5ms"
        config.max.poll.records = 7
        member.B = { on_revoke = "1s", config = { group.instance.id = "pod-1" } }
        member.C = { static = false, assign = ["orders-2", "orders-0"] }"#;
    let [a, b, c] = [0, 1, 2].map(|place| founder(rest, place));
    let ids = [&a, &b, &c].map(|launch| launch.instance_id.as_deref());
    assert_eq!(ids, [Some("A"), Some("pod-1"), None]);
    assert_eq!((b.app.process, b.config.max_poll_records), (Time::from_millis(5), 7));
    assert_eq!((a.app.on_revoke, b.app.on_revoke), (Time::ZERO, Time::from_secs(1)));
    let partitions = [0, 2].map(|number| Partition { topic: 0, number });
    assert_eq!(c.app.source, Source::Assign(partitions.into()));
}

#[test]
fn error_policies_have_their_defaults() {
    let app = |keys: &str| {
        let topics = "topics.dead.partitions = 1\ntopics.retry.partitions = 1";
        read(&format!("{}{keys}", after(topics))).groups[0].founders[0].app.clone()
    };
    let (dead, orders, retry) = (0, 1, 2);
    let resend = Some(Retry::Resend { topic: None });
    for (keys, retries, gives_up) in [
        ("", None, GiveUp::Exit),
        ("on_error = 'park'\ngive_up = 'drop'", None, GiveUp::Park),
        ("on_error = 'resubscribe'", Some(Retry::Resubscribe), GiveUp::Exit),
        ("on_error = 'reopen'\ngive_up = 'park'", Some(Retry::Reopen), GiveUp::Park),
        ("on_error = 'resend'", resend, GiveUp::Drop),
    ] {
        let (retry_delay, give_up) = (Time::from_secs(1), gives_up);
        let wanted = ErrorPolicy { retry: retries, max_retries: None, retry_delay, give_up };
        assert_eq!(app(keys).on_error, wanted, "{keys}");
    }

    let app = app("on_error = 'resend'\nretry_topic = 'retry'\nmax_retries = 2\n\
                   give_up = 'dead-letter'\ndead_letter_topic = 'dead'");
    assert_eq!(app.on_error.retry, Some(Retry::Resend { topic: Some(retry) }));
    assert_eq!(app.on_error.max_retries, Some(2));
    assert_eq!(app.on_error.give_up, GiveUp::DeadLetter { topic: dead });
    assert_eq!(app.source, Source::Subscribe(vec![orders, retry]));
}

#[test]
fn line_endings_marks_and_spaces_change_nothing() {
    let plain = with("subscribe = ['orders']\n[[actions]]\nat = '1s'\ncrash = 'billing/C'");
    let spaced = plain.replace("\"C\"", "\" C \"").replace("billing/C", " billing / C");
    let spaced = spaced.replace("'orders'", "'orders '").replace('\n', " \t\n  ");
    for text in [plain.replace('\n', "\r\n"), format!("\u{feff}{plain}"), spaced] {
        assert_eq!(read(&text), read(&plain), "{text:?}");
    }
}

#[test]
fn names_may_be_korean() {
    let scenario = read(
        r#"version = 1
        duration = "1m"
        topics."주문".partitions = 2
        groups."결제" = { members = ["나", "가"], static = true }
        actions = [{ at = "1s", stop = "결제/나" }]
        expect.groups."결제".assignment."가" = ["주문-0", "주문-1"]"#,
    );
    assert_eq!(scenario.groups[0].founders[0].instance_id.as_deref(), Some("나"));
    assert_eq!(scenario.actions[0].verb, Verb::Stop(1));
}
