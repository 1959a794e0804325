//! Finds, puts and removes a value by the path that the scenario reader knows it by, however the
//! file spells that path.

use toml_edit::{Decor, InlineTable, Item, RawString, Table, Value};

/// One step of a path, as the file has it.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Key(String),
    Place(usize),
}

/// The entries of a table or a list.
pub fn children(item: &Item) -> Vec<(Step, &Item)> {
    match item.as_table_like() {
        Some(table) => table.iter().map(|(key, item)| (Step::Key(key.to_owned()), item)).collect(),
        None => (0..).map_while(|place| Some((Step::Place(place), item.get(place)?))).collect(),
    }
}

fn child_mut<'a>(item: &'a mut Item, step: &Step) -> Option<&'a mut Item> {
    match step {
        Step::Key(key) => item.as_table_like_mut()?.get_mut(key),
        Step::Place(place) => item.get_mut(*place),
    }
}

pub fn follow<'a>(item: &'a mut Item, steps: &[Step]) -> Option<&'a mut Item> {
    steps.iter().try_fold(item, child_mut)
}

/// Where a setting's name begins. It may be one quoted key or several bare ones.
pub fn setting_start(path: &[&str]) -> Option<usize> {
    let layer = if path.first() == Some(&"variants") { 2 } else { 0 };
    let owner = match path.get(layer..)? {
        ["cluster", "config" | "authorizer", _, ..] => 1,
        ["groups", _, "member", _, "config", _, ..] => 4,
        ["topics" | "groups" | "producers" | "actions", _, "config", _, ..] => 2,
        _ => return None,
    };
    Some(layer + owner + 1)
}

/// An entry of a list goes by its `id`.
fn entry<'a>(item: &'a Item, name: &str) -> Option<(Step, &'a Item)> {
    children(item).into_iter().find(|(step, child)| match step {
        Step::Key(key) => key.trim() == name,
        Step::Place(_) => child.get("id").and_then(Item::as_str).map(str::trim) == Some(name),
    })
}

fn setting<'a>(config: &'a Item, name: &str) -> Option<(Vec<Step>, &'a Item)> {
    config.as_table_like()?.iter().find_map(|(key, item)| {
        let step = vec![Step::Key(key.to_owned())];
        match name.strip_prefix(key.trim())? {
            "" => (!item.is_table_like()).then_some((step, item)),
            rest => {
                let (steps, item) = setting(item, rest.strip_prefix('.')?)?;
                Some(([step, steps].concat(), item))
            }
        }
    })
}

pub fn find<'a>(root: &'a Item, path: &[&str]) -> Option<(Vec<Step>, &'a Item)> {
    let (keys, name) = path.split_at(setting_start(path).unwrap_or(path.len()));
    let (mut steps, mut item) = (Vec::new(), root);
    for key in keys {
        let (step, child) = entry(item, key)?;
        steps.push(step);
        item = child;
    }
    if name.is_empty() {
        return Some((steps, item));
    }
    setting(item, &name.join(".")).map(|(rest, item)| ([steps, rest].concat(), item))
}

pub fn get<'a>(root: &'a Item, path: &[&str]) -> Option<&'a Item> {
    Some(find(root, path)?.1)
}

pub fn get_mut<'a>(root: &'a mut Item, path: &[&str]) -> Option<&'a mut Item> {
    let (steps, _) = find(root, path)?;
    follow(root, &steps)
}

/// `None` if the path leads through something that is no table.
pub fn put(root: &mut Item, path: &[&str], mut value: Value) -> Option<()> {
    if let Some(old) = get_mut(root, path) {
        *value.decor_mut() = old.as_value().map(Value::decor).cloned().unwrap_or_default();
        *old = Item::Value(value);
        return Some(());
    }
    let (tables, name) = path.split_at(setting_start(path).unwrap_or(path.len().checked_sub(1)?));
    value.decor_mut().clear();
    make_tables(root, tables)?.as_table_like_mut()?.insert(&name.join("."), Item::Value(value));
    Some(())
}

/// The table at a path. What is missing of it is written in the style of the table around it.
pub fn make_tables<'a>(root: &'a mut Item, path: &[&str]) -> Option<&'a mut Item> {
    let mut item = root;
    for (depth, key) in path.iter().enumerate() {
        respace(item);
        let step = match entry(item, key) {
            Some((step, _)) => step,
            None => {
                let table = new_table(item, depth == 0);
                item.as_table_like_mut()?.insert(key, table);
                Step::Key((*key).to_owned())
            }
        };
        item = child_mut(item, &step)?;
    }
    respace(item);
    Some(item)
}

fn new_table(parent: &Item, at_top: bool) -> Item {
    let Some(parent) = parent.as_table() else {
        let mut table = InlineTable::new();
        table.set_dotted(true);
        return Item::Value(table.into());
    };
    let mut table = Table::new();
    table.set_implicit(true);
    table.set_dotted(parent.is_dotted() || !(at_top || parent.is_implicit()));
    Item::Table(table)
}

/// Spaces and comments, as they are written.
pub fn raw(text: Option<&RawString>) -> String {
    text.and_then(RawString::as_str).unwrap_or_default().to_owned()
}

/// Spaces a key afresh, once it is no longer part of a header.
pub fn rewrite_key(root: &mut Item, steps: &[Step]) -> Option<()> {
    let (Step::Key(key), parent) = steps.split_last()? else { return None };
    follow(root, parent)?.as_table_like_mut()?.key_mut(key)?.fmt();
    Some(())
}

/// The space before `}` belongs to the last value, which may not stay the last.
fn respace(item: &mut Item) {
    let Some(table) = item.as_inline_table_mut() else { return };
    let blank = |text: Option<&RawString>| raw(text).bytes().all(|c| c == b' ');
    if blank(Some(table.trailing())) {
        table.set_trailing("");
    }
    let Some(table) = item.as_table_like_mut() else { return };
    for (_, child) in table.iter_mut() {
        if child.as_inline_table().is_some_and(InlineTable::is_dotted) {
            respace(child);
        } else if let Some(decor) = child.as_value_mut().map(Value::decor_mut)
            && blank(decor.prefix())
            && blank(decor.suffix())
        {
            *decor = Decor::default();
        }
    }
}

/// Removes the item, and the tables that it leaves empty, unless they have a header or a name.
pub fn remove(root: &mut Item, steps: &[Step]) {
    let in_variant = matches!(steps, [Step::Key(key), ..] if key.trim() == "variants");
    remove_below(root, steps, if in_variant { 4 } else { 2 });
}

/// The first `named` steps lead to a topic, a group or a variant.
fn remove_below(item: &mut Item, steps: &[Step], named: usize) {
    let Some((step, rest)) = steps.split_first() else { return };
    respace(item);
    if !rest.is_empty() {
        let Some(child) = child_mut(item, step) else { return };
        remove_below(child, rest, named.saturating_sub(1));
        let has_header = child.as_table().is_some_and(|it| !it.is_implicit() && !it.is_dotted());
        if has_header || !child.as_table_like().is_some_and(|table| table.is_empty()) {
            return;
        }
        if named > 0 {
            if child.is_table() || child.as_table_like().is_some_and(|table| table.is_dotted()) {
                *child = Item::Value(InlineTable::new().into());
                rewrite_key(item, &steps[..1]);
            }
            return;
        }
    }
    if let (Step::Key(key), Some(table)) = (step, item.as_table_like_mut()) {
        table.remove(key);
    }
}
