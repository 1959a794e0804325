//! The scenario as text, with an error at its line.

use gloo_timers::callback::Timeout;
use leptos::html::Textarea;
use leptos::prelude::*;

use super::Sandbox;
use crate::loader;
use crate::reactive::{effect, live, text};

/// What is typed is read after a pause this long, and becomes one step of the history.
const PAUSE_MS: u32 = 350;

pub fn editor(sandbox: Sandbox) -> AnyView {
    let (words, field) = (sandbox.site.words, NodeRef::<Textarea>::new());
    let (typed, pause) = (RwSignal::new(String::new()), StoredValue::new_local(None));
    effect(move || {
        let (Some(field), text) = (field.get(), sandbox.text.get()) else { return };
        pause.set_value(None);
        // Setting it moves the caret, and empties the field's own history.
        if field.value() != text {
            field.set_value(&text);
        }
        typed.set(text);
    });
    let commit = move || {
        if pause.try_update_value(Option::take).flatten().is_some() {
            sandbox.apply(typed.get_untracked());
        }
    };
    let type_in = move |event| {
        typed.set(event_target_value(&event));
        typed.with_untracked(|text| loader::keep(text));
        pause.set_value(Some(Timeout::new(PAUSE_MS, commit)));
    };
    let lines = Memo::new(move |_| typed.with(|text| text.split('\n').count()));
    let numbers = text(move || (1..=lines.get()).map(|line| format!("{line}\n")).collect());
    let line = move || sandbox.error.get().and_then(|error| error.line);
    view! {
        <div class="editor">
            <div class="sheet">
                <pre class="numbers" aria-hidden="true">{numbers}</pre>
                <mark hidden=move || line().is_none() style=text(move || format!("--wrong:{}", line().unwrap_or(0))) />
                // The field takes its size from this unseen copy, so that the sheet does the scrolling.
                <pre class="shadow" aria-hidden="true">{text(move || typed.get() + " ")}</pre>
                <textarea
                    node_ref=field
                    spellcheck="false"
                    autocapitalize="off"
                    autocomplete="off"
                    wrap="off"
                    aria-label=words.say("sandbox.text-label")
                    aria-describedby="text-verdict"
                    aria-invalid=text(move || sandbox.error.get().is_some().to_string())
                    on:input=type_in
                    on:blur=move |_| commit()
                />
            </div>
        </div>
        <div id="text-verdict" aria-live="polite">{live(move || verdict(sandbox, field))}</div>
    }
    .into_any()
}

fn verdict(sandbox: Sandbox, field: NodeRef<Textarea>) -> AnyView {
    let language = sandbox.site.words.language();
    let Some(error) = sandbox.error.get() else { return remarks(sandbox) };
    let jump = error.line.map(|line| {
        let name = language.fill("sandbox.line", &[("n", &line.to_string())]);
        view! { <button on:click=move |_| select_line(field, line).unwrap_or_default()>{name}</button> }
    });
    view! {
        <p class="complaint">{jump}" "<span lang="en">{error.message.clone()}</span></p>
        <p class="hint">{language.say("sandbox.last-good")}</p>
    }
    .into_any()
}

/// What is valid, but may not be what the writer meant.
fn remarks(sandbox: Sandbox) -> AnyView {
    let (good, language) = (sandbox.good.get(), sandbox.site.words.language());
    let ignored = good.file.ignored.iter().filter(|name| !good.withheld.0.contains(name));
    let unmet = sandbox.telling.get().map(|telling| telling.unmet.clone()).unwrap_or_default();
    let lists: [(_, Vec<_>); 2] = [
        ("sandbox.ignored", ignored.cloned().collect()),
        (
            "sandbox.unmet",
            unmet.iter().map(|(variant, miss)| format!("{variant}: {miss}")).collect(),
        ),
    ];
    let remark = |(key, list): (&str, Vec<String>)| {
        let remark = (!list.is_empty()).then(|| language.fill(key, &[("what", &list.join("; "))]));
        remark.map(|remark| view! { <p class="hint">{remark}</p> }).into_any()
    };
    Vec::from(lists.map(remark)).into_any()
}

fn select_line(field: NodeRef<Textarea>, line: usize) -> Option<()> {
    let field = field.get_untracked()?;
    let text = field.value();
    let length = |line: &str| line.encode_utf16().count() as u32;
    let start: u32 = text.split('\n').take(line - 1).map(|line| length(line) + 1).sum();
    field.set_selection_range(start, start + length(text.split('\n').nth(line - 1)?)).ok()?;
    crate::browser::focus(&field);
    field.parent_element()?.query_selector("mark").ok()??.scroll_into_view_with_bool(false);
    Some(())
}
