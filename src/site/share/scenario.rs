//! Sharing a scenario of the reader's own, with its real names or without them.

use std::rc::Rc;

use leptos::prelude::*;
use partiscope_sim::document::Error;
use partiscope_story::{edit, link, narrate};

use super::formats::formats;
use super::options::switch;
use super::{Origin, Share, Story, while_asked_for};
use crate::reactive::live;
use crate::site::Site;
use crate::site::sandbox::Sandbox;

pub fn of_scenario(sandbox: Sandbox) -> AnyView {
    let site = sandbox.site;
    let content = move |format| {
        let (text, anonymous) = (sandbox.good.get().text.clone(), RwSignal::new(false));
        let at = sandbox.at.get();
        let body = live(move || {
            let text = if anonymous.get() { edit::anonymise(&text) } else { Ok(text.clone()) };
            untrack(|| match text.and_then(|text| story(site, text)) {
                Ok(story) => {
                    let step = story.telling.step_at(at, 0);
                    formats(Share::new(site, story, step), format)
                }
                Err(error) => view! { <p role="alert">{error.to_string()}</p> }.into_any(),
            })
        });
        view! {
            <div class="privacy">
                {switch(site.words.say("share.anonymise"), anonymous)}
                <p>{site.words.say("share.privacy")}</p>
            </div>
            {body}
        }
        .into_any()
    };
    while_asked_for(site, Box::new(content))
}

fn story(site: Site, text: String) -> Result<Story, Error> {
    let telling = narrate::tell(&text)?;
    let prose = Rc::new(narrate::prose(&telling, &site.words.language()));
    let origin = Origin::Scenario { link: link::encode(&text)?, text };
    Ok(Story { telling: Rc::new(telling), prose, origin })
}
