//! Leaves a lesson's script to break something, from the sides and the instant on screen.

use partiscope_sim::document::{Error, format_duration};
use partiscope_sim::time::Time;

use crate::edit::{self, Written};
use crate::incident::Incident;
use crate::lesson::Prose;
use crate::narrate;
use crate::side::Side;
use crate::telling::Telling;
use crate::text::Language;

/// For the recovery after the last timeout. A shorter lesson, which may be a busy one, gets its own
/// length instead.
const RECOVERY: Time = Time::from_secs(60);
/// A step stands at the end of its moment, which may be this long after the incident.
const SAME_MOMENT: Time = Time::from_millis(250);

pub struct Detour {
    pub telling: Telling,
    /// The step that tells of the incident.
    pub step: usize,
    pub at: Time,
}

/// The past stays as it was seen. The script's later actions are left out, so that all that
/// follows is the incident's doing, and the run lasts until every timeout has had its turn.
pub fn detour(
    script: &Telling,
    step: usize,
    incident: &Incident,
    at: Time,
    lasts: Option<Time>,
) -> Result<Detour, Error> {
    let mut text = edit::lesson_scenario(&script.lesson, &script.choices)?;
    let mut patience = Time::ZERO;
    for (place, side) in script.sides.iter().enumerate() {
        if script.cast(step).contains(&place) {
            patience = patience.max(longest_silence(side) + side.duration().min(RECOVERY));
        } else {
            text = edit::unset(&text, &edit::path(&["variants", &side.name]))?;
        }
    }
    for (place, action) in Written::new(&text)?.actions().iter().enumerate().rev() {
        if action.at > at {
            text = edit::remove_action(&text, place)?;
        }
    }
    let end = at + lasts.unwrap_or_default() + patience;
    let text = edit::set(&text, "duration", &edit::quote(&format_duration(end)))?;
    let telling = narrate::tell(&incident.add_to(&text, at, lasts)?)?;
    let mut steps = telling.lesson.all_steps().skip(1);
    let own = steps.find(|&step| (at..=at + SAME_MOMENT).contains(&telling.step_time(step)));
    Ok(Detour { step: own.unwrap_or_else(|| telling.step_at(at, 0)), telling, at })
}

/// A stuck static member is noticed only after its poll deadline and then its session.
fn longest_silence(side: &Side) -> Time {
    let of_broker = side.scenario.broker.consumer.session_timeout.value;
    let silences = side.scenario.launches().map(|launch| {
        launch.config.max_poll_interval + launch.config.session_timeout.max(of_broker)
    });
    silences.max().unwrap_or_default()
}

impl Detour {
    /// Its narration, under the script's title and with its names for the sides.
    pub fn prose(&self, script: &Prose, language: &Language) -> Prose {
        let mut prose = script.clone();
        prose.passages = narrate::prose(&self.telling, language).passages;
        prose.takeaway.clear();
        prose
    }
}
