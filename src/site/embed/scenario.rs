//! A scenario that narrates itself, without the sandbox's editor.

use std::rc::Rc;

use leptos::prelude::*;
use partiscope_sim::document::Error;
use partiscope_story::link;
use partiscope_story::narrate::{self, Narrator};
use partiscope_story::telling::Telling;

use super::{Guest, Source, player};
use crate::loader;
use crate::reactive::{Local, effect, live, text};
use crate::site::lesson::follow_address;
use crate::site::loading::waiting;
use crate::site::{Site, problem, sandbox};
use crate::turns::{Turns, WAKEUPS};

/// Plays the element's scenario, or else the one in the address.
pub fn scenario(site: Site) -> AnyView {
    let Some(guest) = use_context::<Guest>() else {
        let link = site.address.get().get("s").unwrap_or_default();
        return match link::decode(&link) {
            Ok(scenario) => play(site, &scenario),
            Err(error) => problem::unreadable_link(site, site.words.say(error.phrase())),
        };
    };
    let source = Memo::new(move |_| guest.source.get());
    live(move || match source.get() {
        Source::Missing => problem::refused(site, site.words.say("embed.nothing")),
        Source::Fetching => waiting(site),
        Source::Failed(cause) => problem::refused(site, text(move || cause.clone())),
        Source::Text(scenario) => untrack(|| play(site, &scenario)),
    })
}

#[derive(Clone, Copy)]
struct Job {
    percent: RwSignal<u32>,
    outcome: Local<Option<Result<Telling, Error>>>,
}

fn play(site: Site, scenario: &str) -> AnyView {
    loader::keep(scenario);
    let job = Job { percent: RwSignal::new(0), outcome: RwSignal::new_local(None) };
    match Narrator::new(scenario) {
        Ok(narrator) => work(job, narrator),
        Err(error) => job.outcome.set(Some(Err(error))),
    }
    live(move || {
        job.outcome.track();
        match job.outcome.update_untracked(Option::take) {
            None => progress(site, job),
            Some(Err(error)) => problem::refused(site, text(move || error.to_string())),
            Some(Ok(telling)) => untrack(|| show(site, telling)),
        }
    })
}

/// Simulates in turns, until the run ends or its player is gone.
fn work(job: Job, narrator: Narrator) {
    let mut slot = Some(narrator);
    Turns::new().start_now(Box::new(move || {
        let Some(mut narrator) = slot.take() else { return true };
        match narrator.advance(WAKEUPS) {
            Ok(false) => job.percent.set((slot.insert(narrator).progress() * 100.0) as u32),
            outcome => job.outcome.set(Some(outcome.and_then(|_| narrator.finish()))),
        }
        slot.is_none()
    }));
}

fn progress(site: Site, job: Job) -> AnyView {
    let say = move || {
        site.words.language().fill("embed.simulating", &[("n", &job.percent.get().to_string())])
    };
    view! { <p class="loading">{text(say)}</p> }.into_any()
}

fn show(site: Site, telling: Telling) -> AnyView {
    let address = site.address.get();
    let turned = address.get("group").and_then(|name| narrate::about_group(&telling, &name).ok());
    let telling = turned.unwrap_or(telling);
    // A link from the sandbox names an instant instead of a step.
    if let Some(at) = sandbox::position(site).filter(|_| address.get("step").is_none()) {
        let step = (telling.step_at(at, 0) + 1).to_string();
        site.move_to(address.with("t", None).with("step", Some(&step)), false);
    }
    let prose = RwSignal::new_local(Rc::new(narrate::prose(&telling, &site.words.language())));
    let playback = follow_address(site, telling, prose);
    effect(move || {
        let telling = playback.telling.get_untracked();
        prose.set(Rc::new(narrate::prose(&telling, &site.words.language())));
    });
    site.entitle(text(move || prose.get().title.clone()));
    player(site, playback, ().into_any(), ().into_any())
}
