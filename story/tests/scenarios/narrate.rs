use partiscope_sim::run::{Options, Run};
use partiscope_sim::scenario;
use partiscope_sim::time::Time;
use partiscope_story::draw::{Area, Scene, Shape};
use partiscope_story::lesson::Panel;
use partiscope_story::narrate::{self, MOST_STEPS, Narrator};
use partiscope_story::telling::Telling;
use partiscope_story::text::{Language, Style};

use crate::{languages, random_scenario, readable};

pub const CRASH: &str = "version = 1
duration = '2m'
topics.orders = { partitions = 3, rate = 30 }
groups.billing = { members = ['A', 'B', 'C'], on_assign = '1s' }
actions = [{ at = '10s', crash = 'C' }]
";

/// Each step's heading and caption.
pub fn steps(telling: &Telling, language: &Language) -> Vec<(String, String)> {
    let prose = narrate::prose(telling, language);
    let step = |step| {
        let caption = telling.caption(step, &prose, language);
        assert_eq!(caption.faults, []);
        (readable(&caption.heading.to_string()), readable(&caption.body.to_string()))
    };
    (0..telling.lesson.steps.len()).map(step).collect()
}

/// Every word in every panel of every step.
fn drawn_words(telling: &Telling) -> Vec<String> {
    let (language, mut words) = (Language::default(), Vec::new());
    for step in 0..telling.lesson.steps.len() {
        let (side, at) = (&telling.sides[0], telling.step_time(step));
        let scene =
            Scene { side, at, language: &language, focus: &[], motion: 0.0, hide_future: false };
        for panel in Panel::all() {
            let drawing = telling.draw(step, panel, &scene, Area::sized(900.0, 400.0), None);
            words.extend(drawing.shapes.iter().filter_map(Shape::text).map(str::to_owned));
            words.push(drawing.description);
        }
    }
    words
}

#[test]
fn a_crash_is_told_from_the_incident_to_the_recovery() {
    let telling = narrate::tell(CRASH).unwrap();
    let steps = steps(&telling, &Language::default());
    let headings: Vec<_> = steps.iter().map(|(heading, _)| heading.as_str()).collect();
    assert_eq!(
        headings,
        [
            "At the start",
            "C crashes",
            "C's session expires",
            "Everything stops",
            "Everything flows",
            "In the end"
        ]
    );
    assert_eq!(telling.step_time(1), Time::from_secs(10));
    assert!(steps[5].1.starts_with("3 of 3 partitions paused"), "{}", steps[5].1);
    assert_eq!(telling.panels(0), [Panel::Stage, Panel::Messages, Panel::Lanes]);
}

#[test]
fn a_large_roll_is_told_in_a_few_steps_that_own_up_to_the_rest() {
    let roll = "version = 1\nduration = '20m'\ntopics.orders.partitions = 100
        groups.billing.members = 100
        actions = [{ at = '10s', roll = 'billing', down = '5s', gap = '5s' }]";
    let telling = narrate::tell(roll).unwrap();
    let steps = steps(&telling, &Language::default());
    assert!((8..=MOST_STEPS).contains(&steps.len()), "{steps:#?}");
    assert_eq!(steps[1].0, "c001 is told to stop");
    let (heading, body) = &steps[steps.len() - 2];
    assert!(heading == "Everything flows" && body.contains("Skipped since"), "{steps:#?}");
    assert_eq!(telling.panels(0), [Panel::Stage, Panel::Lanes]);
    let routine = |event: &_| partiscope_story::explain::tags::matches(event, "Heartbeat");
    assert!(!telling.sides[0].events().iter().any(|event| routine(&event.what)));
    assert!(
        narrate::tell(CRASH).unwrap().sides[0].events().iter().any(|event| routine(&event.what))
    );
}

#[test]
fn any_scenario_has_few_steps_in_order_with_words_in_every_language() {
    for seed in 0..40 {
        let first = narrate::tell(&random_scenario::text(seed, seed % 2 == 1)).unwrap();
        for group in narrate::groups(&first) {
            let telling = narrate::about_group(&first, group).unwrap();
            let count = telling.lesson.steps.len();
            assert!((2..=MOST_STEPS).contains(&count), "seed {seed}");
            assert!((0..count).map(|step| telling.step_time(step)).is_sorted(), "seed {seed}");
            languages().for_each(|language| assert_eq!(steps(&telling, &language).len(), count));
        }
    }
}

#[test]
fn slices_give_the_same_run_and_rising_progress() {
    let text = format!("{CRASH}[variants.one]\n[variants.two]\nseed = 2");
    let (mut narrator, mut progress) = (Narrator::new(&text).unwrap(), vec![]);
    while !narrator.advance(100).unwrap() {
        progress.push(narrator.progress());
    }
    assert!(progress.len() > 4 && progress.is_sorted() && narrator.progress() == 1.0);
    let variants = scenario::read(&text).unwrap().variants;
    for (side, variant) in narrator.finish().unwrap().sides.iter().zip(variants) {
        assert_eq!(
            side.run.summary,
            Run::new(variant.scenario, Options::default()).unwrap().summary
        );
    }
}

#[test]
fn titles_and_names_of_variants_stay_text() {
    let name = "**{end.lost}** `x";
    let text =
        format!("title = '{name}'\n{CRASH}[variants.'{name}']\n[variants.calm]\nactions = []");
    let (telling, english) = (narrate::tell(&text).unwrap(), Language::default());
    let prose = narrate::prose(&telling, &english);
    assert_eq!(prose.title, name);
    let body = telling.caption(1, &prose, &english).body;
    assert_eq!(body.to_string(), format!("{name}: C dies without a word."));
    assert!(body.0.iter().all(|piece| piece.style != Style::Code));
}

#[test]
fn each_group_is_told_and_drawn_without_the_others() {
    let text = "version = 1\nduration = '1m'\ntopics.orders = { partitions = 2, rate = 10 }
        groups.first.members = ['Ann', 'Abe']\ngroups.second.members = ['Yul', 'Zoe']
        actions = [{ at = '5s', stop = 'Abe', for = '9s' }, { at = '5s', crash = 'Zoe' }]";
    let telling = narrate::tell(text).unwrap();
    assert_eq!(narrate::groups(&telling), ["first", "second"]);
    let cases =
        [("first", "Abe", ["Yul", "Zoe", "second"]), ("second", "Zoe", ["Ann", "Abe", "first"])];
    for (group, own, others) in cases {
        let telling = narrate::about_group(&telling, group).unwrap();
        let told = steps(&telling, &Language::default());
        assert!(told[1].0.starts_with(own), "{told:?}");
        let drawn = drawn_words(&telling);
        assert!(drawn.iter().any(|word| word.contains(own)));
        for word in drawn.iter().chain(told.iter().map(|(heading, _)| heading)) {
            assert!(others.iter().all(|other| !word.contains(other)), "{group}: {word}");
        }
    }
}

#[test]
fn a_group_without_members_is_told_and_drawn() {
    let text = "version = 1\nduration = '1m'\ntopics.orders.partitions = 2\n[groups.billing]";
    let telling = narrate::tell(text).unwrap();
    assert_eq!(steps(&telling, &Language::default())[0].1, "The group billing has no members yet.");
    assert!(!drawn_words(&telling).is_empty());
}

#[test]
fn a_scenario_without_a_group_is_refused_with_the_reason() {
    let error = narrate::tell("version = 1\nduration = '1m'\ntopics.t.partitions = 1").unwrap_err();
    assert!(error.message.contains("without a group"), "{error}");
}
