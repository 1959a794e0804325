//! Wherever a secret is planted, nothing that leaves the import has it.

use partiscope_import::{Choices, Found, Input};
use partiscope_story::text::Language;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::support::samples;

/// Every secret has this in it.
const MARK: &str = "zq7";
/// The plain ones would pass for names, so only their place can keep them out.
const SECRETS: [&str; 6] =
    ["zq7", "ZQ7_KEY", "zq7.example.test", "zq7.example.test:9092", "p@ss zq7", "\"zq7"];
/// `§` is the secret.
const PLANTS: [&str; 37] = [
    "§",
    "§=§",
    "§: §",
    "# §",
    "sasl.jaas.config=Module required \\\n  password=\"§\";",
    "ssl.§=§",
    "kafka.§.fetch.min.bytes=§",
    "bootstrap.servers = [§]",
    "client.id=§",
    "session.timeout.ms=§",
    "auto.offset.reset=by_duration:§",
    "partition.assignment.strategy=range,§",
    "group.protocol=§",
    "group.id=a password=§",
    "group.id=https://user:§@host",
    "group.id=${DB_PASSWORD:§}",
    "group.id=${A:${API_TOKEN:§}}",
    "group.id=${file:/etc/§:§}",
    "group.instance.id=${HOSTNAME:§}",
    "max.poll.records=${BATCH_SIZE:§}",
    "group.instance.id=§.example.test",
    "max.poll.records=${§",
    "KAFKA_SASL_PASSWORD=§\nKAFKA_GROUP_ID=${KAFKA_SASL_PASSWORD}",
    "DB_PASS=§\nALIAS=$DB_PASS\nKAFKA_GROUP_ID=${ALIAS}",
    "KAFKA_GROUP_ID=${UNSET:?§}",
    "PRIVATE=\"a\nKAFKA_GROUP_ID=§ x\n§\"",
    "a:\n  b: *§",
    "a:\n  b: !§!x [§",
    "a:\n  §: 1\n §: 2",
    "---\nkind: Secret\nstringData:\n  KAFKA_GROUP_ID: §\n---",
    "---\nkind: Pod\nspec:\n  containers:\n  - env:\n    - name: KAFKA_GROUP_ID\n      valueFrom:\n        secretKeyRef: {name: §, key: §}\n---",
    "services:\n  §:\n    image: §\n    environment: [KAFKA_BROKERS=§, KAFKA_MAX_POLL_RECORDS=§]",
    "password = \"§\";\nprops.put(\"group.id\", password);",
    "{'sasl.password': '§', 'session.timeout.ms': '§', 'group.id': lookup('§')}",
    "§@§:~$ kafka-consumer-groups.sh --bootstrap-server § --command-config § --describe",
    "[2025-03-04 09:15:01,870] WARN Connection to § failed",
    "GROUP COORDINATOR (ID) ASSIGNMENT-STRATEGY STATE #MEMBERS\ng § (1) § Stable 2",
];

#[test]
fn no_planted_secret_comes_out() {
    let samples = samples();
    let languages: Vec<_> = Language::codes().filter_map(Language::named).collect();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    let mut scenarios = 0;
    for (round, plant) in PLANTS.iter().cycle().take(PLANTS.len() * 40).enumerate() {
        let secret = SECRETS[random.random_range(0..SECRETS.len())];
        let sample = &samples[random.random_range(0..samples.len())].text;
        // Hosts, and the ids in the tools' tables, are secrets too.
        let sample = sample.replace("example.test", "zq7.test").replace("192.0.2.", "zq7.");
        let sample = sample.replace("FAKE-PASSWORD", MARK).replace("consumer-parcel", MARK);
        let mut lines: Vec<&str> = sample.lines().collect();
        let planted = plant.replace('§', secret);
        if round < PLANTS.len() * 4 {
            lines.clear();
        }
        lines.insert(random.random_range(0..=lines.len()), &planted);
        let input = Input { name: format!("{secret}.yml"), text: lines.join("\n") };
        let plan = Found::read(std::slice::from_ref(&input)).plan(&Choices::default());

        // A plan's every field is in its debug form, and the page shows nothing else.
        let mut out = format!("{plan:?} {:?}", plan.json());
        for language in &languages {
            let scenario = plan.scenario(language);
            scenarios += usize::from(scenario.is_ok());
            out += &format!("{scenario:?}");
            out.extend(plan.remarks.iter().map(|remark| remark.say(language).to_string()));
        }
        let leak = out.to_lowercase().find(MARK);
        assert!(leak.is_none(), "{}\nleaks into\n{:?}", input.text, plan.scenario(&languages[0]));
    }
    assert!(scenarios > PLANTS.len() * 60, "only {scenarios} scenarios were made");
}
