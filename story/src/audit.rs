//! Checks a lesson as its readers will meet it: in every language, at every stop of every control.

use std::rc::Rc;

use partiscope_sim::scenario;

use crate::course;
use crate::figures::reading;
use crate::lesson::{Choices, Lesson, LessonError, Operand, Prose, SCENARIO_FILE, SCRIPT_FILE};
use crate::side::Side;
use crate::telling::{Facts, Telling};
use crate::text::Language;

/// A lesson with its text in every language.
pub struct Edition {
    pub lesson: Rc<Lesson>,
    pub translations: Vec<(Language, Prose)>,
}

impl Edition {
    /// `file` gives the text of a file in the lesson's folder.
    pub fn read(file: &dyn Fn(&str) -> Result<String, String>) -> Result<Self, String> {
        let lesson = Lesson::read(&file(SCRIPT_FILE)?, &file(SCENARIO_FILE)?)
            .map_err(|error| error.to_string())?;
        let mut translations = Vec::new();
        for language in Language::codes().filter_map(Language::named) {
            let name = format!("{}.md", language.code);
            let prose = Prose::read(&file(&name)?)
                .map_err(|error| LessonError::in_file(&name)(error).to_string())?;
            translations.push((language, prose));
        }
        Ok(Self { lesson: Rc::new(lesson), translations })
    }

    pub fn built_in(id: &str) -> Result<Self, String> {
        Self::read(&|name| {
            course::file(id, name).map(str::to_owned).ok_or(format!("{name} is missing"))
        })
    }

    pub fn prose(&self, language: &Language) -> Option<&Prose> {
        self.translations
            .iter()
            .find(|(known, _)| known.code == language.code)
            .map(|(_, prose)| prose)
    }

    /// Everything that is wrong with the lesson.
    pub fn audit(&self) -> Vec<String> {
        let start = match Telling::new(self.lesson.clone(), self.lesson.starting_choices()) {
            Ok(telling) => telling,
            Err(error) => return vec![error.to_string()],
        };
        let mut faults = unproven(&start);
        faults.extend(self.untranslated(&start));
        faults.extend(self.idle_controls(&start));
        for choices in self.lesson.every_choice() {
            let setting = self.describe(&choices);
            let found = match Telling::new(self.lesson.clone(), choices) {
                Ok(telling) => self.broken_captions(&telling),
                Err(error) => vec![error.to_string()],
            };
            for fault in found {
                if !faults.iter().any(|known| known.starts_with(&fault)) {
                    faults.push(format!("{fault} (with {setting})"));
                }
            }
        }
        faults
    }

    pub fn describe(&self, choices: &Choices) -> String {
        let chosen = self.lesson.controls.iter().zip(choices);
        let settings =
            chosen.map(|(control, &stop)| format!("{}={}", control.id, control.stops[stop].name));
        settings.collect::<Vec<_>>().join(" ")
    }

    fn untranslated(&self, telling: &Telling) -> Vec<String> {
        let variants =
            telling.sides.iter().filter(|_| telling.sides.len() > 1).map(|side| &side.name);
        let labelled: Vec<_> =
            variants.chain(self.lesson.controls.iter().map(|control| &control.id)).collect();
        let outline = |prose: &Prose| -> Vec<_> {
            let lines = prose
                .passages
                .iter()
                .flat_map(|passage| passage.lines.iter().map(move |line| (passage, line)));
            lines
                .map(|(passage, line)| (passage.step.clone(), line.role, line.tag.clone()))
                .collect()
        };
        let mut faults = Vec::new();
        for (language, prose) in &self.translations {
            let mut fault = |what: String| faults.push(format!("{}.md: {what}", language.code));
            if [&prose.title, &prose.summary, &prose.takeaway].iter().any(|text| text.is_empty()) {
                fault("it must open with a `# title`, a summary and a `> takeaway`".to_owned());
            }
            if !prose.passages.iter().map(|passage| &passage.step).eq(self
                .lesson
                .steps
                .iter()
                .map(|step| &step.id))
            {
                fault("its sections are not the lesson's steps, in order".to_owned());
            }
            if !prose.passages.iter().any(|passage| passage.asks()) {
                fault("no step asks a question".to_owned());
            }
            if outline(prose) != outline(&self.translations[0].1) {
                fault("its lines and [tags] differ from the first language's".to_owned());
            }
            labelled
                .iter()
                .filter(|key| prose.label(key).is_none())
                .for_each(|key| fault(format!("no label for `{key}`")));
        }
        faults
    }

