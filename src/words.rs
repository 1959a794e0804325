//! Puts the reader's language on the page. Text only ever becomes text nodes.

use std::rc::Rc;

use leptos::either::Either;
use leptos::prelude::*;
use partiscope_story::text::{Language, Rich, Style};

use crate::browser::Local;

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
        (Style::Code, text) => view! { <code>{text}</code> }.into_any(),
        (Style::Strong, text) => view! { <strong>{text}</strong> }.into_any(),
    });
    pieces.collect()
}

pub fn styled(source: &str) -> Vec<AnyView> {
    rich(&Rich::parse(source))
}

/// A part of the page that is drawn again when a signal that it reads changes. Every such part has
/// this one type, which keeps the WebAssembly small.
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
