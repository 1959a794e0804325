//! Lists, adds, moves and removes actions, whether the file lists them in `actions = [...]` or as `[[actions]]`.

use partiscope_sim::document::{Error, format_duration, parse_duration};
use partiscope_sim::time::Time;
use toml_edit::{Array, ArrayOfTables, InlineTable, Item, Value};

use super::tree::{self, Step, raw};
use super::{layers, open, parse_value, within};

pub const VERBS: [&str; 20] = [
    "start",
    "stop",
    "crash",
    "stall",
    "freeze",
    "isolate",
    "roll",
    "grow",
    "produce",
    "rate",
    "seek",
    "reset",
    "slow",
    "elect",
    "reassign",
    "send",
    "commit",
    "abort",
    "lose_answer",
    "refuse",
];

/// An action as it is written. Variants with lists of their own may each have it.
#[derive(Clone, Debug, PartialEq)]
pub struct Planned {
    pub at: Time,
    pub verb: &'static str,
    /// The member, group, topic or broker.
    pub target: String,
    /// Its `for`.
    pub lasts: Option<Time>,
    /// The path of each list that has it, and its place there.
    places: Vec<(Vec<Step>, usize)>,
}

pub(super) fn planned(root: &Item) -> Vec<Planned> {
    let layers = layers(root, None);
    let lists: Vec<_> =
        layers.iter().map(|layer| tree::find(root, &within(layer, &["actions"]))).collect();
    let overridden = lists.len() > 1 && lists[1..].iter().all(Option::is_some);
    let mut all: Vec<Planned> = Vec::new();
    for (steps, list) in lists.into_iter().skip(usize::from(overridden)).flatten() {
        // Lists tend to agree, so an action's twin is looked for at the same place first.
        let earlier = all.len();
        for (place, (_, entry)) in tree::children(list).into_iter().enumerate() {
            let Some(action) = read(entry, (steps.clone(), place)) else { continue };
            let is_twin = |&other: &usize| {
                let other = &all[other];
                (other.at, other.verb, &other.target) == (action.at, action.verb, &action.target)
                    && other.places.last().is_some_and(|(list, _)| *list != steps)
            };
            match (place..earlier).chain(0..place.min(earlier)).find(is_twin) {
                Some(twin) => all[twin].places.extend(action.places),
                None => all.push(action),
            }
        }
    }
    all
}

fn read(entry: &Item, place: (Vec<Step>, usize)) -> Option<Planned> {
    let text = |key| Some(tree::get(entry, &[key])?.as_str()?.trim());
    let time = |key| parse_duration(text(key)?).ok();
    let (verb, target) = VERBS.into_iter().find_map(|verb| Some((verb, text(verb)?.to_owned())))?;
    Some(Planned { at: time("at")?, verb, target, lasts: time("for"), places: vec![place] })
}

/// Moves the action that has this place in [`super::Written::actions`].
pub fn move_action(text: &str, action: usize, at: Time) -> Result<String, Error> {
    change(text, action, &|list, place| {
        tree::put(list.get_mut(place)?, &["at"], format_duration(at).into())
    })
}

/// Removes the action that has this place in [`super::Written::actions`], with its own comments.
pub fn remove_action(text: &str, action: usize) -> Result<String, Error> {
    change(text, action, &|list, place| {
        match list {
            // A variant's list must stay, or the file's would show through.
            Item::ArrayOfTables(tables) if tables.len() == 1 => {
                *list = Item::Value(Array::new().into())
            }
            Item::ArrayOfTables(tables) => drop(tables.remove(place)),
            _ => remove(list.as_array_mut()?, place),
        }
        Some(())
    })
}

fn change(
    text: &str,
    action: usize,
    change: &dyn Fn(&mut Item, usize) -> Option<()>,
) -> Result<String, Error> {
    let mut document = open(text)?;
    let missing = || Error::new(None, "there is no such action");
    let Planned { places, .. } =
        planned(document.as_item()).into_iter().nth(action).ok_or_else(missing)?;
    for (steps, place) in places {
        let list = tree::follow(document.as_item_mut(), &steps).ok_or_else(missing)?;
        let had_headers = list.is_array_of_tables();
        change(list, place).ok_or_else(missing)?;
        if had_headers && list.is_array() {
            tree::rewrite_key(document.as_item_mut(), &steps);
        }
    }
    Ok(document.to_string())
}

/// A comment at the end of a line is stored with whatever comes next, so it is handed on.
fn remove(list: &mut Array, place: usize) {
    let before = raw(list.remove(place).decor().prefix());
    let hand_on = |after: String| match (before.split_once('\n'), after.split_once('\n')) {
        (Some((end_of_line, _)), Some((_, rest))) => format!("{end_of_line}\n{rest}"),
        (None, Some(_)) => after,
        _ => before.clone(),
    };
    match list.get_mut(place) {
        Some(next) => {
            let prefix = hand_on(raw(next.decor().prefix()));
            next.decor_mut().set_prefix(prefix);
        }
        None if before.contains('\n') => {
            list.set_trailing(hand_on(raw(Some(list.trailing()))).trim_end_matches(' '))
        }
        None => {}
    }
}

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
