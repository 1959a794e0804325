//! Breaking something in the middle of a lesson.

use partiscope_sim::time::Time;
use partiscope_story::audit::Edition;
use partiscope_story::course;
use partiscope_story::incident::{self, Incident};
use partiscope_story::playlist::detour;
use partiscope_story::side::Side;
use partiscope_story::telling::Telling;

fn opening(id: &str) -> Telling {
    let lesson = Edition::built_in(id).unwrap().lesson;
    Telling::new(lesson.clone(), lesson.starting_choices()).unwrap()
}

/// Of the first member that it can befall.
fn offered(script: &Telling, step: usize, id: &str, at: Time) -> Option<Incident> {
    let side = &script.sides[script.cast(step)[0]];
    let all = incident::targets(side).into_iter().flat_map(|it| incident::incidents(side, &it, at));
    all.into_iter().find(|incident| incident.id == id)
}

#[test]
fn in_every_lesson_it_starts_from_the_sides_and_the_state_on_screen() {
    for id in course::folders() {
        let script = opening(id);
        let step = script.lesson.steps.len() / 2;
        let at = Time::from_millis(script.step_time(step).0.div_ceil(1_000));
        let Some(crash) = offered(&script, step, "crash", at) else { continue };
        let live =
            detour(&script, step, &crash, at, None).unwrap_or_else(|it| panic!("{id}: {it}"));
        assert_eq!(live.telling.sides.len(), script.cast(step).len(), "{id}");
        for before in script.cast(step).iter().map(|&side| &script.sides[side]) {
            let after = live.telling.sides.iter().find(|side| side.name == before.name).unwrap();
            let past = |side: &Side| -> Vec<_> {
                let changes = side.census.iter().filter(|census| census.from < at);
                changes.map(|census| (census.from, census.paused)).collect()
            };
            assert_eq!(past(after), past(before), "{id}, {}", before.name);
        }
    }
}

#[test]
fn it_drops_the_rest_of_the_script_and_lasts_until_the_fault_is_noticed() {
    // The lesson runs for 14 s, in which C is to stop.
    let (script, at) = (opening("eager-vs-cooperative"), Time::from_secs(1));
    for fault in ["crash", "stall"] {
        let live = detour(&script, 0, &offered(&script, 0, fault, at).unwrap(), at, None).unwrap();
        assert_eq!(live.telling.step_time(live.step), at);
        for side in &live.telling.sides {
            assert_eq!((side.summary().evictions, side.summary().rebalances), (1, 1), "{fault}");
        }
    }
}
