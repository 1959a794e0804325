//! The sides that the step shows, with their legend and their figures.

use leptos::prelude::*;
use partiscope_story::draw::Arrangement;
use partiscope_story::figures::settings_note;

use super::figures::figures;
use super::panel::panel;
use super::{Playback, why};
use crate::diagram::swatches;
use crate::reactive::{live, text};
use crate::words::styled;

pub fn board(playback: Playback) -> AnyView {
    let Playback { telling, step, .. } = playback;
    let cast = Memo::new(move |_| telling.get().cast(step.get()).to_vec());
    let class = text(move || {
        let arrangement = match telling.get().arrangement(step.get()) {
            Arrangement::Solo => "solo",
            Arrangement::Versus => "versus",
            Arrangement::Stack => "stack",
        };
        format!("board {arrangement}")
    });
    let sides = live(move || {
        playback.panels.track();
        let sides: Vec<_> =
            cast.get().iter().map(|&index| untrack(|| side(playback, index))).collect();
        view! { <div class="sides">{sides}</div> }.into_any()
    });
    let figures = live(move || figures(playback, &cast.get()));
    let mut parts = vec![sides, legend(playback), figures];
    if why::is_offered(playback) && is_stack(playback) {
        parts.insert(2, why::panel(playback, None));
    }
    view! { <div class=class>{parts}</div> }.into_any()
}

/// A side of a stack is too thin to hold a panel of its own.
fn is_stack(playback: Playback) -> bool {
    playback.telling.get_untracked().arrangement(playback.step.get_untracked())
        == Arrangement::Stack
}

pub fn side_name(playback: Playback, side: usize) -> AnyView {
    live(move || {
        let name = &playback.telling.get().sides[side].name;
        match playback.prose.get().label(name) {
            Some(label) => styled(label).into_any(),
            None => name.clone().into_any(),
        }
    })
}

fn side(playback: Playback, side: usize) -> AnyView {
    let header = (playback.telling.get().sides.len() > 1).then(|| {
        let note = text(move || {
            playback.with_scene(side, |scene| {
                settings_note(scene.side, scene.at, &playback.telling.get().sides)
            })
        });
        view! { <header><h2>{side_name(playback, side)}</h2><span>{note}</span></header> }
            .into_any()
    });
    let panels = playback.panels.get().into_iter().enumerate();
    let mut panels: Vec<_> =
        panels.map(|(place, which)| panel(playback, side, which, place == 0)).collect();
    if why::is_offered(playback) && !is_stack(playback) {
        panels.push(why::panel(playback, Some(side)));
    }
    let ruler = text(move || {
        let (telling, step) = (playback.telling.get(), playback.step.get());
        let place = telling.place(step, &telling.sides[side]);
        format!("--ruler:{}", place.ruler_height(telling.axis(step)) as u32)
    });
    view! { <div class="side" style=ruler>{header}{panels}</div> }.into_any()
}

/// What the rings and the fills mean.
fn legend(playback: Playback) -> AnyView {
    let words = playback.words;
    let fills = Memo::new(move |_| {
        let (telling, step) = (playback.telling.get(), playback.step.get());
        let until =
            if playback.hides_future() { playback.clock.get().at } else { telling.axis(step).end };
        telling.legend(step, until)
    });
    let ring = |class, meaning| {
        view! { <li class="of-stage"><i class=class />{words.say(meaning)}</li> }.into_any()
    };
    let mut entries = vec![
        ring("outer", "panel.poll-ring"),
        ring("inner", "panel.session-ring"),
        live(move || swatches(words, fills.get())),
    ];
    if why::is_offered(playback) {
        entries.push(why::button(playback));
    }
    view! { <ul class="legend">{entries}</ul> }.into_any()
}
