//! The same rows as the text of a Mermaid sequence diagram.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use partiscope_sim::scenario::MemberIndex;
use partiscope_sim::scenario::cluster::Node;
use partiscope_sim::time::Time;
use partiscope_sim::trace::What;

use super::rows::{self, Row};
use super::{arrow_words, cluster, heartbeat_words};
use crate::draw::Scene;
use crate::draw::poster::{Moment, Subject};
use crate::explain::tags;
use crate::text::precise_clock;

/// Mermaid refuses more than 50,000 letters, and the participants need some of those.
const MOST_BYTES: usize = 20_000;
const LONGEST_TEXT: usize = 160;
const COORDINATOR: &str = "coordinator";

/// One diagram for each side that these steps show, with the side's number.
pub fn mermaid(subject: &Subject, steps: RangeInclusive<usize>) -> Vec<(usize, String)> {
    let telling = subject.telling;
    let of_side = |side| {
        let shows = |step: &usize| telling.cast(*step).contains(&side);
        let last = steps.clone().filter(shows).max_by_key(|&step| telling.step_time(step))?;
        let first = steps.clone().filter(shows).map(|step| telling.step_time(step)).min()?;
        // The first step tells what has happened since the one before it.
        let before = (0..*steps.start()).filter(shows).map(|step| telling.step_time(step));
        let told = before.filter(|&at| at < first).max();
        let moment = Moment { step: last, at: telling.step_time(last), motion: 0.0 };
        let mut title = subject.prose.title.clone();
        if telling.sides.len() > 1 {
            title = format!("{title} · {}", subject.side_name(side));
        }
        let scene = subject.scene(side, moment);
        let (participants, body) = if telling.is_about_cluster(last) {
            of_cluster(&scene, told)
        } else {
            of_group(&scene, told)
        };
        let mut head = format!("sequenceDiagram\n    title {}", plain(&title));
        for (id, name) in participants {
            head += &format!("\n    participant {id} as {}", plain(&name));
        }
        Some((side, head + &body))
    };
    (0..telling.sides.len()).filter_map(of_side).collect()
}

/// Each participant's id and name, and the statements about them.
type Diagram = (Vec<(String, String)>, String);

/// The rows that come after `told`. What does not fit is owned up to in a note over `last`.
fn body<Row>(
    scene: &Scene,
    mut rows: Vec<(Time, Row)>,
    told: Option<Time>,
    last: &str,
    mut statement: impl FnMut(&Row) -> (String, String),
) -> String {
    rows.retain(|(at, _)| Some(*at) > told);
    let mut body = String::new();
    for (index, (at, row)) in rows.iter().enumerate() {
        if body.len() > MOST_BYTES {
            let rest = scene.language.count("picture.left-out", (rows.len() - index) as u64);
            body += &format!("\n    Note over {last}: {}", plain(&rest));
            break;
        }
        let (statement, words) = statement(row);
        body += &format!("\n    {statement}: {} {}", precise_clock(*at), plain(&words));
    }
    body
}

fn of_group(scene: &Scene, told: Option<Time>) -> Diagram {
    let mut members = BTreeSet::new();
    let body = body(scene, rows::latest(scene, usize::MAX), told, COORDINATOR, |row| {
        let (member, statement, words) = statement(scene, row);
        members.extend(member);
        (statement, words)
    });
    let member = |member| (format!("m{member}"), scene.side.member_name(member).to_owned());
    let coordinator = (COORDINATOR.to_owned(), scene.language.say("stage.coordinator"));
    (members.into_iter().map(member).chain([coordinator]).collect(), body)
}

fn of_cluster(scene: &Scene, told: Option<Time>) -> Diagram {
    let nodes = cluster::participants(scene);
    let id = |node: Option<Node>| {
        let place = nodes.iter().position(|&known| Some(known) == node);
        format!("n{}", place.unwrap_or(nodes.len() - 1))
    };
    let body = body(scene, cluster::rows(scene, usize::MAX), told, &id(None), |row| match row {
        cluster::Row::Routine(words) => (format!("Note over n0,{}", id(None)), words.clone()),
        cluster::Row::Note { event, text } => {
            let node = cluster::subject(&scene.side.events()[*event].what);
            (format!("Note over {}", id(node)), text.clone())
        }
        cluster::Row::Message { envelope, lost, .. } => {
            let line = if envelope.body.is_request() { "-" } else { "--" };
            let (from, to) = (id(Some(envelope.from)), id(Some(envelope.to)));
            let arrow = format!("{from}{line}{}{to}", if *lost { "x" } else { ">>" });
            (arrow, cluster::arrow_words(scene, envelope))
        }
    });
    (nodes.iter().map(|&node| (id(Some(node)), scene.side.node_name(node))).collect(), body)
}

/// Whom a row concerns, what Mermaid should draw, and its words.
fn statement(scene: &Scene, row: &Row) -> (Option<MemberIndex>, String, String) {
    let at_coordinator = format!("Note over {COORDINATOR}");
    match row {
        Row::Heartbeats(run) => (None, at_coordinator, heartbeat_words(scene, run)),
        Row::Note { event, text } => {
            let what = &scene.side.events()[*event].what;
            let member = tags::member(what).filter(|_| matches!(what, What::Member(..)));
            let place = member.map_or(at_coordinator, |member| format!("Note over m{member}"));
            (member, place, text.clone())
        }
        Row::Message { message, lost, .. } => {
            let (member, head) = (message.header.member, if *lost { "x" } else { ">>" });
            let arrow = if message.is_request() {
                format!("m{member}-{head}{COORDINATOR}")
            } else {
                format!("{COORDINATOR}--{head}m{member}")
            };
            (Some(member), arrow, arrow_words(scene, message))
        }
    }
}

/// Writes whatever Mermaid might take for syntax, markup or mathematics as an entity.
fn plain(text: &str) -> String {
    let letter = |letter: char| match letter {
        _ if letter.is_control() || letter.is_whitespace() => " ".to_owned(),
        '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.to_string(),
        _ if letter.is_ascii_punctuation() && !".,()_-'?!/=+".contains(letter) => {
            format!("#{};", u32::from(letter))
        }
        _ => letter.to_string(),
    };
    let cut = text.chars().nth(LONGEST_TEXT).map(|_| '…');
    let text: String = text.chars().take(LONGEST_TEXT).chain(cut).map(letter).collect();
    // A statement without words would take the next line for its own.
    if text.trim().is_empty() { "…".to_owned() } else { text }
}
