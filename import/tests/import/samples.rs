//! Each file in `tests/samples/` has its right reading beside it.

use partiscope_import::Level;
use partiscope_sim::run::{Options, Run};
use partiscope_sim::scenario;
use partiscope_story::text::Language;

use crate::support::{plan, sample, samples, scenario, words};

#[test]
fn every_sample_is_read_rightly_and_plays_in_every_language() {
    assert!(samples().len() >= 19);
    for sample in samples() {
        let plan = plan(&[&sample.text]);
        assert_eq!(plan.json().unwrap(), sample.expected, "{}", sample.name);
        let open = plan.remarks.iter().filter(|remark| remark.note.level() == Level::Open);
        let allowed = usize::from(sample.name.contains("all-groups"));
        assert_eq!(open.count(), allowed, "{}: {}", sample.name, words(&plan));
        for code in Language::codes() {
            let text = plan.scenario(&Language::named(code).unwrap()).unwrap();
            assert!(!text.contains('⟦'), "{text}");
            let file = scenario::read(&text).unwrap();
            assert!(file.ignored.is_empty());
            Run::new(file.variants[0].scenario.clone(), Options::default()).unwrap();
        }
    }
}

#[test]
fn how_a_sample_was_saved_or_pasted_makes_no_difference() {
    let each_line =
        |text: &str, write: fn(&str) -> String| String::from_iter(text.lines().map(write));
    for sample in samples() {
        let text = &sample.text;
        for (change, changed) in [
            ("CRLF", text.replace('\n', "\r\n")),
            ("CR", text.replace('\n', "\r")),
            ("byte-order mark", format!("\u{feff}{text}")),
            ("trailing spaces", each_line(text, |line| format!("{line} \t\n"))),
            ("indented", each_line(text, |line| format!("    {line}\n"))),
            ("no-break spaces", text.replace(' ', "\u{a0}")),
            ("coloured", each_line(text, |line| format!("\u{1b}[32m{line}\u{1b}[0m\n"))),
            ("fenced", format!("Here it is:\n```\n{text}```\nThanks")),
            ("no last line end", text.trim_end().to_owned()),
        ] {
            let read = plan(&[&changed]).json().unwrap();
            assert_eq!(read, sample.expected, "{}, {change}", sample.name);
        }
    }
}

#[test]
fn settings_and_a_table_read_the_same_in_one_paste_as_in_two() {
    let table = sample("07");
    for settings in samples().iter().filter(|sample| sample.expected.get("groups").is_none()) {
        let apart = plan(&[&settings.text, &table]).json().unwrap();
        assert_eq!(apart["config"], settings.expected["config"], "{}", settings.name);
        for joined in [[&*settings.text, &table].concat(), [&*table, &settings.text].concat()] {
            assert_eq!(plan(&[&joined]).json().unwrap(), apart, "{}", settings.name);
        }
    }
}

#[test]
fn korean_names_reach_the_scenario() {
    let table = sample("07").replace("parcel-sorter", "택배-분류").replace("parcel.scans", "스캔");
    let text = scenario(&plan(&["KAFKA_GROUP_ID=택배-분류", &table]));
    assert!(text.contains("[groups.\"택배-분류\"]\nmembers = 3"), "{text}");
    assert!(text.contains("[topics.\"스캔\"]\npartitions = 6\nrate = 75\n"), "{text}");
}
