//! The slider under the scrubber and each "what if" control.

use leptos::ev::PointerEvent;
use leptos::prelude::*;
use web_sys::{Event, HtmlInputElement};

use crate::reactive::Text;

/// A browser moves the thumb as soon as a finger lands, even one that only scrolls the page. So
/// that first move waits until the touch turns out to be a tap or a drag.
#[derive(Clone, Copy)]
struct Touch {
    from: f64,
    has_jumped: bool,
}

/// A slider from 0 to `last`.
pub fn range(last: usize, value: Text, spoken: Text, slide: Box<dyn Fn(usize)>) -> AnyView {
    let touch = StoredValue::new(None::<Touch>);
    let slide = StoredValue::new_local(slide);
    let input = event_target::<HtmlInputElement>;
    let report = move |event: &Event| {
        slide.with_value(|slide| slide((input(event).value_as_number() as usize).min(last)));
    };
    let take = move || touch.try_update_value(Option::take).flatten();
    let land = move |event: PointerEvent| {
        let landed = Touch { from: input(&event).value_as_number(), has_jumped: false };
        touch.set_value((event.pointer_type() == "touch").then_some(landed));
    };
    let moved = move |event: Event| match take() {
        Some(first) if !first.has_jumped => {
            touch.set_value(Some(Touch { has_jumped: true, ..first }))
        }
        _ => report(&event),
    };
    let lift = move |event: PointerEvent| {
        if take().is_some_and(|touch| touch.has_jumped) {
            report(&event);
        }
    };
    let scroll = move |event: PointerEvent| {
        if let Some(touch) = take() {
            input(&event).set_value_as_number(touch.from);
        }
    };
    view! {
        <input
            type="range"
            max=last.to_string()
            prop:value=value
            aria-valuetext=spoken
            on:pointerdown=land
            on:input=moved
            on:pointerup=lift
            on:pointercancel=scroll
        />
    }
    .into_any()
}
