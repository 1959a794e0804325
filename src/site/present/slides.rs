//! What the room sees.

use leptos::html::Section;
use leptos::prelude::*;
use partiscope_story::playlist::{Activity, Item, Slide};
use web_sys::js_sys::Date;

use super::stopwatch::clock;
use super::{Talk, stage};
use crate::browser::focus;
use crate::reactive::{effect, text};
use crate::words::styled;

pub fn slide(talk: Talk, slide: Slide) -> AnyView {
    let (programme, language) = (talk.programme(), talk.site.words.language());
    let heading = programme.heading(slide, &language);
    let excerpt = slide.item().and_then(|item| programme.excerpt(item));
    match (slide, excerpt) {
        (Slide::Step { item, .. }, Some(excerpt)) => stage::stage(talk, item, excerpt),
        (_, Some(excerpt)) => {
            let eyebrow = format!("{heading} · {}", excerpt.prose.title);
            card("words", eyebrow, styled(&excerpt.prose.takeaway), ().into_any())
        }
        (Slide::Whole { item }, _) => activity(talk, &programme.playlist.items[item]),
        (Slide::Opening, _) => {
            let length = language.count("workshop.minutes", programme.playlist.minutes().into());
            let rest = view! {
                <p>{styled(&programme.playlist.summary)}</p>
                <p class="small-print">{styled(&language.say("present.opening-hint"))}</p>
            };
            card("", length, vec![heading.into_any()], rest.into_any())
        }
        _ => {
            let rest = view! { <p>{language.say("present.closing-advice")}</p> };
            card("", programme.title(&language), vec![heading.into_any()], rest.into_any())
        }
    }
}

fn activity(talk: Talk, item: &Item) -> AnyView {
    let (site, language) = (talk.site, talk.site.words.language());
    let (kind, title) = (item.kind(&language), vec![item.title(&language).into_any()]);
    let (since, length) = (Date::now(), item.minutes * 60);
    let left = text(move || clock(length.saturating_sub(talk.stopwatch.since(since))));
    let countdown = view! { <p class="countdown" role="timer">{left}</p> }.into_any();
    match &item.activity {
        Activity::Discussion(question) => card("words", kind, styled(question), countdown),
        Activity::Challenge(id) => {
            let rest = view! {
                <p>{item.challenge(&language).map(|it| styled(&it.incident))}</p>
                <p class="small-print">{styled(&language.say("present.challenge-advice"))}</p>
                <a class="button" target="_blank" href=site.href(format!("challenge/{id}"))>
                    {language.say("present.open-challenge")}
                </a>
                {countdown}
            };
            card("", kind, title, rest.into_any())
        }
        _ => card("", String::new(), title, countdown),
    }
}

/// It takes the focus, so that a screen reader reads it.
fn card(class: &str, eyebrow: String, title: Vec<AnyView>, rest: AnyView) -> AnyView {
    let root = NodeRef::<Section>::new();
    effect(move || root.get().iter().for_each(focus));
    view! {
        <section class=format!("slide {class}") tabindex="-1" aria-labelledby="slide-title" node_ref=root>
            <p class="eyebrow">{eyebrow}</p>
            <h1 id="slide-title">{title}</h1>
            {rest}
        </section>
    }
    .into_any()
}
