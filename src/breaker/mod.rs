//! "Break something now": picks a member, a broker or a topic of any player, and an incident for
//! it. What becomes of the incident is up to the host.

mod pointer;

use std::rc::Rc;

use leptos::html::{Button, Select};
use leptos::prelude::*;
use partiscope_sim::document::Error;
use partiscope_sim::time::Time;
use partiscope_story::incident::{self, Incident, Kind, Target};
use partiscope_story::text::precise_clock;

use crate::browser::focus;
use crate::icons::{self, icon};
use crate::player::Playback;
use crate::reactive::{effect, live, text};

const BOLT: &str = "M9 1.5L3.5 9H8l-1 5.5L12.5 7H8z";
/// In seconds, on both sides of the default session timeout and poll deadline.
const LENGTHS: [u64; 5] = [5, 20, 60, 120, 360];

/// Takes an incident, its instant and how long it lasts. A refusal is shown beside the choices.
pub type Inject = Rc<dyn Fn(&Incident, Time, Option<Time>) -> Result<(), Error>>;

#[derive(Clone, Copy)]
pub struct Breaker {
    playback: Playback,
    inject: StoredValue<Inject, LocalStorage>,
    /// A side and its target, while the panel is open.
    chosen: RwSignal<Option<(usize, Target)>>,
    lasts: RwSignal<Option<Time>>,
    refusal: RwSignal<Option<Error>>,
    opener: NodeRef<Button>,
}

impl Breaker {
    pub fn new(playback: Playback, inject: Inject) -> Self {
        Self {
            playback,
            inject: StoredValue::new_local(inject),
            chosen: RwSignal::new(None),
            lasts: RwSignal::new(None),
            refusal: RwSignal::new(None),
            opener: NodeRef::new(),
        }
    }

    /// The button and its panel, for a player's `exit`. [`Self::around`] adds picking on the stage.
    pub fn button(self) -> AnyView {
        let Playback { words, telling, step, .. } = self.playback;
        let is_open = Memo::new(move |_| self.chosen.with(Option::is_some));
        let toggle = move |_| {
            let telling = telling.get_untracked();
            let side = telling.cast(step.get_untracked())[0];
            match incident::targets(&telling.sides[side]).into_iter().next() {
                Some(first) if !is_open.get_untracked() => self.choose(side, first),
                _ => self.close(),
            }
        };
        view! {
            <div class="breaker">
                <button
                    id="break-something"
                    class="button"
                    node_ref=self.opener
                    aria-label=words.say("incident.open")
                    aria-expanded=text(move || is_open.get().to_string())
                    on:click=toggle
                >
                    {icon(BOLT)}<span>{words.say("incident.open")}</span>
                </button>
                {live(move || if is_open.get() { untrack(|| self.panel()) } else { ().into_any() })}
            </div>
        }
        .into_any()
    }

    fn choose(self, side: usize, target: Target) {
        self.playback.scrub(self.playback.clock.get_untracked().at);
        self.refusal.set(None);
        self.chosen.set(Some((side, target)));
    }

    fn close(self) {
        self.opener.get_untracked().iter().for_each(|opener| focus(opener));
        self.chosen.set(None);
    }

    /// The playhead, or the next whole millisecond, so that the past stays as it was seen.
    fn instant(self) -> Time {
        let end = self.playback.telling.get().sides.iter().map(|side| side.duration()).min();
        let at = Time::from_millis(self.playback.clock.get().at.0.div_ceil(1_000));
        at.min(end.unwrap_or(at))
    }

