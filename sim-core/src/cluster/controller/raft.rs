//! The controllers' quorum (`KafkaRaftClient`, KIP-595, and pre-votes from KIP-996). Voters pull.

use alloc::collections::VecDeque;
use alloc::rc::Rc;
use alloc::vec;
use alloc::vec::Vec;

use rand::RngExt;

use super::{Controller, Leader, Role, Voter, report_committed};
use crate::cluster::context::{ControllerTimer, Cx};
use crate::cluster::event::{ClusterEvent, QuorumEvent};
use crate::cluster::message::{Body, QuorumBody};
use crate::cluster::metadata::{Batch, Entry, Image, Record};
use crate::scenario::cluster::{ControllerIndex, Node};
use crate::time::Time;

/// An idle leader writes a record this often (`metadata.max.idle.interval.ms`), which answers all
/// its voters' fetches at once. So their timers run out together, and they often split the vote.
const IDLE_INTERVAL: Time = Time::from_millis(500);

impl Controller {
    /// A new process knows its epoch, its vote and its log.
    pub fn start(&mut self, cx: &mut Cx) {
        self.role = Role::Unattached;
        if cx.setup.controllers == 1 {
            return self.campaign(cx, true);
        }
        self.await_round(cx);
    }

    /// A leader that stops names its successors, so that they need not wait for it.
    pub fn exit(&mut self, cx: &mut Cx, cleanly: bool) {
        if let (Role::Leader(_), true) = (&self.role, cleanly) {
            for (rank, peer) in (0..).zip(self.peers(cx)) {
                self.say(cx, peer, QuorumBody::End { rank });
            }
            self.record(cx, QuorumEvent::Resigned);
        }
        self.detach(cx);
    }

    fn detach(&mut self, cx: &mut Cx) {
        self.role = Role::Unattached;
        cx.commons.active.take_if(|(active, _)| *active == self.index);
    }

    fn peers(&self, cx: &Cx) -> impl Iterator<Item = ControllerIndex> + use<> {
        let own = self.index;
        (0..cx.setup.controllers).filter(move |&peer| peer != own)
    }

    fn say(&self, cx: &mut Cx, peer: ControllerIndex, says: QuorumBody) {
        cx.send(self.node(), Node::Controller(peer), Body::Quorum { epoch: self.epoch, says });
    }

    fn record(&self, cx: &mut Cx, event: QuorumEvent) {
        cx.record(ClusterEvent::Quorum { controller: self.index, epoch: self.epoch, event });
        cx.commons.stirred = true;
    }

    fn log_end(&self) -> (u32, u64) {
        (self.last.epoch, self.last.offset)
    }

    fn await_round(&mut self, cx: &mut Cx) {
        let least = cx.setup.config.election_timeout;
        let wait = least + Time(self.chance.random_range(0..least.0));
        cx.set(self.alarm(ControllerTimer::Election), cx.now() + wait);
    }

    pub(super) fn handle_election_timer(&mut self, cx: &mut Cx) {
        match self.role {
            Role::Leader(_) => self.step_down(cx),
            Role::Follower(leader) => {
                cx.blame(Node::Controller(leader));
                self.campaign(cx, true);
            }
            _ => self.campaign(cx, true),
        }
    }

    fn step_down(&mut self, cx: &mut Cx) {
        if let Role::Leader(leader) = &self.role {
            for peer in self.peers(cx).filter(|&peer| leader.voters[peer].heard) {
                self.say(cx, peer, QuorumBody::NotLeader);
            }
            self.record(cx, QuorumEvent::Resigned);
        }
        self.detach(cx);
        self.await_round(cx);
    }

    /// A pre-vote leaves the epoch alone, so a voter that is cut off disturbs nobody on its return.
    fn campaign(&mut self, cx: &mut Cx, pre: bool) {
        if !pre {
            (self.epoch, self.voted_for) = (self.epoch + 1, Some(self.index));
            self.record(cx, QuorumEvent::Candidate);
        } else if !matches!(self.role, Role::Prospective(_)) {
            self.record(cx, QuorumEvent::Prospective);
        }
        self.role = if pre { Role::Prospective(Vec::new()) } else { Role::Candidate(Vec::new()) };
        self.await_round(cx);
        for peer in self.peers(cx) {
            self.say(cx, peer, QuorumBody::Vote { pre, last: self.log_end() });
        }
        self.count_vote(cx, self.index, pre);
    }

