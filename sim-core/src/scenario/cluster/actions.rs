//! Reads the actions on brokers, controllers and producers.

use alloc::format;
use alloc::rc::Rc;
use alloc::vec::Vec;

use super::{Admin, ClusterVerb, Mishap, Node, NodeFault, NodeRoll, Part, Peers, ProducerIndex};
use super::{Mode, Reader, Release, placement};
use crate::document::{Error, Item, Table, suggest};
use crate::partition::Partition;
use crate::scenario::roster::Roster;
use crate::scenario::{actions, limits, topics};
use crate::time::Time;

/// Each verb, and the keys that may go with it. The first few also apply to members.
pub(in crate::scenario) const VERBS: [(&str, &[&str]); 17] = [
    ("start", &["for"]),
    ("stop", &["for"]),
    ("crash", &["for"]),
    ("freeze", &["for"]),
    ("isolate", &["for", "from"]),
    ("roll", &["down", "gap", "wait", "kill", "version", "mode"]),
    ("migration", &[]),
    ("metadata_version", &[]),
    ("rate", &["to", "for"]),
    ("slow", &["part", "by", "for"]),
    ("elect", &["partition", "unclean"]),
    ("reassign", &["placement", "throttle"]),
    ("send", &["count", "records", "partition"]),
    ("commit", &[]),
    ("abort", &[]),
    ("lose_answer", &[]),
    ("refuse", &[]),
];

pub(in crate::scenario) struct ClusterDeed {
    pub verb: Rc<ClusterVerb>,
    /// What `for` does, and how much later.
    pub undo: Option<(Time, Rc<ClusterVerb>)>,
    /// It must exist by then.
    pub partition: Option<Partition>,
}

/// The node that a name such as `broker-2` would be.
pub(super) fn numbered(name: &str) -> Option<Node> {
    let (kind, number) = name.rsplit_once('-')?;
    let index = (number.parse::<u32>().ok()? as usize).wrapping_sub(1);
    match kind {
        "broker" => Some(Node::Broker(index)),
        "controller" => Some(Node::Controller(index)),
        _ => None,
    }
}

/// Starting a broker with a new number adds it.
pub(super) fn last_broker_started(actions: &[Item], roster: &Roster) -> Result<usize, Error> {
    let mut last = 0;
    for item in actions.iter().filter_map(|action| action.table().ok()?.get("start")) {
        let name = item.text()?;
        if let Some(Node::Broker(index)) = numbered(name).filter(|_| !roster.has_member(name)) {
            limits::at_most(item, index.wrapping_add(1), limits::BROKERS, "brokers")?;
            last = last.max(index.wrapping_add(1));
        }
    }
    Ok(last)
}

impl<'a> Reader<'a> {
    /// Whether an action is the cluster's. A member, group or topic of the same name comes first.
    pub fn claims(&self, target: &Item, roster: &Roster) -> bool {
        let name = target.text().unwrap_or_default();
        let is_producer = self.cluster.producers.iter().any(|producer| producer.name == name);
        match target.key.as_str() {
            "roll" => {
                ["brokers", "controllers"].contains(&name)
                    && roster.find_group(name, target).is_err()
            }
            "rate" => is_producer && topics::find(self.topics, target).is_err(),
            "start" | "stop" | "crash" | "stall" | "freeze" | "isolate" => {
                is_producer || numbered(name).is_some() && !roster.has_member(name)
            }
            verb => VERBS.iter().any(|(known, _)| *known == verb),
        }
    }

    pub fn read_action(&mut self, action: &Table, target: &'a Item) -> Result<ClusterDeed, Error> {
        let Some((verb, keys)) = VERBS.iter().find(|(verb, _)| *verb == target.key) else {
            return Err(target.error("only a member can `stall`: use `freeze` or `slow`"));
        };
        action.allow_only(&[&["at", "id", verb], *keys].concat())?;
        self.need.get_or_insert(target);
        let verb = self.verb(action, target)?;
        let lasts = action.optional("for", limits::duration)?;
        let undo = lasts.zip(opposite(&verb).map(Rc::new));
        Ok(ClusterDeed { partition: self.last_partition(&verb), verb: Rc::new(verb), undo })
    }

