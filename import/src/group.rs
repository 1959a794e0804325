//! One group of the scenario: what is stated about it, and what has to be assumed.

use std::collections::BTreeMap;

use crate::choices::{Choices, Question};
use crate::consumers::Consumer;
use crate::found::{Client, Origin};
use crate::note::{Note, Remark};
use crate::setting::{
    self, ASSIGNORS, AUTO_COMMIT, CLASSIC_ONLY, CONCURRENCY, INSTANCE, POLL_RECORDS, PROTOCOL,
    REMOTE_ASSIGNOR, REPLICAS, Value,
};
use crate::shape::{Described, Topic};

const ASSUMED_NAME: &str = "my-group";
const ASSUMED_TOPIC: &str = "my-topic";
const ASSUMED_PROCESSES: u64 = 3;
const ASSUMED_PARTITIONS_EACH: u64 = 2;

#[derive(Clone, Debug, PartialEq)]
pub struct Stated {
    pub setting: &'static str,
    pub value: Value,
    /// `None` for an answer that no input has.
    pub origin: Option<Origin>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    pub name: String,
    /// As the inputs have it.
    pub stated: Vec<Stated>,
    /// As the scenario has it.
    pub config: BTreeMap<&'static str, Value>,
    pub is_static: bool,
    pub members: u64,
    /// Each with its partitions.
    pub topics: BTreeMap<String, u32>,
    pub(crate) client: Client,
    pub(crate) remarks: Vec<Remark>,
    pub(crate) questions: Vec<Question>,
}

/// All that the inputs say about one group.
pub(crate) struct Evidence<'a> {
    pub name: Option<&'a str>,
    pub consumers: Vec<&'a Consumer>,
    pub described: Option<&'a Described>,
    pub topics: &'a BTreeMap<String, Topic>,
}

impl Group {
    pub(crate) fn new(evidence: &Evidence, choices: &Choices) -> Self {
        let mut group =
            Self { name: evidence.name.unwrap_or(ASSUMED_NAME).into(), ..Self::default() };
        if evidence.name.is_none() {
            group.note(Note::AssumedName { name: ASSUMED_NAME });
        }
        for consumer in &evidence.consumers {
            group.client = group.client.max(consumer.client);
            group.remarks.extend(consumer.remarks.iter().cloned());
        }
        setting::all().for_each(|setting| group.settle(setting, evidence, choices));
        group.configure(evidence.described);
        group.count_members(evidence.described);
        group.subscribe(evidence);
        group
    }

    pub(crate) fn note(&mut self, note: Note) {
        self.remarks.push(note.into());
    }

    /// Notes something about a setting, at the line that states it.
    pub(crate) fn note_on(&mut self, setting: &str, note: Note) {
        let origin = self.find(setting).and_then(|stated| stated.origin);
        self.remarks.push(Remark { origin, ..note.into() });
    }

    pub(crate) fn find(&self, setting: &str) -> Option<&Stated> {
        self.stated.iter().find(|stated| stated.setting == setting)
    }

    /// In the scenario, or by default.
    pub(crate) fn value(&self, setting: &str) -> Option<Value> {
        self.config.get(setting).cloned().or_else(|| setting::default(setting))
    }

    pub(crate) fn number(&self, setting: &str) -> u64 {
        if let Some(Value::Number(number)) = self.value(setting) { number } else { 0 }
    }

    pub(crate) fn is_classic(&self) -> bool {
        self.value(PROTOCOL) == setting::default(PROTOCOL)
    }

    fn settle(&mut self, setting: &'static str, evidence: &Evidence, choices: &Choices) {
        let statements = evidence.consumers.iter().flat_map(|consumer| &consumer.statements);
        let statements: Vec<_> = statements.filter(|each| each.setting == setting).collect();
        let known = statements.iter().filter_map(|each| Some((each.value.as_ref()?, each.origin)));
        let chosen = choices.answers.get(setting).and_then(|text| setting::parse(setting, text));
        let seen = known.clone().map(|(value, origin)| (value.to_string(), origin));
        let question = Question::new(setting, seen, chosen.as_ref().map(Value::to_string));
        // Each member has an instance id of its own, and the group has been chosen already.
        let disputed = question.options.len() > 1 && setting != INSTANCE;
        let named = evidence.name.map(|name| Value::Word(name.into()));
        let own = named.filter(|_| disputed && setting == setting::GROUP);
        let first = known.clone().next().filter(|_| !disputed).map(|(value, _)| value.clone());
        if let Some(value) = chosen.or(own).or(first) {
            let origin = known.clone().find(|(each, _)| **each == value).map(|(_, origin)| origin);
            self.stated.push(Stated { setting, value, origin });
        }
        if setting == INSTANCE {
            self.is_static = !statements.is_empty() || self.find(INSTANCE).is_some();
        } else if disputed && setting != setting::GROUP {
            self.questions.push(question);
        }
    }

