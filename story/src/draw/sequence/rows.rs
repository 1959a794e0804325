//! Decides what each row of the sequence diagram stands for.

use partiscope_sim::protocol::{Body, Message, Response};
use partiscope_sim::scenario::MemberIndex;
use partiscope_sim::time::Time;
use partiscope_sim::trace::{Event, EventId, What};

use crate::draw::Scene;
use crate::explain::{note, tags};

/// A shorter run of heartbeats between two other rows is not worth one of its own.
const FEWEST_FOLDED: u64 = 4;
/// An answer is looked for among this many events after its request.
const ANSWER_WITHIN: usize = 32;

pub(super) enum Row<'a> {
    /// `progress` is the share of the way that the message has come.
    Message {
        event: EventId,
        message: &'a Message,
        progress: f32,
        lost: bool,
    },
    Note {
        event: EventId,
        text: String,
    },
    Heartbeats(Heartbeats),
}

#[derive(Default)]
pub(super) struct Heartbeats {
    pub count: u64,
    pub lost: u64,
    /// Sorted.
    pub senders: Vec<MemberIndex>,
    pub from: Time,
    pub until: Time,
}

/// The latest rows, oldest first, each with its time.
pub(super) fn latest<'a>(scene: &Scene<'a>, most: usize) -> Vec<(Time, Row<'a>)> {
    let events = &scene.side.events()[..scene.side.events_until(scene.at)];
    let (mut rows, mut folded) =
        (Vec::new(), Heartbeats { until: scene.at, ..Heartbeats::default() });
    let close = |rows: &mut Vec<_>, folded: &mut Heartbeats, at| {
        let run = Heartbeats {
            from: at,
            ..std::mem::replace(folded, Heartbeats { until: at, ..Heartbeats::default() })
        };
        if run.count >= FEWEST_FOLDED || (run.count > 0 && (rows.is_empty() || at == Time::ZERO)) {
            rows.push((at, Row::Heartbeats(run)));
        }
    };
    for (id, event) in
        events.iter().enumerate().rev().filter(|(_, it)| scene.side.concerns(&it.what))
    {
        if let Some(row) = row(scene, id, event) {
            close(&mut rows, &mut folded, event.at);
            rows.push((event.at, row));
            if rows.len() >= most {
                break;
            }
        } else if let What::Message { message, arrives } = &event.what
            && message.is_request()
            && message.api().is_heartbeat()
        {
            folded.count += 1;
            folded.lost += u64::from(arrives.is_none());
            if let Err(place) = folded.senders.binary_search(&message.header.member) {
                folded.senders.insert(place, message.header.member);
            }
        }
    }
    close(&mut rows, &mut folded, Time::ZERO);
    rows.truncate(most);
    rows.reverse();
    rows
}

fn row<'a>(scene: &Scene<'a>, id: EventId, event: &'a Event) -> Option<Row<'a>> {
    let What::Message { message, arrives } = &event.what else {
        return Some(Row::Note { event: id, text: note(scene.side, id, scene.language)? });
    };
    let progress = scene.side.flight_progress(event, scene.at);
    let says_nothing = matches!(message.body, Body::Response(Response::Done(_)));
    let notable =
        !says_nothing && (!tags::is_routine(&event.what) || brings_news(scene, id, message));
    (notable || progress < 1.0).then_some(Row::Message {
        event: id,
        message,
        progress,
        lost: arrives.is_none(),
    })
}

fn brings_news(scene: &Scene, id: EventId, request: &Message) -> bool {
    scene.side.events()[id + 1..].iter().take(ANSWER_WITHIN).any(|later| {
        matches!(&later.what, What::Message { message, .. } if message.header == request.header && !message.is_routine())
    })
}
