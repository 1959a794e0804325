//! A challenge: the incident and its settings, beside the verdict on an attempt and its run.

mod attempt;
mod brief;
mod list;
mod verdict;

use std::rc::Rc;

use leptos::prelude::*;
pub use list::list;
use partiscope_story::challenge::{self, Challenge, Wording};

use self::attempt::Attempt;
use super::{Site, problem};
use crate::reactive::{live, text};

/// What every part of a challenge's view needs.
#[derive(Clone, Copy)]
struct Desk {
    site: Site,
    id: StoredValue<String>,
    challenge: StoredValue<Rc<Challenge>, LocalStorage>,
}

impl Desk {
    fn challenge(self) -> Rc<Challenge> {
        self.challenge.get_value()
    }

    /// A part that is drawn again when the language changes.
    fn worded(self, draw: impl Fn(&Wording) -> AnyView + Send + 'static) -> AnyView {
        live(move || draw(self.challenge().wording(&self.site.words.language())))
    }
}

/// The whole view of a challenge. It keeps the attempt in the parameters of whatever address it is
/// shown at, and is as high as `--room` where the window is wide.
pub fn challenge(site: Site, id: &str) -> AnyView {
    if !challenge::ids().iter().any(|known| known == id) {
        return list::unknown(site, id);
    }
    let challenge = match Challenge::built_in(id) {
        Ok(challenge) => StoredValue::new_local(Rc::new(challenge)),
        Err(cause) => return problem::unloadable(site, cause),
    };
    let desk = Desk { site, id: StoredValue::new(id.to_owned()), challenge };
    site.entitle(text(move || {
        desk.challenge().wording(&site.words.language()).prose.title.clone()
    }));
    let attempt = Attempt::new(desk);
    view! {
        <div class="challenge">
            {brief::brief(desk, attempt)}
            {verdict::verdict(desk, attempt)}
            <div class="seat">{attempt.player()}</div>
        </div>
    }
    .into_any()
}
