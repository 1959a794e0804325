//! Sorts a file's lines into YAML, properties, variables and code. Each line is judged by its own
//! shape, because a paste has no file name and may hold all four.

use std::mem::take;

use super::{Line, code, properties, tree, yaml};
use crate::found::{File, Found, Raw, Syntax};
use crate::key::is_variable;

/// Words that may stand before a variable in a script, a Dockerfile or a `docker run`.
const INTRODUCERS: [&str; 6] = ["export ", "ENV ", "set ", "-e ", "--env ", "declare -x "];
/// Stands in for `$`, which would make `dotenvy` look in this process's environment.
const MASKED_DOLLAR: &str = "\u{e000}";

/// Only an `outermost` file may hold others, as a ConfigMap does.
pub fn read(found: &mut Found, file: &File, lines: &[Line], outermost: bool) {
    let (mut keys, mut variables, mut program) = (Vec::new(), Vec::new(), Vec::new());
    let (mut at, mut plain_until, mut depth) = (0, 0, 0_usize);
    while let Some(&Line { number, text }) = lines.get(at) {
        let (text, rest) = (text.trim_start(), &lines[at..]);
        let mut used = 1;
        if depth == 0 && at >= plain_until {
            let (length, nested) = yaml::extent(rest);
            plain_until = at + length;
            if nested {
                variables.extend(yaml::read(found, file, &rest[..length], outermost));
                at += length;
                continue;
            }
        }
        if text == "#---" || text == "!---" {
            found.add(Syntax::Keys, file, take(&mut keys));
        } else if text.is_empty() || text.starts_with(['#', '!']) || is_logged(text) {
        } else if let Some((key, value)) = variable(text).filter(|_| depth == 0) {
            let (value, length) = dotenv_value(value, &rest[1..]);
            variables.push(file.entry(key, Raw::Text(value), number));
            used += length;
        } else if is_property(text, depth) {
            let (key, value, length) = properties::entry(rest.iter().map(|line| line.text));
            let one_line_of_yaml = yaml::is_entry(text) && length == 1;
            let value = one_line_of_yaml.then(|| tree::only_value(text)).flatten().unwrap_or(value);
            let entries = if is_variable(&key) { &mut variables } else { &mut keys };
            entries.push(file.entry(&key, Raw::Text(unquoted(&value).to_owned()), number));
            used = length;
        } else {
            depth += text.matches(['(', '{']).count();
            depth = depth.saturating_sub(text.matches([')', '}']).count());
            program.push(lines[at]);
        }
        at += used;
    }
    found.add(Syntax::Keys, file, keys);
    found.add(Syntax::Environment, file, variables);
    code::read(found, file, &program);
}

fn unquoted(value: &str) -> &str {
    let within = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    within('"').or_else(|| within('\'')).unwrap_or(value)
}

/// A line of a log, whose `groupId=…` is not a setting.
fn is_logged(text: &str) -> bool {
    let mut words = text.split([' ', '[', ']']).filter(|word| !word.is_empty()).take(8);
    let opens = words.next().filter(|first| !first.contains('='));
    let is_level = |word| ["TRACE", "DEBUG", "INFO", "WARN", "ERROR"].contains(&word);
    opens.is_some_and(|first| is_level(first) || words.any(is_level))
}

/// Splits `export NAME=value`.
fn variable(text: &str) -> Option<(&str, &str)> {
    let introduced = INTRODUCERS.iter().find_map(|word| text.strip_prefix(word));
    let (key, value) = match (introduced.unwrap_or(text).split_once('='), introduced) {
        (None, Some(rest)) if text.starts_with("ENV ") => rest.trim().split_once(' ')?,
        (pair, _) => pair?,
    };
    let (key, value) = (key.trim(), value.trim());
    let snake = key.contains('_') && is_variable(&key.to_ascii_uppercase());
    (is_variable(key) || snake).then_some((key, value)).filter(|_| !is_expression(value))
}

fn is_expression(value: &str) -> bool {
    let code = value.split(" #").next().unwrap_or_default().trim_end();
    let calls = !code.starts_with(['"', '\'', '$']) && code.contains(['(', '*']);
    calls || code.starts_with('{') || code.ends_with([',', ';', '{', '['])
}

/// A value in `.env` syntax, and how many of the `following` lines its quotes take in.
fn dotenv_value(value: &str, following: &[Line]) -> (String, usize) {
    let value = value.trim_end_matches(" \\");
    let open = value.chars().next().filter(|&c| "\"'".contains(c) && !value[1..].contains(c));
    let closing =
        open.and_then(|quote| following.iter().position(|line| line.text.contains(quote)));
    let length = closing.map_or(0, |place| place + 1);
    let mut source = format!("KEY={value}");
    source.extend(following[..length].iter().flat_map(|line| ["\n", line.text]));
    let masked = source.replace('$', MASKED_DOLLAR);
    let value = match dotenvy::from_read_iter(masked.as_bytes()).next() {
        Some(Ok((_, value))) => value.replace(MASKED_DOLLAR, "$"),
        // Docker takes a value with spaces in it as it stands.
        _ => value.split(" #").next().unwrap_or_default().to_owned(),
    };
    (value, length)
}

fn is_property(text: &str, depth: usize) -> bool {
    let end = text.find([' ', '\t', '=', ':']).unwrap_or(text.len());
    let (key, rest) = text.split_at(end);
    let in_key = |c: char| c.is_alphanumeric() || "._-[]\\%".contains(c);
    if !key.starts_with(|c: char| c.is_alphabetic() || c == '%') || !key.chars().all(in_key) {
        return false;
    }
    let kafka_style = key.contains('.') && !key.contains(|c: char| c.is_uppercase() || c == '_');
    let assigns = rest.trim_start().starts_with(['=', ':']) && !rest.trim_start().starts_with(":=");
    kafka_style || depth == 0 && assigns && !is_expression(rest[1..].trim_start_matches([' ', '=']))
}