    fn verb(&self, action: &Table, target: &Item) -> Result<ClusterVerb, Error> {
        let flag = |key, usual| Ok::<_, Error>(action.optional(key, Item::bool)?.unwrap_or(usual));
        let time =
            |key| Ok::<_, Error>(action.optional(key, limits::duration)?.unwrap_or_default());
        Ok(match target.key.as_str() {
            "start" => ClusterVerb::Start(self.node(target)?),
            "stop" => ClusterVerb::Stop(self.node(target)?),
            "crash" => ClusterVerb::Crash(self.node(target)?),
            "freeze" => ClusterVerb::Begin(NodeFault::Freeze, self.node(target)?),
            "isolate" => {
                let peers = action.optional("from", |from| from.choice(&Peers::NAMES))?;
                let fault = NodeFault::Isolate(Peers::ALL[peers.unwrap_or(0)]);
                ClusterVerb::Begin(fault, self.node(target)?)
            }
            "slow" => {
                let node @ Node::Broker(_) = self.node(target)? else {
                    return Err(target.must_be("a broker"));
                };
                let part = Part::ALL[action.require("part")?.choice(&Part::NAMES)?];
                ClusterVerb::Begin(
                    NodeFault::Slow(part, limits::duration(action.require("by")?)?),
                    node,
                )
            }
            "roll" => ClusterVerb::Roll(NodeRoll {
                controllers: target.text()? == "controllers",
                down: time("down")?,
                gap: time("gap")?,
                wait: flag("wait", true)?,
                kill: flag("kill", false)?,
                version: action.optional("version", Release::read)?,
                mode: action.optional("mode", |mode| {
                    self.check_zookeeper(mode)?;
                    Mode::read(mode, target.text()? == "controllers")
                })?,
            }),
            "migration" => {
                self.check_zookeeper(target)?;
                ClusterVerb::Provision(target.choice(&["provision", "deprovision"])? == 0)
            }
            "metadata_version" => ClusterVerb::Admin(Admin::SetVersion(Release::read(target)?)),
            "elect" => ClusterVerb::Admin(Admin::Elect {
                topic: topics::find(self.topics, target)?,
                partition: actions::partition_number(action)?,
                unclean: flag("unclean", false)?,
            }),
            "reassign" => ClusterVerb::Admin(Admin::Reassign {
                topic: topics::find(self.topics, target)?,
                placement: placement(action.require("placement")?, self.cluster.all_brokers)?,
                throttle: action.optional("throttle", |rate| rate.number(1..=u64::MAX))?,
            }),
            _ => self.producer_verb(action, target)?,
        })
    }

    fn check_zookeeper(&self, item: &Item) -> Result<(), Error> {
        if self.cluster.versions.zookeeper {
            return Ok(());
        }
        Err(item.error(format!("`{}` needs `cluster.zookeeper = true`", item.key)))
    }

    fn producer_verb(&self, action: &Table, target: &Item) -> Result<ClusterVerb, Error> {
        let producer = self.producer(target)?;
        Ok(match target.key.as_str() {
            "send" => {
                let (partition, records) =
                    (actions::partition_number(action)?, actions::records(action)?);
                ClusterVerb::Send { producer, partition, records }
            }
            "rate" => {
                let rate = action.require("to")?.thousandths(limits::PRODUCER_RATE)?;
                ClusterVerb::Rate { producer, records_per_kilosecond: Some(rate) }
            }
            "lose_answer" => ClusterVerb::Spoil(producer, Mishap::LoseAnswer),
            "refuse" => ClusterVerb::Spoil(producer, Mishap::Refuse),
            verb if self.cluster.producers[producer].config.transactions.is_none() => {
                return Err(
                    target.error(format!("`{verb}` needs a producer with a `transactional.id`"))
                );
            }
            verb => ClusterVerb::EndTransaction { producer, commit: verb == "commit" },
        })
    }

    fn node(&self, item: &Item) -> Result<Node, Error> {
        let name = item.text()?;
        let Some(node) = numbered(name) else { return self.producer(item).map(Node::Producer) };
        if self.cluster.nodes().any(|known| known == node) {
            return Ok(node);
        }
        let (key, count) = match node {
            Node::Broker(_) => ("brokers", self.cluster.brokers),
            _ => ("controllers", self.cluster.controllers),
        };
        Err(item.error(format!("there is no `{name}`: `cluster.{key}` is {count}")))
    }

    fn producer(&self, item: &Item) -> Result<ProducerIndex, Error> {
        let (name, producers) = (item.text()?, self.cluster.producers.iter());
        let names: Vec<&str> = producers.map(|producer| producer.name.as_str()).collect();
        let place = names.iter().position(|&known| known == name);
        place.ok_or_else(|| {
            item.error(format!("there is no producer `{name}`{}", suggest(name, &names)))
        })
    }

    fn last_partition(&self, verb: &ClusterVerb) -> Option<Partition> {
        let (topic, number) = match *verb {
            ClusterVerb::Send { producer, partition, .. } => {
                (self.cluster.producers[producer].topic, partition?)
            }
            ClusterVerb::Admin(Admin::Elect { topic, partition, .. }) => (topic, partition?),
            ClusterVerb::Admin(Admin::Reassign { topic, ref placement, .. }) => {
                (topic, placement.len().checked_sub(1)? as u32)
            }
            _ => return None,
        };
        Some(Partition { topic, number })
    }
}

fn opposite(verb: &ClusterVerb) -> Option<ClusterVerb> {
    Some(match *verb {
        ClusterVerb::Start(node) => ClusterVerb::Stop(node),
        ClusterVerb::Stop(node) | ClusterVerb::Crash(node) => ClusterVerb::Start(node),
        ClusterVerb::Begin(fault, node) => ClusterVerb::End(fault, node),
        ClusterVerb::Rate { producer, .. } => {
            ClusterVerb::Rate { producer, records_per_kilosecond: None }
        }
        _ => return None,
    })
}
