//! Whatever the sandbox offers to break can be broken, and only the future changes.

use partiscope_sim::time::Time;
use partiscope_story::draw::{Area, Point, Scene, stage};
use partiscope_story::edit::{VERBS, Written};
use partiscope_story::incident::{incidents, next_name, target_at, targets};
use partiscope_story::lesson::Panel;
use partiscope_story::narrate::tell;
use partiscope_story::side::Side;
use partiscope_story::text::Language;

const TWO_GROUPS: &str = r#"version = 1
duration = "40s"
topics."주문" = { partitions = 3, rate = 10 }
groups.billing.members = ["A", "B"]
groups.audit.members = ["A"]
actions = [{ at = "2s", crash = "B" }, { at = "3s", grow = "주문", partitions = 5 }]
"#;

#[test]
fn every_incident_on_offer_changes_the_future_and_not_the_past() {
    let (before, at) = (tell(TWO_GROUPS).unwrap(), Time::from_millis(10_250));
    let (side, just_before) = (&before.sides[0], Time(at.0 - 1));
    let mut offered = Vec::new();
    for target in targets(side) {
        for incident in incidents(side, &target, at) {
            let text = incident.add_to(TWO_GROUPS, at, Some(Time::from_secs(20))).unwrap();
            let after = tell(&text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
            let after = &after.sides[0];
            let figures = |side: &Side| side.snapshot(just_before).summary.clone();
            assert_eq!(figures(after), figures(side), "{text}");
            assert_ne!(after.run.summary, side.run.summary, "{text}");
            assert_eq!(Written::new(&text).unwrap().actions().last().unwrap().at, at);
            offered.push(incident.id);
        }
    }
    let all = "stop crash stall freeze isolate start add roll grow double burst";
    assert_eq!(offered.join(" "), all);
    let language = Language::default();
    let keys = offered.iter().flat_map(|id| [format!("name.{id}"), format!("help.{id}")]);
    for key in keys.chain(VERBS.map(|verb| format!("done.{verb}"))) {
        assert!(language.get(&format!("incident.{key}")).is_some(), "{key}");
    }
}

#[test]
fn a_cluster_offers_its_nodes() {
    let text = "version = 1\nduration = '20s'\ncluster = { brokers = 3, controllers = 1 }\n\
                topics.t = { partitions = 3, replicas = 2 }\ngroups.g.members = 1\n\
                producers.shop = { topic = 't', rate = 5 }\n\
                actions = [{ at = '1s', crash = 'broker-3' }]";
    let (before, at) = (tell(text).unwrap(), Time::from_secs(5));
    let side = &before.sides[0];
    let mut offered = Vec::new();
    for target in targets(side).iter().skip_while(|target| target.name != "broker-2") {
        let incidents = incidents(side, target, at);
        for incident in &incidents {
            let after = tell(&incident.add_to(text, at, None).unwrap()).unwrap();
            assert_eq!(after.sides[0].scenario.actions[1].at, at);
        }
        offered.push(format!("{} {}", target.name, incidents[0].id));
    }
    let all =
        ["broker-2 stop", "broker-3 start", "controller-1 stop", "shop stop", "brokers add-broker"];
    assert_eq!(offered, all);
}

#[test]
fn every_target_can_be_pointed_at_in_each_arrangement_of_the_stage() {
    let (telling, language) = (tell(TWO_GROUPS).unwrap(), Language::default());
    let (side, at) = (&telling.sides[0], Time::from_secs(5));
    let scene =
        Scene { side, at, language: &language, focus: &[], motion: 0.0, hide_future: false };
    for (width, height) in [(760, 380), (560, 220), (200, 120)] {
        let drawing = stage::draw(&scene, Area::sized(width as f32, height as f32));
        let points = (0..width)
            .step_by(20)
            .flat_map(|x| (0..height).step_by(20).map(move |y| Point { x: x as f32, y: y as f32 }));
        let found: Vec<_> =
            points.filter_map(|at| Some(target_at(side, Panel::Stage, &drawing, at)?.0)).collect();
        assert!(targets(side).iter().all(|target| found.contains(target)), "at {width}");
    }
}

#[test]
fn a_newcomer_is_named_like_the_others() {
    let cases = [
        ("", "A"),
        ("A B C", "D"),
        ("c01 c09", "c10"),
        ("pod-0 pod-1", "pod-2"),
        ("Z", "c02"),
        ("A A-2", "c03"),
        ("결제", "c02"),
    ];
    for (names, next) in cases {
        assert_eq!(
            next_name(&names.split_whitespace().map(String::from).collect::<Vec<_>>()),
            next
        );
    }
}
