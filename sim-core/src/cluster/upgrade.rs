//! What each node runs, and the order in which that may change: Kafka 3.9's migration from
//! ZooKeeper (`KRaftMigrationDriver`), and the metadata version (`FeatureControlManager`).

use alloc::vec::Vec;

use super::context::Cx;
use super::event::{ClusterEvent, OperationsEvent};
use super::view::{Life, UpgradeView};
use crate::scenario::cluster::{ClusterSetup, Mode, Node, NodeRoll, Release};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Software {
    pub release: Release,
    pub mode: Mode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// There is no KRaft quorum.
    ZooKeeper,
    /// The quorum waits for every broker to enable the migration.
    PreMigration,
    /// The quorum has copied the metadata, is in control, and writes to both stores.
    Hybrid,
    /// The same, with every broker in KRaft mode.
    DualWrite,
    /// A cluster that never had ZooKeeper is here too.
    Finalized,
}

impl Phase {
    pub const ALL: [Self; 5] =
        [Self::ZooKeeper, Self::PreMigration, Self::Hybrid, Self::DualWrite, Self::Finalized];

    pub fn name(self) -> &'static str {
        ["zookeeper", "pre-migration", "hybrid", "dual-write", "finalized"][self as usize]
    }
}

/// Why a step is out of order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NoQuorum,
    HasQuorum,
    /// This broker has yet to enable the migration, or to come back.
    NotCopied(Node),
    QuorumInControl,
    NeedsZooKeeper(Node),
    NeedsQuorum(Node),
    Finalized,
    /// From 4.0 on, Kafka cannot talk to ZooKeeper.
    NeedsKraft(Release),
    /// The metadata version stays as it is until the migration is over.
    Migrating,
    Unsupported(Node, Release),
    /// This version changed the format of the metadata.
    FormatChanged(Release),
    /// The binary is older than this metadata version.
    BelowMetadata(Release),
}

