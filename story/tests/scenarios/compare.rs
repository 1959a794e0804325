use std::rc::Rc;

use partiscope_sim::scenario;
use partiscope_sim::time::Time;
use partiscope_story::compare::{Assumptions, Baseline, Comparison, Incident, Mode, Unfit};
use partiscope_story::narrate;
use partiscope_story::text::Language;

use crate::{languages, random_scenario, readable};

const GROUP: &str = "version = 1
duration = '1m'
topics.orders = { partitions = 8, rate = 40 }
actions = [{ at = '5s', stop = 'B' }]

[groups.billing]
members = ['A', 'B', 'C', 'D']
on_assign = '100ms'
config.max.poll.interval.ms = 30000
";

fn compare(text: &str, assume: &[(&str, &str)], seeds: usize) -> Comparison {
    let baseline = Baseline::read(text, None, None).unwrap();
    let mut assumptions = Assumptions::suited_to(&baseline);
    assume.iter().for_each(|(name, value)| assumptions.set(name, value).unwrap());
    let mut comparison = Comparison::new(Rc::new(baseline), assumptions, seeds);
    while !comparison.advance(1_000).unwrap() {}
    comparison
}

fn cells() -> impl Iterator<Item = (Incident, Mode)> {
    Incident::ALL.into_iter().flat_map(|incident| Mode::ALL.map(|mode| (incident, mode)))
}

#[test]
fn the_modes_differ_as_kafka_says_they_must() {
    let comparison = compare(GROUP, &[], 1);
    let run = |incident, mode| &comparison.cell(incident, mode).runs[0];
    // Each of four members leaves and joins, unless it is static and back within its session.
    assert_eq!(run(Incident::Deploy, Mode::Eager).rebalances, 8);
    for mode in [Mode::Static, Mode::Both] {
        let deploy = run(Incident::Deploy, mode);
        // Each of 8 partitions waits 20 s, and then for two callbacks of 100 ms.
        assert!(
            deploy.rebalances == 0 && deploy.paused_ms().abs_diff(8 * 20_200) < 200,
            "{deploy:?}"
        );
        assert_eq!(run(Incident::Crash, mode).paused_partitions, 2);
    }
    for mode in Mode::ALL {
        assert!(run(Incident::Stall, mode).evictions > 0, "{mode:?} never notices the stall");
        let is_eager = matches!(mode, Mode::Eager | Mode::Static);
        let moved_only = if is_eager { 8 } else { 1 };
        assert_eq!(run(Incident::ScaleOut, mode).paused_partitions, moved_only, "{mode:?}");
    }
}

#[test]
fn new_names_or_a_long_restart_take_the_gain_from_static_members() {
    for assumed in [("new-names", "true"), ("down", "1m")] {
        let comparison = compare(GROUP, &[assumed], 1);
        for incident in [Incident::Deploy, Incident::Crash] {
            let run = &comparison.cell(incident, Mode::Both).runs[0];
            assert!(run.rebalances > 0 && run.longest_pause > Time::from_secs(42), "{assumed:?}");
        }
    }
}

#[test]
fn a_cell_opens_the_run_that_it_shows_and_more_seeds_give_a_spread() {
    let (comparison, english) = (compare(GROUP, &[], 3), Language::default());
    for (incident, mode) in cells() {
        let text =
            comparison.baseline.cell_text((incident, mode), &comparison.assumptions, &english);
        let (telling, cell) =
            (narrate::tell(&text.unwrap()).unwrap(), comparison.cell(incident, mode));
        let mut played = telling.sides[0].summary().clone();
        played.assignment.clear();
        assert!(cell.runs.len() == 3 && cell.runs[0] == played && !cell.unsettled);
    }
    let (value, spread) = comparison.cell(Incident::Crash, Mode::Eager).words("paused_ms");
    assert!(!value.is_empty() && spread.is_some_and(|spread| spread.contains('–')));
    assert_eq!(
        comparison.cell(Incident::Deploy, Mode::Static).words("rebalances"),
        ("0".into(), None)
    );
}

#[test]
fn slow_applications_get_time_to_settle_and_a_storm_is_marked() {
    let slow =
        "on_assign = '4s'\non_revoke = '3s'\nprocess = '40ms'\nconfig.session.timeout.ms = 120000";
    let comparison =
        compare(&GROUP.replace("on_assign = '100ms'", slow).replace("30000", "90000"), &[], 2);
    assert!(cells().all(|(incident, mode)| !comparison.cell(incident, mode).unsettled));
    let storm = compare(&GROUP.replace("on_assign = '100ms'", "process = '1s'"), &[], 1);
    assert!(cells().any(|(incident, mode)| storm.cell(incident, mode).unsettled));
}

