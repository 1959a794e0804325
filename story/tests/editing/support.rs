//! What the tests share.

use std::rc::Rc;

use partiscope_sim::scenario::{self, Scenario};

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
