//! `tests/formats/progress/` has what a browser stored in each version of the format. Those files
//! are never changed, and every release opens them. `e2e/progress.spec.ts` does so in the page.

use partiscope_story::progress::Progress;

#[test]
fn version_1_still_opens() {
    let progress = Progress::read(include_str!("../formats/progress/1.txt")).unwrap();
    assert_eq!((progress.lesson.as_str(), progress.step.as_str()), ("triggers", "3"));
    for path in ["lesson/groups-101", "lesson/what-is-a-rebalance", "challenge/end-the-storm"] {
        assert!(progress.has_finished(path), "{path}");
    }
    assert!(!progress.has_finished("lesson/triggers") && !progress.has_finished("lesson/groups"));
}

#[test]
fn what_is_written_is_read_back_with_each_page_once() {
    let mut progress = Progress::read("").unwrap();
    progress.finish("challenge/one");
    progress.finish("challenge/one");
    assert_eq!(progress.write(), "1   challenge/one");
    assert_eq!(Progress::read(&progress.write()), Some(progress));
}

#[test]
fn another_version_is_not_read() {
    assert_eq!(Progress::read("2 triggers 3"), None);
    assert_eq!(Progress::read("{}"), None);
}
