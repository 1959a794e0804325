//! A player's state, and the one animation loop that moves its clock.

use std::rc::Rc;

use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use partiscope_sim::FULL;
use partiscope_sim::time::Time;
use partiscope_sim::trace::EventId;
use partiscope_story::draw::Scene;
use partiscope_story::lesson::{Choices, Lesson, Panel, Passage, Prose};
use partiscope_story::telling::{Caption, Glide, Telling};

use super::why::Inquiry;
use crate::browser::prefers_stillness;
use crate::reactive::Local;
use crate::words::Words;

pub const SPEEDS: [(&str, f64); 3] = [("1", 1.0), ("2", 2.0), ("0.5", 0.5)];
/// While playing, a step stays for a moment and then for as long as its caption takes to read.
const DWELL_MS: f64 = 900.0;
const DWELL_MS_PER_BYTE: f64 = 22.0;
/// A longer gap between frames is a hidden tab, which should not skip the animation.
const LONGEST_FRAME: f64 = 0.1;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Clock {
    pub at: Time,
    /// Seconds of animation so far, counting backwards when time does.
    pub motion: f32,
    /// Simulated seconds in one real second, while moving.
    pub rate: Option<f64>,
}

/// How the player came to be where it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Move {
    /// The reader chose a step.
    Stepped,
    /// It played on, or the reader scrubbed or moved a control.
    Drifted,
}

#[derive(Default)]
struct Animation {
    glide: Option<Glide>,
    elapsed: f64,
    /// When the last frame was drawn. `Some` while another is on its way.
    last_frame: Option<f64>,
    dwell: Option<Timeout>,
}

#[derive(Clone, Copy)]
pub struct Playback {
    pub words: Words,
    pub prose: Local<Rc<Prose>>,
    pub telling: Local<Rc<Telling>>,
    pub step: RwSignal<usize>,
    pub clock: RwSignal<Clock>,
    pub playing: RwSignal<bool>,
    pub speed: RwSignal<usize>,
    /// For each step, the choice that the reader made.
    pub answers: RwSignal<Vec<Option<usize>>>,
    pub panels: Memo<Vec<Panel>>,
    /// The panel to show where only one fits.
    pub lead: RwSignal<Panel>,
    /// A side, and the event whose fields are open.
    pub selected: RwSignal<Option<(usize, EventId)>>,
    /// What "Why?" is open on.
    pub inquiry: RwSignal<Option<Inquiry>>,
    /// The terms to mark in captions, once a host has fetched them, and the one that is open.
    pub glossary: Local<Rc<Prose>>,
    pub term: RwSignal<usize>,
    /// Plays round and round, and asks no questions.
    pub showreel: bool,
    /// A host may show only the steps from this one to `until`.
    pub first_step: usize,
    until: usize,
    animation: StoredValue<Animation, LocalStorage>,
    on_move: StoredValue<Box<dyn Fn(Self, Move)>, LocalStorage>,
}

pub struct Setup {
    pub words: Words,
    pub prose: Local<Rc<Prose>>,
    pub telling: Telling,
    pub step: usize,
    pub showreel: bool,
    pub on_move: Box<dyn Fn(Playback, Move)>,
}

impl Playback {
    pub fn new(Setup { words, prose, telling, step, showreel, on_move }: Setup) -> Self {
        let (at, steps, lead) =
            (telling.step_time(step), telling.lesson.steps.len(), telling.lesson.steps[step].lead);
        let (telling, step) = (RwSignal::new_local(Rc::new(telling)), RwSignal::new(step));
        Self {
            words,
            prose,
            telling,
            step,
            clock: RwSignal::new(Clock { at, ..Clock::default() }),
            playing: RwSignal::new(false),
            speed: RwSignal::new(0),
            answers: RwSignal::new(vec![None; steps]),
            panels: Memo::new(move |_| telling.get().panels(step.get()).to_vec()),
            lead: RwSignal::new(lead),
            selected: RwSignal::new(None),
            inquiry: RwSignal::new(None),
            glossary: RwSignal::new_local(Rc::new(Prose::default())),
            term: RwSignal::new(super::terms::NONE),
            showreel,
            first_step: 0,
            until: usize::MAX,
            animation: StoredValue::new_local(Animation::default()),
            on_move: StoredValue::new_local(on_move),
        }
    }

