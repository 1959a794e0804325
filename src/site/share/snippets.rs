//! The addresses and the HTML that the dialog hands out.

use leptos::prelude::*;
use partiscope_sim::document::format_duration;
use partiscope_story::svg::{Theme, escape};
use web_sys::Url;

use super::{Origin, Share};
use crate::copy::data_address;

pub const SINGLE_FILE: &str = "partiscope.html";
const SCRIPT: &str = "partiscope.js";

type Parameters = Vec<(String, String)>;

/// The page's own address, up to its `#`.
pub fn home() -> String {
    let address = window().location().href().unwrap_or_default();
    address.split('#').next().unwrap_or_default().to_owned()
}

/// Whether others could reach this copy of the site, as they cannot a file.
pub fn is_hosted() -> bool {
    home().starts_with("http")
}

pub fn beside_home(file: &str) -> String {
    Url::new_with_base(file, &home()).map_or_else(|_| file.to_owned(), |url| url.href())
}

fn pair(name: &str, value: impl ToString) -> (String, String) {
    (name.to_owned(), value.to_string())
}

impl Share {
    /// What follows the `#` of a link to the whole page.
    pub fn fragment(self) -> String {
        let (story, step) = (self.story.get_value(), self.step.get());
        let position = match story.origin {
            Origin::Lesson(_) => pair("step", step + 1),
            Origin::Scenario { at, .. } => {
                let stays = story.telling.step_at(at, 0) == step;
                pair("t", format_duration(if stays { at } else { story.telling.step_time(step) }))
            }
        };
        self.fragment_with(self.look(position))
    }

    pub fn frame_address(self) -> String {
        let mut parameters = self.cut();
        parameters.extend(self.autoplay.get().then(|| pair("autoplay", 1)));
        parameters.push(pair("embed", 1));
        home() + &self.fragment_with(parameters)
    }

    pub fn frame(self) -> String {
        let (address, story) = (self.frame_address(), self.story.get_value());
        format!(
            "<iframe src=\"{}\" title=\"{}\" width=\"720\" height=\"480\" loading=\"lazy\" \
             style=\"max-width:100%;border:0\"></iframe>",
            escape(&address),
            escape(&story.prose.title),
        )
    }

    pub fn element(self) -> String {
        let (mut attributes, mut content) = (Parameters::new(), String::new());
        let story = self.story.get_value();
        let text = &story.telling.lesson.scenario;
        match &story.origin {
            Origin::Lesson(id) => attributes.push(pair("lesson", id)),
            // A script's text has no escapes, and these would end it early or never.
            Origin::Scenario { .. } if text.contains("</") || text.contains("<!--") => {
                attributes.push(pair("src", data_address("application/toml", text)));
            }
            // In Markdown, an empty line would end the HTML.
            Origin::Scenario { .. } => {
                let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
                content = format!(
                    "\n<script type=\"application/toml\">\n{}\n</script>\n",
                    lines.join("\n")
                );
            }
        }
        attributes.extend(self.cut());
        let settings: Vec<_> =
            self.what_if().iter().map(|(control, value)| format!("{control}={value}")).collect();
        attributes.extend((!settings.is_empty()).then(|| pair("set", settings.join(" "))));
        attributes.extend(is_hosted().then(|| pair("site", home())));
        let attributes: String = attributes
            .iter()
            .map(|(name, value)| format!(" {name}=\"{}\"", escape(value)))
            .collect();
        let autoplay = if self.autoplay.get() { " autoplay" } else { "" };
        format!(
            "<script src=\"{}\" defer></script>\n\
             <partiscope-player{attributes}{autoplay}>{content}</partiscope-player>",
            escape(&beside_home(SCRIPT)),
        )
    }

    fn fragment_with(self, mut parameters: Parameters) -> String {
        parameters.extend(self.what_if());
        let path = match &self.story.get_value().origin {
            Origin::Lesson(id) => format!("lesson/{id}"),
            Origin::Scenario { link, .. } => {
                parameters.push(pair("s", link));
                "sandbox".to_owned()
            }
        };
        let bare = self.site.address.get_untracked().to(&path).with("theme", None);
        parameters
            .iter()
            .fold(bare, |address, (name, value)| address.with(name, Some(value)))
            .href()
    }

    fn look(self, position: (String, String)) -> Parameters {
        let theme = Some(self.theme.get()).filter(|&theme| theme != Theme::Auto);
        let mut parameters = vec![position, pair("lang", self.site.words.language().code)];
        parameters.extend(theme.map(|theme| pair("theme", theme.name())));
        let side = &self.story.get_value().telling.sides[0];
        let group = side.scenario.groups.get(side.group).filter(|_| side.group > 0);
        parameters.extend(group.map(|group| pair("group", &group.name)));
        parameters
    }

    /// A whole story opens where the reader is, and a part of one at its beginning.
    fn cut(self) -> Parameters {
        let [first, last] = self.range.get();
        if (first..=last) == self.story.get_value().telling.lesson.all_steps() {
            return self.look(pair("step", self.step.get() + 1));
        }
        let steps = pair("steps", format!("{}-{}", first + 1, last + 1));
        [self.look(pair("step", first + 1)), vec![steps]].concat()
    }

    /// The controls that the reader has moved.
    fn what_if(self) -> Parameters {
        let telling = &self.story.get_value().telling;
        let stops = telling.lesson.controls.iter().zip(&telling.choices);
        let moved = stops.filter(|(control, stop)| **stop != control.start);
        moved.map(|(control, &stop)| pair(&control.id, &control.stops[stop].name)).collect()
    }
}
