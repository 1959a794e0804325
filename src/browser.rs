//! The few browser facilities that the page uses.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::js_sys::Promise;
use web_sys::{FocusOptions, HtmlElement, Response, Storage};

use crate::loader;

/// Asks for one of the site's own files at once, so that several can load side by side. Every
/// data file comes this way, because the single file and the element have no server.
pub fn fetch(path: String) -> impl Future<Output = Result<String, String>> {
    text_of(loader::fetch(&path), path)
}

/// Asks for a file of the host page's.
pub fn fetch_from_host(url: String) -> impl Future<Output = Result<String, String>> {
    text_of(window().fetch_with_str(&url), url)
}

async fn text_of(request: Promise, path: String) -> Result<String, String> {
    let failed = |_| format!("{path}: network error");
    let response: Response = JsFuture::from(request).await.map_err(failed)?.unchecked_into();
    if !response.ok() {
        return Err(format!("{path}: HTTP {}", response.status()));
    }
    let text = JsFuture::from(response.text().map_err(failed)?).await.map_err(failed)?;
    Ok(text.as_string().unwrap_or_default())
}

/// `None` where the browser denies it.
pub fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

pub fn prefers(media_query: &str) -> bool {
    window().match_media(media_query).ok().flatten().is_some_and(|query| query.matches())
}

pub fn prefers_stillness() -> bool {
    prefers("(prefers-reduced-motion: reduce)")
}

/// The closest element to an event's target that matches `selector`.
pub fn target_within(event: &web_sys::Event, selector: &str) -> Option<web_sys::Element> {
    event.target()?.dyn_into::<web_sys::Element>().ok()?.closest(selector).ok()?
}

/// Never scrolls, so that a host page stays where it is.
pub fn focus(element: &HtmlElement) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    element.focus_with_options(&options).ok();
}
