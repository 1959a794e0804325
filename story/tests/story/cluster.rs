//! A cluster's stage, health lanes and messages, in lessons and in scenarios that tell themselves.

use std::fs;
use std::rc::Rc;

use partiscope_sim::time::Time;
use partiscope_story::draw::{Area, Drawing, Point, Scene, Shape};
use partiscope_story::explain::envelope;
use partiscope_story::incident::target_at;
use partiscope_story::lesson::{ClusterPanel, Lesson, Panel};
use partiscope_story::narrate;
use partiscope_story::telling::Telling;
use partiscope_story::text::Language;

use crate::layout::faults_in;
use crate::support::{MISSING, assert_none, languages};

const BROKERS: Panel = Panel::Cluster(ClusterPanel::Brokers);
const HEALTH: Panel = Panel::Cluster(ClusterPanel::Health);

const ISOLATED_LEADER: &str = "version = 1
    duration = '40s'
    cluster.brokers = 3
    topics.orders = { partitions = 1, replicas = 3 }
    producers.shop = { topic = 'orders', rate = 0.5, config.acks = '1' }
    actions = [{ at = '10s', isolate = 'broker-1', from = 'cluster', for = '20s' }]";

fn cluster_of(brokers: usize, partitions: usize) -> Telling {
    let scenario = format!(
        "version = 1
        duration = '40s'
        cluster = {{ brokers = {brokers}, racks = ['eu-west-1a', 'eu-west-1b', 'eu-west-1c'] }}
        topics.orders = {{ partitions = {partitions}, replicas = 3 }}
        producers.checkout-service = {{ topic = 'orders', rate = 1 }}
        producers.shop = {{ topic = 'orders', rate = 1 }}
        groups.billing.members = 2
        actions = [{{ at = '5s', crash = 'broker-2', for = '20s' }}]"
    );
    narrate::tell(&scenario).unwrap()
}

fn draw(telling: &Telling, panel: Panel, at: Time) -> Drawing {
    let (side, language) = (&telling.sides[0], &Language::default());
    let scene = Scene { side, at, language, focus: &[], motion: 0.0, hide_future: false };
    telling.draw(0, panel, &scene, Area::sized(900.0, 320.0), None)
}

fn count(drawing: &Drawing, class: &str) -> usize {
    drawing.shapes.iter().filter(|shape| shape.class == class).count()
}

fn faults(name: &str, telling: &Telling) -> Vec<String> {
    let languages = languages();
    let mut faults = faults_in(name, telling, &languages);
    for language in &languages {
        let prose = narrate::prose(telling, language);
        for step in 0..telling.lesson.steps.len() {
            let caption = telling.caption(step, &prose, language);
            let words = [caption.heading.to_string(), caption.body.to_string()];
            let broken = words.into_iter().filter(|it| it.is_empty() || it.contains(MISSING));
            faults.extend(broken.map(|words| format!("{name}, step {step}: `{words}`")));
        }
    }
    faults
}

#[test]
fn a_scenario_with_a_cluster_tells_itself_on_the_clusters_panels() {
    let telling = narrate::tell(ISOLATED_LEADER).unwrap();
    assert_eq!(telling.panels(0), [BROKERS, Panel::Messages, HEALTH]);
    assert_eq!(telling.lesson.figures[0], "producer.acknowledged_lost");
    let prose = narrate::prose(&telling, &Language::default());
    let headings: Vec<_> = prose.passages.iter().map(|it| it.heading.as_str()).collect();
    assert_eq!(headings[..3], ["At the start", "broker-1 cut off", "broker-1 fenced"]);
}

#[test]
fn a_group_keeps_its_own_stage_while_only_its_members_fail() {
    let scenario = "version = 1
        duration = '1m'
        cluster.brokers = 3
        topics.orders.partitions = 2
        groups.billing.members = ['A', 'B']
        actions = [{ at = '5s', stop = 'A' }]";
    assert_eq!(narrate::tell(scenario).unwrap().panels(0)[0], Panel::Stage);
}

#[test]
fn every_case_of_a_cluster_is_told_legibly() {
    let paths = fs::read_dir("../sim-core/tests/cases").unwrap().map(|it| it.unwrap().path());
    let names: Vec<_> = paths.map(|path| path.display().to_string()).collect();
    let cases: Vec<_> = names.iter().filter(|name| name.contains("/cluster-")).collect();
    assert!(cases.len() >= 10);
    let told = |name| narrate::tell(&fs::read_to_string(name).unwrap()).unwrap();
    assert_none(cases.into_iter().flat_map(|name| faults(name, &told(name))));
}

