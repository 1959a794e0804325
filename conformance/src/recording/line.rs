//! One line of a take: `<milliseconds> <actor> <verb> <words…>`, and `*<count>` if it stands for
//! several, perhaps with `until <milliseconds>`.

use partiscope_sim::time::Time;

pub struct Line<'a> {
    /// `None` in the warm-up, whose times are negative.
    pub at: Option<Time>,
    /// A topic, a group, or a process such as `billing/A` or, for A's second, `billing/A#2`.
    pub actor: &'a str,
    pub verb: &'a str,
    pub words: Vec<&'a str>,
    pub count: u64,
}

impl<'a> Line<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (text, count) = match text.split_once(" *") {
            Some((text, repeats)) => (text, repeats.split(" until ").next()?.parse::<u32>().ok()?),
            None => (text, 1),
        };
        let mut words = text.split(' ');
        let time = words.next()?;
        let at = if time.starts_with('-') { None } else { Some(millis(time)?) };
        let (actor, verb) = (words.next()?, words.next()?);
        Some(Self { at, actor, verb, words: words.collect(), count: count.into() })
    }

    pub fn is_overdue_at_thaw(&self, previous: &Self, within: Time) -> bool {
        (self.verb, previous.verb, previous.word(0)) == ("overdue", "end", Some("freeze"))
            && self.actor == previous.actor
            && self.at <= previous.at.map(|thaw| thaw + within)
    }

    pub fn word(&self, place: usize) -> Option<&'a str> {
        self.words.get(place).copied()
    }

    pub fn number(&self, place: usize) -> Option<u32> {
        self.word(place)?.parse().ok()
    }
}

pub(super) fn millis(text: &str) -> Option<Time> {
    Some(Time::from_millis(1) * text.parse().ok()?)
}
