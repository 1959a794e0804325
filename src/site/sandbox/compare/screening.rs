//! Plays one cell in a dialog, so that the grid and the reader's scenario stay as they are.

use std::rc::Rc;

use leptos::html::Dialog;
use leptos::prelude::*;
use partiscope_sim::document::Error;
use partiscope_story::compare::{Incident, Mode};
use partiscope_story::narrate::{self, Narrator};
use partiscope_story::telling::Telling;

use super::Study;
use crate::browser::focus;
use crate::icons::{self, icon};
use crate::player::{self, Playback, Setup, Trim, player};
use crate::reactive::{Local, effect, live};
use crate::site::sandbox::tabs::Tab;
use crate::turns::{Turns, WAKEUPS};

pub fn screening(study: Study) -> AnyView {
    live(move || study.opened.get().map_or(().into_any(), |cell| untrack(|| dialog(study, cell))))
}

fn dialog(study: Study, (incident, mode): (Incident, Mode)) -> AnyView {
    let (Study { sandbox, words, .. }, language) = (study, study.words.language());
    let text =
        study.baseline.get_value().cell_text((incident, mode), &study.assumptions.get(), &language);
    let (root, played) = (NodeRef::<Dialog>::new(), play(text.clone()));
    effect(move || drop(root.get().map(|root| root.show_modal())));
    let close = move || root.get_untracked().iter().for_each(|root| root.close());
    let closed = move |_: web_sys::Event| {
        study.opened.try_set(None);
    };
    let adopt = move |_| {
        close();
        sandbox.tab.set(Tab::ALL[0]);
        text.iter().for_each(|text| sandbox.apply(text.clone()));
    };
    let content = live(move || {
        played.track();
        match played.try_update_untracked(Option::take).flatten() {
            None => view! { <p>{words.say("sandbox.running")}</p> }.into_any(),
            Some(Err(error)) => {
                view! { <p class="complaint" lang="en">{error.to_string()}</p> }.into_any()
            }
            Some(Ok(telling)) => untrack(|| cell_player(study, telling, root)),
        }
    });
    // The player takes Escape for its own panels, which would keep the dialog open.
    let escape = move |event: leptos::ev::KeyboardEvent| {
        if event.key() == "Escape"
            && crate::browser::target_within(&event, ".why, .inspector, .shortcuts").is_none()
        {
            close();
        }
    };
    view! {
        <dialog class="screening card" aria-labelledby="screening-title" closedby="any" node_ref=root on:keydown=escape on:close=closed>
            <header>
                <h2 id="screening-title">{incident.title(mode, &language)}</h2>
                <button class="button" on:click=adopt>{words.say("compare.adopt")}</button>
                <button class="button close" aria-label=words.say("player.close") on:click=move |_| close()>{icon(icons::CLOSE)}</button>
            </header>
            {content}
        </dialog>
    }
    .into_any()
}

/// Holds the telling once it has been played.
fn play(text: Result<String, Error>) -> Local<Option<Result<Telling, Error>>> {
    let played = RwSignal::new_local(None);
    let mut narrator = Some(text.and_then(|text| Narrator::new(&text)));
    Turns::new().start(Box::new(move || {
        if let Some(Ok(running)) = &mut narrator {
            match running.advance(WAKEUPS) {
                Ok(false) => return false,
                Ok(true) => {}
                Err(error) => narrator = Some(Err(error)),
            }
        }
        played.set(narrator.take().map(|narrator| narrator?.finish()));
        true
    }));
    played
}

fn cell_player(study: Study, telling: Telling, root: NodeRef<Dialog>) -> AnyView {
    let (words, on_move) = (study.words, Box::new(|_, _| {}));
    let prose = RwSignal::new_local(Rc::new(narrate::prose(&telling, &words.language())));
    let playback =
        Playback::new(Setup { words, prose, telling, step: 0, showreel: false, on_move });
    effect(move || {
        let player = root.get().and_then(|root| root.query_selector(".player").ok()?);
        player.iter().for_each(|player| focus(wasm_bindgen::JsCast::unchecked_ref(player)));
    });
    let [eyebrow, footnote, exit] = [(); 3].map(IntoAny::into_any);
    player(playback, Trim { mode: player::Mode::Embed, eyebrow, footnote, exit })
}
