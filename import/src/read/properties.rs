//! One entry of a Java properties file, as `java.util.Properties.load` reads it. The
//! `java-properties` crate would bring a regex engine into the page, so it only checks this.

const BLANK: [char; 3] = [' ', '\t', '\u{c}'];

/// The key and value that begin at the first line, and how many lines they take.
pub fn entry<'a>(lines: impl Iterator<Item = &'a str>) -> (String, String, usize) {
    let (mut joined, mut used) = (String::new(), 0);
    for line in lines {
        used += 1;
        joined += line.trim_start_matches(BLANK);
        if (line.len() - line.trim_end_matches('\\').len()).is_multiple_of(2) {
            break;
        }
        joined.pop();
    }
    let mut escaped = false;
    let end = joined.find(|c| {
        let ends = !escaped && (c == '=' || c == ':' || BLANK.contains(&c));
        escaped = !escaped && c == '\\';
        ends
    });
    let (key, rest) = joined.split_at(end.unwrap_or(joined.len()));
    let rest = rest.trim_start_matches(BLANK);
    let value = rest.strip_prefix(['=', ':']).unwrap_or(rest).trim_start_matches(BLANK);
    (unescape(key), unescape(value), used)
}

fn unescape(text: &str) -> String {
    let (mut plain, mut chars) = (String::new(), text.chars());
    while let Some(c) = chars.next() {
        plain.extend(match (c == '\\').then(|| chars.next()) {
            None => Some(c),
            Some(Some('t')) => Some('\t'),
            Some(Some('n')) => Some('\n'),
            Some(Some('r')) => Some('\r'),
            Some(Some('f')) => Some('\u{c}'),
            Some(Some('u')) => {
                let code = u32::from_str_radix(&String::from_iter(chars.by_ref().take(4)), 16);
                code.ok().and_then(char::from_u32).or(Some(char::REPLACEMENT_CHARACTER))
            }
            Some(other) => other,
        });
    }
    plain
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    #[test]
    fn agrees_with_the_java_properties_crate() {
        let pieces = [
            "a", "b.c", "7", " ", "\t", "=", ":", "#", "\\=", "\\:", "\\ ", "\\\\", "\\t", "\\n",
            "\\-", "\\u002d", "\\uacb0", "\\\n   x", "\\\ny",
        ];
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..2_000 {
            let middle = (0..8).map(|_| pieces[random.random_range(0..pieces.len())]);
            let text = format!("k{}z", String::from_iter(middle));
            let (key, value, used) = super::entry(text.lines());
            let expected = java_properties::read(text.as_bytes()).unwrap();
            assert_eq!(expected, [(key, value)].into(), "{text:?}");
            assert_eq!(used, text.lines().count());
        }
    }
}
