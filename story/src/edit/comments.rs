//! Takes comments out of TOML text.

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// The text without the comments that `unwanted` picks. A line that held nothing else goes too.
pub fn without(text: &str, unwanted: &mut dyn FnMut(&str) -> bool) -> String {
    let (mut kept, mut emptied_line) = (String::new(), false);
    for token in Source::new(text).lex() {
        let piece = &text[token.span().start()..token.span().end()];
        match token.kind() {
            TokenKind::Comment if unwanted(piece) => {
                kept.truncate(kept.trim_end_matches([' ', '\t']).len());
                emptied_line = kept.is_empty() || kept.ends_with('\n');
            }
            TokenKind::Newline if emptied_line => emptied_line = false,
            _ => kept += piece,
        }
    }
    kept
}
