//! Plays each recommended order in the simulator.

use std::rc::Rc;

use partiscope_sim::run::{Options, Run};
use partiscope_sim::scenario::{self, Scenario, Verb};
use partiscope_sim::time::Time;
use partiscope_sim::trace::{Exit, MemberEvent, What};
use partiscope_story::compare::{Assumptions, Baseline, Change, Mode, Rollout, Stage};
use partiscope_story::edit;
use partiscope_story::text::Language;

use crate::{languages, readable};

const SHAPE: &str = "version = 1
duration = '8m'
topics.orders = { partitions = 6, rate = 6 }
[groups.g]
members = 3
";
const STARTS: [&str; 10] = [
    "",
    "config.partition.assignment.strategy = ['range']",
    "config.partition.assignment.strategy = ['sticky']",
    "config.partition.assignment.strategy = ['roundrobin', 'range']",
    "config.partition.assignment.strategy = ['cooperative-sticky', 'range']",
    "config.partition.assignment.strategy = ['cooperative-sticky']",
    "member.c02.config.partition.assignment.strategy = ['range']",
    "member.c03.config.partition.assignment.strategy = ['cooperative-sticky']",
    "config.group = { protocol = 'consumer', remote.assignor = 'range' }",
    "config.partition.assignment.strategy = ['sticky']\nmember.c02.config.group.protocol = 'consumer'",
];

fn rollout(text: &str, mode: Mode) -> Rollout {
    let baseline = Baseline::read(text, None, None).unwrap();
    Rollout::to(mode, &baseline, &Assumptions::suited_to(&baseline))
}

/// Deploys the very lines that a user would copy, one roll every three minutes.
fn play(text: &str, stages: &[Stage]) -> Run {
    let (mut text, mut statics, mut at) = (text.to_owned(), Vec::new(), 10);
    for stage in stages {
        let properties = stage.properties(&Language::default());
        let settings = properties.lines().filter_map(|line| line.split_once('='));
        let settings: Vec<_> = settings.filter(|(name, _)| *name != "group.instance.id").collect();
        if stage.is_for_brokers() {
            let (name, value) = settings[0];
            text =
                edit::set(&text, &format!("cluster.config.{name}"), &edit::quote(value)).unwrap();
            continue;
        }
        text += &format!("\n[[actions]]\nat = '{at}s'\nroll = 'g'\ndown = '5s'\ngap = '15s'\n");
        text.extend(settings.iter().map(|(name, value)| format!("config.{name} = '{value}'\n")));
        statics.extend(stage.changes.iter().filter_map(|change| match change {
            Change::Static(on) => Some((Time::from_secs(at), *on)),
            _ => None,
        }));
        at += 180;
    }
    let mut scenario = Scenario::clone(&scenario::read(&text).unwrap().variants[0].scenario);
    // A roll has no way to give each member an id of its own, as a deployment does.
    for action in &mut scenario.actions {
        let change = statics.iter().rfind(|(from, _)| *from <= action.at);
        if let (Verb::Start { launch, .. }, Some((_, on))) = (&mut action.verb, change) {
            launch.instance_id = on.then(|| scenario.members[launch.member].name.as_str().into());
        }
    }
    Run::new(Rc::new(scenario), Options::default()).unwrap()
}

fn refusals(run: &Run) -> usize {
    let refused = |what: &_| matches!(what, What::Member(_, MemberEvent::Exited(exit)) if *exit != Exit::Stopped);
    run.trace.events.iter().filter(|event| refused(&event.what)).count()
}

#[test]
fn every_recommended_order_reaches_its_mode_with_nobody_refused() {
    let policies = ["bidirectional", "upgrade", "downgrade", "disabled"];
    for (start, is_static) in STARTS.into_iter().flat_map(|start| [(start, false), (start, true)]) {
        // A mixed group could not have formed with migration disabled.
        let policies = if start.contains("c02.config.group") { &policies[..3] } else { &policies };
        for (policy, mode) in
            policies.iter().flat_map(|policy| Mode::ALL.map(|mode| (policy, mode)))
        {
            let cluster = format!("[cluster.config]\ngroup.consumer.migration.policy = '{policy}'");
            let text = format!("{SHAPE}static = {is_static}\n{start}\n{cluster}\n");
            let run = play(&text, &rollout(&text, mode).stages);
            let case = format!("to {mode:?} from\n{text}");
            assert_eq!(refusals(&run), 0, "{case}");
            let launches: Vec<_> = run.scenario.launches().collect();
            assert!(launches.iter().rev().take(3).all(|launch| mode.describes(launch)), "{case}");
            let summary = &run.summary.groups[0];
            assert!(summary.assignment.iter().map(|(_, owned)| owned.len()).eq([2; 3]), "{case}");
            assert_eq!(summary.lost, 0, "{case}");
        }
    }
}

#[test]
fn no_step_is_needless() {
    let range = format!("{SHAPE}{}\n", STARTS[1]);
    let closed = format!("{SHAPE}[cluster.config]\ngroup.consumer.migration.policy = 'disabled'\n");
    for (text, mode) in [(range, Mode::Cooperative), (closed, Mode::Kip848)] {
        let stages = rollout(&text, mode).stages;
        assert_eq!(stages.len(), 2);
        assert!(refusals(&play(&text, &stages[1..])) > 0, "{mode:?} needs no first step");
    }
    assert_eq!(rollout(SHAPE, Mode::Both).stages.len(), 1);
    assert_eq!(rollout(SHAPE, Mode::Eager).stages, []);
}

#[test]
fn the_settings_are_kafkas_own_spelling_and_everything_has_words() {
    let properties = |mode| rollout(SHAPE, mode).stages[0].properties(&Language::default());
    assert_eq!(
        properties(Mode::Cooperative),
        "partition.assignment.strategy=org.apache.kafka.clients.consumer.CooperativeStickyAssignor"
    );
    assert!(properties(Mode::Static).ends_with("\ngroup.instance.id=${POD_NAME}"));
    assert!(
        properties(Mode::Kip848).starts_with("group.protocol=consumer\n# Remove, if set: session")
    );
    for language in languages() {
        for (start, mode) in
            STARTS.into_iter().flat_map(|start| Mode::ALL.map(|mode| (start, mode)))
        {
            let rollout = rollout(&format!("{SHAPE}{start}"), mode);
            let stages =
                rollout.stages.iter().map(|it| it.purpose(&language) + &it.properties(&language));
            let cautions =
                rollout.cautions(&language).iter().map(ToString::to_string).collect::<Vec<_>>();
            stages
                .chain(cautions)
                .chain(rollout.preface(&language))
                .for_each(|text| drop(readable(&text)));
        }
    }
}
