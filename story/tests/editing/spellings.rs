//! Writes one scenario in any of the ways that TOML allows.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

#[derive(Clone)]
pub enum Node {
    Value(&'static str),
    /// A Kafka setting's value, whose name may be quoted or bare.
    Setting(&'static str),
    Table(Entries),
    List(Vec<Entries>),
}
pub type Entries = Vec<(&'static str, Node)>;
use Node::{List, Setting, Table, Value};

fn scenario(random: &mut Xoshiro256PlusPlus) -> Entries {
    let config = |name, value| ("config", Table(vec![(name, Setting(value))]));
    let billing = |entries| ("groups", Table(vec![("billing", Table(entries))]));
    let actions = |at| {
        let stall = vec![("id", Value("'stall'")), ("at", Value(at)), ("stall", Value("'B'"))];
        let roll = vec![("at", Value("'40s'")), ("roll", Value("'billing'"))];
        ("actions", List(vec![stall, [roll, vec![config("max.poll.records", "7")]].concat()]))
    };
    let topic = |partitions| Table(vec![("partitions", Value(partitions)), ("rate", Value("5"))]);
    let mut root = vec![
        ("version", Value("1")),
        ("duration", Value("'2m'")),
        ("topics", Table(vec![("orders", topic("3")), ("'주문.retry'", topic("2"))])),
        billing(vec![("members", Value("['A', 'B']")), config("session.timeout.ms", "30000")]),
        actions("'10s'"),
    ];
    if random.random() {
        root.push(("cluster", Table(vec![config("group.max.size", "50")])));
    }
    if random.random() {
        let quick = vec![billing(vec![config("session.timeout.ms", "10000")])];
        let late = vec![actions("'20s'"), billing(vec![("process", Value("'9ms'"))])];
        root.push(("variants", Table(vec![("quick", Table(quick)), ("late", Table(late))])));
    }
    root
}

pub struct Writer {
    pub random: Xoshiro256PlusPlus,
    comments: usize,
}

impl Writer {
    pub fn new(seed: u64) -> Self {
        Self { random: Xoshiro256PlusPlus::seed_from_u64(seed), comments: 0 }
    }

    pub fn scenario(&mut self) -> String {
        let root = scenario(&mut self.random);
        self.section("", &root)
    }

    fn comment(&mut self) -> String {
        self.comments += 1;
        if self.random.random() { format!(" # note {}", self.comments) } else { String::new() }
    }

    /// A table's own lines, and then the sections of its tables that have a header.
    fn section(&mut self, path: &str, entries: &Entries) -> String {
        let (mut lines, mut sections) = (String::new(), String::new());
        for (key, node) in entries {
            match node {
                Table(inner) if self.random.random() => {
                    let body = self.section(&format!("{path}{key}."), inner);
                    if !body.starts_with("\n[") {
                        sections += &format!("\n[{path}{key}]{}\n", self.comment());
                    }
                    sections += &body;
                }
                List(list) if self.random.random() => {
                    for inner in list {
                        sections += &format!("\n[[{path}{key}]]{}\n", self.comment());
                        sections += &self.section(&format!("{path}{key}."), inner);
                    }
                }
                _ => {
                    for pair in self.pairs(key, node) {
                        lines += &format!("{}\n{pair}{}\n", self.comment(), self.comment());
                    }
                }
            }
        }
        lines + &sections
    }

    fn pairs(&mut self, key: &str, node: &Node) -> Vec<String> {
        let value = match node {
            Setting(value) if self.random.random() => return vec![format!("\"{key}\" = {value}")],
            Value(value) | Setting(value) => (*value).to_owned(),
            Table(inner) if self.random.random() => {
                let pairs = inner.iter().flat_map(|(key, node)| self.pairs(key, node));
                return pairs.map(|pair| format!("{key}.{pair}")).collect();
            }
            Table(inner) => self.inline(inner),
            List(list) if self.random.random() => {
                let entries: Vec<_> = list.iter().map(|inner| self.inline(inner)).collect();
                format!("[{}]", entries.join(", "))
            }
            List(list) => {
                let line = |inner| format!("  {},{}\n", self.inline(inner), self.comment());
                format!("[\n{}]", list.iter().map(line).collect::<String>())
            }
        };
        vec![format!("{key} = {value}")]
    }

    fn inline(&mut self, entries: &Entries) -> String {
        let pairs: Vec<_> = entries.iter().flat_map(|(key, node)| self.pairs(key, node)).collect();
        format!("{{ {} }}", pairs.join(", "))
    }
}
