//! Numbers, durations and clock times, rounded as a person would say them.

use partiscope_sim::FULL;
use partiscope_sim::document::Thousands;
use partiscope_sim::time::Time;

use super::Language;

pub fn number(value: u64) -> String {
    Thousands(value).to_string()
}

/// Seconds, with one decimal where that says something: "0.4", "12.5", "3", "1,250".
pub fn tenths(time: Time) -> String {
    match (time.0 + 50_000) / 100_000 {
        0 if time > Time::ZERO => "<0.1".to_owned(),
        tenths if tenths >= 1_000 || tenths % 10 == 0 => number((tenths + 5) / 10),
        tenths => format!("{}.{}", tenths / 10, tenths % 10),
    }
}

/// "5:13", "1:05:13" from an hour on, and "7d 1:05:13" from two days on.
pub fn clock(at: Time) -> String {
    let seconds = at.0 / 1_000_000;
    match (seconds / 3_600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours @ 48.., minutes, seconds) if FULL => {
            format!("{}d\u{a0}{}:{minutes:02}:{seconds:02}", hours / 24, hours % 24)
        }
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// "5:13.100". Once it counts days there is no room for milliseconds.
pub fn precise_clock(at: Time) -> String {
    if FULL && at >= Time::from_secs(48 * 3_600) {
        return clock(at);
    }
    format!("{}.{:03}", clock(at), at.0 / 1_000 % 1_000)
}

impl Language {
    /// "250 ms", "1.2 s", "5 min 3 s".
    pub fn duration(&self, time: Time) -> String {
        let unit = |unit, amount: &str| self.fill(unit, &[("n", amount)]);
        let two_units = |large, small, smalls: u64| match smalls % 60 {
            0 => unit(large, &number(smalls / 60)),
            rest => format!("{} {}", unit(large, &number(smalls / 60)), unit(small, &number(rest))),
        };
        match time.millis() {
            millis @ 0..1_000 => unit("unit.ms", &number(millis)),
            1_000..59_950 => unit("unit.s", &tenths(time)),
            millis @ 59_950..3_599_500 => two_units("unit.min", "unit.s", (millis + 500) / 1_000),
            millis @ 172_800_000.. => match (millis + 1_800_000) / 3_600_000 {
                hours if hours % 24 == 0 => unit("unit.d", &number(hours / 24)),
                hours => format!(
                    "{} {}",
                    unit("unit.d", &number(hours / 24)),
                    unit("unit.h", &number(hours % 24))
                ),
            },
            millis => two_units("unit.h", "unit.min", (millis + 30_000) / 60_000),
        }
    }

    /// "0.15 ms", "4.3 ms", and from 100 ms on like any duration.
    pub fn latency(&self, time: Time) -> String {
        let amount = match time.0 {
            0 | 99_950.. => return self.duration(time),
            micros @ ..995 => format!("0.{:02}", (micros + 5) / 10),
            _ => tenths(time * 1_000),
        };
        self.fill("unit.ms", &[("n", &amount)])
    }

    /// "610 B", "16.4 kB".
    pub fn bytes(&self, bytes: u64) -> String {
        let (unit, amount) = match bytes {
            ..1_000 => ("unit.b", number(bytes)),
            1_000..999_500 => ("unit.kb", tenths(Time(bytes * 1_000))),
            999_500..999_500_000 => ("unit.mb", tenths(Time(bytes))),
            _ => ("unit.gb", tenths(Time(bytes / 1_000))),
        };
        self.fill(unit, &[("n", &amount)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_round_to_what_a_person_would_say() {
        let english = Language::default();
        let said = [0, 7, 1_000, 1_240, 59_960, 303_400, 3_599_900, 5_400_000]
            .map(|millis| english.duration(Time::from_millis(millis)).replace('\u{a0}', " "));
        let expected = ["0 ms", "7 ms", "1 s", "1.2 s", "1 min", "5 min 3 s", "1 h", "1 h 30 min"];
        assert_eq!(said, expected);
    }

    #[test]
    fn latencies_sizes_and_days_keep_the_digits_that_matter() {
        let english = Language::default();
        let latencies = [150, 4_260, 250_000].map(|micros| english.latency(Time(micros)));
        let sizes = [610, 16_384, 1 << 30].map(|bytes| english.bytes(bytes));
        let days = [168, 173].map(|hours| english.duration(Time::from_secs(hours * 3_600)));
        let said = [&latencies[..], &sizes, &days].concat().join(", ").replace('\u{a0}', " ");
        assert_eq!(said, "0.15 ms, 4.3 ms, 250 ms, 610 B, 16.4 kB, 1.1 GB, 7 d, 7 d 5 h");
    }

    #[test]
    fn a_pause_that_happened_is_never_shown_as_zero() {
        assert_eq!(
            [0, 4, 24_440].map(|millis| tenths(Time::from_millis(millis))),
            ["0", "<0.1", "24.4"]
        );
    }

    #[test]
    fn clocks_never_round_up() {
        assert_eq!(precise_clock(Time(313_100_900)), "5:13.100");
        assert_eq!(clock(Time::from_millis(3_913_999)), "1:05:13");
        assert_eq!(clock(Time::from_secs(7 * 86_400 + 3_913)), "7d\u{a0}1:05:13");
    }
}
