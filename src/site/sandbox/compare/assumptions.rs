//! Fields for what the incidents assume.

use leptos::prelude::*;
use partiscope_story::compare::{Assumption, Assumptions};

use super::Study;
use crate::reactive::text;

pub fn assumptions(study: Study) -> AnyView {
    view! {
        <section class="assumptions">
            <h2>{study.words.say("compare.assumptions")}</h2>
            {Vec::from(Assumptions::NAMES.map(|name| field(study, name)))}
        </section>
    }
    .into_any()
}

fn field(study: Study, name: &'static str) -> AnyView {
    let (words, wrong) = (study.words, RwSignal::new(false));
    let label = text(move || words.now(&format!("compare.assumption.{name}")));
    let mut now = study.assumptions.get_untracked();
    let value = now.get(name).unwrap_or_default();
    let assume = move |value: String| {
        wrong.set(study.assumptions.get_untracked().set(name, &value).is_err());
        if !wrong.get_untracked() {
            study.sandbox.assumed.update(|assumed| {
                assumed.retain(|(other, _)| *other != name);
                assumed.push((name, value));
            });
        }
    };
    let advice = match now.named(name) {
        Some(Assumption::Switch(&mut on)) => {
            let switch = move |event| assume(event_target_checked(&event).to_string());
            return view! { <label class="switch"><input type="checkbox" checked=on on:change=switch />{label}</label> }.into_any();
        }
        Some(Assumption::Count(_)) => "compare.bad-count",
        _ => "compare.bad-duration",
    };
    let id = format!("assume-{name}-error");
    view! {
        <label>
            {label}
            <input
                type="text"
                value=value
                spellcheck="false"
                autocomplete="off"
                aria-invalid=text(move || wrong.get().to_string())
                aria-describedby=id.clone()
                on:change=move |event| assume(event_target_value(&event))
            />
        </label>
        <p class="complaint" id=id aria-live="polite">{text(move || if wrong.get() { words.now(advice) } else { String::new() })}</p>
    }
    .into_any()
}
