//! What the stage has to say about each broker and replica, before any of it is placed.

use partiscope_sim::cluster::event::{ClusterEvent, ReplicaEvent};
use partiscope_sim::cluster::view::{ClusterView, NodeView, ReplicasView};
use partiscope_sim::scenario::cluster::{BrokerIndex, ClusterSetup, Node};
use partiscope_sim::snapshot::Snapshot;
use partiscope_sim::time::Time;
use partiscope_sim::trace::What;

use crate::chronicle::Chronicle;
use crate::draw::cluster::card;
use crate::draw::{Scene, Tone};
use crate::text::number;
use crate::timeline::Timeline;

/// A follower that has been behind for less is only waiting for its next fetch.
const WORTH_A_COUNTDOWN: Time = Time::from_millis(750);
const MOST_DESCRIBED: usize = 8;

pub(super) struct Cast<'a> {
    pub scene: &'a Scene<'a>,
    pub snapshot: &'a Snapshot,
    pub setup: &'a ClusterSetup,
    pub view: &'a ClusterView,
    pub chronicle: &'a Chronicle,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Leader,
    /// It has not heard that it leads no more.
    Deposed,
    InSync,
    /// Still in the ISR, for so much longer.
    Lagging(Time),
    Eligible,
    /// A reassignment is adding it.
    Joining,
    OutOfSync,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Leader => "leader",
            Self::Deposed => "deposed",
            Self::InSync => "in-sync",
            Self::Lagging(_) => "lagging",
            Self::Eligible => "eligible",
            Self::Joining => "joining",
            Self::OutOfSync => "out-of-sync",
        }
    }

    /// The classes of its mark and of the letters on it, and their tone.
    pub fn look(self, broker: BrokerIndex) -> (&'static str, &'static str, Tone) {
        let own = Tone::Broker(broker);
        match self {
            Self::Leader => ("solid", "label-inverse", own),
            Self::InSync | Self::Lagging(_) => ("in-sync", "label", own),
            Self::Eligible | Self::Joining => ("out-of-sync", "label", own),
            Self::OutOfSync => ("out-of-sync", "label", Tone::Soft),
            Self::Deposed => ("out-of-sync", "label", Tone::Pause),
        }
    }
}

impl<'a> Cast<'a> {
    pub fn new(scene: &'a Scene<'a>, snapshot: &'a Snapshot) -> Option<Self> {
        let (setup, chronicle) = (scene.side.scenario.cluster.get()?, scene.side.chronicle.get()?);
        Some(Self { scene, snapshot, setup, view: snapshot.cluster.get()?, chronicle })
    }

    pub fn node(&self, node: Node) -> &NodeView {
        &self.view.nodes[self.setup.place(node)]
    }

    pub fn is_focused(&self, node: Node) -> bool {
        self.scene.focuses_on(&self.setup.node_name(node))
    }

    pub fn say(&self, key: &str) -> String {
        self.scene.language.say(&format!("brokers.{key}"))
    }

    pub fn count(&self, key: &str, count: u64) -> String {
        self.scene.language.count(&format!("brokers.{key}"), count)
    }

    pub fn countdown(&self, key: &str, left: Time) -> String {
        let language = self.scene.language;
        language.fill(&format!("brokers.{key}"), &[("time", &language.duration(left))])
    }

