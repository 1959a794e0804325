//! The ways of working on a scenario.

use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::{Sandbox, editor, form};
use crate::browser::focus;
use crate::reactive::{live, text};

#[derive(Clone, Copy)]
pub struct Tab {
    /// Its phrase is `sandbox.tab.<id>`.
    pub id: &'static str,
    view: fn(Sandbox) -> AnyView,
}

impl Tab {
    pub const TEXT: Self = Self { id: "text", view: editor::editor };
    pub const ALL: &[Self] = &[
        // In the order shown.
        Self { id: "form", view: form::form },
        Self::TEXT,
        Self { id: "import", view: super::import::import },
        Self { id: "compare", view: super::compare::compare },
    ];
}

pub fn tabs(sandbox: Sandbox) -> AnyView {
    let current = Memo::new(move |_| sandbox.tab.get().id);
    let button = |&tab: &Tab| {
        let chosen = move || current.get() == tab.id;
        view! {
            <button
                role="tab"
                id=format!("tab-{}", tab.id)
                aria-selected=text(move || chosen().to_string())
                tabindex=text(move || if chosen() { "0" } else { "-1" }.to_owned())
                on:click=move |_| sandbox.tab.set(tab)
            >
                {text(move || sandbox.site.words.now(&format!("sandbox.tab.{}", tab.id)))}
            </button>
        }
        .into_any()
    };
    let arrows = move |event: leptos::ev::KeyboardEvent| {
        let ahead = match event.key().as_str() {
            "ArrowRight" => 1,
            "ArrowLeft" => Tab::ALL.len() - 1,
            _ => return,
        };
        let place = Tab::ALL.iter().position(|tab| tab.id == current.get_untracked());
        let tab = Tab::ALL[(place.unwrap_or(0) + ahead) % Tab::ALL.len()];
        sandbox.tab.set(tab);
        let button = document().get_element_by_id(&format!("tab-{}", tab.id));
        button.iter().for_each(|button| focus(button.unchecked_ref()));
    };
    let panel = live(move || {
        let name = format!("tab-{}", current.get());
        let content = untrack(|| (sandbox.tab.get().view)(sandbox));
        view! { <div role="tabpanel" aria-labelledby=name>{content}</div> }.into_any()
    });
    view! {
        <div role="tablist" on:keydown=arrows>{Tab::ALL.iter().map(button).collect::<Vec<_>>()}</div>
        {panel}
    }
    .into_any()
}
