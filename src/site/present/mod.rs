//! Presenter mode: a lesson or a playlist, one slide at a time, for a room and a clicker.

mod bar;
mod cover;
mod keys;
mod notes;
mod phones;
mod slides;
mod stage;
mod stopwatch;

use std::rc::Rc;

use leptos::prelude::*;
use partiscope_story::playlist::{Programme, Slide};

use self::cover::Cover;
pub use self::keys::list as key_list;
use self::notes::NotesWindow;
use self::stage::{Cue, Stage};
use self::stopwatch::Stopwatch;
use super::address::Page;
use super::{Address, Site, workshop};
use crate::reactive::{live, text};

pub const PARAMETER: &str = "present";
/// What stays in the address from one item to the next.
const LASTING: [&str; 3] = [PARAMETER, workshop::PLAYLIST, phones::PUBLIC_SITE];

#[derive(Clone, Copy)]
struct Talk {
    site: Site,
    /// The page that is being presented, without its parameters.
    path: StoredValue<String>,
    programme: StoredValue<Rc<Programme>, LocalStorage>,
    /// Among the slides. It follows the address.
    place: Memo<usize>,
    /// The player on screen, if there is one.
    stage: StoredValue<Option<Stage>, LocalStorage>,
    /// What that player says, as plain data that may outlive it.
    cue: RwSignal<Option<Cue>>,
    cover: RwSignal<Option<Cover>>,
    /// The key of a phrase that says what the browser refused.
    notice: RwSignal<Option<&'static str>>,
    stopwatch: Stopwatch,
    notes: NotesWindow,
}

/// The header's way in. It is only a link, which is all that the lean build has room for.
pub fn link(site: Site) -> AnyView {
    let href = text(move || site.address.get().with(PARAMETER, Some("1")).href());
    view! { <a class="wide-only" href=href>{site.words.say("site.present")}</a> }.into_any()
}

/// `path` is that of a lesson or of a workshop.
pub fn present(site: Site, path: String) -> AnyView {
    let link = Memo::new(move |_| site.address.get().get(workshop::PLAYLIST));
    live(move || {
        link.with(|_| site.words.0.track());
        let presented = path.clone();
        let show = move |programme| talk(Talk::new(site, presented.clone(), programme));
        untrack(|| workshop::with_programme(site, &path, Box::new(show)))
    })
}

fn talk(talk: Talk) -> AnyView {
    let title = talk.programme().title(&talk.site.words.language());
    talk.site.entitle(text(move || title.clone()));
    StoredValue::new_local(keys::listen(talk, &window()));
    on_cleanup(|| {
        document().fullscreen_element().iter().for_each(|_| document().exit_fullscreen())
    });
    // The steps of one lesson share one player.
    let scene = Memo::new(move |_| match talk.slide() {
        Slide::Step { item, .. } => Slide::Step { item, step: 0 },
        other => other,
    });
    let slide = live(move || {
        let scene = scene.get();
        talk.stage.set_value(None);
        talk.cue.set(None);
        untrack(|| slides::slide(talk, scene))
    });
    let parts = vec![slide, bar::bar(talk), cover::cover(talk)];
    view! { <div class="talk">{parts}</div> }.into_any()
}

impl Talk {
    fn new(site: Site, path: String, programme: Rc<Programme>) -> Self {
        let (page, programme) = (Page::Talk(path.clone()), StoredValue::new_local(programme));
        let place = Memo::new(move |before: Option<&usize>| {
            let address = site.address.get();
            match before {
                Some(&place) if address.page() != page => place,
                _ => {
                    let [item, step] = ["item", "step"].map(|name| address.get(name));
                    programme.get_value().place(item.as_deref(), step.as_deref())
                }
            }
        });
        Self {
            site,
            path: StoredValue::new(path),
            programme,
            place,
            stage: StoredValue::new_local(None),
            cue: RwSignal::new(None),
            cover: RwSignal::new(None),
            notice: RwSignal::new(None),
            stopwatch: Stopwatch::new(programme.get_value(), place),
            notes: NotesWindow::new(),
        }
    }

    fn programme(self) -> Rc<Programme> {
        self.programme.get_value()
    }

    fn slide(self) -> Slide {
        self.programme().slides[self.place.get()]
    }

    fn last_place(self) -> usize {
        self.programme().slides.len() - 1
    }

    /// One press of the clicker: it uncovers the screen, reveals an answer, or moves on.
    fn forward(self) {
        if !self.uncover() && !self.stage.get_value().is_some_and(Stage::forward) {
            self.go((self.place.get() + 1).min(self.last_place()));
        }
    }

    fn back(self) {
        if !self.uncover() && !self.stage.get_value().is_some_and(Stage::back) {
            self.go(self.place.get().saturating_sub(1));
        }
    }

    /// The browser's history gains nothing, so its Back button leaves the talk.
    fn go(self, place: usize) {
        self.notice.set(None);
        self.site.move_to(self.address_of(place), false);
    }

    /// "What if" values last only as long as their item.
    fn address_of(self, place: usize) -> Address {
        let (programme, now) = (self.programme(), self.site.address.get());
        let address = if programme.slides[place].item() == self.slide().item() {
            now
        } else {
            let bare = now.to(&self.path.get_value());
            LASTING.iter().fold(bare, |address, name| address.with(name, now.get(name).as_deref()))
        };
        let [item, step] = programme.name(place);
        address.with("item", item.as_deref()).with("step", step.as_deref())
    }

    /// The page that is being presented. A lesson stays on its step.
    fn way_out(self) -> Address {
        let now = self.site.address.get();
        let Some(last) =
            self.programme().excerpt(0).filter(|_| self.is_of_lesson()).map(|it| *it.steps.end())
        else {
            let playlist = now.get(workshop::PLAYLIST);
            return now.to(&self.path.get_value()).with(workshop::PLAYLIST, playlist.as_deref());
        };
        let step = if let Slide::Step { step, .. } = self.slide() { step } else { last };
        let lesson = now.with(PARAMETER, None).with(phones::PUBLIC_SITE, None);
        lesson.with("step", Some(&(step + 1).to_string()))
    }

    fn is_of_lesson(self) -> bool {
        self.programme().slides[0] != Slide::Opening
    }

    /// Says whether anything covered the slide.
    fn uncover(self) -> bool {
        let covered = self.cover.get().is_some();
        if covered {
            self.cover.set(None);
        }
        covered
    }

    fn toggle(self, cover: Cover) {
        self.cover.update(|now| *now = (*now != Some(cover)).then_some(cover));
    }

    fn toggle_full_screen(self) {
        let page = document();
        if page.fullscreen_element().is_some() {
            page.exit_fullscreen();
        } else if !page.fullscreen_enabled()
            || page.document_element().is_none_or(|root| root.request_fullscreen().is_err())
        {
            self.notice.set(Some("present.no-full-screen"));
        }
    }
}
