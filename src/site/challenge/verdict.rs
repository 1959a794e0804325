//! Each goal with what the attempt measured, and why it failed or why it works.

use leptos::prelude::*;
use partiscope_story::challenge::{self, Goal, Outcome, Wording};
use partiscope_story::text::Language;

use super::Desk;
use super::attempt::{Attempt, Judgement};
use crate::icons::{self, icon};
use crate::reactive::text;
use crate::site::address::Page;
use crate::words::styled;

pub fn verdict(desk: Desk, attempt: Attempt) -> AnyView {
    let stale = move || attempt.draft.get() != attempt.choices.get();
    let notice =
        move || if stale() { desk.site.words.now("challenge.stale") } else { String::new() };
    view! {
        <section class="judgement card" aria-label=desk.site.words.say("challenge.goals")>
            <div aria-live="polite">{desk.worded(move |wording| findings(desk, attempt, wording))}</div>
            <p class="stale">{text(notice)}</p>
        </section>
    }
    .into_any()
}

fn findings(desk: Desk, attempt: Attempt, wording: &Wording) -> AnyView {
    let (challenge, language) = (desk.challenge(), desk.site.words.language());
    let (state, outcomes, remark) = match attempt.judgement.get() {
        Judgement::Pending => ("pending", Vec::new(), ().into_any()),
        Judgement::Refused(error) => {
            let cause = view! { <p class="remark" lang="en">{styled(&error.message)}</p> };
            ("refused", Vec::new(), cause.into_any())
        }
        Judgement::Played(outcomes) if challenge::is_solved(&outcomes) => {
            let why = styled(&wording.explanation);
            ("solved", outcomes, view! { <p class="remark">{why}" "{way_on(desk)}</p> }.into_any())
        }
        Judgement::Played(outcomes) => {
            let untouched = attempt.choices.get_untracked() == challenge.start();
            (if untouched { "incident" } else { "unsolved" }, outcomes, ().into_any())
        }
    };
    let met = outcomes.iter().filter(|outcome| outcome.met).count();
    let [n, all] = [met, challenge.goals.len()].map(|count| count.to_string());
    let headline = language.fill(&format!("challenge.state.{state}"), &[("n", &n), ("all", &all)]);
    let goals = challenge.goals.iter().enumerate();
    let goals: Vec<_> =
        goals.map(|(at, it)| goal(it, outcomes.get(at).copied(), &language)).collect();
    view! { <h2 class=state>{headline}</h2><ul class="goals">{goals}</ul>{remark} }.into_any()
}

fn goal(goal: &Goal, outcome: Option<Outcome>, language: &Language) -> AnyView {
    let state = outcome.map_or("open", |outcome| if outcome.met { "met" } else { "missed" });
    let mark = outcome.map(|outcome| {
        let meaning = language.say(&format!("challenge.{state}"));
        view! { {icon(if outcome.met { icons::TICK } else { icons::CLOSE })}<span class="unseen">{meaning}</span> }
    });
    let measured =
        outcome.map_or("–".to_owned(), |outcome| goal.show(outcome.measured, language));
    let complaint = outcome.filter(|outcome| !outcome.met).map(|it| goal.complaint(it, language));
    view! {
        <li class=state>
            <h3>{goal.name(language)}</h3>
            <p class="measure">{mark}<b>{measured}</b>" "<span>{goal.target(language)}</span></p>
            <p>{styled(&complaint.unwrap_or_default())}</p>
        </li>
    }
    .into_any()
}

/// The next challenge, or the list after the last. Inside another page, that page leads on.
fn way_on(desk: Desk) -> Option<AnyView> {
    let Page::Challenge(id) = desk.site.address.get_untracked().page() else { return None };
    let (path, name) = match challenge::ids().iter().skip_while(|known| **known != id).nth(1) {
        Some(next) => (format!("challenge/{next}"), "challenge.next"),
        None => ("challenges".to_owned(), "challenge.all"),
    };
    Some(desk.site.link(
        "exit",
        path,
        vec![desk.site.words.now(name).into_any(), icon(icons::NEXT)],
    ))
}
