//! Puts the chosen steps into one language.

use partiscope_sim::scenario::{GroupProtocol, Source};
use partiscope_sim::time::Time;
use partiscope_sim::trace::What;

use super::beats::{Beat, Kind};
use super::plot::{Plot, lead};
use super::{captions, cluster};
use crate::explain::{note, sentence};
use crate::lesson::{Passage, Prose};
use crate::side::Side;
use crate::telling::Telling;
use crate::text::{Language, Piece, Rich, Style, number, tenths};

/// Of one side in one step. A batch of a roll has dozens.
const MOST_SENTENCES: usize = 3;
/// With more sides than this, the figures say what each would.
const MOST_SIDES_TOLD: usize = 3;

/// The words for a telling that [`tell`](super::tell) or a [`Narrator`](super::Narrator) made.
pub fn prose(telling: &Telling, language: &Language) -> Prose {
    let writer = Writer { sides: &telling.sides, language };
    let mut prose = Prose::default();
    let title = telling.sides.iter().find_map(|side| side.scenario.title.clone());
    prose.title = title.unwrap_or_else(|| language.say("narrate.untitled"));
    let steps = match &captions::read(&telling.lesson.scenario).unwrap_or_default()[..] {
        [] => writer.steps(),
        own => own.iter().map(|caption| caption.words(language)).collect(),
    };
    let passages = telling.lesson.steps.iter().zip(steps);
    prose.passages = passages
        .map(|(step, (heading, body))| Passage {
            step: step.id.clone(),
            heading,
            lines: Vec::new(),
            finished: Some(body),
        })
        .collect();
    prose
}

struct Writer<'a> {
    sides: &'a [Side],
    language: &'a Language,
}

