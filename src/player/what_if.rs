//! Sliders that run the lesson again.

use leptos::prelude::*;
use partiscope_sim::FULL;

use super::range::range;
use super::{Move, Playback, typed};
use crate::reactive::{live, text};
use crate::words::styled;

pub fn what_if(playback: Playback, footnote: AnyView) -> AnyView {
    let lesson = playback.telling.get_untracked().lesson.clone();
    let sliders: Vec<_> =
        (0..lesson.controls.len()).map(|control| slider(playback, control)).collect();
    let reset = move |_| {
        playback.rerun(playback.telling.get_untracked().lesson.starting_choices());
        playback.report(Move::Drifted);
    };
    let untouched = text(move || {
        let telling = playback.telling.get();
        (telling.choices == telling.lesson.starting_choices()).to_string()
    });
    view! {
        <div class="what-if">
            <h2>{playback.words.say("player.what-if")}</h2>
            <button class="reset" aria-disabled=untouched on:click=reset>{playback.words.say("player.reset")}</button>
            {sliders}
            {footnote}
        </div>
    }
    .into_any()
}

fn slider(playback: Playback, control: usize) -> AnyView {
    let Playback { telling, prose, words, .. } = playback;
    let value = move || {
        let telling = telling.get();
        telling.lesson.controls[control].label(
            telling.choices[control],
            &prose.get(),
            &words.language(),
        )
    };
    let name = live(move || {
        let id = &telling.get().lesson.controls[control].id;
        styled(prose.get().label(id).unwrap_or(id)).into_any()
    });
    if FULL && telling.get_untracked().lesson.controls[control].examples.is_some() {
        return typed::field(playback, control, name);
    }
    let last = telling.get_untracked().lesson.controls[control].stops.len() - 1;
    let choose = move |stop| {
        let mut choices = telling.get_untracked().choices.clone();
        choices[control] = stop;
        playback.rerun(choices);
        playback.report(Move::Drifted);
    };
    let range = range(
        last,
        text(move || telling.get().choices[control].to_string()),
        text(value),
        Box::new(choose),
    );
    view! { <label><span>{name}</span><b aria-hidden="true">{text(value)}</b>{range}</label> }
        .into_any()
}
