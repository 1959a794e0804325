//! Says when a step happens. An anchor names an event, so that it survives a changed setting.

use partiscope_sim::document::{Error, Item, Value, suggest};
use partiscope_sim::time::Time;

use crate::explain::tags;

#[derive(Clone, Debug, PartialEq)]
pub struct Anchor {
    pub id: String,
    pub line: Option<usize>,
    pub variant: Option<String>,
    pub moment: Moment,
    /// The anchor after which to look, or from which `plus` counts.
    pub after: Option<String>,
    pub plus: Time,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Moment {
    Time(Time),
    End,
    /// The instant of `after` itself.
    Same,
    Event {
        tag: String,
        member: Option<String>,
        /// Counted from 1.
        nth: usize,
        /// Counts backwards from this anchor, if there is one.
        before: Option<String>,
    },
}

impl Anchor {
    pub(crate) fn read(id: &str, item: &Item, previous: Option<&str>) -> Result<Self, Error> {
        let mut anchor = Self {
            id: id.to_owned(),
            line: item.line,
            variant: None,
            moment: Moment::End,
            after: previous.map(str::to_owned),
            plus: Time::ZERO,
        };
        let Value::Table(table) = &item.value else {
            if item.text()? != "end" {
                anchor.moment = Moment::Time(item.duration()?);
            }
            return Ok(anchor);
        };
        table.allow_only(&["variant", "event", "member", "nth", "after", "before", "plus"])?;
        let text = |key| table.optional(key, |item| Ok(item.text()?.to_owned()));
        anchor.variant = text("variant")?;
        anchor.plus = table.optional("plus", Item::duration)?.unwrap_or_default();
        anchor.after = text("after")?.or(anchor.after).filter(|after| after != "start");
        anchor.moment = match text("event")? {
            None => Moment::Same,
            Some(tag) if tags::exists(&tag) => {
                let nth = table.optional("nth", |nth| nth.number(1..=9_999))?.unwrap_or(1) as usize;
                Moment::Event { tag, member: text("member")?, nth, before: text("before")? }
            }
            Some(tag) => {
                return Err(
                    item.error(format!("unknown event `{tag}`{}", suggest(&tag, &tags::all())))
                );
            }
        };
        Ok(anchor)
    }
}
