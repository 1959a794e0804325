//! What each fuzz target does with its input. A panic is a finding. `cargo xtask fuzz` runs them.

pub mod extremes;

use std::hint::black_box;

use partiscope_import::{Choices, Found, Input};
use partiscope_sim::run::{Options, Runner};
use partiscope_story::text::Language;
use partiscope_story::{edit, link};

/// How much of each variant is played.
const STEPS: u64 = 3_000;

thread_local! {
    static ENGLISH: Language = Language::default();
}

/// Reads and plays it, and checks that it can be shared.
pub fn scenario(text: &str) {
    let Ok(file) = partiscope_sim::scenario::read(text) else {
        // The page scrubs a wrong text too.
        return drop(black_box(edit::anonymise(text)));
    };
    let scrubbed = edit::scrub(text).expect("a scenario can be scrubbed").text;
    partiscope_sim::scenario::read(&scrubbed).expect("it is a scenario without its secrets");
    // It declines where new names would change the run, as under a prefixed ACL.
    if let Ok(anonymous) = edit::anonymise(text) {
        partiscope_sim::scenario::read(&anonymous).expect("it is a scenario without its names");
    }

    for variant in file.variants {
        let mut runner = Runner::new(variant.scenario, Options::default());
        if runner.advance(STEPS) == Ok(true) {
            let run = runner.finish().expect("it has ended");
            black_box(variant.expect.check(&run.summary.tree()));
        }
    }
}

/// Opens it as a link, and makes a link of it.
pub fn link(text: &str) {
    let opened = link::decode(text);
    let text = opened.as_deref().unwrap_or(text);
    if let Ok(made) = link::encode(text) {
        assert_eq!(link::decode(&made).ok(), edit::scrub(text).ok().map(|it| it.text));
    }
}

/// A form feed divides it into several inputs. Each open question is also answered once.
pub fn import(text: &str) {
    let input = |text: &str| Input { name: "application.yml".into(), text: text.into() };
    let found = Found::read(&text.split('\x0c').map(input).collect::<Vec<_>>());
    let open = found.plan(&Choices::default());
    let answers = open.questions.iter().filter_map(|question| {
        Some((question.subject.to_owned(), question.options.last()?.0.clone()))
    });
    let choices = Choices { answers: answers.collect(), ..Choices::default() };
    let answered = (!choices.answers.is_empty()).then(|| found.plan(&choices));
    ENGLISH.with(|english| {
        for plan in answered.into_iter().chain([open]) {
            plan.remarks.iter().for_each(|remark| drop(black_box(remark.say(english))));
            black_box(plan.json().is_ok());
            if let Ok(written) = plan.scenario(english) {
                partiscope_sim::scenario::read(&written).expect("the import writes a scenario");
            }
        }
    });
}
