//! The speaker's notes. The talk draws them into an empty window of its own, so they need no
//! server and no messages, and work from a file too.

use std::any::Any;

use gloo_events::EventListener;
use leptos::mount::mount_to;
use leptos::prelude::*;
use partiscope_story::playlist::{Activity, Slide};
use partiscope_story::text::Rich;
use web_sys::{Document, Window};

use super::cover::Cover;
use super::stopwatch::clock;
use super::{Talk, keys};
use crate::browser::fetch_from_host;
use crate::reactive::{spawn, text};

const NAME: &str = "partiscope-notes";
const FEATURES: &str = "popup,width=900,height=680";

/// The window, and what keeps its content and its keys alive.
type Opened = (Window, Box<dyn Any>);

#[derive(Clone, Copy)]
pub struct NotesWindow(StoredValue<Option<Opened>, LocalStorage>);

impl NotesWindow {
    /// It closes with the talk, which it could no longer follow.
    pub fn new() -> Self {
        let notes = Self(StoredValue::new_local(None));
        on_cleanup(move || notes.close());
        StoredValue::new_local(EventListener::new(&window(), "pagehide", move |_| notes.close()));
        notes
    }

    fn take(self) -> Option<Window> {
        Some(self.0.try_update_value(Option::take)??.0)
    }

    fn close(self) {
        self.take().map(|popup| popup.close());
    }

    /// One that is open already stays where the presenter has put it.
    pub fn open(self, talk: Talk) {
        self.take();
        let opened = window().open_with_url_and_target_and_features("", NAME, FEATURES);
        let filled = opened.ok().flatten().and_then(|popup| {
            let page = popup.document()?;
            dress(&page, &talk.site.words.now("present.notes"))?;
            let content = mount_to(page.body()?, move || notes(talk));
            popup.focus().ok();
            let life: Box<dyn Any> = Box::new((content, keys::listen(talk, &popup)));
            Some((popup, life))
        });
        talk.notice.set(filled.is_none().then_some("present.blocked"));
        self.0.set_value(filled);
    }
}

/// Gives the empty page this one's styles, language and theme.
fn dress(page: &Document, title: &str) -> Option<()> {
    let (head, root) = (page.head()?, page.document_element()?);
    head.set_text_content(None);
    page.set_title(title);
    for name in ["lang", "data-theme"] {
        let value = document().document_element()?.get_attribute(name);
        root.set_attribute(name, &value.unwrap_or_default()).ok()?;
    }
    let all = document().get_elements_by_tag_name("*");
    let is_style = |it: &web_sys::Element| it.matches("style, link[rel=stylesheet]") == Ok(true);
    for style in (0..all.length()).filter_map(|place| all.item(place)).filter(is_style) {
        let copy = page.create_element("style").ok()?;
        copy.set_text_content(style.text_content().as_deref());
        head.append_child(&copy).ok()?;
        // An empty window has no address, so the talk's own does the fetching.
        if let Some(rules) = style.get_attribute("href").map(fetch_from_host) {
            spawn(async move { copy.set_text_content(rules.await.ok().as_deref()) });
        }
    }
    Some(())
}

/// Everything in the window but the time.
#[derive(Clone, Default, PartialEq)]
struct Sheet {
    place: String,
    heading: String,
    caption: String,
    answer: String,
    step_note: String,
    item_note: String,
    next: String,
}

