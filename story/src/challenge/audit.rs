//! Checks that a challenge is one: it starts unsolved, can be solved, and has no lazy way out.

use partiscope_sim::document::Error;
use partiscope_sim::scenario;

use super::{Challenge, Outcome, is_solved};
use crate::course::Course;
use crate::lesson::Choices;
use crate::{edit, narrate};

/// The seeds change the phases of timers, on which neither failure nor success may depend.
const SEEDS: std::ops::RangeInclusive<u32> = 1..=5;

/// The longest session that brokers allow by default.
const HALF_AN_HOUR: &str = "1800000";
const GROUP_TIMEOUTS: [&str; 2] = ["session.timeout.ms", "max.poll.interval.ms"];
const BROKER_TIMEOUTS: [&str; 2] = ["broker.session.timeout.ms", "replica.lag.time.max.ms"];
const PRODUCER_TIMEOUTS: [(&str, &str); 3] = [
    ("delivery.timeout.ms", "3600000"),
    ("request.timeout.ms", HALF_AN_HOUR),
    ("max.block.ms", HALF_AN_HOUR),
];

impl Challenge {
    /// Everything that is wrong with it, each in a sentence.
    pub fn audit(&self) -> Vec<String> {
        let checks = [
            ("the incident", self.check_seeds(&self.start(), false)),
            ("the solution", self.check_seeds(&self.solution, true)),
            ("longer timeouts", self.check_timeouts()),
        ];
        let mut faults = Vec::new();
        for (subject, found) in checks {
            let found = found.unwrap_or_else(|error| vec![error.message.clone()]);
            faults.extend(found.iter().map(|fault| format!("{subject}: {fault}")));
        }
        faults.extend(self.idle_settings());
        faults.extend(self.uneven_wordings());
        let course = Course::built_in().unwrap_or_default();
        let stray = self.lesson.iter().filter(|id| course.place(id).is_none());
        faults.extend(stray.map(|id| format!("there is no lesson `{id}`")));
        faults
    }

    fn check_seeds(&self, choices: &Choices, solves: bool) -> Result<Vec<String>, Error> {
        let (attempt, mut faults) = (self.attempt(choices)?, Vec::new());
        // The page narrates the file's own seed.
        let telling = narrate::tell(&attempt)?;
        let mut runs =
            vec![("its own seed".into(), self.judge(&telling.sides[0].run, &telling.unmet))];
        for seed in SEEDS {
            let seeded = edit::set(&attempt, "seed", &seed.to_string())?;
            runs.push((format!("seed {seed}"), self.play(&seeded)?));
        }
        for (seed, outcomes) in runs.iter().filter(|(_, outcomes)| is_solved(outcomes) != solves) {
            faults.push(format!("{} with {seed}", self.describe(outcomes)));
        }
        Ok(faults)
    }

    fn describe(&self, outcomes: &[Outcome]) -> String {
        match self.goals.iter().zip(outcomes).find(|(_, outcome)| !outcome.met) {
            Some((goal, outcome)) => format!("`{}` is {}", goal.key(), outcome.measured),
            None => "every goal is met".to_owned(),
        }
    }

    /// Turns up the timeouts that the reader may change, in every combination, and then all of them.
    fn check_timeouts(&self) -> Result<Vec<String>, Error> {
        let mut faults = Vec::new();
        for choices in self.patient_attempts().iter().skip(1) {
            if self.play(&self.attempt(choices)?).is_ok_and(|outcomes| is_solved(&outcomes)) {
                let stops = self.settings.iter().zip(choices);
                let stops = stops.map(|(it, &stop)| format!("{}={}", it.id, it.stops[stop].name));
                faults.push(format!("every goal is met at {}", Vec::from_iter(stops).join(" ")));
            }
        }
        if is_solved(&self.play(&with_longest_timeouts(self.attempt(&self.start())?)?)?) {
            faults.push("every goal is met with all of them at half an hour".to_owned());
        }
        Ok(faults)
    }

