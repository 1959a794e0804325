//! The tokens that Java, Kotlin, C#, Go, JavaScript, Python and Rust have in common.

use crate::read::Line;

#[derive(Clone, Copy, PartialEq)]
pub enum Token<'a> {
    /// A name or a number.
    Word(&'a str),
    /// What stands between quotes.
    Quoted(&'a str),
    Mark(char),
    LineEnd,
}

/// Each with its line. Comments and Python's docstrings are left out.
pub fn tokens<'a>(lines: &[Line<'a>]) -> Vec<(Token<'a>, usize)> {
    let mut tokens = Vec::new();
    let mut closer: Option<&str> = None;
    for line in lines {
        let mut rest = line.text;
        loop {
            if let Some(end) = closer {
                let Some((_, after)) = rest.split_once(end) else { break };
                (rest, closer) = (after, None);
            }
            rest = rest.trim_start();
            if rest.is_empty() || rest.starts_with('#') || rest.starts_with("//") {
                break;
            }
            let blocks = [("/*", "*/"), ("\"\"\"", "\"\"\""), ("'''", "'''")];
            if let Some((start, end)) = blocks.iter().find(|(start, _)| rest.starts_with(start)) {
                (rest, closer) = (&rest[start.len()..], Some(*end));
                continue;
            }
            let (token, after) = next(rest);
            tokens.push((token, line.number));
            rest = after;
        }
        tokens.push((Token::LineEnd, line.number));
    }
    tokens
}

fn next(text: &str) -> (Token<'_>, &str) {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut chars = text.chars();
    match chars.next() {
        Some(quote @ ('"' | '\'' | '`')) => {
            let (inner, mut escaped) = (chars.as_str(), false);
            let end = inner.find(|c| {
                let closes = !escaped && c == quote;
                escaped = !escaped && c == '\\';
                closes
            });
            match end {
                Some(end) => (Token::Quoted(&inner[..end]), &inner[end + 1..]),
                None => (Token::Mark(quote), ""),
            }
        }
        Some(c) if in_word(c) => {
            let (word, rest) = text.split_at(text.find(|c| !in_word(c)).unwrap_or(text.len()));
            (Token::Word(word), rest)
        }
        mark => (mark.map_or(Token::LineEnd, Token::Mark), chars.as_str()),
    }
}
