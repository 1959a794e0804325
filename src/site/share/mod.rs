//! The Share dialog. It is open while the address has `share=1`.

mod formats;
mod options;
mod pictures;
mod scenario;
mod snippets;

use std::rc::Rc;

use leptos::html::Dialog;
use leptos::prelude::*;
use partiscope_sim::time::Time;
use partiscope_story::lesson::Prose;
use partiscope_story::svg::{Subject, Theme};
use partiscope_story::telling::Telling;
pub use scenario::of_scenario;
pub use snippets::home;
use wasm_bindgen::JsCast;

use self::formats::Format;
use super::Site;
use super::address::{Address, Page};
use crate::browser::focus;
use crate::icons::{self, icon};
use crate::player::Playback;
use crate::reactive::{effect, live, text};

const PARAMETER: &str = "share";

/// What is being shared.
struct Story {
    telling: Rc<Telling>,
    prose: Rc<Prose>,
    origin: Origin,
}

enum Origin {
    Lesson(String),
    /// `link` is the text as an address holds it, and `at` is where the reader stands.
    Scenario {
        link: String,
        at: Time,
    },
}

/// A story, and what the reader has chosen about it. Steps count from 0.
#[derive(Clone, Copy)]
struct Share {
    site: Site,
    story: StoredValue<Rc<Story>, LocalStorage>,
    step: RwSignal<usize>,
    range: RwSignal<[usize; 2]>,
    theme: RwSignal<Theme>,
    autoplay: RwSignal<bool>,
}

impl Share {
    fn new(site: Site, story: Story, step: usize) -> Self {
        let theme = site.address.get_untracked().get("theme").and_then(|name| Theme::named(&name));
        Self {
            site,
            step: RwSignal::new(step),
            range: RwSignal::new([0, story.telling.lesson.steps.len() - 1]),
            theme: RwSignal::new(theme.unwrap_or_default()),
            autoplay: RwSignal::new(false),
            story: StoredValue::new_local(Rc::new(story)),
        }
    }

    fn with_subject<T>(self, work: impl FnOnce(&Subject) -> T) -> T {
        let (story, language) = (self.story.get_value(), self.site.words.language());
        work(&Subject { telling: &story.telling, prose: &story.prose, language: &language })
    }
}

/// The header's way in. It is only a link, which is all that the lean build has room for.
pub fn link(site: Site) -> AnyView {
    let href = text(move || site.address.get().with(PARAMETER, Some("1")).href());
    view! { <a class="share-link" href=href>{site.words.say("site.share")}</a> }.into_any()
}

pub fn of_lesson(site: Site, playback: Playback) -> AnyView {
    let content = move |format| {
        let Page::Lesson(id) = site.address.get().page() else { return ().into_any() };
        playback.playing.set(false);
        let (telling, prose) = (playback.telling.get(), playback.prose.get());
        let story = Story { telling, prose, origin: Origin::Lesson(id) };
        formats::formats(Share::new(site, story, playback.step.get()), format)
    };
    while_asked_for(site, Box::new(content))
}

/// The chosen format outlives any change of story.
type Content = Box<dyn Fn(RwSignal<Format>) -> AnyView + Send>;

fn while_asked_for(site: Site, content: Content) -> AnyView {
    let is_asked_for = |address: &Address| address.get(PARAMETER).is_some_and(|on| on == "1");
    let open = Memo::new(move |_| site.address.with(is_asked_for));
    live(move || match open.get() {
        true => untrack(|| dialog(site, content(RwSignal::new(Format::Link)))),
        false => ().into_any(),
    })
}

fn dialog(site: Site, content: AnyView) -> AnyView {
    let root = NodeRef::<Dialog>::new();
    effect(move || {
        if let Some(root) = root.get() {
            root.show_modal().ok();
        }
    });
    let close = move || root.get_untracked().iter().for_each(|root| root.close());
    let closed = move |_: web_sys::Event| {
        site.move_to(site.address.get_untracked().with(PARAMETER, None), false);
        // The link that was clicked may have belonged to the lean build, which is gone.
        if let Ok(Some(link)) = document().query_selector(".share-link") {
            focus(link.unchecked_ref());
        }
    };
    view! {
        <dialog
            class="share card"
            aria-labelledby="share-title"
            closedby="any"
            node_ref=root
            on:close=closed
            // The page behind has shortcuts of its own, such as undo.
            on:keydown=|key| key.stop_propagation()
        >
            <header>
                <h2 id="share-title">{site.words.say("site.share")}</h2>
                <button class="button close" aria-label=site.words.say("player.close") on:click=move |_| close()>
                    {icon(icons::CLOSE)}
                </button>
            </header>
            {content}
        </dialog>
    }
    .into_any()
}
