//! The scenario as a form.

use leptos::prelude::*;
use partiscope_sim::scenario::Scenario;
use partiscope_story::form::{self, Field};

use super::field::field;
use super::tabs::Tab;
use super::tools::notice;
use super::{Sandbox, actions};
use crate::reactive::live;

#[derive(Clone, Copy)]
struct Form {
    sandbox: Sandbox,
    /// The one that is being edited, or `None` for all.
    variant: RwSignal<Option<String>>,
}

type Names = fn(&Scenario) -> Vec<&String>;

pub fn form(sandbox: Sandbox) -> AnyView {
    let form = Form { sandbox, variant: RwSignal::new(None) };
    let topics: Names = |scenario| scenario.topics.iter().map(|topic| &topic.name).collect();
    let groups: Names = |scenario| scenario.groups.iter().map(|group| &group.name).collect();
    let (topic, topic_list) = form.chooser("form.topic", topics, RwSignal::new(None));
    let (group, group_list) = form.chooser("form.group", groups, sandbox.group);
    let producers: Names = |scenario| {
        let producers = scenario.cluster.get().into_iter().flat_map(|cluster| &cluster.producers);
        producers.map(|producer| &producer.name).collect()
    };
    let (producer, producer_list) = form.chooser("form.producer", producers, RwSignal::new(None));
    let producer_section =
        form.section("form.producer", producer_list, form.fields_of(producer, form::producer));
    let sections = vec![
        form.section("form.topic", topic_list, form.fields_of(topic, form::topic)),
        form.section("form.group", group_list, form.fields_of(group, form::group)),
        form.section("sandbox.actions", ().into_any(), actions::list(sandbox)),
        form.fold("form.consumer-settings", true, form.fields_of(group, form::consumer_settings)),
        view! { <div hidden=move || producer.get().is_none()>{producer_section}</div> }.into_any(),
        form.fold("form.cluster", true, form.fields_of(topic, form::cluster)),
        form.fold("form.topic-settings", false, form.fields_of(topic, form::topic_settings)),
        form.fold("form.broker-settings", false, form.fields(form::broker_settings())),
        form.fold("form.run", true, form.fields(form::run())),
    ];
    view! {
        {live(move || form.text_is_wrong())}
        <fieldset class="form" disabled=move || sandbox.error.get().is_some()>
            {form.variants()}{sections}
        </fieldset>
    }
    .into_any()
}

impl Form {
    fn text_is_wrong(self) -> AnyView {
        let Sandbox { site, error, good, tab, .. } = self.sandbox;
        if error.get().is_none() {
            return ().into_any();
        }
        let discard = move |_| self.sandbox.apply(good.get_untracked().text.clone());
        let ways = view! {
            <button on:click=move |_| tab.set(Tab::TEXT)>{site.words.say("form.show-error")}</button>
            <button on:click=discard>{site.words.say("form.discard")}</button>
        };
        notice(site.words.say("form.text-is-wrong"), vec![ways.into_any()])
    }

    fn variants(self) -> AnyView {
        let Self { sandbox, variant } = self;
        let words = sandbox.site.words;
        let names = Memo::new(move |_| {
            sandbox.good.get().file.variants.iter().map(|it| it.name.clone()).collect::<Vec<_>>()
        });
        let choose =
            move |event| variant.set(Some(event_target_value(&event)).filter(|it| !it.is_empty()));
        live(move || {
            variant.set(None);
            let names = names.get();
            if names.len() < 2 {
                return ().into_any();
            }
            view! {
                <label class="scope">
                    {words.say("form.scope")}
                    <select on:change=choose>
                        <option value="">{words.say("form.all-variants")}</option>
                        {options(names, None)}
                    </select>
                </label>
            }
            .into_any()
        })
    }

    /// The topic or group that its fields are about, and its name or a list to choose it from.
    fn chooser(
        self,
        label: &'static str,
        of: Names,
        chosen: RwSignal<Option<String>>,
    ) -> (Memo<Option<String>>, AnyView) {
        let Sandbox { good, site, .. } = self.sandbox;
        let names = Memo::new(move |_| {
            let mut names = Vec::new();
            for name in good.get().file.variants.iter().flat_map(|it| of(&it.scenario)) {
                if !names.contains(name) {
                    names.push(name.clone());
                }
            }
            names
        });
        let current = Memo::new(move |_| {
            let names = names.get();
            chosen.get().filter(|name| names.contains(name)).or(names.into_iter().next())
        });
        let list = live(move || {
            match names.get() {
            names if names.len() < 2 => view! { <code>{names.concat()}</code> }.into_any(),
            names => view! {
                <select aria-label=site.words.say(label) on:change=move |event| chosen.set(Some(event_target_value(&event)))>
                    {options(names, current.get_untracked())}
                </select>
            }
            .into_any(),
        }
        });
        (current, list)
    }

    fn fields(self, fields: Vec<Field>) -> AnyView {
        let views = fields.into_iter().map(|each| field(self.sandbox, self.variant, each));
        views.collect::<Vec<_>>().into_any()
    }

    fn fields_of(self, owner: Memo<Option<String>>, fields: fn(&str) -> Vec<Field>) -> AnyView {
        live(move || {
            let fields = owner.get().map(|name| fields(&name)).unwrap_or_default();
            untrack(|| self.fields(fields))
        })
    }

    fn section(self, title: &'static str, beside: AnyView, content: AnyView) -> AnyView {
        let title = self.sandbox.site.words.say(title);
        view! { <section><header><h2>{title}</h2>{beside}</header>{content}</section> }.into_any()
    }

    fn fold(self, title: &'static str, open: bool, content: AnyView) -> AnyView {
        let words = self.sandbox.site.words;
        view! { <details open=open><summary><h2>{words.say(title)}</h2></summary>{content}</details> }.into_any()
    }
}

fn options(names: Vec<String>, chosen: Option<String>) -> Vec<AnyView> {
    let option = |name: String| {
        let selected = chosen.as_ref() == Some(&name);
        view! { <option value=name.clone() selected=selected>{name.clone()}</option> }.into_any()
    };
    names.into_iter().map(option).collect()
}
