//! Hostile or huge text is refused, or read with work in proportion.

use partiscope_import::MAX_BYTES;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::support::{plan, samples, troubles};

#[test]
fn text_past_the_limit_is_refused() {
    let fits = format!("group.id=a\n#{}", "x".repeat(MAX_BYTES - 12));
    assert!(troubles(&plan(&[&fits])).is_empty());
    assert_eq!(troubles(&plan(&[&(fits + "x")]))[0], "too-large");
}

#[test]
fn alias_bombs_and_deep_nesting_are_refused() {
    let mut bomb = "top:\n  a0: &a0 [x, x]\n".to_owned();
    for level in 1..60 {
        bomb += &format!("  a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1);
    }
    let deep = format!("top:\n  {}x", "- ".repeat(100_000));
    for text in [bomb, deep] {
        assert_eq!(troubles(&plan(&[&text]))[0], "too-tangled");
    }
}

#[test]
fn placeholders_cannot_multiply() {
    let doubling = (0..60).map(|level| format!("a{level}=${{a{0}}}${{a{0}}}\n", level + 1));
    let text = format!("group.id=${{a0}}\na60=x\n{}", String::from_iter(doubling));
    assert_eq!(troubles(&plan(&[&text])), ["opaque"]);
}

#[test]
fn a_table_of_ten_thousand_rows_is_read() {
    let rows =
        (0..10_000).map(|row| format!("mill grain {row} 5 7 2 c-{} /192.0.2.1 c\n", row % 200));
    let header =
        "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID";
    let read = plan(&[&format!("{header}\n{}", String::from_iter(rows))]).json().unwrap();
    let group =
        json!({"group": "mill", "members": 200, "topics": {"grain": 10_000}, "total_lag": 20_000});
    assert_eq!(read["groups"], json!([group]));
}

#[test]
fn a_damaged_sample_gives_a_scenario_or_a_reason() {
    let (samples, english) = (samples(), Default::default());
    let marks: Vec<char> = "\n\t :=,-#'\"\\${}()[]&*|/0한".chars().collect();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    for sample in samples.iter().cycle().take(1_000) {
        let mut chars: Vec<char> = sample.text.chars().collect();
        for _ in 0..8 {
            let at = random.random_range(0..chars.len());
            let end = chars.len().min(at + random.random_range(0..12));
            chars.splice(at..end, [marks[random.random_range(0..marks.len())]]);
        }
        let text = String::from_iter(chars);
        if let Err(reason) = plan(&[&text]).scenario(&english) {
            let expected = ["nothing-found", "heartbeat-too-slow", "unplayable"];
            assert!(expected.contains(&reason.note.phrase()), "{reason:?}\n{text}");
        }
    }
}
