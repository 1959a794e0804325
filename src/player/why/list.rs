//! The longest pauses and the rebalances of one side, for those who cannot point at them.

use std::cmp::Reverse;

use leptos::prelude::*;
use partiscope_sim::sort;
use partiscope_story::text::clock;
use partiscope_story::why::{Subject, longest_pauses, rebalances};

use super::{ask, row};
use crate::player::Playback;
use crate::player::board::side_name;

const MOST_PAUSES: usize = 6;
const MOST_REBALANCES: usize = 12;

pub fn list(playback: Playback, index: usize) -> AnyView {
    let (telling, words) = (playback.telling.get(), playback.words);
    let side = &telling.sides[index];
    let (pauses, mut rebalances) = (longest_pauses(side, MOST_PAUSES), rebalances(side));
    let hint = if pauses.is_empty() && rebalances.is_empty() { "why.nothing" } else { "why.hint" };
    let mut title = "why.rebalances";
    if rebalances.len() > MOST_REBALANCES {
        sort::by_key(&mut rebalances, |rebalance| Reverse(rebalance.length()));
        rebalances.truncate(MOST_REBALANCES);
        title = "why.longest-rebalances";
    }
    let rebalances: Vec<_> = rebalances.into_iter().map(|rebalance| (rebalance, 1)).collect();
    view! {
        <header><h2>{words.say("why.title")}</h2></header>
        {sides(playback, index)}
        <p>{words.say(hint)}</p>
        {section(playback, index, "why.longest", pauses)}
        {section(playback, index, title, rebalances)}
    }
    .into_any()
}

fn sides(playback: Playback, chosen: usize) -> AnyView {
    let button = |side| {
        let pressed = (side == chosen).to_string();
        view! { <button class="button" aria-pressed=pressed on:click=move |_| ask(playback, side, None)>{side_name(playback, side)}</button> }
    };
    match playback.telling.get().sides.len() {
        1 => ().into_any(),
        all => view! { <div class="of-side">{(0..all).map(button).collect::<Vec<_>>()}</div> }
            .into_any(),
    }
}

/// Each subject comes with the number of those that are like it.
fn section(
    playback: Playback,
    index: usize,
    title: &'static str,
    subjects: Vec<(Subject, usize)>,
) -> AnyView {
    let (telling, language) = (playback.telling.get(), playback.words.language());
    let Some(longest) = subjects.iter().map(|(subject, _)| subject.length()).max() else {
        return ().into_any();
    };
    let entry = |(subject, alike): (Subject, usize)| {
        let (name, at) =
            (subject.name(alike, &telling.sides[index], &language), subject.time.start);
        let what = view! { {name}" "<time>{clock(at)}</time> }.into_any();
        let (length, share) =
            (language.duration(subject.length()), subject.length().secs() / longest.secs());
        let choose = move || {
            playback.scrub(at);
            ask(playback, index, Some(subject.clone()));
        };
        row(length, share, what, Box::new(choose))
    };
    let entries: Vec<_> = subjects.into_iter().map(entry).collect();
    view! { <h3>{language.say(title)}</h3><ul>{entries}</ul> }.into_any()
}
