//! The scenario as text.

use leptos::prelude::*;

use super::Sandbox;
use crate::reactive::text;

pub fn editor(sandbox: Sandbox) -> AnyView {
    view! {
        <textarea
            rows="24"
            cols="60"
            spellcheck="false"
            aria-label=sandbox.site.words.say("sandbox.text-label")
            prop:value=move || sandbox.text.get()
            on:input=move |event| sandbox.apply(event_target_value(&event))
        />
        <p role="alert">{text(move || sandbox.error.get().map(|error| error.to_string()).unwrap_or_default())}</p>
    }
    .into_any()
}
