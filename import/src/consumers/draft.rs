//! Sorts the entries in force by the consumer that they configure, and reads their values.

use std::collections::{BTreeMap, BTreeSet};

use super::{Consumer, Gathered, Statement, WORKLOAD};
use crate::found::{Client, Entry, Raw, Syntax};
use crate::key::{self, Key, Spring, squash};
use crate::note::{Note, Remark};
use crate::placeholder::{Resolver, Variables, Winners};
use crate::setting::{self, ASSIGNORS, CLASSIC_ONLY, GROUP, INSTANCE, PROTOCOL, REPLICAS, Value};

/// A time below this, under a key that names no unit, may as well be in seconds.
const PLAINLY_MILLIS: u64 = 1_000;

pub struct Source<'a> {
    pub syntax: Syntax,
    pub file: usize,
    /// Among Spring's property sources.
    pub rank: usize,
    /// Whether Spring lays it over an application's own file.
    pub is_overlay: bool,
    pub entries: Vec<&'a Entry>,
}

#[derive(Clone, Default)]
struct Draft<'a> {
    client: Client,
    is_log: bool,
    /// By setting and spelling, since nothing says which of two spellings a program reads.
    winners: Winners<'a, (&'static str, String)>,
}

#[derive(Default)]
pub struct Drafts<'a> {
    /// By file, scope and, for logs and code, their place among the sources.
    plain: BTreeMap<(usize, String, usize), Draft<'a>>,
    /// By the file of each Spring application.
    spring: BTreeMap<usize, Draft<'a>>,
    overlay: Draft<'a>,
    remarks: Vec<Remark>,
    sources: usize,
}

impl<'a> Drafts<'a> {
    pub fn add(&mut self, source: &Source<'a>) {
        self.sources += 1;
        let keyed =
            source.entries.iter().filter_map(|&entry| Some((key::setting(&entry.key)?, entry)));
        let keyed: Vec<(Key, &Entry)> = keyed.collect();
        // `GROUP_ID` is Kafka's when it stands beside `AUTO_OFFSET_RESET`.
        let certain = keyed.iter().filter(|(key, _)| key.certain && key.setting != REPLICAS);
        let mut kafkas: BTreeSet<_> =
            certain.map(|(key, _)| (key.scope.clone(), key.bare)).collect();
        if source.entries.iter().any(|entry| squash(&entry.key) == "bootstrapservers") {
            kafkas.insert((String::new(), true));
        }
        let librdkafka = source.entries.iter().any(|entry| tells_of_librdkafka(entry));
        for (place, (key, entry)) in keyed.into_iter().enumerate() {
            let (client, part, file) = match source.syntax {
                Syntax::Constants => return,
                // Two values in one program may be two branches, so neither replaces the other.
                Syntax::Code(client) => (client, self.sources, place),
                Syntax::Log => (Client::Java, self.sources, source.file),
                _ if key.spring.is_some() => {
                    self.add_spring(source, &key, entry);
                    continue;
                }
                _ if !key.certain && !kafkas.contains(&(key.scope.clone(), key.bare)) => {
                    let unsure = Note::MaybeNotKafkas { setting: key.setting };
                    self.remarks.extend(key.bare.then(|| unsure.at(entry.origin)));
                    continue;
                }
                _ if librdkafka => (Client::Librdkafka, 0, source.file),
                _ => (Client::Java, 0, source.file),
            };
            let scope = if part == 0 { key.scope } else { String::new() };
            let draft = self.plain.entry((source.file, scope, part)).or_default();
            (draft.client, draft.is_log) = (draft.client.max(client), source.syntax == Syntax::Log);
            draft.winners.offer((key.setting, squash(&entry.key)), (0, source.rank), file, entry);
        }
    }

    fn add_spring(&mut self, source: &Source, key: &Key, entry: &'a Entry) {
        let draft = match source.is_overlay {
            true => &mut self.overlay,
            false => self.spring.entry(source.file).or_default(),
        };
        let setting = key.setting;
        if key.spring == Some(Spring::Unbound) {
            // A variable may still reach the consumer, through a file that is not here.
            let read = source.syntax == Syntax::Environment;
            self.remarks.push(Note::SpringUnbound { setting, read }.at(entry.origin));
            if !read {
                return;
            }
        }
        let precedence = (key.spring.map_or(0, |level| level as usize), source.rank);
        draft.winners.offer((setting, String::new()), precedence, source.file, entry);
    }

