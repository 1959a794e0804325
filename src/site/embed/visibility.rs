//! Whether the reader can see an element. In a frame, the host page's scrolling counts too.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::js_sys::Array;
use web_sys::{Element, IntersectionObserver, IntersectionObserverEntry};

/// Starts as `false`, and follows the element for as long as the current owner lives.
pub fn on_screen(element: &Element) -> RwSignal<bool> {
    let on_screen = RwSignal::new(false);
    let callback = Closure::<dyn Fn(Array)>::new(move |entries: Array| {
        let latest: IntersectionObserverEntry = entries.at(-1).unchecked_into();
        on_screen.try_set(latest.is_intersecting());
    });
    if let Ok(observer) = IntersectionObserver::new(callback.as_ref().unchecked_ref()) {
        observer.observe(element);
        StoredValue::new_local(Watch { observer, _callback: callback });
    }
    on_screen
}

struct Watch {
    observer: IntersectionObserver,
    _callback: Closure<dyn Fn(Array)>,
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.observer.disconnect();
        // One that is already queued would call a callback that is gone.
        self.observer.take_records();
    }
}
