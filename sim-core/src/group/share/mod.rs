//! A share group (KIP-932): members take single records under locks, instead of owning partitions.
//!
//! The broker's side is `delivery` and `window`, the coordinator's is `membership`, and the client
//! is `process`. A fetch and an acknowledgement take the network's latency, but are not traced as
//! messages.

mod delivery;
mod membership;
mod process;
mod view;
mod window;

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use self::delivery::Lock;
use self::process::Process;
use self::window::Window;
use crate::agenda::{ShareTimer, Timer, Wakeup};
use crate::consumer::Life;
use crate::env::Env;
use crate::partition::PerPartition;
use crate::scenario::{Fault, GroupIndex, Launch, MemberIndex, Scenario, ShareConfig, Verb};
use crate::time::Time;
use crate::trace::{MemberEvent, What};

/// A place in [`ShareGroup::processes`].
type Place = usize;

#[derive(Clone, Debug)]
pub(crate) struct ShareGroup {
    index: GroupIndex,
    config: ShareConfig,
    epoch: i32,
    /// Seeds each process's network delays.
    chance: Xoshiro256PlusPlus,
    processes: Vec<Process>,
    /// `None` until a member is first given the partition.
    windows: PerPartition<Option<Window>>,
    /// Whose fetches wait at the broker, longest first.
    parked: VecDeque<Place>,
    /// In the order that they run out.
    locks: VecDeque<Lock>,
    lock_timer: Timer,
    arrival_timer: Timer,
}

impl ShareGroup {
    /// `phases` says when each settled founder's first heartbeat is due.
    pub fn found(
        env: &mut Env,
        scenario: &Scenario,
        index: GroupIndex,
        phases: &[Time],
        chance: Xoshiro256PlusPlus,
    ) -> Self {
        let mut group = Self {
            index,
            config: scenario.broker.share,
            epoch: 0,
            chance,
            processes: Vec::new(),
            windows: PerPartition::new(scenario.topics.len()),
            parked: VecDeque::new(),
            locks: VecDeque::new(),
            lock_timer: Timer::new(Wakeup::Share(index, ShareTimer::Locks)),
            arrival_timer: Timer::new(Wakeup::Share(index, ShareTimer::Arrival)),
        };
        let founders = &scenario.groups[index].founders;
        if scenario.groups[index].cold {
            founders.iter().for_each(|launch| group.start(env, launch));
        } else {
            founders.iter().for_each(|launch| group.spawn(env, launch));
            group.settle(env, phases);
            // Idle members renew their fetches all the time, so any of them may be first in line.
            let first = group.chance.random_range(0..group.parked.len().max(1));
            group.parked.rotate_left(first);
        }
        group.serve(env);
        group
    }

    /// Carries out an action on one of the group's members.
    pub fn act(&mut self, env: &mut Env, member: MemberIndex, verb: &Verb) {
        let all = 0..self.processes.len();
        let places: Vec<_> =
            all.filter(|&each| self.processes[each].launch.member == member).collect();
        let oldest =
            places.iter().copied().find(|&each| self.processes[each].life == Life::Running);
        match (verb, oldest) {
            (Verb::Start { launch, surge }, _) if *surge || oldest.is_none() => {
                self.start(env, launch)
            }
            (Verb::Stop(_), Some(place)) => self.ask_to_stop(env, place),
            (Verb::Retire(_), Some(place)) if places.last() != Some(&place) => {
                self.ask_to_stop(env, place)
            }
            _ => places.iter().for_each(|&place| self.suffer(env, place, verb)),
        }
        self.serve(env);
    }

    pub fn handle_timer(&mut self, env: &mut Env, which: ShareTimer) {
        let timer = match which {
            ShareTimer::Locks => &mut self.lock_timer,
            ShareTimer::Arrival => &mut self.arrival_timer,
            ShareTimer::Step(place) => &mut self.processes[place].step_timer,
            ShareTimer::Heartbeat(place) => &mut self.processes[place].heartbeat_timer,
            ShareTimer::Session(place) => &mut self.processes[place].session_timer,
        };
        if !timer.fire(&mut env.agenda, env.now) {
            return;
        }
        match which {
            ShareTimer::Locks => self.expire_locks(env),
            ShareTimer::Arrival => self.serve(env),
            ShareTimer::Step(place) => {
                if self.processes[place].step(env) {
                    self.handle_fetch(env, place);
                }
            }
            ShareTimer::Heartbeat(place) => self.heartbeat(env, place),
            ShareTimer::Session(place) => self.expire_session(env, place),
        }
    }

    fn start(&mut self, env: &mut Env, launch: &Launch) {
        env.tracer.cause = None;
        env.record(What::Member(launch.member, MemberEvent::Started));
        self.spawn(env, launch);
    }

    fn spawn(&mut self, env: &mut Env, launch: &Launch) {
        let place = self.processes.len();
        let jitter = Xoshiro256PlusPlus::from_rng(&mut self.chance);
        self.processes.push(Process::new(env, self.index, place, launch.clone(), jitter));
        self.parked.push_back(place);
    }

    fn suffer(&mut self, env: &mut Env, place: Place, verb: &Verb) {
        let process = &mut self.processes[place];
        let is_connected = process.is_running() && !process.has(Fault::Isolate);
        process.suffer(env, verb);
        if is_connected && !process.is_running() {
            self.disconnect(env, place);
        }
    }

    fn ask_to_stop(&mut self, env: &mut Env, place: Place) {
        self.parked.retain(|&other| other != place);
        self.processes[place].ask_to_stop(env);
    }
}
