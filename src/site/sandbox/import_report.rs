//! What the import made of its inputs, the choices that are left, and the button that uses it.

use leptos::prelude::*;
use partiscope_import::{
    Choices, Described, Group, Level, Note, Origin, Plan, Question, Remark, parse_process,
};
use partiscope_sim::document::format_duration;
use partiscope_story::text::{Language, number};
use wasm_bindgen::JsCast;

use super::Sandbox;
use super::import::Desk;
use crate::browser::focus;
use crate::reactive::{live, text};
use crate::words::rich;

/// Of topics, and of groups. The scenario has the rest.
const MOST_ROWS: usize = 12;

pub fn report(sandbox: Sandbox) -> AnyView {
    let (words, desk) = (sandbox.site.words, sandbox.import);
    let part = move |draw: fn(&Report) -> Vec<AnyView>| {
        live(move || {
            let Some(plan) = desk.plan.get() else { return ().into_any() };
            draw(&Report { desk, plan: &plan, language: &words.language() }).into_any()
        })
    };
    let Choices { rate, process, .. } = desk.choices.get_value();
    let rate = assumption(sandbox, "rate", rate.to_string(), |choices, text| {
        text.parse().map(|rate| choices.rate = rate).is_ok()
    });
    let process = assumption(sandbox, "process", format_duration(process), |choices, text| {
        parse_process(text).map(|process| choices.process = process).is_ok()
    });
    view! {
        {part(|report| report.plan.questions.iter().map(|each| report.question(each)).collect())}
        {part(|report| vec![report.section(Level::Open), report.section(Level::Warning)])}
        {part(|report| report.read())}
        <section class="form">
            <h2>{words.say(Level::Assumed.phrase())}</h2>
            {rate}
            {process}
            {part(|report| vec![report.remarks(Level::Assumed)])}
        </section>
        {part(|report| vec![report.section(Level::Ignored)])}
        {verdict(sandbox)}
    }
    .into_any()
}

/// `set` says whether the text is a value.
fn assumption(
    sandbox: Sandbox,
    name: &'static str,
    value: String,
    set: fn(&mut Choices, &str) -> bool,
) -> AnyView {
    let (words, valid) = (sandbox.site.words, RwSignal::new(true));
    let write = move |event| {
        sandbox.import.choose(|choices| valid.set(set(choices, &event_target_value(&event))));
    };
    let (id, help_id) = (format!("import-{name}"), format!("import-{name}-help"));
    view! {
        <div class="field">
            <label for=id.clone()>{text(move || words.now(&format!("import.tab.{name}")))}</label>
            <input type="text" id=id value=value autocomplete="off" spellcheck="false" aria-describedby=help_id.clone()
                aria-invalid=text(move || (!valid.get()).to_string()) on:input=write />
            <p id=help_id class=text(move || if valid.get() { "hint" } else { "complaint" }.to_owned())>
                {text(move || words.now(&format!("import.tab.{name}-{}", if valid.get() { "help" } else { "wrong" })))}
            </p>
        </div>
    }
    .into_any()
}

/// The button, or why there is no scenario.
fn verdict(sandbox: Sandbox) -> AnyView {
    let (words, desk) = (sandbox.site.words, sandbox.import);
    let scenario = Memo::new(move |_| desk.plan.get().map(|plan| plan.scenario(&words.language())));
    let ready = move || scenario.get().and_then(Result::ok);
    let state = live(move || match (scenario.get(), desk.plan.get()) {
        (Some(Err(obstacle)), Some(plan)) => {
            let report = Report { desk, plan: &plan, language: &words.language() };
            view! { <ul class="remarks error">{report.remark(&obstacle)}</ul> }.into_any()
        }
        (Some(Ok(text)), _) if sandbox.text.with(|own| *own == text) => {
            view! { <p class="hint">{words.now("import.tab.in-use")}</p> }.into_any()
        }
        _ => ().into_any(),
    });
    view! {
        <footer>
            <div aria-live="polite">{state}</div>
            <button class="button primary" aria-disabled=text(move || ready().is_none().to_string())
                on:click=move |_| ready().into_iter().for_each(|text| sandbox.apply(text))>
                {words.say("import.tab.use")}
            </button>
        </footer>
    }
    .into_any()
}

struct Report<'a> {
    desk: Desk,
    plan: &'a Plan,
    language: &'a Language,
}

