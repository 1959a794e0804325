//! Gathers entries into consumers, applying every precedence that a framework defines. What no rule
//! decides is left as rival statements, for the user.

mod draft;
mod workloads;

use std::collections::BTreeSet;

use self::draft::{Drafts, Source};
use self::workloads::Deployed;
use crate::choices::{Choices, Question};
use crate::found::{Client, Entry, Found, Origin, Sheet, Syntax};
use crate::key::{self, squash};
use crate::note::{Note, Remark};
use crate::placeholder::{Resolver, Unknown, Variables};
use crate::profiles;
use crate::setting::{GROUP, Value};

const ACTIVE_PROFILES: &str = "spring.profiles.active";
const MOST_PROFILES: usize = 32;
/// Stand for files, in the sources that are none.
const WORKLOAD: usize = usize::MAX;
const CONFIG_MAPS: usize = usize::MAX - 1;

#[derive(Clone, Default)]
pub struct Consumer {
    pub client: Client,
    pub statements: Vec<Statement>,
    /// The group of its workload, if it names none itself.
    pub inherited: Option<(String, Origin)>,
    pub remarks: Vec<Remark>,
}

#[derive(Clone)]
pub struct Statement {
    pub setting: &'static str,
    /// `None` if it is set, but to something that cannot be read.
    pub value: Option<Value>,
    pub origin: Origin,
}

impl Consumer {
    /// The groups that it names.
    pub fn groups(&self) -> impl Iterator<Item = (String, Origin)> {
        let ids = self.statements.iter().filter(|statement| statement.setting == GROUP);
        let own = ids.filter_map(|each| Some((each.value.as_ref()?.to_string(), each.origin)));
        own.chain(self.inherited.clone())
    }
}

#[derive(Default)]
pub struct Gathered {
    pub consumers: Vec<Consumer>,
    pub profile: Option<Question>,
    pub remarks: Vec<Remark>,
    /// Real settings that are not kept.
    pub ignored: BTreeSet<&'static str>,
    /// How many keys are not Kafka's at all.
    pub others: usize,
}

pub fn gather(found: &Found, choices: &Choices) -> Gathered {
    let mut gathered = Gathered::default();
    let running = workloads::running_consumers(found).unwrap_or_else(|note| {
        gathered.remarks.push(note.into());
        Vec::new()
    });
    let unclaimed: Vec<&Entry> = workloads::unclaimed(found).collect();
    let mut in_force = BTreeSet::new();
    for workload in &running {
        let run = Run { found, workload, unclaimed: &unclaimed };
        let active = run.active_profiles(choices, &mut gathered.remarks);
        let sources = run.sources(&active);
        let variables = run.variables(&sources);
        let mut drafts = Drafts::default();
        sources.iter().for_each(|source| drafts.add(source));
        drafts.finish(&variables, workload.replicas.as_ref(), running.len() == 1, &mut gathered);
        gathered.remarks.extend(workload.remarks.iter().cloned());
        in_force.insert(active.join(","));
    }
    let mut question =
        Question::new(Question::PROFILE, found.sheets.iter().flat_map(offered), None);
    // An active profile that no document knows may be misspelt.
    let settles = |active: &String| active.split(',').any(|name| question.offers(name));
    question.answer = in_force.pop_first().filter(|active| in_force.is_empty() && settles(active));
    gathered.profile = Some(question).filter(|question| !question.options.is_empty());

    let sheets = found.sheets.iter().filter(|sheet| sheet.syntax != Syntax::Constants);
    let environments = running.iter().flat_map(|workload| &workload.environment);
    let entries = sheets.flat_map(|sheet| &sheet.entries).chain(environments).chain(unclaimed);
    for entry in entries.filter(|entry| key::setting(&entry.key).is_none()) {
        match key::ignored(&entry.key) {
            Some(name) => _ = gathered.ignored.insert(name),
            None => gathered.others += 1,
        }
    }
    gathered
}

/// The profiles that a sheet depends on.
fn offered(sheet: &Sheet) -> impl Iterator<Item = (String, Origin)> {
    let names = profiles::condition(sheet).into_iter().flat_map(profiles::names);
    names.map(|name| (name, sheet.entries[0].origin))
}

/// The files, as one workload would see them.
struct Run<'a> {
    found: &'a Found,
    workload: &'a Deployed,
    unclaimed: &'a [&'a Entry],
}

impl<'a> Run<'a> {
    fn sources(&self, active: &[String]) -> Vec<Source<'a>> {
        let sheets = self.found.sheets.iter().filter_map(|sheet| {
            let rank = profiles::rank(profiles::condition(sheet), active)?;
            let is_overlay = sheet.syntax != Syntax::Keys || sheet.file.profile.is_some();
            Some(Source {
                syntax: sheet.syntax,
                file: sheet.file.id,
                rank: if sheet.syntax == Syntax::Environment { CONFIG_MAPS } else { rank },
                is_overlay,
                entries: sheet.entries.iter().collect(),
            })
        });
        let environment = |file, entries| Source {
            syntax: Syntax::Environment,
            file,
            rank: file,
            is_overlay: true,
            entries,
        };
        let own = environment(WORKLOAD, self.workload.environment.iter().collect());
        sheets.chain([environment(CONFIG_MAPS, self.unclaimed.to_vec()), own]).collect()
    }

    fn variables(&self, sources: &[Source<'a>]) -> Variables<'a> {
        let mut variables =
            Variables { layers: Default::default(), config_maps: &self.found.config_maps };
        for source in sources {
            let layer = match source.syntax {
                _ if source.file == WORKLOAD => 0,
                Syntax::Constants => 1,
                Syntax::Environment => 2,
                Syntax::Keys | Syntax::Code(_) => 3,
                Syntax::Log => continue,
            };
            for entry in &source.entries {
                variables.layers[layer].offer(
                    squash(&entry.key),
                    (source.rank, 0),
                    source.file,
                    entry,
                );
            }
        }
        variables
    }

    fn active_profiles(&self, choices: &Choices, remarks: &mut Vec<Remark>) -> Vec<String> {
        if self.found.sheets.iter().all(|sheet| profiles::condition(sheet).is_none()) {
            return Vec::new();
        }
        let variables = self.variables(&self.sources(&[]));
        let look_up = |name: &str| Resolver::new(&variables).variable(name);
        let named = match choices.answers.get(Question::PROFILE) {
            Some(chosen) => chosen.clone(),
            None => look_up(ACTIVE_PROFILES).unwrap_or(Ok(String::new())).unwrap_or_else(|why| {
                remarks.push(Note::unknown(ACTIVE_PROFILES, why).into());
                String::new()
            }),
        };
        let list =
            |name: &str| look_up(name).and_then(Result::<_, Unknown>::ok).unwrap_or_default();
        let mut active = Vec::new();
        for name in profiles::names(&[list("spring.profiles.include"), named].join(",")) {
            let members = list(&format!("spring.profiles.group.{name}"));
            active.extend([name].into_iter().chain(profiles::names(&members)));
        }
        active.truncate(MOST_PROFILES);
        active
    }
}
