//! A lesson's player in a talk: on its script, or on a detour after the presenter broke something.

use std::rc::Rc;

use leptos::prelude::*;
use partiscope_story::lesson::{Choices, Panel};
use partiscope_story::playlist::{Detour, Excerpt, Slide, detour};
use partiscope_story::telling::{Caption, Telling};

use super::Talk;
use crate::breaker::{Breaker, Inject};
use crate::player::{Mode, Playback, Setup, Trim, player};
use crate::reactive::{Local, effect, live};
use crate::site::Address;
use crate::site::loading::unplayable;

#[derive(Clone, Copy)]
pub struct Stage {
    script: Playback,
    /// The detour on screen.
    off_script: Option<Playback>,
    /// Setting it makes a new player, which takes the detour out.
    fresh: Local<Option<Detour>>,
}

/// What the speaker's notes need to know of a player.
#[derive(Clone, PartialEq)]
pub struct Cue {
    pub caption: Caption,
    pub is_off_script: bool,
    /// What the next press does, unless it goes to the next slide.
    pub next: Option<String>,
}

impl Stage {
    fn playback(self) -> Playback {
        self.off_script.unwrap_or(self.script)
    }

    /// The right choice, if the step asks a question that is still open.
    fn hidden_answer(self) -> Option<usize> {
        let playback = self.playback();
        let is_open = playback.answers.get()[playback.step.get()].is_none();
        let question = playback.caption().question.filter(|_| is_open)?;
        question.choices.iter().position(|choice| choice.right)
    }

    fn answer(self, choice: Option<usize>) {
        self.script.answers.update(|answers| answers[self.script.step.get()] = choice);
    }

    /// Says whether it had a use for the press.
    pub fn forward(self) -> bool {
        match (self.off_script, self.hidden_answer()) {
            (Some(live), _) if live.step.get() == live.last_step() => self.return_to_script(),
            (Some(live), _) => live.go_by(1),
            (None, Some(right)) => self.answer(Some(right)),
            (None, None) => return false,
        }
        true
    }

    pub fn back(self) -> bool {
        match self.off_script {
            Some(live) if live.step.get() == live.first_step => self.return_to_script(),
            Some(live) => live.go_by(-1),
            None if self.script.answers.get()[self.script.step.get()].is_some() => {
                self.answer(None)
            }
            None => return false,
        }
        true
    }

    pub fn return_to_script(self) {
        self.script.rest(false);
        if self.off_script.is_some() {
            self.fresh.set(None);
        }
    }

    /// A room sees one large diagram above the lanes. This shows the next.
    pub fn switch_view(self) {
        let Playback { panels, lead, .. } = self.playback();
        let views: Vec<Panel> = panels.get().into_iter().filter(|it| !it.is_timed()).collect();
        let shown = views.iter().position(|&panel| panel == lead.get()).unwrap_or(0);
        if let Some(&next) = views.get(shown + 1).or(views.first()) {
            lead.set(next);
        }
    }

    fn cue(self) -> Cue {
        let (playback, is_off_script) = (self.playback(), self.off_script.is_some());
        let next = if !is_off_script {
            self.hidden_answer().map(|_| playback.words.now("present.reveal"))
        } else if let Some(passage) = playback.prose.get().passages.get(playback.step.get() + 1) {
            Some(passage.heading.clone())
        } else {
            Some(playback.words.now("present.return"))
        };
        Cue { caption: playback.caption(), is_off_script, next }
    }
}

/// The playlist's "what if" values, under any that the presenter has changed.
pub fn choices(excerpt: &Excerpt, address: &Address) -> Choices {
    let (lesson, mut choices) = (&excerpt.lesson, excerpt.choices.clone());
    for control in &lesson.controls {
        address.get(&control.id).and_then(|name| lesson.choose(&mut choices, &control.id, &name));
    }
    choices
}

/// Names the values that differ from `usual`.
pub fn with_choices(address: Address, of: &Excerpt, chosen: &Choices, usual: &Choices) -> Address {
    let controls = of.lesson.controls.iter().zip(chosen).zip(usual);
    controls.fold(address, |address, ((control, &stop), &usual)| {
        address.with(&control.id, (stop != usual).then_some(&control.stops[stop].name))
    })
}

