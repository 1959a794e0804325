//! Text with `code` and **strong** parts. It is never HTML, so nothing in it can become markup.

use std::fmt;

use super::language::fill_placeholders;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Code,
    Strong,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub style: Style,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rich(pub Vec<Piece>);

impl Rich {
    pub fn parse(source: &str) -> Self {
        let (mut pieces, mut strong) = (Vec::new(), false);
        for (index, part) in source.split('`').enumerate() {
            if index % 2 == 1 {
                pieces.push(Piece { style: Style::Code, text: part.to_owned() });
                continue;
            }
            for (index, text) in part.split("**").enumerate() {
                strong ^= index > 0;
                let style = if strong { Style::Strong } else { Style::Plain };
                pieces.push(Piece { style, text: text.to_owned() });
            }
        }
        pieces.retain(|piece| !piece.text.is_empty());
        Self(pieces)
    }

    /// Replaces each `{name}`, after the styles are settled, so that a value cannot change them.
    pub fn fill(mut self, value: &mut dyn FnMut(&str) -> String) -> Self {
        for piece in &mut self.0 {
            piece.text = fill_placeholders(&piece.text, value);
        }
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for Rich {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|piece| f.write_str(&piece.text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_inside_strong_words_does_not_end_them() {
        let styles: Vec<_> =
            Rich::parse("**a `b` c** d").0.iter().map(|piece| piece.style).collect();
        assert_eq!(styles, [Style::Strong, Style::Code, Style::Strong, Style::Plain]);
    }

    #[test]
    fn a_value_cannot_bring_styles_or_placeholders_of_its_own() {
        let rich = Rich::parse("`poll()` by **{who}**.").fill(&mut |_| "`{x}` **".to_owned());
        let pieces: Vec<_> =
            rich.0.iter().map(|piece| (piece.style, piece.text.as_str())).collect();
        let expected = [
            (Style::Code, "poll()"),
            (Style::Plain, " by "),
            (Style::Strong, "`{x}` **"),
            (Style::Plain, "."),
        ];
        assert_eq!(pieces, expected);
    }
}
