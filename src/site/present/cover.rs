//! What can stand in front of a slide.

use leptos::html::Dialog;
use leptos::prelude::*;

use super::{Talk, keys, phones};
use crate::icons::{self, icon};
use crate::reactive::{effect, live};

#[derive(Clone, Copy, PartialEq)]
pub enum Cover {
    Blank,
    /// The QR code.
    Phones,
    Keys,
}

pub fn cover(talk: Talk) -> AnyView {
    live(move || talk.cover.get().map(|cover| untrack(|| dialog(talk, cover))).into_any())
}

fn dialog(talk: Talk, cover: Cover) -> AnyView {
    let (words, root) = (talk.site.words, NodeRef::<Dialog>::new());
    effect(move || {
        if let Some(root) = root.get() {
            root.show_modal().ok();
        }
    });
    let (class, name, content) = match cover {
        Cover::Blank => ("cover blank", "present.blank", ().into_any()),
        Cover::Phones => ("cover", "present.phones", phones::phones(talk)),
        Cover::Keys => ("cover", "keys.title", keys::list(words)),
    };
    view! {
        <dialog class=class aria-label=words.say(name) node_ref=root on:close=move |_: web_sys::Event| talk.cover.set(None)>
            <button class="button close" aria-label=words.say("player.close") on:click=move |_| talk.cover.set(None)>
                {icon(icons::CLOSE)}
            </button>
            {content}
        </dialog>
    }
    .into_any()
}
