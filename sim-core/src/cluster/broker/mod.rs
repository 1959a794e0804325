//! One broker. It keeps its lease with the controller (`lifecycle`), acts on the metadata that it
//! reads (`roles`), leads some replicas (`leader`, `isr`, `requests`, `admission`), follows others
//! (`follower`), and tidies their logs (`upkeep`).

mod admission;
mod follower;
mod isr;
mod leader;
mod lifecycle;
mod requests;
mod roles;
mod upkeep;

use alloc::collections::{BTreeMap, VecDeque};
use alloc::rc::Rc;
use alloc::vec::Vec;

use self::admission::Admission;
use self::follower::Fetcher;
use self::leader::Session;
use self::lifecycle::Lease;
use self::requests::Server;
use super::context::{Alarm, BrokerTimer, Cx};
use super::controller::DISCOVERY;
use super::message::{Body, Proposal};
use super::metadata::{Entry, PartitionState};
use crate::log::ReplicaLog;
use crate::partition::Partition;
use crate::scenario::cluster::{BrokerIndex, Node, ProducerIndex};
use crate::time::Time;

#[derive(Clone, Debug)]
pub(super) struct Broker {
    index: BrokerIndex,
    /// Their logs are on disk. Checkpoints share the replicas that have not changed.
    pub replicas: BTreeMap<Partition, Rc<Replica>>,
    /// The last process left the marker of a clean shutdown.
    stopped_cleanly: bool,
    pub memory: Memory,
}

/// What ends with the process.
#[derive(Clone, Debug, Default)]
pub(super) struct Memory {
    /// The newest metadata that it has acted on.
    pub metadata: Option<Entry>,
    lease: Lease,
    /// By leader.
    fetchers: BTreeMap<BrokerIndex, Fetcher>,
    /// By follower.
    sessions: BTreeMap<BrokerIndex, Session>,
    /// Partitions whose proposal has yet to be sent, and those in the request that is out.
    unsent: Vec<Partition>,
    altering: Vec<Proposal>,
    /// How many such requests it has sent.
    alterations: u32,
    pub server: Server,
    admission: Admission,
}

#[derive(Clone, Debug)]
pub(super) struct Replica {
    pub log: ReplicaLog,
    /// As this broker knows it.
    pub state: Rc<PartitionState>,
    pub role: Role,
}

#[derive(Clone, Debug)]
pub(super) enum Role {
    Idle,
    Leader(Leadership),
    /// An error or a throttle keeps it out of fetches until then.
    Follower {
        not_before: Time,
    },
}

#[derive(Clone, Debug, Default)]
pub(super) struct Leadership {
    epoch_start: u64,
    pub followers: Vec<Follower>,
    /// One change of the ISR at a time.
    pub proposal: Option<Proposal>,
    /// Producers' batches above the high watermark, for the instruments.
    unseen: VecDeque<Unseen>,
}

/// What a leader knows of a follower (`Replica`).
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Follower {
    pub broker: BrokerIndex,
    /// Where its last fetch began. There is no other acknowledgement.
    pub end: Option<u64>,
    pub caught_up: Option<Time>,
    /// When that fetch came, and where the leader's log ended then.
    last_fetch: Option<(Time, u64)>,
    /// That fetch has brought it no records yet.
    waiting: bool,
    /// Its session lists this partition as having news.
    listed: bool,
    told_high_watermark: u64,
}

#[derive(Clone, Copy, Debug)]
struct Unseen {
    end: u64,
    producer: ProducerIndex,
    records: u64,
    sent_sum: u128,
}

impl Replica {
    /// About the memory that it takes, without what a checkpoint shares.
    pub fn weight(&self) -> usize {
        let led = |it: &Leadership| {
            size_of_val(&it.followers[..]) + it.unseen.len() * size_of::<Unseen>()
        };
        size_of::<Self>() + self.log.weight() + self.leadership().map_or(0, led)
    }

    pub fn leadership(&self) -> Option<&Leadership> {
        if let Role::Leader(leadership) = &self.role { Some(leadership) } else { None }
    }
}

