//! The player alone in somebody else's page: in a frame, or as an element.

mod guest;
mod scenario;
mod visibility;

pub use guest::{Guest, Source, guest};
use leptos::html::Div;
use leptos::prelude::*;
use partiscope_sim::FULL;
use partiscope_story::lesson::Lesson;
pub use scenario::scenario;
pub use visibility::on_screen;
use wasm_bindgen::JsValue;
use web_sys::js_sys::{Object, Reflect};
use web_sys::{CustomEvent, CustomEventInit, Element};

use super::{Address, Site, problem};
use crate::browser::prefers_stillness;
use crate::icons::{self, icon};
use crate::loader;
use crate::player::{self, Mode, Playback, Trim};
use crate::reactive::{Text, effect, live, text};

/// What a host chooses to show, and so what takes a new player when it changes.
pub fn cut(address: &Address) -> Option<[Option<String>; 4]> {
    address.is_embed().then(|| ["steps", "autoplay", "s", "group"].map(|name| address.get(name)))
}

/// The first and the last step, if the address limits them to a range that the lesson has.
#[inline(always)]
pub fn range(lesson: &Lesson, address: &Address) -> Option<[usize; 2]> {
    if !FULL || !address.is_embed() {
        return None;
    }
    Some(lesson.step_range(&address.get("steps")?)?.into_inner().into())
}

pub fn player(site: Site, playback: Playback, eyebrow: AnyView, footnote: AnyView) -> AnyView {
    let trim = Trim { mode: Mode::Embed, eyebrow, footnote, exit: way_out(site) };
    if !FULL {
        return player::player(playback, trim);
    }
    let (address, lesson) = (site.address.get(), playback.telling.get().lesson.clone());
    if let Some(steps) = address.get("steps").filter(|_| range(&lesson, &address).is_none()) {
        let all = lesson.steps.len().to_string();
        let cause = move || {
            site.words.language().fill("embed.no-range", &[("steps", &steps), ("all", &all)])
        };
        return problem::refused(site, text(cause));
    }
    let frame = NodeRef::<Div>::new();
    let autoplay = address.get("autoplay").is_some_and(|on| on == "1") && !prefers_stillness();
    effect(move || {
        if let Some(frame) = frame.get() {
            play_only_on_screen(playback, on_screen(&frame), autoplay);
            announce_steps(playback, frame.into());
        }
    });
    view! { <div class="guest" node_ref=frame>{player::player(playback, trim)}</div> }.into_any()
}

fn play_only_on_screen(playback: Playback, on_screen: RwSignal<bool>, mut waits_to_play: bool) {
    let busy = Memo::new(move |_| playback.playing.get() || playback.clock.get().rate.is_some());
    effect(move || {
        if on_screen.get() {
            if std::mem::take(&mut waits_to_play) {
                untrack(|| playback.rest(true));
            }
        } else if busy.get() {
            waits_to_play |= playback.playing.get_untracked();
            untrack(|| playback.rest(false));
        }
    });
}

/// Tells the host page of each step after the one that the player opened on.
fn announce_steps(playback: Playback, source: Element) {
    let mut shown = playback.step.get_untracked();
    effect(move || {
        let step = playback.step.get();
        if std::mem::replace(&mut shown, step) == step {
            return;
        }
        let (lesson, detail) = (playback.telling.get_untracked().lesson.clone(), Object::new());
        let facts: [(&str, JsValue); 3] = [
            ("step", (step as u32 + 1).into()),
            ("id", lesson.steps[step].id.as_str().into()),
            ("steps", (lesson.steps.len() as u32).into()),
        ];
        for (name, value) in facts {
            Reflect::set(&detail, &name.into(), &value).ok();
        }
        let options = CustomEventInit::new();
        options.set_bubbles(true);
        options.set_composed(true);
        options.set_detail(&detail);
        if let Ok(event) = CustomEvent::new_with_event_init_dict("stepchange", &options) {
            source.dispatch_event(&event).ok();
        }
    });
}

/// The same step on the whole site, in a tab of its own.
fn way_out(site: Site) -> AnyView {
    let whole = move || {
        let address = site.address.get().with("embed", None);
        if FULL { address.with("steps", None).with("autoplay", None) } else { address }
    };
    if !loader::is_element() {
        return exit_link(site, text(move || whole().href()));
    }
    let guest = use_context::<Guest>();
    live(move || match guest.and_then(|guest| Some((guest.site.get()?, guest.link()))) {
        Some((home, scenario)) => exit_link(
            site,
            text(move || format!("{home}{}", whole().with("s", scenario.as_deref()).href())),
        ),
        None => ().into_any(),
    })
}

fn exit_link(site: Site, href: Text) -> AnyView {
    view! {
        <a class="exit" href=href target="_blank" aria-label=site.words.say("player.open")>
            <span>{site.words.say("player.open")}</span>
            {icon(icons::OUT)}
        </a>
    }
    .into_any()
}
