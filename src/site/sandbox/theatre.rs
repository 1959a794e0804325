//! The player of the sandbox's run. Each run gets a new one, at the same instant as the last.

use std::rc::Rc;

use leptos::prelude::*;
use partiscope_story::narrate;
use partiscope_story::telling::Telling;
use wasm_bindgen::JsCast;

use super::running::Running;
use super::{Sandbox, opening, track};
use crate::breaker::{Breaker, Inject};
use crate::browser::focus;
use crate::player::{Mode, Playback, Setup, Trim, player};
use crate::reactive::{effect, live, text};

pub fn theatre(sandbox: Sandbox) -> AnyView {
    let running = Running::new(sandbox);
    // A link may name a step instead of an instant, and only its run knows when that is.
    let address = sandbox.site.address.get();
    let names_step = address.get("s").is_some() && address.get("t").is_none();
    let named_step = StoredValue::new(address.get("step").filter(|_| names_step));
    let player = live(move || {
        running.fresh.track();
        let Some(telling) = running.fresh.try_update_untracked(Option::take).flatten() else {
            return ().into_any();
        };
        let named = named_step.try_update_value(Option::take).flatten();
        if let Some(step) = named.and_then(|name| telling.lesson.step(&name)) {
            sandbox.at.set(telling.step_time(step));
        }
        untrack(|| editable(sandbox, playback(sandbox, telling)))
    });
    let busy = text(move || running.is_busy().to_string());
    view! { <div class="theatre">{running.report()}<div class="seat" aria-busy=busy>{player}</div></div> }.into_any()
}

fn playback(sandbox: Sandbox, telling: Telling) -> Playback {
    let words = sandbox.site.words;
    let at = sandbox.at.get().min(telling.axis(0).end);
    let prose = RwSignal::new_local(Rc::new(narrate::prose(&telling, &words.language())));
    let (step, on_move) = (telling.step_at(at, 0), Box::new(|_, _| {}));
    let playback = Playback::new(Setup { words, prose, telling, step, showreel: false, on_move });
    playback.scrub(at);
    sandbox.telling.set(Some(playback.telling.get()));

    let mut worded_in = words.language().code;
    effect(move || {
        let language = words.language();
        if std::mem::replace(&mut worded_in, language.code) != language.code {
            prose.set(Rc::new(narrate::prose(&playback.telling.get_untracked(), &language)));
        }
    });
    effect(move || sandbox.at.set(playback.clock.get().at));
    // Somebody may open the same link at another position.
    let named = Memo::new(move |_| opening::position(sandbox.site));
    let mut followed = named.get();
    effect(move || {
        let named = named.get();
        if std::mem::replace(&mut followed, named) != named
            && let Some(at) = named.filter(|&at| at != sandbox.at.get_untracked())
        {
            playback.scrub(at.min(playback.telling.get_untracked().axis(0).end));
        }
    });
    playback
}

fn editable(sandbox: Sandbox, playback: Playback) -> AnyView {
    keep_focus();
    let inject: Inject = Rc::new(move |incident, at, lasts| {
        sandbox.change(&|text| incident.add_to(text, at, lasts))?;
        playback.scrub(at);
        sandbox.at.set(at);
        Ok(())
    });
    let breaker = Breaker::new(playback, inject);
    let (footnote, exit) = (track::track(sandbox, playback), breaker.button());
    breaker.around(player(
        playback,
        Trim { mode: Mode::Sandbox, eyebrow: ().into_any(), footnote, exit },
    ))
}

/// Hands the focus from a part of the old player to the same part of the new one.
fn keep_focus() {
    let inside = |element: &web_sys::Element| element.closest(".seat").is_ok_and(|it| it.is_some());
    let Some(id) = document().active_element().filter(inside).map(|element| element.id()) else {
        return;
    };
    effect(move || {
        let same = document().get_element_by_id(&id);
        let heir = same.or_else(|| document().query_selector(".seat .player").ok()?);
        heir.iter().for_each(|heir| focus(heir.unchecked_ref()));
    });
}