/// A replica that this broker leads, taken apart.
struct Led<'a> {
    log: &'a mut ReplicaLog,
    state: &'a PartitionState,
    leadership: &'a mut Leadership,
}

fn led(replicas: &mut BTreeMap<Partition, Rc<Replica>>, partition: Partition) -> Option<Led<'_>> {
    let replica = replicas.get_mut(&partition).filter(|it| it.leadership().is_some())?;
    let Replica { log, state, role: Role::Leader(leadership) } = Rc::make_mut(replica) else {
        return None;
    };
    Some(Led { log, state, leadership })
}

impl Broker {
    pub fn new(index: BrokerIndex) -> Self {
        Self { index, replicas: BTreeMap::new(), stopped_cleanly: true, memory: Memory::default() }
    }

    fn node(&self) -> Node {
        Node::Broker(self.index)
    }

    fn alarm(&self, timer: BrokerTimer) -> Alarm {
        Alarm::Broker(self.index, timer)
    }

    pub fn leads(&self, partition: Partition) -> bool {
        self.replicas.get(&partition).is_some_and(|replica| replica.leadership().is_some())
    }

    fn led_partitions(&self) -> Vec<Partition> {
        let led = self.replicas.iter().filter(|(_, replica)| replica.leadership().is_some());
        led.map(|(&partition, _)| partition).collect()
    }

    pub fn handle_message(&mut self, cx: &mut Cx, from: Node, body: &Body) {
        match (from, body) {
            (Node::Producer(producer), Body::Produce(request)) => {
                self.receive(cx, producer, request.clone())
            }
            (Node::Producer(_), Body::Metadata) => {
                let described = self.memory.metadata.clone().map(Body::Described);
                described.into_iter().for_each(|body| cx.send(self.node(), from, body));
            }
            (Node::Broker(follower), Body::Fetch { correlation, broker_epoch, parts }) => {
                self.handle_fetch(cx, follower, *correlation, *broker_epoch, parts);
            }
            (Node::Broker(leader), Body::Fetched { correlation, parts }) => {
                self.handle_fetched(cx, leader, *correlation, parts);
            }
            (_, Body::Altered { correlation, results })
                if *correlation == self.memory.alterations =>
            {
                self.handle_altered(cx, results)
            }
            (_, Body::Observed(entry)) => self.handle_metadata(cx, entry),
            _ => self.handle_lease_answer(cx, body),
        }
        self.carry_on(cx);
    }

    pub fn handle_timer(&mut self, cx: &mut Cx, timer: BrokerTimer) {
        match timer {
            BrokerTimer::Discovery => self.discover(cx),
            BrokerTimer::Heartbeat => self.heartbeat(cx),
            BrokerTimer::GiveUpShutdown => self.give_up_shutdown(),
            BrokerTimer::Fetch(leader) => self.fetch(cx, leader),
            BrokerTimer::FetchWait(follower) => self.answer_fetch(cx, follower),
            BrokerTimer::Request(producer) => self.advance_request(cx, producer),
            BrokerTimer::IsrCheck => self.check_isrs(cx),
            BrokerTimer::Retention => self.check_retention(cx),
            BrokerTimer::Cleaner => self.run_cleaner(cx),
        }
        self.carry_on(cx);
    }

    /// Does whatever the last message, timer or append has made possible.
    pub fn carry_on(&mut self, cx: &mut Cx) {
        self.answer_fetches(cx);
        self.complete_parked(cx);
        self.send_proposals(cx);
    }

    pub fn silenced(&mut self, cx: &mut Cx, peer: Node) {
        match peer {
            Node::Broker(follower) => self.close_session(cx, follower),
            Node::Producer(_) | Node::Controller(_) => {}
        }
    }

    pub fn restored(&mut self, cx: &mut Cx, peer: Node) {
        match peer {
            Node::Broker(leader) => self.reconnect_fetcher(cx, leader),
            Node::Controller(index)
                if cx.commons.active.is_some_and(|(active, _)| active == index) =>
            {
                cx.set_by(self.alarm(BrokerTimer::Discovery), cx.now() + DISCOVERY);
            }
            Node::Controller(_) | Node::Producer(_) => {}
        }
    }
}
