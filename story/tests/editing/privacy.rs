//! Passwords and hosts never leave the editor, and real names need not.

use partiscope_sim::scenario::Scenario;
use partiscope_story::{edit, link};

use crate::spellings::Writer;
use crate::support::{meaning, project_scenarios};

const PRIVATE: [&str; 7] = [
    "groups.billing.config.sasl.jaas.config",
    "groups.billing.config.bootstrap.servers",
    "groups.billing.config.client.id",
    "groups.billing.member.A.config.ssl.key.password",
    "variants.late.groups.billing.config.config.providers.vault.param.token",
    "variants.quick.groups.billing.config.ssl.truststore.location",
    "cluster.config.group.coordinator.threads",
];

#[test]
fn private_settings_reach_no_link_wherever_they_stand() {
    for seed in 0..100 {
        let original = Writer::new(seed).scenario();
        let usable = |path: &&str| original.contains("variants") || !path.starts_with("variants");
        let plant = |text: String, path| edit::set(&text, path, "'hunter2'").unwrap();
        let text = PRIVATE.into_iter().filter(usable).fold(original.clone(), plant);
        assert!(meaning(&text, &[]) == meaning(&original, &[]));

        let shared = link::decode(&link::encode(&text).unwrap()).unwrap();
        assert!(!shared.contains("hunter2"), "{shared}");
        assert!(meaning(&shared, &[]) == meaning(&original, &[]), "{shared}");
    }
}

#[test]
fn scrubbing_says_what_it_took() {
    let text = r#"# Our service, at 12:30
# It was on kafka-1.internal:9092
[groups.billing.config]
# sasl.password = hunter2
fetch.min.bytes = 1 # see https://wiki.internal/kafka
ssl = { key.password = "hunter2" }
"bootstrap.servers" = ["kafka.internal:9092"] # the old cluster

[[actions]]
config."sasl.jaas.config" = "hunter2"
"#;
    let scrubbed = edit::scrub(text).unwrap();
    assert_eq!(
        scrubbed.text,
        "# Our service, at 12:30\n[groups.billing.config]\nfetch.min.bytes = 1\n\n[[actions]]\n"
    );
    assert_eq!(scrubbed.settings, ["bootstrap.servers", "sasl.jaas.config", "ssl.key.password"]);
    assert_eq!(scrubbed.comments, 3);
}

#[test]
fn no_error_repeats_a_pasted_password() {
    let pastes = [
        "sasl.jaas.config=PlainLoginModule required password=\"hunter2\";",
        "ssl.key.password = hunter2",
        "ssl.key.password: hunter2",
        "password = 'hunter2'",
        "ssl.key.password = 'hunter2'\n'ssl.key.password' = 'hunter2'",
        "ssl.key.password = \"hunter2\\q\"",
    ];
    for paste in pastes {
        let text = format!(
            "version = 1\nduration = '1m'\ntopics.t.partitions = 1\n[groups.g.config]\n{paste}"
        );
        let error = partiscope_sim::scenario::read(&text).unwrap_err();
        assert!(error.line >= Some(5) && !error.message.contains("hunter2"), "{error}");
        assert!(link::encode(&text).err().is_none_or(|error| !error.message.contains("hunter2")));
    }
}

/// Everything about a scenario but its names. Places in it follow the order of the names.
fn shape(scenario: &Scenario) -> String {
    let debug = format!("{:?}", Scenario { title: None, ..scenario.clone() });
    debug.split('"').step_by(2).collect()
}

#[test]
fn replacing_names_changes_nothing_else() {
    let spellings = (0..50).map(|seed| Writer::new(seed).scenario());
    // A prefixed ACL is refused instead, as another test checks.
    let renamable =
        project_scenarios().into_iter().filter(|text| !text.contains("prefixed = true"));
    for text in renamable.chain(spellings) {
        let anonymous = edit::anonymise(&text).unwrap();
        let (before, after) = (meaning(&text, &[]), meaning(&anonymous, &[]));
        assert_eq!(before.len(), after.len());
        for ((_, before), (_, after)) in before.iter().zip(&after) {
            assert!(shape(before) == shape(after), "{text}\nbecame\n{anonymous}");
        }
    }
}

