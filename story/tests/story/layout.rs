//! Every picture of every lesson, at the sizes that the page gives its panels.

use std::collections::BTreeSet;
use std::rc::Rc;

use partiscope_story::audit::Edition;
use partiscope_story::draw::{Area, Arrangement, Drawing, Form, Scene};
use partiscope_story::lesson::{Lesson, Panel};
use partiscope_story::telling::Telling;
use partiscope_story::text::Language;

use crate::support::{MISSING, assert_none, editions, languages, openings, tell};

type Size = (u16, u16);

/// The diagrams' sizes in Chromium, for a window of 390×844, an embed of 640×360, and windows of
/// 1280×720 and 1920×1080. Heights vary with the caption and the lanes, so short ones are added.
fn sizes(telling: &Telling, step: usize, panel: Panel) -> Vec<Size> {
    let side = &telling.sides[telling.cast(step)[0]];
    let timed = telling.timed_size(step, side)[0] as u16;
    let stretched = timed * 32 / 25;
    let boxes: Vec<_> = telling.panels(step).iter().filter(|panel| !panel.is_timed()).collect();
    let small = [(344, 266), (626, 229), (626, 160)];
    match (telling.arrangement(step), &boxes[..]) {
        (Arrangement::Stack, _) => {
            // Rows are of equal height, apart from the ruler that the first and the last carry.
            vec![(240, 86), (520, 80), (730, 100)]
        }
        (Arrangement::Solo, _) if panel.is_timed() => {
            vec![(336, timed), (616, stretched), (899, timed), (1121, timed)]
        }
        (Arrangement::Versus, _) if panel.is_timed() => {
            vec![(336, timed), (296, stretched), (190, stretched), (430, timed), (541, timed)]
        }
        (Arrangement::Versus, _) => {
            vec![(344, 200), (306, 234), (306, 160), (280, 230), (438, 280), (438, 250), (549, 425)]
        }
        (Arrangement::Solo, [_]) => [&small[..], &[(907, 306), (1129, 451)]].concat(),
        (Arrangement::Solo, &[&main, _]) if main == panel => {
            [&small[..], &[(609, 306), (513, 279), (773, 451)]].concat()
        }
        (Arrangement::Solo, _) => [&small[..], &[(266, 286), (266, 259), (324, 431)]].concat(),
    }
}

fn scenes<'a>(
    telling: &'a Telling,
    step: usize,
    language: &'a Language,
) -> impl Iterator<Item = Scene<'a>> {
    telling.cast(step).iter().map(move |&side| Scene {
        side: &telling.sides[side],
        at: telling.step_time(step),
        language,
        focus: &telling.lesson.steps[step].focus,
        motion: 0.0,
        hide_future: false,
    })
}

fn draw(telling: &Telling, step: usize, scene: &Scene, panel: Panel, frame: Area) -> Drawing {
    telling.draw(step, panel, scene, frame, None)
}

fn area((width, height): Size) -> Area {
    Area::sized(width.into(), height.into())
}

pub fn faults_of(drawing: &Drawing, frame: Area) -> Vec<String> {
    let (mut faults, mut keys) = (Vec::new(), BTreeSet::new());
    let mut labels: Vec<(&str, Area)> = Vec::new();
    for shape in &drawing.shapes {
        if !keys.insert(shape.key) {
            faults.push(format!("two shapes have the key {:?}", shape.key));
        }
        let numbers = match &shape.form {
            Form::Rect { area, .. } | Form::Target { area, .. } => area.right() + area.bottom(),
            Form::Circle { centre, radius } => centre.x + centre.y + radius.sqrt(),
            Form::Text { at, .. } => at.x + at.y,
            // Its lengths were checked as they were written.
            Form::Path(_) => 0.0,
        };
        if !numbers.is_finite() {
            faults.push(format!("{:?} is not a number", shape.key));
        }
        let Form::Text { at, label } = &shape.form else { continue };
        // Neighbours may touch.
        let (text, bounds) = (label.text.as_str(), label.bounds(*at).inset(0.05, 0.05));
        if label.size < 11.0 || text.contains(MISSING) {
            faults.push(format!("`{text}` at {} px cannot be read", label.size));
        }
        let spare =
            [bounds.x, bounds.y, frame.right() - bounds.right(), frame.bottom() - bounds.bottom()];
        if spare.iter().any(|&spare| spare < 0.0) {
            faults.push(format!("`{text}` leaves the frame"));
        }
        let covered = labels.iter().filter(|(_, other)| other.overlaps(bounds));
        faults.extend(covered.map(|(other, _)| format!("`{text}` overlaps `{other}`")));
        labels.push((text, bounds));
    }
    if labels.is_empty() || drawing.description.is_empty() {
        faults.push("there is no label, or no text equivalent".to_owned());
    }
    faults
}

pub fn faults_in(name: &str, telling: &Telling, languages: &[Language]) -> Vec<String> {
    let mut faults = Vec::new();
    for (step, script) in telling.lesson.steps.iter().enumerate() {
        let scenes = languages.iter().flat_map(|language| scenes(telling, step, language));
        for scene in scenes {
            for &panel in telling.panels(step) {
                for size in sizes(telling, step, panel) {
                    let drawing = draw(telling, step, &scene, panel, area(size));
                    faults.extend(faults_of(&drawing, area(size)).into_iter().map(|fault| {
                        let (side, code) = (&scene.side.name, scene.language.code);
                        format!(
                            "{panel:?} {size:?}: {fault} ({name}, {}, {side}, {code})",
                            script.id
                        )
                    }));
                }
            }
        }
    }
    faults
}