    fn count_vote(&mut self, cx: &mut Cx, voter: ControllerIndex, pre: bool) {
        let ((Role::Prospective(votes), true) | (Role::Candidate(votes), false)) =
            (&mut self.role, pre)
        else {
            return;
        };
        if !votes.contains(&voter) {
            votes.push(voter);
        }
        match (votes.len() * 2 > cx.setup.controllers, pre) {
            (true, true) => self.campaign(cx, false),
            (true, false) => self.lead(cx),
            (false, _) => {}
        }
    }

    fn lead(&mut self, cx: &mut Cx) {
        let brokers = cx.setup.all_brokers;
        self.role = Role::Leader(Leader {
            voters: vec![Voter::default(); cx.setup.controllers],
            committed: None,
            uncommitted: VecDeque::new(),
            answers: VecDeque::new(),
            sessions: vec![None; brokers],
            observers: vec![false; brokers],
        });
        self.record(cx, QuorumEvent::Elected);
        cx.clear(self.alarm(ControllerTimer::Election));
        self.check_quorum(cx);
        self.peers(cx).for_each(|peer| self.say(cx, peer, QuorumBody::Begin));
        self.append(cx, self.last.image.clone(), Vec::new());
    }

    /// A leader whom no majority fetches from resigns after one and a half fetch timeouts.
    fn check_quorum(&self, cx: &mut Cx) {
        let Role::Leader(leader) = &self.role else { return };
        let heard = 1 + self.peers(cx).filter(|&peer| leader.voters[peer].heard).count();
        let (alarm, timeout) =
            (self.alarm(ControllerTimer::Election), cx.setup.config.quorum_fetch_timeout);
        if heard * 2 > cx.setup.controllers {
            cx.clear(alarm);
        } else {
            cx.set_by(alarm, cx.now() + Time(timeout.0 * 3 / 2));
        }
    }

    pub(super) fn lose_peer(&mut self, cx: &mut Cx, peer: ControllerIndex) {
        match &mut self.role {
            Role::Leader(leader) => {
                leader.voters[peer] =
                    Voter { offset: leader.voters[peer].offset, ..Voter::default() };
                self.check_quorum(cx);
            }
            Role::Follower(leader) if *leader == peer => {
                let leader = cx.commons.links.of(Node::Controller(peer));
                let since_heard =
                    IDLE_INTERVAL + cx.now() - leader.next_tick(IDLE_INTERVAL, cx.now());
                let jitter = Time(self.chance.random_range(0..=cx.env.network.round_trip().0 * 2));
                let left = cx.setup.config.quorum_fetch_timeout - since_heard + jitter;
                cx.set_by(self.alarm(ControllerTimer::Election), cx.now() + left);
            }
            _ => {}
        }
    }

    /// A leader keeps announcing itself to a voter that does not fetch.
    pub fn restored(&self, cx: &mut Cx, peer: Node) {
        if let (Role::Leader(_), Node::Controller(peer)) = (&self.role, peer) {
            self.say(cx, peer, QuorumBody::Begin);
        }
    }

    pub(super) fn handle_peer(
        &mut self,
        cx: &mut Cx,
        peer: ControllerIndex,
        epoch: u32,
        says: &QuorumBody,
    ) {
        if epoch > self.epoch {
            self.step_down(cx);
            (self.epoch, self.voted_for) = (epoch, None);
        }
        let follows =
            epoch == self.epoch && matches!(self.role, Role::Follower(leader) if leader == peer);
        match *says {
            QuorumBody::Vote { pre, last } => {
                self.vote(cx, peer, pre, epoch == self.epoch && last >= self.log_end())
            }
            QuorumBody::Begin | QuorumBody::Fetch { .. } if epoch < self.epoch => {
                self.say(cx, peer, QuorumBody::NotLeader);
            }
            QuorumBody::Voted { pre, granted: true } if epoch == self.epoch => {
                self.count_vote(cx, peer, pre)
            }
            QuorumBody::Begin => {
                self.role = Role::Follower(peer);
                let patience = cx.setup.config.quorum_fetch_timeout;
                cx.set(self.alarm(ControllerTimer::Election), cx.now() + patience);
                self.say(cx, peer, QuorumBody::Fetch { last: self.log_end(), fresh: true });
            }
            QuorumBody::Fetch { last, fresh } => self.handle_fetch(cx, peer, last, fresh),
            QuorumBody::Fetched(ref entry) if follows => {
                self.last = entry.clone();
                cx.clear(self.alarm(ControllerTimer::Election));
                self.say(cx, peer, QuorumBody::Fetch { last: self.log_end(), fresh: false });
                if !cx.commons.links.connects(self.node(), Node::Controller(peer)) {
                    self.lose_peer(cx, peer);
                }
            }
            QuorumBody::NotLeader if follows => self.step_down(cx),
            QuorumBody::End { rank } if follows => {
                self.role = Role::Unattached;
                let turn = Time(cx.setup.config.election_timeout.0 / 2) * rank.into();
                cx.set(
                    self.alarm(ControllerTimer::Election),
                    cx.now() + turn + cx.env.network.latency,
                );
            }
            _ => {}
        }
    }

