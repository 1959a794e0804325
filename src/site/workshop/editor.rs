//! A facilitator's own playlist. The address is its only copy, and is the link to share.

use leptos::html::Select;
use leptos::prelude::*;
use partiscope_story::challenge;
use partiscope_story::playlist::{
    Activity, Item, MOST_CHARACTERS, MOST_ITEMS, Playlist, Selection,
};
use wasm_bindgen::JsCast;

use super::{OWN, PLAYLIST, Shown, item_editor, subject, uses};
use crate::copy::copyable;
use crate::reactive::{effect, live, text};
use crate::site::{Site, share};

/// For an item that has just been added.
const USUAL_MINUTES: u32 = 5;
const ADD: &str = "add-item";

#[derive(Clone, Copy)]
pub struct Editor {
    pub site: Site,
    pub draft: RwSignal<Playlist>,
    /// Set when items come, go or move: the id of the control that is to have the focus then.
    rearranged: RwSignal<String>,
}

impl Editor {
    pub fn change(self, place: usize, change: impl FnOnce(&mut Item)) {
        self.draft.update(|draft| draft.items.get_mut(place).map(change).unwrap_or(()));
    }

    pub fn rearrange(self, focus: Option<String>, change: impl FnOnce(&mut Vec<Item>)) {
        self.draft.update(|draft| change(&mut draft.items));
        self.rearranged.set(focus.unwrap_or_else(|| ADD.to_owned()));
    }
}

pub fn editor(site: Site, playlist: &Playlist, shown: Shown) -> AnyView {
    let (words, draft) = (site.words, RwSignal::new(playlist.clone()));
    let editor = Editor { site, draft, rearranged: RwSignal::new(String::new()) };
    effect(move || {
        let link = draft.with(Playlist::link);
        let address = site.address.get_untracked().with(PLAYLIST, Some(&link));
        shown.set_value(subject(&address));
        site.move_to(address, false);
    });
    let rows = live(move || {
        let heir = editor.rearranged.get();
        effect(move || {
            let heir = document().get_element_by_id(&heir);
            heir.map(|heir| heir.unchecked_into::<web_sys::HtmlElement>().focus());
        });
        let row = |(place, item)| item_editor::row(editor, place, item);
        untrack(|| {
            draft.get().items.into_iter().enumerate().map(row).collect::<Vec<_>>().into_any()
        })
    });
    let total = text(move || {
        let length =
            words.language().count("workshop.minutes", draft.with(Playlist::minutes).into());
        words.language().fill("workshop.total", &[("length", &length)])
    });
    let link = text(move || {
        let now = site.address.get();
        share::home() + &now.to(OWN).with(PLAYLIST, now.get(PLAYLIST).as_deref()).href()
    });
    let about = vec![
        writing(
            words.now("workshop.title"),
            &playlist.title,
            Box::new(move |it| draft.write().title = it),
        ),
        writing(
            words.now("workshop.summary"),
            &playlist.summary,
            Box::new(move |it| draft.write().summary = it),
        ),
    ];
    view! {
        <div class="workshops narrow playlist-editor">
            <h1>{words.say("workshop.own")}</h1>
            <p class="lede">{words.say("workshop.kept-in-link")}</p>
            {about}
            <ol class="items">{rows}</ol>
            <div class="adding">{adder(editor)}<p role="status">{total}</p></div>
            {copyable(words, words.say("workshop.link"), link)}
            <div class="uses">{uses(site, OWN)}</div>
        </div>
    }
    .into_any()
}

/// A field for the facilitator's own words.
pub fn writing(name: String, value: &str, write: Box<dyn Fn(String)>) -> AnyView {
    view! {
        <label>
            <span>{name}</span>
            <textarea
                rows="1"
                maxlength=MOST_CHARACTERS.to_string()
                prop:value=value.to_owned()
                on:input=move |event| write(event_target_value(&event))
            />
        </label>
    }
    .into_any()
}

/// Everything that a playlist can hold.
fn offers(site: Site) -> Vec<Item> {
    let lesson =
        |id: &str| Activity::Lesson(Selection { id: id.to_owned(), ..Selection::default() });
    let mut activities = site.course.with_value(|it| it.lessons().map(lesson).collect::<Vec<_>>());
    activities.extend(challenge::ids().into_iter().map(Activity::Challenge));
    activities.extend([Activity::Discussion(String::new()), Activity::Break]);
    activities.into_iter().map(|activity| Item::new(activity, USUAL_MINUTES)).collect()
}

fn adder(editor: Editor) -> AnyView {
    let (words, offers, list) = (editor.site.words, offers(editor.site), NodeRef::<Select>::new());
    let language = words.language();
    let options = offers.iter().map(|item| {
        let (kind, title) = (item.kind(&language), item.title(&language));
        let name = if kind == title { kind } else { format!("{kind}: {title}") };
        view! { <option>{name}</option> }.into_any()
    });
    let options: Vec<_> = options.collect();
    let is_full = move || editor.draft.with(|draft| draft.items.len() >= MOST_ITEMS);
    let add = move |_| {
        let chosen = list.get_untracked().and_then(|it| offers.get(it.selected_index() as usize));
        if let Some(item) = chosen.filter(|_| !untrack(is_full)) {
            editor.rearrange(None, |items| items.push(item.clone()));
        }
    };
    let name = text(move || match is_full() {
        true => words.language().count("workshop.full", MOST_ITEMS as u64),
        false => words.now("workshop.add"),
    });
    view! {
        <label><span>{words.say("workshop.what-to-add")}</span><select node_ref=list>{options}</select></label>
        <button id=ADD class="button" aria-disabled=text(move || is_full().to_string()) on:click=add>{name}</button>
    }
    .into_any()
}
