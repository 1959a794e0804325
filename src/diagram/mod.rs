//! Shows a [`Drawing`] at whatever size the stylesheet gives it.

mod patch;
mod patterns;

use leptos::html::Div;
use leptos::prelude::*;
use partiscope_story::draw::{Area, Drawing};
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, ResizeObserver};

use self::patch::Picture;
pub use self::patterns::{patterns, swatches};
use crate::reactive::effect;

/// Diagrams are laid out for this font size, and grow with a larger one.
const BASE_FONT_PX: f32 = 16.0;
/// Nothing useful fits in less, and a hidden panel has no size at all.
const SMALLEST: (f32, f32) = (120.0, 16.0);

/// `role` is `img`, or `group` for a diagram with buttons in it.
pub fn diagram(role: &'static str, draw: Box<dyn Fn(Area) -> Drawing>) -> AnyView {
    let host = NodeRef::<Div>::new();
    let size = RwSignal::new((0.0, 0.0));
    let mut picture = None;
    effect(move || {
        let Some(host) = host.get() else { return };
        let (picture, _) =
            picture.get_or_insert_with(|| (Picture::new(&host, role), Watch::new(&host, size)));
        let (width, height) = size.get();
        if let Some(picture) =
            picture.as_mut().filter(|_| width >= SMALLEST.0 && height >= SMALLEST.1)
        {
            let frame = Area::sized(width, height);
            picture.show(frame, draw(frame));
        }
    });
    view! { <div class="diagram" node_ref=host /> }.into_any()
}

/// Keeps a signal at an element's size, until it is dropped.
struct Watch {
    observer: ResizeObserver,
    _callback: Closure<dyn Fn()>,
}

impl Watch {
    fn new(element: &Element, size: RwSignal<(f32, f32)>) -> Option<Self> {
        let watched = element.clone();
        let callback = Closure::<dyn Fn()>::new(move || {
            let frame = frame_of(&watched);
            size.try_set((frame.width, frame.height));
        });
        let observer = ResizeObserver::new(callback.as_ref().unchecked_ref()).ok()?;
        observer.observe(element);
        Some(Self { observer, _callback: callback })
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

/// The size that a diagram in this element is laid out for.
pub fn frame_of(element: &Element) -> Area {
    let scale = font_px(element).unwrap_or(BASE_FONT_PX) / BASE_FONT_PX;
    Area::sized(element.client_width() as f32 / scale, element.client_height() as f32 / scale)
}

fn font_px(element: &Element) -> Option<f32> {
    let size = window().get_computed_style(element).ok()??.get_property_value("font-size").ok()?;
    Some(web_sys::js_sys::parse_float(&size) as f32)
}
