//! What happened, the settings that may change, and the hints.

use leptos::html::Div;
use leptos::prelude::*;
use partiscope_story::challenge::Wording;
use partiscope_story::course::head;

use super::Desk;
use super::attempt::Attempt;
use crate::icons::{self, icon};
use crate::reactive::{effect, text};
use crate::words::styled;

pub fn brief(desk: Desk, attempt: Attempt) -> AnyView {
    let words = desk.site.words;
    let settings: Vec<_> =
        (0..desk.challenge().settings.len()).map(|index| setting(desk, attempt, index)).collect();
    let reset = move |_| {
        attempt.draft.set(desk.challenge().start());
        attempt.submit();
    };
    let all = vec![words.say("site.challenges").into_any()];
    view! {
        <div class="brief card">
            <p class="eyebrow">{desk.site.link("", "challenges".to_owned(), all)}</p>
            {desk.worded(incident)}
            <fieldset>
                <legend>{words.say("challenge.settings")}</legend>
                {settings}
            </fieldset>
            <div class="actions">
                <button class="button primary" on:click=move |_| attempt.submit()>
                    {icon(icons::PLAY)}{words.say("challenge.run")}
                </button>
                <button class="button" on:click=reset>{words.say("player.reset")}</button>
            </div>
            {hints(desk)}
        </div>
    }
    .into_any()
}

fn items(lines: &[String]) -> Vec<AnyView> {
    lines.iter().map(|line| view! { <li>{styled(line)}</li> }.into_any()).collect()
}

fn incident(wording: &Wording) -> AnyView {
    view! {
        <h1>{wording.prose.title.clone()}</h1>
        <p>{styled(&wording.incident)}</p>
        <ul class="symptoms">{items(&wording.symptoms)}</ul>
    }
    .into_any()
}

fn setting(desk: Desk, attempt: Attempt, index: usize) -> AnyView {
    let setting = desk.challenge().settings[index].clone();
    let chosen = move || attempt.draft.with(|draft| draft[index]);
    let option = |stop: usize| {
        let label = text(move || {
            let (challenge, language) = (desk.challenge(), desk.site.words.language());
            challenge.wording(&language).value(&challenge.settings[index], stop, &language)
        });
        let value = setting.stops[stop].name.clone();
        view! { <option value=value prop:selected=move || chosen() == stop>{label}</option> }
            .into_any()
    };
    let options: Vec<_> = (0..setting.stops.len()).map(option).collect();
    let (name, start) = (setting.id.clone(), setting.start);
    let choose = move |event| {
        let name = event_target_value(&event);
        if let Some(stop) = setting.stops.iter().position(|stop| stop.name == name) {
            attempt.draft.update(|draft| draft[index] = stop);
        }
    };
    let label = desk.worded(move |wording| {
        styled(&wording.setting(&desk.challenge().settings[index])).into_any()
    });
    let class = text(move || if chosen() == start { "" } else { "changed" }.to_owned());
    view! { <label class=class><span>{label}</span><select name=name on:change=choose>{options}</select></label> }
        .into_any()
}

/// One more at each press. The last one also names the lesson that teaches it.
fn hints(desk: Desk) -> AnyView {
    let (site, shown, root) = (desk.site, RwSignal::new(0), NodeRef::<Div>::new());
    let all = move || desk.challenge().wording(&site.words.language()).hints.len();
    let hints = desk.worded(move |wording| {
        let shown = &wording.hints[..wording.hints.len().min(shown.get())];
        let lesson = desk.challenge().lesson.clone().filter(|_| shown.len() == all());
        view! { <ol>{items(shown)}</ol>{lesson.and_then(|id| lesson_link(desk, &id))} }.into_any()
    });
    let label = text(move || {
        let [n, all] = [shown.get() + 1, all()];
        let phrase = if n > all { "challenge.no-more-hints" } else { "challenge.hint" };
        site.words.language().fill(phrase, &[("n", &n.to_string()), ("all", &all.to_string())])
    });
    effect(move || {
        // Only the brief scrolls, so that a host page never moves.
        let brief = root.get().and_then(|root| root.parent_element());
        if let Some(brief) = brief.filter(|_| shown.get() > 0) {
            request_animation_frame(move || brief.set_scroll_top(brief.scroll_height()));
        }
    });
    let spent = text(move || (shown.get() >= all()).to_string());
    let more = move |_| shown.set(untrack(all).min(shown.get_untracked() + 1));
    view! {
        <div class="hints" node_ref=root>
            <div aria-live="polite">{hints}</div>
            <button class="button" aria-disabled=spent on:click=more>{label}</button>
        </div>
    }
    .into_any()
}

fn lesson_link(desk: Desk, id: &str) -> Option<AnyView> {
    let language = desk.site.words.language();
    let label = language.fill("challenge.lesson", &[("title", &head(id, &language)?.title)]);
    Some(desk.site.link("exit", format!("lesson/{id}"), vec![label.into_any(), icon(icons::NEXT)]))
}
