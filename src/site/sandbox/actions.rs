//! The scenario's actions as a list, with a time to type for each.

use leptos::prelude::*;
use partiscope_sim::document::{format_duration, parse_duration};
use partiscope_sim::time::Time;
use partiscope_story::edit::{self, Planned};
use wasm_bindgen::JsCast;

use super::Sandbox;
use crate::browser::focus;
use crate::icons::{self, icon};
use crate::reactive::{Text, live, text};

/// A script with more than this is a job for the text.
const MOST_SHOWN: usize = 60;

/// The action that has a place in the file's list, whichever that is at the moment.
#[derive(Clone, Copy)]
pub struct Handle {
    pub sandbox: Sandbox,
    pub place: usize,
}

impl Handle {
    /// A view for each action. They are made anew only when their number changes, so that one
    /// which is being moved keeps the focus.
    pub fn each(sandbox: Sandbox, view: impl Fn(Self) -> AnyView + Send + 'static) -> AnyView {
        let count = Memo::new(move |_| sandbox.good.get().actions.len().min(MOST_SHOWN));
        live(move || {
            let views = (0..count.get()).map(|place| untrack(|| view(Self { sandbox, place })));
            views.collect::<Vec<_>>().into_any()
        })
    }

    fn get(self) -> Option<Planned> {
        self.sandbox.good.get().actions.get(self.place).cloned()
    }

    pub fn at(self) -> Time {
        self.get().map_or(Time::ZERO, |action| action.at)
    }

    /// "B crashes, for 20 s".
    pub fn label(self) -> String {
        let (Some(action), language) = (self.get(), self.sandbox.site.words.language()) else {
            return String::new();
        };
        let deed =
            language.fill(&format!("incident.done.{}", action.verb), &[("name", &action.target)]);
        match action.lasts.map(|lasts| language.duration(lasts)) {
            Some(lasts) => language.fill("incident.lasting", &[("deed", &deed), ("time", &lasts)]),
            None => deed,
        }
    }

    pub fn phrase(self, key: &'static str) -> Text {
        text(move || self.sandbox.site.words.language().fill(key, &[("action", &self.label())]))
    }

    pub fn move_to(self, at: Time) {
        self.sandbox.attempt(&|text| edit::move_action(text, self.place, at));
    }

    pub fn remove(self) {
        self.sandbox.attempt(&|text| edit::remove_action(text, self.place));
        // What had the focus is about to go, and the keys for undo with it.
        if let Ok(Some(page)) = document().query_selector(".sandbox") {
            focus(page.unchecked_ref());
        }
    }

    pub fn remove_button(self) -> AnyView {
        view! {
            <button class="button close" aria-label=self.phrase("sandbox.remove-action") on:click=move |_| self.remove()>
                {icon(icons::CLOSE)}
            </button>
        }
        .into_any()
    }
}

pub fn list(sandbox: Sandbox) -> AnyView {
    let more = move || sandbox.good.get().actions.len().saturating_sub(MOST_SHOWN) as u64;
    let help = text(move || match more() {
        0 => sandbox.site.words.now("sandbox.actions-help"),
        more => sandbox.site.words.language().count("sandbox.more-actions", more),
    });
    view! { <ul class="action-list">{Handle::each(sandbox, row)}</ul><p class="hint">{help}</p> }
        .into_any()
}

fn row(action: Handle) -> AnyView {
    let retime = move |event| match parse_duration(&event_target_value(&event)) {
        Ok(at) => action.move_to(at),
        Err(error) => action.sandbox.refusal.set(Some(error)),
    };
    // A refusal brings back the time that the action still has.
    let time = text(move || {
        action.sandbox.refusal.track();
        format_duration(action.at())
    });
    view! {
        <li>
            <input type="text" aria-label=action.phrase("sandbox.time-of") prop:value=time on:change=retime />
            <span>{text(move || action.label())}</span>
            {action.remove_button()}
        </li>
    }
    .into_any()
}