    fn panel(self) -> AnyView {
        let words = self.playback.words;
        let title = move || {
            words.language().fill("incident.title", &[("time", &precise_clock(self.instant()))])
        };
        let offered = Memo::new(move |_| {
            let (side, target) = self.chosen.get()?;
            let telling = self.playback.telling.get();
            Some(incident::incidents(&telling.sides[side], &target, self.instant()))
        });
        let offered = move || offered.get().unwrap_or_default();
        let choices = live(move || {
            offered().into_iter().map(|it| self.choice(it)).collect::<Vec<_>>().into_any()
        });
        let refusal =
            text(move || self.refusal.get().map(|it| it.message.clone()).unwrap_or_default());
        view! {
            <div
                class="incidents card"
                role="group"
                aria-label=words.say("incident.open")
                on:keydown=move |event| {
                    // The player has its own use for the keys that lists need.
                    event.stop_propagation();
                    if event.key() == "Escape" {
                        self.close();
                    }
                }
            >
                <h2>{text(title)}</h2>
                <button class="button close" aria-label=words.say("player.close") on:click=move |_| self.close()>
                    {icon(icons::CLOSE)}
                </button>
                <label><span>{words.say("incident.target")}</span>{self.target_list()}</label>
                <label hidden=move || !offered().iter().any(|it| it.can_end)>
                    <span>{words.say("incident.lasts")}</span>{self.length_list()}
                </label>
                <div class="deeds">{choices}</div>
                <p class="complaint" role="alert" lang="en">{refusal}</p>
            </div>
        }
        .into_any()
    }

    fn target_list(self) -> AnyView {
        let Playback { words, telling, .. } = self.playback;
        let side = Memo::new(move |_| self.chosen.get().map_or(0, |(side, _)| side));
        let targets = Memo::new(move |_| incident::targets(&telling.get().sides[side.get()]));
        let options = live(move || {
            let targets = targets.get();
            let group = |(kind, name): (Kind, &str)| {
                let own = targets.iter().enumerate().filter(|(_, target)| target.kind == kind);
                let option = |(place, target): (usize, &Target)| {
                    view! { <option value=place.to_string()>{target.name.clone()}</option> }
                        .into_any()
                };
                let options: Vec<_> = own.map(option).collect();
                let label = untrack(|| words.now(&format!("incident.kind.{name}")));
                (!options.is_empty())
                    .then(|| view! { <optgroup label=label>{options}</optgroup> })
                    .into_any()
            };
            Vec::from(Kind::ALL.map(group)).into_any()
        });
        let list = NodeRef::<Select>::new();
        effect(move || {
            let (Some(list), Some((_, chosen))) = (list.get(), self.chosen.get()) else { return };
            let place = targets.with(|all| all.iter().position(|target| *target == chosen));
            list.set_selected_index(place.unwrap_or(0) as i32);
            focus(&list);
        });
        let choose = move |event| {
            let place = event_target_value(&event).parse().unwrap_or(0_usize);
            if let Some(target) = targets.with_untracked(|all| all.get(place).cloned()) {
                self.choose(side.get_untracked(), target);
            }
        };
        view! { <select node_ref=list on:change=choose>{options}</select> }.into_any()
    }

    fn length_list(self) -> AnyView {
        let words = self.playback.words;
        let option = |seconds: u64| {
            let length = Time::from_secs(seconds);
            let name = text(move || words.language().duration(length));
            let chosen = self.lasts.get_untracked() == Some(length);
            view! { <option value=seconds.to_string() selected=chosen>{name}</option> }.into_any()
        };
        let choose = move |event| {
            self.lasts.set(event_target_value(&event).parse().ok().map(Time::from_secs))
        };
        view! {
            <select on:change=choose>
                <option value="">{words.say("incident.for-good")}</option>
                {Vec::from(LENGTHS.map(option))}
            </select>
        }
        .into_any()
    }

    fn choice(self, incident: Incident) -> AnyView {
        let (words, id) = (self.playback.words, incident.id);
        let phrase = |part| text(move || words.now(&format!("incident.{part}.{id}")));
        let strike = move |_| {
            let (at, lasts) = untrack(|| (self.instant(), self.lasts.get()));
            match self.inject.get_value()(&incident, at, lasts) {
                Ok(()) => self.close(),
                Err(error) => self.refusal.set(Some(error)),
            }
        };
        view! { <button on:click=strike><b>{phrase("name")}</b>" "<span>{phrase("help")}</span></button> }.into_any()
    }
}
