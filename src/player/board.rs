//! The diagrams of every side that the step shows.

use leptos::prelude::*;
use partiscope_story::draw::lanes::{self, Place};
use partiscope_story::draw::{sequence, stage};
use partiscope_story::figures::settings_note;
use partiscope_story::lesson::Panel;
use partiscope_story::text::precise_clock;

use super::Playback;
use super::figures::figures;
use super::inspector::inspector;
use super::what_if::range;
use crate::browser::target_within;
use crate::diagram::{diagram, swatches};
use crate::words::{live, styled, text};

/// The scrubber's positions across the axis.
const SCRUB_STEPS: usize = 1_000;
/// More sides than this show only their lanes, one above the other.
const MOST_SIDE_BY_SIDE: usize = 3;

pub fn board(playback: Playback) -> AnyView {
    let cast = Memo::new(move |_| playback.telling.get().cast(playback.step.get()).to_vec());
    let class = text(move || {
        let arrangement = match cast.get().len() {
            1 => "solo",
            2..=MOST_SIDE_BY_SIDE => "versus",
            _ => "stack",
        };
        format!("board {arrangement} lead-{}", playback.lead.get().name())
    });
    let sides = live(move || {
        let cast = cast.get();
        let stacked =
            |index| Place { first: cast.first() == Some(index), last: cast.last() == Some(index) };
        let place =
            |index| if cast.len() > MOST_SIDE_BY_SIDE { stacked(index) } else { Place::ALONE };
        let sides: Vec<_> =
            cast.iter().map(|index| untrack(|| side(playback, *index, place(index)))).collect();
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

fn side(playback: Playback, side: usize, place: Place) -> AnyView {
    let telling = playback.telling.get();
    let header = (telling.sides.len() > 1).then(|| {
        let note =
            text(move || playback.with_scene(side, |scene| settings_note(scene.side, scene.at)));
        view! { <header><h2>{side_name(playback, side)}</h2><span>{note}</span></header> }
            .into_any()
    });
    let panel = |panel: &Panel| match panel {
        Panel::Stage => stage_panel(playback, side),
        Panel::Messages => messages_panel(playback, side),
        Panel::Lanes => lanes_panel(playback, side, place),
    };
    let shown = if place == Place::ALONE { &telling.lesson.panels[..] } else { &[Panel::Lanes] };
    let panels: Vec<_> = shown.iter().map(panel).collect();
    let ruler = text(move || {
        format!(
            "--ruler:{}",
            place.ruler_height(playback.telling.get().axis(playback.step.get())) as u32
        )
    });
    view! { <div class="side" style=ruler>{header}{panels}</div> }.into_any()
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

fn lanes_panel(playback: Playback, side: usize, place: Place) -> AnyView {
    let axis = move || playback.telling.get().axis(playback.step.get()).clone();
    let draw = move |frame| {
        playback.with_scene(side, |scene| lanes::draw(&scene.of_timeline(), &axis(), frame, place))
    };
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
    let thumb =
        text(move || (((axis().share(at())) * SCRUB_STEPS as f32).round() as usize).to_string());
    let scrub = move |thumb| playback.scrub(untrack(axis).time(thumb as f32 / SCRUB_STEPS as f32));
    view! {
        <div class="panel lanes" style=sizes>
            <h2>{playback.words.say("panel.lanes-title")}</h2>
            <div class="scrubbable">
                {diagram("img", Box::new(draw))}
                <label>
                    <span class="unseen">{playback.words.say("player.scrub")}</span>
                    {range(SCRUB_STEPS, thumb, text(move || precise_clock(at())), Box::new(scrub))}
                </label>
            </div>
        </div>
    }
    .into_any()
}

/// What the rings and the patterns mean.
fn legend(playback: Playback) -> AnyView {
    let words = playback.words;
    let fills = Memo::new(move |_| {
        let (telling, step) = (playback.telling.get(), playback.step.get());
        let until =
            if playback.hides_future() { playback.clock.get().at } else { telling.axis(step).end };
        let sides: Vec<_> = telling.cast(step).iter().map(|&side| &*telling.sides[side]).collect();
        lanes::legend(&sides, until)
    });
    let ring = |class, meaning| {
        view! { <li class="of-stage"><i class=class />{words.say(meaning)}</li> }.into_any()
    };
    view! {
        <ul class="legend">
            {vec![ring("outer", "panel.poll-ring"), ring("inner", "panel.session-ring")]}
            {live(move || swatches(words, fills.get()))}
        </ul>
    }
    .into_any()
}
