//! The first screen: a running comparison, and the lessons below it.

use std::rc::Rc;

use leptos::prelude::*;
use partiscope_story::course::{self, SHOWREEL, SHOWREEL_STEP, head};
use partiscope_story::lesson::{Lesson, Prose};
use partiscope_story::telling::Telling;

use super::loading::{unplayable, with_lesson};
use super::{Site, progress};
use crate::browser::prefers_stillness;
use crate::icons::{self, icon};
use crate::player::{Mode, Playback, Setup, Trim, player};
use crate::reactive::{Local, live};
use crate::words::styled;

pub fn home(site: Site) -> AnyView {
    let words = site.words;
    site.entitle(words.say("site.headline"));
    let first =
        site.course.with_value(|course| course.lessons().next().unwrap_or_default().to_owned());
    let cleared = RwSignal::new(false);
    let way_in = move || {
        cleared.track();
        let beginning = site.address.get().to(&format!("lesson/{first}")).href();
        progress::way_back(site).unwrap_or((words.now("site.start"), beginning))
    };
    let start = live(move || {
        let (label, href) = way_in();
        view! { <a class="button primary" href=href>{vec![label.into_any(), icon(icons::NEXT)]}</a> }.into_any()
    });
    let lists = live(move || {
        cleared.track();
        vec![tracks(site), extras(site)].into_any()
    });
    let showreel = with_lesson(
        site,
        SHOWREEL.to_owned(),
        Box::new(move |lesson, prose| showreel(site, lesson, prose)),
    );
    view! {
        <div class="home">
            <div class="pitch">
                <h1>{words.say("site.headline")}</h1>
                <p>{words.say("site.lede")}</p>
                {start}
            </div>
            <div class="hero">{showreel}</div>
            {lists}
            <footer>
                {site.link("", "checked".to_owned(), vec![words.say("checked.title").into_any()])}
                {progress::clear_button(site, cleared)}
                <p>{words.say("site.footer")}</p>
                <p>{words.say("site.trademark")}</p>
            </footer>
        </div>
    }
    .into_any()
}

fn showreel(site: Site, lesson: Rc<Lesson>, prose: Local<Rc<Prose>>) -> AnyView {
    let step = lesson.step(SHOWREEL_STEP).unwrap_or(0);
    let telling = match Telling::new(lesson.clone(), lesson.starting_choices()) {
        Ok(telling) => telling,
        Err(error) => return unplayable(site, error),
    };
    let setup = Setup {
        words: site.words,
        prose,
        telling,
        step,
        showreel: true,
        on_move: Box::new(|_, _| {}),
    };
    let playback = Playback::new(setup);
    if !prefers_stillness() {
        playback.toggle_playing();
    }
    let onward = vec![site.words.say("site.hero-link").into_any(), icon(icons::NEXT)];
    let exit = site.link("exit", format!("lesson/{SHOWREEL}"), onward);
    player(
        playback,
        Trim { mode: Mode::Showreel, eyebrow: ().into_any(), footnote: ().into_any(), exit },
    )
}

pub fn tracks(site: Site) -> AnyView {
    live(move || {
        site.course
            .get_value()
            .tracks
            .iter()
            .map(|each| track(site, each))
            .collect::<Vec<_>>()
            .into_any()
    })
}

fn track(site: Site, track: &course::Track) -> AnyView {
    let cards: Vec<_> = track
        .lessons
        .iter()
        .map(|id| view! { <li>{lesson_card(site, id)}</li> }.into_any())
        .collect();
    let recap = site.link(
        "exit",
        format!("recap/{}", track.id),
        vec![site.words.now("site.recap-link").into_any(), icon(icons::NEXT)],
    );
    view! {
        <section class="track">
            <h2>{site.words.now(&format!("track.{}", track.id))}</h2>
            {recap}
            <ol>{cards}</ol>
        </section>
    }
    .into_any()
}

pub fn lesson_card(site: Site, id: &str) -> AnyView {
    let Prose { title, summary, .. } = head(id, &site.words.language()).unwrap_or_default();
    let path = format!("lesson/{id}");
    let tick = progress::tick(site, &path, "site.finished");
    card(site, path, title, &summary, tick)
}

pub fn card(site: Site, path: String, title: String, summary: &str, tick: AnyView) -> AnyView {
    let face = view! { <b>{title}</b><span>{styled(summary)}</span> }.into_any();
    site.link("lesson-card card", path, vec![face, tick])
}

/// What there is beside the lessons.
fn extras(site: Site) -> AnyView {
    let mut cards = Vec::new();
    for page in ["challenges", "glossary"] {
        let [title, lede] = ["", "-lede"].map(|part| site.words.now(&format!("site.{page}{part}")));
        cards.push(card(site, page.to_owned(), title, &lede, ().into_any()));
    }
    view! { <div class="extras">{cards}</div> }.into_any()
}
