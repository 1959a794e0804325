//! Takes a text apart. One paste may hold a whole terminal session, so the tools' output and logs
//! are picked out line by line, and what is left between prompts is read as a file.

mod code;
mod file;
mod groups;
mod log;
mod manifests;
mod properties;
mod topics;
mod tree;
mod yaml;

use std::mem::take;

use crate::MAX_BYTES;
use crate::found::{Format, Found, Input, Origin};
use crate::note::Note;

#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    /// Without spaces at its end.
    text: &'a str,
}

impl Found {
    pub fn read(inputs: &[Input]) -> Self {
        let mut found = Self::default();
        for (place, input) in inputs.iter().enumerate() {
            found.formats.push(Default::default());
            let start = Origin { input: place, line: 0 };
            if input.text.len() > MAX_BYTES {
                found.remark(Note::TooLarge, start);
            } else if input.text.contains('\0') {
                found.remark(Note::NotText, start);
            } else {
                session(&mut found, place, &input.name, &clean(&input.text));
            }
        }
        found
    }
}

/// Undoes what terminals, chat programs and editors do to text.
fn clean(text: &str) -> String {
    let mut cleaned = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\u{feff}' | '\u{200b}' => {}
            '\r' if matches!(chars.peek(), Some('\n' | '\r')) => {}
            '\r' => cleaned.push('\n'),
            '\u{a0}' | '\u{202f}' | '\u{3000}' => cleaned.push(' '),
            '‘' | '’' => cleaned.push('\''),
            '“' | '”' => cleaned.push('"'),
            // A colour code.
            '\u{1b}' => _ = chars.find(char::is_ascii_alphabetic),
            _ => cleaned.push(c),
        }
    }
    cleaned
}

fn lines(text: &str, first: usize) -> impl Iterator<Item = Line<'_>> {
    (first..).zip(text.lines()).map(|(number, text)| Line { number, text: text.trim_end() })
}

fn session(found: &mut Found, input: usize, name: &str, text: &str) {
    let mut file = found.open(input, name);
    let (mut table, mut dump) = (groups::Reader::default(), log::Reader::default());
    let mut rest = Vec::new();
    for line in lines(text, 1) {
        let origin = file.line(line.number);
        if let Some(command) = command(line.text) {
            dump.close(found, &file);
            table.start(command, found);
            file::read(found, &file, &take(&mut rest), true);
            file = found.open(input, command.rsplit(' ').next().unwrap_or_default());
        } else if dump.take(line, found, &file) {
            continue;
        } else if topics::take(line.text, origin, &mut found.tables) {
            found.formats[input].insert(Format::Topics);
        } else if !table.take(line.text, origin, found) {
            rest.push(line);
        }
    }
    dump.close(found, &file);
    table.close(found);
    file::read(found, &file, &rest, true);
}

/// What follows a shell's prompt. A Markdown fence parts two files in the same way.
fn command(line: &str) -> Option<&str> {
    let line = line.trim_start();
    if line.starts_with("```") {
        return Some("");
    }
    let end = ["$ ", "% ", "# ", "> ", "❯ "].iter().filter_map(|mark| line.find(mark)).min()?;
    let (prompt, rest) = line.split_at(end);
    let is_prompt = match prompt {
        "" => !rest.starts_with(['#', '>']),
        _ if prompt.contains(['=', '"', '\'']) || prompt.contains(": ") => false,
        _ => {
            let user =
                prompt.split(' ').take(2).any(|word| word.find('@').is_some_and(|at| at > 0));
            user || ["PS ", "bash-", "sh-", "~"].iter().any(|start| prompt.starts_with(start))
        }
    };
    rest.split_once(' ').map(|(_, command)| command).filter(|_| is_prompt)
}
