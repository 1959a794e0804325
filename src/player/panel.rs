//! One diagram of one side, with what can be done to it: selecting an event, or scrubbing.

use leptos::prelude::*;
use partiscope_sim::trace::EventId;
use partiscope_story::lesson::Panel;
use partiscope_story::text::precise_clock;

use super::inspector::inspector;
use super::range::range;
use super::{Playback, why};
use crate::browser::target_within;
use crate::diagram::diagram;
use crate::reactive::{live, text};

/// The scrubber's positions across the axis.
const SCRUB_STEPS: usize = 1_000;

/// The stylesheet places a panel by its slot, and shows the `lead` where not all of them fit.
pub fn panel(playback: Playback, side: usize, panel: Panel, first: bool) -> AnyView {
    let slot = match (panel.is_timed(), first) {
        (true, _) => "foot",
        (false, true) => "main",
        (false, false) => "aside",
    };
    let class = text(move || {
        let lead = if playback.lead.get() == panel { " lead" } else { "" };
        format!("panel {} {slot}{lead}", panel.name())
    });
    let selected =
        move || playback.selected.get().filter(|(of, _)| *of == side).map(|(_, event)| event);
    let draw = move |frame| {
        let (telling, step) = (playback.telling.get(), playback.step.get());
        let mut drawing =
            playback.with_scene(side, |scene| telling.draw(step, panel, scene, frame, selected()));
        if why::is_offered(playback) && panel == Panel::Lanes {
            why::mark(playback, side, frame, &mut drawing);
        }
        drawing
    };
    let picture = diagram(if panel == Panel::Messages { "group" } else { "img" }, Box::new(draw));
    let phrase = |part: &str| {
        let key = format!("panel.{}-{part}", panel.name());
        text(move || playback.words.language().get(&key).unwrap_or_default().to_owned())
    };
    let body = match panel {
        Panel::Messages => vec![
            picture,
            live(move || {
                selected().map_or(().into_any(), |event| inspector(playback, side, event))
            }),
        ],
        Panel::Lanes if why::is_offered(playback) => {
            vec![why::pickable(playback, side, scrubber(playback, side, picture))]
        }
        _ if panel.is_timed() => vec![scrubber(playback, side, picture)],
        _ => vec![picture],
    };
    let select = move |event: &web_sys::Event| {
        if let Some(chosen) = event_under(event) {
            event.prevent_default();
            playback
                .selected
                .set(Some((side, chosen)).filter(|_| untrack(selected) != Some(chosen)));
        }
    };
    view! {
        <div
            class=class
            on:click=move |event| select(&event)
            on:keydown=move |event| if matches!(event.key().as_str(), "Enter" | " ") { select(&event) }
        >
            {(!panel.is_stage()).then(|| view! { <h2>{phrase("title")}<span>{phrase("hint")}</span></h2> })}
            {body}
        </div>
    }
    .into_any()
}

fn event_under(event: &web_sys::Event) -> Option<EventId> {
    target_within(event, "[data-event]")?.get_attribute("data-event")?.parse().ok()
}

fn scrubber(playback: Playback, side: usize, picture: AnyView) -> AnyView {
    let axis = move || playback.telling.get().axis(playback.step.get()).clone();
    // In sixteenths of the font size, which is what the diagrams count in.
    let sizes = text(move || {
        let telling = playback.telling.get();
        let [height, left, right] = telling
            .timed_size(playback.step.get(), &telling.sides[side])
            .map(|length| length as u32);
        format!("--height:{height};--left:{left};--right:{right}")
    });
    let at = move || playback.clock.get().at;
    let thumb =
        text(move || ((axis().share(at()) * SCRUB_STEPS as f32).round() as usize).to_string());
    let scrub = move |thumb| playback.scrub(untrack(axis).time(thumb as f32 / SCRUB_STEPS as f32));
    view! {
        <div class="scrubbable" style=sizes>
            {picture}
            <label>
                <span class="unseen">{playback.words.say("player.scrub")}</span>
                {range(SCRUB_STEPS, thumb, text(move || precise_clock(at())), Box::new(scrub))}
            </label>
        </div>
    }
    .into_any()
}
