//! The sandbox: a scenario of the reader's own, the ways to edit it, and its run.

mod actions;
mod compare;
mod editor;
mod field;
mod form;
mod import;
mod import_report;
mod keeping;
mod opening;
mod running;
mod state;
mod tabs;
mod theatre;
mod tools;
mod track;

use leptos::prelude::*;
pub use opening::{position, sandbox};
pub use state::{Good, Sandbox};

use self::keeping::Keeper;
use crate::browser::target_within;
use crate::loader;
use crate::reactive::{effect, text};

fn page(sandbox: Sandbox, keeper: Keeper) -> AnyView {
    effect(move || loader::keep(&sandbox.good.get().text));
    let undo_keys = move |event: leptos::ev::KeyboardEvent| {
        // A text field has a history of its own.
        let typing = target_within(&event, "textarea, input:not([type=range]), dialog").is_some();
        if typing || !(event.ctrl_key() || event.meta_key()) {
            return;
        }
        match event.key().to_ascii_lowercase().as_str() {
            "z" if !event.shift_key() => sandbox.undo(),
            "z" | "y" => sandbox.redo(),
            _ => return,
        }
        event.prevent_default();
    };
    view! {
        <div class="sandbox" tabindex="-1" data-tab=text(move || sandbox.tab.get().id.to_owned()) on:keydown=undo_keys>
            <div class="sandbox-head">{tools::tools(sandbox)}{keeper.notices()}</div>
            <div class="bench card">{tabs::tabs(sandbox)}</div>
            {theatre::theatre(sandbox)}
            {super::share::of_scenario(sandbox)}
        </div>
    }
    .into_any()
}
