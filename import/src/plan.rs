//! Joins the consumers to the groups that the tools describe.

use std::collections::{BTreeMap, BTreeSet};

use partiscope_sim::scenario::limits;

use crate::choices::{Choices, Question, Rate};
use crate::consumers::{self, Consumer};
use crate::found::{Format, Found, Origin};
use crate::group::{Evidence, Group};
use crate::note::{Level, Note, Remark};
use crate::shape::{Described, Topic};
use crate::{setting, warnings};

/// Of one kind. A file that is wrong on every line gets no more than these.
const MOST_REMARKS: usize = 20;

/// What was read, what was made of it, and what is left to ask.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// What each input turned out to hold.
    pub formats: Vec<BTreeSet<Format>>,
    pub described: Vec<Described>,
    pub topics: BTreeMap<String, Topic>,
    /// Those in the scenario: the chosen one, or all.
    pub groups: Vec<Group>,
    pub questions: Vec<Question>,
    /// The gravest first.
    pub remarks: Vec<Remark>,
    pub choices: Choices,
}

impl Found {
    pub fn plan(&self, choices: &Choices) -> Plan {
        let gathered = consumers::gather(self, choices);
        let mut plan = Plan {
            formats: self.formats.clone(),
            described: self.tables.described(),
            topics: self.tables.topics.clone(),
            groups: Vec::new(),
            questions: gathered.profile.into_iter().collect(),
            remarks: [self.remarks.clone(), gathered.remarks].concat(),
            choices: choices.clone(),
        };
        let is_empty =
            gathered.consumers.is_empty() && plan.described.is_empty() && plan.topics.is_empty();
        if is_empty && plan.questions.is_empty() {
            plan.remarks.push(Note::NothingFound.into());
        } else {
            plan.choose_groups(&gathered.consumers);
            plan.judge_groups();
            plan.note_inputs();
        }
        if !gathered.ignored.is_empty() {
            plan.remarks
                .push(Note::Ignored { settings: gathered.ignored.into_iter().collect() }.into());
        }
        if gathered.others > 0 {
            plan.remarks.push(Note::OtherKeys { count: gathered.others as u64 }.into());
        }
        plan.note_questions();
        plan.tidy_remarks();
        plan
    }
}

impl Plan {
    /// What keeps a scenario from being made.
    pub(crate) fn obstacles(&self) -> impl Iterator<Item = &Remark> {
        self.remarks.iter().filter(|remark| remark.note.level() == Level::Error)
    }

    fn choose_groups(&mut self, consumers: &[Consumer]) {
        let configured =
            Question::new(Question::GROUP, consumers.iter().flat_map(Consumer::groups), None);
        let described =
            self.described.iter().filter_map(|seen| Some((seen.name.clone()?, seen.origin)));
        let described = Question::new(Question::GROUP, described, None);
        let mut question = Question::new(
            Question::GROUP,
            described.options.iter().chain(&configured.options).cloned(),
            self.choices.answers.get(Question::GROUP).cloned(),
        );
        // One group's settings beside another's table are most likely one service in two places.
        let mut borrowed = None;
        match (&configured.options[..], &described.options[..]) {
            ([(own, _)], _) if described.offers(own) => {
                _ = question.answer.get_or_insert(own.clone())
            }
            ([(own, origin)], [(seen, _)])
                if question.answer.as_ref().is_none_or(|chosen| chosen == seen) =>
            {
                let note = Note::GroupsDiffer { configured: own.clone(), described: seen.clone() };
                self.remarks.push(note.at(*origin));
                (borrowed, question.answer) = (Some(own), Some(seen.clone()));
            }
            _ => {}
        }
        let names: Vec<Option<&str>> = match &question.answer {
            Some(chosen) if question.offers(chosen) => vec![Some(chosen)],
            _ if question.options.is_empty() => vec![None],
            _ => question.options.iter().map(|(name, _)| Some(name.as_str())).collect(),
        };
        if names.len() > limits::GROUPS {
            self.remarks.push(Note::TooManyGroups { count: names.len() as u64 }.into());
        } else {
            let group =
                |&name| self.group(name, borrowed.map(String::as_str), consumers, names.len());
            self.groups = names.iter().map(group).collect();
        }
        if question.options.len() > 1 {
            self.questions.insert(0, question);
        }
    }