#[test]
fn no_real_name_is_left() {
    let text = r#"# acme's checkout
version = 1
title = "acme"
duration = "2m"
topics."acme.결제" = { partitions = 2, rate = 1, hot_share = 0.5, hot_key = "acme-42" }
topics.acme-dead.partitions = 1
expect.groups.acme-pay.lost = 0
cluster = { brokers = 2, racks = ["acme-east", "acme-west"] }
producers.acme-shop = { topic = "acme.결제", keys = ["acme-1"], config.transactional.id = "acme" }
actions = [
    { id = "acme", at = "1s", roll = "acme-pay", new_names = true }, # acme
    { at = "50s", crash = "acme-pay/acme-b-2" },
    { at = "51s", start = "acme-audit/z-acme" },
    { at = "52s", produce = "acme.결제", records = ["acme-1=acme", "acme-1=null"] },
    { at = "52s", rate = "acme-shop", to = 1 },
    { at = "52s", rate = "acme.결제", to = 1 },
    { at = "52s", commit = "acme-shop" },
    { at = "52s", freeze = "acme-shop" },
    { at = "52s", crash = "broker-2" },
    { at = "52s", roll = "brokers" },
    { at = "52s", elect = "acme.결제" },
    { at = "53s", seek = "c01", topic = "acme.결제", to = 0 },
]

[groups.acme-pay]
members = ["acme-b", "acme-a"]
member.acme-a.config.group.instance.id = "acme-host"
dead_letter_topic = "acme-dead"

[groups.acme-audit]
members = 2
assign = ["acme.결제-1"]

[variants.eager]
[variants.acme-prod.groups.acme-pay]
subscribe = ["acme.결제"]
"#;
    let anonymous = edit::anonymise(text).unwrap();
    assert!(!anonymous.contains("acme") && !anonymous.contains("결제"), "{anonymous}");
    let (before, after) = (meaning(text, &[]), meaning(&anonymous, &[]));
    assert_eq!([&after[0].0, &after[1].0], ["eager", "variant1"]);
    assert!(shape(&before[1].1) == shape(&after[1].1), "{anonymous}");
}

#[test]
fn users_and_their_rules_are_renamed_together() {
    let text = r#"version = 1
duration = "5s"
topics.acme-orders.partitions = 1
cluster = { listeners.acme-door = "SSL", authorizer.super.users = ["User:acme-root"] }
producers.acme-shop = { topic = "acme-orders", rate = 9, user = "acme-1", host = "192.0.2.7" }
groups.acme-pay = { members = 1, user = "acme-root", listener = "acme-door" }
acls = [{ id = "acme", allow = "User:acme-1", operation = "All", topic = "acme-orders", host = "192.0.2.7" }]
quotas = [{ user = "<default>", client_id = "acme-shop", producer_byte_rate = 200 }]
"#;
    let anonymous = edit::anonymise(text).unwrap();
    assert!(!anonymous.contains("acme") && !anonymous.contains("192."), "{anonymous}");
    let summary = partiscope_story::narrate::tell(&anonymous).unwrap().sides[0].run.summary.clone();
    let cluster = summary.cluster.get().unwrap();
    assert!(cluster.denials == 0 && cluster.producers[0].throttled.0 > 0, "{anonymous}");
    let prefixed = text.replace("id = \"acme\",", "prefixed = true,");
    assert!(edit::anonymise(&prefixed).unwrap_err().message.contains("`prefixed`"));
}

#[test]
fn the_authorizer_keeps_its_settings_and_nothing_else() {
    let text =
        "[cluster.authorizer]\nsuper.users = [\"root\"]\nallow.everyone.if.no.acl.found = true\n";
    let scrubbed = edit::scrub(&format!("{text}ssl.key.password = \"hunter2\"\n")).unwrap();
    assert_eq!(scrubbed.text, text);
    assert_eq!(scrubbed.settings, ["ssl.key.password"]);
}
