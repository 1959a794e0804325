//! What is printed: the facilitator's guide, and the handout.

use leptos::prelude::*;
use partiscope_story::challenge::Wording;
use partiscope_story::playlist::{Activity, Excerpt, Programme};
use partiscope_story::svg::{self, Subject, Theme};
use partiscope_story::telling::{Caption, Question, Telling};
use partiscope_story::text::Language;

use super::overview::{agenda, heading, start};
use super::{Destination, link};
use crate::copy::data_address;
use crate::icons::{self, icon};
use crate::site::{Site, present};
use crate::words::{rich, styled};

/// Each with its step.
type Captions = Vec<(usize, Caption)>;

fn sheet(site: Site, path: &str, class: &str, parts: Vec<AnyView>) -> AnyView {
    view! {
        <div class=format!("workshops narrow printable {class}")>
            <div class="uses">
                {link(site, "button", "workshop.agenda", path, Destination::Overview)}
                <button class="button primary" on:click=|_| drop(window().print())>{site.words.say("site.print")}</button>
            </div>
            {parts}
        </div>
    }
    .into_any()
}

/// Draws from a lesson's run and the caption of each of its steps, or says why there is no run.
fn told(
    excerpt: &Excerpt,
    language: &Language,
    draw: &dyn Fn(&Telling, Captions) -> Vec<AnyView>,
) -> Vec<AnyView> {
    match excerpt.tell() {
        Ok(telling) => {
            let caption = |step| (step, telling.caption(step, &excerpt.prose, language));
            draw(&telling, excerpt.steps.clone().map(caption).collect())
        }
        Err(error) => vec![error.to_string().into_any()],
    }
}

pub fn guide(site: Site, path: &str, programme: &Programme) -> AnyView {
    let language = site.words.language();
    let advice =
        ["before", "predict", "live"].map(|it| language.say(&format!("workshop.advice.{it}")));
    let running = view! {
        <h2>{language.say("workshop.running")}</h2>
        <ul class="tips">{points(&advice)}</ul>
        {present::key_list(site.words)}
    };
    let mut parts = vec![
        heading(programme, language.say("workshop.guide"), &language),
        agenda(programme, &language),
        running.into_any(),
    ];
    let items = 0..programme.playlist.items.len();
    parts.extend(items.map(|place| guide_item(programme, place, &language)));
    sheet(site, path, "answered", parts)
}

fn guide_item(programme: &Programme, place: usize, language: &Language) -> AnyView {
    let item = &programme.playlist.items[place];
    let length = language.count("workshop.minutes", item.minutes.into());
    let question = match &item.activity {
        Activity::Discussion(question) => {
            view! { <p class="asked">{styled(question)}</p> }.into_any()
        }
        _ => item.challenge(language).map(|it| solved(&it, language)).into_any(),
    };
    let lesson = programme.excerpt(place).map(|excerpt| {
        told(excerpt, language, &|telling, captions| script(excerpt, telling, captions, language))
    });
    let class = if lesson.is_some() { "part" } else { "part short" };
    view! {
        <section class=class>
            <h2>{item.title(language)}<span>{format!("{} · {length}", start(&programme.playlist, place))}</span></h2>
            {question}
            {note(&item.note)}
            {lesson}
        </section>
    }
    .into_any()
}

/// A lesson's steps, a picture of the moment that answers its question, and its takeaway.
fn script(
    excerpt: &Excerpt,
    telling: &Telling,
    captions: Captions,
    language: &Language,
) -> Vec<AnyView> {
    let last = *excerpt.steps.end();
    let asked = captions.iter().find(|(_, caption)| caption.question.is_some());
    let pictured = asked.map_or(last, |(step, _)| last.min(step + 1));
    let subject = Subject { telling, prose: &excerpt.prose, language };
    let picture = data_address("image/svg+xml", &svg::still(&subject, pictured, Theme::Light));
    let described = language.fill("workshop.picture", &[("step", excerpt.heading(pictured))]);
    let steps = captions.into_iter().map(|(step, caption)| {
        view! {
            <li value=(step + 1).to_string()>
                <p><b>{rich(&caption.heading)}</b>" "{rich(&caption.body)}</p>
                {caption.question.as_ref().map(answered(language))}
                {note(excerpt.note(step))}
            </li>
        }
        .into_any()
    });
    vec![
        view! { <ol class="script">{steps.collect::<Vec<_>>()}</ol> }.into_any(),
        view! { <img src=picture alt=described /> }.into_any(),
        takeaway(language.say("player.takeaway"), excerpt),
    ]
}

