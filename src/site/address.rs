//! What stands after the `#` of the page's address.

use leptos::prelude::window;
use partiscope_sim::FULL;
use wasm_bindgen::JsValue;
use web_sys::UrlSearchParams;

#[derive(Clone, Debug, PartialEq)]
pub enum Page {
    Home,
    Lesson(String),
    Recap(String),
    Challenge(String),
    Challenges,
    Glossary,
    Checked,
    Sandbox,
    Workshops,
    Workshop(String),
    /// Presenter mode, for the lesson or the workshop at this path.
    Talk(String),
    Unknown,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    path: String,
    query: String,
}

/// The parameters that links carry from page to page.
const PREFERENCES: [&str; 2] = ["lang", "theme"];

impl Address {
    pub fn current() -> Self {
        Self::parse(&window().location().hash().unwrap_or_default())
    }

    pub fn parse(hash: &str) -> Self {
        let (path, query) = hash.split_once('?').unwrap_or((hash, ""));
        Self { path: path.trim_matches(['#', '/']).to_owned(), query: query.to_owned() }
    }

    pub fn page(&self) -> Page {
        match self.path.split_once('/') {
            None if self.path.is_empty() => Page::Home,
            None if FULL && self.path == "challenges" => Page::Challenges,
            None if FULL && self.path == "glossary" => Page::Glossary,
            Some(("challenge", id)) if FULL => Page::Challenge(id.to_owned()),
            None if self.path == "checked" => Page::Checked,
            None if self.path == "sandbox" => Page::Sandbox,
            None if FULL && self.path == "workshops" => Page::Workshops,
            Some(("lesson" | "workshop", _)) if FULL && self.is_talk() => {
                Page::Talk(self.path.clone())
            }
            Some(("workshop", id)) if FULL => Page::Workshop(id.to_owned()),
            Some(("lesson", id)) => Page::Lesson(id.to_owned()),
            Some(("recap", track)) => Page::Recap(track.to_owned()),
            _ => Page::Unknown,
        }
    }

    pub fn get(&self, name: &str) -> Option<String> {
        UrlSearchParams::new_with_str(&self.query).ok()?.get(name)
    }

    pub fn is_embed(&self) -> bool {
        self.get("embed").is_some_and(|value| value == "1")
    }

    /// An embedded player must not take its host's keys, so it never presents.
    fn is_talk(&self) -> bool {
        self.get("present").is_some_and(|value| value == "1") && !self.is_embed()
    }

    /// `None` takes the parameter away.
    pub fn with(mut self, name: &str, value: Option<&str>) -> Self {
        if let Ok(parameters) = UrlSearchParams::new_with_str(&self.query) {
            match value {
                Some(value) => parameters.set(name, value),
                None => parameters.delete(name),
            }
            self.query = parameters.to_string().into();
        }
        self
    }

    /// Another page, with the same parameters.
    pub fn at(self, path: &str) -> Self {
        Self { path: path.to_owned(), ..self }
    }

    /// Another page, in the same language and theme.
    pub fn to(&self, path: &str) -> Self {
        let bare = Self { path: path.to_owned(), query: String::new() };
        PREFERENCES.iter().fold(bare, |address, name| address.with(name, self.get(name).as_deref()))
    }

    pub fn href(&self) -> String {
        let joint = if self.query.is_empty() { "" } else { "?" };
        format!("#/{}{joint}{}", self.path, self.query)
    }

    /// Writes the address into the browser's history. A frame that forbids it still plays.
    pub fn publish(&self, as_new_entry: bool) {
        let (Ok(history), href) = (window().history(), self.href()) else { return };
        let write = if as_new_entry {
            web_sys::History::push_state_with_url
        } else {
            web_sys::History::replace_state_with_url
        };
        write(&history, &JsValue::NULL, "", Some(&href)).ok();
    }
}
