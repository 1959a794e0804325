//! Which of Spring Boot's documents are in force, and in what order.

use crate::found::{Raw, Sheet, Syntax};
use crate::key::squash;
use crate::setting;

const CONDITIONS: [&str; 2] = ["springconfigactivateonprofile", "springprofiles"];
/// Bounds the nesting of an expression, and the work of matching it.
const LONGEST: usize = 256;

/// `prod`, for `config/application-prod.yml`.
pub fn of_file(path: &str) -> Option<String> {
    let name = path.rsplit(['/', '\\']).next()?.strip_prefix("application-")?;
    setting::name(name.rsplit_once('.')?.0)
}

/// The expression that makes a sheet apply, if it has one.
pub fn condition(sheet: &Sheet) -> Option<&str> {
    let own = sheet.entries.iter().filter(|entry| entry.key.starts_with("spring."));
    let mut own = own.filter(|entry| CONDITIONS.contains(&squash(&entry.key).as_str()));
    let text =
        own.find_map(|entry| if let Raw::Text(text) = &entry.raw { Some(&**text) } else { None });
    text.or(sheet.file.profile.as_deref()).filter(|_| sheet.syntax == Syntax::Keys)
}

/// The profiles that an expression or a list mentions.
pub fn names(text: &str) -> impl Iterator<Item = String> {
    text.split([',', '|', '&', '!', '(', ')', ' ']).take(LONGEST).filter_map(setting::name)
}

/// `None` if the sheet does not apply. Otherwise a later profile ranks higher, and none lowest.
pub fn rank(condition: Option<&str>, active: &[String]) -> Option<usize> {
    let Some(condition) = condition else { return Some(0) };
    let place = |name: String| active.iter().rposition(|profile| *profile == name);
    let applies = condition.len() <= LONGEST && holds(&mut condition.trim(), active);
    applies.then(|| names(condition).filter_map(place).max().map_or(1, |place| place + 2))
}

/// Spring does not let `&` and `|` mix without brackets, so they need no precedence.
fn holds(text: &mut &str, active: &[String]) -> bool {
    let mut value = term(text, active);
    loop {
        *text = text.trim_start();
        let mut chars = text.chars();
        let operator = chars.next();
        *text = chars.as_str();
        match operator {
            Some('&') => value &= term(text, active),
            Some('|' | ',') => value |= term(text, active),
            _ => return value,
        }
    }
}

fn term(text: &mut &str, active: &[String]) -> bool {
    *text = text.trim_start();
    if let Some(rest) = text.strip_prefix('!') {
        *text = rest;
        return !term(text, active);
    }
    if let Some(rest) = text.strip_prefix('(') {
        *text = rest;
        return holds(text, active);
    }
    let (name, rest) = text.split_at(text.find([',', '|', '&', ')', ' ']).unwrap_or(text.len()));
    *text = rest;
    active.iter().any(|profile| profile == name) || active.is_empty() && name == "default"
}