    /// `replicas` go to the consumers that the workload configures, or to all if it is `alone`.
    pub fn finish(
        self,
        variables: &'a Variables<'a>,
        replicas: Option<&'a Entry>,
        alone: bool,
        gathered: &mut Gathered,
    ) {
        let applications = overlaid(self.spring.into_values().collect(), &self.overlay);
        gathered.remarks.extend(self.remarks);
        let mut own = Vec::new();
        for draft in applications.into_iter().chain(self.plain.into_values()) {
            let mut consumer = Consumer { client: draft.client, ..Consumer::default() };
            let mut is_workloads = alone;
            for ((setting, _), contest) in &draft.winners.0 {
                for &(file, entry) in &contest.entries {
                    let used_workload = consumer.read(setting, entry, variables);
                    is_workloads |= used_workload || file == WORKLOAD;
                }
            }
            if let Some(entry) = replicas.filter(|_| is_workloads) {
                consumer.read(REPLICAS, entry, variables);
            }
            if draft.is_log {
                consumer.keep_what_is_in_force();
            }
            // A log's `group.id = null` is a consumer outside any group, as in Kafka Streams.
            let names_group = draft.winners.0.keys().any(|(setting, _)| *setting == GROUP);
            let in_group = consumer.statements.iter().any(|each| each.setting == GROUP);
            if in_group || !(draft.is_log && names_group) {
                if is_workloads && !alone { &mut own } else { &mut gathered.consumers }
                    .push(consumer);
            }
        }
        let group = own.iter().flat_map(Consumer::groups).next();
        for consumer in own.iter_mut().filter(|consumer| consumer.groups().next().is_none()) {
            consumer.inherited = group.clone();
        }
        gathered.consumers.extend(own);
    }
}

/// Lays profile files and variables over each Spring application.
fn overlaid<'a>(mut applications: Vec<Draft<'a>>, overlay: &Draft<'a>) -> Vec<Draft<'a>> {
    if applications.is_empty() && !overlay.winners.0.is_empty() {
        applications.push(Draft::default());
    }
    for application in &mut applications {
        application.client = Client::Spring;
        for (key, contest) in &overlay.winners.0 {
            for &(file, entry) in &contest.entries {
                application.winners.offer(key.clone(), contest.precedence, file, entry);
            }
        }
    }
    applications
}

/// Java knows assignors only by their classes.
fn tells_of_librdkafka(entry: &Entry) -> bool {
    let Raw::Text(text) = &entry.raw else { return false };
    let short = || setting::parse(ASSIGNORS, text).is_some() && !text.contains("Assignor");
    key::only_librdkafka_has(&entry.key) || entry.key == ASSIGNORS && short()
}

impl Consumer {
    /// Returns whether the value came from the workload's environment.
    fn read<'a>(
        &mut self,
        setting: &'static str,
        entry: &'a Entry,
        variables: &'a Variables<'a>,
    ) -> bool {
        let mut resolver = Resolver::new(variables);
        let value = match resolver.entry(entry) {
            Ok(text) if ["", "null", "~", "[]"].contains(&text.trim()) => {
                return resolver.used_workload;
            }
            Ok(text) => {
                let unitless = key::setting(&entry.key)
                    .is_some_and(|key| key.unitless && key.spring.is_none());
                let small = text.trim().parse().is_ok_and(|number: u64| number < PLAINLY_MILLIS);
                match setting::parse(setting, &text) {
                    Some(_) if unitless && small => Err(Note::NoUnit { setting }),
                    Some(_) if setting == INSTANCE && text.matches('.').count() > 1 => {
                        Err(Note::InstanceLikeHost)
                    }
                    value => value.ok_or(Note::Malformed { setting }),
                }
            }
            Err(why) => Err(Note::unknown(setting, why)),
        };
        let defaulted = resolver.defaulted.map(|variable| Note::Defaulted { setting, variable });
        let note = value.clone().err().or(defaulted);
        self.remarks.extend(note.map(|note| note.at(entry.origin)));
        self.statements.push(Statement { setting, value: value.ok(), origin: entry.origin });
        resolver.used_workload
    }

    /// The client logs its defaults too, even those that its protocol has no use for.
    fn keep_what_is_in_force(&mut self) {
        let says = |each: &Statement| {
            each.setting == PROTOCOL && each.value == Some(Value::Word("consumer".into()))
        };
        if self.statements.iter().any(says) {
            self.statements.retain(|each| !CLASSIC_ONLY.contains(&each.setting));
        }
    }
}
