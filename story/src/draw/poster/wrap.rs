//! Breaks styled text into lines, which SVG cannot do for itself.

use crate::draw::Label;
use crate::text::{Piece, Rich, Style};

/// Lines end at spaces. Only a word that is wider than a whole line is cut.
pub(super) fn lines(text: &Rich, size: f32, width: f32) -> Vec<Rich> {
    let styled = |piece: &Piece| piece.text.chars().map(|it| (it, piece.style)).collect::<Vec<_>>();
    let letters: Vec<_> = text.0.iter().flat_map(styled).collect();
    let letter_width = |&(letter, style): &(char, Style)| {
        let (bold, mono) = (style == Style::Strong, style == Style::Code);
        Label { bold, mono, ..Label::new(letter).size(size) }.width()
    };
    let (mut lines, mut rest) = (Vec::new(), &letters[..]);
    while !rest.is_empty() {
        let mut used = 0.0;
        let too_far = rest.iter().position(|letter| {
            used += letter_width(letter);
            used > width
        });
        let end = too_far.map_or(rest.len(), |too_far| {
            let space = rest[..=too_far].iter().rposition(|&(letter, _)| letter == ' ');
            space.map_or(too_far.max(1), |space| space + 1)
        });
        let pieces = rest[..end].chunk_by(|one, next| one.1 == next.1).map(|run| Piece {
            style: run[0].1,
            text: run.iter().map(|&(letter, _)| letter).collect(),
        });
        lines.push(Rich(pieces.collect()));
        rest = &rest[end..];
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_end_at_spaces_and_keep_their_styles() {
        // Each letter of code is a little over 6 px wide.
        let wrapped = lines(&Rich::parse("`aa bb cc dddddddddd`"), 10.0, 37.0);
        let texts: Vec<_> = wrapped.iter().map(Rich::to_string).collect();
        assert_eq!(texts, ["aa bb ", "cc ", "dddddd", "dddd"]);
        assert!(wrapped.iter().all(|line| line.0[0].style == Style::Code));
    }
}
