//! The tables of `kafka-consumer-groups.sh --describe`. Columns come and go between versions, so
//! each is found by its heading. Hosts and ids are only counted.

use std::collections::BTreeMap;

use crate::found::{Format, Found, Origin};
use crate::note::Note;
use crate::setting::name;
use crate::shape::{Table, View};

const FIRST_HEADINGS: [&str; 4] = ["GROUP", "TOPIC", "CONSUMER-ID", "COORDINATOR"];
const STATES: [&str; 8] = [
    "Stable",
    "Empty",
    "Dead",
    "PreparingRebalance",
    "CompletingRebalance",
    "AwaitingSync",
    "Assigning",
    "Reconciling",
];
const STRATEGIES: [&str; 5] = ["range", "roundrobin", "sticky", "cooperative-sticky", "uniform"];

#[derive(Default)]
pub struct Reader {
    header: Option<Header>,
    /// From the command or a warning, for the old tables that have no `GROUP`.
    named: Option<String>,
    tables: BTreeMap<Option<String>, Table>,
}

struct Header {
    view: View,
    /// The words of a log's prefix, which each row has too.
    prefix: usize,
    columns: Vec<String>,
}

/// Old versions part their cells with commas, and Markdown with bars.
fn cells(line: &str) -> Vec<&str> {
    let words = line.split_whitespace().map(|word| word.trim_end_matches(','));
    words.filter(|word| !["", "|"].contains(word)).collect()
}

/// Kafka allows any character in a group's id, and a scenario does not.
fn respelled(group: &str) -> Option<String> {
    name(&group.replace(|c: char| !c.is_alphanumeric() && !".-".contains(c), "_"))
}

fn is_unknown(cell: &str) -> bool {
    ["-", "unknown", "none"].contains(&cell)
}

fn is_figure(cell: &str) -> bool {
    is_unknown(cell) || cell.parse::<i64>().is_ok()
}

impl Header {
    fn of(line: &str) -> Option<Self> {
        if !line.contains("PARTITION") && !line.contains("#MEMBERS") {
            return None;
        }
        let line = line.replace("CURRENT OFFSET", "CURRENT-OFFSET");
        let line = line.replace("LOG END OFFSET", "LOG-END-OFFSET");
        let cells = cells(&line);
        let prefix = cells.iter().position(|cell| FIRST_HEADINGS.contains(cell))?;
        let has = |heading| cells.contains(&heading);
        let view = match () {
            () if has("TOPIC") && has("PARTITION") && has("CURRENT-OFFSET") => View::Offsets,
            () if has("CONSUMER-ID") && has("#PARTITIONS") => View::Members,
            () if has("STATE") && has("#MEMBERS") => View::State,
            () => return None,
        };
        let columns = cells[prefix..].iter().take(20).map(|&cell| cell.to_owned()).collect();
        Some(Self { view, prefix, columns })
    }

    fn place(&self, heading: &str) -> Option<usize> {
        self.columns.iter().position(|column| column == heading)
    }

