//! Keeps passwords, hosts and the like out of whatever leaves the editor.

use partiscope_sim::document::Error;
use partiscope_sim::scenario::settings::{
    AUTHORIZER, BROKER, CLUSTER, CONSUMER, Kind, PRODUCER, TOPIC,
};
use partiscope_sim::sort;
use toml_edit::Item;

use super::tree::{self, Step};
use super::{comments, open};

/// A comment with one of these may be a private setting that somebody has switched off.
const PRIVATE_WORDS: [&str; 12] = [
    "passw",
    "secret",
    "token",
    "credential",
    "jaas",
    "sasl",
    "ssl.",
    "ssl_",
    "bootstrap",
    "://",
    "비밀번호",
    "암호",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Scrubbed {
    pub text: String,
    /// The names of the settings that were taken out, sorted.
    pub settings: Vec<String>,
    /// How many comments were.
    pub comments: usize,
}

/// Takes out every setting that could hold free text, and comments that mention a private one.
/// The simulator uses none of them, so the run stays the same.
pub fn scrub(text: &str) -> Result<Scrubbed, Error> {
    let (mut document, mut private) = (open(text)?, Vec::new());
    find_private(document.as_item(), &mut Vec::new(), &mut private);
    for (steps, _) in &private {
        tree::remove(document.as_item_mut(), steps);
    }
    let rest = if private.is_empty() { text.to_owned() } else { document.to_string() };
    let mut comments = 0;
    let text = comments::without(&rest, &mut |comment| {
        let private = looks_private(&comment.to_ascii_lowercase());
        comments += usize::from(private);
        private
    });
    let settings = sort::distinct(private.into_iter().map(|(_, name)| name).collect());
    Ok(Scrubbed { text, settings, comments })
}

fn looks_private(comment: &str) -> bool {
    let is_port = |rest: &str| rest.bytes().take_while(u8::is_ascii_digit).count() >= 4;
    let follows_host = |(place, _)| {
        let (before, after) = comment.split_at(place);
        before.ends_with(|c: char| c.is_ascii_alphanumeric()) && is_port(&after[1..])
    };
    PRIVATE_WORDS.iter().any(|word| comment.contains(word))
        || comment.match_indices(':').any(follows_host)
}

fn find_private(item: &Item, steps: &mut Vec<Step>, found: &mut Vec<(Vec<Step>, String)>) {
    let keys = steps.iter().map(|step| if let Step::Key(key) = step { key.trim() } else { "" });
    let keys: Vec<&str> = keys.collect();
    if let Some(start) = tree::setting_start(&keys).filter(|_| !item.is_table_like()) {
        let name = keys[start..].join(".");
        if !is_harmless(&name) {
            found.push((steps.clone(), name));
        }
        return;
    }
    for (step, child) in tree::children(item) {
        steps.push(step);
        find_private(child, steps, found);
        steps.pop();
    }
}

fn is_harmless(name: &str) -> bool {
    AUTHORIZER.contains(&name)
        || [&CONSUMER, &PRODUCER, &TOPIC, &BROKER, &CLUSTER].iter().any(|catalogue| {
            catalogue.find(name).is_some()
                || catalogue.others.iter().any(|&(other, kind)| other == name && kind != Kind::Text)
        })
}