    /// One vote in an epoch, and none while it believes in a leader.
    fn vote(&mut self, cx: &mut Cx, peer: ControllerIndex, pre: bool, worthy: bool) {
        let free = !matches!(self.role, Role::Leader(_) | Role::Follower(_));
        let granted = worthy && free && (pre || self.voted_for.is_none_or(|chosen| chosen == peer));
        if granted && !pre {
            (self.voted_for, self.role) = (Some(peer), Role::Unattached);
            self.await_round(cx);
        }
        self.say(cx, peer, QuorumBody::Voted { pre, granted });
        if matches!(&self.role, Role::Leader(leader) if !leader.voters[peer].heard) {
            self.say(cx, peer, QuorumBody::Begin);
        }
    }

    fn handle_fetch(&mut self, cx: &mut Cx, peer: ControllerIndex, last: (u32, u64), fresh: bool) {
        let level = last == self.log_end();
        let Role::Leader(leader) = &mut self.role else {
            return self.say(cx, peer, QuorumBody::NotLeader);
        };
        let offset = (last.0 == self.epoch).then_some(last.1);
        leader.voters[peer] = Voter { offset, parked: level && !fresh, heard: true };
        if !leader.voters[peer].parked {
            self.say(cx, peer, QuorumBody::Fetched(self.last.clone()));
        }
        self.check_quorum(cx);
        self.advance_commit(cx);
    }

    pub(super) fn append(&mut self, cx: &mut Cx, image: Rc<Image>, records: Vec<Record>) {
        let offset = self.last.offset + 1;
        let open =
            self.last.recent.iter().filter(|batch| batch.offset > cx.commons.committed.offset);
        let batch = Batch { offset, records: records.into(), cause: cx.env.tracer.cause };
        let recent = open.cloned().chain([batch]).collect();
        self.last = Entry { offset, epoch: self.epoch, image, recent };
        let peers = self.peers(cx);
        let Role::Leader(leader) = &mut self.role else { return };
        leader.uncommitted.push_back(self.last.clone());
        let waiting: Vec<_> =
            peers.filter(|&peer| core::mem::take(&mut leader.voters[peer].parked)).collect();
        waiting
            .into_iter()
            .for_each(|peer| self.say(cx, peer, QuorumBody::Fetched(self.last.clone())));
        self.watch_imbalance(cx);
        self.advance_commit(cx);
    }

    pub(super) fn advance_commit(&mut self, cx: &mut Cx) {
        let (node, was_active, cause) = (self.node(), self.is_active(), cx.env.tracer.cause);
        let Role::Leader(leader) = &mut self.role else { return };
        leader.voters[self.index].offset = Some(self.last.offset);
        let has_majority = |entry: &mut Entry| {
            let holders = leader.voters.iter().filter(|voter| voter.offset >= Some(entry.offset));
            holders.count() * 2 > leader.voters.len()
        };
        if let Some(entry) =
            core::iter::from_fn(|| leader.uncommitted.pop_front_if(has_majority)).last()
        {
            report_committed(cx, &entry);
            for (broker, _) in
                leader.observers.iter().enumerate().filter(|(_, observes)| **observes)
            {
                cx.send(node, Node::Broker(broker), Body::Observed(entry.clone()));
            }
            leader.committed = Some(entry);
        }
        let committed = leader.committed.as_ref().map(|entry| entry.offset);
        while let Some((_, broker, body, asked)) =
            leader.answers.pop_front_if(|it| Some(it.0) <= committed)
        {
            cx.env.tracer.cause = asked;
            cx.send(node, Node::Broker(broker), body);
        }
        cx.env.tracer.cause = cause;
        if self.is_active() && !was_active {
            self.record(cx, QuorumEvent::Activated);
            self.activate(cx);
        }
    }
}