    /// The start, and then each attempt that differs from it only by longer timeouts.
    fn patient_attempts(&self) -> Vec<Choices> {
        let mut attempts = vec![self.start()];
        for (index, setting) in self.settings.iter().enumerate() {
            let length = |stop: usize| setting.stops[stop].duration;
            let longer = (0..setting.stops.len()).filter(|&it| length(it) > length(setting.start));
            let so_far = attempts.clone();
            for stop in longer.filter(|_| setting.paths.iter().any(|path| is_timeout(path))) {
                attempts.extend(so_far.iter().map(|choices| with(choices, index, stop)));
            }
        }
        attempts
    }

    /// A setting must offer a choice that Kafka accepts, if need be after one other change.
    fn idle_settings(&self) -> Vec<String> {
        let accepted = |choices: Choices| {
            self.attempt(&choices).is_ok_and(|text| scenario::read(&text).is_ok())
        };
        let mut bases = vec![self.solution.clone()];
        for (index, setting) in self.settings.iter().enumerate() {
            bases.extend((0..setting.stops.len()).map(|stop| with(&self.start(), index, stop)));
        }
        let offers_a_choice = |index: usize| {
            let setting = &self.settings[index];
            bases.iter().any(|base| {
                let mut stops = 0..setting.stops.len();
                stops.any(|stop| stop != setting.start && accepted(with(base, index, stop)))
            })
        };
        let idle = (0..self.settings.len()).filter(|&index| !offers_a_choice(index));
        idle.map(|index| format!("`{}` has no second value that works", self.settings[index].id))
            .collect()
    }

    fn uneven_wordings(&self) -> Vec<String> {
        let outline = |wording: &super::Wording| {
            let labelled = self.settings.iter().map(|it| wording.prose.label(&it.id).is_some());
            (wording.symptoms.len(), wording.hints.len(), labelled.collect::<Vec<_>>())
        };
        let (first, standard) = &self.wordings[0];
        let uneven = self.wordings.iter().filter(|(_, it)| outline(it) != outline(standard));
        uneven
            .map(|(code, _)| {
                format!("{code}.md and {first}.md differ in symptoms, hints or labels")
            })
            .collect()
    }
}

fn with(choices: &Choices, setting: usize, stop: usize) -> Choices {
    let mut changed = choices.clone();
    changed[setting] = stop;
    changed
}

fn is_timeout(path: &str) -> bool {
    let names = GROUP_TIMEOUTS.into_iter().chain(BROKER_TIMEOUTS);
    names.chain(PRODUCER_TIMEOUTS.map(|(name, _)| name)).any(|name| path.ends_with(name))
}

/// Raises each timeout that the scenario's clients and brokers accept.
fn with_longest_timeouts(mut text: String) -> Result<String, Error> {
    let written = partiscope_sim::document::Table::parse(&text)?;
    let mut changes = Vec::new();
    for group in written.entries("groups")? {
        let owner = edit::path(&["groups", &group.key]);
        changes.extend(GROUP_TIMEOUTS.map(|name| (owner.clone(), name, HALF_AN_HOUR)));
    }
    for producer in written.entries("producers")? {
        let owner = edit::path(&["producers", &producer.key]);
        changes.extend(PRODUCER_TIMEOUTS.map(|(name, value)| (owner.clone(), name, value)));
    }
    if written.get("cluster").is_some() {
        changes.extend(BROKER_TIMEOUTS.map(|name| ("cluster".to_owned(), name, HALF_AN_HOUR)));
    }
    for (owner, name, value) in changes {
        let raised = edit::set(&text, &format!("{owner}.config.{name}"), value)?;
        // Under KIP-848, for one, a member may not choose its session timeout.
        if scenario::read(&raised).is_ok() {
            text = raised;
        }
    }
    Ok(text)
}
