//! Says as much as a small space allows.

use partiscope_sim::time::Time;

use crate::draw::Label;
use crate::text::Language;

/// The first of `texts` that fits, in the style of `like`, or else an empty label.
pub(super) fn first_fitting(
    like: &Label,
    width: f32,
    texts: impl IntoIterator<Item = String>,
) -> Label {
    let styled = |text| Label { text, ..like.clone() };
    let fitting = texts.into_iter().map(styled).find(|label| label.width() <= width);
    fitting.unwrap_or_else(|| styled(String::new()))
}

/// A duration that counts only whole minutes once it is long.
pub(super) fn age(language: &Language, time: Time) -> String {
    let minute = Time::from_secs(60);
    let rounded = minute * ((time.0 + minute.0 / 2) / minute.0);
    language.duration(if time >= minute * 2 { rounded } else { time })
}
