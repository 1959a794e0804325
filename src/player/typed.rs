//! A "what if" field into which the reader types records.

use leptos::prelude::*;
use partiscope_story::lesson::{MOST_TYPED_RECORDS, Mistake};

use super::{Move, Playback};
use crate::reactive::{effect, text};

/// Good text runs at once. Half-typed text is no mistake until the reader has finished.
pub fn field(playback: Playback, control: usize, name: AnyView) -> AnyView {
    let Playback { telling, words, .. } = playback;
    let mistake = RwSignal::new(None::<Mistake>);
    effect(move || {
        telling.track();
        mistake.set(None);
    });
    let attempt = move |typed: String| {
        let before = telling.get_untracked();
        let (id, mut choices) = (&before.lesson.controls[control].id, before.choices.clone());
        let lesson = before.lesson.with_typed(id, &typed)?;
        lesson.choose(&mut choices, id, &typed);
        playback.retell(lesson, choices);
        playback.report(Move::Drifted);
        mistake.set(None);
        Ok(())
    };
    let value = text(move || {
        let telling = telling.get();
        telling.lesson.controls[control].stops[telling.choices[control]].name.clone()
    });
    let help = text(move || match mistake.get() {
        Some(mistake) => mistake.say(&words.language()),
        None => words.language().fill("typed.help", &[("most", &MOST_TYPED_RECORDS.to_string())]),
    });
    let help_id = format!("typed-help-{control}");
    view! {
        <label class="typed">
            <span>{name}</span>
            <input
                type="text"
                spellcheck="false"
                autocapitalize="off"
                autocomplete="off"
                prop:value=value
                aria-describedby=help_id.clone()
                aria-invalid=text(move || mistake.get().is_some().to_string())
                on:input=move |event| drop(attempt(event_target_value(&event)))
                on:change=move |event| mistake.set(attempt(event_target_value(&event)).err())
            />
        </label>
        <p class="typed-help" id=help_id aria-live="polite">{help}</p>
    }
    .into_any()
}