impl Refusal {
    pub fn name(self) -> &'static str {
        match self {
            Self::NoQuorum => "no-quorum",
            Self::HasQuorum => "has-quorum",
            Self::NotCopied(_) => "not-copied",
            Self::QuorumInControl => "quorum-in-control",
            Self::NeedsZooKeeper(_) => "needs-zookeeper",
            Self::NeedsQuorum(_) => "needs-quorum",
            Self::Finalized => "finalized",
            Self::NeedsKraft(_) => "needs-kraft",
            Self::Migrating => "migrating",
            Self::Unsupported(..) => "unsupported",
            Self::FormatChanged(_) => "format-changed",
            Self::BelowMetadata(_) => "below-metadata",
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Upgrade {
    /// For each broker, and then each controller.
    software: Vec<Software>,
    phase: Phase,
    /// The last offset of the metadata that was written to ZooKeeper, once writing has stopped.
    zookeeper_ends: Option<u64>,
}

/// Traces a refusal, and says whether there was none.
pub(super) fn permitted(cx: &mut Cx, check: Result<(), Refusal>) -> bool {
    if let Err(refusal) = check {
        cx.commons.meter.summary.refused_steps += 1;
        cx.record(ClusterEvent::Operations(OperationsEvent::Refused(refusal)));
    }
    check.is_ok()
}

fn refuse_if(refusal: Option<Refusal>) -> Result<(), Refusal> {
    refusal.map_or(Ok(()), Err)
}

impl Upgrade {
    pub fn new(setup: &ClusterSetup) -> Self {
        let software = |node| {
            let mode = match node {
                _ if !setup.versions.zookeeper => Mode::Kraft,
                Node::Broker(_) => Mode::ZooKeeper,
                _ => Mode::Migrating,
            };
            Software { release: setup.versions.release, mode }
        };
        let software = setup.nodes().take(setup.all_brokers + setup.controllers).map(software);
        let phase = if setup.versions.zookeeper { Phase::ZooKeeper } else { Phase::Finalized };
        Self { software: software.collect(), phase, zookeeper_ends: None }
    }

    /// A node that is down counts, because its registration stands.
    fn find(&self, cx: &Cx, wanted: impl Fn(Node, Software) -> bool) -> Option<Node> {
        let known = |node| cx.commons.links.of(node).life != Life::Absent;
        let mut nodes = cx.setup.nodes().zip(&self.software);
        nodes.find(|&(node, &software)| known(node) && wanted(node, software)).map(|(node, _)| node)
    }

    fn find_broker(&self, cx: &Cx, wanted: impl Fn(Mode) -> bool) -> Option<Node> {
        self.find(cx, |node, software| matches!(node, Node::Broker(_)) && wanted(software.mode))
    }

    /// A broker that the copy waits for.
    fn straggler(&self, cx: &Cx) -> Option<Node> {
        self.find(cx, |node, software| {
            let is_ready = software.mode != Mode::ZooKeeper && cx.commons.links.of(node).listening;
            matches!(node, Node::Broker(_)) && !is_ready
        })
    }

    /// Whether a node may be restarted as a roll wants it, under this metadata version.
    pub fn check_roll(&self, cx: &Cx, roll: NodeRoll, metadata: Release) -> Result<(), Refusal> {
        let on_zookeeper = self.phase < Phase::Finalized;
        refuse_if(roll.version.and_then(|release| match release {
            _ if on_zookeeper && release > Release::BRIDGE => Some(Refusal::NeedsKraft(release)),
            _ => (release < metadata).then_some(Refusal::BelowMetadata(metadata)),
        }))?;
        refuse_if(match (roll.mode, self.phase) {
            (_, Phase::ZooKeeper) if roll.controllers => Some(Refusal::NoQuorum),
            (None, _) | (Some(Mode::Kraft), Phase::Finalized) => None,
            (Some(_), Phase::Finalized) => Some(Refusal::Finalized),
            (Some(Mode::ZooKeeper), phase) => {
                (phase >= Phase::Hybrid).then_some(Refusal::QuorumInControl)
            }
            (Some(_), Phase::ZooKeeper) => Some(Refusal::NoQuorum),
            (Some(Mode::Kraft), _) if roll.controllers => {
                self.find_broker(cx, |mode| mode != Mode::Kraft).map(Refusal::NeedsZooKeeper)
            }
            (Some(Mode::Kraft), Phase::PreMigration) => {
                Some(self.straggler(cx).map_or(Refusal::NoQuorum, Refusal::NotCopied))
            }
            (Some(_), _) => None,
        })
    }

    /// A broker that is added later gets what the others got last.
    pub fn install(&mut self, cx: &mut Cx, node: Node, roll: NodeRoll) {
        let before = self.software[cx.setup.place(node)];
        let software = Software {
            release: roll.version.unwrap_or(before.release),
            mode: roll.mode.unwrap_or(before.mode),
        };
        for (other, own) in cx.setup.nodes().zip(&mut self.software) {
            let follows = !roll.controllers && cx.commons.links.of(other).life == Life::Absent;
            if other == node || cx.setup.twin(node) == Some(other) || follows {
                *own = software;
            }
        }
        if software != before {
            cx.note(ClusterEvent::Operations(OperationsEvent::Installed(node, software)));
        }
    }

    pub fn check_metadata_version(&self, cx: &Cx, wanted: Release) -> Result<(), Refusal> {
        refuse_if((self.phase < Phase::Finalized).then_some(Refusal::Migrating))?;
        let behind = self.find(cx, |_, software| software.release < wanted);
        refuse_if(behind.map(|node| Refusal::Unsupported(node, wanted)))?;
        let current = cx.commons.committed.image.version;
        let undone = Release::all().filter(|&release| wanted < release && release <= current);
        refuse_if(
            undone.filter(|release| release.changes_format()).max().map(Refusal::FormatChanged),
        )
    }

    /// Starts the quorum in migration mode, or removes it and gives control back to ZooKeeper.
    pub fn provision(&mut self, cx: &mut Cx, wanted: bool) {
        let refusal = match (self.phase, wanted) {
            (Phase::Finalized, _) => Some(Refusal::Finalized),
            (Phase::ZooKeeper, _) => (!wanted).then_some(Refusal::NoQuorum),
            (_, true) => Some(Refusal::HasQuorum),
            (_, false) => {
                self.find_broker(cx, |mode| mode == Mode::Kraft).map(Refusal::NeedsQuorum)
            }
        };
        if permitted(cx, refuse_if(refusal)) {
            self.software[cx.setup.all_brokers..]
                .iter_mut()
                .for_each(|it| it.mode = Mode::Migrating);
            self.enter(cx, if wanted { Phase::PreMigration } else { Phase::ZooKeeper });
        }
    }

    /// Moves on as far as the nodes allow. The migration ends when a controller that was started
    /// without it becomes the active one (`ActivationRecordsGenerator`).
    pub fn settle(&mut self, cx: &mut Cx) {
        while let Some(next) = self.next_phase(cx).filter(|&next| next != self.phase) {
            self.enter(cx, next);
        }
    }

    fn next_phase(&self, cx: &Cx) -> Option<Phase> {
        let active = Node::Controller(cx.commons.active?.0);
        Some(match self.phase {
            Phase::ZooKeeper | Phase::Finalized => return None,
            Phase::PreMigration if self.straggler(cx).is_some() => return None,
            _ if self.find_broker(cx, |mode| mode != Mode::Kraft).is_some() => Phase::Hybrid,
            _ if self.software[cx.setup.place(active)].mode == Mode::Kraft => Phase::Finalized,
            _ => Phase::DualWrite,
        })
    }

    fn enter(&mut self, cx: &mut Cx, phase: Phase) {
        (self.phase, cx.commons.stirred) = (phase, true);
        self.zookeeper_ends = (phase == Phase::Finalized).then_some(cx.commons.committed.offset);
        cx.note(ClusterEvent::Operations(OperationsEvent::Entered(phase)));
    }

    pub fn view(&self, committed: u64) -> UpgradeView {
        UpgradeView {
            software: self.software.clone(),
            phase: self.phase,
            in_zookeeper: (self.phase < Phase::Finalized)
                .then_some(committed)
                .or(self.zookeeper_ends),
            in_kraft: (self.phase >= Phase::Hybrid).then_some(committed),
        }
    }
}
