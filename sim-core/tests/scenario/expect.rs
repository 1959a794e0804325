//! `[expect]`, against a summary made by hand.

use partiscope_sim::scenario;
use partiscope_sim::summary::{GroupSummary, Summary};

use crate::{BASE, refused, with};

/// `claims` begins on line 7.
fn text(claims: &str) -> String {
    with(&format!("[expect.groups.billing]\n{claims}"))
}

fn unmet(claims: &str) -> Vec<String> {
    let group = GroupSummary {
        name: "billing".into(),
        rebalances: 2,
        assignment: vec![("A".into(), vec!["orders-0".into(), "orders-1".into()])],
        errors: [("UNKNOWN_MEMBER_ID", 1)].into_iter().collect(),
        ..GroupSummary::default()
    };
    let expect = &scenario::read(&text(claims)).unwrap().variants[0].expect;
    assert!(!expect.is_empty());
    let summary = Summary { groups: vec![group], ..Summary::default() }.tree();
    expect.check(&summary).iter().map(ToString::to_string).collect()
}

#[test]
fn only_the_keys_listed_are_checked() {
    assert!(scenario::read(BASE).unwrap().variants[0].expect.is_empty());
    for claim in [
        "rebalances = 2",
        "rebalances = { min = 2, max = 2 }",
        "rebalances.max = 5",
        "errors = { UNKNOWN_MEMBER_ID = 1, CommitFailedException = 0 }",
        "assignment.A = ['orders-1', 'orders-0']",
    ] {
        assert_eq!(unmet(claim), [""; 0], "{claim}");
    }
}

#[test]
fn an_unmet_claim_says_what_was_found() {
    for (claim, report) in [
        ("rebalances = 3", "rebalances: expected 3, got 2"),
        ("rebalances.min = 3", "rebalances: expected at least 3, got 2"),
        ("rebalances.max = 1", "rebalances: expected at most 1, got 2"),
        ("rebalances = { min = 3, max = 4 }", "rebalances: expected 3 to 4, got 2"),
        ("errors.ILLEGAL_GENERATION = 1", "errors.ILLEGAL_GENERATION: expected 1, got 0"),
        ("assignment.A = []", "assignment.A: expected [], got [orders-0, orders-1]"),
        ("assignment.B = []", "assignment.B: expected [], got nothing"),
    ] {
        assert_eq!(unmet(claim), [format!("line 7: groups.billing.{report}")]);
    }
}

#[test]
fn a_variants_range_replaces_the_whole_range() {
    let claims = "rebalances = { min = 5, max = 9 }\nlost = 1\n\
                  [variants.a.expect.groups.billing]\nrebalances.max = 3";
    assert_eq!(unmet(claims), ["line 8: groups.billing.lost: expected 1, got 0"]);
}

#[test]
fn a_claim_that_could_never_be_checked_is_an_error() {
    for (claim, cause) in [
        ("rebalance = 1", "no `groups.billing.rebalance`; did you mean `rebalances`?"),
        ("errors.FENCED_INSTANCE = 0", "did you mean `FENCED_INSTANCE_ID`?"),
        ("failures.droped = 0", "did you mean `dropped`?"),
        ("assignment.D = []", "choose from `A`, `B`, `C`"),
        ("assignment.A = ['orders-7']", "there is no `orders-7`"),
        ("assignment.A = 1", "must be a list"),
        ("errors = 0", "must be a table"),
        ("lost = '0'", "a whole number, or a range"),
        ("lost = {}", "a whole number, or a range"),
        ("lost = { mni = 1 }", "did you mean `min`?"),
        ("lost = { min = 2, max = 1 }", "`min` above its `max`"),
    ] {
        refused(&text(claim), 7, cause);
    }
    refused(&with("[expect.groups.biling]"), 6, "did you mean `billing`?");
}
