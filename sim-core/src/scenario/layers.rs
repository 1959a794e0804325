//! Lays one part of a file over another: tables merge, and anything else replaces.

use alloc::format;
use alloc::vec::Vec;
use core::mem;

use crate::document::{Error, Item, Table, Value};
use crate::expect;
use crate::sort;

/// Where Kafka's settings are written. `*` is any name, or any place in a list.
const CONFIGS: [&[&str]; 7] = [
    &["topics", "*", "config"],
    &["producers", "*", "config"],
    &["cluster", "config"],
    &["cluster", "authorizer"],
    &["groups", "*", "config"],
    &["groups", "*", "member", "*", "config"],
    &["actions", "*", "config"],
];

/// Spells every setting as one key, so that bare `a.b = 1` and quoted `"a.b" = 1` meet in a merge.
pub(super) fn normalise(root: &mut Table) -> Result<(), Error> {
    CONFIGS.iter().try_for_each(|path| flatten_at(&mut root.items, path))
}

fn flatten_at(items: &mut [Item], path: &[&str]) -> Result<(), Error> {
    let Some((&step, rest)) = path.split_first() else { return Ok(()) };
    for item in items.iter_mut().filter(|item| step == "*" || item.key == step) {
        match &mut item.value {
            Value::Table(config) if rest.is_empty() => {
                let mut settings = Vec::new();
                flatten("", mem::take(&mut config.items), &mut settings);
                *config = Table::new(&config.name, config.line, settings)?;
            }
            Value::Table(Table { items, .. }) | Value::List(items) => flatten_at(items, rest)?,
            _ => {}
        }
    }
    Ok(())
}

fn flatten(prefix: &str, items: Vec<Item>, settings: &mut Vec<Item>) {
    for mut item in items {
        item.key.insert_str(0, prefix);
        match &mut item.value {
            Value::Table(table) if !table.items.is_empty() => {
                flatten(&format!("{}.", item.key), mem::take(&mut table.items), settings);
            }
            Value::List(values) => {
                values.iter_mut().for_each(|value| value.key.clone_from(&item.key));
                settings.push(item);
            }
            _ => settings.push(item),
        }
    }
}

pub(super) fn merge(base: &mut Table, layer: Table) {
    let key = |place: usize| &base.items[place].key;
    let by_key = sort::places(base.items.len(), &|one, other| key(one).cmp(key(other)));
    for item in layer.items {
        let Ok(rank) = by_key.binary_search_by(|&place| base.items[place].key.cmp(&item.key))
        else {
            base.items.push(item);
            continue;
        };
        let old = &mut base.items[by_key[rank]];
        match (&mut old.value, item) {
            (Value::Table(old), Item { value: Value::Table(new), .. })
                if !expect::is_range(&new) =>
            {
                merge(old, new);
            }
            (_, item) => *old = item,
        }
    }
}
