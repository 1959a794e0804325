//! YAML as a tree that remembers its lines. Its depth, and its size with every alias spelled out,
//! are bounded here, so that whatever walks it need not care.

use std::collections::BTreeMap;
use std::rc::Rc;

use saphyr_parser::{Event, Parser};

use crate::note::Note;

const DEEPEST: usize = 64;
/// What aliases may add, in bytes of text and [`NODE_WEIGHT`] for each node.
const ALIAS_BUDGET: usize = 200_000;
/// They may also add this many times the text's own length.
const ALIAS_FACTOR: usize = 10;
const NODE_WEIGHT: usize = 8;

pub struct Node {
    /// Counted from 0.
    pub line: usize,
    pub content: Content,
    weight: usize,
    depth: usize,
}

pub enum Content {
    Text(String),
    List(Vec<Rc<Node>>),
    /// Of two equal keys, the later counts.
    Map(Vec<(String, Rc<Node>)>),
}

impl Node {
    pub fn text(&self) -> Option<&str> {
        if let Content::Text(text) = &self.content { Some(text) } else { None }
    }

    pub fn items(&self) -> &[Rc<Node>] {
        if let Content::List(items) = &self.content { items } else { &[] }
    }

    pub fn entries(&self) -> &[(String, Rc<Node>)] {
        if let Content::Map(entries) = &self.content { entries } else { &[] }
    }

    /// Follows a dotted path.
    pub fn get(&self, path: &str) -> Option<&Node> {
        path.split('.').try_fold(self, |node, step| {
            node.entries().iter().rfind(|(key, _)| key == step).map(|(_, value)| &**value)
        })
    }

    pub fn text_at(&self, path: &str) -> Option<&str> {
        self.get(path)?.text()
    }

    fn scalar(line: usize, text: String) -> Self {
        Self { line, weight: NODE_WEIGHT + text.len(), depth: 0, content: Content::Text(text) }
    }

    fn collection(Open { line, is_map, children, .. }: Open) -> Self {
        let weight = NODE_WEIGHT + children.iter().map(|child| child.weight).sum::<usize>();
        let depth = 1 + children.iter().map(|child| child.depth).max().unwrap_or(0);
        let content = if is_map { Content::Map(pairs(&children)) } else { Content::List(children) };
        Self { line, content, weight, depth }
    }
}

/// A map's own keys win over those that `<<` merges in, and an earlier merge over a later one.
fn pairs(children: &[Rc<Node>]) -> Vec<(String, Rc<Node>)> {
    let (mut merged, mut own) = (Vec::new(), Vec::new());
    for [key, value] in children.as_chunks().0 {
        match key.text() {
            Some("<<") => {
                let sources = value.items().iter().rev().chain([value]);
                merged.extend(sources.flat_map(|source| source.entries()).cloned());
            }
            key => own.push((key.unwrap_or_default().to_owned(), value.clone())),
        }
    }
    merged.extend(own);
    merged
}

struct Open {
    line: usize,
    anchor: usize,
    is_map: bool,
    children: Vec<Rc<Node>>,
}

/// Adds each document to `documents`, up to a fault. The parser's own message may quote the text,
/// so only its line is passed on.
pub fn parse(text: &str, documents: &mut Vec<Rc<Node>>) -> Result<(), (Note, usize)> {
    let (mut open, mut anchors) = (Vec::<Open>::new(), BTreeMap::<usize, Rc<Node>>::new());
    let mut budget = ALIAS_BUDGET.min(ALIAS_FACTOR * ALIAS_FACTOR * text.len());
    budget += ALIAS_FACTOR * text.len();
    for event in Parser::new_from_str(text) {
        let (event, span) =
            event.map_err(|error| (Note::BadYaml, error.marker().line().saturating_sub(1)))?;
        let line = span.start.line().saturating_sub(1);
        let too_much = (Note::TooTangled, line);
        let (anchor, node) = match event {
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                if open.len() == DEEPEST {
                    return Err(too_much);
                }
                let is_map = matches!(event, Event::MappingStart(..));
                open.push(Open { line, anchor, is_map, children: Vec::new() });
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let closed = open.pop().ok_or((Note::BadYaml, line))?;
                (closed.anchor, Rc::new(Node::collection(closed)))
            }
            Event::Scalar(text, _, anchor, _) => {
                (anchor, Rc::new(Node::scalar(line, text.into_owned())))
            }
            Event::Alias(anchor) => {
                let node = anchors.get(&anchor).ok_or((Note::BadYaml, line))?;
                let left = budget.checked_sub(node.weight);
                budget = left.filter(|_| node.depth + open.len() <= DEEPEST).ok_or(too_much)?;
                (0, node.clone())
            }
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, node.clone());
        }
        open.last_mut().map_or(&mut *documents, |parent| &mut parent.children).push(node);
    }
    Ok(())
}

/// The value of a lone `key: value`.
pub fn only_value(line: &str) -> Option<String> {
    let mut documents = Vec::new();
    parse(line, &mut documents).ok()?;
    Some(documents.first()?.entries().first()?.1.text()?.to_owned())
}
