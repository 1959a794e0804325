//! The import tab: what is pasted or dropped, and the list of it. The text stays in memory.

use std::rc::Rc;

use leptos::html::{Input as InputElement, Textarea};
use leptos::prelude::*;
use partiscope_import::{Choices, Found, Input, MAX_BYTES, Plan};
use partiscope_story::text::Language;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::js_sys::Reflect;
use web_sys::{DragEvent, FileList, InputEvent};

use super::{Sandbox, import_report};
use crate::browser::focus;
use crate::icons::{self, icon};
use crate::reactive::{Local, live, spawn, text};
use crate::words::styled;

/// It outlives the tab, so that an assumption can be changed after a look at the run.
#[derive(Clone, Copy)]
pub struct Desk {
    inputs: Local<Vec<Input>>,
    found: StoredValue<Found, LocalStorage>,
    pub choices: StoredValue<Choices>,
    /// `None` while there are no inputs.
    pub plan: Local<Option<Rc<Plan>>>,
}

impl Desk {
    pub fn new() -> Self {
        Self {
            inputs: RwSignal::new_local(Vec::new()),
            found: StoredValue::new_local(Found::default()),
            choices: StoredValue::new(Choices::default()),
            plan: RwSignal::new_local(None),
        }
    }

    /// Other inputs raise other questions, so the answers start again.
    fn change(self, change: impl FnOnce(&mut Vec<Input>)) {
        if self.inputs.try_update(change).is_some() {
            self.found.set_value(self.inputs.with_untracked(|inputs| Found::read(inputs)));
            self.choose(|choices| choices.answers.clear());
        }
    }

    pub fn choose(self, change: impl FnOnce(&mut Choices)) {
        self.choices.update_value(change);
        let plan = || Rc::new(self.found.with_value(|found| found.plan(&self.choices.get_value())));
        self.plan.set(self.inputs.with_untracked(|inputs| !inputs.is_empty()).then(plan));
    }

    /// A file's name, or a paste's number.
    pub fn name(self, input: usize, language: &Language) -> String {
        let name = self.inputs.with_untracked(|inputs| Some(inputs.get(input)?.name.clone()));
        let numbered = || language.fill("import.input", &[("n", &(input + 1).to_string())]);
        name.filter(|name| !name.is_empty()).unwrap_or_else(numbered)
    }
}

pub fn import(sandbox: Sandbox) -> AnyView {
    let (words, desk) = (sandbox.site.words, sandbox.import);
    let (field, chooser) = (NodeRef::<Textarea>::new(), NodeRef::<InputElement>::new());
    let (typed, hovering) = (RwSignal::new(false), RwSignal::new(false));
    let add = move || {
        let Some(field) = field.get_untracked() else { return };
        let text = field.value();
        if !text.trim().is_empty() {
            desk.change(|inputs| inputs.push(Input { name: String::new(), text }));
        }
        field.set_value("");
        typed.set(false);
        focus(&field);
    };
    // A paste is read at once, so that a password in it is not left on the screen.
    let type_in = move |event: web_sys::Event| match event.dyn_ref().map(InputEvent::input_type) {
        Some(kind) if kind.starts_with("insertFrom") && kind != "insertFromComposition" => add(),
        _ => typed.set(!event_target_value(&event).trim().is_empty()),
    };
    let hover = move |event: DragEvent| {
        event.prevent_default();
        hovering.set(true);
    };
    let drop = move |event: DragEvent| {
        hovering.set(false);
        if let Some(files) = dropped_files(&event).filter(|files| files.length() > 0) {
            event.prevent_default();
            add_files(desk, &files);
        }
    };
    let choose = move |event| {
        let chooser: web_sys::HtmlInputElement = event_target(&event);
        chooser.files().iter().for_each(|files| add_files(desk, files));
        chooser.set_value("");
    };
    let has_plan = Memo::new(move |_| desk.plan.with(Option::is_some));
    let rest = live(move || match has_plan.get() {
        true => untrack(|| import_report::report(sandbox)),
        false => guide(&words.language()),
    });
    view! {
        <div class="import" data-hovering=text(move || hovering.get().to_string())
            on:dragover=hover on:dragleave=move |_| hovering.set(false) on:drop=drop>
            <textarea node_ref=field spellcheck="false" autocapitalize="off" autocomplete="off"
                aria-label=words.say("import.tab.paste") placeholder=words.say("import.tab.paste-here") on:input=type_in />
            <div class="intake">
                <button class="button" on:click=move |_| chooser.get_untracked().iter().for_each(|it| it.click())>
                    {words.say("import.tab.choose-files")}
                </button>
                <button class="button" aria-disabled=text(move || (!typed.get()).to_string()) on:click=move |_| add()>
                    {words.say("import.tab.add")}
                </button>
                <input type="file" multiple hidden node_ref=chooser on:change=choose />
            </div>
            <ul class="inputs" aria-live="polite">{live(move || inputs(sandbox, field))}</ul>
            {rest}
        </div>
    }
    .into_any()
}

fn dropped_files(event: &DragEvent) -> Option<FileList> {
    let transfer = Reflect::get(event, &"dataTransfer".into()).ok()?;
    Reflect::get(&transfer, &"files".into()).ok()?.dyn_into().ok()
}

fn add_files(desk: Desk, files: &FileList) {
    let files: Vec<_> = (0..files.length()).filter_map(|place| files.get(place)).collect();
    spawn(async move {
        let mut read = Vec::new();
        for file in files {
            // Just enough of a large file to have it refused. One that cannot be read, such as a
            // folder, is listed as holding nothing.
            let start = file.slice_with_f64_and_f64(0.0, (MAX_BYTES + 4) as f64);
            let text = match start {
                Ok(start) => JsFuture::from(start.text()).await.ok().and_then(|it| it.as_string()),
                Err(_) => None,
            };
            read.push(Input { name: file.name(), text: text.unwrap_or_default() });
        }
        desk.change(|inputs| inputs.extend(read));
    });
}

fn inputs(sandbox: Sandbox, field: NodeRef<Textarea>) -> AnyView {
    let (language, desk) = (sandbox.site.words.language(), sandbox.import);
    let formats = desk.plan.get().map(|plan| plan.formats.clone()).unwrap_or_default();
    let rows = formats.iter().enumerate().map(|(place, formats)| {
        let name = desk.name(place, &language);
        let kinds: Vec<_> = formats.iter().map(|format| language.say(format.phrase())).collect();
        let label = language.fill("import.tab.remove", &[("name", &name)]);
        let remove = move |_| {
            desk.change(|inputs| _ = inputs.remove(place));
            field.get_untracked().iter().for_each(|field| focus(field));
        };
        view! {
            <li>
                <b>{name}</b>
                <span class="hint">{kinds.join(", ")}</span>
                <button class="button close" aria-label=label on:click=remove>{icon(icons::CLOSE)}</button>
            </li>
        }
        .into_any()
    });
    rows.collect::<Vec<_>>().into_any()
}

/// What can be pasted.
fn guide(language: &Language) -> AnyView {
    let part = |name: &str| {
        let [title, body] =
            ["title", "body"].map(|of| language.say(&format!("import.guide.{name}-{of}")));
        view! { <section class="guide"><h2>{title}</h2><p>{styled(&body)}</p></section> }.into_any()
    };
    Vec::from(["settings", "shape", "privacy"].map(part)).into_any()
}
