//! What the tests share.

use std::fs;
use std::rc::Rc;

use partiscope_sim::scenario::{self, Scenario};
use partiscope_story::course;
use partiscope_story::lesson::SCENARIO_FILE;

/// What a text means, whatever its spelling and its lines.
pub fn meaning(text: &str, overrides: &[(&str, &str)]) -> Vec<(String, Rc<Scenario>)> {
    let file = scenario::read_with(text, overrides).unwrap_or_else(|e| panic!("{e} in\n{text}"));
    file.variants.into_iter().map(|variant| (variant.name, variant.scenario)).collect()
}

pub fn comments(text: &str) -> Vec<&str> {
    let mut found: Vec<_> = text.lines().filter_map(|line| Some(line.split_once('#')?.1)).collect();
    found.sort_unstable();
    found
}

/// Every lesson's scenario, and every scenario of groups that is recorded on real Kafka.
pub fn project_scenarios() -> Vec<String> {
    let lessons = course::folders().filter_map(|id| course::file(id, SCENARIO_FILE));
    let paths = fs::read_dir("../conformance/scenarios").unwrap().map(|it| it.unwrap().path());
    let recorded = paths.filter(|it| it.is_file()).map(|it| fs::read_to_string(it).unwrap());
    lessons.map(str::to_owned).chain(recorded).collect()
}