fn answered(language: &Language) -> impl Fn(&Question) -> AnyView {
    let meaning = language.say("player.right-answer");
    move |question| {
        let choices = question.choices.iter().map(|choice| {
            let mark = choice.right.then(|| view! { {icon(icons::TICK)}<b>{meaning.clone()}</b> });
            view! { <li>{rich(&choice.text)}{mark}</li> }.into_any()
        });
        let choices: Vec<_> = choices.collect();
        view! { <ul class="ballot">{choices}</ul><p>{rich(&question.explanation)}</p> }.into_any()
    }
}

fn solved(challenge: &Wording, language: &Language) -> AnyView {
    view! {
        <p>{styled(&challenge.incident)}</p>
        <ul class="tips">{points(&challenge.symptoms)}</ul>
        <b>{language.say("workshop.hints")}</b>
        <ol class="tips">{points(&challenge.hints)}</ol>
        <p><b>{language.say("workshop.why-it-works")}</b>" "{styled(&challenge.explanation)}</p>
    }
    .into_any()
}

fn points(texts: &[String]) -> Vec<AnyView> {
    texts.iter().map(|text| view! { <li>{styled(text)}</li> }.into_any()).collect()
}

fn note(text: &str) -> AnyView {
    (!text.is_empty()).then(|| view! { <p class="note">{styled(text)}</p> }).into_any()
}

fn takeaway(title: String, excerpt: &Excerpt) -> AnyView {
    view! { <p class="takeaway"><b>{title}</b>{styled(&excerpt.prose.takeaway)}</p> }.into_any()
}

/// Pictures, summaries, later captions and a challenge's symptoms would give answers away. So do
/// the takeaways, which have the last page to themselves, and on a screen wait to be asked for.
pub fn handout(site: Site, path: &str, programme: &Programme) -> AnyView {
    let language = site.words.language();
    let mut parts = vec![
        heading(programme, language.say("workshop.handout"), &language),
        view! { <p>{language.say("workshop.handout-advice")}</p> }.into_any(),
    ];
    for (place, item) in programme.playlist.items.iter().enumerate() {
        let (task, prompt) = match (&item.activity, programme.excerpt(place)) {
            (_, Some(excerpt)) => {
                (told(excerpt, &language, &|_, all| questions(all)), "workshop.why")
            }
            (Activity::Discussion(question), _) => {
                (vec![view! { <p>{styled(question)}</p> }.into_any()], "workshop.your-notes")
            }
            (Activity::Challenge(_), _) => (Vec::new(), "workshop.attempts"),
            _ => continue,
        };
        let part = view! {
            <section class="part short">
                <h2>{item.title(&language)}</h2>
                {task}
                <p class="lines">{language.say(prompt)}</p>
            </section>
        };
        parts.push(part.into_any());
    }
    parts.push(takeaways(site, programme));
    sheet(site, path, "handout", parts)
}

fn questions(captions: Captions) -> Vec<AnyView> {
    let ask = |(_, caption): (usize, Caption)| {
        let choice = |text| view! { <li>{rich(text)}</li> }.into_any();
        let question = caption.question?;
        let choices: Vec<_> = question.choices.iter().map(|each| choice(&each.text)).collect();
        Some(view! { <p>{rich(&caption.body)}</p><ul class="ballot">{choices}</ul> }.into_any())
    };
    captions.into_iter().filter_map(ask).collect()
}

fn takeaways(site: Site, programme: &Programme) -> AnyView {
    let excerpts = || programme.excerpts.iter().flatten();
    let lessons = programme.playlist.lessons().into_iter();
    let advice = lessons.filter_map(|id| excerpts().find(|excerpt| excerpt.id == id));
    let advice: Vec<_> = advice.map(|it| takeaway(it.prose.title.clone(), it)).collect();
    let open = RwSignal::new(false);
    view! {
        <section class="takeaways">
            <h2>{site.words.say("workshop.takeaways")}</h2>
            <button class="button" aria-expanded=move || open.get().to_string() on:click=move |_| open.update(|open| *open = !*open)>
                {site.words.say("workshop.show-takeaways")}
            </button>
            <div>{advice}</div>
        </section>
    }
    .into_any()
}
