//! One field of the form. A value that would make the scenario wrong is refused beside it.

use leptos::prelude::*;
use partiscope_story::form::{Field, Input};

use super::Sandbox;
use crate::reactive::{Text, effect, live, text};
use crate::words::{Words, styled};

/// `variant` is the one that is being edited, or `None` for all.
pub fn field(sandbox: Sandbox, variant: RwSignal<Option<String>>, field: Field) -> AnyView {
    let words = sandbox.site.words;
    let id = format!("field-{}", field.keys().join("-"));
    let (input, default, is_setting) = (field.input.clone(), field.default, field.is_setting());
    let (field, refusal) = (StoredValue::new(field), RwSignal::new(String::new()));
    let value = Memo::new(move |_| {
        field.with_value(|field| field.read(&sandbox.good.get().written, variant.get().as_deref()))
    });
    let typed = RwSignal::new(value.get_untracked());
    effect(move || {
        sandbox.good.track();
        typed.set(value.get());
        refusal.set(String::new());
    });
    let write = move |event| {
        typed.set(event_target_value(&event));
        let (field, variant) = (field.get_value(), variant.get_untracked());
        let result =
            sandbox.change(&|text| field.write(text, variant.as_deref(), &typed.get_untracked()));
        refusal.set(result.err().map(|error| error.message.clone()).unwrap_or_default());
    };
    let invalid = text(move || (!refusal.get().is_empty()).to_string());
    let (own_id, help_id) = (id.clone(), format!("{id}-help"));
    let control = match input {
        Input::Choice(options) => view! {
            <select id=own_id aria-describedby=help_id.clone() aria-invalid=invalid on:change=write>
                {choices(words, options, default, typed)}
            </select>
        }
        .into_any(),
        _ => view! {
            <input type="text" id=own_id aria-describedby=help_id.clone() aria-invalid=invalid autocomplete="off"
                spellcheck="false" placeholder=default prop:value=text(move || typed.get()) on:change=write />
        }
        .into_any(),
    };
    let help = live(move || styled(&field.with_value(|it| it.help(&words.language()))).into_any());
    view! {
        <div class=if is_setting { "field setting" } else { "field" }>
            <label for=id>{text(move || field.with_value(|field| field.label(&words.language())))}</label>
            {control}
            <div id=help_id>
                <p class="hint">{help}" "<i>{aside(sandbox, variant, field, value)}</i></p>
                <p class="complaint" role="alert" lang="en">{text(move || refusal.get())}</p>
            </div>
        </div>
    }
    .into_any()
}

/// The default comes first. A value that only the text can give is offered too.
fn choices(
    words: Words,
    options: Vec<&'static str>,
    default: &'static str,
    value: RwSignal<String>,
) -> AnyView {
    live(move || {
        let (value, language) = (value.get(), words.language());
        let option = |name: &str, label: String| {
            view! { <option value=name.to_owned() selected=name == value>{label}</option> }
                .into_any()
        };
        let unset = match default {
            "" => language.say("form.unset"),
            _ => language.fill("form.by-default", &[("value", default)]),
        };
        let other = Some(value.as_str()).filter(|it| !it.is_empty() && !options.contains(it));
        let listed = options.iter().copied().chain(other).map(|name| option(name, name.to_owned()));
        [option("", unset)].into_iter().chain(listed).collect::<Vec<_>>().into_any()
    })
}

/// The value as a time, its default once it has another, and the variants that differ.
fn aside(
    sandbox: Sandbox,
    variant: RwSignal<Option<String>>,
    field: StoredValue<Field>,
    value: Memo<String>,
) -> Text {
    text(move || {
        let (field, value, language) =
            (field.get_value(), value.get(), sandbox.site.words.language());
        let spell = |value: &str| field.as_time(value).map(|time| language.duration(time));
        let mut parts =
            Vec::from_iter(spell(if value.is_empty() { field.default } else { &value }));
        let is_changed = !["", field.default].contains(&value.as_str());
        if is_changed && field.is_setting() && !field.default.is_empty() {
            let default = spell(field.default).unwrap_or_else(|| field.default.to_owned());
            parts.push(language.fill("form.default", &[("value", &default)]));
        }
        let others = sandbox.good.get().written.overriders(&field.keys());
        if variant.get().is_none() && !others.is_empty() {
            parts.push(language.fill("form.overridden", &[("names", &others.join(", "))]));
        }
        parts.join(" · ")
    })
}
