//! The first screen: a running comparison, and the lessons below it.

use std::rc::Rc;

use leptos::prelude::*;
use partiscope_story::course::{SHOWREEL, SHOWREEL_STEP, Track, head};
use partiscope_story::lesson::{Lesson, Prose};
use partiscope_story::telling::Telling;

use super::Site;
use super::loading::{unplayable, with_lesson};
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
    let start = site.link(
        "button primary",
        format!("lesson/{first}"),
        vec![words.say("site.start").into_any(), icon(icons::NEXT)],
    );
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
            {tracks(site)}
            <footer>
                {site.link("", "checked".to_owned(), vec![words.say("checked.title").into_any()])}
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

fn track(site: Site, track: &Track) -> AnyView {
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
    let face = view! { <b>{title}</b><span>{styled(&summary)}</span> }.into_any();
    site.link("lesson-card card", format!("lesson/{id}"), vec![face])
}
