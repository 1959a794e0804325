//! Turns an element's attributes and content into an address and a scenario, as they change.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::js_sys::Array;
use web_sys::{Element, MutationObserver, MutationObserverInit, MutationRecord};

use crate::browser::fetch_from_host;
use crate::reactive::{effect, spawn};
use crate::site::Address;
use crate::site::embed::{Guest, Source};

/// What an element plays.
#[derive(Clone, PartialEq)]
enum Subject {
    Lesson(String),
    File(String),
    Inline(String),
    Nothing,
}

impl Subject {
    fn of(host: &Element) -> Self {
        let inline = || host.query_selector("script").ok()??.text_content();
        (attribute(host, "lesson").map(Self::Lesson))
            .or_else(|| attribute(host, "src").map(Self::File))
            .or_else(|| inline().map(Self::Inline))
            .unwrap_or(Self::Nothing)
    }

    /// With the "what if" values of `set="name=value …"`, which the reader may go on to change.
    fn address(&self, host: &Element) -> Address {
        let path = if let Self::Lesson(id) = self { &format!("lesson/{id}") } else { "sandbox" };
        let set = attribute(host, "set").unwrap_or_default();
        let values = set.split_whitespace().filter_map(|pair| pair.split_once('='));
        let all = values.chain([("embed", "1")]);
        all.fold(Address::parse("").at(path), |address, (name, value)| {
            address.with(name, Some(value))
        })
    }
}

/// Follows the element for as long as the current owner lives.
pub fn follow(host: &Element) -> Guest {
    let subject = RwSignal::new(Subject::of(host));
    let guest = Guest {
        address: RwSignal::new(with_attributes(subject.get_untracked().address(host), host)),
        source: RwSignal::new(Source::Fetching),
        site: RwSignal::new(attribute(host, "site")),
    };
    effect(move || load(subject, guest.source));
    let element = host.clone();
    // The step that the page asked for, as against one that the reader went to.
    let asked = StoredValue::new(attribute(host, "step"));
    let on_change = move |changed: Vec<String>| {
        let mut address = guest.address.get_untracked();
        let (now, step) = (Subject::of(&element), attribute(&element, "step"));
        let is_new = now != subject.get_untracked();
        if changed.iter().any(|name| name == "step") && (is_new || step != address.get("step")) {
            asked.set_value(step);
        } else if is_new {
            write_step(&element, asked.get_value());
        } else {
            reflect_step(&element, guest);
        }
        if is_new || changed.iter().any(|name| name == "set") {
            address = now.address(&element);
        }
        if is_new {
            subject.set(now);
        }
        set_if_changed(guest.address, with_attributes(address, &element));
        set_if_changed(guest.site, attribute(&element, "site"));
    };
    StoredValue::new_local(Watch::new(host, Box::new(on_change)));
    guest
}

/// As `<details>` does with `open`, so that a player that is moved or put back keeps its place.
pub fn reflect_step(host: &Element, guest: Guest) {
    write_step(host, guest.address.get_untracked().get("step"));
}

fn write_step(host: &Element, step: Option<String>) {
    if attribute(host, "step") != step {
        step.map_or_else(
            || host.remove_attribute("step"),
            |step| host.set_attribute("step", &step),
        )
        .ok();
    }
}

fn with_attributes(address: Address, host: &Element) -> Address {
    let nearest = host.closest("[lang]").ok().flatten();
    let language = nearest.and_then(|element| attribute(&element, "lang"));
    let address = (address.with("lang", language.as_deref()))
        .with("autoplay", host.has_attribute("autoplay").then_some("1"));
    let plain = ["step", "steps", "theme", "group"];
    plain.iter().fold(address, |address, name| address.with(name, attribute(host, name).as_deref()))
}

fn attribute(element: &Element, name: &str) -> Option<String> {
    element.get_attribute(name).filter(|value| !value.is_empty())
}

fn set_if_changed<T: Clone + PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    if signal.get_untracked() != value {
        signal.set(value);
    }
}

fn load(subject: RwSignal<Subject>, source: RwSignal<Source>) {
    source.set(match subject.get() {
        Subject::Lesson(_) | Subject::Nothing => Source::Missing,
        Subject::Inline(text) => Source::Text(text),
        Subject::File(url) => {
            spawn(async move {
                let fetched = fetch_from_host(url.clone()).await;
                if subject.try_get_untracked() == Some(Subject::File(url)) {
                    source.set(fetched.map_or_else(Source::Failed, Source::Text));
                }
            });
            Source::Fetching
        }
    });
}

/// Calls back with the names of the attributes that changed, until it is dropped.
struct Watch {
    observer: MutationObserver,
    _callback: Closure<dyn Fn(Array)>,
}

impl Watch {
    fn new(host: &Element, on_change: Box<dyn Fn(Vec<String>)>) -> Option<Self> {
        let callback = Closure::<dyn Fn(Array)>::new(move |records: Array| {
            let records = records.iter().map(MutationRecord::unchecked_from_js);
            on_change(records.filter_map(|record| record.attribute_name()).collect());
        });
        let observer = MutationObserver::new(callback.as_ref().unchecked_ref()).ok()?;
        let options = MutationObserverInit::new();
        options.set_attributes(true);
        options.set_character_data(true);
        options.set_child_list(true);
        options.set_subtree(true);
        observer.observe_with_options(host, &options).ok()?;
        Some(Self { observer, _callback: callback })
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
