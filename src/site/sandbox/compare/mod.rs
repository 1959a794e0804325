//! "Compare modes": the reader's group in five modes against four incidents, and how to switch.

mod assumptions;
mod grid;
mod rollout;
mod screening;

use std::rc::Rc;

use leptos::prelude::*;
use partiscope_story::compare::{Assumptions, Baseline, Incident, Mode};

use super::Sandbox;
use crate::reactive::{Text, live, text};
use crate::words::Words;

/// One group of one variant, while it is being compared.
#[derive(Clone, Copy)]
struct Study {
    sandbox: Sandbox,
    words: Words,
    baseline: StoredValue<Rc<Baseline>, LocalStorage>,
    assumptions: Memo<Assumptions>,
    /// The cell that is being played.
    opened: RwSignal<Option<(Incident, Mode)>>,
}

pub fn compare(sandbox: Sandbox) -> AnyView {
    let (words, variant) = (sandbox.site.words, RwSignal::new(None::<String>));
    let variants = move || -> Vec<_> {
        sandbox.good.get().file.variants.iter().map(|variant| variant.name.clone()).collect()
    };
    let groups = move || -> Vec<_> {
        let (good, chosen) = (sandbox.good.get(), variant.get());
        let named = good.file.variants.iter().find(|it| Some(&it.name) == chosen.as_ref());
        let groups = &named.unwrap_or(&good.file.variants[0]).scenario.groups;
        groups.iter().map(|group| group.name.clone()).collect()
    };
    let content = live(move || {
        let variant = variant.get().filter(|name| variants().contains(name));
        let group = sandbox.group.get().filter(|name| groups().contains(name));
        match Baseline::read(&sandbox.good.get().text, variant.as_deref(), group.as_deref()) {
            Ok(baseline) => untrack(|| study(sandbox, baseline)),
            Err(unfit) => {
                view! { <p class="unfit">{text(move || unfit.say(&words.language()))}</p> }
                    .into_any()
            }
        }
    });
    let scope = vec![
        live(move || chooser(words.say("compare.variant"), variants(), variant)),
        live(move || chooser(words.say("compare.group"), groups(), sandbox.group)),
    ];
    view! { <div class="compare"><div class="scope">{scope}</div>{content}</div> }.into_any()
}

fn study(sandbox: Sandbox, baseline: Baseline) -> AnyView {
    let (words, usual) = (sandbox.site.words, Assumptions::suited_to(&baseline));
    let assumptions = Memo::new(move |_| {
        let mut assumptions = usual.clone();
        for (name, value) in sandbox.assumed.get() {
            assumptions.set(name, &value).ok();
        }
        assumptions
    });
    let (baseline, opened) = (StoredValue::new_local(Rc::new(baseline)), RwSignal::new(None));
    let study = Study { sandbox, words, baseline, assumptions, opened };
    view! {
        {grid::grid(study)}
        <div class="beside">{assumptions::assumptions(study)}{rollout::rollout(study)}</div>
        {screening::screening(study)}
    }
    .into_any()
}

/// Nothing, unless there is a choice.
fn chooser(label: Text, names: Vec<String>, chosen: RwSignal<Option<String>>) -> AnyView {
    if names.len() < 2 {
        return ().into_any();
    }
    let option = |name: String| {
        let selected = chosen.get_untracked().as_ref() == Some(&name);
        view! { <option value=name.clone() selected=selected>{name.clone()}</option> }
    };
    let options: Vec<_> = names.into_iter().map(option).collect();
    let choose = move |event| chosen.set(Some(event_target_value(&event)));
    view! { <label>{label}<select on:change=choose>{options}</select></label> }.into_any()
}
