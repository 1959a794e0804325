//! Settings in source code or JSON: a key, then `:`, `=` or `,`, then a value.

mod expression;
mod tokens;

use std::collections::BTreeSet;

use self::tokens::Token::{self, Mark, Quoted, Word};
use super::Line;
use crate::found::{Client, Entry, File, Found, Syntax};
use crate::key::{self, is_variable};
use crate::setting::GROUP;

const CONCURRENCY_KEY: &str = "kafka.concurrency";

pub fn read(found: &mut Found, file: &File, lines: &[Line]) {
    let tokens = tokens::tokens(lines);
    let mentions = |words: &[&str]| {
        tokens.iter().any(|(token, _)| matches!(token, Word(word) if words.contains(word)))
    };
    let spring = mentions(&["KafkaListener", "DefaultKafkaConsumerFactory", "setConcurrency"]);
    let java = mentions(&["put", "setProperty", "Properties", "mapOf"]);
    let (mut settings, mut constants, mut client) = (Vec::new(), Vec::new(), Client::Java);
    for (place, &(token, line)) in tokens.iter().enumerate() {
        let (Word(text) | Quoted(text)) = token else { continue };
        let constant = text.strip_suffix("_CONFIG").filter(|_| is_variable(text));
        let is_argument = constant.is_some() || token == Quoted(text) && text.contains('.');
        let Some(rest) = after_separator(&tokens[place + 1..], text, is_argument) else { continue };
        let name = constant.unwrap_or(text);
        let entry = |key| file.entry(key, expression::value(rest), line);
        if spring && ["concurrency", "setConcurrency"].contains(&text) {
            settings.push(entry(CONCURRENCY_KEY));
        } else if token == Word(text) && constant.is_none() && is_variable(text) {
            constants.push(entry(text));
        } else if key::setting(name).is_some_and(|key| key.bare || is_argument) {
            settings.push(entry(name));
            client = client.max(match () {
                () if constant.is_some() || java => Client::Java,
                () if is_argument || text.starts_with(char::is_uppercase) => Client::Librdkafka,
                () => Client::Other,
            });
        } else if key::ignored(name).is_some() {
            settings.push(entry(name));
        } else if token == Word(text) && tokens[place + 1].0 == Mark('=') {
            constants.push(entry(text));
        }
    }
    found.add(Syntax::Constants, file, constants);
    for map in maps(settings) {
        found.add(Syntax::Code(if spring { Client::Spring } else { client }), file, map);
    }
}

/// The tokens from a key's value on.
fn after_separator<'a, 'b>(
    tokens: &'a [(Token<'b>, usize)],
    key: &str,
    is_argument: bool,
) -> Option<&'a [(Token<'b>, usize)]> {
    let ahead =
        [0, 1, 2].map(|place| tokens.get(place).map_or(Token::LineEnd, |(token, _)| *token));
    let length = match ahead {
        [Mark(':'), Mark(':'), _]
        | [Mark('='), Mark('='), _]
        | [Mark(']'), Mark('='), Mark('=')] => {
            return None;
        }
        [Mark(']' | ':'), Mark('='), _] | [Mark('=' | '-'), Mark('>'), _] => 2,
        [Mark(':' | '='), ..] => 1,
        [Mark(',') | Word("to"), ..] if is_argument => 1,
        [Mark('('), ..] if key == "setConcurrency" => 1,
        _ => return None,
    };
    tokens.get(length..)
}

/// In a program with several groups, a key that comes again begins the next consumer's settings.
fn maps(entries: Vec<Entry>) -> Vec<Vec<Entry>> {
    let setting = |entry: &Entry| key::setting(&entry.key).map(|key| key.setting);
    let several = entries.iter().filter(|entry| setting(entry) == Some(GROUP)).count() > 1;
    let (mut maps, mut current, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
    for entry in entries {
        let name = setting(&entry)
            .or_else(|| key::ignored(&entry.key).filter(|name| !name.ends_with('*')));
        if several && name.is_some() && !seen.insert(name) {
            maps.push(std::mem::take(&mut current));
            seen = BTreeSet::from([name]);
        }
        current.push(entry);
    }
    maps.push(current);
    maps
}
