//! The list of steps, with the current one open.

use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use super::question::question;
use super::{Playback, terms};
use crate::reactive::{effect, live, text};
use crate::words::styled;

pub fn narration(playback: Playback, eyebrow: AnyView) -> AnyView {
    let Playback { words, prose, step, .. } = playback;
    let list = NodeRef::<Div>::new();
    effect(move || {
        step.track();
        playback.answers.track();
        playback.term.track();
        if let Some(list) = list.get() {
            request_animation_frame(move || scroll_to_caption(&list).unwrap_or_default());
        }
    });
    let progress = text(move || {
        let [n, all] = [step.get(), playback.last_step()].map(|index| number(playback, index));
        words
            .language()
            .fill("player.step-of", &[("title", &prose.get().title), ("n", &n), ("all", &all)])
    });
    let steps: Vec<_> = (playback.first_step..=playback.last_step())
        .map(|index| step_button(playback, index))
        .collect();
    let title = (!playback.showreel)
        .then(|| view! { <h1>{text(move || prose.get().title.clone())}</h1> }.into_any());
    view! {
        <div class="narration">
            <header>{eyebrow} {title} <p class="progress">{progress}</p></header>
            <div class="steps" node_ref=list role="group" aria-label=words.say("player.steps")>
                {steps}
                // One live region serves every step, so it is moved into place by its order.
                <div class="caption" style=text(move || format!("order:{}", step.get()))>
                    <div role=if playback.showreel { "group" } else { "status" }>{live(move || caption(playback))}</div>
                    <div class="definition" aria-live="polite">{live(move || terms::open_definition(playback))}</div>
                    {live(move || question(playback))}
                    {live(move || takeaway(playback))}
                </div>
            </div>
        </div>
    }
    .into_any()
}

fn number(playback: Playback, step: usize) -> String {
    (step + 1 - playback.first_step).to_string()
}

fn step_button(playback: Playback, index: usize) -> AnyView {
    let heading = live(move || {
        let (telling, prose) = (playback.telling.get(), playback.prose.get());
        let passage = prose.passage(&telling.lesson.steps[index].id);
        styled(passage.map_or("", |passage| &passage.heading)).into_any()
    });
    let class = text(move || {
        let past = if index < playback.step.get() { " past" } else { "" };
        let known = index <= playback.step.get() || !playback.hides_future();
        let skipped =
            if known && playback.telling.get().instants[index].is_none() { " skipped" } else { "" };
        format!("step{past}{skipped}")
    });
    view! {
        <button
            class=class
            style=format!("order:{index}")
            aria-current=text(move || if playback.step.get() == index { "step" } else { "false" }.to_owned())
            on:click=move |_| playback.go(index)
        >
            <span class="number">{number(playback, index)}</span>
            <span class="heading">{heading}</span>
        </button>
    }
    .into_any()
}

fn caption(playback: Playback) -> AnyView {
    let caption = playback.caption();
    view! { <p><span class="unseen">{format!("{}. ", caption.heading)}</span>{terms::marked(playback, &caption.body)}</p> }.into_any()
}

fn takeaway(playback: Playback) -> AnyView {
    let silent = playback.showreel || playback.prose.get().takeaway.is_empty();
    // It concludes the whole lesson, and so does not belong to a range that ends sooner.
    if silent || playback.step.get() + 1 < playback.telling.get().lesson.steps.len() {
        return ().into_any();
    }
    let (title, advice) =
        (playback.words.now("player.takeaway"), styled(&playback.prose.get().takeaway));
    view! { <p class="takeaway"><b>{title}</b>{advice}</p> }.into_any()
}

/// Scrolls the list alone, so that a host page never moves.
fn scroll_to_caption(list: &Element) -> Option<()> {
    let find = |selector| list.query_selector(selector).ok()??.dyn_into::<HtmlElement>().ok();
    let (heading, caption) = (find("[aria-current=step]")?, find(".caption")?);
    let spare = list.client_height() - heading.offset_height() - caption.offset_height();
    list.set_scroll_top(heading.offset_top() - spare.max(0) / 2);
    Some(())
}
