//! Finds YAML among other lines, and flattens it into dotted keys as Spring Boot does.

use super::tree::{self, Content, Node};
use super::{Line, manifests};
use crate::found::{Entry, File, Found, Raw, Syntax};
use crate::key::{self, is_variable};

/// One stretch of YAML while it is being read.
pub struct Reader<'a> {
    pub found: &'a mut Found,
    pub file: &'a File,
    pub outermost: bool,
    lines: &'a [Line<'a>],
    keys: Vec<Entry>,
    /// Those outside any workload, as in a fragment or a Helm chart's values.
    variables: Vec<Entry>,
}

fn indent(text: &str) -> usize {
    text.len() - text.trim_start_matches([' ', '\t']).len()
}

fn is_void(text: &str) -> bool {
    text.is_empty() || text.starts_with('#')
}

/// What follows the colon of `key: value`.
fn value_of(text: &str) -> Option<&str> {
    let (key, value) = text.split_once(':')?;
    let plain = !key.is_empty() && !key.trim_end().contains([' ', '=', '(', '{']);
    (plain && (value.is_empty() || value.starts_with([' ', '\t']))).then_some(value.trim_start())
}

pub fn is_entry(text: &str) -> bool {
    value_of(text).is_some()
}

fn is_structure(text: &str) -> bool {
    text.starts_with("- ") || text == "---" || text.starts_with("--- ")
}

/// How many lines from the first could be YAML, and whether they nest, which nothing else does.
pub fn extent(lines: &[Line]) -> (usize, bool) {
    let (base, first) = (indent(lines[0].text), lines[0].text.trim_start());
    if first.starts_with('{') {
        let opening = lines.iter().take(3);
        let is_document = |line: &Line| {
            ["\"apiVersion\"", "\"spring\"", "\"services\""].iter().any(|k| line.text.contains(k))
        };
        return if opening.clone().any(is_document) {
            (json_length(lines), true)
        } else {
            (0, false)
        };
    }
    if is_void(first) {
        return (0, false);
    }
    let (mut length, mut nested, mut opened) = (0, false, false);
    for (place, line) in lines.iter().enumerate() {
        let text = line.text.trim_start();
        if is_void(text) {
            continue;
        }
        let fits = is_entry(text) || is_structure(text);
        if indent(line.text) < base || indent(line.text) == base && !fits {
            break;
        }
        let value = value_of(text);
        let flows = value.is_some_and(|value| value.starts_with('{') && value.ends_with('}'));
        nested |= is_structure(text) || flows || opened && fits || value == Some("|");
        opened = value.is_some_and(|value| is_void(value) || value.starts_with('&'));
        length = place + 1;
    }
    (length, nested)
}

fn json_length(lines: &[Line]) -> usize {
    let base = indent(lines[0].text);
    let closes = |line: &Line| indent(line.text) <= base && line.text.ends_with('}');
    lines.iter().position(closes).map_or(lines.len(), |place| place + 1)
}

/// Returns the variables that belong to no workload.
pub fn read(found: &mut Found, file: &File, lines: &[Line], outermost: bool) -> Vec<Entry> {
    let base = indent(lines[0].text);
    let mut text = String::new();
    for line in lines {
        text += &without_templates(&line.text[base.min(indent(line.text))..]);
        text.push('\n');
    }
    let mut documents = Vec::new();
    let outcome = tree::parse(&text, &mut documents);
    let mut reader = Reader { found, file, outermost, lines, keys: vec![], variables: vec![] };
    if let Err((note, line)) = outcome {
        reader.found.remark(note, file.line(reader.number(line)));
    }
    for document in &documents {
        let taken = manifests::read(&mut reader, document);
        match &document.content {
            Content::Map(entries) => {
                // Compose's `x-` keys only hold anchors, which count where they are used.
                let is_left = |key: &str| !taken.contains(&key) && !key.starts_with("x-");
                let rest = entries.iter().filter(|(key, _)| is_left(key));
                rest.for_each(|(key, value)| reader.flatten("", key, value));
            }
            _ => reader.flatten("", "", document),
        }
        reader.found.add(Syntax::Keys, file, std::mem::take(&mut reader.keys));
    }
    reader.variables
}

/// Maven's `@name@` and Helm's `{{ … }}` are replaced before the file is used, and are not YAML.
fn without_templates(line: &str) -> String {
    if line.trim_start().starts_with("{{") {
        return String::new();
    }
    match line.split_once(": ") {
        Some((key, value)) if value.starts_with('@') => {
            format!("{key}: ${{{}}}", value.split('@').nth(1).unwrap_or_default())
        }
        Some((key, value)) if value.contains("{{") => format!("{key}: '{{{{}}}}'"),
        _ => line.to_owned(),
    }
}

impl Reader<'_> {
    pub fn number(&self, line: usize) -> usize {
        self.lines[line.min(self.lines.len() - 1)].number
    }

    pub fn entry(&self, key: &str, raw: Raw, node: &Node) -> Entry {
        self.file.entry(key, raw, self.number(node.line))
    }

    fn flatten(&mut self, prefix: &str, key: &str, node: &Node) {
        if prefix.len() + key.len() > key::LONGEST {
            return;
        }
        let dot = if prefix.is_empty() { "" } else { "." };
        let path = format!("{prefix}{dot}{}", key.trim_matches(['[', ']']));
        match &node.content {
            Content::Text(text) => {
                let (entry, is_variable) = (Raw::Text(text.clone()), is_variable(key));
                let entry = self.entry(if is_variable { key } else { &path }, entry, node);
                if is_variable { &mut self.variables } else { &mut self.keys }.push(entry);
            }
            Content::Map(entries) => {
                entries.iter().for_each(|(key, value)| self.flatten(&path, key, value));
            }
            Content::List(items) => {
                let mut texts = Vec::new();
                for item in items {
                    match (manifests::variable(self, item, false), item.text()) {
                        (Some(variable), _) => self.variables.push(variable),
                        (None, Some(text)) => texts.push(text),
                        (None, None) => self.flatten(prefix, key, item),
                    }
                }
                if !texts.is_empty() {
                    self.keys.push(self.entry(&path, Raw::Text(texts.join(",")), node));
                }
            }
        }
    }
}
