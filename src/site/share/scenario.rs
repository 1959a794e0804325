//! Sharing a scenario of the reader's own, with its real names or without them.

use std::rc::Rc;

use leptos::prelude::*;
use partiscope_sim::document::Error;
use partiscope_story::telling::Telling;
use partiscope_story::{edit, link, narrate};

use super::formats::{Format, formats};
use super::options::switch;
use super::{Origin, Share, Story, while_asked_for};
use crate::reactive::live;
use crate::site::sandbox::Sandbox;

pub fn of_scenario(sandbox: Sandbox) -> AnyView {
    let words = sandbox.site.words;
    let content = move |format| {
        let anonymous = RwSignal::new(false);
        let body = live(move || {
            let (good, anonymous) = (sandbox.good.get(), anonymous.get());
            let played = sandbox.telling.get().filter(|it| it.lesson.scenario == good.text);
            untrack(|| match played {
                None => view! { <p>{words.say("share.unplayed")}</p> }.into_any(),
                Some(telling) if anonymous => without_names(sandbox, &telling, format),
                Some(telling) => offer(sandbox, telling, format),
            })
        });
        view! {
            <div class="privacy">
                {switch(words.say("share.anonymise"), anonymous)}
                <p>{words.say("share.privacy")}</p>
            </div>
            {body}
        }
        .into_any()
    };
    while_asked_for(sandbox.site, Box::new(content))
}

fn without_names(sandbox: Sandbox, real: &Telling, format: RwSignal<Format>) -> AnyView {
    // The new names sort as the old ones did, so the group keeps its place.
    let group = real.sides[0].group;
    let retold = edit::anonymise(&real.lesson.scenario).and_then(|text| {
        let telling = narrate::tell(&text)?;
        match telling.sides[0].scenario.groups.get(group) {
            Some(group) => narrate::about_group(&telling, &group.name),
            None => Ok(telling),
        }
    });
    retold.map_or_else(refusal, |telling| offer(sandbox, Rc::new(telling), format))
}

fn offer(sandbox: Sandbox, telling: Rc<Telling>, format: RwSignal<Format>) -> AnyView {
    let (site, at) = (sandbox.site, sandbox.at.get());
    let link = match link::encode(&telling.lesson.scenario) {
        Ok(link) => link,
        Err(error) => return refusal(error),
    };
    let prose = Rc::new(narrate::prose(&telling, &site.words.language()));
    let step = telling.step_at(at, 0);
    let story = Story { telling, prose, origin: Origin::Scenario { link, at } };
    formats(Share::new(site, story, step), format)
}

fn refusal(error: Error) -> AnyView {
    view! { <p role="alert">{error.to_string()}</p> }.into_any()
}
