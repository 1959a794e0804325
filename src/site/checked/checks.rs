//! The table of everything that was compared.

use leptos::prelude::*;
use partiscope_conformance::compare::Check;
use partiscope_conformance::view::{Subject, Value};
use partiscope_sim::partition::Partition;
use partiscope_sim::scenario::Scenario;
use partiscope_story::text::{Language, number};

use super::case::GroupCase;
use super::verdict_mark;
use crate::site::Site;

pub fn checks(site: Site, case: &GroupCase) -> AnyView {
    let (language, all) = (site.words.language(), &case.comparison.checks);
    let same =
        |one: &Check, other: &Check| (one.group, one.subject) == (other.group, other.subject);
    let firsts = all
        .iter()
        .enumerate()
        .filter(|&(place, check)| !all[..place].iter().any(|earlier| same(earlier, check)));
    let rows = firsts.map(|(_, first)| {
        let takes: Vec<_> = all.iter().filter(|check| same(check, first)).collect();
        let mut real: Vec<_> = takes.iter().map(|check| value(&check.real, &language)).collect();
        if real.iter().all(|each| *each == real[0]) {
            real.truncate(1);
        }
        let cells = [
            subject(first.subject, &case.comparison.run.scenario, &language),
            real.join(" | "),
            simulated(first, &language),
        ];
        let [name, real, simulated] = cells;
        row(
            site,
            takes.iter().all(|check| check.matches),
            name,
            [real.into_any(), simulated.into_any()],
        )
    });
    table(&language, "checked.simulator", rows.collect())
}

pub fn row(site: Site, matches: bool, name: String, [real, simulated]: [AnyView; 2]) -> AnyView {
    let mark = verdict_mark(site, matches);
    view! { <tr><th scope="row">{mark}{name}</th><td>{real}</td><td>{simulated}</td></tr> }
        .into_any()
}

pub fn table(language: &Language, last_head: &str, rows: Vec<AnyView>) -> AnyView {
    let heads = ["checked.check", "checked.kafka", last_head];
    let heads = heads.map(|key| view! { <th>{language.say(key)}</th> }.into_any());
    view! { <table><thead><tr>{Vec::from(heads)}</tr></thead><tbody>{rows}</tbody></table> }
        .into_any()
}

fn subject(subject: Subject, scenario: &Scenario, language: &Language) -> String {
    let lane = |partition: Option<Partition>| {
        partition.map_or(language.say("checked.any-partition"), |it| scenario.partition_name(it))
    };
    match subject {
        Subject::Rebalances => language.say("figure.name.rebalances"),
        Subject::Evictions => language.say("figure.name.evictions"),
        Subject::Records(figure) => language.say(&format!("figure.name.{figure}")),
        Subject::Callbacks(member) => {
            language.fill("checked.callbacks", &[("member", &scenario.members[member].name)])
        }
        Subject::TiedCallbacks => language.say("checked.tied-callbacks"),
        Subject::EmptyCallbacks => language.say("checked.empty-callbacks"),
        Subject::Error(name) => name.to_owned(),
        Subject::Assignment => language.say("checked.assignment"),
        Subject::Pauses(partition) => {
            language.fill("checked.pauses", &[("partition", &lane(partition))])
        }
        Subject::Pause(partition, nth) => language.fill(
            "checked.pause",
            &[("partition", &lane(partition)), ("n", &(nth + 1).to_string())],
        ),
        Subject::Redelivery(nth) => {
            language.fill("checked.redelivery", &[("n", &(nth + 1).to_string())])
        }
    }
}

fn simulated(check: &Check, language: &Language) -> String {
    match &check.simulated[..] {
        [] => language.say("list.empty"),
        [least @ (Value::Count(_) | Value::Length(_)), .., most] => {
            format!("{} – {}", value(least, language), value(most, language))
        }
        choices => {
            choices.iter().map(|choice| value(choice, language)).collect::<Vec<_>>().join(" | ")
        }
    }
}

fn value(value: &Value, language: &Language) -> String {
    match value {
        Value::Count(count) => number(*count),
        Value::Length(length) => language.fill("unit.ms", &[("n", &number(length.millis()))]),
        Value::Text(text) if text.is_empty() => language.say("list.empty"),
        Value::Text(text) => text.clone(),
    }
}