impl Writer<'_> {
    /// The heading and the caption of each step.
    fn steps(&self) -> Vec<(String, Rich)> {
        let (plot, language) = (Plot::of(self.sides), self.language);
        let opening = self.by_side(&|_, side| self.opening(side));
        let mut steps = vec![(language.say("narrate.heading.opening"), opening)];
        let mut told = 0;
        for moment in &plot.moments {
            let beats = &plot.beats[moment.clone()];
            let mut body = self.by_side(&|index, _| self.happenings(index, beats));
            body.0.extend(self.meanwhile(&plot.beats[told..moment.start]));
            steps.push((self.heading(lead(beats)), body));
            told = moment.end;
        }
        let mut end = match self.sides.len() {
            ..=MOST_SIDES_TOLD => self.by_side(&|_, side| self.outcome(side)),
            _ => Rich::parse(&language.say("narrate.see-figures")),
        };
        end.0.extend(self.meanwhile(&plot.beats[told..]));
        steps.push((language.say("narrate.heading.end"), end));
        steps
    }

    /// What holds on every side is said once, and the rest after the names of its sides.
    fn by_side(&self, sentences: &dyn Fn(usize, &Side) -> Vec<String>) -> Rich {
        let each: Vec<_> =
            self.sides.iter().enumerate().map(|(index, side)| sentences(index, side)).collect();
        let is_shared = |sentence: &&String| each.iter().all(|other| other.contains(sentence));
        let joined = |sentences: Vec<&String>| {
            sentences.into_iter().map(String::as_str).collect::<Vec<_>>().join(" ")
        };
        let mut parts = vec![(Vec::new(), joined(each[0].iter().filter(is_shared).collect()))];
        for (side, sentences) in self.sides.iter().zip(&each) {
            let own = joined(sentences.iter().filter(|sentence| !is_shared(sentence)).collect());
            match parts.iter_mut().skip(1).find(|(_, text)| *text == own) {
                Some((names, _)) => names.push(side.name.as_str()),
                None => parts.push((vec![side.name.as_str()], own)),
            }
        }
        let mut pieces = Vec::new();
        for (names, text) in parts.into_iter().filter(|(_, text)| !text.is_empty()) {
            if !pieces.is_empty() {
                pieces.push(plain(" ".to_owned()));
            }
            if !names.is_empty() {
                pieces.push(Piece { style: Style::Strong, text: names.join(", ") + ": " });
            }
            pieces.push(plain(text));
        }
        Rich(pieces)
    }

    fn opening(&self, side: &Side) -> Vec<String> {
        if cluster::is_the_subject(self.sides) {
            return cluster::opening(side, self.language);
        }
        let (language, group) = (self.language, &side.scenario.groups[side.group]);
        let exists = |&&partition: &&_| side.reading_at(partition, Time::ZERO).is_some();
        let partitions = side.partitions.iter().filter(exists).count();
        let values = [
            ("group", &group.name[..]),
            ("members", &language.count("count.members", group.founders.len() as u64)),
            ("partitions", &language.count("count.partitions", partitions as u64)),
        ];
        let Some(founder) = side.founder() else {
            return vec![language.fill("narrate.opening.empty", &values)];
        };
        let state = if group.cold { "narrate.opening.cold" } else { "narrate.opening.settled" };
        let protocol = match founder.protocol() {
            _ if group.share => "share",
            _ if matches!(founder.app.source, Source::Assign(_)) => "assign",
            GroupProtocol::Consumer => "consumer",
            GroupProtocol::Classic if founder.config.is_cooperative() => "cooperative",
            GroupProtocol::Classic => "eager",
        };
        let mut sentences = vec![language.fill(state, &values)];
        if self.sides.len() <= MOST_SIDES_TOLD {
            sentences.push(language.say(&format!("narrate.opening.{protocol}")));
            sentences.extend(
                founder.instance_id.as_ref().map(|_| language.say("narrate.opening.static")),
            );
        }
        sentences
    }

    fn heading(&self, lead: &Beat) -> String {
        let (side, language) = (&self.sides[lead.side], self.language);
        let own = language.get(&format!("narrate.heading.{}", lead.tag)).map(str::to_owned);
        let Some(event) = lead.event.filter(|_| own.is_none()) else {
            return own.unwrap_or_default();
        };
        let (what, note) = (&side.events()[event].what, note(side, event, language));
        if let What::Cluster(_) = what {
            // A node's note stands on its lifeline, and so leaves its name out.
            let named = side.actor(what).zip(note).map(|(node, note)| format!("{node} {note}"));
            return named.unwrap_or_else(|| sentence(side, event, language));
        }
        let heading = note.unwrap_or_else(|| sentence(side, event, language));
        // A name keeps its spelling, even at the start.
        let phrase = language.get(&format!("note.{}", lead.tag)).unwrap_or_default();
        match heading.split_at_checked(1).filter(|_| !phrase.starts_with('{')) {
            Some((first, rest)) => first.to_uppercase() + rest,
            None => heading,
        }
    }

    /// What one side does in a moment: its most telling beats, in the order that they happen.
    fn happenings(&self, index: usize, beats: &[Beat]) -> Vec<String> {
        let own = || beats.iter().filter(|beat| beat.side == index);
        let mut firsts: Vec<&Beat> = Vec::new();
        for beat in own() {
            if firsts.iter().all(|first| first.tag != beat.tag) {
                firsts.push(beat);
            }
        }
        // With several sides to tell, a recovery says enough of the group that settled.
        if self.sides.len() > 1 && own().any(|beat| beat.kind == Kind::Recovery) {
            firsts.retain(|first| first.kind != Kind::Settled);
        }
        while let Some(least) = (0..firsts.len()).max_by_key(|&place| firsts[place].kind)
            && firsts.len() > MOST_SENTENCES
        {
            firsts.remove(least);
        }
        let say = |first: &Beat| match own().filter(|beat| beat.tag == first.tag).count() - 1 {
            more if more > 0 && first.kind <= Kind::Turn => {
                let likewise = self.language.count("narrate.likewise", more as u64);
                format!("{} {likewise}", self.beat(first))
            }
            _ => self.beat(first),
        };
        firsts.into_iter().map(say).collect()
    }

    fn beat(&self, beat: &Beat) -> String {
        let (side, language) = (&self.sides[beat.side], self.language);
        match beat.event {
            Some(event) => sentence(side, event, language),
            None => language.fill(
                &format!("narrate.{}", beat.tag),
                &[("time", &language.duration(beat.lasts))],
            ),
        }
    }

    /// Owns up to what was left out, on the side where that is most.
    fn meanwhile(&self, skipped: &[Beat]) -> Option<Piece> {
        let count = |(kind, key): (Kind, &str)| {
            let on =
                |side| skipped.iter().filter(|beat| (beat.side, beat.kind) == (side, kind)).count();
            let most = (0..self.sides.len()).map(on).max().filter(|&most| most > 0)?;
            Some(self.language.count(key, most as u64))
        };
        let kinds =
            [(Kind::Incident, "narrate.incidents"), (Kind::Rebalance, "narrate.rebalances")];
        let counts: Vec<_> = kinds.into_iter().filter_map(count).collect();
        let key = if self.sides.len() > 1 { "narrate.meanwhile-most" } else { "narrate.meanwhile" };
        let text = self.language.fill(key, &[("what", &self.language.list(&counts))]);
        (!counts.is_empty()).then(|| plain(format!(" {text}")))
    }

    fn outcome(&self, side: &Side) -> Vec<String> {
        if cluster::is_the_subject(self.sides) {
            return cluster::outcome(side, self.language);
        }
        let (summary, language) = (side.summary(), self.language);
        let mut sentences = vec![match summary.paused_partitions {
            0 => language.say("narrate.end.no-pause"),
            paused => language.fill(
                "narrate.end.paused",
                &[
                    ("n", &number(paused)),
                    ("all", &language.count("count.partitions", side.partitions.len() as u64)),
                    ("longest", &language.duration(summary.longest_pause)),
                    ("total", &tenths(Time::from_millis(summary.paused_ms()))),
                ],
            ),
        }];
        let still = side.census.last().map_or(0, |census| census.paused as u64);
        let counts = [("still", still), ("repeats", summary.duplicates), ("lost", summary.lost)];
        for (key, count) in counts.into_iter().filter(|&(_, count)| count > 0) {
            sentences.push(language.count(&format!("narrate.end.{key}"), count));
        }
        sentences
    }
}

fn plain(text: String) -> Piece {
    Piece { style: Style::Plain, text }
}
