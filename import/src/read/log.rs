//! The `ConsumerConfig values:` that the Java client logs when it starts, behind any prefix, and
//! also when a log shipper has folded it into one line.

use super::Line;
use crate::found::{Entry, File, Found, Raw, Syntax};

const HEADING: &str = "Config values:";

#[derive(Default)]
pub struct Reader {
    open: Option<Dump>,
}

struct Dump {
    /// Producers and admin clients log theirs too, and those are passed over.
    is_consumers: bool,
    entries: Vec<Entry>,
    /// Some other line has come since its last entry.
    interrupted: bool,
}

impl Reader {
    /// Whether the line is part of a dump.
    pub fn take(&mut self, line: Line, found: &mut Found, file: &File) -> bool {
        if let Some((before, after)) = line.text.split_once(HEADING) {
            self.close(found, file);
            let is_consumers = before.ends_with("Consumer") && !before.ends_with("ShareConsumer");
            let entries = entries(after, line.number, file);
            self.open = Some(Dump { is_consumers, entries, interrupted: false });
            return true;
        }
        let Some(dump) = &mut self.open else { return false };
        let entries = entries(line.text, line.number, file);
        // The client sorts its keys, which tells the rest of a dump from a file pasted after it.
        let follows = entries.first().is_some_and(|first| {
            let in_order = dump.entries.last().is_none_or(|last| last.key < first.key);
            !dump.interrupted || in_order
        });
        dump.interrupted = !follows;
        if follows {
            dump.entries.extend(entries);
        } else if !entries.is_empty() {
            self.close(found, file);
        }
        follows
    }

    pub fn close(&mut self, found: &mut Found, file: &File) {
        if let Some(dump) = self.open.take().filter(|dump| dump.is_consumers) {
            found.add(Syntax::Log, file, dump.entries);
        }
    }
}

fn entries(text: &str, number: usize, file: &File) -> Vec<Entry> {
    // How JSON and syslog write line ends and tabs.
    let text = text.replace("\\n", "\n").replace("\\r", "\n").replace("#012", "\n");
    let text = text.replace("\\t", " ").replace("#011", " ");
    let is_key =
        |word: &str| word.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '.');
    let mut entries = Vec::new();
    for part in text.lines() {
        let words: Vec<&str> = part.split_whitespace().collect();
        let keys = (1..words.len()).filter(|&at| words[at] == "=" && is_key(words[at - 1]));
        let starts: Vec<usize> = keys.map(|at| at - 1).chain([words.len()]).collect();
        for pair in starts.windows(2) {
            let value = words[pair[0] + 2..pair[1]].join(" ");
            let value = value.split('"').next().unwrap_or_default().to_owned();
            entries.push(file.entry(words[pair[0]], Raw::Text(value), number));
        }
    }
    entries
}
