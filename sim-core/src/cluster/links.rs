//! Which nodes run, what ails them, and so who can hear whom.
//!
//! Traffic that says nothing new is not played: a healthy broker's heartbeats, and fetches that
//! come back empty. Nodes are told instead when a link falls silent, and start the timers that the
//! last such message would have left running.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::vec::Vec;

use super::message::Envelope;
use super::view::Life;
use crate::scenario::cluster::{ClusterSetup, Node, NodeFault, Part};
use crate::time::Time;
use crate::trace::EventId;

#[derive(Clone, Debug)]
pub(super) struct Presence {
    pub life: Life,
    /// Counts its processes.
    pub incarnation: u32,
    pub faults: Vec<NodeFault>,
    /// Its periodic timers are counted from this instant, in either direction.
    pub phase: Time,
    /// Its latest mishap, to which the trace attributes others' timeouts.
    pub trouble: Option<EventId>,
    /// A broker opens its port to clients once it is first unfenced.
    pub listening: bool,
    /// It is started again as soon as it has stopped.
    pub restarts: bool,
}

impl Presence {
    pub fn is_frozen(&self) -> bool {
        self.faults.contains(&NodeFault::Freeze)
    }

    fn shuns(&self, peer: Node) -> bool {
        self.faults
            .iter()
            .any(|fault| matches!(fault, NodeFault::Isolate(peers) if peers.includes(peer)))
    }

    pub fn slowness(&self, part: Part) -> Time {
        let delays = self.faults.iter().filter_map(|fault| match *fault {
            NodeFault::Slow(slow, by) if slow == part => Some(by),
            _ => None,
        });
        delays.max().unwrap_or_default()
    }

    pub fn serves_clients(&self) -> bool {
        self.life.is_up() && self.listening && !self.is_frozen() && !self.shuns(Node::Producer(0))
    }

    /// The first tick of a periodic timer that is later than `after`.
    pub fn next_tick(&self, period: Time, after: Time) -> Time {
        let since_tick = (after.0 % period.0 + period.0 - self.phase.0 % period.0) % period.0;
        after + (period - Time(since_tick))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Flight {
    pub envelope: Rc<Envelope>,
    /// The process that it is for.
    pub incarnation: u32,
    pub event: Option<EventId>,
}

#[derive(Clone, Debug)]
pub(super) struct Links {
    setup: Rc<ClusterSetup>,
    seed: u64,
    latency: Time,
    nodes: Vec<Presence>,
    /// When the newest message in each direction arrives. Later ones cannot overtake it.
    last_arrivals: BTreeMap<(Node, Node), Time>,
    pub flights: BTreeMap<u64, Flight>,
    pub sent: u64,
}

impl Links {
    pub fn new(setup: Rc<ClusterSetup>, seed: u64, latency: Time, nodes: Vec<Presence>) -> Self {
        let (last_arrivals, flights) = Default::default();
        Self { setup, seed, latency, nodes, last_arrivals, flights, sent: 0 }
    }

    pub fn of(&self, node: Node) -> &Presence {
        &self.nodes[self.setup.place(node)]
    }

    pub fn of_mut(&mut self, node: Node) -> &mut Presence {
        &mut self.nodes[self.setup.place(node)]
    }

    /// Whether messages get through. A frozen node's sockets keep what its clients send, but its
    /// peers in the cluster give up on it and connect anew.
    pub fn connects(&self, one: Node, other: Node) -> bool {
        let (first, second) = (self.of(one), self.of(other));
        let with_client = matches!(one, Node::Producer(_)) || matches!(other, Node::Producer(_));
        let awake = with_client || !first.is_frozen() && !second.is_frozen();
        let cut = first.shuns(other) || second.shuns(one);
        first.life.is_up()
            && second.life.is_up()
            && awake
            && (!cut || self.setup.twin(one) == Some(other))
    }

    /// When a message that is all written at `at` arrives. Each link has a delay of its own.
    pub fn arrival(&mut self, from: Node, to: Node, at: Time) -> Time {
        let code = |node| match node {
            Node::Broker(index) => [0, index as u8],
            Node::Controller(index) => [1, index as u8],
            Node::Producer(index) => [2, index as u8],
        };
        let (draw, spread) = (
            murmur2::murmur64a([code(from), code(to)].as_flattened(), self.seed),
            self.latency.0 / 5,
        );
        let takes = Time(self.latency.0 - spread + draw % (2 * spread + 1));
        let last = self.last_arrivals.entry((from, to)).or_default();
        *last = (at + takes).max(*last);
        *last
    }
}
