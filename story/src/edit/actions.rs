//! Adds actions, whether the file lists them in `actions = [...]` or as `[[actions]]`.

use partiscope_sim::document::Error;
use toml_edit::{Array, ArrayOfTables, InlineTable, Item, Value};

use super::{layers, open, parse_value, tree, within};

/// Adds an action to every variant. It is given as keys and TOML values, such as
/// `[("at", "'10s'"), ("crash", "'C'")]`.
pub fn add_action(text: &str, action: &[(&str, &str)]) -> Result<String, Error> {
    let (mut document, mut entry) = (open(text)?, InlineTable::new());
    for (key, value) in action {
        entry.insert(*key, parse_value(value)?);
    }
    entry.fmt();
    let root = document.as_item_mut();
    if let Some(table) = root.as_table_mut().filter(|table| !table.contains_key("actions")) {
        table.insert("actions", Item::ArrayOfTables(ArrayOfTables::new()));
    }
    // A variant's own list replaces the file's.
    for layer in layers(root, None) {
        match tree::get_mut(root, &within(&layer, &["actions"])) {
            Some(Item::ArrayOfTables(list)) => list.push(entry.clone().into_table()),
            Some(Item::Value(Value::Array(list))) => push(list, entry.clone()),
            Some(_) => return Err(Error::new(None, "`actions` must be a list")),
            None => {}
        }
    }
    Ok(document.to_string())
}

/// Puts each action on a line of its own. A comment after the last one stays on its line.
fn push(list: &mut Array, action: InlineTable) {
    let raw = |text: Option<&toml_edit::RawString>| {
        text.and_then(|text| text.as_str()).unwrap_or_default().to_owned()
    };
    let mut between = raw(Some(list.trailing()));
    if let Some(last) = list.iter_mut().last() {
        between.insert_str(0, &raw(last.decor().suffix()));
        last.decor_mut().set_suffix("");
    }
    for entry in list.iter_mut().filter(|entry| !raw(entry.decor().prefix()).contains('\n')) {
        entry.decor_mut().set_prefix("\n    ");
    }
    list.push_formatted(Value::from(action).decorated(format!("{}\n    ", between.trim_end()), ""));
    list.set_trailing_comma(true);
    list.set_trailing("\n");
}

/// Copies the file's actions into a variant that has none, so that they can differ there.
pub(super) fn give_own(root: &mut Item, variant: &str) {
    let path = ["variants", variant, "actions"];
    if tree::get(root, &path).is_some() {
        return;
    }
    let mut list = Array::new();
    for (_, action) in tree::get(root, &["actions"]).map(tree::children).unwrap_or_default() {
        if let Ok(Value::InlineTable(mut action)) = action.clone().into_value() {
            action.fmt();
            push(&mut list, action);
        }
    }
    tree::put(root, &path, list.into());
}
