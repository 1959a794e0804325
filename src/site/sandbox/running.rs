//! Plays the scenario a little at a time, so that a long run never freezes the page.

use leptos::prelude::*;
use partiscope_sim::document::Error;
use partiscope_story::narrate::{self, Narrator};
use partiscope_story::telling::Telling;

use super::Sandbox;
use crate::reactive::{Local, effect, live, text};
use crate::turns::{Turns, WAKEUPS};

#[derive(Clone, PartialEq)]
enum State {
    Done,
    Running,
    Cancelled,
    Failed(Error),
}

#[derive(Clone, Copy)]
pub struct Running {
    sandbox: Sandbox,
    /// A finished run, until a player takes it.
    pub fresh: Local<Option<Telling>>,
    state: RwSignal<State>,
    percent: RwSignal<u32>,
    turns: Turns,
}

impl Running {
    pub fn new(sandbox: Sandbox) -> Self {
        let running = Self {
            sandbox,
            fresh: RwSignal::new_local(None),
            state: RwSignal::new(State::Done),
            percent: RwSignal::new(0),
            turns: Turns::new(),
        };
        let text = Memo::new(move |_| sandbox.good.get().text.clone());
        effect(move || {
            text.with(|_| ());
            untrack(|| running.start());
        });
        effect(move || {
            let shown = sandbox.telling.get_untracked();
            if let (Some(group), Some(shown)) = (sandbox.group.get(), shown)
                && let Ok(telling) = narrate::about_group(&shown, &group)
            {
                running.fresh.set(Some(telling));
            }
        });
        running
    }

    fn start(self) {
        self.turns.cancel();
        let mut narrator = match Narrator::new(&self.sandbox.good.get_untracked().text) {
            Ok(narrator) => Some(narrator),
            Err(error) => return self.set(State::Failed(error)),
        };
        self.turns.start_now(Box::new(move || {
            let state = self.advance(&mut narrator).unwrap_or_else(State::Failed);
            self.set(state);
            !untrack(|| self.is_busy())
        }));
    }

    fn advance(self, slot: &mut Option<Narrator>) -> Result<State, Error> {
        let Some(mut narrator) = slot.take() else { return Ok(State::Done) };
        if narrator.advance(WAKEUPS)? {
            return self.finish(narrator).map(|()| State::Done);
        }
        self.percent.set((narrator.progress() * 100.0) as u32);
        *slot = Some(narrator);
        Ok(State::Running)
    }

    fn finish(self, narrator: Narrator) -> Result<(), Error> {
        let mut telling = narrator.finish()?;
        if let Some(group) = self.sandbox.group.get_untracked() {
            telling = narrate::about_group(&telling, &group)?;
        }
        self.fresh.set(Some(telling));
        Ok(())
    }

    fn set(self, state: State) {
        if state != self.state.get_untracked() {
            self.state.set(state);
        }
    }

    pub fn is_busy(self) -> bool {
        self.state.get() == State::Running
    }

    /// Progress while it runs, and otherwise why the picture is not of the present scenario.
    pub fn report(self) -> AnyView {
        let words = self.sandbox.site.words;
        let cancel = move |_| {
            self.turns.cancel();
            self.set(State::Cancelled);
        };
        let report = live(move || {
            match (self.state.get(), self.sandbox.refusal.get()) {
            (State::Running, _) => view! {
                <p class="bulletin running">
                    <label>
                        {words.say("sandbox.running")}
                        <progress max="100" value=text(move || self.percent.get().to_string()) />
                    </label>
                    <button class="button" on:click=cancel>{words.say("sandbox.cancel")}</button>
                </p>
            }
            .into_any(),
            (_, Some(error)) => view! {
                <p class="bulletin failed">
                    <span>{error.message.clone()}</span>
                    <button class="button" on:click=move |_| self.sandbox.refusal.set(None)>{words.say("player.close")}</button>
                </p>
            }
            .into_any(),
            (State::Failed(error), _) => view! {
                <p class="bulletin failed"><span>{words.say("sandbox.not-played")}" "<span lang="en">{error.to_string()}</span></span></p>
            }
            .into_any(),
            (State::Cancelled, _) => view! {
                <p class="bulletin">
                    <span>{words.say("sandbox.cancelled")}</span>
                    <button class="button" on:click=move |_| self.start()>{words.say("sandbox.run-again")}</button>
                </p>
            }
            .into_any(),
            (State::Done, None) => ().into_any(),
        }
        });
        view! { <div class="bulletins" aria-live="polite">{report}</div> }.into_any()
    }
}
