//! Every language can say everything.

use std::collections::BTreeSet;
use std::fs;

use partiscope_sim::run::{Options, Run};
use partiscope_sim::scenario;
use partiscope_sim::trace::What;
use partiscope_story::draw::{Area, Axis, Scene, Shape, lanes, sequence, stage};
use partiscope_story::explain::{cluster, gist, note, sentence, tags};
use partiscope_story::figures::{self, reading};
use partiscope_story::side::Side;
use partiscope_story::text::Language;

use crate::support::{MISSING, assert_none, languages, openings};

/// Each phrase's key, and each key with each of its placeholders. Singulars are optional.
fn outline(language: &Language) -> BTreeSet<String> {
    let mut outline = BTreeSet::new();
    // The catalogue of settings has their help in English.
    for (key, phrase) in language.phrases().filter(|(key, _)| !key.starts_with("setting.")) {
        let key = key.strip_suffix("_one").unwrap_or(key);
        let names = phrase.split('{').skip(1).filter_map(|rest| rest.split_once('}'));
        outline.extend(names.map(|(name, _)| format!("{{{name}}} in {key}")));
        outline.insert(key.to_owned());
    }
    outline
}

#[test]
fn every_language_has_the_same_phrases_and_placeholders() {
    let standard = outline(&Language::default());
    assert!(standard.contains("{n} in count.records"));
    for language in languages() {
        let own = outline(&language);
        let differences = own.symmetric_difference(&standard);
        assert_none(differences.map(|each| format!("{} differs: {each}", language.code)));
    }
}

/// The runs of every lesson and of the simulator's cases and transcripts.
fn every_side() -> Vec<(String, Side)> {
    let mut sides = Vec::new();
    for (id, telling) in openings() {
        sides.extend(telling.sides.into_iter().map(|side| (id.to_owned(), side)));
    }
    let folders = ["../sim-core/tests/cases", "../sim-core/tests/transcripts"];
    for entry in folders.into_iter().flat_map(|folder| fs::read_dir(folder).unwrap()) {
        let path = entry.unwrap().path();
        let text = fs::read_to_string(&path).unwrap();
        // A transcript's commands follow its scenario.
        for variant in scenario::read(text.split("\n>").next().unwrap()).unwrap().variants {
            let options = Options { trace_routine: true, ..Options::default() };
            let run = Run::new(variant.scenario, options).unwrap();
            sides.push((path.display().to_string(), Side::new(variant.name, run)));
        }
    }
    sides
}

fn event_words(side: &Side, language: &Language) -> Vec<String> {
    let mut words = Vec::new();
    for (id, event) in side.events().iter().enumerate() {
        words.push(sentence(side, id, language));
        words.extend(note(side, id, language));
        if let What::Message { message, .. } = &event.what {
            words.extend(gist(side, message, language));
        }
    }
    words
}

/// The labels of each diagram, just after the first event of each kind.
fn diagram_words(side: &Side, language: &Language) -> Vec<String> {
    let spans: Vec<_> = side.run.trace.lanes.values().map(Vec::as_slice).collect();
    if side.scenario.groups.is_empty() {
        return Vec::new();
    }
    let (axis, frame) = (Axis::new(&spans, side.duration(), true), Area::sized(900.0, 400.0));
    let mut seen = BTreeSet::new();
    let mut words = Vec::new();
    for event in side.events().iter().filter(|event| seen.insert(tags::tag(&event.what))) {
        let scene =
            Scene { side, at: event.at, language, focus: &[], motion: 0.0, hide_future: false };
        for drawing in [
            stage::draw(&scene, frame),
            sequence::draw(&scene, frame, None),
            lanes::draw(&scene.of_timeline(), &axis, frame, partiscope_story::draw::Place::ALONE),
        ] {
            words.extend(drawing.shapes.iter().filter_map(Shape::text).map(str::to_owned));
            words.push(drawing.description);
        }
    }
    words
}

#[test]
fn every_event_has_a_known_tag_a_sentence_and_a_labelled_picture() {
    let (languages, known) = (languages(), tags::all());
    let mut faults = Vec::new();
    for (source, side) in every_side() {
        let used = BTreeSet::from_iter(side.events().iter().map(|event| tags::tag(&event.what)));
        let unknown = used.into_iter().filter(|tag| !known.contains(tag));
        faults.extend(unknown.map(|tag| format!("{source}: `{tag}` is not in tags::all")));
        for language in &languages {
            let mut words = [event_words(&side, language), diagram_words(&side, language)].concat();
            words.extend(
                figures::all()
                    .iter()
                    .map(|name| reading(&side, name, side.duration(), language).text),
            );
            words.retain(|text| text.is_empty() || text.contains(MISSING));
            faults
                .extend(words.iter().map(|text| format!("{source}, {}: `{text}`", language.code)));
        }
    }
    assert_none(faults);
}

#[test]
fn every_tag_and_figure_has_its_phrases_whether_or_not_a_lesson_uses_it() {
    // These name moments, or several kinds of event at once.
    let wordless = [tags::ALL_PAUSED, tags::ALL_FLOWING, "removed", "record-failed"];
    let events = tags::of_groups().into_iter().filter(|tag| !wordless.contains(tag));
    let figures = figures::all()
        .into_iter()
        .flat_map(|name| ["name", "meaning"].map(|of| format!("figure.{of}.{name}")));
    let english = Language::default();
    let keys = events.map(|tag| format!("event.{tag}")).chain(figures);
    // Messages have a general sentence to fall back on, and begin with a capital.
    let is_family = |tag: &str| tag == "elected" || cluster::operations::FAMILIES.contains(&tag);
    let of_cluster =
        cluster::all().filter(|tag| !is_family(tag) && !tag.starts_with(char::is_uppercase));
    let keys = keys.chain(of_cluster.map(|tag| format!("cluster-event.{tag}")));
    assert_none(keys.filter(|key| english.get(key).is_none()));
}
