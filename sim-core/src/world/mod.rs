//! Everything that exists in a run. It is plain data, so a clone is a checkpoint.

mod actions;
mod cluster;
mod founding;
mod observe;
mod offsets;
mod progress;

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec;
use alloc::vec::Vec;

use crate::OnlyFull;
use crate::agenda::{Agenda, Wakeup};
use crate::cluster::Cluster;
use crate::consumer::Consumer;
use crate::env::Env;
use crate::group::{Coordinator, ShareGroup};
use crate::log::Logs;
use crate::measure::Meter;
use crate::network::{Delivery, Network};
use crate::partition::Partition;
use crate::protocol::{Body, Message, ProcessIndex};
use crate::run::Options;
use crate::scenario::{Action, Scenario, Verb};
use crate::time::Time;
use crate::trace::{Trace, Tracer};

/// What a group, its members and its instruments know of one partition.
const LANE_BYTES: u64 = 300;

#[derive(Clone, Debug)]
pub(crate) struct World {
    scenario: Rc<Scenario>,
    pub env: Env,
    groups: Vec<Coordinator>,
    /// For each group. A share group has its own processes, and leaves its entry in `groups` empty.
    shares: Vec<OnlyFull<ShareGroup>>,
    consumers: Vec<Consumer>,
    cluster: OnlyFull<Box<Cluster>>,
    /// Where each record that the scenario lists has landed, when there is no cluster.
    listed: Vec<(Partition, u64)>,
    /// Each member's processes, oldest first.
    processes: Vec<Vec<ProcessIndex>>,
    next_action: usize,
    /// The work so far: a step for each wake-up, and more for one that does much.
    pub steps: u64,
    skip_ahead: bool,
    /// How many samples of lag have been taken, and when the next is due.
    samples: u64,
    next_sample: Time,
}

impl World {
    pub fn new(scenario: Rc<Scenario>, options: Options) -> Self {
        let topics = scenario.topics.len();
        let groups = 0..scenario.groups.len();
        // An application that sends failed records on disturbs the logs at times nobody foresees.
        let fails =
            |action: &Action| matches!(&action.verb, Verb::Produce(produce) if produce.fails > 0);
        let mut world = Self {
            env: Env {
                now: Time::ZERO,
                agenda: Agenda::default(),
                network: Network::new(scenario.latency),
                logs: Logs::new(&scenario.topics, !scenario.cluster.is_none()),
                meters: groups.clone().map(|_| Meter::new(topics)).collect(),
                tracer: Tracer { trace: Some(Trace::default()), ..Tracer::default() },
                trace_routine: options.trace_routine,
                troubles: Vec::new(),
                downstreams: vec![Time::ZERO; scenario.groups.len()],
                serials: groups.clone().map(|_| 0).collect(),
                undisturbed_until: Time::ZERO,
            },
            groups: Vec::new(),
            shares: vec![OnlyFull::default(); scenario.groups.len()],
            consumers: Vec::new(),
            cluster: OnlyFull::default(),
            listed: Vec::new(),
            processes: scenario.members.iter().map(|_| Vec::new()).collect(),
            next_action: 0,
            steps: 0,
            samples: 0,
            next_sample: Time::ZERO,
            skip_ahead: options.skip_ahead
                && scenario.cluster.is_none()
                && !scenario.actions.iter().any(fails),
            scenario,
        };
        let found = |setup| Box::new(Cluster::found(&mut world.env, &world.scenario, setup));
        world.cluster = OnlyFull::new(|| world.scenario.cluster.get().cloned().map(found));
        for group in groups {
            world.groups.push(Coordinator::new(&world.env, &world.scenario, group));
            world.found(group);
        }
        world.hear_cluster();
        world.queue_next_action();
        world.queue_expiry_check(world.scenario.broker.offsets.retention);
        world
    }

    /// About how much memory a checkpoint of the world would keep.
    pub fn bytes(&self) -> u64 {
        let pools = self.consumers.iter().map(|consumer| consumer.pool.bytes());
        let shares = self.shares.iter().filter_map(OnlyFull::get).map(ShareGroup::bytes);
        let cluster = self.cluster.get().map(|cluster| cluster.bytes());
        let lanes = self.env.meters.iter().map(|meter| meter.lanes.count() as u64 * LANE_BYTES);
        self.env.logs.bytes() + pools.chain(shares).chain(cluster).chain(lanes).sum::<u64>()
    }