impl Sheet {
    fn of(talk: Talk) -> Self {
        let (programme, language, slide) =
            (talk.programme(), talk.site.words.language(), talk.slide());
        let title_of =
            |slide: Slide| Some(programme.playlist.items[slide.item()?].title(&language));
        let plain = |text: &str| Rich::parse(text).to_string();
        let item = slide.item().map(|item| &programme.playlist.items[item]);
        let excerpt = slide.item().and_then(|item| programme.excerpt(item));
        let next = programme.slides.get(talk.place.get() + 1).map(|&next| {
            let heading = programme.heading(next, &language);
            match title_of(next).filter(|title| next.item() != slide.item() && *title != heading) {
                Some(title) => format!("{title} · {heading}"),
                None => heading,
            }
        });
        let mut sheet = Self {
            place: title_of(slide).unwrap_or_default(),
            heading: programme.heading(slide, &language),
            item_note: item.map(|item| plain(&item.note)).unwrap_or_default(),
            next: next.unwrap_or_default(),
            ..Self::default()
        };
        match (slide, excerpt, item.map(|item| &item.activity)) {
            (Slide::Step { step, .. }, Some(excerpt), _) => {
                sheet.step_note = plain(excerpt.note(step))
            }
            (_, Some(excerpt), _) => sheet.caption = plain(&excerpt.prose.takeaway),
            (_, _, Some(Activity::Discussion(question))) => sheet.caption = plain(question),
            _ => {}
        }
        if let Some(challenge) = item.and_then(|item| item.challenge(&language)) {
            sheet.caption = plain(&challenge.incident);
            let last_hint = challenge.hints.last().cloned().unwrap_or_default();
            sheet.answer = plain(&format!("{last_hint}\n{}", challenge.explanation));
        }
        let Some(cue) = talk.cue.get() else { return sheet };
        (sheet.heading, sheet.caption) =
            (cue.caption.heading.to_string(), cue.caption.body.to_string());
        if let Some(question) = cue.caption.question {
            let right = question.choices.iter().filter(|choice| choice.right);
            let right: String = right.map(|choice| format!("{}\n", choice.text)).collect();
            sheet.answer = format!("{right}{}", question.explanation);
        }
        if cue.is_off_script {
            (sheet.place, sheet.step_note) = (language.say("present.live"), String::new());
        }
        Self { next: cue.next.unwrap_or(sheet.next), ..sheet }
    }
}

/// Only its texts change. In some browsers Leptos could not rebuild another window's elements.
fn notes(talk: Talk) -> AnyView {
    let (words, sheet) = (talk.site.words, Memo::new(move |_| Sheet::of(talk)));
    let field = |read: fn(Sheet) -> String| text(move || read(sheet.get()));
    let part = |class: &'static str, name, read: fn(Sheet) -> String| {
        view! {
            <section class=class hidden=move || read(sheet.get()).is_empty()>
                <h2>{words.say(name)}</h2>
                <p>{field(read)}</p>
            </section>
        }
        .into_any()
    };
    let parts = vec![
        part("answer", "player.right-answer", |sheet| sheet.answer),
        part("say", "present.say", |sheet| sheet.step_note),
        part("about", "present.about", |sheet| sheet.item_note),
    ];
    let button = |name, act: fn(Talk)| {
        view! { <button class="button" on:click=move |_| untrack(|| act(talk))>{words.say(name)}</button> }.into_any()
    };
    let buttons = vec![
        button("player.back", Talk::back),
        button("player.next", Talk::forward),
        button("present.blank", |talk| talk.toggle(Cover::Blank)),
        button("present.reset-time", |talk| {
            talk.stopwatch.set(talk.programme().planned(talk.place.get())[0]);
        }),
    ];
    view! {
        <main class="speaker">
            {time(talk)}
            <article aria-live="polite" tabindex="0">
                <p class="covered" hidden=move || talk.cover.get().is_none()>{words.say("present.covered")}</p>
                <p class="eyebrow">{field(|sheet| sheet.place)}</p>
                <h1>{field(|sheet| sheet.heading)}</h1>
                <p class="shown">{field(|sheet| sheet.caption)}</p>
                {parts}
            </article>
            <footer>{part("coming", "present.next", |sheet| sheet.next)}{buttons}</footer>
        </main>
    }
    .into_any()
}

/// The time used, against the plan.
fn time(talk: Talk) -> AnyView {
    let (words, watch) = (talk.site.words, talk.stopwatch);
    let planned = move || talk.programme().planned(talk.place.get());
    let plan = text(move || {
        let [until, all] = [planned()[1], talk.programme().playlist.minutes() * 60].map(clock);
        words.language().fill("present.plan", &[("until", &until), ("all", &all)])
    });
    let verdict = text(move || {
        let ([start, end], used) = (planned(), watch.used());
        match [used.saturating_sub(end) / 60, start.saturating_sub(used) / 60] {
            [0, 0] => words.now("present.on-time"),
            [0, ahead] => words.language().count("present.ahead", ahead.into()),
            [behind, _] => words.language().count("present.behind", behind.into()),
        }
    });
    view! {
        <header>
            <p role="timer">{text(move || clock(watch.used()))}</p>
            <b>{verdict}</b>
            <span>{plan}</span>
        </header>
    }
    .into_any()
}
