//! Leptos's reactive parts behind one type each. Every distinct closure type would otherwise bring
//! its own copy of their machinery into the WebAssembly.

use std::pin::Pin;

use leptos::either::Either;
use leptos::prelude::*;

/// A signal for values that stay on this thread.
pub type Local<T> = RwSignal<T, LocalStorage>;

/// A part of the page that is drawn again when a signal that it reads changes.
pub fn live(draw: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    afresh(Box::new(draw))
}

/// Leptos would patch the old elements of a view with the same shape, and a diagram would inherit
/// its predecessor's picture. Taking turns between two types makes it build new ones.
fn afresh(draw: Box<dyn Fn() -> AnyView + Send>) -> AnyView {
    let mut left = false;
    let alternate = move || {
        left = !left;
        if left { Either::Left(draw()) } else { Either::Right(draw()) }
    };
    alternate.into_any()
}

/// The same for text and attributes.
pub type Text = Box<dyn Fn() -> String + Send>;

pub fn text(write: impl Fn() -> String + Send + 'static) -> Text {
    Box::new(write)
}

pub fn effect(run: impl FnMut() + 'static) {
    let run: Box<dyn FnMut()> = Box::new(run);
    Effect::new(run);
}

pub fn spawn(task: impl Future<Output = ()> + 'static) {
    let task: Pin<Box<dyn Future<Output = ()>>> = Box::pin(task);
    wasm_bindgen_futures::spawn_local(task);
}