    fn idle_controls(&self, start: &Telling) -> Vec<String> {
        let totals = |telling: &Telling| -> Vec<_> {
            let language = &self.translations[0].0;
            let of_side = |side: &Side| -> Vec<_> {
                self.lesson
                    .figures
                    .iter()
                    .map(|figure| reading(side, figure, side.duration(), language).text)
                    .collect()
            };
            telling.sides.iter().map(of_side).collect()
        };
        let mut faults = Vec::new();
        if self.lesson.controls.is_empty() {
            faults.push("the lesson has no \"what if\" control".to_owned());
        }
        for (index, control) in self.lesson.controls.iter().enumerate() {
            let changes = (0..control.stops.len()).any(|stop| {
                let mut choices = start.choices.clone();
                choices[index] = stop;
                Telling::new(self.lesson.clone(), choices)
                    .is_ok_and(|other| totals(&other) != totals(start))
            });
            if !changes {
                faults.push(format!(
                    "the control `{}` changes none of the lesson's figures",
                    control.id
                ));
            }
        }
        faults
    }

    fn broken_captions(&self, telling: &Telling) -> Vec<String> {
        let mut faults = Vec::new();
        for (language, prose) in &self.translations {
            for (index, step) in self.lesson.steps.iter().enumerate() {
                let caption = telling.caption(index, prose, language);
                let mut fault = |what: String| faults.push(format!("{}.md: {what}", language.code));
                caption.faults.iter().for_each(|error| fault(error.to_string()));
                if caption.body.is_empty() {
                    fault(format!("`{}` has no caption that holds", step.id));
                }
                let Some(question) = caption.question else { continue };
                let right = question.choices.iter().filter(|choice| choice.right).count();
                if right != 1 || question.explanation.is_empty() {
                    fault(format!(
                        "`{}` needs one right choice (it has {right}) and an explanation",
                        step.id
                    ));
                }
            }
        }
        faults
    }
}

/// What must hold of the lesson as it opens.
fn unproven(telling: &Telling) -> Vec<String> {
    let lesson = &telling.lesson;
    let mut faults: Vec<_> =
        telling.unmet.iter().map(|(variant, unmet)| format!("{variant}: {unmet}")).collect();
    let as_written = scenario::read(&lesson.scenario).map(|file| file.variants).unwrap_or_default();
    if !as_written
        .iter()
        .map(|variant| &variant.scenario)
        .eq(telling.sides.iter().map(|side| &side.run.scenario))
    {
        faults.push("a control's `start` differs from what the scenario file says".to_owned());
    }
    for (index, step) in lesson.steps.iter().enumerate() {
        let sides = || telling.cast(index).iter().map(|&side| &telling.sides[side]);
        let exists = |name: &str| name == "coordinator" || sides().any(|side| side.knows(name));
        faults.extend(
            step.focus
                .iter()
                .filter(|name| !exists(name))
                .map(|name| format!("`{name}` cannot be in focus")),
        );
        if telling.instants[index].is_none() {
            faults.push(format!("the event of step `{}` does not happen", step.id));
        } else if index > 0
            && telling.cast(index) == telling.cast(index - 1)
            && telling.step_time(index) <= telling.step_time(index - 1)
        {
            faults.push(format!("step `{}` does not move the clock forward", step.id));
        }
    }
    if lesson.claims.is_empty() {
        faults.push("the lesson proves nothing".to_owned());
    }
    let facts = Facts { telling, step: 0 };
    for (claim, condition) in &lesson.claims {
        let operands = condition
            .comparisons
            .iter()
            .flat_map(|comparison| [&comparison.left, &comparison.right]);
        let seen = operands.filter_map(|operand| match operand {
            Operand::Fact(path) => Some(format!("{path} is {:?}", facts.get(path).ok()?)),
            _ => None,
        });
        match facts.holds(condition) {
            Ok(true) => {}
            Ok(false) => faults
                .push(format!("\"{claim}\" is false: {}", seen.collect::<Vec<_>>().join(", "))),
            Err(fault) => faults.push(format!("\"{claim}\": {fault}")),
        }
    }
    faults
}