pub fn stage(talk: Talk, item: usize, excerpt: &Excerpt) -> AnyView {
    let site = talk.site;
    let telling = match Telling::new(excerpt.lesson.clone(), choices(excerpt, &site.address.get()))
    {
        Ok(telling) => telling,
        Err(error) => return unplayable(site, error),
    };
    let Slide::Step { step, .. } = talk.slide() else { return ().into_any() };
    let (words, prose) = (site.words, RwSignal::new_local(excerpt.prose.clone()));
    let on_move = Box::new(move |script, _| untrack(|| report(talk, item, script)).unwrap_or(()));
    let script = Playback::new(Setup { words, prose, telling, step, showreel: false, on_move })
        .within(excerpt.steps.clone().into_inner().into());
    effect(move || follow(talk, item, script).unwrap_or(()));

    let fresh = RwSignal::new_local(None);
    live(move || {
        fresh.track();
        let detour = fresh.try_update_untracked(Option::take).flatten();
        untrack(|| {
            let off_script = detour.map(|detour| off_script(script, detour));
            seat(talk, Stage { script, off_script, fresh })
        })
    })
}

/// Takes the player to where the address says.
fn follow(talk: Talk, own_item: usize, script: Playback) -> Option<()> {
    let Slide::Step { item, step } = talk.slide() else { return None };
    let programme = talk.programme();
    let excerpt = programme.excerpt(item).filter(|_| item == own_item)?;
    let choices = choices(excerpt, &talk.site.address.get());
    untrack(|| {
        script.rerun(choices);
        if step != script.step.get() {
            talk.stage.get_value().into_iter().for_each(Stage::return_to_script);
            script.show(step);
        }
    });
    Some(())
}

/// Writes the player's own moves, such as a scrub, into the address.
fn report(talk: Talk, item: usize, script: Playback) -> Option<()> {
    let (programme, slide) = (talk.programme(), Slide::Step { item, step: script.step.get() });
    let address = talk.address_of(programme.slides.iter().position(|&each| each == slide)?);
    let (excerpt, telling) = (programme.excerpt(item)?, script.telling.get());
    talk.site.move_to(with_choices(address, excerpt, &telling.choices, &excerpt.choices), false);
    Some(())
}

fn off_script(script: Playback, detour: Detour) -> Playback {
    let words = script.words;
    let prose = RwSignal::new_local(Rc::new(detour.prose(&script.prose.get(), &words.language())));
    let (Detour { telling, step, at }, on_move) = (detour, Box::new(|_, _| {}));
    let playback = Playback::new(Setup { words, prose, telling, step, showreel: false, on_move })
        .within([step, usize::MAX]);
    playback.scrub(at);
    playback
}

fn seat(talk: Talk, stage: Stage) -> AnyView {
    let (playback, words) = (stage.playback(), talk.site.words);
    talk.stage.set_value(Some(stage));
    effect(move || talk.cue.set(Some(stage.cue())));

    let eyebrow = if stage.off_script.is_some() {
        view! {
            <button class="off-script" on:click=move |_| untrack(|| stage.return_to_script())>
                <b>{words.say("present.live")}</b>{words.say("present.return")}<kbd>"R"</kbd>
            </button>
        }
        .into_any()
    } else {
        ().into_any()
    };
    let inject: Inject = Rc::new(move |incident, at, lasts| {
        let (telling, step) = (playback.telling.get_untracked(), playback.step.get_untracked());
        stage.fresh.set(Some(detour(&telling, step, incident, at, lasts)?));
        Ok(())
    });
    let breaker = Breaker::new(playback, inject);
    let trim = Trim { mode: Mode::Page, eyebrow, footnote: ().into_any(), exit: breaker.button() };
    let player = breaker.around(player(playback, trim));
    let class = if stage.off_script.is_some() { "live" } else { "" };
    view! { <div class=class>{player}</div> }.into_any()
}
