//! Does long work in short turns, between which the page answers the reader.

use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use web_sys::js_sys::Date;

const TURN_MS: f64 = 20.0;
/// How much the simulator does between two looks at the clock.
pub const WAKEUPS: u64 = 500;

/// Its work ends when other work starts, or with the view that made it.
#[derive(Clone, Copy)]
pub struct Turns(StoredValue<Option<Timeout>, LocalStorage>);

impl Turns {
    pub fn new() -> Self {
        Self(StoredValue::new_local(None))
    }

    /// Calls `step` until it says that it is done.
    pub fn start(self, step: Box<dyn FnMut() -> bool>) {
        self.0.try_set_value(Some(Timeout::new(0, move || self.start_now(step))));
    }

    /// The same, with the first turn at once, so that short work is never seen to be under way.
    pub fn start_now(self, mut step: Box<dyn FnMut() -> bool>) {
        self.cancel();
        let until = Date::now() + TURN_MS;
        while !step() {
            if Date::now() >= until {
                return self.start(step);
            }
        }
    }

    pub fn cancel(self) {
        self.0.try_set_value(None);
    }
}
