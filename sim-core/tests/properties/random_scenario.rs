//! Derives a whole scenario file from a seed: a spell of chaos, and then calm.
//!
//! Some scenarios are harsh: their settings are legal but absurd, so they need never settle.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// No action begins after this many milliseconds.
const CHAOS: u32 = 30_000;
const LONGEST_FAULT: u32 = 25_000;
/// Long enough for every timeout that the chaos can leave running.
const DURATION: &str = "3m";

/// The title of a harsh scenario.
pub const HARSH: &str = "harsh";

const NAMES: [&str; 5] = ["A", "B", "C", "D", "E"];
const ASSIGNOR_LISTS: [&str; 7] = [
    "['range']",
    "['roundrobin', 'range']",
    "['sticky']",
    "['cooperative-sticky']",
    "['cooperative-sticky']",
    "['range', 'cooperative-sticky']",
    "['cooperative-sticky', 'range']",
];

/// With `kip848`, some or all members use the consumer protocol, and rolls change who does.
pub fn text(seed: u64, kip848: bool) -> String {
    let random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut writer = Writer { random, harsh: seed % 4 == 3, kip848, lines: Vec::new() };
    if writer.harsh {
        writer.line(format!("title = '{HARSH}'"));
    }
    writer.line(format!("version = 1\nseed = {seed}\nduration = '{DURATION}'"));
    writer.set_or("latency", &["'1ms'", "'1ms'", "'5ms'", "'40ms'"], &["'300ms'", "'4s'"]);
    let groups = if writer.one_in(5) { &["g", "h"][..] } else { &["g"] };
    let sizes: Vec<_> = groups.iter().map(|group| writer.group(group)).collect();
    writer.cluster(sizes.iter().copied().max().unwrap());
    if writer.harsh && writer.one_in(4) {
        // Cuts A off in the middle of a batch, for longer than commitSync() waits.
        writer.line("[[actions]]\nat = '0ms'\nproduce = 't'\ncount = 60");
        writer.line("[[actions]]\nat = '1ms'\nisolate = 'g/A'\nfor = '70s'");
    }
    let mut times: Vec<_> = (0..writer.up_to(10)).map(|_| writer.millis(CHAOS)).collect();
    times.sort_unstable();
    for (count, at) in times.into_iter().enumerate() {
        let group = writer.up_to(groups.len() as u32 - 1) as usize;
        writer.action(at, count, groups[group], sizes[group]);
    }
    writer.lines.join("\n")
}

struct Writer {
    random: Xoshiro256PlusPlus,
    harsh: bool,
    kip848: bool,
    lines: Vec<String>,
}

