//! Each file in `cases/` is a scenario whose `expect` was derived from Kafka's rules.

use std::fs;

use partiscope_sim::scenario;

#[test]
fn every_case_is_valid_and_expects_something() {
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap() {
        let path = entry.unwrap().path();
        let file = scenario::read(&fs::read_to_string(&path).unwrap())
            .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        assert!(file.variants.iter().all(|variant| !variant.expect.is_empty()));
    }
}