    fn group(
        &self,
        name: Option<&str>,
        borrowed: Option<&str>,
        consumers: &[Consumer],
        groups: usize,
    ) -> Group {
        let belongs = |consumer: &&Consumer| {
            let mut ids = consumer.groups().peekable();
            ids.peek().is_none() || ids.any(|(id, _)| Some(id.as_str()) == borrowed.or(name))
        };
        let named = self.described.iter().find(|seen| seen.name.as_deref() == name);
        let unnamed = || self.described.iter().find(|seen| seen.name.is_none() && groups == 1);
        let evidence = Evidence {
            name,
            consumers: consumers.iter().filter(belongs).collect(),
            described: named.or_else(unnamed),
            topics: &self.topics,
        };
        Group::new(&evidence, &self.choices)
    }

    /// The scenario's topics, each with its partitions and its share of the rate.
    pub(crate) fn traffic(&self) -> BTreeMap<&str, (u32, Rate)> {
        let mut topics = BTreeMap::<&str, u32>::new();
        for (name, &partitions) in self.groups.iter().flat_map(|group| &group.topics) {
            topics
                .entry(name)
                .and_modify(|most| *most = partitions.max(*most))
                .or_insert(partitions);
        }
        let total = topics.values().copied().map(u128::from).sum::<u128>().max(1);
        let share = |part: u32| (u128::from(self.choices.rate.0) * u128::from(part) / total) as u64;
        topics.into_iter().map(|(name, count)| (name, (count, Rate(share(count))))).collect()
    }

    fn judge_groups(&mut self) {
        let traffic = self.traffic();
        let rate =
            |group: &Group| Rate(group.topics.keys().map(|name| traffic[name.as_str()].1.0).sum());
        let rates: Vec<Rate> = self.groups.iter().map(rate).collect();
        let several = self.groups.len() > 1;
        for (group, rate) in self.groups.iter_mut().zip(rates) {
            warnings::judge(group, rate, self.choices.process);
            let name = Some(group.name.clone()).filter(|_| several);
            let remarks = group.remarks.drain(..);
            self.remarks.extend(remarks.map(|remark| Remark { group: name.clone(), ..remark }));
            for question in group.questions.drain(..) {
                if self.questions.iter().all(|asked| asked.subject != question.subject) {
                    self.questions.push(question);
                }
            }
        }
        let Choices { rate, process, .. } = self.choices;
        self.remarks.push(Note::AssumedLoad { rate, process }.into());
    }

    fn note_inputs(&mut self) {
        let replicated = self.topics.values().find(|topic| topic.replicas > Some(1));
        self.remarks.extend(replicated.map(|topic| Note::Replication.at(topic.origin)));
        let behind = self.described.iter().find(|seen| seen.total_lag > Some(0));
        self.remarks.extend(behind.map(|seen| Note::Lag.at(seen.origin)));
        let cited: BTreeSet<usize> =
            self.remarks.iter().filter_map(|remark| Some(remark.origin?.input)).collect();
        for (input, formats) in self.formats.iter().enumerate() {
            if formats.is_empty() && !cited.contains(&input) {
                self.remarks.push(Note::NothingInInput.at(Origin { input, line: 0 }));
            }
        }
    }

    fn note_questions(&mut self) {
        for question in self.questions.iter().filter(|question| question.answer.is_none()) {
            self.remarks.push(Note::Open(question.clone()).into());
        }
        for (subject, answer) in &self.choices.answers {
            let question = self.questions.iter().find(|question| question.subject == subject);
            let fits = match subject.as_str() {
                Question::GROUP => self.groups.iter().any(|group| group.name == *answer),
                Question::PROFILE => {
                    question.is_some_and(|asked| answer.split(',').all(|one| asked.offers(one)))
                }
                _ => {
                    subject != setting::GROUP
                        && setting::all().any(|name| name == subject)
                        && setting::parse(subject, answer).is_some()
                }
            };
            if !fits {
                self.remarks.push(Note::BadAnswer { subject: subject.clone() }.into());
            }
        }
    }

    fn tidy_remarks(&mut self) {
        let mut kinds = BTreeMap::<&str, Vec<Remark>>::new();
        self.remarks.retain(|remark| {
            let alike = kinds.entry(remark.note.phrase()).or_default();
            let is_new = alike.len() < MOST_REMARKS && !alike.contains(remark);
            alike.extend(is_new.then(|| remark.clone()));
            is_new
        });
        self.remarks.sort_by_key(|remark| remark.note.level());
    }
}
