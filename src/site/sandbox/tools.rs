//! The bar over the tabs: undo, redo, files and sharing, and what the reader should know.

use leptos::html::Input;
use leptos::prelude::*;
use partiscope_sim::document::{Error, MAX_BYTES};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;

use super::Sandbox;
use super::opening::starter;
use super::tabs::Tab;
use crate::copy::{TextFile, saveable};
use crate::icons::{TUNE, icon};
use crate::reactive::{Text, live, spawn, text};

const UNDO: &str = "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 010 7H7";
const REDO: &str = "M10 3l3 3-3 3m3-3H6.5a3.5 3.5 0 000 7H9";
const FILE: &str = "M4 2h5l3 3v9H4zM9 2v3h3";

pub fn tools(sandbox: Sandbox) -> AnyView {
    let words = sandbox.site.words;
    let history = |path, name, steps: RwSignal<Vec<String>>, go: fn(Sandbox)| {
        let disabled = text(move || steps.with(Vec::is_empty).to_string());
        view! {
            <button class="button square" title=words.say(name) aria-label=words.say(name) aria-disabled=disabled on:click=move |_| go(sandbox)>
                {icon(path)}
            </button>
        }
        .into_any()
    };
    view! {
        <div class="tools">
            {history(UNDO, "sandbox.undo", sandbox.earlier, Sandbox::undo)}
            {history(REDO, "sandbox.redo", sandbox.later, Sandbox::redo)}
            <button class="button to-bench" on:click=|_| go_to_tabs().unwrap_or_default()>{icon(TUNE)}{words.say("sandbox.edit")}</button>
            {files(sandbox)}
        </div>
        <div aria-live="polite">{live(move || withheld(sandbox))}</div>
    }
    .into_any()
}

/// On a narrow screen they stand below the player.
fn go_to_tabs() -> Option<()> {
    let tab = document().query_selector(".bench [role=tab][aria-selected=true]").ok()??;
    tab.scroll_into_view();
    tab.unchecked_into::<web_sys::HtmlElement>().focus().ok()
}

pub fn notice(message: Text, ways: Vec<AnyView>) -> AnyView {
    view! { <p class="advice"><span>{message}</span>{ways}</p> }.into_any()
}

/// Says what was left out of the draft, links and files.
fn withheld(sandbox: Sandbox) -> AnyView {
    let (good, language) = (sandbox.good.get(), sandbox.site.words.language());
    let (mut parts, comments) = good.withheld.clone();
    parts.extend((comments > 0).then(|| language.count("sandbox.comments", comments as u64)));
    if parts.is_empty() {
        return ().into_any();
    }
    let message = language.fill("sandbox.withheld", &[("what", &parts.join(", "))]);
    let remove = move |_| sandbox.apply(sandbox.good.get_untracked().text.clone());
    let remove =
        view! { <button on:click=remove>{language.say("sandbox.remove-withheld")}</button> };
    notice(text(move || message.clone()), vec![remove.into_any()])
}

fn files(sandbox: Sandbox) -> AnyView {
    let (words, chooser) = (sandbox.site.words, NodeRef::<Input>::new());
    let file = move || {
        let content = sandbox.good.get_untracked().text.clone();
        Some(TextFile { name: "scenario.toml".to_owned(), media_type: "application/toml", content })
    };
    let open = move |_| {
        let Some(input) = chooser.get_untracked() else { return };
        let file = input.files().and_then(|files| files.get(0));
        input.set_value("");
        file.into_iter().for_each(|file| spawn(open_file(sandbox, file)));
    };
    view! {
        <button class="button" popovertarget="scenario-files">{icon(FILE)}{words.say("sandbox.file")}</button>
        <div id="scenario-files" class="menu card" popover="auto">
            <button class="button" popovertarget="scenario-files" on:click=move |_| chooser.get_untracked().iter().for_each(|it| it.click())>
                {words.say("sandbox.open")}
            </button>
            {saveable(words, words.say("sandbox.save"), Box::new(file))}
            <button class="button" popovertarget="scenario-files" on:click=move |_| sandbox.apply(starter(sandbox.site))>
                {words.say("sandbox.start-over")}
            </button>
        </div>
        <input type="file" accept=".toml,text/plain" hidden node_ref=chooser on:change=open />
    }
    .into_any()
}

async fn open_file(sandbox: Sandbox, file: web_sys::File) {
    let refuse = |key| {
        let words = sandbox.site.words.0.get_untracked();
        sandbox.refusal.try_set(Some(Error::new(None, words.fill(key, &[("name", &file.name())]))));
    };
    if file.size() > MAX_BYTES as f64 {
        return refuse("sandbox.file-too-large");
    }
    let Some(text) = JsFuture::from(file.text()).await.ok().and_then(|text| text.as_string())
    else {
        return refuse("sandbox.file-unreadable");
    };
    if !sandbox.text.is_disposed() {
        sandbox.apply(text);
        if sandbox.error.get_untracked().is_some() {
            sandbox.tab.set(Tab::TEXT);
        }
    }
}
