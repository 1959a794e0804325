//! One controller. It is a voter in the Raft quorum (`raft`), and while it leads that quorum it
//! keeps track of the brokers (`brokers`) and decides about partitions (`partitions`).

mod brokers;
mod election;
mod partitions;
pub(super) mod placement;
mod raft;

use alloc::collections::VecDeque;
use alloc::rc::Rc;
use alloc::vec;
use alloc::vec::Vec;

use rand::rngs::Xoshiro256PlusPlus;

pub(super) use self::brokers::DISCOVERY;
use super::context::{Alarm, ControllerTimer, Cx};
use super::event::ClusterEvent;
use super::message::Body;
use super::metadata::{Entry, Image, Record};
use super::view::{ControllerView, QuorumRole};
use crate::scenario::cluster::{BrokerIndex, ControllerIndex, Node};
use crate::time::Time;
use crate::trace::EventId;

/// The memory of a record in the log, with the partition's new state.
const CHANGE_BYTES: usize = 300;

#[derive(Clone, Debug)]
pub(super) struct Controller {
    index: ControllerIndex,
    chance: Xoshiro256PlusPlus,
    /// These three are on disk.
    epoch: u32,
    voted_for: Option<ControllerIndex>,
    /// The end of its log, which stands for all of it.
    last: Entry,
    role: Role,
}

#[derive(Clone, Debug)]
enum Role {
    Unattached,
    Follower(ControllerIndex),
    /// With those who have said yes.
    Prospective(Vec<ControllerIndex>),
    Candidate(Vec<ControllerIndex>),
    Leader(Leader),
}

#[derive(Clone, Debug)]
struct Leader {
    voters: Vec<Voter>,
    /// `None` until a majority has the first entry of its epoch. It then acts as the controller.
    committed: Option<Entry>,
    uncommitted: VecDeque<Entry>,
    /// Answers that wait for the offset beside them to be committed.
    answers: VecDeque<(u64, BrokerIndex, Body, Option<EventId>)>,
    /// For each broker, when its session ends. `None` while its heartbeats keep coming.
    sessions: Vec<Option<Time>>,
    observers: Vec<bool>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Voter {
    /// The newest entry of this epoch that it has.
    offset: Option<u64>,
    /// Its fetch waits for the next entry.
    parked: bool,
    /// Its fetches keep coming.
    heard: bool,
}

impl Controller {
    /// The first controller leads at 0:00, and everyone is level.
    pub fn found(
        index: ControllerIndex,
        entry: Entry,
        voters: usize,
        chance: Xoshiro256PlusPlus,
    ) -> Self {
        let level = Voter { offset: Some(entry.offset), parked: true, heard: true };
        let leader = Leader {
            voters: vec![level; voters],
            committed: Some(entry.clone()),
            uncommitted: VecDeque::new(),
            answers: VecDeque::new(),
            sessions: vec![None; entry.image.brokers.len()],
            observers: entry.image.brokers.iter().map(Option::is_some).collect(),
        };
        let role = if index == 0 { Role::Leader(leader) } else { Role::Follower(0) };
        Self { index, chance, epoch: entry.epoch, voted_for: Some(0), last: entry, role }
    }

    fn node(&self) -> Node {
        Node::Controller(self.index)
    }

    fn alarm(&self, timer: ControllerTimer) -> Alarm {
        Alarm::Controller(self.index, timer)
    }

    pub fn is_active(&self) -> bool {
        matches!(&self.role, Role::Leader(leader) if leader.committed.is_some())
    }

    fn active(&mut self) -> Option<&mut Leader> {
        match &mut self.role {
            Role::Leader(leader) if leader.committed.is_some() => Some(leader),
            _ => None,
        }
    }

    pub fn handle_message(&mut self, cx: &mut Cx, from: Node, body: &Body) {
        match (from, body) {
            (Node::Controller(peer), Body::Quorum { epoch, says }) => {
                self.handle_peer(cx, peer, *epoch, says)
            }
            // A broker that has asked the wrong controller finds the right one by itself.
            (Node::Broker(broker), _) if self.is_active() => self.handle_broker(cx, broker, body),
            _ => {}
        }
    }

    pub fn handle_timer(&mut self, cx: &mut Cx, timer: ControllerTimer) {
        match timer {
            ControllerTimer::Election => self.handle_election_timer(cx),
            ControllerTimer::Sessions => self.expire_sessions(cx),
            ControllerTimer::Imbalance => self.restore_preferred_leaders(cx),
        }
    }

    pub fn silenced(&mut self, cx: &mut Cx, peer: Node) {
        match peer {
            Node::Controller(peer) => self.lose_peer(cx, peer),
            Node::Broker(broker) => self.lose_broker(cx, broker),
            Node::Producer(_) => {}
        }
    }

    /// Appends what `decide` does to the newest image, if it does anything.
    fn write(&mut self, cx: &mut Cx, decide: &mut dyn FnMut(&mut Image, &mut Vec<Record>)) {
        let (mut image, mut records) = (Image::clone(&self.last.image), Vec::new());
        decide(&mut image, &mut records);
        let partitions = image.partitions.total();
        cx.spend_looks(partitions);
        if !records.is_empty() {
            cx.env.tracer.attached +=
                (partitions * size_of::<Rc<()>>() + records.len() * CHANGE_BYTES) as u64;
            self.append(cx, Rc::new(image), records);
        }
    }

    /// Answers once everything decided so far is committed.
    fn answer(&mut self, cx: &mut Cx, broker: BrokerIndex, body: Body) {
        let offset = self.last.offset;
        if let Some(leader) = self.active() {
            leader.answers.push_back((offset, broker, body, cx.env.tracer.cause));
            self.advance_commit(cx);
        }
    }

    pub fn view(&self, now: Time, election: Option<Time>) -> ControllerView {
        let (role, votes) = match &self.role {
            Role::Unattached => (QuorumRole::Unattached, None),
            Role::Follower(leader) => (QuorumRole::Follower(*leader), None),
            Role::Prospective(votes) => (QuorumRole::Prospective, Some(votes)),
            Role::Candidate(votes) => (QuorumRole::Candidate, Some(votes)),
            Role::Leader(_) => (QuorumRole::Leader { active: self.is_active() }, None),
        };
        ControllerView {
            role,
            epoch: self.epoch,
            votes: votes.cloned().unwrap_or_default(),
            log_end: self.last.offset,
            timer_left: election.map(|deadline| deadline - now),
        }
    }

    /// When it would fence a broker that it no longer hears.
    pub fn session_deadline(&self, broker: BrokerIndex) -> Option<Time> {
        if let Role::Leader(leader) = &self.role { leader.sessions[broker] } else { None }
    }
}

/// Tells the instruments of the batches up to `entry` that they have not heard of.
fn report_committed(cx: &mut Cx, entry: &Entry) {
    let known = cx.commons.committed.offset;
    for batch in entry.recent.iter().filter(|batch| batch.offset > known) {
        cx.env.tracer.cause = batch.cause;
        for (nth, record) in batch.records.iter().enumerate() {
            if let Record::Changed(change) = record {
                if cx.setup.is_internal(change.partition) {
                    continue;
                }
                cx.commons.meter.count_election(change.election);
            }
            let event =
                cx.note(ClusterEvent::Committed { offset: batch.offset, record: record.clone() });
            // A batch's first record is the reason for the rest.
            cx.env.tracer.cause = cx.env.tracer.cause.filter(|_| nth > 0).or(Some(event));
        }
    }
    if entry.offset > known {
        cx.commons.committed = entry.clone();
        cx.commons.stirred = true;
    }
}