    fn configure(&mut self, described: Option<&Described>) {
        let kept =
            |setting: &str| ![setting::GROUP, INSTANCE, CONCURRENCY, REPLICAS].contains(&setting);
        let stated = self.stated.iter().filter(|stated| kept(stated.setting));
        self.config = stated.map(|stated| (stated.setting, stated.value.clone())).collect();
        if let Some(described) = described {
            self.is_static |= described.is_static;
            self.follow_state(described);
        }
        let refused = if self.is_classic() { &[REMOTE_ASSIGNOR][..] } else { &CLASSIC_ONLY };
        for setting in refused {
            if self.config.remove(setting).is_some() {
                let protocol = if self.is_classic() { "classic" } else { "consumer" };
                self.note_on(setting, Note::Refused { setting, protocol });
            }
        }
        match self.client {
            Client::Java => {}
            Client::Other => self.note(Note::OtherClient),
            Client::Spring => self.assume(AUTO_COMMIT, Value::Bool(false), Note::SpringCommits),
            Client::Librdkafka => {
                self.assume(POLL_RECORDS, Value::Number(1), Note::LibrdkafkaPolls);
                if self.is_classic() {
                    let assignors = Value::List(vec!["range", "roundrobin"]);
                    self.assume(ASSIGNORS, assignors, Note::LibrdkafkaAssignors);
                }
                if self.value(AUTO_COMMIT) == Some(Value::Bool(true)) {
                    self.note_on(AUTO_COMMIT, Note::LibrdkafkaCommits);
                }
            }
        }
    }

    fn assume(&mut self, setting: &'static str, value: Value, note: Note) {
        let disputed = self.questions.iter().any(|question| question.subject == setting);
        if !self.config.contains_key(setting) && !disputed {
            self.config.insert(setting, value);
            self.note(note);
        }
    }

    /// `--state` shows the assignor that the group really uses.
    fn follow_state(&mut self, described: &Described) {
        let Some(assignor) = described.assignor else { return };
        let (setting, value) = match assignor {
            "uniform" => (PROTOCOL, Value::Word("consumer".into())),
            _ if self.is_classic() => (ASSIGNORS, Value::List(vec![assignor])),
            _ => return,
        };
        let note = match self.config.get(setting) {
            None => {
                self.config.insert(setting, value);
                Note::RunningAssignor { assignor }
            }
            Some(Value::List(names)) if names[0] == assignor => return,
            Some(stated) if *stated == value => return,
            Some(_) => Note::RunsAnother { assignor },
        };
        self.remarks.push(note.at(described.origin));
    }

    fn count_members(&mut self, described: Option<&Described>) {
        let number = |setting| match self.find(setting)?.value {
            Value::Number(number) => Some(number).filter(|&number| number > 0),
            _ => None,
        };
        let (replicas, each) = (number(REPLICAS), number(CONCURRENCY).unwrap_or(1));
        let processes = replicas.unwrap_or(ASSUMED_PROCESSES);
        let deployed = processes * each;
        let seen = described.filter(|described| described.members > 0);
        let partitions = seen.map_or(0, |seen| seen.topics.values().copied().map(u64::from).sum());
        self.members = match seen {
            // The table leaves out idle members, and there are some only if the rest own one each.
            Some(seen) if !seen.counts_idle && replicas.is_some() && seen.members == partitions => {
                deployed.max(seen.members)
            }
            Some(seen) => seen.members,
            None => deployed,
        };
        let members = self.members;
        match (seen, replicas) {
            (Some(seen), Some(_)) if seen.members != deployed => {
                let note = Note::MembersDiffer { seen: seen.members, deployed, members };
                self.remarks.push(note.at(seen.origin));
            }
            (Some(seen), None) if !seen.counts_idle => {
                self.remarks.push(Note::AtLeastMembers { members }.at(seen.origin));
            }
            (Some(_), _) => {}
            (None, Some(_)) => self.note_on(REPLICAS, Note::Deployed { processes, each, members }),
            (None, None) => self.note(Note::AssumedMembers { processes, members }),
        }
    }

    fn subscribe(&mut self, evidence: &Evidence) {
        self.topics = evidence.described.map(|seen| seen.topics.clone()).unwrap_or_default();
        for (name, partitions) in &mut self.topics {
            *partitions =
                evidence.topics.get(name).map_or(0, |topic| topic.partitions).max(*partitions);
        }
        if self.topics.is_empty() {
            let own = evidence.topics.iter().filter(|(name, _)| !name.starts_with('_'));
            self.topics = own.map(|(name, topic)| (name.clone(), topic.partitions)).collect();
            if self.topics.len() > 1 {
                self.note(Note::AssumedSubscription);
            }
        }
        if self.topics.is_empty() {
            let owned = evidence.described.map(|seen| seen.owned).filter(|&owned| owned > 0);
            let partitions = owned.unwrap_or(self.members.saturating_mul(ASSUMED_PARTITIONS_EACH));
            self.topics.insert(ASSUMED_TOPIC.into(), partitions.try_into().unwrap_or(u32::MAX));
            self.note(Note::AssumedTopic { name: ASSUMED_TOPIC, partitions });
        }
    }
}
