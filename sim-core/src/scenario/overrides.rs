//! Sets one value from outside the file, as a lesson's "what if" control does.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::layers;
use crate::document::{Error, Item, Table, Value, suggest};
use crate::sort;

/// Deeper than any key of the format, with the longest setting name written bare.
const DEEPEST_PATH: usize = 20;

pub(super) fn apply(
    variants: &mut [(String, Table)],
    path: &str,
    value: &str,
) -> Result<(), Error> {
    let path = split(path)?;
    let (variants, path) = match path.as_slice() {
        ["variants", name, path @ ..] => {
            let names: Vec<&str> = variants.iter().map(|(name, _)| name.as_str()).collect();
            let place = names.iter().position(|known| known == name);
            let place = place.ok_or_else(|| missing("variant", name, &names))?;
            (&mut variants[place..=place], path)
        }
        path => (variants, path),
    };

    let mut layer = nest(path, value)?;
    layers::normalise(&mut layer)?;
    let (section, name) = match *path {
        [
            section @ ("topics" | "groups" | "producers" | "actions" | "acls" | "quotas"),
            name,
            ..,
        ] => (section, name),
        _ => {
            variants.iter_mut().for_each(|(_, table)| layers::merge(table, layer.clone()));
            return Ok(());
        }
    };

    let change = layer.require(section)?.table()?.require(name)?.table()?;
    let mut others = Vec::new();
    let mut found = false;
    for entry in variants.iter_mut().flat_map(|(_, table)| entries(table, section)) {
        let label = label(entry, section).map(String::from);
        match entry.as_table_mut() {
            Some(table) if label.as_deref() == Some(name) => {
                layers::merge(table, change.clone());
                found = true;
            }
            _ => others.extend(label),
        }
    }
    if found {
        return Ok(());
    }
    let others = sort::distinct(others.iter().map(String::as_str).collect());
    Err(missing(section.trim_end_matches('s'), name, &others))
}

/// Splits at dots, except within double quotes.
fn split(path: &str) -> Result<Vec<&str>, Error> {
    let mut quoted = false;
    let steps = path.split(|c| {
        quoted ^= c == '"';
        c == '.' && !quoted
    });
    let steps: Vec<&str> = steps.map(|step| step.trim().trim_matches('"')).collect();
    if quoted || steps.len() > DEEPEST_PATH || steps.contains(&"") {
        return Err(Error::new(None, "that is not a path such as `topics.orders.partitions`"));
    }
    Ok(steps)
}

/// The table that `path = value` would be in a file.
fn nest(path: &[&str], value: &str) -> Result<Table, Error> {
    let item = match *path {
        [] => return Err(Error::new(None, "the path must go on to a key of the variant")),
        [key] => Item::parse(key, value)?,
        [key, ref rest @ ..] => {
            let table = Table { name: format!("`{key}`"), ..nest(rest, value)? };
            Item { key: key.into(), line: None, value: Value::Table(table) }
        }
    };
    Ok(Table { items: vec![item], ..Table::default() })
}

fn entries<'a>(root: &'a mut Table, section: &str) -> &'a mut [Item] {
    match root.get_mut(section).map(|item| &mut item.value) {
        Some(Value::Table(Table { items, .. }) | Value::List(items)) => items,
        _ => &mut [],
    }
}

fn label<'a>(entry: &'a Item, section: &str) -> Option<&'a str> {
    match section {
        "actions" | "acls" | "quotas" => entry.table().ok()?.get("id")?.text().ok(),
        _ => Some(&entry.key),
    }
}

fn missing(kind: &str, name: &str, known: &[&str]) -> Error {
    Error::new(None, format!("there is no {kind} `{name}`{}", suggest(name, known)))
}
