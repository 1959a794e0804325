//! The table of everything that was compared in a cluster's run.

use std::collections::BTreeMap;

use leptos::prelude::*;
use partiscope_conformance::cluster::{Check, Subject, Track, Value};
use partiscope_sim::scenario::Scenario;
use partiscope_sim::scenario::cluster::Node;
use partiscope_story::text::{Language, number};

use super::case::ClusterCase;
use super::checks::{row, table};
use crate::site::Site;

pub fn cluster_checks(site: Site, case: &ClusterCase) -> AnyView {
    let language = site.words.language();
    let mut by_subject: BTreeMap<Subject, Vec<&Check>> = BTreeMap::new();
    for check in case.comparison.checks() {
        by_subject.entry(check.subject).or_default().push(check);
    }
    let rows = by_subject.into_iter().map(|(subject, takes)| {
        let real = cell(takes.iter().map(|check| &check.real), &language);
        let simulated = cell(takes.iter().map(|check| &check.simulated), &language);
        let matches = takes.iter().all(|check| check.matches);
        row(site, matches, name(subject, &case.scenario, &language), [real, simulated])
    });
    table(&language, "checked-cluster.simulator", rows.collect())
}

/// What each take has, and below it when. What all takes share is said once.
fn cell<'a>(values: impl Iterator<Item = &'a Value>, language: &Language) -> AnyView {
    let parts = values.map(|value| match value {
        Value::Nothing => (language.say("list.empty"), String::new()),
        Value::Count(count) => (number(*count), String::new()),
        Value::Text(text) => (text.clone(), String::new()),
        Value::At(at, text) => (text.clone(), language.duration(*at)),
    });
    let (what, when): (Vec<_>, Vec<_>) = parts.unzip();
    let line = |takes: Vec<String>| {
        let alike = takes.iter().all(|each| *each == takes[0]);
        let text = if alike { takes[0].clone() } else { takes.join(" | ") };
        view! { <span>{text}</span> }.into_any()
    };
    vec![line(what), line(when)].into_any()
}

fn name(subject: Subject, scenario: &Scenario, language: &Language) -> String {
    let node = |node| scenario.cluster.get().map(|setup| setup.node_name(node)).unwrap_or_default();
    let say = |figure| language.say(&format!("checked-cluster.{figure}"));
    let partition = |it| scenario.partition_name(it);
    let nth = |nth: usize| ("n", (nth + 1).to_string());
    let (key, name, (field, value)) = match subject {
        Subject::Change(Track::Quorum, n) => ("election", String::new(), nth(n)),
        Subject::Change(Track::Broker(it), n) => ("change", node(Node::Broker(it)), nth(n)),
        Subject::Change(Track::State(it), n) => ("change", partition(it), nth(n)),
        Subject::Change(Track::Gaps(it), n) => ("cleaning", partition(it), nth(n)),
        Subject::Course(it, mark) => ("course", partition(it), ("figure", say(mark.name()))),
        Subject::ReplicaEnd(it, broker) => {
            ("replica-end", partition(it), ("broker", node(Node::Broker(broker))))
        }
        Subject::Truncated(it) => ("truncated", partition(it), Default::default()),
        Subject::Records(it, figure) => {
            ("course", node(Node::Producer(it)), ("figure", say(figure.name())))
        }
        Subject::Errors(it) => ("errors", node(Node::Producer(it)), Default::default()),
    };
    language.fill(&format!("checked-cluster.{key}"), &[("name", &name), (field, &value)])
}
