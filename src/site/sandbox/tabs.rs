//! The ways of working on a scenario.

use leptos::prelude::*;

use super::{Sandbox, editor};
use crate::reactive::{live, text};

#[derive(Clone, Copy)]
pub struct Tab {
    /// Its phrase is `sandbox.tab.<id>`.
    pub id: &'static str,
    view: fn(Sandbox) -> AnyView,
}

impl Tab {
    pub const ALL: &[Self] = &[
        // In the order shown.
        Self { id: "text", view: editor::editor },
    ];
}

pub fn tabs(sandbox: Sandbox) -> AnyView {
    let buttons = Tab::ALL.iter().map(|&tab| {
        let chosen = text(move || (sandbox.tab.get().id == tab.id).to_string());
        let name = text(move || sandbox.site.words.now(&format!("sandbox.tab.{}", tab.id)));
        view! { <button role="tab" aria-selected=chosen on:click=move |_| sandbox.tab.set(tab)>{name}</button> }
        .into_any()
    });
    let panel = live(move || {
        let tab = sandbox.tab.get();
        untrack(|| (tab.view)(sandbox))
    });
    view! {
        <div role="tablist">{buttons.collect::<Vec<_>>()}</div>
        <div role="tabpanel">{panel}</div>
    }
    .into_any()
}
