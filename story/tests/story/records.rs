//! The pictures of segments, batches and request times, and the records that readers type.

use std::rc::Rc;

use partiscope_sim::time::Time;
use partiscope_story::audit::Edition;
use partiscope_story::draw::{Area, Drawing, Form, Scene, Shape, Tone};
use partiscope_story::lesson::{Lesson, Mistake};
use partiscope_story::telling::{Facts, Telling, Value};
use partiscope_story::text::Language;

use crate::layout::{faults_in, faults_of};
use crate::support::{assert_none, languages, tell};

const LESSONS: [&str; 7] = [
    "compaction",
    "retention",
    "add-partitions",
    "producer-batching",
    "idempotence",
    "transactions",
    "slow-producer",
];

fn opening(id: &str) -> Telling {
    let lesson = Edition::built_in(id).unwrap().lesson;
    tell(&lesson, lesson.starting_choices())
}

fn typed(text: &str) -> Result<Telling, Mistake> {
    let lesson = Edition::built_in("compaction").unwrap().lesson.with_typed("records", text)?;
    let mut choices = lesson.starting_choices();
    lesson.choose(&mut choices, "records", text).unwrap();
    Ok(tell(&lesson, choices))
}

/// The lead panel of one of a step's sides.
fn draw(telling: &Telling, step: usize, side: usize, at: Time, frame: Area) -> Drawing {
    let (side, language) = (&telling.sides[telling.cast(step)[side]], &Language::default());
    let scene = Scene { side, at, language, focus: &[], motion: 0.0, hide_future: false };
    telling.draw(step, telling.lesson.steps[step].lead, &scene, frame, None)
}

fn picture(telling: &Telling, step: &str, side: usize) -> Drawing {
    let step = telling.lesson.step(step).unwrap();
    draw(telling, step, side, telling.step_time(step), Area::sized(907.0, 450.0))
}

fn count(drawing: &Drawing, class: &str) -> usize {
    drawing.shapes.iter().filter(|shape| shape.class == class).count()
}

fn says(drawing: &Drawing, text: &str) -> usize {
    drawing.shapes.iter().filter_map(Shape::text).filter(|said| *said == text).count()
}

#[test]
fn compaction_draws_a_gap_for_each_record_that_an_arrow_left() {
    let telling = opening("compaction");
    let [active, dirty, cleaned] =
        ["a-week", "rolls", "compacts"].map(|it| picture(&telling, it, 0));
    assert_eq!([&active, &dirty, &cleaned].map(|it| count(it, "link")), [0, 3, 0]);
    assert_eq!([&active, &dirty, &cleaned].map(|it| count(it, "record-gap")), [0, 0, 3]);
    assert!(cleaned.description.contains("Offset 4: K2=null, stays 24\u{a0}h."));
    assert!(cleaned.description.ends_with("K1 = e, K3 = d and K4 = f."));

    let tones = |key| -> Vec<Tone> {
        active.shapes.iter().filter(|it| it.text() == Some(key)).map(|it| it.tone).collect()
    };
    assert_eq!((tones("K1"), tones("K3")), (vec![Tone::Member(0); 3], vec![Tone::Member(2)]));
}

#[test]
fn the_log_marks_the_records_that_the_summary_counts_as_repeated_or_late() {
    let telling = opening("idempotence");
    for side in [0, 1] {
        let drawing = picture(&telling, "restarts", side);
        let producer = &telling.sides[side].run.summary.cluster.get().unwrap().producers[0];
        let marked = ["duplicate", "out of order"].map(|note| says(&drawing, note) as u64);
        assert_eq!(marked, [producer.duplicated, producer.reordered]);
    }
}

#[test]
fn request_times_share_one_scale_and_light_one_path() {
    let telling = opening("slow-producer");
    let [healthy, slow] = [0, 1].map(|side| picture(&telling, "local", side));
    let linger = |drawing: &Drawing| {
        let bar = drawing.shapes.iter().find(|shape| shape.key == ("bar", 0, "solid", 0)).unwrap();
        let Form::Rect { area, .. } = bar.form else { panic!("{bar:?}") };
        area.width
    };
    assert_eq!(linger(&healthy), linger(&slow));
    assert_eq!([&healthy, &slow].map(|it| count(it, "branch-lit")), [0, 2]);
}

