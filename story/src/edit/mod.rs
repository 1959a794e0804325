//! Changes a scenario's text, and keeps its comments and its way of writing things.
//!
//! Each function takes the text and gives the new one. None checks that the result is a valid
//! scenario: `partiscope_sim::scenario::read` does.
//!
//! ```
//! use partiscope_story::edit;
//!
//! let text = edit::set("topics.orders.partitions = 3 # for now\n", "topics.orders.partitions", "6")?;
//! assert_eq!(text, "topics.orders.partitions = 6 # for now\n");
//! # Ok::<(), partiscope_sim::document::Error>(())
//! ```

mod actions;
mod anonymise;
mod comments;
mod scrub;
mod tree;
mod written;

pub use actions::{Planned, VERBS, add_action, move_action, remove_action};
pub use anonymise::anonymise;
use partiscope_sim::document::{Error, Table};
pub use scrub::{Scrubbed, scrub};
use toml_edit::{DocumentMut, Item, Key, Value};
pub use written::Written;

use crate::lesson::{Choices, Lesson};

/// The dotted path of these keys, with quotes where they need them.
pub fn path(keys: &[&str]) -> String {
    keys.iter().map(|&key| Key::new(key).to_string()).collect::<Vec<_>>().join(".")
}

/// Text as a TOML value.
pub fn quote(text: &str) -> String {
    Value::from(text).to_string()
}

/// Sets a dotted path to a TOML value, with the effect that `scenario::read_with` gives the pair:
/// on every variant, or on one if the path begins with `variants.<name>.`. A topic or a group
/// that is not there yet is added.
pub fn set(text: &str, path: &str, value: &str) -> Result<String, Error> {
    let (mut document, keys, value) = (open(text)?, keys(path)?, parse_value(value)?);
    let root = document.as_item_mut();
    let (variant, keys) = split_variant(&keys);
    if let (Some(variant), ["actions", _, ..]) = (variant, keys.as_slice()) {
        actions::give_own(root, variant);
    }
    let listed = matches!(keys[..], ["actions" | "acls" | "quotas", _, _, ..]);
    let named = listed || matches!(keys[..], ["topics" | "groups" | "producers", _, _, ..]);
    let owner = if named { &keys[..2] } else { &[] };
    let layers = layers(root, variant);
    let has = |layer: &[String], keys: &[&str]| tree::find(root, &within(layer, keys)).is_some();
    // Variants inherit from the first layer, unless they have a value or a list of their own.
    let inherited = has(&layers[0], owner) || !layers.iter().any(|layer| has(layer, owner));
    let needs_it = |&(place, layer): &(usize, &Vec<String>)| match place {
        0 => inherited,
        _ if inherited && !listed => has(layer, &keys),
        _ => has(layer, owner),
    };
    let chosen: Vec<_> = layers.iter().enumerate().filter(needs_it).collect();
    for (_, layer) in chosen {
        tree::put(root, &within(layer, &keys), value.clone())
            .ok_or_else(|| Error::new(None, format!("cannot set `{path}`")))?;
    }
    Ok(document.to_string())
}

/// A lesson's scenario with the reader's "what if" values written into it.
pub fn lesson_scenario(lesson: &Lesson, choices: &Choices) -> Result<String, Error> {
    let mut text = lesson.scenario.clone();
    for (control, &stop) in
        lesson.controls.iter().zip(choices).filter(|(it, stop)| it.start != **stop)
    {
        for path in &control.paths {
            text = set(&text, path, &control.stops[stop].toml)?;
        }
    }
    // The expectations hold the lesson to its words, which stay behind.
    unset(&text, "expect")
}

/// Takes a path out of every variant, or out of one if it begins with `variants.<name>.`.
pub fn unset(text: &str, path: &str) -> Result<String, Error> {
    let (mut document, keys) = (open(text)?, keys(path)?);
    let root = document.as_item_mut();
    let (variant, keys) = split_variant(&keys);
    for layer in layers(root, variant) {
        if let Some((steps, _)) = tree::find(root, &within(&layer, &keys)) {
            tree::remove(root, &steps);
        }
    }
    Ok(document.to_string())
}

fn open(text: &str) -> Result<DocumentMut, Error> {
    // The scenario reader knows the limit, and its errors never quote a line.
    Table::parse(text)?;
    text.parse().map_err(|_| Error::new(None, "not valid TOML"))
}

fn keys(path: &str) -> Result<Vec<Key>, Error> {
    Key::parse(path).map_err(|_| Error::new(None, format!("`{path}` is not a dotted path")))
}

fn parse_value(value: &str) -> Result<Value, Error> {
    value.trim().parse().map_err(|_| Error::new(None, "that is not a TOML value"))
}

fn split_variant(keys: &[Key]) -> (Option<&str>, Vec<&str>) {
    let keys: Vec<&str> = keys.iter().map(Key::get).collect();
    match keys[..] {
        ["variants", name, _, ..] => (Some(name), keys[2..].to_vec()),
        _ => (None, keys),
    }
}

/// The paths of the tables that a change concerns: one variant, or the file and all of them.
fn layers(root: &Item, only: Option<&str>) -> Vec<Vec<String>> {
    let layer = |name: &str| vec!["variants".to_owned(), name.to_owned()];
    if let Some(name) = only {
        return vec![layer(name)];
    }
    let variants = tree::get(root, &["variants"]).and_then(Item::as_table_like);
    let variants = variants.into_iter().flat_map(|table| table.iter());
    [Vec::new()].into_iter().chain(variants.map(|(name, _)| layer(name.trim()))).collect()
}

fn within<'a>(layer: &'a [String], keys: &[&'a str]) -> Vec<&'a str> {
    layer.iter().map(String::as_str).chain(keys.iter().copied()).collect()
}
