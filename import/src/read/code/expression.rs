//! The values that can be told from source code without running it.

use super::tokens::Token::{self, LineEnd, Mark, Quoted, Word};
use crate::found::Raw;
use crate::setting::{self, ASSIGNORS};

/// A longer expression is not worth following.
const MOST_TOKENS: usize = 96;
/// Words that convert a value, or only qualify a name.
const TRANSPARENT: [&str; 24] = [
    "Arrays",
    "Boolean",
    "Collections",
    "Duration",
    "Integer",
    "List",
    "Long",
    "Number",
    "String",
    "as_str",
    "asList",
    "from",
    "int",
    "into",
    "listOf",
    "of",
    "ofMillis",
    "parseInt",
    "singletonList",
    "str",
    "this",
    "toString",
    "to_string",
    "valueOf",
];
const ENVIRONMENT: [&str; 5] = ["env", "environ", "getenv", "Getenv", "GetEnvironmentVariable"];
const ENUMS: [&str; 4] =
    ["AutoOffsetReset", "GroupProtocol", "OffsetResetStrategy", "PartitionAssignmentStrategy"];

/// Reads the expression that `tokens` begin with.
pub fn value(tokens: &[(Token, usize)]) -> Raw {
    let mut expression = Vec::new();
    let mut depth = 0;
    for (place, &(token, _)) in tokens.iter().enumerate() {
        match token {
            _ if place == MOST_TOKENS => return Raw::Opaque,
            LineEnd if depth > 0 || matches!(expression.last(), None | Some(Mark('+'))) => continue,
            LineEnd | Mark(',' | ';' | ')' | ']' | '}') if depth == 0 => break,
            Mark('(' | '[' | '{') => depth += 1,
            Mark(')' | ']' | '}') => depth -= 1,
            _ => {}
        }
        expression.push(token);
    }
    let text = variable(&expression).or_else(|| classes(&expression));
    match (text.or_else(|| literal(&expression)), &essence(&expression)[..]) {
        (Some(text), _) => Raw::Text(text),
        (None, [Word(name)]) => Raw::Constant((*name).to_owned()),
        (None, _) => Raw::Opaque,
    }
}

/// What is left without punctuation and conversions.
fn essence<'a>(expression: &[Token<'a>]) -> Vec<Token<'a>> {
    let matters = |token: &Token| match token {
        Mark(mark) => !"()[].:,&!".contains(*mark),
        Word(word) => !TRANSPARENT.contains(word),
        _ => true,
    };
    expression.iter().copied().filter(matters).collect()
}

fn number(word: &str) -> Option<u64> {
    word.trim_end_matches(['L', 'l']).replace('_', "").parse().ok()
}

fn literal(expression: &[Token]) -> Option<String> {
    let essence = essence(expression);
    match essence[..] {
        [Quoted(text)] => Some(text.to_owned()),
        [Word(kind), Word(member)] if ENUMS.contains(&kind) => Some(member.to_owned()),
        [Word("ofSeconds"), Word(amount)] => Some(format!("{}s", number(amount)?)),
        [Word("ofMinutes"), Word(amount)] => Some(format!("{}m", number(amount)?)),
        [Word(word)] if ["true", "false"].contains(&&*word.to_ascii_lowercase()) => {
            Some(word.into())
        }
        [Word("null" | "None" | "nil")] => Some(String::new()),
        [Quoted(_), ..] if expression.first() == Some(&Mark('[')) => {
            let texts = essence.iter().map(|token| match token {
                Quoted(text) => Some(*text),
                _ => None,
            });
            Some(texts.collect::<Option<Vec<_>>>()?.join(","))
        }
        _ => {
            let mut factors = essence.split(|token| *token == Mark('*'));
            let product = factors.try_fold(1_u64, |product, factor| match factor {
                [Word(word)] => product.checked_mul(number(word)?),
                _ => None,
            });
            Some(product?.to_string())
        }
    }
}

/// `os.getenv("NAME", "default")` or `process.env.NAME || "default"`, as a placeholder.
fn variable(expression: &[Token]) -> Option<String> {
    let is_environment = |token: &Token| matches!(token, Word(word) if ENVIRONMENT.contains(word));
    let start = expression.iter().position(is_environment)?;
    let accessors = ["get", "getOrDefault", "var", "or", "unwrap", "unwrap_or"];
    let mut rest = essence(&expression[start + 1..]);
    rest.retain(|token| match token {
        Word(word) => !accessors.contains(word),
        token => !matches!(token, Mark('|' | '?')),
    });
    let alone = expression[..start]
        .iter()
        .all(|token| matches!(token, Word(_) | Mark('.' | ':' | '(' | '&')));
    match rest[..] {
        [Quoted(name) | Word(name)] if alone => Some(format!("${{{name}}}")),
        [Quoted(name) | Word(name), default] if alone => {
            Some(format!("${{{name}:{}}}", literal(&[default])?))
        }
        _ => None,
    }
}

/// `List.of(RangeAssignor.class, …)` and the like. A class of the program's own is passed on too,
/// so that the list is refused whole.
fn classes(expression: &[Token]) -> Option<String> {
    let names = expression.iter().filter_map(|token| match token {
        Word(word) if word.ends_with("Assignor") => Some(word.replace("PartitionAssignor", "")),
        Quoted(text) if setting::parse(ASSIGNORS, text).is_some() => Some((*text).to_owned()),
        _ => None,
    });
    let names: Vec<String> = names.collect();
    (!names.is_empty() && !expression.contains(&Mark('?'))).then(|| names.join(","))
}