    /// Plays everything due up to and including `until`, unless `budget` steps do not suffice.
    /// Says whether it got there.
    pub fn advance(&mut self, until: Time, budget: &mut u64) -> bool {
        while *budget > 0 {
            let Some((at, wakeup)) = self.env.agenda.pop_until(until) else {
                self.env.now = until;
                self.sample_lag(until + Time(1));
                self.consumers
                    .iter_mut()
                    .for_each(|consumer| consumer.book_progress(&mut self.env));
                return true;
            };
            self.sample_lag(at);
            self.env.now = at;
            self.env.tracer.cause = None;
            if self.skip_ahead {
                let action = self.scenario.actions.get(self.next_action);
                self.env.undisturbed_until = action.map_or(until, |action| action.at.min(until));
            }
            self.wake(wakeup);
            self.hear_cluster();
            if !self.produces_now() && core::mem::take(&mut self.env.logs.disturbed) {
                self.consumers.iter_mut().for_each(|consumer| consumer.nudge(&mut self.env));
                self.each_share(&mut ShareGroup::serve);
                self.hear_cluster();
            }
            let steps = 1 + self.cluster.get_mut().map_or(0, |cluster| cluster.take_steps());
            (*budget, self.steps) = (budget.saturating_sub(steps), self.steps + steps);
        }
        false
    }

    fn wake(&mut self, wakeup: Wakeup) {
        let env = &mut self.env;
        match wakeup {
            Wakeup::Action(index) => {
                self.act(&self.scenario.clone().actions[index].verb);
                self.next_action += 1;
                self.queue_next_action();
            }
            Wakeup::Resume(producer) => {
                self.cluster.get_mut().into_iter().for_each(|it| it.resume(env, producer))
            }
            Wakeup::Cluster(alarm) => {
                self.cluster.get_mut().into_iter().for_each(|it| it.wake(env, alarm))
            }
            Wakeup::Delivery(flight) => {
                let delivery = env.network.land(flight);
                self.deliver(delivery);
            }
            Wakeup::NextRequest(process) => {
                let delivery = env.network.next_request(process);
                self.deliver(delivery);
            }
            Wakeup::Share(group, timer) => {
                if let Some(share) = self.shares[group].get_mut() {
                    share.handle_timer(env, timer);
                }
            }
            Wakeup::ExpiryCheck => self.expire_offsets(),
            Wakeup::Coordinator(group, timer) => self.groups[group].handle_timer(env, timer),
            Wakeup::Consumer(process, timer) => self.consumers[process].handle_timer(env, timer),
        }
    }

    fn each_share(&mut self, act: &mut impl FnMut(&mut ShareGroup, &mut Env)) {
        for share in &mut self.shares {
            if let Some(share) = share.get_mut() {
                act(share, &mut self.env);
            }
        }
    }

    fn deliver(&mut self, delivery: Option<Delivery>) {
        let Some(delivery) = delivery else { return };
        self.env.tracer.cause = delivery.event;
        let consumer = &mut self.consumers[delivery.message.header.process];
        match delivery.message {
            Message { header, body: Body::Request { instance_id, request } } => {
                self.groups[consumer.group].handle_request(
                    &mut self.env,
                    header,
                    instance_id,
                    request,
                );
            }
            _ => consumer.handle_delivery(&mut self.env, delivery),
        }
    }

    /// Records produced at one instant travel together, so no consumer sees only the first of them.
    fn produces_now(&self) -> bool {
        let next = self.scenario.actions.get(self.next_action);
        next.is_some_and(|next| next.at == self.env.now && matches!(next.verb, Verb::Produce(_)))
    }

    fn queue_next_action(&mut self) {
        if let Some(action) = self.scenario.actions.get(self.next_action) {
            self.env.agenda.push(action.at, Wakeup::Action(self.next_action));
        }
    }
}
