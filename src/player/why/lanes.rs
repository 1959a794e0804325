//! Picks a pause in the lanes. The scrubber lies over them, so a click picks and a drag does not.

use leptos::ev::PointerEvent;
use leptos::prelude::*;
use partiscope_story::draw::{Area, Drawing, Point, pick};

use super::Inquiry;
use crate::browser::target_within;
use crate::diagram::frame_of;
use crate::player::Playback;

/// A press that travels further than this many pixels is a drag.
const STEADY: i32 = 5;

pub fn pickable(playback: Playback, side: usize, scrubber: AnyView) -> AnyView {
    let pressed_at = StoredValue::new(None);
    let press = move |event: PointerEvent| {
        pressed_at.set_value((event.button() == 0).then(|| event.client_x()))
    };
    let wander = move |event: PointerEvent| {
        pressed_at.set_value(
            pressed_at.get_value().filter(|from: &i32| (from - event.client_x()).abs() <= STEADY),
        );
    };
    // A tap on a slider brings no click.
    let release = move |event: PointerEvent| {
        if pressed_at.try_update_value(Option::take).flatten().is_some() {
            untrack(|| pick_at(playback, side, &event));
        }
    };
    view! { <div class="pickable" on:pointerdown=press on:pointermove=wander on:pointerup=release>{scrubber}</div> }.into_any()
}

fn pick_at(playback: Playback, side: usize, event: &PointerEvent) -> Option<()> {
    let picture = target_within(event, ".scrubbable")?;
    let (frame, shown) = (frame_of(&picture), picture.get_bounding_client_rect());
    let scale = f64::from(frame.width) / shown.width();
    let at = Point {
        x: ((f64::from(event.client_x()) - shown.x()) * scale) as f32,
        y: ((f64::from(event.client_y()) - shown.y()) * scale) as f32,
    };
    let (telling, step) = (playback.telling.get(), playback.step.get());
    let subject = playback.with_scene(side, |scene| {
        let place = telling.place(step, scene.side);
        pick::pause_at(&scene.of_timeline(), telling.axis(step), frame, place, at)
    })?;
    playback.inquiry.set(Some(Inquiry { side, subject: Some(subject), takes_focus: false }));
    Some(())
}

/// Outlines what is being asked about, if it is on this side.
pub fn mark(playback: Playback, side: usize, frame: Area, drawing: &mut Drawing) {
    let Some(subject) =
        playback.inquiry.get().filter(|it| it.side == side).and_then(|it| it.subject)
    else {
        return;
    };
    let (telling, step) = (playback.telling.get(), playback.step.get());
    drawing.shapes.extend(playback.with_scene(side, |scene| {
        let place = telling.place(step, scene.side);
        pick::outline(&scene.of_timeline(), telling.axis(step), frame, place, &subject)
    }));
}
