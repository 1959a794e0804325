use partiscope_sim::scenario;
use partiscope_sim::time::Time;
use partiscope_story::narrate;
use partiscope_story::text::Language;

use crate::narrate::{CRASH, steps};

const CAPTIONS: &str = "
[[captions]]
at = '12s'
heading = 'Gone'
text = '<b>C</b> is {gone} for **good**.'

[[captions]]
at = { event = 'session-expired', member = 'C' }
heading = { en = 'Noticed', ko = '감지' }
text = { ko = '세션이 만료됩니다.' }

[[captions]]
at = { event = 'stalled' }
heading = 'Never'
text = 'Unseen'
";

#[test]
fn captions_are_the_steps_in_the_nearest_language() {
    let telling = narrate::tell(&format!("{CRASH}{CAPTIONS}")).unwrap();
    let english = steps(&telling, &Language::default());
    let english: Vec<_> = english.iter().map(|(heading, text)| (&heading[..], &text[..])).collect();
    let expected = [
        ("Gone", "<b>C</b> is {gone} for good."),
        ("Noticed", "세션이 만료됩니다."),
        ("Never", "With these settings, this step does not happen."),
    ];
    assert_eq!(english, expected);
    let korean = steps(&telling, &Language::named("ko").unwrap());
    assert_eq!([&korean[0].0, &korean[1].0], ["Gone", "감지"]);
    assert_eq!(telling.step_time(0), Time::from_secs(12));
    assert!((Time::from_secs(52)..=Time::from_secs(55)).contains(&telling.step_time(1)));
}

#[test]
fn the_simulator_ignores_them() {
    assert_eq!(scenario::read(&format!("{CRASH}{CAPTIONS}")), scenario::read(CRASH));
}

#[test]
fn an_error_names_its_line_and_cause() {
    let cases = [
        ("at = '12s'", "at = 'soon'", 8, "duration"),
        ("heading = 'Gone'", "title = 'Gone'", 9, "title"),
        ("heading = 'Gone'", "", 7, "heading"),
        ("'session-expired'", "'session-expire'", 13, "session-expired"),
        ("member = 'C'", "member = 'D'", 13, "no member is called `D`"),
        ("member = 'C'", "after = 'nothing'", 13, "`nothing`"),
        ("member = 'C'", "variant = 'other'", 13, "no variant `other`"),
        ("ko = '감지'", "kr = '감지'", 14, "kr"),
        ("text = 'Unseen'", "text = {}", 20, "text"),
        (
            "text = 'Unseen'",
            "text = 'Unseen'\n[variants.one]\ncaptions = []",
            22,
            "cannot have `captions`",
        ),
    ];
    for (right, wrong, line, cause) in cases {
        let text = format!("{CRASH}{}", CAPTIONS.replace(right, wrong));
        let error = narrate::check_captions(&text).unwrap_err();
        assert!(error.line == Some(line) && error.message.contains(cause), "{wrong}: {error}");
    }
}