    /// The partition, if there is never another.
    pub fn sole_partition(&self) -> Option<&'a ReplicasView> {
        self.view.partitions.first().filter(|_| self.chronicle.partitions().len() == 1)
    }

    /// `None` for a broker that has no replica of the partition.
    pub fn role(&self, view: &ReplicasView, broker: BrokerIndex) -> Option<Role> {
        let (state, replica) = (&view.state, view.on(broker));
        let is_overdue = |&left: &Time| left + WORTH_A_COUNTDOWN <= self.setup.config.replica_lag;
        Some(if !state.replicas.contains(&broker) {
            return None;
        } else if state.leader == Some(broker) {
            Role::Leader
        } else if replica.is_some_and(|it| it.leads) && !state.isr.contains(&broker) {
            Role::Deposed
        } else if state.isr.contains(&broker) {
            let left = replica.and_then(|it| it.lag_time_left).filter(is_overdue);
            left.filter(|_| view.health.condition.is_served()).map_or(Role::InSync, Role::Lagging)
        } else if state.elr.contains(&broker) {
            Role::Eligible
        } else if state.adding.contains(&broker) {
            Role::Joining
        } else {
            Role::OutOfSync
        })
    }

    pub fn roles(&self, broker: BrokerIndex) -> impl Iterator<Item = Role> {
        self.view.partitions.iter().filter_map(move |view| self.role(view, broker))
    }

    pub fn role_words(&self, role: Role) -> String {
        match role {
            Role::Lagging(Time::ZERO) => self.say("role.overdue"),
            Role::Lagging(left) => self.countdown("role.lagging", left),
            role => self.say(&format!("role.{}", role.name())),
        }
    }

    /// What ails a broker, and what the controller makes of it.
    pub fn status(&self, broker: BrokerIndex) -> (String, Tone) {
        let ailment = card::ailment(self.node(Node::Broker(broker)), self.scene.language);
        let own = &self.view.brokers[broker];
        let lease = match (self.view.metadata.image.brokers[broker], own.session_left) {
            (Some(registration), _) if registration.fenced => Some(self.say("node.fenced")),
            (_, Some(left)) if !own.is_heard => Some(self.countdown("node.session", left)),
            _ => None,
        };
        let tone = ailment.as_ref().map_or(Tone::Ink, |&(_, tone)| tone);
        let parts: Vec<_> = ailment.map(|(words, _)| words).into_iter().chain(lease).collect();
        (parts.join(" · "), tone)
    }

    /// How many partitions a broker leads, and has replicas of.
    pub fn load(&self, broker: BrokerIndex) -> String {
        let leads = self.roles(broker).filter(|&role| role == Role::Leader).count();
        if self.roles(broker).next().is_none() {
            return self.say("empty");
        }
        let [leads, holds] = [leads, self.roles(broker).count()].map(|it| number(it as u64));
        self.scene.language.fill("brokers.load", &[("leads", &leads), ("holds", &holds)])
    }

    pub fn describe(&self) -> impl Iterator<Item = String> {
        (0..self.setup.all_brokers.min(MOST_DESCRIBED)).map(|broker| {
            let mut parts = vec![self.status(broker).0];
            match self.sole_partition() {
                Some(view) => {
                    parts.extend(self.role(view, broker).map(|role| self.role_words(role)));
                    parts.extend(view.on(broker).map(|it| self.count("log-end", it.log.end())));
                    let leader = view.on(broker).filter(|_| view.state.leader == Some(broker));
                    parts.extend(leader.map(|it| self.count("watermark", it.log.high_watermark)));
                }
                None => parts.push(self.load(broker)),
            }
            parts.retain(|part| !part.is_empty());
            format!("{}: {}.", self.setup.node_name(Node::Broker(broker)), parts.join(", "))
        })
    }
}

/// Whether logs have parted ways by `until`: a leader changed, and some replica is cut back.
pub(super) fn truncates(side: &Timeline, until: Time) -> bool {
    let cuts = side.events().iter().filter_map(|event| match &event.what {
        What::Cluster(what) => match **what {
            ClusterEvent::Replica(_, partition, ReplicaEvent::Truncated(_)) => Some(partition),
            _ => None,
        },
        _ => None,
    });
    let Some(chronicle) = side.chronicle.get() else { return false };
    cuts.take(MOST_DESCRIBED).any(|partition| {
        let spans = chronicle.spans(partition).filter(|(time, _)| time.start <= until);
        let mut leaders = spans.filter_map(|(_, health)| health.leader);
        leaders.next().is_some_and(|first| leaders.any(|later| later != first))
    })
}
