//! Gives a picture the page's look in plain colours. Slide programs and converters know neither
//! custom properties nor `light-dark()` and `color-mix()`, so those are worked out here.

use std::collections::BTreeMap;

use super::Theme;
use super::rules::{Declarations, Rules, Subject, arguments};

/// One pattern to a line.
const PATTERNS: &str = include_str!("../../../style/patterns.svg");
/// The beginnings of the properties that change how a shape looks.
const PAINTING: [&str; 6] = ["fill", "stroke", "font", "opacity", "paint-order", "text-decoration"];

/// The classes that a picture has used so far.
pub(super) struct Palette {
    theme: Theme,
    rules: Rules,
    /// The picture's class for each element of the page.
    names: BTreeMap<String, String>,
    /// Each class's declarations, and those that differ for a viewer who prefers the dark.
    looks: BTreeMap<String, [String; 2]>,
    patterns: String,
}

impl Palette {
    pub fn new(theme: Theme) -> Self {
        let (names, looks, patterns) = Default::default();
        Self { theme, rules: Rules::of_the_page(), names, looks, patterns }
    }

    /// The one class that looks as `classes` do in a diagram on the page.
    pub fn class(&mut self, tag: &str, classes: &str) -> String {
        self.class_of(&Subject { ancestor: "diagram", tag, classes })
    }

    fn class_of(&mut self, subject: &Subject) -> String {
        let key = [subject.ancestor, subject.tag, subject.classes].join(" ");
        if let Some(name) = self.names.get(&key) {
            return name.clone();
        }
        let declarations = self.rules.declarations(subject);
        let mut look = [String::new(), String::new()];
        for &(property, value) in &declarations {
            if !PAINTING.iter().any(|beginning| property.starts_with(beginning)) {
                continue;
            }
            let [usual, dark] = match call(value, "url") {
                Some(pattern) => [self.pattern(pattern), self.pattern(pattern)],
                None => [self.theme == Theme::Dark, self.theme != Theme::Light]
                    .map(|dark| resolve(value, &declarations, dark)),
            };
            look[0] += &format!("{property}:{usual};");
            if dark != usual {
                look[1] += &format!("{property}:{dark};");
            }
        }
        let name = name_after(&look.concat());
        self.looks.insert(name.clone(), look);
        self.names.insert(key, name.clone());
        name
    }

    /// Copies a pattern such as `#gap-reserved`, and gives the paint that refers to the copy.
    fn pattern(&mut self, reference: &str) -> String {
        let id = reference.trim_start_matches('#');
        let own_id = format!("{id}-{}", self.theme.name());
        let [theirs, ours] = [id, &own_id].map(|id| format!("id=\"{id}\""));
        let line = PATTERNS.lines().find(|line| line.contains(&theirs));
        if let Some(line) = line.filter(|_| !self.patterns.contains(&ours)) {
            let line = line.trim().replace(&theirs, &format!("{ours} class=\"patterns\""));
            let mut parts = line.split("class=\"");
            self.patterns += parts.next().unwrap_or_default();
            for (classes, rest) in parts.filter_map(|part| part.split_once('"')) {
                let class = self.class_of(&Subject { ancestor: "patterns", tag: "", classes });
                self.patterns += &format!("class=\"{class}\"{rest}");
            }
        }
        format!("url(#{own_id})")
    }

    /// The stylesheet and the patterns.
    pub fn definitions(&self) -> String {
        let [usual, dark] = [0, 1].map(|scheme| {
            let looks = self.looks.iter().filter(|(_, look)| !look[scheme].is_empty());
            looks.map(|(name, look)| format!(".{name}{{{}}}", look[scheme])).collect::<String>()
        });
        let dark = if dark.is_empty() {
            dark
        } else {
            format!("@media(prefers-color-scheme:dark){{{dark}}}")
        };
        format!("<style>{usual}{dark}</style><defs>{}</defs>", self.patterns)
    }
}

/// A name made from the look itself (by FNV-1a), so that pictures on one page cannot clash.
fn name_after(look: &str) -> String {
    let mix = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    format!("p{:x}", look.bytes().fold(0x811c_9dc5, mix))
}

fn call<'a>(value: &'a str, function: &str) -> Option<&'a str> {
    value.strip_prefix(function)?.strip_prefix('(')?.strip_suffix(')')
}

fn resolve(value: &str, scope: &Declarations, dark: bool) -> String {
    let inner = |value| resolve(value, scope, dark);
    let arguments_of = |function| call(value, function).map(arguments).unwrap_or_default();
    if let [name, fallback @ ..] = &arguments_of("var")[..] {
        let declared = scope.iter().find(|(known, _)| known == name).map(|(_, value)| value);
        return inner(declared.or(fallback.first()).unwrap_or(&"none"));
    }
    if let [by_day, by_night] = arguments_of("light-dark")[..] {
        return inner(if dark { by_night } else { by_day });
    }
    if let ["in srgb", first, second] = arguments_of("color-mix")[..]
        && let Some((first, percent)) = first.strip_suffix('%').and_then(|it| it.rsplit_once(' '))
        && let Ok(percent) = percent.parse()
        && let Some(mixed) = mix(&inner(first), percent, &inner(second))
    {
        return mixed;
    }
    value.to_owned()
}

fn mix(first: &str, percent: u32, second: &str) -> Option<String> {
    let first = channels(first)?;
    if second == "transparent" {
        let [red, green, blue] = first;
        return Some(format!("rgba({red},{green},{blue},{}.{:02})", percent / 100, percent % 100));
    }
    let mixed = first.into_iter().zip(channels(second)?).map(|(one, other)| {
        format!("{:02x}", (one * percent + other * (100 - percent) + 50) / 100)
    });
    Some(format!("#{}", mixed.collect::<String>()))
}

/// Of `#rgb` or `#rrggbb`.
fn channels(colour: &str) -> Option<[u32; 3]> {
    let digits = colour.strip_prefix('#')?;
    let number = u32::from_str_radix(digits, 16).ok()?;
    match digits.len() {
        3 => Some([8, 4, 0].map(|shift| (number >> shift & 0xf) * 0x11)),
        6 => Some([16, 8, 0].map(|shift| number >> shift & 0xff)),
        _ => None,
    }
}
