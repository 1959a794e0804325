//! Predict, then reveal.

use leptos::prelude::*;
use partiscope_story::telling::Choice;

use super::Playback;
use crate::icons::{self, icon};
use crate::reactive::{live, text};
use crate::words::rich;

pub fn question(playback: Playback) -> AnyView {
    let Some(question) = playback.caption().question else { return ().into_any() };
    let step = playback.step.get_untracked();
    let answer = move || playback.answers.get()[step];
    let choices = question.choices.iter().enumerate();
    let choices: Vec<_> =
        choices.map(|(index, each)| choice(playback, step, index, each)).collect();
    let verdict = live(move || {
        let Some(chosen) = answer().and_then(|index| question.choices.get(index)) else {
            return ().into_any();
        };
        let verdict =
            playback.words.now(if chosen.right { "player.right" } else { "player.wrong" });
        view! { <p><strong>{verdict}</strong>" "{rich(&question.explanation)}</p> }.into_any()
    });
    view! {
        <div class="question">
            <div class="choices">{choices}</div>
            <div class="verdict" aria-live="polite">{verdict}</div>
        </div>
    }
    .into_any()
}

/// The button stays in place when it is chosen, and so keeps the focus.
fn choice(playback: Playback, step: usize, index: usize, choice: &Choice) -> AnyView {
    let right = choice.right;
    let state = move || match playback.answers.get()[step] {
        None => "open",
        Some(_) if right => "right",
        Some(chosen) if chosen == index => "wrong",
        Some(_) => "passed",
    };
    let mark = live(move || {
        let (path, meaning) = match state() {
            "right" => (icons::TICK, "player.right-answer"),
            "wrong" => (icons::CLOSE, "player.your-answer"),
            _ => return ().into_any(),
        };
        view! { {icon(path)}<span class="unseen">{playback.words.now(meaning)}</span> }.into_any()
    });
    let answer =
        move |_| playback.answers.update(|answers| answers[step] = answers[step].or(Some(index)));
    view! {
        <button class=text(move || format!("choice {}", state())) on:click=answer>
            <span>{rich(&choice.text)}</span>
            {mark}
        </button>
    }
    .into_any()
}
