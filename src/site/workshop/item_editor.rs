//! One item of a playlist that is being edited.

use std::rc::Rc;

use leptos::prelude::*;
use partiscope_story::lesson::{Lesson, Prose};
use partiscope_story::playlist::{Activity, Item, MOST_MINUTES, Selection};
use partiscope_story::text::Rich;

use super::editor::{Editor, writing};
use crate::icons::{self, icon};
use crate::reactive::{Local, effect, text};
use crate::site::loading::with_lesson;

const UP: &str = "M8 13V3M4 7l4-4 4 4";
const DOWN: &str = "M8 3v10M4 9l4 4 4-4";

pub fn row(editor: Editor, place: usize, item: Item) -> AnyView {
    let words = editor.site.words;
    let title = item.title(&words.language());
    let details = match item.activity {
        Activity::Lesson(selection) => {
            let id = selection.id.clone();
            let show = move |lesson, prose| lesson_fields(editor, place, &selection, lesson, prose);
            with_lesson(editor.site, id, Box::new(show))
        }
        Activity::Discussion(question) => {
            let write =
                move |it| editor.change(place, |item| item.activity = Activity::Discussion(it));
            writing(words.now("workshop.question"), &question, Box::new(write))
        }
        Activity::Challenge(_) | Activity::Break => ().into_any(),
    };
    let write_note = move |note| editor.change(place, |item| item.note = note);
    let parts = vec![
        minutes(editor, place, item.minutes),
        details,
        writing(words.now("workshop.note"), &item.note, Box::new(write_note)),
    ];
    view! {
        <li class="card" aria-label=title.clone()>
            <header><h2>{format!("{}. {title}", place + 1)}</h2>{tools(editor, place)}</header>
            <div class="fields">{parts}</div>
        </li>
    }
    .into_any()
}

fn tools(editor: Editor, place: usize) -> Vec<AnyView> {
    let (words, count) = (editor.site.words, editor.draft.with(|draft| draft.items.len()));
    let id = |name: &str, place: usize| format!("{name}-{place}");
    let button = |name: &'static str, path, usable: bool, press: Box<dyn Fn()>| {
        view! {
            <button
                id=id(name, place)
                class="button"
                aria-label=words.say(name)
                aria-disabled=(!usable).to_string()
                on:click=move |_| press()
            >
                {icon(path)}
            </button>
        }
        .into_any()
    };
    let mover = |name, path, to: Option<usize>| {
        let swap = move || {
            if let Some(to) = to {
                editor.rearrange(Some(id(name, to)), |items| items.swap(place, to));
            }
        };
        button(name, path, to.is_some(), Box::new(swap))
    };
    let heir = (count > 1).then(|| id("workshop.remove", place.min(count - 2)));
    let remove = move || editor.rearrange(heir.clone(), |items| drop(items.remove(place)));
    vec![
        mover("workshop.up", UP, place.checked_sub(1)),
        mover("workshop.down", DOWN, Some(place + 1).filter(|&to| to < count)),
        button("workshop.remove", icons::CLOSE, true, Box::new(remove)),
    ]
}

fn minutes(editor: Editor, place: usize, minutes: u32) -> AnyView {
    let (words, refused) = (editor.site.words, RwSignal::new(false));
    let write = move |event| {
        let minutes = event_target_value(&event).parse().ok();
        let minutes = minutes.filter(|minutes| (1..=MOST_MINUTES).contains(minutes));
        refused.set(minutes.is_none());
        editor.change(place, |item| item.minutes = minutes.unwrap_or(item.minutes));
    };
    let complaint = text(move || match refused.get() {
        true => words.language().count("workshop.minutes-range", MOST_MINUTES.into()),
        false => String::new(),
    });
    view! {
        <label class="minutes">
            <span>{words.say("workshop.minutes-field")}</span>
            <input type="number" min="1" max=MOST_MINUTES.to_string() value=minutes.to_string() on:input=write />
        </label>
        <p class="complaint" role="alert">{complaint}</p>
    }
    .into_any()
}

/// The first and the last step, and the "what if" values.
fn lesson_fields(
    editor: Editor,
    place: usize,
    selection: &Selection,
    lesson: Rc<Lesson>,
    prose: Local<Rc<Prose>>,
) -> AnyView {
    let Ok((steps, choices)) = selection.resolve(&lesson) else { return ().into_any() };
    let (language, prose, id) = (editor.site.words.language(), prose.get(), selection.id.clone());
    let [first, last] = [*steps.start(), *steps.end()].map(RwSignal::new);
    let stops: Vec<_> = choices.into_iter().map(RwSignal::new).collect();
    let plain = |text: &str| Rich::parse(text).to_string();
    let headings = (1..).zip(&lesson.steps).map(|(number, step)| {
        format!("{number}. {}", plain(prose.passage(&step.id).map_or("", |it| &it.heading)))
    });
    let headings: Vec<_> = headings.collect();
    // Either end pushes the other along, so that a range is never empty.
    let push_last = move |step| last.update(|last| *last = (*last).max(step));
    let push_first = move |step| first.update(|first| *first = (*first).min(step));
    let mut fields = vec![
        list(language.say("workshop.from"), headings.clone(), first, Box::new(push_last)),
        list(language.say("workshop.to"), headings, last, Box::new(push_first)),
    ];
    for (control, &stop) in lesson.controls.iter().zip(&stops) {
        let names = (0..control.stops.len()).map(|stop| control.label(stop, &prose, &language));
        let name = plain(prose.label(&control.id).unwrap_or(&control.id));
        fields.push(list(name, names.collect(), stop, Box::new(drop)));
    }
    let mut touched = false;
    effect(move || {
        let choices = stops.iter().map(|stop| stop.get()).collect();
        let selection = Selection::of(&id, &lesson, first.get()..=last.get(), &choices);
        if std::mem::replace(&mut touched, true) {
            editor.change(place, |item| item.activity = Activity::Lesson(selection));
        }
    });
    fields.into_any()
}

fn list(
    name: String,
    options: Vec<String>,
    chosen: RwSignal<usize>,
    also: Box<dyn Fn(usize)>,
) -> AnyView {
    let options = options.into_iter().enumerate().map(|(place, name)| {
        view! { <option value=place.to_string() prop:selected=move || chosen.get() == place>{name}</option> }.into_any()
    });
    let choose = move |event| {
        if let Ok(place) = event_target_value(&event).parse() {
            chosen.set(place);
            also(place);
        }
    };
    view! { <label><span>{name}</span><select on:change=choose>{options.collect::<Vec<_>>()}</select></label> }.into_any()
}