#[test]
fn the_way_between_steps_is_legible_too() {
    let mut faults = Vec::new();
    for id in LESSONS {
        let telling = opening(id);
        for step in 1..telling.lesson.steps.len() {
            let glide = telling.glide(telling.step_time(step - 1), step);
            let instants = (1..6).map(|nth| glide.at(glide.seconds() * f64::from(nth) / 6.0).0);
            for (at, (width, height)) in instants.flat_map(|at| {
                [(280.0, 160.0), (344.0, 266.0), (907.0, 450.0)].map(|size| (at, size))
            }) {
                let frame = Area::sized(width, height);
                let found = faults_of(&draw(&telling, step, 0, at, frame), frame);
                faults.extend(found.into_iter().map(|it| format!("{id} {at:?} {width}: {it}")));
            }
        }
    }
    assert_none(faults);
}

#[test]
fn long_logs_and_many_partitions_are_drawn_legibly_and_briefly() {
    let scenario = r#"version = 1
        duration = "20s"
        cluster.brokers = 3
        topics.orders = { partitions = 1, config.segment.ms = 200 }
        producers.shop = { topic = "orders", rate = 100, keys = 500 }
        groups.billing.members = 2
        actions = [{ at = "5s", freeze = "broker-1", for = "10s" }]
        variants.compacted.topics.orders.config.cleanup.policy = "compact"
        variants.wide.topics.orders.partitions = 40
        variants.keyless.producers.shop = { keys = 0, config.batch.size = 200 }"#;
    for panel in ["segments", "accumulator", "requests"] {
        let script = format!(
            r#"show = ["{panel}"]
            steps = [
              {{ id = "empty", at = "0s" }},
              {{ id = "frozen", at = "14s" }},
              {{ id = "compacted", at = "end", sides = ["compacted"] }},
              {{ id = "wide", at = "14s", sides = ["wide"] }},
              {{ id = "keyless", at = "14s", sides = ["keyless"] }},
            ]"#
        );
        let telling = tell(&Rc::new(Lesson::read(&script, scenario).unwrap()), Vec::new());
        assert_none(faults_in(panel, &telling, &languages()));
        for step in ["compacted", "wide", "keyless"] {
            assert!(picture(&telling, step, 0).shapes.len() < 2_000, "{panel} at {step}");
        }
    }
}

#[test]
fn typed_records_reach_the_log_as_they_were_typed() {
    let text = " 주문=\"a'\\b ,{at}=**x** y=1=2 주문=`z`";
    let telling = typed(text).unwrap();
    let table = ["y=1=2", "{at}=**x**", "주문=`z`"].map(str::to_owned).to_vec();
    assert_eq!(Facts { telling: &telling, step: 0 }.get("now.P0.table"), Ok(Value::Names(table)));
    assert!(picture(&telling, "written", 0).description.contains("주문=\"a'\\b."));

    let (language, prose) = &Edition::built_in("compaction").unwrap().translations[0];
    let caption = telling.caption(telling.lesson.step("replay").unwrap(), prose, language);
    assert!(caption.body.to_string().contains("{at}=**x** and 주문=`z`"), "{}", caption.body);
}

#[test]
fn bad_text_is_refused_with_its_reason() {
    let said = |text: &str| typed(text).unwrap_err().say(&Language::default());
    assert!(said(" , ").starts_with("Type at least one record"));
    assert!(said(&"K=v ".repeat(11)).contains("11 records, and the most is 10"));
    for word in ["K1", "=a", "K1=", "K1=\u{7}"] {
        assert!(said(&format!("K0=a {word}")).starts_with(&format!("“{word}” is not a record")));
    }
    let long = said(&format!("K1={}", "x".repeat(100_000)));
    assert!(long.contains("too long") && long.len() < 120, "{long}");
}

/// Short patterns of two keys and their tombstones. The lesson itself writes `K4`.
#[test]
fn the_captions_hold_for_whatever_is_typed() {
    let edition = Edition::built_in("compaction").unwrap();
    let words = ["K1=a", "K1=null", "K4=b", "K4=null", ""];
    let texts = words[..4].iter().flat_map(|first| {
        words
            .iter()
            .flat_map(move |second| ["K1=c", ""].map(|last| format!("{first} {second} {last}")))
    });
    for text in texts {
        let telling = typed(&text).unwrap();
        for (language, prose) in &edition.translations {
            for step in telling.lesson.all_steps() {
                let caption = telling.caption(step, prose, language);
                assert!(telling.instants[step].is_some() && caption.faults.is_empty(), "{text}");
            }
        }
        // What the untagged sentences say.
        let fact = |path| Facts { telling: &telling, step: 0 }.get(path).unwrap();
        assert_eq!(fact("a-week.P0.records"), fact("written.P0.log_end"), "{text}");
        assert_eq!(fact("replay.P0.table"), fact("rolls.P0.table"), "{text}");
        assert_eq!(fact("replay.processed"), fact("replay.P0.records"), "{text}");
        assert_eq!(fact("horizon.log.tombstones"), fact("compacts.log.tombstones"), "{text}");
    }
}
