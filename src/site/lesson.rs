//! A lesson's page, which keeps the player and the address in step.

use std::rc::Rc;

use leptos::prelude::*;
use partiscope_sim::FULL;
use partiscope_story::course::Place;
use partiscope_story::lesson::{Choices, Lesson, Prose};
use partiscope_story::telling::Telling;

use super::address::Address;
use super::loading::{hand_over, unplayable, with_lesson};
use super::{Site, checked, embed, glossary, problem, progress, share};
use crate::icons::{self, icon};
use crate::player::{Mode, Move, Playback, Setup, Trim, player};
use crate::reactive::{Local, effect, live, text};

pub fn lesson_page(site: Site, id: String, embed: bool) -> AnyView {
    let Some(place) = site.course.with_value(|course| course.place(&id)) else {
        // The lean build is given only the lessons that it has.
        return if FULL { problem::unknown_lesson(site, id) } else { ().into_any() };
    };
    let show = move |lesson: Rc<Lesson>, prose: Local<Rc<Prose>>| {
        site.entitle(text(move || prose.get().title.clone()));
        let (lesson, place) = (StoredValue::new_local(lesson), place.clone());
        let stray_step = Memo::new(move |_| {
            site.address.get().get("step").filter(|name| lesson.get_value().step(name).is_none())
        });
        live(move || match stray_step.get() {
            Some(name) if FULL => problem::unknown_step(site, prose, name),
            Some(_) => hand_over(site),
            None => untrack(|| open(site, lesson.get_value(), prose, &place, embed)),
        })
    };
    with_lesson(site, id, Box::new(show))
}

fn open(
    site: Site,
    lesson: Rc<Lesson>,
    prose: Local<Rc<Prose>>,
    place: &Place,
    embed: bool,
) -> AnyView {
    let (lesson, _, choices) = position(&lesson, &site.address.get());
    let playback = match Telling::new(lesson, choices) {
        Ok(telling) => follow_address(site, telling, prose),
        Err(error) => return unplayable(site, error),
    };
    glossary::load(site, playback.glossary);
    let evidence = (!embed).then(|| {
        let links =
            vec![sandbox_link(site, place.id.clone()), checked::evidence(site, place.id.clone())];
        view! { <p class="evidence">{links}</p> }
    });
    let footnote = vec![stray_value(site, playback), evidence.into_any()].into_any();
    let eyebrow = eyebrow(site, place.clone());
    if embed {
        return embed::player(site, playback, eyebrow, footnote);
    }
    progress::follow(site, playback, place.clone());
    let exit = way_on(site, playback, place);
    let player = player(playback, Trim { mode: Mode::Page, eyebrow, footnote, exit });
    if FULL { vec![player, share::of_lesson(site, playback)].into_any() } else { player }
}

/// A playback that is wherever the address says, and writes its own moves there.
pub fn follow_address(site: Site, telling: Telling, prose: Local<Rc<Prose>>) -> Playback {
    let (address, lesson) = (site.address.get(), telling.lesson.clone());
    let (_, step, _) = position(&lesson, &address);
    let on_move = Box::new(move |playback, how| {
        site.move_to(address_of(site, playback), how == Move::Stepped)
    });
    let playback =
        Playback::new(Setup { words: site.words, prose, telling, step, showreel: false, on_move });
    let playback = embed::range(&lesson, &address).map_or(playback, |range| playback.within(range));
    let page = address.page();
    effect(move || {
        let address = site.address.get();
        if address.page() == page {
            let (told, step, choices) = position(&lesson, &address);
            playback.retell(told, choices);
            if step != playback.step.get_untracked() {
                playback.show(step);
            }
        }
    });
    playback
}

/// The lesson with any text that an address types into it, and the step and values that it names.
pub fn position(lesson: &Rc<Lesson>, address: &Address) -> (Rc<Lesson>, usize, Choices) {
    let (mut told, mut choices) = (lesson.clone(), lesson.starting_choices());
    for control in &lesson.controls {
        let Some(name) = address.get(&control.id) else { continue };
        if FULL && let Ok(typed) = told.with_typed(&control.id, &name) {
            told = typed;
        }
        told.choose(&mut choices, &control.id, &name);
    }
    let step = address.get("step").and_then(|name| lesson.step(&name)).unwrap_or(0);
    let range = embed::range(lesson, address);
    (told, range.map_or(step, |[first, last]| step.clamp(first, last)), choices)
}

fn address_of(site: Site, playback: Playback) -> Address {
    let (telling, step) = (playback.telling.get_untracked(), playback.step.get_untracked() + 1);
    let address = site.address.get_untracked().with("step", Some(&step.to_string()));
    telling.lesson.controls.iter().zip(&telling.choices).fold(
        address,
        |address, (control, &stop)| {
            address.with(&control.id, (stop != control.start).then_some(&control.stops[stop].name))
        },
    )
}

/// The same step and "what if" values, to be changed freely.
fn sandbox_link(site: Site, lesson: String) -> AnyView {
    let href = text(move || site.address.get().at("sandbox").with("lesson", Some(&lesson)).href());
    view! { <a href=href>{site.words.say("player.sandbox")}</a> }.into_any()
}

/// Says so when the address asks for a value that a control does not have.
fn stray_value(site: Site, playback: Playback) -> AnyView {
    let notice = text(move || {
        let (address, lesson) = (site.address.get(), playback.telling.get().lesson.clone());
        let stray = lesson.controls.iter().find_map(|control| {
            let value = address.get(&control.id)?;
            control.stops.iter().all(|stop| stop.name != value).then_some((&control.id, value))
        });
        let say = |(name, value): (&String, String)| {
            if FULL && let Err(mistake) = lesson.with_typed(name, &value) {
                return mistake.say(&site.words.language());
            }
            site.words.language().fill("problem.no-stop", &[("name", name), ("value", &value)])
        };
        stray.map(say).unwrap_or_default()
    });
    view! { <p class="notice">{notice}</p> }.into_any()
}

fn eyebrow(site: Site, place: Place) -> AnyView {
    let words = text(move || {
        let track = site.words.now(&format!("track.{}", place.track));
        let [n, all] = [place.number, place.of].map(|number| number.to_string());
        site.words.language().fill("player.place", &[("track", &track), ("n", &n), ("all", &all)])
    });
    view! { <p class="eyebrow">{words}</p> }.into_any()
}

/// The next lesson, or the recap after the last.
fn way_on(site: Site, playback: Playback, place: &Place) -> AnyView {
    let (path, name) = match &place.next {
        Some(next) => (format!("lesson/{next}"), "player.next-lesson"),
        None => (format!("recap/{}", place.track), "site.recap-link"),
    };
    let finished = move || playback.step.get() == playback.last_step();
    let class =
        text(move || if finished() { "button exit primary" } else { "button exit" }.to_owned());
    view! {
        <a class=class href=site.href(path) aria-label=site.words.say(name)>
            <span>{site.words.say(name)}</span>
            {icon(icons::NEXT)}
        </a>
    }
    .into_any()
}
