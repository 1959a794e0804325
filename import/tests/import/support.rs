use std::fs;

use partiscope_import::{Choices, Found, Input, Level, Plan};
use partiscope_story::text::Language;
use serde_json::Value;

pub struct Sample {
    pub name: String,
    pub text: String,
    pub expected: Value,
}

pub fn samples() -> Vec<Sample> {
    let paths = fs::read_dir("tests/samples").unwrap().map(|entry| entry.unwrap().path());
    let inputs = paths.filter(|path| !path.to_string_lossy().ends_with(".expected.json"));
    let mut samples: Vec<Sample> = inputs
        .map(|path| {
            let expected = fs::read_to_string(path.with_extension("expected.json")).unwrap();
            Sample {
                name: path.file_name().unwrap().to_string_lossy().into_owned(),
                text: fs::read_to_string(&path).unwrap(),
                expected: serde_json::from_str(&expected).unwrap(),
            }
        })
        .collect();
    samples.sort_by(|one, other| one.name.cmp(&other.name));
    samples
}

pub fn sample(number: &str) -> String {
    samples().into_iter().find(|sample| sample.name.starts_with(number)).unwrap().text
}

pub fn answering(texts: &[&str], answers: &[(&str, &str)]) -> Plan {
    let input = |text: &&str| Input { name: String::new(), text: text.to_string() };
    let answers = answers.iter().map(|(subject, answer)| (subject.to_string(), answer.to_string()));
    let choices = Choices { answers: answers.collect(), ..Choices::default() };
    Found::read(&texts.iter().map(input).collect::<Vec<_>>()).plan(&choices)
}

pub fn plan(texts: &[&str]) -> Plan {
    answering(texts, &[])
}

pub fn config(texts: &[&str]) -> Value {
    plan(texts).json().unwrap()["config"].clone()
}

pub fn scenario(plan: &Plan) -> String {
    plan.scenario(&Language::default()).unwrap()
}

/// The keys of the errors, open points and warnings.
pub fn troubles(plan: &Plan) -> Vec<&'static str> {
    let grave = plan.remarks.iter().filter(|remark| remark.note.level() <= Level::Warning);
    grave.map(|remark| remark.note.phrase()).collect()
}

/// Every remark, in every language.
pub fn words(plan: &Plan) -> String {
    let languages = Language::codes().map(|code| Language::named(code).unwrap());
    let said = languages.map(|language| {
        String::from_iter(plan.remarks.iter().map(|remark| format!("{}\n", remark.say(&language))))
    });
    let words = String::from_iter(said);
    assert!(!words.contains('⟦'), "{words}");
    words
}