#[test]
fn a_spoilt_drawing_is_noticed() {
    let ((_, telling), language) = (openings().next().unwrap(), Language::default());
    let (scene, frame) = (scenes(&telling, 0, &language).next().unwrap(), area((609, 306)));
    let mut drawing = draw(&telling, 0, &scene, telling.panels(0)[0], frame);
    drawing.shapes.retain(|shape| shape.text().is_some());
    drawing.shapes.push(drawing.shapes[0].clone());
    for (shape, x) in drawing.shapes[1..].iter_mut().zip([-50.0, f32::NAN]) {
        if let Form::Text { at, label } = &mut shape.form {
            (at.x, label.size) = (x, 10.0);
        }
    }
    let faults = faults_of(&drawing, frame).join("\n");
    for kind in ["have the key", "overlaps", "leaves the frame", "at 10 px", "not a number"] {
        assert!(faults.contains(kind), "`{kind}` is not in:\n{faults}");
    }
}

#[test]
fn every_step_is_legible() {
    let languages = languages();
    assert_none(openings().flat_map(|(id, telling)| faults_in(id, &telling, &languages)));
}

#[test]
fn every_step_is_legible_with_the_controls_at_either_end() {
    let (languages, mut faults) = (languages(), Vec::new());
    for (id, edition) in editions() {
        let Edition { lesson, .. } = &edition;
        let highest = lesson.controls.iter().map(|control| control.stops.len() - 1).collect();
        for choices in [vec![0; lesson.controls.len()], highest] {
            let name = format!("{id} {}", edition.describe(&choices));
            faults.extend(faults_in(&name, &tell(lesson, choices), &languages));
        }
    }
    assert_none(faults);
}

#[test]
fn a_group_of_both_protocols_is_drawn_legibly() {
    let scenario = r#"version = 1
        duration = "40s"
        topics.orders.partitions = 6
        groups.billing.members = ["A", "B"]
        groups.billing.static = true
        groups.billing.member.B.config.group.protocol = "consumer"
        groups.billing.member.C.config.group.protocol = "consumer"
        actions = [{ at = "5s", start = "C" }, { at = "20s", crash = "B", for = "1s" }]"#;
    let script = r#"show = ["stage", "messages", "lanes"]
        steps = [
          { id = "joins", at = { event = "asks-to-join" } },
          { id = "told", at = { event = "new-assignment", member = "B" } },
          { id = "acknowledges", at = { event = "acknowledges", member = "B" } },
          { id = "refused", at = { event = "UNRELEASED_INSTANCE_ID" } },
        ]"#;
    let telling = tell(&Rc::new(Lesson::read(script, scenario).unwrap()), Vec::new());
    assert_none(faults_in("both protocols", &telling, &languages()));
}

#[test]
fn a_large_group_is_drawn_compactly_and_legibly() {
    let scenario = r#"version = 1
        duration = "30s"
        topics.orders.partitions = 120
        groups.billing = { members = 24, on_revoke = "100ms" }
        actions = [{ at = "5s", stop = "c03", for = "10s" }]
        variants = { one = {}, other = {} }"#;
    let script = r#"show = ["stage", "messages", "lanes"]
        steps = [
          { id = "calm", at = "1s", sides = ["one"] },
          { id = "joining", at = { event = "JoinGroup", nth = 9 }, sides = ["one"] },
          { id = "stopped", at = { event = "all-paused" } },
          { id = "last", at = "end" },
        ]"#;
    let telling = tell(&Rc::new(Lesson::read(script, scenario).unwrap()), Vec::new());
    let languages = languages();
    assert_none(faults_in("large group", &telling, &languages));

    let scene = scenes(&telling, 0, &languages[0]).next().unwrap();
    let shapes = |panel| draw(&telling, 0, &scene, panel, area((609, 306))).shapes;
    assert_eq!(shapes(Panel::Stage).iter().filter(|shape| shape.class == "tile").count(), 120);
    assert!(shapes(Panel::Lanes).len() < 120, "the lanes are one band");
}

#[test]
fn each_step_draws_another_picture_than_the_one_before() {
    let (language, mut faults) = (Language::default(), Vec::new());
    for (id, telling) in openings() {
        let steps = &telling.lesson.steps;
        // The one panel that a small frame shows.
        let picture = |step: usize| -> Vec<_> {
            let shown = telling.panels(step);
            let panel =
                shown.iter().copied().find(|&it| it == steps[step].lead).unwrap_or(shown[0]);
            let frame = area((626, 229));
            let scenes = scenes(&telling, step, &language);
            scenes.map(|scene| draw(&telling, step, &scene, panel, frame).shapes).collect()
        };
        let repeats = (1..steps.len()).filter(|&step| picture(step) == picture(step - 1));
        faults.extend(repeats.map(|step| format!("{id}: `{}` shows nothing new", steps[step].id)));
    }
    assert_none(faults);
}
