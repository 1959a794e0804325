//! Writes SMIL for one attribute, with as few keyframes as the eye needs.

/// A time in milliseconds, and the attribute's value then.
pub(super) type Keyframe<'a> = (u32, &'a str);

/// A keyframe is dropped if its neighbours come this close to it, in tenths of a pixel.
const TOLERANCE: i64 = 6;
/// Times are written as shares of the loop, in this many parts.
const PARTS: u64 = 100_000;

/// Moves evenly from each value to the next. It is empty if the value never changes.
pub(super) fn glide(name: &str, mut keyframes: Vec<Keyframe>, length: u32) -> String {
    let (first, last) = (keyframes[0].1, keyframes[keyframes.len() - 1].1);
    if keyframes.iter().all(|&(_, value)| value == first) {
        return String::new();
    }
    keyframes.insert(0, (0, first));
    // Between two arcs lies a shape that is no arc.
    if first.contains('A') {
        keyframes.dedup_by_key(|(_, value)| *value);
        return switch(name, &keyframes, length);
    }
    keyframes.push((length, last));
    keyframes.dedup();
    animate(name, "", &thinned(&with_jumps(&keyframes)), length)
}

/// Holds each value until the next.
pub(super) fn switch(name: &str, keyframes: &[Keyframe], length: u32) -> String {
    animate(name, " calcMode=\"discrete\"", keyframes, length)
}

fn animate(name: &str, mode: &str, keyframes: &[Keyframe], length: u32) -> String {
    let share = |&(time, _): &Keyframe| match u64::from(time) * PARTS / u64::from(length) {
        0 => "0".to_owned(),
        PARTS => "1".to_owned(),
        parts => format!(".{parts:05}").trim_end_matches('0').to_owned(),
    };
    let times: Vec<_> = keyframes.iter().map(share).collect();
    let values: Vec<_> = keyframes.iter().map(|&(_, value)| value).collect();
    format!(
        "<animate attributeName=\"{name}\"{mode} dur=\"{length}ms\" repeatCount=\"indefinite\" \
         values=\"{}\" keyTimes=\"{}\"/>",
        values.join(";"),
        times.join(";"),
    )
}

/// A record that has reached the end of its link starts again, and must not be seen sliding back.
/// So one move against the moves on both sides of it is made at once.
fn with_jumps<'a>(keyframes: &[Keyframe<'a>]) -> Vec<Keyframe<'a>> {
    let sum = |(_, value): Keyframe| numbers(value).iter().sum::<i64>();
    let moves: Vec<_> = keyframes.windows(2).map(|pair| sum(pair[1]) - sum(pair[0])).collect();
    let mut jumping = Vec::new();
    for (index, &keyframe) in keyframes.iter().enumerate() {
        jumping.push(keyframe);
        if let Some(&[before, own, after]) = moves.get(index.wrapping_sub(1)..index + 2)
            && own * (before + after) < 0
            && before * after >= 0
        {
            jumping.push((keyframes[index + 1].0, keyframe.1));
        }
    }
    jumping
}

/// Drops the keyframes that lie on the straight way between those that are kept.
fn thinned<'a>(keyframes: &[Keyframe<'a>]) -> Vec<Keyframe<'a>> {
    let points: Vec<_> = keyframes.iter().map(|&(at, it)| (i64::from(at), numbers(it))).collect();
    let is_straight = |run: &[(i64, Vec<i64>)]| {
        let [(begins, from), between @ .., (ends, to)] = run else { return true };
        between.iter().all(|(time, own)| {
            own.iter().zip(from.iter().zip(to)).all(|(own, (from, to))| {
                let miss = (own - from) * (ends - begins) - (to - from) * (time - begins);
                miss.abs() <= TOLERANCE * (ends - begins)
            })
        })
    };
    let (mut kept, mut anchor) = (vec![keyframes[0]], 0);
    for (index, &keyframe) in keyframes.iter().enumerate().skip(1) {
        if !points.get(anchor..index + 2).is_some_and(is_straight) {
            kept.push(keyframe);
            anchor = index;
        }
    }
    kept
}

pub(super) fn is_numeric(letter: char) -> bool {
    matches!(letter, '0'..='9' | '.' | '-')
}

/// The lengths in a value, in tenths of a pixel.
fn numbers(value: &str) -> Vec<i64> {
    let tenths = |number: &str| {
        let scale = if number.contains('.') { 1 } else { 10 };
        Some(number.replace('.', "").parse::<i64>().ok()? * scale)
    };
    value.split(|letter| !is_numeric(letter)).filter_map(tenths).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glide_through(values: &[&'static str]) -> String {
        let keyframes = (0..).step_by(100).zip(values.iter().copied()).collect();
        glide("x", keyframes, 100 * (values.len() as u32 - 1))
    }

    #[test]
    fn an_even_move_needs_only_its_ends() {
        let smil = glide_through(&["0", "10.2", "20", "20", "20"]);
        assert!(smil.ends_with(r#"values="0;20;20" keyTimes="0;.5;1"/>"#), "{smil}");
        assert_eq!(glide_through(&["5", "5"]), "");
    }

    #[test]
    fn starting_again_is_a_jump() {
        let smil = glide_through(&["10", "20", "0", "10", "20"]);
        assert!(smil.ends_with(r#"values="10;20;20;0;20" keyTimes="0;.25;.5;.5;1"/>"#), "{smil}");
    }
}
