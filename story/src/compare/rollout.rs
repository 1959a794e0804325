//! The settings that take a running group to a mode, in an order that gets nobody refused.

use partiscope_sim::assignor::Assignor;
use partiscope_sim::scenario::{GroupProtocol, Launch, MigrationPolicy};

use super::baseline::{CLASSIC_ONLY, CONSUMER_ONLY, INSTANCE_ID, PROTOCOL, STRATEGY};
use super::{Assumptions, Baseline, Mode};
use crate::text::{Language, Rich};

const DEFAULT_ASSIGNORS: [Assignor; 2] = [Assignor::Range, Assignor::CooperativeSticky];

#[derive(Clone, Debug, PartialEq)]
pub struct Rollout {
    /// Each must be finished before the next begins. Empty if the group is in the mode already.
    pub stages: Vec<Stage>,
    /// The keys of what else one must know.
    cautions: Vec<&'static str>,
}

/// One rolling deploy of the consumers, or one change to the brokers.
#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    /// The key of what it does.
    purpose: &'static str,
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Protocol(GroupProtocol),
    Assignors(Vec<Assignor>),
    Static(bool),
    /// The brokers must let a group with members change its protocol.
    AllowMigration,
}

impl Rollout {
    pub fn to(mode: Mode, baseline: &Baseline, assumptions: &Assumptions) -> Self {
        let any = |is: &dyn Fn(&Launch) -> bool| baseline.founders().iter().any(is);
        let mut stages = if any(&|launch| launch.protocol() != mode.protocol()) {
            change_protocol(mode, baseline)
        } else if any(&|launch| launch.config.is_cooperative() != mode.is_cooperative()) {
            change_assignors(mode, baseline)
        } else {
            Vec::new()
        };
        let mut cautions = Vec::new();
        cautions.extend((mode == Mode::Kip848 && !stages.is_empty()).then_some("kip848"));
        if any(&|launch| launch.instance_id.is_some() != mode.is_static()) {
            let change = Change::Static(mode.is_static());
            // Instance ids come first and go last, so that the other deploys are the cheap ones.
            let mut deploys = stages.iter_mut().filter(|stage| !stage.is_for_brokers());
            match if mode.is_static() { deploys.next() } else { deploys.next_back() } {
                Some(stage) => stage.changes.push(change),
                None => stages.push(Stage { purpose: "deploy", changes: vec![change] }),
            }
            cautions.push(if mode.is_static() { "instance-id" } else { "leaving-static" });
        }
        if mode.is_static() && assumptions.new_names {
            cautions.push("new-names");
        } else if mode.is_static()
            && any(&|it| {
                it.config.session_timeout <= assumptions.down + it.config.heartbeat_interval
            })
        {
            cautions.push("short-session");
        }
        Self { stages, cautions }
    }

    /// What is said before the stages, unless there is just one.
    pub fn preface(&self, language: &Language) -> Option<String> {
        match self.stages.len() {
            0 => Some(language.say("compare.already")),
            1 => None,
            _ => Some(language.say("compare.in-order")),
        }
    }

    pub fn cautions(&self, language: &Language) -> Vec<Rich> {
        let say = |key| Rich::parse(&language.say(&format!("compare.caution.{key}")));
        self.cautions.iter().map(say).collect()
    }
}

fn change_protocol(mode: Mode, baseline: &Baseline) -> Vec<Stage> {
    use MigrationPolicy::{Bidirectional, Downgrade, Upgrade};
    let upgrades = mode == Mode::Kip848;
    let policy = baseline.scenario.broker.consumer.migration_policy;
    let mut stages = Vec::new();
    if ![Bidirectional, if upgrades { Upgrade } else { Downgrade }].contains(&policy) {
        stages.push(Stage { purpose: "brokers", changes: vec![Change::AllowMigration] });
    }
    let protocol = Change::Protocol(mode.protocol());
    let classic = |launch: &Launch| launch.protocol() == GroupProtocol::Classic;
    if upgrades {
        stages.push(Stage { purpose: "upgrade", changes: vec![protocol] });
    } else if baseline.founders().iter().any(classic) {
        // Those that are classic already have lists of their own, which newcomers must overlap.
        let mut rest = change_assignors(mode, baseline);
        rest[0].changes.insert(0, protocol);
        stages.extend(rest);
    } else {
        stages.push(Stage { purpose: "downgrade", changes: vec![protocol, final_assignors(mode)] });
    }
    stages
}

/// A joiner must list an assignor that every present member lists.
fn change_assignors(mode: Mode, baseline: &Baseline) -> Vec<Stage> {
    let classic = baseline.founders().iter().filter(|it| it.protocol() == GroupProtocol::Classic);
    let lists: Vec<_> = classic.map(|launch| &launch.config.assignors).collect();
    let mut shared = lists[0].clone();
    shared.retain(|assignor| lists.iter().all(|list| list.contains(assignor)));
    let purpose = if mode.is_cooperative() { "cooperative-alone" } else { "add-eager" };
    let last = Stage { purpose, changes: vec![final_assignors(mode)] };
    if shared.contains(&Assignor::CooperativeSticky) {
        return vec![last];
    }
    shared.push(Assignor::CooperativeSticky);
    vec![Stage { purpose: "add-cooperative", changes: vec![Change::Assignors(shared)] }, last]
}

fn final_assignors(mode: Mode) -> Change {
    Change::Assignors(DEFAULT_ASSIGNORS[usize::from(mode.is_cooperative())..].to_vec())
}

impl Stage {
    pub fn is_for_brokers(&self) -> bool {
        self.changes == [Change::AllowMigration]
    }

    pub fn purpose(&self, language: &Language) -> String {
        language.say(&format!("compare.stage.{}", self.purpose))
    }

    /// Lines for a `.properties` file. What must go is named in a comment.
    pub fn properties(&self, language: &Language) -> String {
        let comment = |key: &str, settings: &[&str]| {
            format!("# {}", language.fill(key, &[("settings", &settings.join(", "))]))
        };
        let lines = |change: &Change| match change {
            Change::Protocol(protocol) => {
                let refused: &[_] = match protocol {
                    GroupProtocol::Consumer => &CLASSIC_ONLY,
                    GroupProtocol::Classic => &CONSUMER_ONLY,
                };
                format!("{PROTOCOL}={}\n{}", protocol.name(), comment("compare.remove", refused))
            }
            Change::Assignors(list) => {
                let classes: Vec<_> = list.iter().map(|assignor| assignor.class_name()).collect();
                format!("{STRATEGY}={}", classes.join(","))
            }
            Change::Static(true) => {
                format!("{}\n{INSTANCE_ID}=${{POD_NAME}}", comment("compare.own-name", &[]))
            }
            Change::Static(false) => comment("compare.remove", &[INSTANCE_ID]),
            Change::AllowMigration => "group.consumer.migration.policy=bidirectional".to_owned(),
        };
        self.changes.iter().map(lines).collect::<Vec<_>>().join("\n")
    }
}
