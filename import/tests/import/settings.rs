//! Properties, Spring Boot, variables, Compose and Kubernetes.

use partiscope_import::{Choices, Found, Input};
use serde_json::json;

use crate::support::{config, plan, sample, scenario, troubles, words};

#[test]
fn springs_precedence_does_not_depend_on_the_order_of_lines() {
    let lines = [
        "spring.kafka.consumer.properties.max.poll.records=3",
        "spring.kafka.consumer.max-poll-records=2",
        "spring.kafka.properties.max.poll.records=1",
    ];
    for (from, winner) in [(0, 3), (1, 2), (2, 1)] {
        assert_eq!(config(&[&lines[from..].join("\n")]), json!({"max.poll.records": winner}));
    }
}

#[test]
fn a_later_active_profile_wins_and_a_variable_beats_every_file() {
    let file = |name: &str, text: &str| Input { name: name.into(), text: text.into() };
    let mut inputs = vec![
        file("conf/application-eu.yml", "spring.kafka.consumer.max-poll-records: 3 # small"),
        file("application-prod.properties", "spring.kafka.consumer.maxPollRecords=2"),
        file(
            "application.yml",
            "spring:\n  kafka.consumer.max_poll_records: 1\n  application.name: @name@",
        ),
        file(".env", "SPRING_PROFILES_ACTIVE=prod,eu"),
    ];
    let read = |inputs: &[Input]| Found::read(inputs).plan(&Choices::default()).json().unwrap();
    assert_eq!(read(&inputs)["config"], json!({"max.poll.records": 3}));
    inputs.push(file("", "SPRING_KAFKA_CONSUMER_MAX_POLL_RECORDS=4"));
    assert_eq!(read(&inputs)["config"], json!({"max.poll.records": 4}));
}

#[test]
fn spring_turns_auto_commit_off_and_multiplies_members() {
    let text = scenario(&plan(&[&sample("14")]));
    for line in ["members = 10", "static = true", "\"enable.auto.commit\" = false"] {
        assert!(text.contains(line), "{line} is not in {text}");
    }
}

#[test]
fn a_key_that_spring_ignores_is_not_read() {
    let plan =
        plan(&["spring.kafka.consumer.group-id=a\nspring.kafka.consumer.session.timeout.ms=9000"]);
    assert_eq!(plan.json().unwrap()["config"], json!({"group.id": "a"}));
    assert_eq!(troubles(&plan), ["spring-unbound"]);
}

#[test]
fn placeholders_are_resolved_from_the_inputs_alone() {
    let spring = "spring.kafka.consumer.group-id=${A:${CARGO_PKG_NAME}}-x";
    assert_eq!(config(&[spring, "A=one"]), json!({"group.id": "one-x"}));
    assert!(std::env::var("CARGO_PKG_NAME").is_ok());
    for text in [spring, "KAFKA_GROUP_ID=${CARGO_PKG_NAME}", "KAFKA_GROUP_ID=\"$CARGO_PKG_NAME\""] {
        let unresolved = plan(&[text]);
        assert_eq!(troubles(&unresolved), ["unset"]);
        assert!(words(&unresolved).contains("depends on CARGO_PKG_NAME"));
    }
    assert_eq!(troubles(&plan(&[spring, "A=one", "A=two"])), ["disputed"]);
    assert_eq!(troubles(&plan(&["group.id=${a}\na=${b}\nb=${a}"])), ["unset"]);
}

#[test]
fn an_unresolved_value_hides_the_one_that_it_overrides() {
    let text =
        "spring.kafka.properties.max.poll.records=1\nspring.kafka.consumer.max-poll-records=${N}";
    assert_eq!(config(&[text]), json!({}));
}

#[test]
fn variables_are_read_however_they_are_set() {
    for text in [
        "KAFKA_MAX_POLL_RECORDS = 7",
        "ENV KAFKA_MAX_POLL_RECORDS 7",
        "docker run \\\n  -e ORDERS_KAFKA_MAX_POLL_RECORDS=7 \\\n  image",
        "kafka_max_poll_records=7",
        "- KAFKA_MAX_POLL_RECORDS=7",
        "KAFKA_MAX_POLL_RECORDS: \"7\"",
        "env:\n- name: MAX_POLL_RECORDS\n  value: '7'\n- name: X\n  value: {{ .Values.x | quote }}",
        "KEY=\"first\nKAFKA_GROUP_ID=inside\nlast\"\nKAFKA_MAX_POLL_RECORDS=7",
        "mp.messaging.incoming.orders.max.poll.records=7",
    ] {
        assert_eq!(config(&[text]), json!({"max.poll.records": 7}), "{text}");
    }
    let list = config(&["KAFKA_PARTITION_ASSIGNMENT_STRATEGY=range, roundrobin # both"]);
    assert_eq!(list, json!({"partition.assignment.strategy": ["range", "roundrobin"]}));
}

#[test]
fn other_programs_settings_are_not_taken_for_the_consumers() {
    let text = "KAFKA_MAX_POLL_RECORDS=7\nGROUP_ID=1000\nKAFKA_ZOOKEEPER_SESSION_TIMEOUT_MS=1\n\
        KAFKA_GROUP_MAX_SESSION_TIMEOUT_MS=2\nKAFKA_PRODUCER_METADATA_MAX_AGE_MS=3\nWEB_SESSION_TIMEOUT=4";
    assert_eq!(config(&[text]), json!({"max.poll.records": 7}));
    assert_eq!(troubles(&plan(&[text])), ["maybe-not-kafkas"]);
    let beside = config(&["GROUP_ID=a\nAUTO_OFFSET_RESET=latest"]);
    assert_eq!(beside, json!({"group.id": "a", "auto.offset.reset": "latest"}));
}

#[test]
fn a_value_that_does_not_fit_is_named_at_its_line() {
    let plan = plan(&["group.id=a\n\nmax.poll.records=lots\nKAFKA_SESSION_TIMEOUT=30"]);
    assert_eq!(troubles(&plan), ["malformed", "no-unit"]);
    assert_eq!(plan.remarks[0].origin.unwrap().line, 3);
}

#[test]
fn a_line_in_an_embedded_file_is_counted_in_the_outer_one() {
    let plan = plan(&[&sample("14")]);
    assert_eq!(plan.groups[0].stated[0].origin.unwrap().line, 11);
}

#[test]
fn a_script_in_a_file_does_not_end_the_file() {
    let script = "  setup:\n    command: |\n      kafka-topics --create --topic kilns\n  database:";
    assert_eq!(config(&[&sample("13").replace("  database:", script)]), config(&[&sample("13")]));
}