impl Report<'_> {
    fn source(&self, origin: Origin) -> String {
        origin.say(&self.desk.name(origin.input, self.language), self.language)
    }

    fn question(&self, question: &Question) -> AnyView {
        let (desk, subject, language) = (self.desk, question.subject, self.language);
        let id = format!("import-choice-{subject}");
        let option = |value: &str, label: String| {
            let selected = question.answer.as_deref().unwrap_or_default() == value;
            view! { <option value=value.to_owned() selected=selected>{label}</option> }.into_any()
        };
        let offered = question.options.iter();
        let offered = offered
            .map(|(value, origin)| option(value, format!("{value} · {}", self.source(*origin))));
        // Several profiles may be active at once.
        let own = question
            .answer
            .iter()
            .filter(|answer| question.options.iter().all(|(value, _)| value != *answer));
        let own = own.map(|answer| option(answer, answer.clone()));
        let open =
            question.answer.is_none().then(|| option("", language.say("import.tab.undecided")));
        let options: Vec<_> = open.into_iter().chain(own).chain(offered).collect();
        let label =
            language.get(&format!("import.subject.{subject}")).unwrap_or(subject).to_owned();
        let own_id = id.clone();
        let answer = move |event| {
            desk.choose(|choices| {
                _ = choices.answers.insert(subject.into(), event_target_value(&event))
            });
            // The answer redraws the questions.
            let id = own_id.clone();
            request_animation_frame(move || {
                document().get_element_by_id(&id).iter().for_each(|it| focus(it.unchecked_ref()));
            });
        };
        view! {
            <div class="form choice"><label for=id.clone()>{label}</label><select id=id on:change=answer>{options}</select></div>
        }
        .into_any()
    }

    fn remark(&self, remark: &Remark) -> AnyView {
        let source = remark.origin.map(|origin| view! { " "<cite>{self.source(origin)}</cite> });
        view! { <li>{rich(&remark.say(self.language))}{source}</li> }.into_any()
    }

    /// The load has fields of its own.
    fn of_level(&self, level: Level) -> impl Iterator<Item = &Remark> {
        let remarks = self.plan.remarks.iter().filter(move |remark| remark.note.level() == level);
        remarks.filter(|remark| !matches!(remark.note, Note::AssumedLoad { .. }))
    }

    fn remarks(&self, level: Level) -> AnyView {
        let class = if level <= Level::Warning { "remarks grave" } else { "remarks" };
        let items: Vec<_> = self.of_level(level).map(|remark| self.remark(remark)).collect();
        view! { <ul class=class>{items}</ul> }.into_any()
    }

    fn section(&self, level: Level) -> AnyView {
        let title = self.language.say(level.phrase());
        let any = self.of_level(level).next().is_some();
        any.then(|| view! { <section><h2>{title}</h2>{self.remarks(level)}</section> }).into_any()
    }

    fn read(&self) -> Vec<AnyView> {
        let Plan { groups, described, topics, .. } = self.plan;
        let chosen = |seen: &&Described| {
            seen.name.as_ref().is_none_or(|name| groups.iter().any(|group| group.name == *name))
        };
        let mut rows: Vec<_> =
            groups.iter().take(MOST_ROWS).flat_map(|group| self.settings(group)).collect();
        rows.extend(
            described.iter().filter(chosen).take(MOST_ROWS).flat_map(|seen| self.shape(seen)),
        );
        rows.extend(topics.iter().take(MOST_ROWS).map(|(name, topic)| {
            let mut facts =
                vec![self.language.count("import.tab.partitions", topic.partitions.into())];
            facts.extend(
                topic
                    .replicas
                    .map(|count| self.language.count("import.tab.replicas", count.into())),
            );
            self.row(name, facts.join(", "), Some(topic.origin))
        }));
        rows.extend(self.more(topics.len()));
        let title = self.language.say("import.tab.read");
        let any = !rows.is_empty();
        vec![any.then(|| view! { <section><h2>{title}</h2><dl>{rows}</dl></section> }).into_any()]
    }

    fn settings(&self, group: &Group) -> Vec<AnyView> {
        let stated = group.stated.iter();
        stated
            .map(|stated| self.row(stated.setting, stated.value.to_string(), stated.origin))
            .collect()
    }

    fn shape(&self, seen: &Described) -> Vec<AnyView> {
        let language = self.language;
        let mut facts = vec![language.count("import.tab.members", seen.members)];
        facts.extend(
            seen.total_lag.map(|lag| language.fill("import.tab.lag", &[("n", &number(lag))])),
        );
        let name = seen.name.clone().unwrap_or_else(|| language.say("import.subject.group"));
        let topics = seen.topics.iter().take(MOST_ROWS).map(|(name, &partitions)| {
            self.row(
                name,
                language.count("import.tab.partitions", partitions.into()),
                Some(seen.origin),
            )
        });
        let group = self.row(&name, facts.join(", "), Some(seen.origin));
        [group].into_iter().chain(topics).chain(self.more(seen.topics.len())).collect()
    }

    fn more(&self, topics: usize) -> Option<AnyView> {
        let rest = topics.checked_sub(MOST_ROWS).filter(|&rest| rest > 0)?;
        Some(self.row("…", self.language.count("import.tab.more-topics", rest as u64), None))
    }

    fn row(&self, name: &str, value: String, origin: Option<Origin>) -> AnyView {
        let source = origin.map(|origin| self.source(origin));
        view! { <div><dt>{name.to_owned()}</dt><dd><b>{value}</b>" "<cite>{source}</cite></dd></div> }.into_any()
    }
}
