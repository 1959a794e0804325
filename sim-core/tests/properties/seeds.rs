//! Plays scenarios that are derived from seeds.
//!
//! A failure prints its scenario, which `partiscope run` can play. For a longer search, set
//! `SEEDS=0..50000` and add `--release`.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use partiscope_sim::run::{Options, Run};
use partiscope_sim::{invariants, scenario};

/// Without `SEEDS`, the first `usual` ones.
pub fn seeds(usual: u64) -> Range<u64> {
    let seeds = std::env::var("SEEDS").unwrap_or(format!("0..{usual}"));
    let (from, to) = seeds.split_once("..").expect("SEEDS is a range, such as 0..1000");
    from.parse().unwrap()..to.parse().unwrap()
}

/// Of the scenarios that fail, the shortest is shown, being the easiest to understand.
pub fn check_each(texts: impl Iterator<Item = String>, mut check: impl FnMut(&Run)) {
    let mut passes = |text: &str| {
        let attempt = || {
            let file = scenario::read(text).unwrap();
            check(&Run::new(file.variants[0].scenario.clone(), Options::default()).unwrap());
        };
        catch_unwind(AssertUnwindSafe(attempt)).is_ok()
    };
    let failing: Vec<_> = texts.filter(|text| !passes(text)).collect();
    if let Some(shortest) = failing.iter().min_by_key(|text| text.len()) {
        eprintln!("{} scenarios failed. This is the shortest:\n{shortest}", failing.len());
        passes(shortest);
        panic!("see the scenario above");
    }
}

pub fn assert_invariants(run: &Run) {
    if let Err(violation) = invariants::check(&run.scenario, &run.trace) {
        panic!("{:?} is broken by {:?}", violation.rule, run.trace.events[violation.event]);
    }
}
