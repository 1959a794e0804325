//! The list of recordings, `recordings/index.tsv`, which a static page can load.

use crate::BadLine;

/// Where the site keeps the index.
pub const ADDRESS: &str = "recordings/index.tsv";
/// Where the site keeps the scenarios that run on a cluster.
pub const CLUSTERS: &str = "scenarios/cluster";
pub const HEADER: &str = "name\tscenario\tvariant\ttakes\tlessons\ttitle";

/// One variant of one scenario file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The file's stem and the variant, as in `join.eager`.
    pub name: String,
    /// The scenario file's address in the site.
    pub scenario: String,
    pub variant: String,
    pub takes: usize,
    /// The ids of the lessons whose key claim it backs.
    pub lessons: Vec<String>,
    /// Empty if the scenario has none.
    pub title: String,
}

pub fn parse(text: &str) -> Result<Vec<Entry>, BadLine> {
    let lines = text.lines().enumerate().filter(|&line| line != (0, HEADER));
    lines.map(|(index, line)| Entry::parse(line).ok_or_else(|| BadLine::new(index, line))).collect()
}

impl Entry {
    /// The recording's address in the site.
    pub fn recording(&self) -> String {
        format!("recordings/{}.txt", self.name)
    }

    pub fn is_cluster(&self) -> bool {
        self.scenario.starts_with(CLUSTERS)
    }

    pub fn line(&self) -> String {
        let Self { name, scenario, variant, takes, lessons, title } = self;
        format!("{name}\t{scenario}\t{variant}\t{takes}\t{}\t{title}", lessons.join(" "))
    }

    fn parse(line: &str) -> Option<Self> {
        let mut fields = line.split('\t');
        Some(Self {
            name: fields.next()?.into(),
            scenario: fields.next()?.into(),
            variant: fields.next()?.into(),
            takes: fields.next()?.parse().ok()?,
            lessons: fields.next()?.split_terminator(' ').map(String::from).collect(),
            title: fields.next()?.into(),
        })
    }
}
