//! Resolves `${NAME:default}` and its relatives from the other entries, never from this process's
//! environment.

use std::collections::BTreeMap;

use crate::found::{Entry, Raw};
use crate::key::{is_sensitive, is_variable, squash};
use crate::setting;

/// No kept value is longer.
const LONGEST: usize = 1_024;
/// Placeholders in one value, nested ones included. This also ends a cycle.
const MOST_STEPS: u32 = 64;
/// Enough disagreeing values to show that there is a disagreement.
const MOST_RIVALS: usize = 8;

/// For each key, the entries of the highest precedence: the last of each file.
#[derive(Clone)]
pub struct Winners<'a, K>(pub BTreeMap<K, Contest<'a>>);

#[derive(Clone, Default)]
pub struct Contest<'a> {
    pub precedence: (usize, usize),
    /// Each with its file.
    pub entries: Vec<(usize, &'a Entry)>,
}

impl<K> Default for Winners<'_, K> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<'a, K: Ord> Winners<'a, K> {
    pub fn offer(&mut self, key: K, precedence: (usize, usize), file: usize, entry: &'a Entry) {
        let contest = self.0.entry(key).or_default();
        if precedence < contest.precedence {
            return;
        }
        let outranks = precedence > contest.precedence;
        contest.entries.retain(|(other, _)| !outranks && *other != file);
        contest.precedence = precedence;
        let is_new = contest.entries.iter().all(|(_, rival)| rival.raw != entry.raw);
        if is_new && contest.entries.len() < MOST_RIVALS {
            contest.entries.push((file, entry));
        }
    }
}

/// Why a value is not known. A name is left out if it does not look like one.
#[derive(Clone, Debug, PartialEq)]
pub enum Unknown {
    Unset(Option<String>),
    Disputed(Option<String>),
    Sensitive,
    Opaque,
    FreshPodName,
}

pub struct Variables<'a> {
    /// By squashed name. The first layer is the workload's, and an earlier one hides a later.
    pub layers: [Winners<'a, String>; 4],
    pub config_maps: &'a BTreeMap<String, BTreeMap<String, Entry>>,
}

/// The resolving of one value.
pub struct Resolver<'a> {
    variables: &'a Variables<'a>,
    /// An entry cannot refer to itself, so `A: ${A}` in Compose looks further out.
    within: Vec<&'a Entry>,
    steps: u32,
    pub used_workload: bool,
    /// The first variable whose default stood in for it.
    pub defaulted: Option<String>,
}

impl<'a> Resolver<'a> {
    pub fn new(variables: &'a Variables<'a>) -> Self {
        Self { variables, within: Vec::new(), steps: 0, used_workload: false, defaulted: None }
    }

    pub fn entry(&mut self, entry: &'a Entry) -> Result<String, Unknown> {
        self.within.push(entry);
        let value = match &entry.raw {
            Raw::Text(text) => self.text(text, is_variable(&entry.key)),
            Raw::Constant(name) => self.placeholder(name, false).map_err(|why| match why {
                Unknown::Unset(Some(unset)) if unset == *name => Unknown::Opaque,
                why => why,
            }),
            Raw::Opaque => Err(Unknown::Opaque),
            Raw::FreshPodName => Err(Unknown::FreshPodName),
            Raw::Mapped { key, .. } if is_sensitive(key) => Err(Unknown::Sensitive),
            Raw::Mapped { map, key } => {
                let entry = self.variables.config_maps.get(map).and_then(|map| map.get(key));
                entry.map_or(Err(Unknown::Unset(setting::name(key))), |entry| self.entry(entry))
            }
        };
        self.within.pop();
        value
    }

    pub fn variable(&mut self, name: &str) -> Option<Result<String, Unknown>> {
        let (variables, squashed) = (self.variables, squash(name));
        for (place, layer) in variables.layers.iter().enumerate() {
            let entries = layer.0.get(&squashed).into_iter().flat_map(|contest| &contest.entries);
            let mut others = entries
                .filter(|(_, entry)| !self.within.iter().any(|open| std::ptr::eq(*open, *entry)));
            if let Some((_, entry)) = others.next() {
                let disputed = others.next().is_some();
                self.used_workload |= place == 0;
                return Some(match disputed {
                    true => Err(Unknown::Disputed(setting::name(name))),
                    false => self.entry(entry),
                });
            }
        }
        None
    }

    fn text(&mut self, mut rest: &str, in_shell: bool) -> Result<String, Unknown> {
        if rest.len() > LONGEST || rest.contains("{{") || rest.contains("#{") {
            return Err(Unknown::Opaque);
        }
        let mut resolved = String::new();
        while let Some((before, after)) = rest.split_once('$') {
            resolved += before;
            let Some((inner, after)) = reference(after, in_shell) else {
                // Left in, it keeps the value from being read.
                return Ok(resolved + "$");
            };
            resolved += &self.placeholder(inner, in_shell)?;
            rest = after;
        }
        Ok(resolved + rest)
    }

    fn placeholder(&mut self, inner: &str, in_shell: bool) -> Result<String, Unknown> {
        self.steps += 1;
        let marks: &[char] = if in_shell { &[':', '-', '?', '+'] } else { &[':'] };
        let (name, operation) = inner.split_at(inner.find(marks).unwrap_or(inner.len()));
        let name = name.trim();
        if is_sensitive(name) {
            return Err(Unknown::Sensitive);
        }
        let operation =
            operation.strip_prefix(':').or((!operation.is_empty()).then_some(operation));
        if self.steps > MOST_STEPS || operation.is_some_and(|rest| rest.starts_with('+')) {
            return Err(Unknown::Opaque);
        }
        // Kafka's `${file:path:key}` names a provider, and has no default.
        if ["file", "dir", "env", "vault"].contains(&name) {
            return Err(Unknown::Opaque);
        }
        let default = operation.filter(|rest| !rest.starts_with('?'));
        let default = default.map(|rest| rest.strip_prefix(['-', '=']).unwrap_or(rest));
        match (self.variable(name), default) {
            (Some(Ok(value)), Some(default)) if value.is_empty() => self.text(default, in_shell),
            (Some(value), _) => value,
            (None, Some(default)) => {
                self.defaulted = self.defaulted.take().or(setting::name(name));
                self.text(default, in_shell)
            }
            (None, None) => Err(Unknown::Unset(setting::name(name))),
        }
    }
}

/// What a `$` refers to, and the text after that: `{…}`, Kubernetes's `(…)`, or a shell's `NAME`.
fn reference(text: &str, in_shell: bool) -> Option<(&str, &str)> {
    if text.starts_with(['{', '(']) {
        let mut depth = 0;
        let end = text.find(|c| {
            depth += i32::from("{(".contains(c)) - i32::from("})".contains(c));
            depth == 0
        })?;
        return Some((&text[1..end], &text[end + 1..]));
    }
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
    Some(text.split_at(end)).filter(|(name, _)| in_shell && is_variable(name))
}

/// The squashed names that `text` refers to.
pub fn names(text: &str) -> impl Iterator<Item = String> {
    text.split("${").skip(1).filter_map(|rest| rest.split([':', '}']).next()).map(squash)
}
