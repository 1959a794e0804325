//! The controls above a preview.

use leptos::prelude::*;
use partiscope_story::svg::Theme;

use super::Share;
use crate::reactive::Text;

pub type Control = fn(Share) -> AnyView;

pub fn step(share: Share) -> AnyView {
    let chosen = Signal::derive(move || share.step.get());
    menu(share, "share.step", step_names(share), chosen, Box::new(move |it| share.step.set(it)))
}

/// Moving one end past the other takes that one along.
pub fn range(share: Share) -> AnyView {
    let end = |label, end: usize| {
        let choose = move |step: usize| {
            let [first, last] = share.range.get_untracked();
            share.range.set(if end == 0 {
                [step, last.max(step)]
            } else {
                [first.min(step), step]
            });
        };
        let chosen = Signal::derive(move || share.range.get()[end]);
        menu(share, label, step_names(share), chosen, Box::new(choose))
    };
    vec![end("share.from", 0), end("share.to", 1)].into_any()
}

pub fn theme(share: Share) -> AnyView {
    let names = Theme::ALL.map(|it| share.site.words.now(&format!("share.theme.{}", it.name())));
    let chosen = Signal::derive(move || share.theme.get() as usize);
    let choose = Box::new(move |place: usize| share.theme.set(Theme::ALL[place]));
    menu(share, "site.theme", names.into(), chosen, choose)
}

pub fn autoplay(share: Share) -> AnyView {
    switch(share.site.words.say("share.autoplay"), share.autoplay)
}

pub fn switch(label: Text, on: RwSignal<bool>) -> AnyView {
    let flip = move |event| on.set(event_target_checked(&event));
    view! {
        <label class="switch">
            <input type="checkbox" checked=on.get_untracked() on:change=flip />{label}
        </label>
    }
    .into_any()
}

fn step_names(share: Share) -> Vec<String> {
    share.with_subject(|subject| {
        let name = |step| format!("{}. {}", step + 1, subject.words(step)[0]);
        subject.telling.lesson.all_steps().map(name).collect()
    })
}

fn menu(
    share: Share,
    label: &'static str,
    names: Vec<String>,
    chosen: Signal<usize>,
    choose: Box<dyn Fn(usize)>,
) -> AnyView {
    let options = names.into_iter().enumerate().map(|(place, name)| {
        let selected = place == chosen.get_untracked();
        view! { <option value=place.to_string() selected=selected>{name}</option> }.into_any()
    });
    let change = move |event| event_target_value(&event).parse().into_iter().for_each(&choose);
    view! {
        <label>
            <span>{share.site.words.say(label)}</span>
            <select prop:value=move || chosen.get().to_string() on:change=change>{options.collect::<Vec<_>>()}</select>
        </label>
    }
    .into_any()
}
