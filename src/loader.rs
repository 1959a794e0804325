//! What the script that started this build does for it: `loader.js` on the site and in the single
//! file, and `element/element.js` in somebody else's page.

use partiscope_sim::FULL;
use wasm_bindgen::prelude::*;
use web_sys::js_sys::Promise;

#[wasm_bindgen(js_namespace = partiscopeLoader)]
extern "C" {
    /// Promises a `Response` with one of the site's data files.
    pub fn fetch(path: &str) -> Promise;

    #[wasm_bindgen(js_name = isLean)]
    pub fn is_lean(address: &str) -> bool;

    /// Starts the full build, unless it is already on its way.
    #[wasm_bindgen(js_name = handOver)]
    pub fn hand_over();

    /// Removes whatever was on the page before this build. `leave` does the same to this one.
    #[wasm_bindgen(js_name = takeOver)]
    pub fn take_over(leave: JsValue);

    /// Tells the reader that the page cannot start.
    #[wasm_bindgen(js_name = giveUp)]
    pub fn give_up(cause: &str);

    /// The reader's own text, which is offered back if the WebAssembly traps.
    pub fn keep(scenario: &str);

    #[wasm_bindgen(thread_local_v2, js_name = isElement)]
    static IS_ELEMENT: bool;

    /// Gives the element its behaviour. `attach` takes an element and the stage inside its shadow
    /// root, and returns a function that undoes everything.
    pub fn define(attach: JsValue);

    /// Tells every element that the WebAssembly is about to trap.
    pub fn trapped(cause: &str);
}

/// Whether this instance plays `<partiscope-player>`s in a page that is not its own.
#[inline(always)]
pub fn is_element() -> bool {
    FULL && IS_ELEMENT.with(|is| *is)
}
