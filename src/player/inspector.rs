//! A selected event: what it means, why it happened, and a message's fields.

use leptos::html::Div;
use leptos::prelude::*;
use partiscope_sim::FULL;
use partiscope_sim::trace::{EventId, What};
use partiscope_story::explain::{envelope, explain, fields};

use super::Playback;
use super::controls::icon_button;
use crate::browser::focus;
use crate::icons;
use crate::reactive::effect;

pub fn inspector(playback: Playback, side: usize, event: EventId) -> AnyView {
    let (telling, language) = (playback.telling.get_untracked(), playback.words.language());
    let side = &telling.sides[side];
    let (sentence, cause) = explain(side, event, &language);
    let cause = cause
        .map(|cause| language.fill("player.because", &[("cause", &cause)]))
        .unwrap_or_default();
    let fields = match &side.events()[event].what {
        What::Message { message, .. } => fields(side, message),
        what if FULL && let Some((sent, _)) = envelope::of(what) => {
            envelope::fields(&side.scenario, sent)
        }
        _ => Vec::new(),
    };
    let rows: Vec<_> = fields
        .into_iter()
        .map(|(name, value)| view! { <dt>{name}</dt><dd>{value}</dd> }.into_any())
        .collect();
    // The row that was selected may have to make room for this, so the focus cannot stay there.
    let root = NodeRef::<Div>::new();
    effect(move || root.get().iter().for_each(|root| focus(root)));
    let close = Box::new(move || playback.selected.set(None));
    view! {
        <div class="inspector" node_ref=root tabindex="0" role="group" aria-label=playback.words.say("panel.fields")>
            {icon_button("close", icons::CLOSE, playback.words.say("player.close"), close)}
            <p>{sentence}</p>
            <dl>{rows}</dl>
            <p class="cause">{cause}</p>
        </div>
    }
    .into_any()
}