#[test]
fn clusters_of_any_size_are_drawn_legibly() {
    let sizes = [(3, 3), (5, 12), (9, 40), (60, 120)];
    assert_none(sizes.into_iter().flat_map(|(brokers, partitions)| {
        faults(&format!("{brokers} by {partitions}"), &cluster_of(brokers, partitions))
    }));
}

#[test]
fn a_large_cluster_is_a_grid_and_one_band() {
    let (telling, at) = (cluster_of(30, 600), Time::from_secs(20));
    let stage = draw(&telling, BROKERS, at);
    assert!(stage.shapes.len() < 400, "{} shapes", stage.shapes.len());
    assert_eq!(count(&stage, "tile vacant"), 1, "one broker is down");
    assert!(draw(&telling, HEALTH, at).shapes.len() < 120);
}

#[test]
fn the_records_drawn_as_diverged_are_those_that_are_later_cut_off() {
    let telling = narrate::tell(ISOLATED_LEADER).unwrap();
    let truncated = telling.sides[0].run.summary.cluster.get().unwrap().partitions[0].truncated;
    let diverged = |secs| count(&draw(&telling, BROKERS, Time::from_secs(secs)), "diverged") as u64;
    assert!(truncated >= 9);
    // Before the election they are only uncommitted.
    assert_eq!([15, 35].map(diverged), [0, 0]);
    let last_moment = draw(&telling, BROKERS, Time::from_secs(30));
    assert_eq!(count(&last_moment, "diverged") as u64, truncated);
}

#[test]
fn the_health_lanes_add_up_to_the_measured_outage() {
    let telling = cluster_of(3, 3);
    let side = &telling.sides[0];
    let spans = side.chronicle.get().unwrap().all_spans();
    let outages = spans.filter(|(_, health)| !health.condition.is_served());
    let drawn: u64 = outages.map(|(time, _)| (time.end - time.start).0).sum();
    let partitions = &side.run.summary.cluster.get().unwrap().partitions;
    let measured: u64 = partitions.iter().flat_map(|it| &it.spent[3..]).map(|time| time.0).sum();
    assert!(drawn > 7_000_000);
    assert_eq!(drawn, measured);
}

#[test]
fn routine_traffic_folds_and_a_message_lists_its_fields() {
    let telling = narrate::tell(ISOLATED_LEADER).unwrap();
    let (side, drawing) = (&telling.sides[0], draw(&telling, Panel::Messages, Time::from_secs(10)));
    let mut words = drawing.shapes.iter().filter_map(Shape::text);
    assert!(words.any(|text| text.starts_with("Produce ×5 · Fetch ×")));
    let (first, _) = side.events().iter().find_map(|event| envelope::of(&event.what)).unwrap();
    let fields = envelope::fields(&side.scenario, first);
    assert_eq!(fields[..2], [("acks", "1".to_owned()), ("partition", "orders-0".to_owned())]);
}

#[test]
fn a_glide_slows_down_for_a_clusters_messages() {
    let telling = narrate::tell(ISOLATED_LEADER).unwrap();
    let (from, to) = (telling.step_time(2) - Time::from_secs(1), 3);
    let glide = telling.glide(from, to);
    let speeds = (0..100).map(|frame| glide.at(glide.seconds() * f64::from(frame) / 100.0).1);
    assert!(speeds.filter(|&speed| speed < 0.05).count() > 20);
}

#[test]
fn a_broker_can_be_pointed_at() {
    let telling = narrate::tell(ISOLATED_LEADER).unwrap();
    let stage = draw(&telling, BROKERS, Time::from_secs(5));
    let name =
        |y| target_at(&telling.sides[0], BROKERS, &stage, Point { x: 700.0, y }).unwrap().0.name;
    assert_eq!([70.0, 170.0, 270.0].map(name), ["broker-1", "broker-2", "broker-3"]);
}

#[test]
fn a_groups_panel_is_refused_without_a_group() {
    let script = "show = ['stage']\nsteps = [{ id = 'one', at = '1s' }]";
    let lesson = Rc::new(Lesson::read(script, ISOLATED_LEADER).unwrap());
    let error = Telling::new(lesson, Vec::new()).unwrap_err().to_string();
    assert!(error.contains("`stage` shows a group, and the scenario has none"), "{error}");
}
