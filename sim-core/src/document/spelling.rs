//! Finds the word that was meant.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// More names than this are no help in an error.
const MOST_LISTED: usize = 24;

/// The end of an error about `word`: its near miss in `known`, or else all of a short `known`.
pub fn suggest(word: &str, known: &[&str]) -> String {
    match nearest(word, known) {
        Some(meant) => format!("; did you mean `{meant}`?"),
        None if known.is_empty() || known.len() > MOST_LISTED => String::new(),
        None => format!("; choose from `{}`", known.join("`, `")),
    }
}

pub fn nearest<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    let word = fold(word);
    let allowed = ((word.len() + 1) / 3).min(4);
    let candidates = known.iter().map(|&name| (fold(name), name));
    candidates
        .filter(|(folded, _)| folded.len().abs_diff(word.len()) <= allowed)
        .map(|(folded, name)| (edit_distance(&word, &folded), name))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

/// Case and separators are no difference: `MAX_POLL_RECORDS` is `max.poll.records`.
fn fold(word: &str) -> Vec<char> {
    word.chars().filter(|c| !"._- ".contains(*c)).map(|c| c.to_ascii_lowercase()).collect()
}

/// Counts insertions, deletions, replacements and swaps of neighbours.
fn edit_distance(a: &[char], b: &[char]) -> usize {
    let mut above: Vec<usize> = (0..=b.len()).collect();
    let mut two_above = above.clone();
    for i in 0..a.len() {
        let mut row = Vec::from([i + 1]);
        for j in 0..b.len() {
            let mut best = (above[j] + usize::from(a[i] != b[j])).min(above[j + 1].min(row[j]) + 1);
            if i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j] {
                best = best.min(two_above[j - 1] + 1);
            }
            row.push(best);
        }
        two_above = core::mem::replace(&mut above, row);
    }
    above[b.len()]
}
