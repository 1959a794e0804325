//! The scenario's actions on the time axis, where they can be dragged.

use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::prelude::*;
use partiscope_sim::sort;
use partiscope_sim::time::Time;
use partiscope_story::text::precise_clock;

use super::Sandbox;
use super::actions::Handle;
use crate::browser::target_within;
use crate::player::Playback;
use crate::reactive::text;

/// A shorter move is a click.
const DRAG_PX: i32 = 4;
/// Actions closer than this share of the axis stand in different rows.
const ELBOW_ROOM: f32 = 0.24;
const MOST_ROWS: usize = 3;

#[derive(Clone, Copy)]
struct Drag {
    from_px: i32,
    axis_px: f32,
    to: Option<Time>,
}

pub fn track(sandbox: Sandbox, playback: Playback) -> AnyView {
    let telling = playback.telling.get_untracked();
    let [_, left, right] = telling.timed_size(0, &telling.sides[0]).map(|length| length as u32);
    let rows = Memo::new(move |_| {
        rows(sandbox.good.get().actions.iter().map(|action| share(playback, action.at)).collect())
    });
    let style = text(move || {
        let count = rows.with(|rows| rows.iter().max().map_or(1, |last| last + 1));
        let now = percent(share(playback, playback.clock.get().at));
        format!("--left:{left};--right:{right};--rows:{count};--now:{now}")
    });
    view! {
        <div class="action-track" style=style role="group" aria-label=playback.words.say("sandbox.actions")>
            {Handle::each(sandbox, move |action| pin(action, playback, rows))}
            <p class="hint">{playback.words.say("sandbox.no-actions")}</p>
            <span id="pin-keys" hidden>{playback.words.say("sandbox.pin-keys")}</span>
        </div>
    }
    .into_any()
}

fn share(playback: Playback, at: Time) -> f32 {
    playback.telling.get_untracked().axis(0).share(at)
}

fn percent(share: f32) -> String {
    let tenths = (share * 1_000.0).round() as u32;
    format!("{}.{}%", tenths / 10, tenths % 10)
}

/// Each action's row: the one whose last action lies furthest back, once all are in use.
fn rows(shares: Vec<f32>) -> Vec<usize> {
    let (mut rows, mut ends) = (vec![0; shares.len()], [f32::MIN; MOST_ROWS]);
    for action in sort::places(shares.len(), &|one, other| shares[one].total_cmp(&shares[other])) {
        let free = ends.iter().position(|end| end + ELBOW_ROOM <= shares[action]);
        let oldest = (0..MOST_ROWS).min_by(|&one, &other| ends[one].total_cmp(&ends[other]));
        rows[action] = free.or(oldest).unwrap_or(0);
        ends[rows[action]] = shares[action];
    }
    rows
}

/// What a drag or a key moves an action by, at the least.
fn notch(end: Time) -> Time {
    match end.millis() / 1_000 {
        ..30 => Time::from_millis(100),
        30..7_200 => Time::from_secs(1),
        _ => Time::from_secs(60),
    }
}

fn pin(action: Handle, playback: Playback, rows: Memo<Vec<usize>>) -> AnyView {
    let end = playback.telling.get_untracked().axis(0).end;
    let (notch, drag) = (notch(end), RwSignal::new(None::<Drag>));
    let dragged_to = move || drag.get().and_then(|drag| drag.to);
    let at = move || dragged_to().unwrap_or_else(|| action.at());
    let grab = move |event: PointerEvent| {
        let Some(track) = target_within(&event, ".action-track") else { return };
        target_within(&event, "[role=slider]").map(|it| it.set_pointer_capture(event.pointer_id()));
        drag.set(Some(Drag {
            from_px: event.client_x(),
            axis_px: track.client_width() as f32,
            to: None,
        }));
    };
    let pull = move |event: PointerEvent| {
        let Some(held) = drag.get_untracked() else { return };
        let moved = event.client_x() - held.from_px;
        if held.to.is_some() || moved.abs() >= DRAG_PX {
            let share = share(playback, untrack(|| action.at())) + moved as f32 / held.axis_px;
            let exact = playback.telling.get_untracked().axis(0).time(share);
            let to = (notch * ((exact.0 + notch.0 / 2) / notch.0)).min(end);
            drag.set(Some(Drag { to: Some(to), ..held }));
        }
    };
    let release = move |_| match drag.try_update(Option::take).flatten() {
        Some(Drag { to: Some(to), .. }) => action.move_to(to),
        Some(_) => playback.scrub(untrack(|| action.at())),
        None => {}
    };
    let place = text(move || {
        let row = rows.with(|rows| rows.get(action.place).copied().unwrap_or(0));
        format!("--at:{};--row:{row}", percent(share(playback, at())))
    });
    view! {
        <div class="pin" style=place>
            <span
                id=format!("action-{}", action.place)
                role="slider"
                tabindex="0"
                aria-label=text(move || action.label())
                aria-describedby="pin-keys"
                aria-valuemax=end.millis().to_string()
                aria-valuenow=text(move || at().millis().to_string())
                aria-valuetext=text(move || precise_clock(at()))
                on:pointerdown=grab
                on:pointermove=pull
                on:pointerup=release
                on:pointercancel=move |_| drag.set(None)
                on:keydown=move |event| untrack(|| press(action, playback, notch, &event))
            >
                {text(move || dragged_to().map_or_else(|| action.label(), precise_clock))}
            </span>
            {action.remove_button()}
        </div>
    }
    .into_any()
}

fn press(action: Handle, playback: Playback, notch: Time, event: &KeyboardEvent) {
    let (at, end) = (action.at(), playback.telling.get().axis(0).end);
    let step = if event.shift_key() { notch * 10 } else { notch };
    match event.key().as_str() {
        "ArrowRight" | "ArrowUp" => action.move_to((at + step).min(end)),
        "ArrowLeft" | "ArrowDown" => action.move_to(at - step.min(at)),
        "Home" => action.move_to(Time::ZERO),
        "End" => action.move_to(end),
        "Enter" => playback.scrub(at),
        "Delete" | "Backspace" => action.remove(),
        _ => return,
    }
    event.prevent_default();
}
