//! The time that a talk has used.

use std::rc::Rc;

use gloo_timers::callback::Interval;
use leptos::prelude::*;
use partiscope_story::playlist::{Programme, Slide};
use web_sys::js_sys::Date;

use crate::reactive::effect;

const TICK_MS: u32 = 1_000;

#[derive(Clone, Copy)]
pub struct Stopwatch {
    /// In milliseconds of the wall clock. `None` while the opening slide waits for the room.
    started: RwSignal<Option<f64>>,
    tick: Trigger,
}

impl Stopwatch {
    /// A talk that opens in the middle, as after a reload, is taken to be on time.
    pub fn new(programme: Rc<Programme>, place: Memo<usize>) -> Self {
        let watch = Self { started: RwSignal::new(None), tick: Trigger::new() };
        StoredValue::new_local(Interval::new(TICK_MS, move || watch.tick.notify()));
        effect(move || {
            let place = place.get();
            if watch.started.get_untracked().is_none() && programme.slides[place] != Slide::Opening
            {
                watch.set(programme.planned(place)[0]);
            }
        });
        watch
    }

    pub fn set(self, seconds: u32) {
        self.started.set(Some(Date::now() - f64::from(seconds) * 1_000.0));
    }

    pub fn used(self) -> u32 {
        self.started.get().map_or(0, |started| self.since(started))
    }

    /// Whole seconds since an instant of the wall clock.
    pub fn since(self, instant: f64) -> u32 {
        self.tick.track();
        ((Date::now() - instant) / 1_000.0) as u32
    }
}

pub fn clock(seconds: u32) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
