//! One chain of causes. Each link goes to its instant.

use leptos::prelude::*;
use partiscope_story::explain::sentence;
use partiscope_story::text::precise_clock;
use partiscope_story::why::{Part, Subject, why};

use super::{ask, row};
use crate::icons;
use crate::player::Playback;
use crate::player::controls::icon_button;

pub fn answer(playback: Playback, index: usize, subject: &Subject) -> AnyView {
    let (telling, language) = (playback.telling.get(), playback.words.language());
    let side = &telling.sides[index];
    let answer = why(side, subject);
    let origin = |&event: &usize| {
        let at = side.events()[event].at;
        view! {
            <li class="origin">
                <button on:click=move |_| playback.scrub(at)>
                    <time>{precise_clock(at)}</time>" "<span>{sentence(side, event, &language)}</span>
                </button>
            </li>
        }
        .into_any()
    };
    let link = |Part { at, takes, wait }: Part| {
        let setting = wait.setting(side).map(|name| view! { " "<code>{name}</code> });
        let what = view! { {wait.phrase(side, &language)}{setting} }.into_any();
        let share = takes.secs() / subject.length().secs();
        row(language.duration(takes), share, what, Box::new(move || playback.scrub(at)))
    };
    let rows = answer.origins.iter().map(origin).chain(answer.parts().into_iter().map(link));
    let back = Box::new(move || ask(playback, index, None));
    view! {
        <header>
            {icon_button("to-list", icons::BACK, playback.words.say("why.back"), back)}
            <h2>{subject.headline(side, &language)}</h2>
        </header>
        <ol aria-label=language.say("why.chain")>{rows.collect::<Vec<_>>()}</ol>
    }
    .into_any()
}
