//! Numbers and durations as people write them.

use alloc::format;
use alloc::string::String;
use core::fmt;

use super::Error;
use crate::time::Time;

/// Each unit's microseconds and spellings, largest first.
const UNITS: [(u64, &[&str]); 6] = [
    (86_400_000_000, &["d", "day", "days"]),
    (3_600_000_000, &["h", "hr", "hour", "hours"]),
    (60_000_000, &["m", "min", "mins", "minute", "minutes"]),
    (1_000_000, &["s", "sec", "secs", "second", "seconds"]),
    (1_000, &["ms"]),
    (1, &["us", "µs", "μs"]),
];

/// Reads `"250ms"`, `"1m30s"`, `"1.5 s"` or `"7d"`.
pub fn parse_duration(text: &str) -> Result<Time, Error> {
    sum_of_terms(text.trim()).map(Time).ok_or_else(|| {
        Error::new(None, format!("\"{text}\" is not a duration such as \"250ms\" or \"1m30s\""))
    })
}

fn sum_of_terms(mut text: &str) -> Option<u64> {
    if text == "0" {
        return Some(0);
    }
    let in_number = |c: char| c.is_ascii_digit() || c == '.';
    let mut total = 0_u64;
    loop {
        let (number, rest) = text.split_at(text.find(|c| !in_number(c))?);
        let (unit, rest) = rest.split_at(rest.find(in_number).unwrap_or(rest.len()));
        let (micros, _) = UNITS.iter().find(|(_, names)| names.contains(&unit.trim()))?;
        total = total.checked_add(scaled(number, *micros)?)?;
        if rest.is_empty() {
            return Some(total);
        }
        text = rest;
    }
}

/// Writes what [`parse_duration`] reads back exactly, such as `1m30s`.
pub fn format_duration(Time(mut left): Time) -> String {
    let mut text = String::new();
    for (micros, names) in UNITS {
        if left >= micros {
            text += &format!("{}{}", left / micros, names[0]);
            left %= micros;
        }
    }
    if text.is_empty() { "0s".into() } else { text }
}

/// A decimal times `unit`, rounded. `None` if it is negative, too large, or would vanish.
pub(super) fn scaled(decimal: &str, unit: u64) -> Option<u64> {
    let (mantissa, exponent) = decimal.split_once(['e', 'E']).unwrap_or((decimal, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exact = [whole, fraction].concat().parse::<u128>().ok()?.checked_mul(unit.into())?;
    let exponent = exponent.parse::<i32>().ok()?.checked_sub(fraction.len().try_into().ok()?)?;
    let power = 10_u128.checked_pow(exponent.unsigned_abs())?;
    let rounded = match exponent {
        0.. => exact.checked_mul(power)?,
        _ => exact.checked_add(power / 2)? / power,
    };
    u64::try_from(rounded).ok().filter(|&rounded| rounded > 0 || exact == 0)
}

/// Shows a number with a comma between thousands.
#[derive(Clone, Copy, Debug)]
pub struct Thousands(pub u64);

impl fmt::Display for Thousands {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            small @ ..1_000 => write!(f, "{small}"),
            large => write!(f, "{},{:03}", Self(large / 1_000), large % 1_000),
        }
    }
}