    /// Keeps to a range of steps, which must hold the current one.
    pub fn within(self, [first_step, until]: [usize; 2]) -> Self {
        Self { first_step, until, ..self }
    }

    pub fn last_step(self) -> usize {
        self.until.min(self.telling.get_untracked().lesson.steps.len() - 1)
    }

    pub fn caption(self) -> Caption {
        self.telling.get().caption(self.step.get(), &self.prose.get(), &self.words.language())
    }

    fn asks(self, step: usize) -> bool {
        let (telling, prose) = (self.telling.get(), self.prose.get());
        telling.instants[step].is_some()
            && prose.passage(&telling.lesson.steps[step].id).is_some_and(Passage::asks)
    }

    /// Whether a question here or further on is still open.
    pub fn hides_future(self) -> bool {
        let answers = self.answers.get();
        !self.showreel
            && (self.step.get()..self.last_step() + 1)
                .any(|step| answers[step].is_none() && self.asks(step))
    }

    /// Lets `draw` look at one side as it is now.
    pub fn with_scene<T>(self, side: usize, draw: impl FnOnce(&Scene) -> T) -> T {
        let (telling, language, clock) =
            (self.telling.get(), self.words.language(), self.clock.get());
        let step = self.step.get();
        let resting_on_step = clock.at == telling.step_time(step);
        draw(&Scene {
            side: &telling.sides[side],
            at: clock.at,
            language: &language,
            focus: if resting_on_step { &telling.lesson.steps[step].focus } else { &[] },
            motion: clock.motion,
            hide_future: self.hides_future(),
        })
    }

    /// The reader goes to a step.
    pub fn go(self, step: usize) {
        self.playing.set(false);
        if (self.first_step..=self.last_step()).contains(&step) {
            self.show(step);
            self.report(Move::Stepped);
        }
    }

    pub fn go_by(self, steps: isize) {
        if let Some(step) = self.step.get_untracked().checked_add_signed(steps) {
            self.go(step);
        }
    }

    /// Glides to a step, without telling the host.
    pub fn show(self, step: usize) {
        let (telling, from) = (self.telling.get_untracked(), self.clock.get_untracked().at);
        let same_cast = telling.cast(step) == telling.cast(self.step.get_untracked());
        self.step.set(step);
        self.lead.set(telling.lesson.steps[step].lead);
        self.selected.set(None);
        if prefers_stillness() {
            return self.settle(telling.step_time(step));
        }
        // Other sides tell another story, which begins at its own beginning.
        let from = if same_cast || from <= telling.step_time(step) { from } else { Time::ZERO };
        self.animation.update_value(|animation| {
            (animation.glide, animation.elapsed, animation.dwell) =
                (Some(telling.glide(from, step)), 0.0, None);
        });
        self.clock.update(|clock| (clock.at, clock.rate) = (from, Some(1.0)));
        if self.animation.with_value(|animation| animation.last_frame.is_none()) {
            self.request_frame();
        }
    }

    pub fn scrub(self, at: Time) {
        self.playing.set(false);
        self.settle(at);
        let (before, telling) = (self.step.get_untracked(), self.telling.get_untracked());
        let step = telling.step_at(at, before).max(self.first_step).min(self.until);
        if step != before {
            self.step.set(step);
            self.report(Move::Drifted);
        }
    }

    /// Runs the lesson again, and stays on the same step.
    pub fn rerun(self, choices: Choices) {
        self.retell(self.telling.get_untracked().lesson.clone(), choices);
    }

