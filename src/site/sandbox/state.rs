//! The scenario that is being edited, and its history.

use std::rc::Rc;

use leptos::prelude::*;
use partiscope_sim::document::Error;
use partiscope_sim::scenario::{self, ScenarioFile};
use partiscope_sim::time::Time;
use partiscope_story::edit;

use super::tabs::Tab;
use crate::reactive::Local;
use crate::site::Site;

/// A text that is a valid scenario.
#[derive(PartialEq)]
pub struct Good {
    /// Without passwords and hosts, so it may be stored, linked and exported.
    pub text: String,
    pub file: ScenarioFile,
}

impl Good {
    pub fn read(text: &str) -> Result<Self, Error> {
        Ok(Self { file: scenario::read(text)?, text: edit::scrub(text)?.text })
    }
}

#[derive(Clone, Copy)]
pub struct Sandbox {
    pub site: Site,
    /// What the editor holds, right or wrong. It never leaves the page.
    pub text: RwSignal<String>,
    /// The last text that was right.
    pub good: Local<Rc<Good>>,
    pub error: RwSignal<Option<Error>>,
    /// Where the player stands.
    pub at: RwSignal<Time>,
    pub tab: RwSignal<Tab>,
    earlier: RwSignal<Vec<String>>,
}

impl Sandbox {
    pub fn new(site: Site, good: Good) -> Self {
        Self {
            site,
            text: RwSignal::new(good.text.clone()),
            good: RwSignal::new_local(Rc::new(good)),
            error: RwSignal::new(None),
            at: RwSignal::new(Time::ZERO),
            tab: RwSignal::new(Tab::ALL[0]),
            earlier: RwSignal::new(Vec::new()),
        }
    }

    /// Replaces the text, as one step that can be undone, and plays it if it is right.
    pub fn apply(self, text: String) {
        self.earlier.update(|earlier| earlier.push(self.text.get_untracked()));
        self.show(text);
    }

    pub fn undo(self) {
        if let Some(text) = self.earlier.try_update(Vec::pop).flatten() {
            self.show(text);
        }
    }

    fn show(self, text: String) {
        self.error.set(Good::read(&text).map(|good| self.good.set(Rc::new(good))).err());
        self.text.set(text);
    }
}
