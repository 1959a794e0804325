//! The attempt that the address names: its run, its judgement and its player.

use std::rc::Rc;

use leptos::prelude::*;
use partiscope_sim::document::Error;
use partiscope_story::challenge::{Outcome, is_solved};
use partiscope_story::lesson::Choices;
use partiscope_story::narrate::{self, Narrator};
use partiscope_story::telling::Telling;

use super::Desk;
use crate::browser::prefers_stillness;
use crate::player::{Mode, Playback, Setup, Trim, player};
use crate::reactive::{Local, effect, live};
use crate::site::{Address, glossary, progress};
use crate::turns::{Turns, WAKEUPS};

#[derive(Clone, PartialEq)]
pub enum Judgement {
    Pending,
    /// Kafka would not start with these settings.
    Refused(Error),
    Played(Vec<Outcome>),
}

#[derive(Clone, Copy)]
pub struct Attempt {
    desk: Desk,
    pub choices: Memo<Choices>,
    /// What the form shows, which may not have been run yet.
    pub draft: RwSignal<Choices>,
    pub judgement: RwSignal<Judgement>,
    /// A finished run, until a player takes it.
    fresh: Local<Option<Telling>>,
    /// The reader asked for this run, so it plays by itself.
    asked: StoredValue<bool>,
    turns: Turns,
}

/// Each setting's stop in an address, or the incident's own where it names none.
fn named(desk: Desk, address: &Address) -> Choices {
    let challenge = desk.challenge();
    let stops = challenge.settings.iter().map(|setting| {
        let name = address.get(&setting.id);
        setting
            .stops
            .iter()
            .position(|stop| Some(&stop.name) == name.as_ref())
            .unwrap_or(setting.start)
    });
    stops.collect()
}

impl Attempt {
    pub fn new(desk: Desk) -> Self {
        let choices = Memo::new(move |_| named(desk, &desk.site.address.get()));
        let attempt = Self {
            desk,
            choices,
            draft: RwSignal::new(choices.get_untracked()),
            judgement: RwSignal::new(Judgement::Pending),
            fresh: RwSignal::new_local(None),
            asked: StoredValue::new(false),
            turns: Turns::new(),
        };
        effect(move || {
            attempt.draft.set(choices.get());
            untrack(|| attempt.run());
        });
        attempt
    }

    /// Makes the form's settings the attempt. Going back in the history brings the last one back.
    pub fn submit(self) {
        let (site, draft) = (self.desk.site, self.draft.get_untracked());
        self.asked.set_value(true);
        if draft == self.choices.get_untracked() {
            return self.run();
        }
        let mut address = site.address.get_untracked();
        for (setting, stop) in self.desk.challenge().settings.iter().zip(draft) {
            let changed = (stop != setting.start).then_some(setting.stops[stop].name.as_str());
            address = address.with(&setting.id, changed);
        }
        site.move_to(address, true);
    }

    fn run(self) {
        self.turns.cancel();
        self.judgement.set(Judgement::Pending);
        let scenario = self.desk.challenge().attempt(&self.choices.get_untracked());
        let mut slot = match scenario.and_then(|text| Narrator::new(&text)) {
            Ok(narrator) => Some(narrator),
            Err(error) => return self.conclude(Err(error)),
        };
        self.turns.start_now(Box::new(move || {
            let Some(mut narrator) = slot.take() else { return true };
            match narrator.advance(WAKEUPS) {
                Ok(false) => slot = Some(narrator),
                ended => self.conclude(ended.and_then(|_| narrator.finish())),
            }
            slot.is_none()
        }));
    }

    fn conclude(self, played: Result<Telling, Error>) {
        let Desk { site, id, .. } = self.desk;
        let judgement = match &played {
            Ok(told) => {
                Judgement::Played(self.desk.challenge().judge(&told.sides[0].run, &told.unmet))
            }
            Err(error) => Judgement::Refused(error.clone()),
        };
        if matches!(&judgement, Judgement::Played(outcomes) if is_solved(outcomes)) {
            progress::update(site, &|it| it.finish(&format!("challenge/{}", id.get_value())));
        }
        self.judgement.set(judgement);
        self.fresh.set(played.ok());
    }

    pub fn player(self) -> AnyView {
        live(move || {
            self.fresh.track();
            match self.fresh.try_update_untracked(Option::take).flatten() {
                Some(telling) => untrack(|| self.play(telling)),
                None => ().into_any(),
            }
        })
    }

    fn play(self, telling: Telling) -> AnyView {
        let words = self.desk.site.words;
        let narration = move |telling: &Telling| {
            let language = words.language();
            let mut prose = narrate::prose(telling, &language);
            prose.title.clone_from(&self.desk.challenge().wording(&language).prose.title);
            Rc::new(prose)
        };
        let prose = RwSignal::new_local(narration(&telling));
        let on_move = Box::new(|_, _| {});
        let playback =
            Playback::new(Setup { words, prose, telling, step: 0, showreel: false, on_move });
        effect(move || prose.set(narration(&playback.telling.get_untracked())));
        glossary::load(self.desk.site, playback.glossary);
        if self.asked.try_update_value(std::mem::take) == Some(true) && !prefers_stillness() {
            playback.toggle_playing();
        }
        let [eyebrow, footnote, exit] = [(); 3].map(IntoAny::into_any);
        player(playback, Trim { mode: Mode::Sandbox, eyebrow, footnote, exit })
    }
}
