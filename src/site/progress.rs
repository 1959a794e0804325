//! Remembers what the reader has finished and where they were, where the browser allows it.

use leptos::prelude::*;
use partiscope_story::course::{Place, head};
use partiscope_story::progress::Progress;

use super::Site;
use crate::browser::storage;
use crate::icons::{self, icon};
use crate::player::Playback;
use crate::reactive::{effect, text};

const KEY: &str = "partiscope.progress";

fn stored() -> String {
    storage().and_then(|storage| storage.get_item(KEY).ok()?).unwrap_or_default()
}

fn store(progress: &str) {
    storage().map(|storage| storage.set_item(KEY, progress));
}

fn read() -> Progress {
    Progress::read(&stored()).unwrap_or_default()
}

/// Reads afresh each time, because another tab may have added something.
pub fn update(site: Site, change: &dyn Fn(&mut Progress)) {
    if !site.address.get_untracked().is_embed()
        && let Some(mut progress) = Progress::read(&stored())
    {
        change(&mut progress);
        store(&progress.write());
    }
}

/// A lesson is finished at its last step, and the reader then goes on with the next one.
pub fn follow(site: Site, playback: Playback, place: Place) {
    effect(move || {
        let step = playback.step.get();
        update(site, &|progress| {
            (progress.lesson, progress.step) = if step == playback.last_step() {
                progress.finish(&format!("lesson/{}", place.id));
                (place.next.clone().unwrap_or_default(), "1".to_owned())
            } else {
                (place.id.clone(), (step + 1).to_string())
            };
        });
    });
}

/// A tick for the card of a page that is finished. `meaning` is the phrase that it stands for.
pub fn tick(site: Site, path: &str, meaning: &'static str) -> AnyView {
    if !read().has_finished(path) {
        return ().into_any();
    }
    view! { <i class="finished" role="img" aria-label=site.words.say(meaning)>{icon(icons::TICK)}</i> }
        .into_any()
}

/// The label and the address of a link to where the reader left off.
pub fn way_back(site: Site) -> Option<(String, String)> {
    let (Progress { lesson, step, .. }, language) = (read(), site.words.language());
    let label = language.fill("site.continue", &[("title", &head(&lesson, &language)?.title)]);
    let address = site.address.get().to(&format!("lesson/{lesson}"));
    Some((label, address.with("step", Some(&step)).href()))
}

/// Forgets everything, and then sets `cleared`. It stays afterwards, and so keeps the focus.
pub fn clear_button(site: Site, cleared: RwSignal<bool>) -> AnyView {
    if stored().is_empty() {
        return ().into_any();
    }
    let clear = move |_| {
        storage().map(|storage| storage.remove_item(KEY));
        cleared.set(true);
    };
    let label = move || site.words.now(if cleared.get() { "site.cleared" } else { "site.clear" });
    view! { <button class="button" on:click=clear>{text(label)}</button> }.into_any()
}
