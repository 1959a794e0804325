//! The settings to change for a mode, in the order that is safe.

use leptos::prelude::*;
use partiscope_story::compare::{Mode, Rollout, Stage};

use super::Study;
use crate::copy::copyable;
use crate::reactive::{live, text};
use crate::words::rich;

pub fn rollout(study: Study) -> AnyView {
    let (words, present) = (study.words, study.baseline.get_value().mode());
    let first = if present == Some(Mode::Cooperative) { Mode::Kip848 } else { Mode::Cooperative };
    let target = RwSignal::new(first);
    let option = |mode: Mode| {
        view! { <option value=mode.name() selected=mode == first>{text(move || mode.label(&words.language()))}</option> }
    };
    let choose = move |event| {
        let name = event_target_value(&event);
        target.set(Mode::ALL.into_iter().find(|mode| mode.name() == name).unwrap_or(first));
    };
    view! {
        <section class="rollout">
            <h2>{words.say("compare.switch")}</h2>
            <label>{words.say("compare.switch-to")}<select on:change=choose>{Vec::from(Mode::ALL.map(option))}</select></label>
            {live(move || steps(study, target.get()))}
        </section>
    }
    .into_any()
}

fn steps(study: Study, mode: Mode) -> AnyView {
    let language = study.words.language();
    let rollout = Rollout::to(mode, &study.baseline.get_value(), &study.assumptions.get());
    let step = |stage: &Stage| {
        let [purpose, properties] = [stage.purpose(&language), stage.properties(&language)]
            .map(|words| text(move || words.clone()));
        view! { <li>{copyable(study.words, purpose, properties)}</li> }
    };
    let steps: Vec<_> = rollout.stages.iter().map(step).collect();
    let cautions: Vec<_> = rollout
        .cautions(&language)
        .iter()
        .map(|caution| view! { <p class="caution">{rich(caution)}</p> })
        .collect();
    view! { <p>{rollout.preface(&language)}</p><ol>{steps}</ol>{cautions} }.into_any()
}
