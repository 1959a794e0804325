//! The animation between each step and the next.

use partiscope_sim::time::Time;
use partiscope_story::telling::Glide;

use crate::support::openings;

const FRAMES: u32 = 180;

fn frames(glide: &Glide) -> Vec<Time> {
    let at = |frame| glide.at(glide.seconds() * (f64::from(frame) / f64::from(FRAMES))).0;
    (0..=FRAMES).map(at).collect()
}

#[test]
fn a_glide_runs_steadily_from_step_to_step_and_back_the_same_way() {
    for (id, telling) in openings() {
        for step in 1..telling.lesson.steps.len() {
            let place = format!("{id}, step {}", step + 1);
            let same_sides = telling.cast(step) == telling.cast(step - 1);
            let from = if same_sides { telling.step_time(step - 1) } else { Time::ZERO };
            let to = telling.step_time(step);
            let glide = telling.glide(from, step);
            let forward = frames(&glide);
            assert!(forward.is_sorted(), "{place}: the clock turns round");
            assert_eq!([glide.at(0.0).0, glide.at(glide.seconds()).0], [from, to], "{place}");
            assert_eq!(glide.at(60.0).0, to, "{place}: a late frame overshoots");
            let seconds = glide.seconds();
            assert!(from == to || (0.89..3.01).contains(&seconds), "{place} takes {seconds} s");
            if same_sides {
                let back = frames(&telling.glide(to, step - 1));
                assert_eq!([back[0], back[FRAMES as usize]], [to, from], "{place}");
                // An instant is rounded to the microsecond.
                let mirrored = back
                    .iter()
                    .rev()
                    .zip(&forward)
                    .all(|(one, other)| one.0.abs_diff(other.0) <= 1);
                assert!(mirrored, "{place}: the way back differs");
            }
        }
    }
}

#[test]
fn a_glide_to_where_the_clock_already_is_takes_no_time() {
    let (_, telling) = openings().next().unwrap();
    let glide = telling.glide(telling.step_time(1), 1);
    assert_eq!((glide.seconds(), glide.at(0.5).0), (0.0, telling.step_time(1)));
}
