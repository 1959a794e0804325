//! The terms behind the lessons, and where a caption first mentions each.
//!
//! `glossary/<language>.md` is written as a lesson's text is, with a passage for each term: its
//! definition, a `-` line of the words that mean it, and a `>` line with the lesson that shows it.

use crate::lesson::{Line, Passage, Role};
use crate::text::{Piece, Rich, Style};

fn lines(term: &Passage, role: Role) -> impl Iterator<Item = &Line> {
    term.lines.iter().filter(move |line| line.role == role)
}

pub fn definition(term: &Passage) -> &str {
    lines(term, Role::Caption).next().map_or("", |line| &line.text)
}

pub fn lesson(term: &Passage) -> Option<&str> {
    lines(term, Role::Explanation).next().map(|line| line.text.as_str())
}

/// A word such as "leader" means one thing among brokers and another in a group, so a line of
/// words may be tagged `[cluster]` or `[groups]`.
pub fn words(term: &Passage, of_cluster: bool) -> impl Iterator<Item = &str> {
    let applies =
        move |line: &&Line| line.tag.as_ref().is_none_or(|tag| (tag == "cluster") == of_cluster);
    lines(term, Role::Choice).filter(applies).flat_map(|line| line.text.split('|'))
}

/// Cuts a caption into pieces, and gives each term's first mention that term's index.
pub fn mark(caption: &Rich, terms: &[Passage], of_cluster: bool) -> Vec<(Piece, Option<usize>)> {
    let mut marked: Vec<(Piece, Option<usize>)> = Vec::new();
    for Piece { style, text } in &caption.0 {
        let piece = |from: usize, to: usize| Piece { style: *style, text: text[from..to].into() };
        let (mut plain_from, mut at) = (0, 0);
        while at < text.len() {
            let Some((term, end)) = mention(text, at, terms, of_cluster) else {
                at += 1;
                continue;
            };
            // Part of a name, such as "session" in `session.timeout.ms`, is no mention.
            let is_whole = *style != Style::Code || end - at == text.len();
            if is_whole && marked.iter().all(|(_, seen)| *seen != Some(term)) {
                marked.push((piece(plain_from, at), None));
                marked.push((piece(at, end), Some(term)));
                plain_from = end;
            }
            at = end;
        }
        marked.push((piece(plain_from, text.len()), None));
    }
    marked
}

/// The term with the longest word that starts at `at`, and where that word ends.
fn mention(text: &str, at: usize, terms: &[Passage], of_cluster: bool) -> Option<(usize, usize)> {
    let bytes = text.as_bytes();
    if at > 0 && !b" (".contains(&bytes[at - 1]) {
        return None;
    }
    let mut longest = None;
    for (index, term) in terms.iter().enumerate() {
        for word in words(term, of_cluster) {
            let end = at + word.len();
            let matches =
                bytes.get(at..end).is_some_and(|it| it.eq_ignore_ascii_case(word.as_bytes()));
            // A Korean particle follows its noun directly, so only ASCII carries a word on.
            let goes_on =
                bytes.get(end).is_some_and(|&it| it.is_ascii_alphanumeric() || it == b'-');
            if matches && !goes_on && end > longest.map_or(at, |(_, end)| end) {
                longest = Some((index, end));
            }
        }
    }
    longest
}