    fn cell<'a>(&self, row: &[&'a str], heading: &str) -> Option<&'a str> {
        row.get(self.place(heading)?).copied()
    }

    fn offsets(&self, row: &[&str], table: &mut Table) -> Option<()> {
        let figure = |heading| self.cell(row, heading).filter(|cell| is_figure(cell));
        let (topic, partition) = (self.cell(row, "TOPIC")?, figure("PARTITION")?);
        figure("CURRENT-OFFSET")?;
        let lag = if self.place("LAG").is_some() { figure("LAG")? } else { "-" };
        if !is_unknown(partition) {
            // A negative lag comes of reading the commit after the log's end.
            let lag = lag.parse::<i64>().ok().map(|lag| lag.max(0).unsigned_abs());
            table.partitions.insert((name(topic)?, partition.parse().ok()?), lag);
        }
        let owner = self.place("CONSUMER-ID").or(self.place("OWNER"));
        let rest = row.get(owner.unwrap_or(row.len())..).unwrap_or_default();
        // A client id, and so a consumer id, may have spaces in it.
        let length = rest.iter().position(|cell| cell.starts_with('/')).unwrap_or(1);
        if rest.first().is_some_and(|id| !is_unknown(id)) {
            table.ids.insert(rest[..length].concat());
        }
        Some(())
    }

    fn member(&self, row: &[&str], table: &mut Table) -> Option<()> {
        let id = self.place("CONSUMER-ID")?;
        // The cells on either side of the host may be empty.
        let host = row.iter().position(|cell| cell.starts_with('/')).filter(|&host| host > id);
        let host = host.or(self
            .place("HOST")
            .filter(|&host| row.get(host).is_some_and(|cell| cell.contains(['.', '/', ':']))))?;
        let is_count = |at: &usize| row.get(*at).is_some_and(|cell| cell.parse::<u32>().is_ok());
        let count = [host + 2, host + 1, host + 3].into_iter().find(is_count)?;
        table.ids.insert(row.get(id..host)?.concat());
        table.owned += row[count].parse::<u64>().ok()?;
        let has_instance = self.place("GROUP-INSTANCE-ID").is_some() && host > id + 1;
        table.is_static |= has_instance && !is_unknown(row[host - 1]);
        if self.columns.iter().any(|column| column.ends_with("ASSIGNMENT")) {
            // `orders(0,1), refunds(0)`, or since Kafka 4 `orders:0,1;refunds:0`.
            let parts = row[count + 1..].iter().flat_map(|cell| cell.split([';', ')']));
            for (topic, numbers) in parts.filter_map(|part| part.split_once(['(', ':'])) {
                let last = numbers.split(',').filter_map(|number| number.parse().ok()).max();
                let partition = name(topic.trim_start_matches(',')).zip(last);
                table.partitions.extend(partition.map(|partition| (partition, None)));
            }
        }
        Some(())
    }

    fn state(row: &[&str], table: &mut Table) -> Option<()> {
        let state = row.iter().rposition(|cell| STATES.contains(cell))?;
        table.count = Some(row.last()?.parse().ok()?);
        let strategy = row.get(state.checked_sub(1)?)?;
        table.assignor = STRATEGIES.into_iter().find(|known| known == strategy);
        Some(())
    }
}

impl Reader {
    /// A new command has been typed.
    pub fn start(&mut self, command: &str, found: &mut Found) {
        self.close(found);
        self.named = None;
        self.note_group(command);
    }

    fn note_group(&mut self, line: &str) {
        let marks = ["--group ", "--group=", "onsumer group '", "onsumer group `"];
        if let Some((_, rest)) = marks.iter().find_map(|mark| line.split_once(mark)) {
            self.named =
                rest.split([' ', '\'', '"', '`']).find(|word| !word.is_empty()).and_then(name);
        }
    }

    pub fn close(&mut self, found: &mut Found) {
        self.header = None;
        for (group, table) in std::mem::take(&mut self.tables) {
            found.formats[table.origin.input].insert(Format::Groups);
            let origin = table.origin;
            if found.tables.add(group, table) {
                found.remark(Note::LaterTable, origin);
            }
        }
    }

    /// Whether the line is part of a table. Warnings and blank lines between rows do not end one.
    pub fn take(&mut self, line: &str, origin: Origin, found: &mut Found) -> bool {
        if let Some(header) = Header::of(line) {
            self.close(found);
            self.header = Some(header);
            return true;
        }
        if line.contains("onsumer group ") || line.contains("--group") {
            self.note_group(line);
        }
        let Some(header) = &self.header else { return false };
        let cells = cells(line);
        let row = cells.get(header.prefix..).unwrap_or_default();
        let mut table = Table::new(header.view, origin);
        let read = match header.view {
            View::Offsets => header.offsets(row, &mut table),
            View::Members => header.member(row, &mut table),
            View::State => Header::state(row, &mut table),
        };
        let cell = header.cell(row, "GROUP");
        let group = cell.map_or_else(|| self.named.clone(), respelled);
        if read.is_some() {
            if cell.is_some_and(|cell| name(cell).is_none()) && !self.tables.contains_key(&group) {
                found.remark(Note::Respelled, origin);
            }
            let whole = self.tables.entry(group).or_insert_with(|| Table::new(header.view, origin));
            whole.absorb(table);
            return true;
        }
        let figures = row.iter().filter(|cell| cell.parse::<u64>().is_ok()).count();
        let of_this_group = header.place("GROUP").is_some() && self.tables.contains_key(&group);
        let is_row = of_this_group && group.is_some() && !line.contains('=') && row.len() > 1
            || header.view == View::Offsets && figures >= 4;
        if is_row {
            found.remark(Note::BadRow, origin);
        }
        is_row
    }
}
