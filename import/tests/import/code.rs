//! Settings in programs. Python and Java are among the samples.

use serde_json::json;

use crate::support::{config, plan, scenario, troubles};

const LIBRDKAFKA: [&str; 5] = [
    "c, err := kafka.NewConsumer(&kafka.ConfigMap{\n\t\"group.id\": \"mill\",\n\t\"session.timeout.ms\": 9000,\n\t\"auto.offset.reset\": \"earliest\"})",
    "const c = new Kafka.KafkaConsumer({\n  'group.id': process.env.GROUP || 'mill', // main\n  'session.timeout.ms': 9_000\n}, { 'auto.offset.reset': `smallest` });",
    "var config = new ConsumerConfig\n{\n    GroupId = \"mill\",\n    SessionTimeoutMs = 9000,\n    AutoOffsetReset = AutoOffsetReset.Earliest\n};",
    "let consumer: StreamConsumer = ClientConfig::new()\n    .set(\"group.id\", \"mill\")\n    .set(\"session.timeout.ms\", 9000.to_string())\n    .set(\"auto.offset.reset\", \"earliest\")\n    .create()?;",
    "{\n  \"Kafka\": {\n    \"GroupId\": \"mill\",\n    \"SessionTimeoutMs\": 9000,\n    \"AutoOffsetReset\": \"Earliest\"\n  }\n}",
];

#[test]
fn librdkafkas_bindings_are_read_and_get_its_defaults() {
    let expected =
        json!({"group.id": "mill", "session.timeout.ms": 9000, "auto.offset.reset": "earliest"});
    for text in LIBRDKAFKA {
        assert_eq!(config(&[text]), expected, "{text}");
        let plan = plan(&[text]);
        assert_eq!(troubles(&plan), ["librdkafka-commits"], "{text}");
        assert!(scenario(&plan).contains("[\"range\", \"roundrobin\"]"));
    }
}

#[test]
fn another_client_is_said_to_be_one() {
    let text = "c = KafkaConsumer(\n    'grain',\n    group_id='mill',\n    max_poll_records=5\n)";
    assert_eq!(config(&[text]), json!({"group.id": "mill", "max.poll.records": 5}));
    assert_eq!(troubles(&plan(&[text])), ["other-client"]);
}

#[test]
fn what_only_the_running_program_knows_is_not_guessed() {
    for value in
        ["prefix + \"-mill\"", "fast ? \"a\" : \"b\"", "names.get(\"mill\")", "f\"{x}-mill\""]
    {
        let plan = plan(&[&format!("props.put(ConsumerConfig.GROUP_ID_CONFIG, {value});")]);
        assert_eq!(troubles(&plan), ["opaque"], "{value}");
    }
}

#[test]
fn two_maps_are_two_groups_and_two_branches_are_a_question() {
    let maps = plan(&["a = {'group.id': 'a', 'session.timeout.ms': 9000}\nb = {'group.id': 'b'}"]);
    let configs = json!([{"group.id": "a", "session.timeout.ms": 9000}, {"group.id": "b"}]);
    assert_eq!(maps.json().unwrap()["configs"], configs);
    let branches = "if (x) p.put(\"max.poll.records\", 1);\nelse p.put(\"max.poll.records\", 2);";
    assert_eq!(troubles(&plan(&[branches])), ["which-value"]);
}