impl Writer {
    fn line(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    fn has_line(&self, key: &str) -> bool {
        self.lines.iter().any(|line| line.starts_with(key))
    }

    fn one_in(&mut self, chances: u32) -> bool {
        self.random.random_ratio(1, chances)
    }

    fn up_to(&mut self, most: u32) -> u32 {
        self.random.random_range(0..=most)
    }

    /// Often a whole second or a few milliseconds past one, so that events collide.
    fn millis(&mut self, most: u32) -> u32 {
        let any = self.up_to(most);
        let second = any / 5_000 * 5_000;
        [any, any / 1_000 * 1_000, second, second + self.up_to(8)][self.up_to(3) as usize]
    }

    /// Sets `key` to one of `values`.
    fn set(&mut self, key: &str, values: &[&str]) {
        let value = values.choose(&mut self.random).unwrap();
        self.line(format!("{key} = {value}"));
    }

    /// Sets `key` to one of `values`, or now and then in a harsh scenario to one of `absurd`.
    fn set_or(&mut self, key: &str, values: &[&str], absurd: &[&str]) {
        let harsh = self.harsh && self.one_in(4);
        self.set(key, if harsh { absurd } else { values });
    }

    fn maybe_set(&mut self, chances: u32, key: &str, values: &[&str]) {
        if self.one_in(chances) {
            self.set(key, values);
        }
    }

    fn cluster(&mut self, founders: u32) {
        self.line("[cluster.config]");
        self.maybe_set(3, "group.initial.rebalance.delay.ms", &["0", "500", "4000"]);
        self.set_or("group.max.size", &["100"], &[&founders.to_string()]);
        if self.kip848 {
            self.consumer_groups(founders);
        }
        for topic in ["t", "u"] {
            self.line(format!("[topics.{topic}]"));
            self.set("partitions", &["1", "2", "3", "6"]);
            self.set("rate", &["0", "0.5", "7", "30"]);
        }
        self.line("[topics.dead]\npartitions = 1");
    }

    fn consumer_groups(&mut self, founders: u32) {
        self.line("[cluster.config.group.consumer]\nmin.session.timeout.ms = 1\nmin.heartbeat.interval.ms = 1");
        self.set("session.timeout.ms", &["6000", "10000", "20000"]);
        self.set_or("heartbeat.interval.ms", &["500", "2000", "5000"], &["5999"]);
        self.set("assignment.interval.ms", &["0", "1000", "7000"]);
        self.set_or("max.size", &["100"], &[&founders.to_string()]);
        self.maybe_set(3, "assignors", &["'range,uniform'", "'range'"]);
        // A warm group of both kinds cannot have formed with migration disabled.
        let warm = self.has_line("cold = false");
        self.maybe_set(
            3,
            "migration.policy",
            &["'upgrade'", "'downgrade'", "'disabled'"][..3 - usize::from(warm)],
        );
    }

    /// Gives the number of founders.
    fn group(&mut self, name: &str) -> u32 {
        let size = 1 + self.up_to(3);
        self.line(format!("[groups.{name}]\nmembers = {:?}", &NAMES[..size as usize]));
        let cold = self.one_in(5);
        self.line(format!("cold = {cold}"));
        self.maybe_set(3, "static", &["true"]);
        self.maybe_set(2, "subscribe", &["['t']"]);
        self.set_or("process", &["'0ms'", "'1ms'", "'3ms'", "'8ms'"], &["'99ms'", "'3s'"]);
        self.set_or("on_revoke", &["'0ms'", "'0ms'", "'20ms'", "'100ms'"], &["'4s'"]);
        self.set_or("on_assign", &["'0ms'", "'0ms'", "'20ms'", "'100ms'"], &["'4s'"]);
        self.set("commit", &["'sync'", "'sync'", "'async'", "'before'"]);
        self.line("dead_letter_topic = 'dead'");
        self.set("on_error", &["'resubscribe'", "'reopen'", "'resend'", "'park'", "'drop'"]);
        self.set_or("give_up", &["'dead-letter'", "'park'"], &["'exit'"]);
        self.set("max_retries", &["0", "1", "2"]);
        self.set("retry_delay", &["'0ms'", "'1s'", "'3s'"]);
        if self.kip848 && self.one_in(2) {
            self.line("config.group.protocol = 'consumer'");
        } else {
            self.set("config.partition.assignment.strategy", &ASSIGNOR_LISTS);
            self.set("config.session.timeout.ms", &["6000", "10000", "20000"]);
            self.set_or("config.heartbeat.interval.ms", &["500", "2000", "3000"], &["5999"]);
        }
        self.set_or("config.max.poll.interval.ms", &["5000", "8000", "15000"], &["1", "100"]);
        self.set("config.metadata.max.age.ms", &["1000", "20000"]);
        self.set("config.auto.offset.reset", &["'earliest'", "'earliest'", "'latest'"]);
        self.set_or("config.max.poll.records", &["20", "100", "500"], &["1", "2"]);
        self.maybe_set(2, "config.enable.auto.commit", &["false"]);
        self.maybe_set(2, "config.auto.commit.interval.ms", &["100", "1000"]);
        for (place, member) in (0..).zip(NAMES) {
            self.member(&format!("groups.{name}.member.{member}"), !cold && place < size);
        }
        size
    }

    /// A member that has `settled` before 0:00 cannot be one that the group would refuse.
    fn member(&mut self, table: &str, settled: bool) {
        if !self.one_in(if self.kip848 { 2 } else { 4 }) {
            return;
        }
        self.line(format!("[{table}]"));
        if self.kip848 && self.one_in(2) {
            self.line("config.group.protocol = 'consumer'");
            // The broker may offer only range.
            return self.maybe_set(
                2,
                "config.group.remote.assignor",
                &["'range'", "'uniform'"][..2 - usize::from(settled)],
            );
        }
        let choice = self.up_to(7);
        if self.kip848 && (matches!(choice, 1 | 6) || self.one_in(3)) {
            self.line("config.group.protocol = 'classic'");
        }
        match choice {
            0 => self.set("static", &["true", "false"]),
            1 if !settled => self.set("config.partition.assignment.strategy", &ASSIGNOR_LISTS),
            2 => self.set("config.max.poll.interval.ms", &["5000", "20000"]),
            3 => self.set("assign", &["['t-0']"]),
            4 if !settled => self.set("config.group.instance.id", &["'A'", "'shared'"]),
            5 => self.set("config.auto.offset.reset", &["'none'"]),
            6 if !settled => self.set("config.session.timeout.ms", &["7000", "2000000"]),
            _ => self.set("subscribe", &["['t']", "['u']", "['t', 'u']"]),
        }
    }

    fn action(&mut self, at: u32, count: usize, group: &str, size: u32) {
        if self.one_in(4) {
            // Faults are at their worst in the middle of a batch.
            self.line(format!("[[actions]]\nat = '{at}ms'\nproduce = 't'\ncount = 60"));
        }
        self.line(format!("[[actions]]\nat = '{at}ms'"));
        let member = NAMES[self.up_to(size - 1) as usize];
        let lasts = 1 + self.millis(LONGEST_FAULT);
        match self.up_to(11) {
            verb @ 0..=2 => {
                let verb = ["freeze", "isolate", "isolate"][verb as usize];
                self.line(format!("{verb} = '{group}/{member}'\nfor = '{lasts}ms'"));
            }
            verb @ 3..=5 => {
                let verb = ["stop", "crash", "stall"][verb as usize - 3];
                self.line(format!("{verb} = '{group}/{member}'"));
                if verb == "stall" || !self.one_in(4) {
                    self.line(format!("for = '{lasts}ms'"));
                }
            }
            6 | 7 => {
                let newcomer = NAMES[(size + self.up_to(4 - size)) as usize];
                self.line(format!("start = '{group}/{newcomer}'"));
                self.maybe_set(3, "for", &["'1ms'", "'3ms'", "'1s'", "'10s'"]);
            }
            8 if !self.has_line("new_names") => {
                // A roll that renames may not overlap another.
                let first = !self.has_line("roll");
                self.line(format!("roll = '{group}'"));
                self.set("down", &["'0s'", "'1s'", "'7s'"]);
                self.set("gap", &["'0s'", "'2s'"]);
                self.maybe_set(3, "batch", &["2"]);
                self.maybe_set(3, "surge", &["true"]);
                if first {
                    self.maybe_set(4, "new_names", &["true"]);
                }
                if self.kip848 {
                    self.maybe_set(2, "config.group.protocol", &["'classic'", "'consumer'"]);
                } else {
                    self.maybe_set(4, "config.partition.assignment.strategy", &ASSIGNOR_LISTS);
                }
            }
            9 => self.line(format!("grow = 't'\npartitions = {}", 7 + count)),
            10 => self.line("produce = 't'\ncount = 900"),
            _ => {
                self.line("produce = 't'\ncount = 2");
                self.set("fails", &["1", "2", "'always'"]);
            }
        }
    }
}
