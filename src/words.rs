//! Puts the reader's language on the page. Text only ever becomes text nodes.

use std::rc::Rc;

use leptos::prelude::*;
use partiscope_story::text::{Language, Rich, Style};

use crate::reactive::{Local, Text, text};

/// Code up to this length fits the narrowest column, so it is never broken at a hyphen.
const UNBROKEN_CODE: usize = 24;

#[derive(Clone, Copy)]
pub struct Words(pub Local<Rc<Language>>);

impl Words {
    pub fn language(self) -> Rc<Language> {
        self.0.get()
    }

    pub fn now(self, key: &str) -> String {
        self.language().say(key)
    }

    /// A phrase that follows the language.
    pub fn say(self, key: &'static str) -> Text {
        text(move || self.now(key))
    }
}

pub fn rich(text: &Rich) -> Vec<AnyView> {
    let pieces = text.0.iter().map(|piece| match (piece.style, piece.text.clone()) {
        (Style::Plain, text) => text.into_any(),
        (Style::Code, text) => {
            let class = if text.len() <= UNBROKEN_CODE { "whole" } else { "" };
            view! { <code class=class>{text}</code> }.into_any()
        }
        (Style::Strong, text) => view! { <strong>{text}</strong> }.into_any(),
    });
    pieces.collect()
}

pub fn styled(source: &str) -> Vec<AnyView> {
    rich(&Rich::parse(source))
}
