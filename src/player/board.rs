//! The diagrams of every side that the step shows.

use leptos::prelude::*;
use partiscope_sim::summary::PauseCause;
use partiscope_story::draw::{lanes, sequence, stage};
use partiscope_story::figures::settings_note;
use partiscope_story::lesson::Panel;
use partiscope_story::text::precise_clock;

use super::Playback;
use super::figures::figures;
use super::inspector::inspector;
use super::what_if::range;
use crate::browser::target_within;
use crate::diagram::diagram;
use crate::words::{live, styled, text};

/// The scrubber's positions across the axis.
const SCRUB_STEPS: usize = 1_000;

pub fn board(playback: Playback) -> AnyView {
    let cast = Memo::new(move |_| playback.telling.get().cast(playback.step.get()).to_vec());
    let class = text(move || {
        let arrangement = if cast.get().len() == 1 { "solo" } else { "versus" };
        format!(
            "board {arrangement} sides-{} lead-{}",
            cast.get().len(),
            playback.lead.get().name()
        )
    });
    let sides = live(move || {
        let sides: Vec<_> =
            cast.get().iter().map(|&index| untrack(|| side(playback, index))).collect();
        view! { <div class="sides">{sides}</div> }.into_any()
    });
    let figures = live(move || figures(playback, &cast.get()));
    view! { <div class=class>{sides}{legend(playback)}{figures}</div> }.into_any()
}

pub fn side_name(playback: Playback, side: usize) -> AnyView {
    live(move || {
        let name = &playback.telling.get().sides[side].name;
        styled(playback.prose.get().label(name).unwrap_or(name)).into_any()
    })
}

fn side(playback: Playback, side: usize) -> AnyView {
    let telling = playback.telling.get();
    let header = (telling.sides.len() > 1).then(|| {
        let note = text(move || settings_note(&playback.telling.get().sides[side]));
        view! { <header><h2>{side_name(playback, side)}</h2><span>{note}</span></header> }
            .into_any()
    });
    let panel = |panel: &Panel| match panel {
        Panel::Stage => stage_panel(playback, side),
        Panel::Messages => messages_panel(playback, side),
        Panel::Lanes => lanes_panel(playback, side),
    };
    let panels: Vec<_> = telling.lesson.panels.iter().map(panel).collect();
    view! { <div class="side">{header}{panels}</div> }.into_any()
}

fn stage_panel(playback: Playback, side: usize) -> AnyView {
    let picture = diagram(
        "img",
        Box::new(move |frame| playback.with_scene(side, |scene| stage::draw(scene, frame))),
    );
    view! { <div class="panel stage">{picture}</div> }.into_any()
}

fn messages_panel(playback: Playback, side: usize) -> AnyView {
    let selected =
        move || playback.selected.get().filter(|(of, _)| *of == side).map(|(_, event)| event);
    let draw =
        move |frame| playback.with_scene(side, |scene| sequence::draw(scene, frame, selected()));
    let select = move |event: &web_sys::Event| {
        let target = target_within(event, "[data-event]");
        if let Some(chosen) =
            target.and_then(|target| target.get_attribute("data-event")?.parse().ok())
        {
            event.prevent_default();
            playback
                .selected
                .set(Some((side, chosen)).filter(|_| untrack(selected) != Some(chosen)));
        }
    };
    view! {
        <div
            class="panel messages"
            on:click=move |event| select(&event)
            on:keydown=move |event| if matches!(event.key().as_str(), "Enter" | " ") { select(&event) }
        >
            <h2>{playback.words.say("panel.messages")}<span>{playback.words.say("panel.inspect")}</span></h2>
            {diagram("group", Box::new(draw))}
            {live(move || selected().map_or(().into_any(), |event| inspector(playback, side, event)))}
        </div>
    }
    .into_any()
}

fn lanes_panel(playback: Playback, side: usize) -> AnyView {
    let axis = move || playback.telling.get().axis(playback.step.get()).clone();
    let draw = move |frame| playback.with_scene(side, |scene| lanes::draw(scene, &axis(), frame));
    // In sixteenths of the font size, which is what the diagrams count in.
    let sizes = text(move || {
        let telling = playback.telling.get();
        let cast = telling.cast(playback.step.get()).iter();
        let most = cast.map(|&side| telling.sides[side].partitions.len()).max().unwrap_or(0);
        let (left, right) = lanes::margins(&telling.sides[side]);
        let [height, left, right] =
            [lanes::height(most, &axis()), left, right].map(|length| length as u32);
        format!("--height:{height};--left:{left};--right:{right}")
    });
    let at = move || playback.clock.get().at;
    let place =
        text(move || (((axis().share(at())) * SCRUB_STEPS as f32).round() as usize).to_string());
    let scrub = move |place| playback.scrub(untrack(axis).time(place as f32 / SCRUB_STEPS as f32));
    view! {
        <div class="panel lanes" style=sizes>
            <h2>{playback.words.say("panel.lanes-title")}</h2>
            <div class="scrubbable">
                {diagram("img", Box::new(draw))}
                <label>
                    <span class="unseen">{playback.words.say("player.scrub")}</span>
                    {range(SCRUB_STEPS, place, text(move || precise_clock(at())), Box::new(scrub))}
                </label>
            </div>
        </div>
    }
    .into_any()
}

/// What the rings and the patterns mean.
fn legend(playback: Playback) -> AnyView {
    let words = playback.words;
    let causes = Memo::new(move |_| {
        let (telling, step) = (playback.telling.get(), playback.step.get());
        let until =
            if playback.hides_future() { playback.clock.get().at } else { telling.axis(step).end };
        lanes::causes(telling.cast(step).iter().map(|&side| &telling.sides[side]), until)
    });
    let swatch = move |cause: PauseCause| {
        view! {
            <li class="of-lanes">
                <svg aria-hidden="true"><rect class=lanes::pattern(cause) width="100%" height="100%" rx="2" /></svg>
                {words.now(&format!("cause.{}", cause.name()))}
            </li>
        }
        .into_any()
    };
    let ring = |class, meaning| {
        view! { <li class="of-stage"><i class=class />{words.say(meaning)}</li> }.into_any()
    };
    view! {
        <ul class="legend">
            {vec![ring("outer", "panel.poll-ring"), ring("inner", "panel.session-ring")]}
            {live(move || causes.get().into_iter().map(swatch).collect::<Vec<_>>().into_any())}
        </ul>
    }
    .into_any()
}
