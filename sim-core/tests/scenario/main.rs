//! The scenario format, from text to model.

mod actions;
mod cluster_limits;
mod errors;
mod expect;
mod limits;
mod manual;
mod reading;
mod variants;

use std::rc::Rc;

use partiscope_sim::scenario::{self, Scenario};

/// Five lines, ending inside the group's table.
const BASE: &str = r#"version = 1
duration = "10m"
topics.orders.partitions = 3
[groups.billing]
members = ["A", "B", "C"]
"#;

/// [`BASE`] followed by `rest`, which begins on line 6.
fn with(rest: &str) -> String {
    format!("{BASE}{rest}\n")
}

/// [`BASE`] after `top`, which begins on line 1.
fn after(top: &str) -> String {
    format!("{top}\n{BASE}")
}

#[track_caller]
fn read(text: &str) -> Rc<Scenario> {
    scenario::read(text).unwrap().variants.remove(0).scenario
}

#[track_caller]
fn refused(text: &str, line: usize, cause: &str) {
    let error = scenario::read(text).expect_err("the scenario was accepted");
    assert!(error.message.contains(cause), "`{error}` does not say `{cause}`");
    assert_eq!(error.line, Some(line), "{error}");
}