#[test]
fn every_mode_meets_the_same_incident_whatever_the_group_was() {
    let (english, mut compared) = (Language::default(), 0);
    for seed in (0..60).filter(|seed| seed % 4 != 3) {
        let baseline = match Baseline::read(&random_scenario::text(seed, seed % 2 == 1), None, None)
        {
            Err(Unfit::NoRebalances | Unfit::NoMembers) => continue,
            other => other.unwrap_or_else(|unfit| panic!("seed {seed}: {unfit:?}")),
        };
        let (assumptions, incident) =
            (Assumptions::suited_to(&baseline), Incident::ALL[compared % 4]);
        let plans = Mode::ALL.map(|mode| {
            let text = baseline.cell_text((incident, mode), &assumptions, &english).unwrap();
            let file = scenario::read(&text).unwrap_or_else(|error| panic!("{error} in {text}"));
            let scenario = &file.variants[0].scenario;
            assert!(scenario.launches().all(|launch| mode.describes(launch)), "{mode:?} in {text}");
            let apps = scenario.groups[0].founders.iter().map(|launch| &launch.app);
            assert!(apps.eq(baseline.founders().iter().map(|launch| &launch.app)), "seed {seed}");
            let actions = scenario.actions.iter().map(|action| (action.at, action.verb.member()));
            (scenario.duration, actions.collect::<Vec<_>>())
        });
        assert!(plans.iter().all(|plan| *plan == plans[0] && !plan.1.is_empty()), "seed {seed}");
        languages().for_each(|it| drop(readable(&incident.describe(&baseline, &assumptions, &it))));
        compared += 1;
    }
    assert!(compared > 20, "{compared}");
}

#[test]
fn any_variant_and_group_can_be_the_baseline() {
    let text = format!(
        "{GROUP}[groups.audit]\nmembers = 2\n[variants.plain]\nexpect.groups.audit.lost = 0
        [variants.tuned]\nactions = []\n[variants.tuned.groups.audit]\nmembers = 3\nstatic = true
        member.c01.config.group.instance.id = 'first'"
    );
    let baseline = Baseline::read(&text, Some("tuned"), Some("audit")).unwrap();
    assert_eq!((baseline.founders().len(), baseline.mode()), (3, Some(Mode::Static)));
    let assumptions = Assumptions::suited_to(&baseline);
    let cell =
        baseline.cell_text((Incident::Crash, Mode::Kip848), &assumptions, &Language::default());
    let variants = scenario::read(&cell.unwrap()).unwrap().variants;
    assert!(variants.len() == 1 && variants[0].scenario.actions.len() == 2);
    assert!(variants[0].scenario.launches().all(|launch| Mode::Kip848.describes(launch)));
    let unfit = Baseline::read(&text, None, Some("audi")).unwrap_err().say(&Language::default());
    assert!(unfit.contains("no group `audi`") && unfit.contains("audit"), "{unfit}");
}

#[test]
fn what_has_no_modes_is_refused() {
    let shape = "version = 1\nduration = '1m'\ntopics.t.partitions = 1\n";
    let cases = [
        ("", Unfit::NoMembers),
        ("[groups.g]", Unfit::NoMembers),
        ("groups.g = { members = 1, type = 'share' }", Unfit::NoRebalances),
        ("groups.g = { members = 1, assign = ['t-0'] }", Unfit::NoRebalances),
    ];
    for (group, unfit) in cases {
        assert_eq!(Baseline::read(&format!("{shape}{group}"), None, None), Err(unfit));
    }
}

#[test]
fn an_assumption_reads_back_and_a_bad_one_is_named() {
    let mut assumptions = Assumptions::suited_to(&Baseline::read(GROUP, None, None).unwrap());
    let before = assumptions.clone();
    for name in Assumptions::NAMES {
        assumptions.set(name, &before.get(name).unwrap()).unwrap();
        for bad in ["", "-1", "0", "soon", "99999"] {
            assert!(assumptions.set(name, bad).unwrap_err().message.contains(name), "{name}={bad}");
        }
    }
    assert_eq!(assumptions, before);
    assert!(assumptions.set("colour", "red").unwrap_err().message.contains("`down`"));
}
