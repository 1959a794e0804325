//! Hands text to the reader. A browser may deny the clipboard, and a sandboxed frame denies
//! downloads without a word, so the text can always be selected too.

use leptos::html::Textarea;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlElement;
use web_sys::js_sys::encode_uri_component;

use crate::reactive::{Text, effect, live, spawn, text};
use crate::words::Words;

/// Shows `content` under `label`, with a button that copies it, or else selects it and says why.
pub fn copyable(words: Words, label: Text, content: Text) -> AnyView {
    let (field, outcome) = (NodeRef::<Textarea>::new(), RwSignal::new(None));
    effect(move || {
        let content = content();
        if let Some(field) = field.get() {
            field.set_rows(content.lines().count().max(2) as u32);
            field.set_value(&content);
            outcome.set(None);
        }
    });
    let copy = move |_| {
        let Some(field) = field.get_untracked() else { return };
        spawn(async move {
            let copied = write_clipboard(&field.value()).await;
            if !copied {
                crate::browser::focus(&field);
                field.select();
            }
            outcome.try_set(Some(if copied { "copy.done" } else { "copy.denied" }));
        });
    };
    let news = text(move || outcome.get().map(|key| words.now(key)).unwrap_or_default());
    view! {
        <div class="copyable">
            <label><span>{label}</span><textarea node_ref=field readonly spellcheck="false" /></label>
            <button class="button" type="button" on:click=copy>{words.say("copy.copy")}</button>
            <p aria-live="polite">{news}</p>
        </div>
    }
    .into_any()
}

async fn write_clipboard(content: &str) -> bool {
    // A page that is not served securely has no clipboard at all.
    let clipboard = window().navigator().clipboard();
    !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(content)).await.is_ok()
}

/// A text file for the reader to keep.
#[derive(Clone, PartialEq)]
pub struct TextFile {
    pub name: String,
    pub media_type: &'static str,
    pub content: String,
}

impl TextFile {
    /// A `data:` address, which works wherever the page does.
    pub fn address(&self) -> String {
        data_address(self.media_type, &self.content)
    }
}

pub fn data_address(media_type: &str, content: &str) -> String {
    format!("data:{media_type};charset=utf-8,{}", encode_uri_component(content))
}

/// A button that downloads a file, and then offers its text in case nothing arrived.
pub fn saveable(words: Words, label: Text, file: Box<dyn Fn() -> Option<TextFile>>) -> AnyView {
    let saved = RwSignal::new(None);
    let save = move |_| {
        let Some(file) = file() else { return };
        download(&file.address(), &file.name);
        saved.set(Some(file));
    };
    let fallback = live(move || {
        let Some(TextFile { name, content, .. }) = saved.get() else { return ().into_any() };
        let field = copyable(words, text(move || name.clone()), text(move || content.clone()));
        view! { <details><summary>{words.say("copy.no-download")}</summary>{field}</details> }
            .into_any()
    });
    view! {
        <div class="saveable">
            <button class="button" type="button" on:click=save>{label}</button>
            {fallback}
        </div>
    }
    .into_any()
}

pub fn download(address: &str, name: &str) {
    if let Ok(link) = document().create_element("a") {
        link.set_attribute("href", address).ok();
        link.set_attribute("download", name).ok();
        link.unchecked_into::<HtmlElement>().click();
    }
}