    /// The same, where typed text has given the lesson another stop.
    pub fn retell(self, lesson: Rc<Lesson>, choices: Choices) {
        let before = self.telling.get_untracked();
        if before.choices == choices && (!FULL || before.lesson.controls == lesson.controls) {
            return;
        }
        // The tests run every combination, so this fails only for a lesson that is being written.
        let Ok(telling) = Telling::new(lesson, choices) else { return };
        let at = telling.step_time(self.step.get_untracked());
        self.selected.set(None);
        self.telling.set(Rc::new(telling));
        self.settle(at);
    }

    pub fn report(self, how: Move) {
        self.on_move.with_value(|on_move| on_move(self, how));
    }

    pub fn toggle_playing(self) {
        let playing = !self.playing.get_untracked();
        self.playing.set(playing);
        let Clock { at, rate, .. } = self.clock.get_untracked();
        let step = self.step.get_untracked();
        if !playing {
            self.settle(at);
        } else if at < self.telling.get_untracked().step_time(step) {
            self.show(step);
        } else if rate.is_none() {
            self.play_on();
        }
    }

    /// Cuts to the current step's instant. One that is `playing` goes on after the caption.
    pub fn rest(self, playing: bool) {
        self.playing.set(playing);
        self.settle(self.telling.get_untracked().step_time(self.step.get_untracked()));
    }

    fn play_on(self) {
        let (first, steps) = (self.first_step, self.last_step() + 1 - self.first_step);
        let current = self.step.get_untracked() - first;
        let mut following = (1..=steps).map(|ahead| first + (current + ahead) % steps);
        self.show(
            following.find(|&step| !(self.showreel && untrack(|| self.asks(step)))).unwrap_or(0),
        );
        self.report(Move::Drifted);
    }

    /// Stops the clock. A player that is playing moves on once the caption has been read.
    fn settle(self, at: Time) {
        self.clock.update(|clock| (clock.at, clock.rate) = (at, None));
        let step = self.step.get_untracked();
        let waits = untrack(|| self.asks(step) && self.answers.get()[step].is_none())
            || step == self.last_step();
        if waits && !self.showreel {
            self.playing.set(false);
        }
        let dwell = self.playing.get_untracked().then(|| {
            let bytes = untrack(|| self.caption().body.to_string().len());
            let millis = (DWELL_MS + DWELL_MS_PER_BYTE * bytes as f64) / self.speed();
            Timeout::new(millis as u32, move || {
                if self.playing.try_get_untracked() == Some(true) {
                    self.play_on();
                }
            })
        });
        self.animation.update_value(|animation| (animation.glide, animation.dwell) = (None, dwell));
    }

    fn speed(self) -> f64 {
        SPEEDS[self.speed.get_untracked()].1
    }

    fn request_frame(self) {
        self.animation.update_value(|animation| animation.last_frame = Some(now()));
        request_animation_frame(move || self.frame());
    }

    fn frame(self) {
        let advanced = self.animation.try_update_value(|animation| {
            let seconds = (now() - animation.last_frame.take()?).min(LONGEST_FRAME) * self.speed();
            animation.elapsed += seconds;
            let glide = animation.glide.as_ref()?;
            Some((seconds, glide.at(animation.elapsed), animation.elapsed >= glide.seconds()))
        });
        match advanced.flatten() {
            None => {}
            Some((_, (at, _), true)) => self.settle(at),
            Some((seconds, (at, rate), false)) => {
                let rate = Some(rate * self.speed());
                self.clock.update(|clock| {
                    let moved = if at < clock.at { -seconds } else { seconds };
                    *clock = Clock { at, motion: clock.motion + moved as f32, rate };
                });
                self.request_frame();
            }
        }
    }
}

/// In seconds.
fn now() -> f64 {
    window().performance().map_or(0.0, |performance| performance.now() / 1_000.0)
}
