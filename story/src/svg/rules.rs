//! Reads the page's rules for diagrams, and works out what they give one element.
//!
//! It knows selectors made of tags, classes, `:is()` and one ancestor's class. Any other selector
//! matches nothing, as `:hover` should in a picture.

/// `style/theme.css` and each stylesheet with rules for `.diagram`, in cascade order.
const STYLESHEETS: &[&str] = include!(concat!(env!("OUT_DIR"), "/diagram_styles.rs"));

pub(super) type Declarations = Vec<(&'static str, &'static str)>;

/// An element, as a selector sees it.
pub(super) struct Subject<'a> {
    pub ancestor: &'a str,
    pub tag: &'a str,
    pub classes: &'a str,
}

pub(super) struct Rules(Vec<(&'static str, Declarations)>);

impl Rules {
    pub fn of_the_page() -> Self {
        let mut rules = Vec::new();
        for (selectors, block) in STYLESHEETS.iter().flat_map(|sheet| blocks(sheet)) {
            let pairs = block.split(';').filter_map(|it| uncommented(it).split_once(':'));
            let declarations: Declarations =
                pairs.map(|(name, value)| (name.trim(), value.trim())).collect();
            let selectors = arguments(uncommented(selectors)).into_iter();
            rules.extend(selectors.map(|selector| (selector, declarations.clone())));
        }
        // A rule with an ancestor is the more specific, so it comes later.
        let (nested, mut rules): (Vec<_>, Vec<_>) =
            rules.into_iter().partition(|(selector, _)| ancestor_of(selector).is_some());
        rules.extend(nested);
        Self(rules)
    }

    /// The declarations that win, among them the custom properties of `:root`.
    pub fn declarations(&self, subject: &Subject) -> Declarations {
        let mut winners = Declarations::new();
        let applies = |selector: &str| match ancestor_of(selector) {
            Some((ancestor, own)) => ancestor == subject.ancestor && matches(own, subject),
            None => selector == ":root" || matches(selector, subject),
        };
        for (_, declarations) in self.0.iter().filter(|(selector, _)| applies(selector)) {
            winners.retain(|(name, _)| declarations.iter().all(|(newer, _)| newer != name));
            winners.extend(declarations);
        }
        winners
    }
}

fn ancestor_of(selector: &str) -> Option<(&str, &str)> {
    selector.strip_prefix('.')?.split_once(' ').filter(|(class, _)| !class.contains('('))
}

fn matches(selector: &str, subject: &Subject) -> bool {
    if let Some((before, list)) = selector.strip_suffix(')').and_then(|it| it.split_once(":is(")) {
        return matches(before, subject) && arguments(list).iter().any(|it| matches(it, subject));
    }
    let mut parts = selector.split('.');
    parts.next().is_some_and(|tag| tag.is_empty() || tag == subject.tag)
        && parts.all(|class| subject.classes.split(' ').any(|own| own == class))
}

fn uncommented(text: &str) -> &str {
    text.rsplit("*/").next().unwrap_or(text)
}

/// Each outermost block, with what stands before it.
fn blocks(sheet: &str) -> Vec<(&str, &str)> {
    let (mut blocks, mut rest) = (Vec::new(), sheet);
    while let Some((before, open)) = rest.split_once('{') {
        let (block, after) = until_outermost(open, '}');
        blocks.push((before, block));
        rest = after;
    }
    blocks
}

/// Splits at the commas that are outside all brackets.
pub(super) fn arguments(mut list: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    while !list.is_empty() {
        let (part, rest) = until_outermost(list, ',');
        parts.push(part.trim());
        list = rest;
    }
    parts
}

/// What stands before and after the first `end` that is outside all brackets.
fn until_outermost(text: &str, end: char) -> (&str, &str) {
    let mut depth = 0;
    let is_end = |letter| {
        let found = depth == 0 && letter == end;
        depth += i32::from("({".contains(letter)) - i32::from(")}".contains(letter));
        found
    };
    text.split_once(is_end).unwrap_or((text, ""))
}
