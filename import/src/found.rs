//! What the readers find, before any rule of precedence is applied. It may hold secrets, so nothing
//! here can be printed.

use std::collections::{BTreeMap, BTreeSet};

use crate::note::{Note, Remark};
use crate::shape::Tables;

/// One file, or one paste.
#[derive(Clone)]
pub struct Input {
    /// A file's name, which may tell a Spring profile. Empty for a paste.
    pub name: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    /// A place in the list of inputs.
    pub input: usize,
    /// Counted from 1.
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    Settings,
    Spring,
    Log,
    Code,
    Environment,
    Compose,
    Kubernetes,
    Groups,
    Topics,
}

impl Format {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Settings => "import.format.settings",
            Self::Spring => "import.format.spring",
            Self::Log => "import.format.log",
            Self::Code => "import.format.code",
            Self::Environment => "import.format.environment",
            Self::Compose => "import.format.compose",
            Self::Kubernetes => "import.format.kubernetes",
            Self::Groups => "import.format.groups",
            Self::Topics => "import.format.topics",
        }
    }
}

/// Clients differ in their defaults. A later one is the more telling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Client {
    #[default]
    Java,
    Other,
    Librdkafka,
    Spring,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Raw {
    /// May hold placeholders.
    Text(String),
    /// A name in source code. It is never shown, since any stray word looks like one.
    Constant(String),
    /// Only the running program knows: an expression, a template or a Kubernetes Secret.
    Opaque,
    /// The name of a pod that gets a new one at each restart.
    FreshPodName,
    /// A key of a Kubernetes ConfigMap.
    Mapped { map: String, key: String },
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub key: String,
    pub raw: Raw,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Syntax {
    /// Properties or YAML.
    Keys,
    Environment,
    Log,
    Code(Client),
    /// A program's own constants, which only serve to resolve its settings.
    Constants,
}

/// Entries that belong together, such as one YAML document.
pub(crate) struct Sheet {
    pub syntax: Syntax,
    pub file: File,
    pub entries: Vec<Entry>,
}

/// An input may hold several files, as a terminal or a ConfigMap does.
#[derive(Clone)]
pub(crate) struct File {
    pub input: usize,
    pub id: usize,
    /// `prod`, for `application-prod.yml`.
    pub profile: Option<String>,
}

/// A Compose service, or a Kubernetes object that runs pods.
#[derive(Default)]
pub(crate) struct Workload {
    pub environment: Vec<Entry>,
    /// The ConfigMaps of `envFrom`, each with its prefix.
    pub maps: Vec<(String, String, Origin)>,
    pub replicas: Option<Entry>,
}

#[derive(Default)]
pub struct Found {
    pub(crate) sheets: Vec<Sheet>,
    pub(crate) workloads: Vec<Workload>,
    pub(crate) config_maps: BTreeMap<String, BTreeMap<String, Entry>>,
    pub(crate) tables: Tables,
    pub(crate) remarks: Vec<Remark>,
    /// For each input.
    pub(crate) formats: Vec<BTreeSet<Format>>,
    files: usize,
}

impl Found {
    pub(crate) fn open(&mut self, input: usize, name: &str) -> File {
        self.files += 1;
        File { input, id: self.files, profile: crate::profiles::of_file(name) }
    }

    pub(crate) fn add(&mut self, syntax: Syntax, file: &File, entries: Vec<Entry>) {
        if entries.is_empty() {
            return;
        }
        let mut keys = entries.iter().filter_map(|entry| crate::key::setting(&entry.key));
        let format = match (syntax, keys.next()) {
            // Any variable may fill a placeholder.
            (Syntax::Environment, _) => Some(Format::Environment),
            (_, None) => None,
            (Syntax::Keys, Some(first)) if first.spring.is_some() => Some(Format::Spring),
            (Syntax::Keys, _) => Some(Format::Settings),
            (Syntax::Log, _) => Some(Format::Log),
            (Syntax::Code(_) | Syntax::Constants, _) => Some(Format::Code),
        };
        self.formats[file.input].extend(format);
        self.sheets.push(Sheet { syntax, file: file.clone(), entries });
    }

    pub(crate) fn remark(&mut self, note: Note, origin: Origin) {
        self.remarks.push(note.at(origin));
    }
}

impl File {
    pub fn line(&self, line: usize) -> Origin {
        Origin { input: self.input, line }
    }

    pub fn entry(&self, key: &str, raw: Raw, line: usize) -> Entry {
        Entry { key: key.to_owned(), raw, origin: self.line(line) }
    }
}
