//! `<partiscope-player>`. `element.js` registers it, and hands each connected one to [`attach`].

mod attributes;

use leptos::mount::mount_to;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use wasm_bindgen::closure::Closure;
use web_sys::{Event, HtmlElement, KeyboardEvent};

use crate::loader;
use crate::reactive::live;
use crate::site::embed::{guest, on_screen};

pub fn define() {
    // A script from another origin hears nothing of its own errors, so a panic must speak first.
    std::panic::set_hook(Box::new(|panic| loader::trapped(&panic.to_string())));
    let attach = Closure::<dyn Fn(HtmlElement, HtmlElement) -> JsValue>::new(attach);
    loader::define(attach.into_js_value());
}

/// Everything that a player holds belongs to its mount, so dropping that is the whole clean-up.
fn attach(host: HtmlElement, stage: HtmlElement) -> JsValue {
    let mounted = mount_to(stage.clone(), move || {
        let on_screen = on_screen(&host);
        let seen = Memo::new(move |seen| seen == Some(&true) || on_screen.get());
        let elements = StoredValue::new_local((host, stage));
        live(
            move || {
                if seen.get() { untrack(|| player(elements.get_value())) } else { ().into_any() }
            },
        )
    });
    Closure::once_into_js(move || drop(mounted))
}

fn player((host, stage): (HtmlElement, HtmlElement)) -> AnyView {
    let settings = attributes::follow(&host);
    let reflect = move |_: Event| attributes::reflect_step(&host, settings);
    // Documentation sites have shortcuts of their own, such as `?`.
    let keep_key = |key: KeyboardEvent| {
        if key.default_prevented() {
            key.stop_propagation();
        }
    };
    let pages = guest(settings, stage.into());
    view! { <div class="guest" on:keydown=keep_key on:stepchange=reflect>{pages}</div> }.into_any()
}
