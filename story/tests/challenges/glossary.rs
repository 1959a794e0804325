//! The glossary's files, and how a caption's terms are found.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use partiscope_story::course::Course;
use partiscope_story::glossary::{definition, lesson, mark, words};
use partiscope_story::lesson::{Passage, Prose};
use partiscope_story::text::{Language, Rich};

fn terms(code: &str) -> Vec<Passage> {
    Prose::read(&fs::read_to_string(format!("../glossary/{code}.md")).unwrap()).unwrap().passages
}

/// The caption as plain text, with each marked mention as `[words](term)`.
fn marked(code: &str, caption: &str, of_cluster: bool) -> String {
    let terms = terms(code);
    let pieces = mark(&Rich::parse(caption), &terms, of_cluster).into_iter();
    let written = pieces.map(|(piece, term)| match term {
        Some(term) => format!("[{}]({})", piece.text, terms[term].step),
        None => piece.text,
    });
    written.collect()
}

#[test]
fn every_language_defines_the_same_terms_in_two_sentences_with_a_lesson() {
    let course = Course::built_in().unwrap();
    let outline = |code| {
        let entry = |term: &Passage| (term.step.clone(), lesson(term).map(str::to_owned));
        terms(code).iter().map(entry).collect::<BTreeMap<_, _>>()
    };
    for code in Language::codes() {
        assert_eq!(outline(code), outline(Language::DEFAULT));
        assert_eq!(outline(code).len(), terms(code).len(), "{code} has an id twice");
        for term in terms(code) {
            let (id, text) = (&term.step, definition(&term));
            assert!(text.ends_with('.') && text.matches(". ").count() == 1, "{code}: {id}");
            assert!(lesson(&term).and_then(|id| course.place(id)).is_some(), "{code}: {id}");
            let mut tags = term.lines.iter().filter_map(|line| line.tag.as_deref());
            assert!(tags.all(|tag| ["cluster", "groups"].contains(&tag)), "{code}: {id}");
            assert!(words(&term, true).chain(words(&term, false)).next().is_some(), "{code}: {id}");
        }
    }
}

#[test]
fn no_word_means_two_terms_in_one_lesson() {
    for (code, of_cluster) in Language::codes().flat_map(|code| [(code, false), (code, true)]) {
        let mut seen = BTreeSet::new();
        for word in terms(code).iter().flat_map(|term| words(term, of_cluster)) {
            assert!(seen.insert(word.to_lowercase()), "{code}: `{word}`");
        }
    }
}

#[test]
fn only_the_first_and_longest_whole_mention_is_marked() {
    assert_eq!(
        marked("en", "Partitions flag **one partition** (offset 3) in partition-seconds.", false),
        "[Partitions](partition) flag one partition ([offset](offset) 3) in [partition-seconds](partition-seconds)."
    );
    assert_eq!(
        marked("en", "`session.timeout.ms`, `offset.lag`, broker-1 and a session", false),
        "[session.timeout.ms](session), offset.lag, broker-1 and a session"
    );
}

#[test]
fn a_korean_term_takes_a_particle_but_no_prefix() {
    assert_eq!(
        marked("ko", "트랙의 랙은 Static이라 파티션·초로 셉니다.", false),
        "트랙의 [랙](lag)은 [Static](static)이라 [파티션·초](partition-seconds)로 셉니다."
    );
}

#[test]
fn a_tagged_word_counts_only_in_its_kind_of_lesson() {
    assert_eq!(marked("en", "A heartbeat", false), "A [heartbeat](heartbeat)");
    assert_eq!(marked("en", "A heartbeat", true), "A heartbeat");
}

#[test]
fn marking_changes_no_text_of_any_lesson() {
    for code in Language::codes() {
        let terms = terms(code);
        for id in Course::built_in().unwrap().lessons() {
            let text =
                Rich::parse(partiscope_story::course::file(id, &format!("{code}.md")).unwrap());
            let pieces = mark(&text, &terms, false).into_iter().map(|(piece, _)| piece.text);
            assert_eq!(pieces.collect::<String>(), text.to_string());
        }
    }
}
