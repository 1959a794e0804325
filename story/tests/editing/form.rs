//! The form shows what the text says, and writes what was typed.

use partiscope_sim::scenario;
use partiscope_story::edit::{self, Written};
use partiscope_story::form::{self, Field};
use partiscope_story::narrate::tell;
use partiscope_story::text::Language;

use crate::spellings::Writer;
use crate::support::{comments, meaning};

fn group_fields() -> Vec<Field> {
    let group = [form::group("billing"), form::consumer_settings("billing")].concat();
    [form::topic("orders"), group, form::run()].concat()
}

fn cluster_fields() -> Vec<Field> {
    [
        form::cluster("orders"),
        form::topic_settings("orders"),
        form::broker_settings(),
        form::producer("shop"),
    ]
    .concat()
}

fn field(key: &str) -> Field {
    group_fields().into_iter().find(|field| field.key == key).unwrap()
}

#[test]
fn every_field_has_help_in_every_language() {
    for language in Language::codes().filter_map(Language::named) {
        for field in [group_fields(), cluster_fields()].concat() {
            let words = field.label(&language) + &field.help(&language);
            assert!(!words.contains('⟦'), "{words}");
            let is_english = field.help(&language) == field.help(&Language::default());
            assert_eq!(is_english, language.code == Language::DEFAULT, "{}", field.key);
        }
    }
}

#[test]
fn typing_the_default_that_a_field_shows_changes_nothing() {
    let text = "version = 1\nduration = '1s'\ntopics.orders.partitions = 1\n\
                groups.billing.members = 1\nproducers.shop.topic = 'orders'\n";
    let summary = |text: &str| tell(text).unwrap().sides[0].run.summary.clone();
    let unset = |field: &Field| !field.default.is_empty() && field.key != "members";
    for field in [group_fields(), cluster_fields()].concat().into_iter().filter(unset) {
        let edited = field.write(text, None, field.default).unwrap();
        assert_eq!(field.read(&Written::new(&edited).unwrap(), None), field.default);
        assert_eq!(edit::scrub(&edited).unwrap().text, edited);
        assert_eq!(summary(&edited), summary(text), "{edited}");
    }
}

#[test]
fn what_people_type_is_understood_however_the_file_is_written() {
    let config = |name| format!("groups.billing.config.{name}");
    let cases = [
        ("partitions", " 1,200 ", "topics.orders.partitions".to_owned(), "1200", "1200"),
        ("rate", "0.5", "topics.orders.rate".to_owned(), "0.5", "0.5"),
        ("members", "4", "groups.billing.members".to_owned(), "['A', 'B', 'C', 'D']", "4"),
        ("title", "<b>\"결제\"", "title".to_owned(), "'<b>\"결제\"'", "<b>\"결제\""),
        ("static", "true", "groups.billing.static".to_owned(), "true", "true"),
        ("session.timeout.ms", "1m", config("session.timeout.ms"), "60000", "60000"),
        ("group.instance.id", "", config("max.poll.records"), "500", ""),
    ];
    for seed in 0..30 {
        let original = Writer::new(seed).scenario();
        for (key, typed, path, value, shown) in &cases {
            let edited = field(key).write(&original, None, typed).unwrap();
            assert!(meaning(&edited, &[]) == meaning(&original, &[(path, value)]), "{edited}");
            assert_eq!(field(key).read(&Written::new(&edited).unwrap(), None), *shown);
            assert_eq!(comments(&edited), comments(&original));
        }
    }
}

#[test]
fn a_number_that_could_mean_two_things_is_refused() {
    let edited = field("rate").write(&Writer::new(1).scenario(), None, "1,5").unwrap();
    assert!(scenario::read(&edited).unwrap_err().message.contains("`rate`"));
}

#[test]
fn changing_the_protocol_drops_the_settings_that_kafka_would_refuse() {
    for seed in 0..30 {
        let edited = field("group.protocol").write(&Writer::new(seed).scenario(), None, "consumer");
        for (_, scenario) in meaning(&edited.unwrap(), &[]) {
            assert_eq!(scenario.first_protocol(0), scenario::GroupProtocol::Consumer);
        }
    }
}
