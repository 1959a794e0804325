//! Lets the reader's work survive a reload: as the draft in the browser's storage or, where that
//! is denied or holds other work, in the address.

use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use partiscope_sim::document::format_duration;
use partiscope_sim::time::Time;
use partiscope_story::link;

use super::Sandbox;
use super::tools::notice;
use crate::browser::storage;
use crate::reactive::{effect, live};
use crate::site::address::{Address, Page};

/// The draft is a scenario file, and so carries that format's version.
const DRAFT: &str = "partiscope.draft";
/// Browsers limit how often an address may change.
const REST_MS: u32 = 200;

#[derive(Clone, PartialEq)]
pub enum Source {
    Draft,
    Link(String),
    Lesson(String),
}

impl Source {
    pub fn of(address: &Address) -> Self {
        let link = address.get("s").map(Self::Link);
        link.or_else(|| address.get("lesson").map(Self::Lesson)).unwrap_or(Self::Draft)
    }
}

pub fn draft() -> Option<String> {
    storage()?.get_item(DRAFT).ok()?
}

#[derive(Clone, Copy)]
pub struct Keeper {
    sandbox: Sandbox,
    shown: StoredValue<Option<Source>>,
    /// The scenario came from elsewhere, and the reader has a draft that it must not replace.
    visiting: RwSignal<bool>,
    denied: RwSignal<bool>,
}

impl Keeper {
    pub fn new(sandbox: Sandbox, shown: StoredValue<Option<Source>>) -> Self {
        let visiting = shown.get_value() != Some(Source::Draft) && draft().is_some();
        let keeper = Self {
            sandbox,
            shown,
            visiting: RwSignal::new(visiting),
            denied: RwSignal::new(false),
        };
        let mut kept = sandbox.good.get_untracked().text.clone();
        effect(move || {
            let good = sandbox.good.get();
            if good.text != kept {
                kept.clone_from(&good.text);
                untrack(|| keeper.keep());
            }
        });
        let resting = StoredValue::new_local(None);
        effect(move || {
            sandbox.at.track();
            sandbox.group.track();
            let publish = move || keeper.publish(sandbox.site.address.get_untracked());
            resting.set_value(Some(Timeout::new(REST_MS, publish)));
        });
        keeper
    }

    fn keep(self) {
        let Sandbox { site, good, .. } = self.sandbox;
        let text = &good.get_untracked().text;
        let to_draft = !self.visiting.get_untracked();
        let stored = to_draft && storage().is_some_and(|it| it.set_item(DRAFT, text).is_ok());
        self.denied.set(to_draft && !stored);
        let link = if stored { None } else { link::encode(text).ok() };
        let address = site.address.get_untracked().to("sandbox").with("s", link.as_deref());
        self.shown.set_value(Some(Source::of(&address)));
        self.publish(address);
    }

    fn publish(self, address: Address) {
        let Sandbox { site, at, group, .. } = self.sandbox;
        let at = Some(at.get_untracked()).filter(|&at| at > Time::ZERO).map(format_duration);
        let address = address.with("step", None).with("t", at.as_deref());
        if address.page() == Page::Sandbox {
            site.move_to(address.with("group", group.get_untracked().as_deref()), false);
        }
    }

    pub fn notices(self) -> AnyView {
        let site = self.sandbox.site;
        let adopt = move |_| {
            self.visiting.set(false);
            self.keep();
        };
        live(move || {
            if self.visiting.get() {
                let label = site.words.say("sandbox.back-to-draft").into_any();
                let back = site.link("", "sandbox".to_owned(), vec![label]);
                let adopt =
                    view! { <button on:click=adopt>{site.words.say("sandbox.adopt")}</button> };
                notice(site.words.say("sandbox.visiting"), vec![back, adopt.into_any()])
            } else if self.denied.get() {
                notice(site.words.say("sandbox.no-storage"), Vec::new())
            } else {
                ().into_any()
            }
        })
    }
}
