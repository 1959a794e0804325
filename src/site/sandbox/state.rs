//! The scenario that is being edited, and its history.

use std::rc::Rc;

use leptos::prelude::*;
use partiscope_sim::document::Error;
use partiscope_sim::scenario::{self, ScenarioFile};
use partiscope_sim::time::Time;
use partiscope_story::edit::{self, Planned, Scrubbed, Written};
use partiscope_story::telling::Telling;

use super::import::Desk;
use super::tabs::Tab;
use crate::reactive::Local;
use crate::site::Site;

const MOST_UNDO_STEPS: usize = 100;

/// A text that is a valid scenario.
pub struct Good {
    /// Without passwords and hosts, so it may be stored, linked and exported.
    pub text: String,
    pub file: ScenarioFile,
    pub written: Written,
    pub actions: Vec<Planned>,
    /// The settings, and the number of comments, that were taken out of `text`.
    pub withheld: (Vec<String>, usize),
}

impl Good {
    pub fn read(text: &str) -> Result<Self, Error> {
        let file = scenario::read(text)?;
        let Scrubbed { text, settings, comments } = edit::scrub(text)?;
        let written = Written::new(&text)?;
        let actions = written.actions();
        Ok(Self { text, file, written, actions, withheld: (settings, comments) })
    }
}

#[derive(Clone, Copy)]
pub struct Sandbox {
    pub site: Site,
    /// What the editor holds, right or wrong. It never leaves the page.
    pub text: RwSignal<String>,
    /// The last text that was right.
    pub good: Local<Rc<Good>>,
    /// What is wrong with `text`.
    pub error: RwSignal<Option<Error>>,
    /// Why the last change to an action, or the last file, was refused.
    pub refusal: RwSignal<Option<Error>>,
    /// The run on screen, which follows `good` as soon as it has been played.
    pub telling: Local<Option<Rc<Telling>>>,
    /// Where the player stands.
    pub at: RwSignal<Time>,
    /// The group that the player and the form are about, if not the first.
    pub group: RwSignal<Option<String>>,
    /// The assumptions of "Compare modes" that the reader has changed, each with its value.
    pub assumed: RwSignal<Vec<(&'static str, String)>>,
    pub tab: RwSignal<Tab>,
    pub import: Desk,
    pub earlier: RwSignal<Vec<String>>,
    pub later: RwSignal<Vec<String>>,
}

impl Sandbox {
    pub fn new(site: Site, good: Good, at: Time) -> Self {
        Self {
            site,
            text: RwSignal::new(good.text.clone()),
            good: RwSignal::new_local(Rc::new(good)),
            error: RwSignal::new(None),
            refusal: RwSignal::new(None),
            telling: RwSignal::new_local(None),
            at: RwSignal::new(at),
            group: RwSignal::new(site.address.get_untracked().get("group")),
            assumed: RwSignal::new(Vec::new()),
            tab: RwSignal::new(Tab::ALL[0]),
            import: Desk::new(),
            earlier: RwSignal::new(Vec::new()),
            later: RwSignal::new(Vec::new()),
        }
    }

    /// Replaces the text, as one step that can be undone, and plays it if it is right.
    pub fn apply(self, text: String) {
        let read = Good::read(&text);
        self.step_to(text, read);
    }

    /// Changes the text only if the result is right. While the text is wrong, it changes the last
    /// one that was right, which is what the reader sees played.
    pub fn change(self, change: &dyn Fn(&str) -> Result<String, Error>) -> Result<(), Error> {
        let text = change(&match self.error.get_untracked() {
            None => self.text.get_untracked(),
            Some(_) => self.good.get_untracked().text.clone(),
        })?;
        let good = Good::read(&text)?;
        self.step_to(text, Ok(good));
        Ok(())
    }

    /// The same, for a control that has no place of its own for a refusal.
    pub fn attempt(self, change: &dyn Fn(&str) -> Result<String, Error>) {
        self.refusal.set(self.change(change).err());
    }

    pub fn undo(self) {
        self.travel(self.earlier, self.later);
    }

    pub fn redo(self) {
        self.travel(self.later, self.earlier);
    }

    fn step_to(self, text: String, read: Result<Good, Error>) {
        let before = self.text.get_untracked();
        if before != text {
            self.earlier.update(|earlier| {
                earlier.push(before);
                earlier.drain(..earlier.len().saturating_sub(MOST_UNDO_STEPS));
            });
            self.later.set(Vec::new());
            self.show(text, read);
        }
    }

    fn travel(self, from: RwSignal<Vec<String>>, to: RwSignal<Vec<String>>) {
        if let Some(text) = from.try_update(Vec::pop).flatten() {
            to.update(|to| to.push(self.text.get_untracked()));
            let read = Good::read(&text);
            self.show(text, read);
        }
    }

    fn show(self, text: String, read: Result<Good, Error>) {
        self.refusal.set(None);
        self.error.set(read.map(|good| self.good.set(Rc::new(good))).err());
        self.text.set(text);
    }
}
