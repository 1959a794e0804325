//! The ways of sharing, each with its controls, its preview and what it hands out.

use leptos::prelude::*;
use partiscope_story::draw::sequence::mermaid;

use super::options::{self, Control};
use super::snippets::{SINGLE_FILE, beside_home, home, is_hosted};
use super::{Share, pictures};
use crate::copy::copyable;
use crate::reactive::{live, text};

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Link,
    Frame,
    Element,
    File,
    Animation,
    Still,
    Mermaid,
}

impl Format {
    const ALL: [(Self, &str); 7] = [
        (Self::Link, "link"),
        (Self::Frame, "frame"),
        (Self::Element, "element"),
        (Self::File, "file"),
        (Self::Animation, "animation"),
        (Self::Still, "still"),
        (Self::Mermaid, "mermaid"),
    ];

    fn phrase(self, share: Share, kind: &str) -> String {
        share.site.words.now(&format!("share.{kind}.{}", Self::ALL[self as usize].1))
    }

    fn controls(self) -> &'static [Control] {
        match self {
            Self::Link | Self::File | Self::Still => &[options::step, options::theme],
            Self::Frame | Self::Element => &[options::range, options::theme, options::autoplay],
            Self::Animation => &[options::range, options::theme],
            Self::Mermaid => &[options::range],
        }
    }

    fn handout(self, share: Share) -> AnyView {
        let snippet =
            |content| copyable(share.site.words, text(move || self.phrase(share, "name")), content);
        match self {
            Self::Link => snippet(text(move || home() + &share.fragment())),
            Self::Frame => snippet(text(move || share.frame())),
            Self::Element => snippet(text(move || share.element())),
            Self::File => single_file(share),
            Self::Animation => pictures::save_animation(share),
            Self::Still => pictures::save_still(share),
            Self::Mermaid => ().into_any(),
        }
    }

    fn preview(self, share: Share) -> AnyView {
        let title = share.site.words.say("share.preview");
        match self {
            Self::Frame if is_hosted() => {
                view! { <iframe title=title src=share.frame_address() /> }.into_any()
            }
            Self::Element if is_hosted() => {
                let page = format!("<!doctype html><body style=\"margin:0\">{}", share.element());
                view! { <iframe title=title srcdoc=page /> }.into_any()
            }
            Self::Animation => pictures::preview(share, &pictures::animation(share)),
            Self::Mermaid => diagrams(share),
            _ => pictures::preview(share, &pictures::still(share)),
        }
    }
}

pub fn formats(share: Share, chosen: RwSignal<Format>) -> AnyView {
    let choices = Format::ALL.map(|(format, _)| {
        let checked = chosen.get_untracked() == format;
        view! {
            <label>
                <input type="radio" name="share-format" checked=checked on:change=move |_| chosen.set(format) />
                {format.phrase(share, "name")}
            </label>
        }
        .into_any()
    });
    let panel = live(move || {
        let format = chosen.get();
        untrack(|| panel(share, format))
    });
    view! {
        <div class="formats" role="radiogroup" aria-label=share.site.words.say("share.format")>{Vec::from(choices)}</div>
        {panel}
    }
    .into_any()
}

fn panel(share: Share, format: Format) -> AnyView {
    let controls: Vec<_> = format.controls().iter().map(|control| control(share)).collect();
    let has_address = matches!(format, Format::Link | Format::Frame | Format::Element);
    let warning = (has_address && !is_hosted())
        .then(|| view! { <p class="warning">{share.site.words.say("share.unhosted")}</p> });
    view! {
        <div class="handout">
            <p>{format.phrase(share, "use")}</p>
            {warning}
            <div class="options">{controls}</div>
            {format.handout(share)}
        </div>
        <div class="preview">{live(move || format.preview(share))}</div>
    }
    .into_any()
}

fn single_file(share: Share) -> AnyView {
    let words = share.site.words;
    let opening = text(move || format!("{SINGLE_FILE}{}", share.fragment()));
    let download = is_hosted().then(|| {
        let source = copyable(words, words.say("share.file-source"), text(|| beside_home(SINGLE_FILE)));
        view! {
            <div class="saveable">
                <a class="button" href=beside_home(SINGLE_FILE) download=SINGLE_FILE>{words.say("share.save-file")}</a>
                <details><summary>{words.say("share.no-file")}</summary>{source}</details>
            </div>
        }
    });
    view! { {download}{copyable(words, words.say("share.file-address"), opening)} }.into_any()
}

fn diagrams(share: Share) -> AnyView {
    let ([first, last], words) = (share.range.get(), share.site.words);
    share.with_subject(|subject| {
        let field = |(side, diagram): (usize, String)| {
            let name = match subject.telling.sides.len() {
                1 => Format::Mermaid.phrase(share, "name"),
                _ => subject.side_name(side),
            };
            copyable(words, text(move || name.clone()), text(move || diagram.clone()))
        };
        mermaid(subject, first..=last).into_iter().map(field).collect::<Vec<_>>().into_any()
    })
}
