//! `tests/formats/<version>/` has files, links and a browser's storage of each format version.
//! They are never changed, and every release opens them. `e2e/sandbox-keeping.spec.ts` does so in the page.

use std::fs;
use std::path::PathBuf;

use partiscope_story::narrate::tell;
use partiscope_story::{edit, link};

use crate::support::meaning;

fn examples() -> Vec<PathBuf> {
    let folders = (1..=link::VERSION).map(|version| format!("tests/formats/{version}"));
    let paths = folders.flat_map(|folder| fs::read_dir(folder).unwrap());
    let paths = paths.map(|entry| entry.unwrap().path());
    let files: Vec<_> = paths.filter(|path| path.extension().unwrap() == "toml").collect();
    assert!(files.len() >= 2);
    files
}

#[test]
fn every_example_file_and_its_link_still_give_their_run() {
    for path in examples() {
        let text = fs::read_to_string(&path).unwrap();
        assert!(tell(&text).unwrap().unmet.is_empty(), "{}", path.display());
        let address = fs::read_to_string(path.with_extension("link")).unwrap();
        assert_eq!(link::decode(address.split_once("&s=").unwrap().1), Ok(text));
    }
}

#[test]
fn a_file_from_windows_is_edited_and_shared_like_any_other() {
    for path in examples() {
        let clean = fs::read_to_string(&path).unwrap();
        let messy = format!("\u{feff}{}", clean.replace('\n', "  \r\n\t"));
        let edit = |text: &str| {
            let text = edit::set(text, "latency", "'2ms'").unwrap();
            let text = edit::add_action(&text, &[("at", "'1s'"), ("start", "'Z'")]).unwrap();
            link::decode(&link::encode(&edit::remove_action(&text, 0).unwrap()).unwrap()).unwrap()
        };
        assert!(meaning(&edit(&messy), &[]) == meaning(&edit(&clean), &[]));
        let anonymous = |text| meaning(&edit::anonymise(text).unwrap(), &[]);
        assert!(anonymous(&messy) == anonymous(&clean));
    }
}
