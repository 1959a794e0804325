//! Pins the order of the protocol's messages.
//!
//! Each file in `transcripts/` is a scenario followed by commands, and under each command stands
//! what it prints, indented. `A ->` is a request from A, and `A <-` the coordinator's answer.
//!
//! - `> play 10s` prints the events up to that time. Successful routine traffic is left out unless
//!   it is named, as in `> play 10s Heartbeat OffsetCommit`.
//! - `> skip 10s` passes over them.
//!
//! `UPDATE_TRANSCRIPTS=1 cargo test -p partiscope-sim --test transcripts` rewrites the indented
//! lines. Read the difference, and the comments around it, before you keep it.

#[path = "support/lines.rs"]
mod lines;

use std::fs;
use std::path::Path;

use lines::Lines;
use partiscope_sim::invariants;
use partiscope_sim::run::{Options, Run};
use partiscope_sim::scenario::{self, parse_duration};
use partiscope_sim::trace::{Event, What};

fn replay(transcript: &str) -> String {
    let (head, script) = transcript.split_at(transcript.find("\n>").expect("a command") + 1);
    let file = scenario::read(head).unwrap_or_else(|error| panic!("{error} in\n{head}"));
    let options = Options { trace_routine: true, ..Options::default() };
    let run = Run::new(file.variants[0].scenario.clone(), options).unwrap();
    assert_eq!(invariants::check(&run.scenario, &run.trace), Ok(()), "{head}");

    let mut events = run.trace.events.iter().peekable();
    let mut text = head.to_owned();
    for line in script.lines().filter(|line| !line.starts_with(' ')) {
        text += &format!("{line}\n");
        let words: Vec<_> = line.split(' ').collect();
        let [">", verb @ ("play" | "skip"), until, apis @ ..] = &words[..] else {
            assert!(line.is_empty() || line.starts_with('#'), "not a command: {line}");
            continue;
        };
        let until = parse_duration(until).unwrap();
        assert!(until <= run.scenario.duration, "past the end: {line}");
        while let Some(event) = events.next_if(|event| event.at <= until) {
            if *verb == "play" && is_shown(event, apis) {
                text.extend(Lines(&run.scenario).event(event).map(|line| line + "\n"));
            }
        }
    }
    text
}

fn is_shown(event: &Event, apis: &[&str]) -> bool {
    match &event.what {
        What::Message { message, .. } => {
            !message.is_routine() || apis.contains(&message.api().name())
        }
        _ => true,
    }
}

#[test]
fn every_transcript_replays() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/transcripts");
    let mut changes = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let pinned = fs::read_to_string(&path).unwrap();
        let played = replay(&pinned);
        if std::env::var_os("UPDATE_TRANSCRIPTS").is_some() {
            fs::write(&path, played).unwrap();
        } else if !pinned.lines().eq(played.lines()) {
            let same = pinned.lines().zip(played.lines()).take_while(|(a, b)| a == b).count();
            let [was, is] = [&pinned, &played].map(|text| text.lines().nth(same).unwrap_or(""));
            changes.push(format!("{}:{}\n- {was}\n+ {is}", path.display(), same + 1));
        }
    }
    assert!(changes.is_empty(), "{}\nUPDATE_TRANSCRIPTS=1 rewrites them", changes.join("\n"));
}
